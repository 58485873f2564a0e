package infer_test

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"edgewise/core/infer"
	"edgewise/core/model"
)

// world is one configuration of all the discrete nodes.
type world struct {
	weight     float64
	values     []float64 // with the continuous nodes' means
	covariance *mat.Dense
}

// enumerate is brute force: every configuration, with the continuous nodes' whole covariance conditioned on the evidence.
func enumerate(m *model.Model, q infer.Question) (worlds []world, total float64) {
	var discrete, seen []int
	for v, n := range m.Nodes {
		if _, given := q.Given[v]; n.Discrete() {
			discrete = append(discrete, v)
		} else if given {
			seen = append(seen, v)
		}
	}
	for place := range int(m.Cells(discrete)) {
		w := world{weight: 1, values: make([]float64, len(m.Nodes))}
		for i, level := range m.Configuration(discrete, place) {
			w.values[discrete[i]] = float64(slices.Index(m.Nodes[discrete[i]].Levels, level))
		}
		for _, f := range m.Factors {
			w.weight *= f.Values[m.Place(w.values, f.Nodes)]
		}
		for _, v := range discrete {
			forced, done := q.Do[v]
			if given, is := q.Given[v]; is && given != w.values[v] || done && forced != w.values[v] {
				w.weight = 0
			} else if !done && !m.Undirected {
				w.weight *= m.Nodes[v].Table[m.Place(w.values, append(slices.Clone(m.Nodes[v].Parents), v))]
			}
			if q.Soft[v] != nil {
				w.weight *= q.Soft[v][int(w.values[v])]
			}
		}
		w.condition(m, q, seen)
		worlds, total = append(worlds, w), total+w.weight
	}
	return worlds, total
}

func (w *world) condition(m *model.Model, q infer.Question, seen []int) {
	p := len(m.Nodes)
	system, noise, constants := mat.NewDense(p, p, nil), mat.NewDense(p, p, nil), mat.NewVecDense(p, slices.Clone(w.values))
	for v, n := range m.Nodes {
		system.Set(v, v, 1)
		if forced, done := q.Do[v]; done {
			constants.SetVec(v, forced)
		} else if !n.Discrete() {
			line := n.Lines[m.Place(w.values, n.Parents)]
			constants.SetVec(v, line.Intercept)
			noise.Set(v, v, line.SD*line.SD)
			for j, u := range n.Regressors {
				system.Set(v, u, -line.Slopes[j])
			}
		}
	}
	_ = system.Inverse(system)
	w.covariance = new(mat.Dense)
	w.covariance.Product(system, noise, system.T())
	mean := mat.NewVecDense(p, nil)
	mean.MulVec(system, constants)
	for _, v := range seen {
		column, variance := mat.VecDenseCopyOf(w.covariance.ColView(v)), w.covariance.At(v, v)
		w.weight *= distuv.Normal{Mu: mean.AtVec(v), Sigma: math.Sqrt(variance)}.Prob(q.Given[v])
		mean.AddScaledVec(mean, (q.Given[v]-mean.AtVec(v))/variance, column)
		w.covariance.RankOne(w.covariance, -1/variance, column, column)
	}
	for v, n := range m.Nodes {
		if !n.Discrete() {
			w.values[v] = mean.AtVec(v)
		}
	}
}

func expect(worlds []world, total float64, f func(world) float64) (sum float64) {
	for _, w := range worlds {
		sum += w.weight / total * f(w)
	}
	return sum
}

func covariance(worlds []world, total float64, u, v int) float64 {
	mean := func(v int) float64 { return expect(worlds, total, func(w world) float64 { return w.values[v] }) }
	return expect(worlds, total, func(w world) float64 { return w.covariance.At(u, v) + w.values[u]*w.values[v] }) - mean(u)*mean(v)
}

func indicator(is bool) float64 { return map[bool]float64{true: 1}[is] }

// worst is the answer's greatest error, and its greatest in standard errors.
func worst(m *model.Model, q infer.Question, a *infer.Answer) (most, standardised float64) {
	worlds, total := enumerate(m, q)
	note := func(got, want float64, errors []float64, at int) {
		if most = max(most, math.Abs(got-want)); errors != nil {
			standardised = max(standardised, math.Abs(got-want)/errors[at])
		}
	}
	for _, p := range a.Posteriors {
		for level, got := range p.Probabilities {
			note(got, expect(worlds, total, func(w world) float64 { return indicator(int(w.values[p.Node]) == level) }), p.Errors, level)
		}
		if p.Probabilities == nil {
			note(p.Mean, expect(worlds, total, func(w world) float64 { return w.values[p.Node] }), p.Errors, 0)
			note(p.SD*p.SD, covariance(worlds, total, p.Node, p.Node), nil, 0)
		}
	}
	for cell, got := range a.Joint {
		if k := len(q.Targets); m.Nodes[q.Targets[0]].Discrete() {
			note(got, expect(worlds, total, func(w world) float64 { return indicator(m.Place(w.values, q.Targets) == cell) }), a.JointErrors, cell)
		} else {
			note(got, covariance(worlds, total, q.Targets[cell/k], q.Targets[cell%k]), nil, 0)
		}
	}
	if m.Undirected {
		_, all := enumerate(m, infer.Question{})
		total /= all
	}
	note(a.LogEvidence, math.Log(total), nil, 0)
	return most, standardised
}
