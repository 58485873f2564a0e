package measures

import (
	"math"

	"edgewise/core/graph"
)

// Centralities names the indices of a node's place in a network.
var Centralities = [...]string{"strength", "expected_influence", "degree", "betweenness"}

// Effort bounds nodes × edges, past which betweenness is left out.
type Effort float64

// The efforts: a few milliseconds for a summary on screen, and some tenths of a second for a file.
const (
	Glance   Effort = 2.5e5
	Thorough Effort = 2e7
)

// Centrality gives each index, by node: the sums of the sizes of its weights, of its signed weights and of its edges, and the
// shortest paths through it, an edge being 1/|weight| long. Edges with no weight count 1. Betweenness is nil on large networks.
func Centrality(nodes int, edges []graph.Weighted, effort Effort) (indices [len(Centralities)][]float64) {
	for i := range indices[:3] {
		indices[i] = make([]float64, nodes)
	}
	around := make([][]stop, nodes)
	for _, e := range edges {
		if e.Weight == 0 {
			e.Weight = 1
		}
		for _, ends := range [][2]int{{e.From, e.To}, {e.To, e.From}} {
			v := ends[0]
			indices[0][v], indices[1][v], indices[2][v] = indices[0][v]+math.Abs(e.Weight), indices[1][v]+e.Weight, indices[2][v]+1
			around[v] = append(around[v], stop{ends[1], 1 / math.Abs(e.Weight)})
		}
	}
	if float64(min(nodes, 2*len(edges)))*float64(len(edges)) <= float64(effort) {
		indices[3] = betweenness(around)
	}
	return indices
}
