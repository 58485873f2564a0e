package dbn

import (
	"cmp"
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"edgewise/core/ggm"
	"edgewise/core/graph"
	"edgewise/core/stats"
)

// MostStates bounds the search for the dimension.
const MostStates = 20

// series joins the transitions that continue each other into runs, and standardises them. It also returns the variables' log variances.
func (p *Problem) series() (series, []float64) {
	var d series
	rows, before, columns := p.Sample.Selected(), p.At(1), make([][]float64, len(p.Present))
	for i, row := range rows.Index {
		starts := i == 0 || !p.Continues[row] || rows.Index[i-1] != row-1 || rows.Weight[i-1] != rows.Weight[i]
		if starts {
			d.runs, d.weights = append(d.runs, [2]int{len(d.weights)}), append(d.weights, rows.Weight[i])
		}
		for j, v := range p.Present {
			if starts {
				columns[j] = append(columns[j], p.Sample.Values[before[v]][row])
			}
			columns[j] = append(columns[j], p.Sample.Values[v][row])
		}
		d.weights = append(d.weights, rows.Weight[i])
		d.runs[len(d.runs)-1][1] = len(d.weights)
	}
	all, logVariances := stats.Rows{Index: stats.AllRows(len(d.weights)), Weight: d.weights}, make([]float64, p.Len())
	d.y = mat.NewDense(len(d.weights), len(columns), nil)
	for j, v := range p.Present {
		logVariances[v] = stats.Correlate(columns[j:j+1], all).LogVariance[0]
		logVariances[before[v]] = logVariances[v]
		floats.AddConst(-stats.Mean(columns[j], all), columns[j])
		floats.Scale(1/max(math.Exp(logVariances[v]/2), 1e-300), columns[j])
		d.y.SetCol(j, columns[j])
	}
	return d, logVariances
}

// startFrom takes the first principal components for the states.
func startFrom(components *mat.SVD, k int) *system {
	var u, v mat.Dense
	components.UTo(&u)
	components.VTo(&v)
	rows, _ := u.Dims()
	p, _ := v.Dims()
	s := &system{a: identity(k), q: identity(k), c: mat.NewDense(p, k, nil), start: make([]float64, k), noise: make([]float64, p)}
	s.a.Scale(0.5, s.a)
	sizes := components.Values(nil)
	for i := range p {
		loadings := floats.MulTo(s.c.RawRowView(i), v.RawRowView(i)[:k], sizes[:k])
		floats.Scale(1/math.Sqrt(float64(rows)), loadings)
		s.noise[i] = max(1-floats.Dot(loadings, loadings), 0.05)
	}
	return s
}

// climb runs EM, and returns the log-likelihood of each step. It stops short of one that rounding spoils.
func climb(ctx context.Context, s *system, d series) (best *system, e *expectation, trace []float64) {
	const mostSteps = 300
	tolerance := 1e-5 * floats.Sum(d.weights) * float64(len(s.noise))
	for step := 0; step < mostSteps && ctx.Err() == nil; step++ {
		next := s.expect(d)
		if math.IsNaN(next.logLikelihood) || math.IsInf(next.logLikelihood, 0) {
			break
		}
		if best, e, trace = s, next, append(trace, next.logLikelihood); step > 0 && trace[step]-trace[step-1] < tolerance {
			break
		}
		s = e.maximise(d)
	}
	return best, e, trace
}

// StateSpace fits hidden states by EM (Rangel et al. 2004): so many or, for 0, as many as BIC favours. It keeps the arcs of
// the network that they imply, at a false discovery rate of alpha: the top so many or, for 0, at most ten a variable.
func (p *Problem) StateSpace(states int, alpha float64, top int) (ggm.Result, error) {
	d, logVariances := p.series()
	var components mat.SVD
	rows, variables := floats.Sum(d.weights), len(p.Present)
	least, most := 1, min(MostStates, max(variables/2, 1), (len(d.weights)-len(d.runs))/3)
	if states > 0 {
		least, most = states, min(states, variables, len(d.weights)-len(d.runs)-1)
	}
	if !components.Factorize(d.y, mat.SVDThin) {
		most = 0
	}
	var best *system
	var expected *expectation
	highest, chosen := math.Inf(-1), least
	for k := least; k <= most && k <= chosen+2; k++ {
		s, e, _ := climb(p.Context, startFrom(&components, k), d)
		// The parameters are C, A, Q, the start and the noise, less those that a change of basis absorbs.
		if s != nil && e.logLikelihood-math.Log(rows)/2*float64(variables*(k+1)+k*(k+3)/2) > highest {
			best, expected, chosen, highest = s, e, k, e.logLikelihood-math.Log(rows)/2*float64(variables*(k+1)+k*(k+3)/2)
		}
	}
	if best == nil {
		return ggm.Result{}, cmp.Or(p.Context.Err(), errors.New("the series are too few or too short for so many hidden states"))
	}
	c := p.implied(best, expected, rows)
	rate, _, _ := ggm.Rates(c.correlations, rows, false)
	edges := p.keep(c, rate, func(f graph.Figures) bool { return top > 0 || f.Q <= alpha }, cmp.Or(top, 10*variables), logVariances)
	return ggm.Result{Edges: edges, Estimates: map[string]float64{"states": float64(chosen), "loglik": expected.logLikelihood}}, nil
}

// implied is Hirose et al.'s (2008) autoregression Ψ = C·A·D, where D = (CᵀR⁻¹C)⁻¹CᵀR⁻¹ estimates the states from one observation.
// An entry's variance adds up those that its two loadings and A would have if the states were observed.
func (p *Problem) implied(s *system, e *expectation, rows float64) candidates {
	scaled := mat.DenseCopyOf(s.c)
	for i, noise := range s.noise {
		floats.Scale(1/noise, scaled.RawRowView(i))
	}
	spread, _ := inverse(plus(product(s.c.T(), scaled), 1e-9, identity(len(s.start))))
	doubt, _ := inverse(e.all)
	reading, pushed := product(scaled, spread), product(s.c, s.a)
	forms := func(vectors, m *mat.Dense) []float64 {
		values, images := make([]float64, len(s.noise)), product(vectors, m)
		for i := range values {
			values[i] = floats.Dot(vectors.RawRowView(i), images.RawRowView(i))
		}
		return values
	}
	ofTarget, ofSource := forms(product(reading, s.a.T()), doubt), forms(product(pushed, spread), doubt)
	shocks, ofDynamics := forms(s.c, s.q), forms(reading, doubt)
	c, variable := p.newCandidates(), map[int]int{}
	for j, v := range p.Present {
		variable[v] = j
	}
	for k, u := range p.Past {
		j := variable[p.Now[u]]
		for i := range p.Present {
			b := floats.Dot(pushed.RawRowView(i), reading.RawRowView(j))
			variance := s.noise[i]*ofTarget[j] + shocks[i]*ofDynamics[j] + ofSource[i]/s.noise[j]
			c.coefficients[i*len(p.Past)+k], c.correlations[i*len(p.Past)+k] = b, partial(b, variance, rows-1)
		}
	}
	return c
}
