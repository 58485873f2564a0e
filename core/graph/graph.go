// Package graph holds mixed graphs on the nodes 0…n−1 and the theory of
// equivalence classes. Names belong to the callers.
package graph

import (
	"cmp"
	"slices"
)

// Edge joins two nodes. Where Directed is false, From → To is only the
// direction that the edge takes in one member of the equivalence class.
type Edge struct {
	From, To int
	Directed bool
}

// Pair returns the edge's ends, smaller first.
func (e Edge) Pair() [2]int { return [2]int{min(e.From, e.To), max(e.From, e.To)} }

// SortEdges orders edges by their pairs.
func SortEdges(edges []Edge) {
	slices.SortFunc(edges, func(a, b Edge) int {
		p, q := a.Pair(), b.Pair()
		return cmp.Or(p[0]-q[0], p[1]-q[1])
	})
}

// Graph is a mixed graph with at most one edge a pair. Its lists are sorted,
// and change only through its methods.
type Graph struct {
	Parents, Children [][]int
	Neighbours        [][]int // along undirected edges
}

// New returns the graph on n nodes with the given edges.
func New(n int, edges ...Edge) *Graph {
	g := &Graph{Parents: make([][]int, n), Children: make([][]int, n), Neighbours: make([][]int, n)}
	for _, e := range edges {
		if e.Directed {
			g.AddArc(e.From, e.To)
		} else {
			g.AddUndirected(e.From, e.To)
		}
	}
	return g
}

// FromParents returns the directed graph with the given parent sets.
func FromParents(parents [][]int) *Graph {
	g := New(len(parents))
	for child, set := range parents {
		for _, parent := range set {
			g.AddArc(parent, child)
		}
	}
	return g
}

// Member returns the directed graph in which every edge points From → To.
func Member(n int, edges []Edge) *Graph {
	g := New(n)
	for _, e := range edges {
		g.AddArc(e.From, e.To)
	}
	return g
}

// Undirected returns the graph in which no edge has a direction.
func Undirected(n int, edges []Edge) *Graph {
	g := New(n)
	for _, e := range edges {
		g.AddUndirected(e.From, e.To)
	}
	return g
}

// Len is the number of nodes.
func (g *Graph) Len() int { return len(g.Parents) }

// HasArc reports whether u → v.
func (g *Graph) HasArc(u, v int) bool { return slices.Contains(g.Parents[v], u) }

// HasUndirected reports whether u — v.
func (g *Graph) HasUndirected(u, v int) bool { return slices.Contains(g.Neighbours[v], u) }

// Adjacent reports whether any edge joins u and v.
func (g *Graph) Adjacent(u, v int) bool {
	return g.HasArc(u, v) || g.HasArc(v, u) || g.HasUndirected(u, v)
}

// Adjacents lists the nodes joined to v by any edge.
func (g *Graph) Adjacents(v int) []int {
	all := slices.Concat(g.Parents[v], g.Children[v], g.Neighbours[v])
	slices.Sort(all)
	return all
}

// Degree counts the edges at v.
func (g *Graph) Degree(v int) int {
	return len(g.Parents[v]) + len(g.Children[v]) + len(g.Neighbours[v])
}

// AddArc sets the pair's edge to u → v.
func (g *Graph) AddArc(u, v int) {
	g.Remove(u, v)
	g.Parents[v], g.Children[u] = insert(g.Parents[v], u), insert(g.Children[u], v)
}

// AddUndirected sets the pair's edge to u — v.
func (g *Graph) AddUndirected(u, v int) {
	g.Remove(u, v)
	g.Neighbours[v], g.Neighbours[u] = insert(g.Neighbours[v], u), insert(g.Neighbours[u], v)
}

// Remove deletes the edge between u and v, if there is one.
func (g *Graph) Remove(u, v int) {
	for _, lists := range [][][]int{g.Parents, g.Children, g.Neighbours} {
		lists[u], lists[v] = remove(lists[u], v), remove(lists[v], u)
	}
}

// Edges lists every edge once, sorted by pair.
func (g *Graph) Edges() []Edge {
	var edges []Edge
	for v := range g.Len() {
		for _, u := range g.Parents[v] {
			edges = append(edges, Edge{u, v, true})
		}
		for _, u := range g.Neighbours[v] {
			if u < v {
				edges = append(edges, Edge{u, v, false})
			}
		}
	}
	SortEdges(edges)
	return edges
}

// Clone returns an independent copy.
func (g *Graph) Clone() *Graph {
	c := New(g.Len())
	for v := range g.Len() {
		c.Parents[v] = slices.Clone(g.Parents[v])
		c.Children[v] = slices.Clone(g.Children[v])
		c.Neighbours[v] = slices.Clone(g.Neighbours[v])
	}
	return c
}
