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

// AsClass returns the equivalence class of a DAG. A graph that already has
// undirected edges is taken to be a class, and is returned as it is.
func (g Named) AsClass() Named {
	if slices.ContainsFunc(g.Edges, func(e Edge) bool { return !e.Directed }) {
		return g
	}
	return Named{g.Nodes, Class(New(len(g.Nodes), g.Edges...), nil)}
}
