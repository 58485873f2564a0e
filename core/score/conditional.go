package score

import (
	"math"
	"slices"

	"edgewise/core/graph"
	"edgewise/core/stats"
)

// conditional scores a continuous node of a conditional Gaussian network
// (Lauritzen and Wermuth 1989): a regression on its continuous parents within
// each configuration of its discrete ones.
type conditional struct {
	sample     *stats.Sample
	cost       cost
	regression stats.Regression
}

func newConditional(sample *stats.Sample, options Options) *conditional {
	return &conditional{sample: sample, cost: newCost(options, sample.Moments().N, len(sample.Levels))}
}

func (c *conditional) Family(node int, parents, candidates []int, add, drop []float64) float64 {
	factors, regressors := c.sample.Split(parents)
	_, extras := c.sample.Split(candidates)
	strata := c.sample.Stratify([]stats.Rows{c.sample.Selected()}, factors...)
	fits := c.fit(node, regressors, extras, strata)
	own := fits[0] - c.penalty(factors, len(regressors))
	for i, v := range candidates {
		if c.sample.Levels[v] == 0 {
			fits = fits[1:]
			add[i] = fits[0] - c.penalty(factors, len(regressors)+1) - own
		} else {
			add[i] = c.fit(node, regressors, nil, c.sample.Stratify(strata, v))[0] - c.penalty(graph.With(factors, v), len(regressors)) - own
		}
	}
	for i := range drop {
		drop[i] = c.Family(node, slices.Concat(parents[:i], parents[i+1:]), nil, nil, nil) - own
	}
	return own
}

func (c *conditional) penalty(factors []int, regressors int) float64 {
	parameters := float64(regressors + 2)
	for _, v := range factors {
		parameters *= float64(c.sample.Levels[v])
	}
	return c.cost.of(parameters, len(factors)+regressors)
}

// fit returns the log-likelihood, and then the same with each extra regressor.
// A stratum too small for its regression is taken to explain nothing, where
// maximum likelihood would fit it perfectly.
func (c *conditional) fit(node int, regressors, extras []int, strata []stats.Rows) []float64 {
	whole, r, k := c.sample.Moments(), &c.regression, len(regressors)
	scale := logScale(whole, node)
	columns := c.sample.Columns(slices.Concat([]int{node}, regressors, extras)...)
	given, others := stats.Sequence(1, k+1), stats.Sequence(k+1, len(columns))
	fits := make([]float64, 1+len(extras))
	for _, rows := range strata {
		m, logVariance := whole, scale
		if len(strata) == 1 {
			r.Fit(m.Correlation, node, regressors, extras)
		} else {
			m = stats.Correlate(columns, rows)
			r.Fit(m.Correlation, 0, given, others)
			logVariance = m.LogVariance[0]
		}
		for i := range fits {
			share, spare := r.Variance, m.Distinct-k-3
			if i > 0 {
				if spare--; r.Var[i-1] > stats.Redundant {
					share -= r.Cov[i-1] * r.Cov[i-1] / r.Var[i-1]
				}
			}
			if spare < 0 {
				fits[i] += logLikelihood(m.N, scale)
			} else {
				fits[i] += logLikelihood(m.N, max(logVariance+math.Log(max(share, 0)), scale+math.Log(stats.Redundant)))
			}
		}
	}
	return fits
}
