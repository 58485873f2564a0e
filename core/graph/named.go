package graph

import (
	"fmt"
	"slices"
	"strings"
)

// Named is a graph at the program's boundary: its nodes are sorted names.
type Named struct {
	Nodes []string
	Edges []Edge
}

// Over renumbers the edges for another list of nodes. The error names a node
// that has an edge and is not in the list.
func (g Named) Over(nodes []string) ([]Edge, error) {
	edges := make([]Edge, len(g.Edges))
	for i, e := range g.Edges {
		var ends [2]int
		for j, name := range []string{g.Nodes[e.From], g.Nodes[e.To]} {
			var found bool
			if ends[j], found = slices.BinarySearch(nodes, name); !found {
				return nil, fmt.Errorf("the graph's node %q is not among the variables in use", name)
			}
		}
		edges[i] = Edge{ends[0], ends[1], e.Directed}
	}
	return edges, nil
}

// CheckAcyclic returns an error that spells out a cycle of arcs, if there is one.
func (g Named) CheckAcyclic() error {
	_, cycle := New(len(g.Nodes), g.Edges...).Order()
	if cycle == nil {
		return nil
	}
	const shown = 12
	var names []string
	for _, v := range cycle[:min(len(cycle), shown)] {
		names = append(names, g.Nodes[v])
	}
	if len(cycle) > shown {
		names = append(names, "…")
	}
	return fmt.Errorf("the arcs form a cycle: %s -> %s", strings.Join(names, " -> "), names[0])
}

// DAG returns one member of the graph's equivalence class. It reports false if
// there is none, and the member has v-structures that the graph lacks.
func (g Named) DAG() (dag *Graph, consistent bool) {
	edges := slices.Clone(g.Edges)
	consistent = Extend(len(g.Nodes), edges)
	return Member(len(g.Nodes), edges), consistent
}

// AsClass returns the graph's equivalence class, or the graph itself if no DAG fits it. Time directs the arcs that cross it.
func (g Named) AsClass() Named {
	if dag, consistent := g.DAG(); consistent && g.CheckAcyclic() == nil {
		return Named{g.Nodes, Class(dag, func(from, _ int) bool { _, lag := SplitLag(g.Nodes[from]); return lag > 0 })}
	}
	return g
}

// Independences returns the graph in which to read separation: the graph itself
// if it is an undirected one that no DAG fits, and otherwise a member of its class.
func (g Named) Independences() *Graph {
	dag, consistent := g.DAG()
	if !consistent && !slices.ContainsFunc(g.Edges, func(e Edge) bool { return e.Directed }) {
		return New(len(g.Nodes), g.Edges...)
	}
	return dag
}

// Names gives the names of some nodes.
func (g Named) Names(nodes []int) []string {
	names := make([]string, len(nodes))
	for i, v := range nodes {
		names[i] = g.Nodes[v]
	}
	return names
}
