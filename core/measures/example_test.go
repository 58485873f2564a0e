package measures_test

import (
	"fmt"

	"edgewise/core/graph"
	"edgewise/core/measures"
)

// A chain and a collider have the same skeleton, and differ in both edges of their classes.
func ExampleCompare() {
	nodes, arc := []string{"a", "b", "c"}, func(from, to int) graph.Edge { return graph.Edge{From: from, To: to, Directed: true} }
	c := measures.Compare(graph.Named{Nodes: nodes, Edges: []graph.Edge{arc(0, 1), arc(1, 2)}}, graph.Named{Nodes: nodes, Edges: []graph.Edge{arc(0, 1), arc(2, 1)}})
	fmt.Println(c.SHD(), c.F1())
	// Output: 2 1
}
