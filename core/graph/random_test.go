package graph_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"edgewise/core/graph"
	"edgewise/core/internal/fixture"
)

func TestSamplersAreUniformOverTheEnumeratedDAGs(t *testing.T) {
	random := fixture.Random(1)
	for n := 2; n <= 4; n++ {
		for _, c := range []struct {
			name      string
			connected bool
			draw      func(*rand.Rand) []graph.Edge
		}{
			{"exact", false, graph.NewUniformDAGs(n).Draw}, {"Melançon", false, graph.NewChain(n, false, random).Draw}, {"Ide and Cozman", true, graph.NewChain(n, true, random).Draw},
		} {
			const each = 20
			counts := map[string]float64{}
			for dag := range fixture.AllDAGs(n) {
				if !c.connected || len(dag.Components()) == 1 {
					counts[fmt.Sprint(dag.Edges())] = 0
				}
			}
			kinds, statistic := len(counts), 0.0
			for range each * kinds {
				counts[fmt.Sprint(graph.New(n, c.draw(random)...).Edges())]++
			}
			for _, count := range counts {
				statistic += (count - each) * (count - each) / each
			}
			if p := (distuv.ChiSquared{K: float64(kinds - 1)}).Survival(statistic); p < 0.001 || len(counts) != kinds {
				t.Errorf("%s on %d nodes: p = %g, and %d graphs of %d", c.name, n, p, len(counts), kinds)
			}
		}
	}
}

func TestLargeUniformDAGsHaveTheExactShareOfArcs(t *testing.T) {
	const n, draws = 60, 200
	random, uniform, arcs := fixture.Random(2), graph.NewUniformDAGs(n), 0
	for range draws {
		arcs += len(uniform.Draw(random))
	}
	if share, _ := graph.ArcMoments(n); math.Abs(float64(arcs)/(draws*n*(n-1)/2)-share) > 0.003 {
		t.Errorf("%d arcs, want a share of %g", arcs, share)
	}
}
