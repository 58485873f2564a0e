// Package ggm learns Gaussian graphical models: networks of partial correlations.
package ggm

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"

	"edgewise/core/graph"
	"edgewise/core/parallel"
	"edgewise/core/stats"
)

// Correlations lists the ways to correlate two columns.
var Correlations = []string{"pearson", "spearman", "copula", "polychoric"}

// Problem is one run of a learner of undirected graphs. Once its context ends, learners return results that mean nothing.
type Problem struct {
	Context     context.Context
	Sample      *stats.Sample
	Correlation string
	Rules       graph.Rules
	Seed        uint64
	Workers     int
}

// Result is a weighted network, and what was estimated on the way.
type Result struct {
	Edges     []graph.Weighted
	Estimates map[string]float64
}

// Len is the number of nodes.
func (p *Problem) Len() int { return len(p.Sample.Levels) }

// Rows is the sum of the weights or, where cells are missing, of those of the rows that have a pair.
func (p *Problem) Rows() float64 {
	if p.Sample.Rule != stats.Complete {
		return p.Sample.Moments().N
	}
	return floats.Sum(p.Sample.Selected().Weight)
}

// Each spreads work over the workers, until the context ends.
func (p *Problem) Each(n int, work func(worker, index int)) {
	_ = parallel.For(p.Context, p.Workers, n, work)
}

// scored returns the sample whose Pearson correlations are the ones asked for.
func (p *Problem) scored() *stats.Sample {
	if p.Correlation != "spearman" && p.Correlation != "copula" {
		return p.Sample
	}
	d, rows := p.Sample.Shallow(), p.Sample.Selected()
	for v, values := range d.Values {
		d.Values[v] = stats.WeightedQuantiles(values, rows)
		for _, row := range rows.Index {
			if x := &d.Values[v][row]; p.Correlation == "copula" && !math.IsNaN(*x) {
				*x = mathext.NormalQuantile(*x)
			}
		}
	}
	return d.Weigh(p.Sample.Weights)
}

// Moments are the correlations asked for.
func (p *Problem) Moments() *stats.Moments {
	if p.Correlation == "polychoric" {
		return p.polychoric()
	}
	return p.scored().Moments()
}

// Vectors returns columns whose products are the correlations, or nil where only a matrix can give those.
func (p *Problem) Vectors() [][]float64 {
	if p.Correlation == "polychoric" || p.Sample.Rule != stats.Complete {
		return nil
	}
	return stats.Standardise(p.scored().Values, p.Sample.Selected())
}

// Penalties gives each other node's penalty in one node's lasso: none if their edge is required, and infinite if forbidden.
func (p *Problem) Penalties(v int, lambda float64, into []float64) []float64 {
	into = slices.Grow(into[:0], p.Len())[:p.Len()]
	for u := range into {
		switch into[u] = lambda; {
		case len(p.Rules) == 0:
		case p.Rules.Requires(u, v):
			into[u] = 0
		case !p.Rules.Allows(u, v):
			into[u] = math.Inf(1)
		}
	}
	into[v] = math.Inf(1)
	return into
}

// Path lists penalties that fall by equal factors, from the largest to a share of it.
func Path(largest, share float64, count int) []float64 {
	largest = max(largest, 1e-6)
	return floats.LogSpan(make([]float64, count), largest, largest*share)
}

// Agreed joins the nodes that each chose the other, with the geometric mean of their coefficients.
func (p *Problem) Agreed(coefficients [][]float64) (edges []graph.Weighted) {
	for v := 0; v < len(coefficients) && p.Context.Err() == nil; v++ {
		for u, b := range coefficients[v][:v] {
			if product := b * coefficients[u][v]; product > 0 {
				edges = append(edges, graph.Join(u, v, math.Copysign(math.Sqrt(product), b)))
			}
		}
	}
	return edges
}

// minimise finds the least value of a function with one valley, by golden sections.
func minimise(f func(float64) float64, low, high, tolerance float64) float64 {
	a, b := high-(high-low)/math.Phi, low+(high-low)/math.Phi
	for fa, fb := f(a), f(b); high-low > tolerance; {
		if fa < fb {
			high, b, fb = b, a, fa
			a = high - (high-low)/math.Phi
			fa = f(a)
		} else {
			low, a, fa = a, b, fb
			b = low + (high-low)/math.Phi
			fb = f(b)
		}
	}
	return (low + high) / 2
}
