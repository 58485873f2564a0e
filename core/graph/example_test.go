package graph_test

import (
	"fmt"

	"edgewise/core/graph"
)

// In 0 → 2 ← 1, 2 → 3, a node's blanket holds its child's other parent.
func ExampleGraph_Blanket() {
	dag := graph.FromParents([][]int{nil, nil, {0, 1}, {2}})
	fmt.Println(dag.Blanket(0), dag.Blanket(2))
	// Output: [1 2] [0 1 3]
}
