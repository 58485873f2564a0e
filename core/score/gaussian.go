package score

import (
	"math"

	"edgewise/core/stats"
)

// gaussian is the penalised maximum likelihood of a linear regression, which
// has a parameter for each parent, the intercept and the variance.
type gaussian struct {
	moments    *stats.Moments
	cost       cost
	regression stats.Regression
}

func newGaussian(sample *stats.Sample, options Options) Scorer {
	moments := sample.Moments()
	cost := newCost(options, moments.N, len(sample.Levels))
	if options.Name == "bge" {
		return newBGe(moments, cost)
	}
	return &gaussian{moments: moments, cost: cost}
}

// logLikelihood is that of n rows whose residuals have the given log variance.
func logLikelihood(n, logVariance float64) float64 {
	const logTwoPiE = 2.8378770664093453
	return -n / 2 * (logTwoPiE + logVariance)
}

// logScale is a column's log variance, and 0 for a constant column, which so scores the same under any parents.
func logScale(m *stats.Moments, v int) float64 {
	if m.Constant(v) {
		return 0
	}
	return m.LogVariance[v]
}

func (g *gaussian) Family(node int, parents, candidates []int, add, drop []float64) float64 {
	m, r, k := g.moments, &g.regression, len(parents)
	spare := m.Distinct - 2 - k // any more parents would fit exactly
	if spare < 0 && k > 0 {
		return unfit(add[:len(candidates)], drop)
	}
	r.Fit(m.Correlation, node, parents, candidates)
	variance, step := max(r.Variance, stats.Redundant), g.cost.of(1, 1)
	for i := range candidates {
		if add[i] = impossible; spare > 0 && r.Var[i] > stats.Redundant {
			explained := min(r.Cov[i]*r.Cov[i]/r.Var[i], variance-stats.Redundant)
			add[i] = m.N/2*negativeLog1m(explained/variance) - step
		}
	}
	for i := range drop {
		coefficient, precision := r.Coefficient(i)
		drop[i] = step - m.N/2*math.Log(max(r.Variance+coefficient*coefficient/precision, stats.Redundant)/variance)
	}
	return logLikelihood(m.N, logScale(m, node)+math.Log(variance)) - g.cost.of(float64(k+2), k)
}

// negativeLog1m is −ln(1 − x). Most candidates explain little, and there four
// terms of 2·atanh(x/(2 − x)) are exact to rounding.
func negativeLog1m(x float64) float64 {
	if x > 0.04 {
		return -math.Log(1 - x)
	}
	z := x / (2 - x)
	square := z * z
	return z * (2 + square*(2./3+square*(2./5+square*(2./7))))
}

// bge is the BGe score (Kuipers, Moffa and Heckerman 2014) of standardised
// columns, with a prior mean of weight 1 and p + 2 prior degrees of freedom,
// which make the prior scale matrix I/2.
type bge struct {
	n          float64
	cost       cost
	posterior  stats.Matrix // I/2 + the sums of squares and products
	regression stats.Regression
}

func newBGe(m *stats.Moments, cost cost) *bge {
	b := &bge{n: m.N, cost: cost, posterior: stats.NewMatrix(m.Correlation.Size)}
	for i := range m.Correlation.Size {
		row := b.posterior.Row(i)
		for j, r := range m.Correlation.Row(i) {
			row[j] = r * max(m.N-1, 0)
		}
		row[i] += 0.5
	}
	return b
}

// local returns the score of a node with k parents, from its residual
// variance and the log determinant of its parents' block.
func (b *bge) local(parents int) func(variance, logDet float64) float64 {
	k := float64(parents)
	constant := -b.n/2*math.Log(math.Pi) - math.Log(1+b.n)/2 + logGamma((b.n+k+3)/2) - logGamma((k+3)/2) - (2*k+3)/2*math.Ln2 - b.cost.of(0, parents)
	return func(variance, logDet float64) float64 { return constant - logDet/2 - (b.n+k+3)/2*math.Log(variance) }
}

func (b *bge) Family(node int, parents, candidates []int, add, drop []float64) float64 {
	r, k := &b.regression, len(parents)
	r.Fit(b.posterior, node, parents, candidates)
	own, larger, smaller := b.local(k)(r.Variance, r.LogDet), b.local(k+1), b.local(k-1)
	for i := range candidates {
		add[i] = larger(r.Variance-r.Cov[i]*r.Cov[i]/r.Var[i], r.LogDet+math.Log(r.Var[i])) - own
	}
	for i := range drop {
		coefficient, precision := r.Coefficient(i)
		drop[i] = smaller(r.Variance+coefficient*coefficient/precision, r.LogDet+math.Log(precision)) - own
	}
	return own
}
