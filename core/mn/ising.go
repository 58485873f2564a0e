package mn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/ggm"
	"edgewise/core/stats"
)

// design has a standardised indicator for each level but the first of each variable.
type design struct {
	*ggm.Problem
	rows    []int32 // one of each set of equal rows
	owner   []int
	columns [][]float64 // over the selected rows, with mean 0 and variance 1, or all 0
	sds     []float64
	shares  []float64 // the rows' weights, summing to 1
	gram    stats.Matrix
}

// Ising regresses each node on all others by a penalised logistic or multinomial model, and joins those that choose each
// other (Ravikumar, Wainwright and Lafferty 2010). With a negative lambda each node picks its own, by EBIC. Between
// two-level variables a weight is a log odds ratio; otherwise it is the size of the largest.
func Ising(p *ggm.Problem, lambda, gamma float64) ggm.Result {
	rows := p.Sample.Merged()
	d := &design{Problem: p, rows: rows.Index, shares: floats.ScaleTo(make([]float64, len(rows.Weight)), 1/p.Rows(), rows.Weight)}
	var raw [][]float64
	for v, codes := range p.Sample.Codes {
		for level := 1; level < p.Sample.Levels[v]; level++ {
			indicator, column := make([]float64, len(codes)), make([]float64, len(rows.Index))
			for i, row := range rows.Index {
				if int(codes[row]) == level {
					indicator[row], column[i] = 1, 1
				}
			}
			mean := floats.Dot(column, d.shares)
			sd := math.Sqrt(max(mean*(1-mean), 1e-12))
			floats.AddConst(-mean, column)
			floats.Scale(1/sd, column)
			raw, d.owner, d.columns, d.sds = append(raw, indicator), append(d.owner, v), append(d.columns, column), append(d.sds, sd)
		}
	}
	d.gram = stats.Correlate(raw, rows).Correlation
	path, coefficients := []float64{lambda}, make([][]float64, p.Len())
	if lambda < 0 {
		path = ggm.Path(0.5, 0.01, 25)
	}
	p.Each(p.Len(), func(_, v int) { coefficients[v] = d.regress(v, path, gamma) })
	return ggm.Result{Edges: p.Agreed(coefficients)}
}

// logit is one level's log odds against the first.
type logit struct {
	intercept       float64
	beta, residuals []float64
	lasso           stats.Lasso
}

func (d *design) regress(v int, path []float64, gamma float64) (strengths []float64) {
	logits := make([]logit, d.Sample.Levels[v]-1)
	for k := range logits {
		logits[k] = logit{beta: make([]float64, len(d.columns)), residuals: make([]float64, len(d.shares))}
	}
	least, penalties := math.Inf(1), make([]float64, len(d.columns))
	misfit, last := 0.0, []float64(nil)
	for i, idle := 0, 0; i < len(path) && idle < 6 && d.Context.Err() == nil; i++ {
		byNode := d.Penalties(v, path[i], nil)
		for j, u := range d.owner {
			penalties[j] = byNode[u]
		}
		d.fit(v, logits, penalties)
		found, terms := make([]float64, d.Len()), 0.0
		for _, l := range logits {
			for j, b := range l.beta {
				if u := d.owner[j]; b != 0 {
					if found[u] == 0 { // a neighbour costs all its terms, or many levels would buy chance edges cheaply
						terms += float64(len(logits) * (d.Sample.Levels[u] - 1))
					}
					if b /= d.sds[j]; len(logits) > 1 || d.Sample.Levels[u] > 2 {
						b = max(math.Abs(b), found[u])
					}
					found[u] = b
				}
			}
		}
		if len(path) > 1 && !slices.EqualFunc(found, last, func(a, b float64) bool { return (a == 0) == (b == 0) }) {
			misfit = -2*d.Rows()*d.refit(v, logits, found) + terms*(math.Log(d.Rows())+2*gamma*math.Log(float64(len(d.columns))))
		}
		last = found
		if idle++; misfit < least+1e-6 || terms == 0 {
			least, strengths, idle = misfit, found, 0
		}
	}
	return strengths
}

// refit is the mean log-likelihood with the chosen neighbours and no penalty. The penalised one rises as true
// coefficients are freed, and would pay for the chance edges that come in meanwhile.
func (d *design) refit(v int, logits []logit, chosen []float64) float64 {
	free, penalties := make([]logit, len(logits)), make([]float64, len(d.columns))
	for k, l := range logits {
		free[k] = logit{intercept: l.intercept, beta: slices.Clone(l.beta), residuals: l.residuals}
	}
	for j, u := range d.owner {
		if chosen[u] == 0 {
			penalties[j] = math.Inf(1)
		}
	}
	return d.fit(v, free, penalties)
}

// fit repeats lasso steps on Böhning's (1992) fixed bound to the curvature, so that all share one Gram matrix.
// It returns the mean log-likelihood.
func (d *design) fit(v int, logits []logit, penalties []float64) float64 {
	bound := min(0.25*float64(len(logits)), 0.5)
	scaled, target := floats.ScaleTo(make([]float64, len(penalties)), 1/bound, penalties), make([]float64, len(penalties))
	for step, moved := 0, 1.0; ; step++ {
		if moved < 1e-3 || step == 200 {
			return d.residuals(v, logits, true)
		}
		d.residuals(v, logits, false)
		moved = 0
		for k := range logits {
			l := &logits[k]
			for j, column := range d.columns {
				if !math.IsInf(scaled[j], 1) {
					target[j] = floats.Dot(d.gram.Row(j), l.beta) + floats.Dot(column, l.residuals)/bound
				}
			}
			before, shift := slices.Clone(l.beta), floats.Sum(l.residuals)/bound
			l.lasso.Solve(d.gram, target, scaled, l.beta, 1e-5)
			l.intercept, moved = l.intercept+shift, max(moved, math.Abs(shift), floats.Distance(before, l.beta, math.Inf(1)))
		}
	}
}

// residuals sets each level's weighted residuals, and returns the mean log-likelihood if asked, as that doubles the time.
func (d *design) residuals(v int, logits []logit, judged bool) (logLikelihood float64) {
	for _, l := range logits {
		for i := range l.residuals {
			l.residuals[i] = l.intercept
		}
		for j, b := range l.beta {
			if b != 0 {
				floats.AddScaled(l.residuals, b, d.columns[j])
			}
		}
	}
	for i, row := range d.rows {
		level, total, own := int(d.Sample.Codes[v][row])-1, 1.0, 1.0
		for k := range logits {
			odds := math.Exp(min(max(logits[k].residuals[i], -100), 100))
			if logits[k].residuals[i], total = odds, total+odds; k == level {
				own = odds
			}
		}
		for k := range logits {
			logits[k].residuals[i] *= -d.shares[i] / total
		}
		if level >= 0 {
			logits[level].residuals[i] += d.shares[i]
		}
		if judged {
			logLikelihood += d.shares[i] * math.Log(own/total)
		}
	}
	return logLikelihood
}
