package graph

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
)

// Clique is a maximal clique of a chordal graph, and the part of it that the cliques before it hold.
type Clique struct{ Nodes, Separator []int }

// Cliques lists an undirected graph's maximal cliques in a perfect sequence, by
// maximum cardinality search (Tarjan and Yannakakis 1984), if it is chordal.
func (g *Graph) Cliques() (cliques []Clique, chordal bool) {
	marked := make([]int, g.Len()) // how many neighbours are numbered; negative once it is itself
	for range g.Len() {
		v := slices.Index(marked, slices.Max(marked))
		var earlier []int
		for _, u := range g.Neighbours[v] {
			if marked[u] < 0 {
				earlier = append(earlier, u)
			} else {
				marked[u]++
			}
		}
		if marked[v] = -1; g.missingAmong(earlier) > 0 {
			return nil, false
		}
		if last := len(cliques) - 1; last >= 0 && slices.Equal(earlier, cliques[last].Nodes) {
			cliques[last].Nodes = With(earlier, v)
		} else {
			cliques = append(cliques, Clique{With(earlier, v), earlier})
		}
	}
	return cliques, true
}

// missingAmong counts the pairs of nodes that are not adjacent.
func (g *Graph) missingAmong(nodes []int) (missing int) {
	for i, u := range nodes {
		for _, v := range nodes[:i] {
			if _, joined := slices.BinarySearch(g.Neighbours[u], v); !joined && !g.HasArc(u, v) && !g.HasArc(v, u) {
				missing++
			}
		}
	}
	return missing
}

// IsClique reports whether all the nodes are adjacent.
func (g *Graph) IsClique(nodes []int) bool { return g.missingAmong(nodes) == 0 }

// MaximalCliques lists those of any undirected graph, largest first. A dense one can have very many.
func (g *Graph) MaximalCliques() (cliques [][]int) {
	other := simple.NewUndirectedGraph()
	for _, e := range g.Edges() {
		other.SetEdge(simple.Edge{F: simple.Node(e.From), T: simple.Node(e.To)})
	}
	for _, nodes := range topo.BronKerbosch(other) {
		var clique []int
		for _, node := range nodes {
			clique = insert(clique, int(node.ID()))
		}
		if clique != nil {
			cliques = append(cliques, clique)
		}
	}
	slices.SortFunc(cliques, func(a, b []int) int { return cmp.Or(len(b)-len(a), slices.Compare(a, b)) })
	return cliques
}
