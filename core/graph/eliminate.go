package graph

import (
	"math"
	"slices"
)

// Eliminate takes the nodes out of an undirected graph, cheapest first, and joins the neighbours of each.
// It visits a node with the neighbours that it has by then. The graph, a set of neighbours a node, is used up.
// A node's cost may depend on its neighbours, and on the edges among those.
func Eliminate(rest []Bits, cost func(v int) float64, visit func(v int, neighbours Bits)) {
	costs, stale := make([]float64, len(rest)), NewBits(len(rest))
	for v := range rest {
		stale.Add(v)
	}
	for range rest {
		for v := range stale.All() {
			costs[v] = min(cost(v), math.MaxFloat64)
		}
		v := 0
		for u, c := range costs {
			if c < costs[v] {
				v = u
			}
		}
		visit(v, rest[v])
		copy(stale, rest[v])
		degree := rest[v].Count()
		for u := range rest[v].All() {
			if rest[u].Remove(v); rest[u].Shared(rest[v]) < degree-1 {
				rest[u].Merge(rest[v])
				rest[u].Remove(u)
				stale.Merge(rest[u])
			}
		}
		costs[v] = math.Inf(1)
	}
}

// Fill counts the edges that eliminating a node would add.
func Fill(rest []Bits, v int) float64 {
	twice, degree := 0, rest[v].Count()
	for u := range rest[v].All() {
		twice += degree - 1 - rest[v].Shared(rest[u])
	}
	return float64(twice / 2)
}

func (b Bits) addAll(nodes []int) {
	for _, v := range nodes {
		b.Add(v)
	}
}

// NeighbourSets gives the graph on n nodes in which each of some sets is complete.
func NeighbourSets(n int, cliques [][]int) []Bits {
	sets := NewBitRows(n, n)
	for _, clique := range cliques {
		for _, v := range clique {
			sets[v].addAll(clique)
			sets[v].Remove(v)
		}
	}
	return sets
}

// Triangulate makes an undirected graph chordal by always eliminating the node
// that needs fewest new edges. It returns those edges, and none if it was chordal.
// Nodes marked first go before all others, as the continuous ones of a mixed model must.
func (g *Graph) Triangulate(first ...int) (added []Edge, order []int) {
	rest := NewBitRows(g.Len(), g.Len())
	for v, neighbours := range g.Neighbours {
		rest[v].addAll(neighbours)
	}
	early := NewBits(g.Len())
	early.addAll(first)
	Eliminate(rest, func(v int) float64 {
		if early.Has(v) {
			return Fill(rest, v) - 1e15
		}
		return Fill(rest, v)
	}, func(v int, neighbours Bits) {
		order = append(order, v)
		for u := range neighbours.All() {
			if _, joined := slices.BinarySearch(g.Neighbours[v], u); !joined {
				added = append(added, Join(u, v, 0).Edge)
				g.AddUndirected(u, v)
			}
		}
	})
	SortEdges(added)
	return added, order
}
