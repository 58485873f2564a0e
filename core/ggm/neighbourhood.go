package ggm

import (
	"math"
	"slices"

	"edgewise/core/stats"
)

// Regressions regresses nodes on one set of others by the elastic net, on their correlations. Goroutines may share it.
type Regressions struct {
	*stats.Moments
	problem    *Problem
	regressors []int
	gram       stats.Matrix
	mixing     float64 // the lasso's share of the penalty
}

// NewRegressions takes the regressors in rising order.
func (p *Problem) NewRegressions(regressors []int, mixing float64) *Regressions {
	m := p.Moments()
	return &Regressions{m, p, regressors, m.Correlation.Sub(regressors), mixing}
}

// Follow visits a node's coefficients at each of some falling penalties, for as long as visit asks for more.
func (r *Regressions) Follow(v int, path []float64, visit func(beta []float64) bool) {
	var lasso stats.Lasso
	unit, target := stats.Pick(r.problem.Penalties(v, 1, nil), r.regressors), stats.Pick(r.Correlation.Row(v), r.regressors)
	beta, penalties := make([]float64, len(unit)), make([]float64, len(unit))
	earlier, precision := make([]float64, len(unit)), map[bool]float64{true: tolerance / 10, false: 3 * tolerance}[len(path) == 1] // a path only has to find which enter
	for step, lambda := range path {
		ahead := 0.0 // between its corners the path is a straight line
		if lasso.Warm = step > 0; step > 1 {
			ahead = (path[step-1] - lambda) / (path[step-2] - path[step-1])
		}
		for k, x := range unit {
			if penalties[k] = x; x == 1 {
				penalties[k] = lambda * r.mixing
			}
			now := beta[k]
			if guess := now + ahead*(now-earlier[k]); guess*now > 0 {
				beta[k] = guess
			}
			earlier[k] = now
		}
		lasso.Ridge = lambda * (1 - r.mixing)
		if lasso.Solve(r.gram, target, penalties, beta, precision); !visit(beta) {
			return
		}
	}
}

// Choose gives a node's coefficients at a penalty. For a negative one, it takes the penalty
// whose regressors have the best EBIC when they are fitted by least squares.
func (r *Regressions) Choose(v int, lambda, gamma float64) (coefficients []float64) {
	path := []float64{lambda}
	if lambda < 0 {
		path = Path(1/r.mixing, 0.01, pathLength)
	}
	var regression stats.Regression
	var chosen []int
	least, fewest := math.Inf(1), 0
	r.Follow(v, path, func(beta []float64) bool {
		chosen = chosen[:0]
		for k, b := range beta {
			if b != 0 {
				chosen = append(chosen, r.regressors[k])
			}
		}
		if coefficients != nil && (3*len(chosen) > r.Distinct || len(chosen) > 2*fewest+patience) {
			return false
		}
		regression.Fit(r.Correlation, v, chosen, nil)
		misfit := r.N*math.Log(max(regression.Variance, stats.Redundant)) + float64(len(chosen))*r.cost(gamma)
		if misfit < least+1e-9 {
			least, fewest, coefficients = misfit, len(chosen), slices.Clone(beta)
		}
		return true
	})
	return coefficients
}

// cost is what EBIC charges for a regressor (Chen and Chen 2008).
func (r *Regressions) cost(gamma float64) float64 {
	return math.Log(r.N) + 2*gamma*math.Log(float64(len(r.regressors)))
}

// Relax replaces a node's coefficients by those of least squares, after dropping the weakest
// for as long as it does not pay its cost. The gain has Bartlett's correction for few rows.
func (r *Regressions) Relax(v int, beta []float64, gamma float64) {
	kept := slices.DeleteFunc(stats.Sequence(0, len(beta)), func(k int) bool { return beta[k] == 0 })
	var regression stats.Regression
	for weakest := 0; weakest >= 0; {
		regression.Fit(r.Correlation, v, stats.Pick(r.regressors, kept), nil)
		least := r.cost(gamma)
		weakest = -1
		for i, k := range kept {
			coefficient, precision := regression.Coefficient(i)
			gain := (r.N - float64(len(kept)) - 1.5) * math.Log1p(coefficient*coefficient/precision/max(regression.Variance, stats.Redundant))
			if beta[k] = coefficient; gain < least && !r.problem.Rules.Requires(r.regressors[k], v) {
				weakest, least = i, gain
			}
		}
		if weakest >= 0 {
			beta[kept[weakest]], kept = 0, slices.Delete(kept, weakest, weakest+1)
		}
	}
}

// Neighbourhood regresses each node on all others by the lasso, and joins those that choose each other (Meinshausen and Bühlmann 2006).
func (p *Problem) Neighbourhood(lambda, gamma float64) Result {
	regressions, coefficients := p.NewRegressions(stats.Sequence(0, p.Len()), 1), make([][]float64, p.Len())
	p.Each(p.Len(), func(_, v int) { coefficients[v] = regressions.Choose(v, lambda, gamma) })
	return Result{Edges: p.Agreed(coefficients)}
}
