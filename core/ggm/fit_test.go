package ggm_test

import (
	"cmp"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"edgewise/core/ggm"
	"edgewise/core/graph"
	"edgewise/core/infer"
	"edgewise/core/internal/fixture"
	"edgewise/core/stats"
)

func TestAFittedModelHasTheObservedCovariancesOnItsEdges(t *testing.T) {
	for seed := range 20 {
		random := fixture.Random(seed)
		d, edges := fixture.Sample(random, fixture.DAG(random, 7, 0.4), make([]int, 7), 200), fixture.DAG(random, 7, 0.4).Edges()
		m := fixture.Model(random, graph.New(7), d.Levels, 0)
		m.Undirected = true
		if err := cmp.Or(ggm.Fit(t.Context(), d.Weigh(nil), edges, func(*stats.Moments) float64 { return 0 }, m.Nodes), m.Check()); err != nil {
			t.Fatal(err)
		}
		n, _ := infer.Compile(t.Context(), m)
		for _, e := range edges {
			a, _ := n.Ask(t.Context(), infer.Question{Targets: []int{e.From, e.To}, Joint: true})
			x, y := d.Values[e.From], d.Values[e.To]
			if math.Abs(a.Joint[1]-stat.Covariance(x, y, nil)*199/200)+math.Abs(a.Joint[0]-stat.PopVariance(x, nil))+math.Abs(a.Posteriors[0].Mean-stat.Mean(x, nil)) > 1e-4 {
				t.Fatalf("seed %d, %v: %v", seed, e, a)
			}
		}
	}
}
