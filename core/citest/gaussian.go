package citest

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"edgewise/core/stats"
)

// partial tests a partial correlation.
type partial struct {
	name       string
	moments    *stats.Moments
	regression stats.Regression
}

func (p *partial) Test(x int, given, candidates []int, out []Outcome) {
	n, k := p.moments.N, float64(len(given))
	p.regression.Fit(p.moments.Correlation, x, given, candidates)
	for i := range candidates {
		r, defined := partialCorrelation(&p.regression, i)
		switch {
		case !defined || min(n, float64(p.moments.Distinct)) < k+4:
			out[i] = undecided
		case p.name == "t":
			df := n - k - 2
			out[i] = Outcome{r * math.Sqrt(df/(1-r*r)), df, mathext.RegIncBeta(df/2, 0.5, 1-r*r)}
		case p.name == "z":
			z := math.Atanh(r) * math.Sqrt(n-k-3)
			out[i] = Outcome{z, n - k - 3, math.Erfc(math.Abs(z) / math.Sqrt2)}
		default:
			out[i] = chiSquared(-n*math.Log1p(-r*r), 1)
		}
	}
}

// partialCorrelation is undefined where the given variables explain either of the two exactly.
func partialCorrelation(r *stats.Regression, candidate int) (correlation float64, defined bool) {
	if min(r.Variance, r.Var[candidate]) <= stats.Redundant {
		return 0, false
	}
	const limit = 1 - stats.Redundant
	return max(-limit, min(limit, r.Cov[candidate]/math.Sqrt(r.Variance*r.Var[candidate]))), true
}

// conditional is the likelihood ratio test for mixed data. It regresses a
// continuous variable within each stratum of the discrete ones, and scales the
// statistic by its exact mean under independence (Bartlett's correction).
type conditional struct {
	sample     *stats.Sample
	regression stats.Regression
}

// ratio gathers a likelihood ratio over strata.
type ratio struct{ statistic, mean, df float64 }

func (c *conditional) Test(x int, given, candidates []int, out []Outcome) {
	factors, regressors := c.sample.Split(given)
	strata := c.sample.Stratify([]stats.Rows{c.sample.Selected()}, factors...)
	for i, y := range candidates {
		target, other := x, y
		if c.sample.Levels[x] > 0 {
			target, other = y, x
		}
		if c.sample.Levels[target] > 0 {
			out[i] = One(New(context.Background(), binned(c.sample, x, y, given), Options{Name: "x2-adf"}), 0, 1, stats.Sequence(2, 2+len(given)))
			continue
		}
		var sum ratio
		for _, rows := range strata {
			if c.sample.Levels[other] > 0 {
				c.compareGroups(&sum, target, regressors, c.sample.Stratify([]stats.Rows{rows}, other))
			} else {
				c.compareSlopes(&sum, target, other, regressors, rows)
			}
		}
		out[i] = chiSquared(sum.statistic*sum.df/sum.mean, sum.df)
	}
}

// misfit returns n·ln(residual variance) of a regression, and its mean were the true variance 1.
func (c *conditional) misfit(target int, regressors []int, rows stats.Rows) (value, mean float64, ok bool) {
	k := len(regressors)
	if len(rows.Index) < k+3 {
		return 0, 0, false
	}
	m := stats.Correlate(c.sample.Columns(append([]int{target}, regressors...)...), rows)
	c.regression.Fit(m.Correlation, 0, stats.Sequence(1, k+1), nil)
	floor := c.sample.Moments().LogVariance[target] + math.Log(stats.Redundant)
	value = m.N * max(floor, m.LogVariance[0]+math.Log(max(c.regression.Variance, 0)))
	return value, m.N * (mathext.Digamma((m.N-float64(k)-1)/2) + math.Log(2/m.N)), !math.IsInf(value, 0)
}

func (c *conditional) compareSlopes(sum *ratio, target, other int, regressors []int, rows stats.Rows) {
	larger, largerMean, ok := c.misfit(target, append(slices.Clip(regressors), other), rows)
	if smaller, smallerMean, _ := c.misfit(target, regressors, rows); ok {
		*sum = ratio{sum.statistic + smaller - larger, sum.mean + smallerMean - largerMean, sum.df + 1}
	}
}

// compareGroups sets one regression for all groups against one for each. Groups too small to fit are left out.
func (c *conditional) compareGroups(sum *ratio, target int, regressors []int, groups []stats.Rows) {
	var pooled stats.Rows
	var apart ratio
	parameters := float64(len(regressors) + 2)
	for _, rows := range groups {
		if value, mean, ok := c.misfit(target, regressors, rows); ok {
			apart = ratio{apart.statistic + value, apart.mean + mean, apart.df + parameters}
			pooled = stats.Rows{Index: append(pooled.Index, rows.Index...), Weight: append(pooled.Weight, rows.Weight...)}
		}
	}
	if value, mean, ok := c.misfit(target, regressors, pooled); ok {
		*sum = ratio{sum.statistic + value - apart.statistic, sum.mean + mean - apart.mean, sum.df + apart.df - parameters}
	}
}

// binned copies x, y and the given variables, with the continuous ones cut in
// thirds. A conditional Gaussian model says nothing of two discrete variables
// given a continuous one, which can only be their descendant.
func binned(sample *stats.Sample, x, y int, given []int) *stats.Sample {
	return expand(sample, x, y, given).Weigh(nil).Binned(3)
}

// expand copies x, y and the given variables, in that order, with each row as often as its weight.
func expand(sample *stats.Sample, x, y int, given []int) *stats.Data {
	rows, small := sample.Selected(), new(stats.Data)
	for _, v := range append([]int{x, y}, given...) {
		codes, values := repeatRows(sample.Codes[v], rows), repeatRows(sample.Values[v], rows)
		small.Rows = max(len(codes), len(values))
		small.Levels, small.Codes, small.Values = append(small.Levels, sample.Levels[v]), append(small.Codes, codes), append(small.Values, values)
	}
	return small
}

func repeatRows[T any](column []T, rows stats.Rows) []T {
	if column == nil {
		return nil
	}
	cells := make([]T, 0, len(column))
	for i, row := range rows.Index {
		for range int(rows.Weight[i]) {
			cells = append(cells, column[row])
		}
	}
	return cells
}
