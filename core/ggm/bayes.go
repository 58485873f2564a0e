package ggm

import (
	"math"
	"math/rand/v2"
	"slices"

	"edgewise/core/graph"
	"edgewise/core/stats"
)

// BayesRegression averages each node's sparse regressions (after Dobra et al. 2004), under
// Zellner's prior with g = n and prior odds of 1/p for each regressor. It joins the nodes
// whose mean chance of being in each other's regression passes a probability.
func (p *Problem) BayesRegression(probability float64, iterations int) Result {
	m, chances := p.Moments(), make([][]float64, p.Len())
	p.Each(p.Len(), func(_, v int) { chances[v] = p.inclusion(m, v, iterations) })
	var edges []graph.Edge
	for v := 0; v < p.Len() && p.Context.Err() == nil; v++ {
		for u := range v {
			if chances[u][v]+chances[v][u] > 2*probability {
				edges = append(edges, graph.Edge{From: u, To: v})
			}
		}
	}
	return Result{Edges: p.Select(edges)}
}

// inclusion runs Metropolis's chain over one node's regressors without its rejections: each state counts for as
// long as it would have lasted, and gives each regressor's exact chance given the others.
func (p *Problem) inclusion(m *stats.Moments, v, iterations int) []float64 {
	random, n := rand.New(rand.NewPCG(p.Seed, uint64(v))), p.Len()
	cost := math.Log(1+m.N)/2 + math.Log(float64(n))
	evidence := func(variance float64) float64 { return -(m.N - 1) / 2 * math.Log(1+m.N*max(variance, 0)) }
	chosen := slices.DeleteFunc(stats.Sequence(0, n), func(u int) bool { return !p.Rules.Requires(u, v) })
	others := slices.DeleteFunc(stats.Sequence(0, n), func(u int) bool { return u == v || p.Rules.Requires(u, v) || !p.Rules.Allows(u, v) })
	var regression stats.Regression
	chances, odds, rates, total := make([]float64, n), make([]float64, n), make([]float64, n), 0.0
	for step := 0; step < iterations && p.Context.Err() == nil; step++ {
		regression.Fit(m.Correlation, v, chosen, others)
		own, leaving := evidence(regression.Variance), 0.0
		for i, u := range others {
			if odds[u] = 0; len(chosen) < m.Distinct/2 && regression.Var[i] > stats.Redundant {
				odds[u] = math.Exp(evidence(regression.Variance-regression.Cov[i]*regression.Cov[i]/regression.Var[i]) - own - cost)
			}
			rates[u] = min(odds[u], 1)
			leaving += rates[u]
		}
		for i, u := range chosen {
			coefficient, precision := regression.Coefficient(i)
			if odds[u] = math.Inf(1); !p.Rules.Requires(u, v) {
				odds[u] = math.Exp(own - evidence(regression.Variance+coefficient*coefficient/precision) - cost)
			}
			rates[u] = min(1/odds[u], 1)
			leaving += rates[u]
		}
		stay := 1 / max(leaving, 1e-100)
		if step >= iterations/5 || leaving == 0 {
			total += stay
			for u, x := range odds {
				chances[u] += stay / (1 + 1/x)
			}
		}
		if leaving == 0 {
			break
		}
		next := -1
		for u, left := 0, random.Float64()*leaving; u < n && left >= 0; u++ {
			if left -= rates[u]; rates[u] > 0 {
				next = u
			}
		}
		if slices.Contains(chosen, next) {
			chosen, others = graph.Without(chosen, next), graph.With(others, next)
		} else {
			chosen, others = graph.With(chosen, next), graph.Without(others, next)
		}
	}
	for u := range chances {
		chances[u] /= total
	}
	return chances
}
