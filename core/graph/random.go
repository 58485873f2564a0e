package graph

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"
)

// widestLayer bounds a uniform DAG's layers; wider ones have a chance below 2⁻¹⁸⁰.
const widestLayer = 20

// UniformDAGs draws exactly uniformly from the DAGs on some nodes, layer by
// layer (Kuipers and Moffa 2015). Entry [n][s] is the log of the number of DAGs
// on n nodes of which s have no parent. Goroutines may share it.
type UniformDAGs [][]float64

// NewUniformDAGs counts the DAGs on up to so many nodes.
func NewUniformDAGs(nodes int) UniformDAGs {
	u := make(UniformDAGs, nodes+1)
	for n := 1; n <= nodes; n++ {
		u[n] = slices.Repeat([]float64{math.Inf(-1)}, min(n, widestLayer)+1)
		for s := 1; s < len(u[n]); s++ {
			if u[n][s] = 0; s < n {
				u[n][s] = combin.LogGeneralizedBinomial(float64(n), float64(s)) + floats.LogSumExp(u.nextLayer(n-s, s))
			}
		}
	}
	return u
}

// nextLayer weighs each size of the layer that follows one of s nodes, with some nodes left.
func (u UniformDAGs) nextLayer(left, s int) []float64 {
	weights := slices.Clone(u[left])
	for t := range weights {
		weights[t] += float64(t)*math.Log(math.Exp2(float64(s))-1) + float64(s*(left-t))*math.Ln2
	}
	return weights
}

// Draw returns the arcs of one DAG.
func (u UniformDAGs) Draw(random *rand.Rand) (arcs []Edge) {
	n := len(u) - 1
	labels := random.Perm(n)
	for previous, start := 0, 0; start < n; {
		weights := u[n]
		if start > 0 {
			weights = u.nextLayer(n-start, start-previous)
		}
		size, whole := 0, floats.LogSumExp(weights)
		for left := random.Float64(); left >= 0 && size < len(weights)-1; left -= math.Exp(weights[size] - whole) {
			size++
		}
		for v := start; v < start+size && start > 0; v++ {
			nearest := 1 + random.Uint64N(1<<(start-previous)-1) // not empty
			for w := range start {
				if w < previous && random.Uint64()&1 == 1 || w >= previous && nearest>>(w-previous)&1 == 1 {
					arcs = append(arcs, Edge{labels[w], labels[v], true})
				}
			}
		}
		previous, start = start, start+size
	}
	return arcs
}

// Chain is a Markov chain over DAGs with a uniform limit: over all of them
// (Melançon, Dutour and Bousquet-Mélou 2001), or over the connected ones (Ide and Cozman 2002).
type Chain struct {
	dag       *Graph
	connected bool
}

// NewChain starts from a path, and runs until that is forgotten.
func NewChain(nodes int, connected bool, random *rand.Rand) *Chain {
	c := &Chain{New(nodes), connected}
	for v := 1; v < nodes; v++ {
		c.dag.AddArc(v-1, v)
	}
	for range 10 {
		c.Draw(random)
	}
	return c
}

// Draw tries each arc about eight times, and returns the arcs then.
func (c *Chain) Draw(random *rand.Rand) []Edge {
	g := c.dag
	for range 8 * g.Len() * g.Len() {
		switch u, v := random.IntN(g.Len()), random.IntN(g.Len()); {
		case g.HasArc(u, v):
			if g.Remove(u, v); c.connected && len(g.Components()) > 1 {
				g.AddArc(v, u) // turning a bridge lets the chain reach every DAG even on two nodes
			}
		case !g.Reaches(v, u):
			g.AddArc(u, v)
		}
	}
	return g.Edges()
}

// Reaches reports whether u is v, or a directed path leads from it to v.
func (g *Graph) Reaches(u, v int) bool {
	seen := NewBits(g.Len())
	var visit func(w int) bool
	visit = func(w int) bool {
		if seen.Has(w) {
			return false
		}
		seen.Add(w)
		return w == v || slices.ContainsFunc(g.Children[w], visit)
	}
	return visit(u)
}
