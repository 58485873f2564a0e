package graph

import "slices"

// Class returns the edges of a DAG in the DAG's own directions, with Directed
// set on those that every equivalent DAG shares. Arcs for which known is true
// are identified by something other than independence, such as an
// intervention; known may be nil.
func Class(dag *Graph, known func(from, to int) bool) []Edge {
	edges := dag.Edges()
	for i, e := range edges {
		collides := slices.ContainsFunc(dag.Parents[e.To], func(other int) bool {
			return other != e.From && !dag.Adjacent(other, e.From)
		})
		edges[i].Directed = collides || known != nil && known(e.From, e.To)
	}
	pattern := New(dag.Len(), edges...)
	pattern.Propagate()
	for i, e := range edges {
		edges[i].Directed = pattern.HasArc(e.From, e.To)
	}
	return edges
}

// Propagate directs every edge that Meek's rules compel. The graph must have
// an extension, so that the rules cannot conflict.
func (g *Graph) Propagate() {
	for changed := true; changed; {
		changed = false
		for u := range g.Len() {
			for i := len(g.Neighbours[u]) - 1; i >= 0; i-- {
				if v := g.Neighbours[u][i]; g.Compels(u, v) {
					g.AddArc(u, v)
					changed = true
				}
			}
		}
	}
}

// Compels reports whether one of Meek's (1995) four rules turns u — v into u → v.
func (g *Graph) Compels(u, v int) bool {
	for _, w := range g.Parents[u] {
		if !g.Adjacent(w, v) { // 1: v → u would make a new collider
			return true
		}
	}
	for _, w := range g.Parents[v] {
		if g.HasArc(u, w) { // 2: v → u would close u → w → v
			return true
		}
		if !g.Adjacent(u, w) {
			continue
		}
		for _, x := range g.Neighbours[u] {
			third := x != w && g.HasUndirected(u, w) && g.HasArc(x, v) && !g.Adjacent(x, w)
			fourth := x != v && g.HasArc(x, w) && !g.Adjacent(x, v)
			if third || fourth {
				return true
			}
		}
	}
	return false
}

// Extend turns undirected edges, in place, so that all the pairs From → To
// form a DAG, by Dor and Tarsi's (1992) removal of sinks. It keeps the given
// directions where that costs nothing, and reports whether it could avoid new
// v-structures. The directed edges must be acyclic.
func Extend(n int, edges []Edge) (consistent bool) {
	rest, given := New(n, edges...), Member(n, edges)
	removedAt := make([]int, n)
	var sinks [notSink][]int
	offer := func(v int) {
		if kind := sinkKind(rest, given, v); kind != notSink {
			sinks[kind] = append(sinks[kind], v)
		}
	}
	for v := range n {
		offer(v)
	}
	consistent = true
	for step := 1; ; {
		kind := slices.IndexFunc(sinks[:], func(queue []int) bool { return len(queue) > 0 })
		if kind < 0 {
			break
		}
		v := sinks[kind][0]
		if sinks[kind] = sinks[kind][1:]; removedAt[v] > 0 {
			continue
		}
		consistent = consistent && kind != collidingSink
		removedAt[v] = step
		step++
		for _, u := range rest.Adjacents(v) {
			rest.Remove(u, v)
			offer(u)
		}
	}
	for i, e := range edges {
		if !e.Directed && removedAt[e.From] < removedAt[e.To] {
			edges[i].From, edges[i].To = e.To, e.From
		}
	}
	return consistent
}

// The kinds of sink, best first. Removing other nodes never makes a kind worse.
const (
	givenSink     = iota // its undirected edges already point at it
	turningSink          // some must be turned
	collidingSink        // pointing them at it makes a new v-structure
	notSink
)

func sinkKind(rest, given *Graph, v int) int {
	if len(rest.Children[v]) > 0 {
		return notSink
	}
	kind := givenSink
	for _, u := range rest.Neighbours[v] {
		apart := func(w int) bool { return w != u && !rest.Adjacent(u, w) }
		if slices.ContainsFunc(rest.Parents[v], apart) || slices.ContainsFunc(rest.Neighbours[v], apart) {
			return collidingSink
		}
		if given.HasArc(v, u) {
			kind = turningSink
		}
	}
	return kind
}
