package measures_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/graph/network"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"edgewise/core/graph"
	"edgewise/core/internal/fixture"
	"edgewise/core/measures"
)

func TestBetweennessAgreesWithGonum(t *testing.T) {
	random := fixture.Random(1)
	for trial := range 60 {
		const n = 25
		oracle, edges := simple.NewWeightedUndirectedGraph(0, math.Inf(1)), []graph.Weighted(nil)
		for _, e := range fixture.DAG(random, n, 0.05+float64(trial)/100).Edges() {
			length := float64(int(1) << random.IntN(4)) // exact ties, and detours
			oracle.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(e.From), T: simple.Node(e.To), W: length})
			edges = append(edges, graph.Join(e.From, e.To, -1/length))
		}
		shortest, _ := path.FloydWarshall(oracle)
		want := network.BetweennessWeighted(oracle, shortest)
		for v, got := range measures.Centrality(n, edges, measures.Thorough)[3] {
			if math.Abs(got-want[int64(v)]/2) > 1e-9 {
				t.Fatalf("trial %d, node %d: %v, not %v", trial, v, got, want[int64(v)]/2)
			}
		}
	}
}
