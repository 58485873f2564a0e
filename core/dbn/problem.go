// Package dbn learns linear models of time series: vector autoregressions and state-space models.
// Each gives arcs from past nodes to present ones, weighted by coefficients in the data's units.
package dbn

import (
	"cmp"
	"math"
	"slices"

	"edgewise/core/ggm"
	"edgewise/core/graph"
	"edgewise/core/stats"
)

// Problem is one run on a table of transitions.
type Problem struct {
	*ggm.Problem
	*graph.Slices
	Continues []bool // by row: its past is the present of the row before
}

// arc takes a coefficient between standardised nodes to their own units.
func arc(from, to int, coefficient float64, logVariances []float64) graph.Weighted {
	e := graph.Weighted{Edge: graph.Edge{From: from, To: to, Directed: true}}
	if !math.IsInf(logVariances[from], -1) {
		e.Weight = coefficient * math.Exp((logVariances[to]-logVariances[from])/2)
	}
	return e
}

// logVariances are those of the columns, each alone.
func (p *Problem) logVariances() []float64 {
	logs := make([]float64, p.Len())
	for v := range logs {
		logs[v] = stats.Correlate(p.Sample.Values[v:v+1], p.Sample.Selected()).LogVariance[0]
	}
	return logs
}

// candidates holds two numbers for every arc, by present node and then past node.
type candidates struct {
	coefficients []float64 // between standardised nodes
	correlations []float64 // whose size is the evidence for it
}

func (p *Problem) newCandidates() candidates {
	return candidates{make([]float64, len(p.Present)*len(p.Past)), make([]float64, len(p.Present)*len(p.Past))}
}

// keep lists the required arcs, and the largest that pass a test: at most so many, unless that is 0.
func (p *Problem) keep(c candidates, rate func(float64) graph.Figures, passes func(graph.Figures) bool, most int, logVariances []float64) (edges []graph.Weighted) {
	ends := func(at int) (from, to int) { return p.Past[at%len(p.Past)], p.Present[at/len(p.Past)] }
	var required, passing []int
	least := leastPassing(func(r float64) bool { return passes(rate(r)) })
	for at, r := range c.correlations {
		switch {
		case len(p.Rules) > 0 && p.Rules.Requires(ends(at)):
			required = append(required, at)
		case r != 0 && math.Abs(r) >= least && p.Rules.Allows(ends(at)):
			passing = append(passing, at)
		}
	}
	if most > 0 && len(passing) > most {
		slices.SortFunc(passing, func(a, b int) int {
			return cmp.Or(cmp.Compare(math.Abs(c.correlations[b]), math.Abs(c.correlations[a])), a-b)
		})
		passing = passing[:most]
	}
	for _, at := range append(required, passing...) {
		from, to := ends(at)
		e, figures := arc(from, to, c.coefficients[at], logVariances), rate(c.correlations[at])
		figures.Weight = e.Weight
		edges = append(edges, graph.Weighted{Edge: e.Edge, Figures: figures})
	}
	return edges
}

// leastPassing finds by bisection the size from which on a test holds.
func leastPassing(holds func(size float64) bool) float64 {
	low, high := 0.0, 1+1e-9
	for range 50 {
		if middle := (low + high) / 2; holds(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}

// Coefficients weighs the arcs into continuous nodes by least squares, where all the parents are continuous.
func Coefficients(sample *stats.Sample, edges []graph.Edge) []float64 {
	if sample.Kind() != stats.AllContinuous {
		return nil
	}
	dag, weights := graph.Member(len(sample.Levels), edges), make([]float64, len(edges))
	var regression stats.Regression
	for i, e := range edges {
		regression.Fit(sample.Moments().Correlation, e.To, dag.Parents[e.To], nil)
		weights[i] = regression.Slope(sample.Moments(), slices.Index(dag.Parents[e.To], e.From))
	}
	return weights
}
