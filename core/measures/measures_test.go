package measures_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"edgewise/core/graph"
	"edgewise/core/internal/fixture"
	"edgewise/core/measures"
)

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*(1e-3+math.Abs(b)) }

func measure(t *testing.T, nodes int, graphs [][]graph.Edge, options ...measures.Options) *measures.Variability {
	t.Helper()
	v, err := measures.Measure(t.Context(), nodes, graphs, append(options, measures.Options{})[0])
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// plainly computes the measures from the eigenvalues of the whole k × k matrix.
func plainly(n int, graphs [][]graph.Edge, u float64) (s measures.Spread) {
	m, k := len(graphs), n*(n-1)/2
	x := mat.NewDense(m, k, nil)
	for row, edges := range graphs {
		for _, e := range edges {
			code := 1.0
			if u == 1 {
				code = map[bool]float64{true: math.Copysign(1, float64(e.To-e.From))}[e.Directed]
			}
			x.Set(row, e.Pair()[1]*(e.Pair()[1]-1)/2+e.Pair()[0], code)
		}
	}
	var sigma mat.SymDense
	var eigen mat.EigenSym
	stat.CovarianceMatrix(&sigma, x, nil)
	eigen.Factorize(&sigma, false)
	squares, size := 0.0, float64(k)
	s.Generalised = 1
	for _, value := range eigen.Values(nil) {
		if value *= float64(m-1) / float64(m); value < 1e-10 {
			value = 0
		} else {
			s.Rank++
		}
		s.Total, s.Generalised, squares = s.Total+value, s.Generalised*value, squares+value*value
		s.Frobenius, s.RegularisedNorm = s.Frobenius+(value-u*size)*(value-u*size), s.RegularisedNorm+math.Log2(1+value/u)/size
	}
	s.TotalNorm, s.GeneralisedNorm, s.EffectiveRank = s.Total/(u*size), s.Generalised/math.Pow(u, size), s.Total*s.Total/squares
	s.FrobeniusNorm = (size*size*size - s.Frobenius/(u*u)) / (size * (2*size - 1))
	return s
}

func TestMeasuresMatchTheWholeMatrix(t *testing.T) {
	random := fixture.Random(1)
	for trial := range 60 {
		n, graphs := 4+random.IntN(5), make([][]graph.Edge, 3+random.IntN(80))
		for i := range graphs {
			if graphs[i] = fixture.DAG(random, n, 0.45).Edges(); trial%2 == 0 && i > 0 {
				graphs[i] = graph.Class(graph.New(n, graphs[i]...), nil)
			}
		}
		v := measure(t, n, graphs)
		for u, got := range map[float64]measures.Spread{0.25: v.Skeleton, 1: *v.Arcs} {
			want := plainly(n, graphs, u)
			if got.Rank != want.Rank || !near(got.Total, want.Total) || !near(got.TotalNorm, want.TotalNorm) || !near(got.Generalised, want.Generalised) ||
				!near(got.GeneralisedNorm, want.GeneralisedNorm) || !near(got.Frobenius, want.Frobenius) || !near(got.FrobeniusNorm, want.FrobeniusNorm) ||
				!near(got.EffectiveRank, want.EffectiveRank) || !near(got.RegularisedNorm, want.RegularisedNorm) {
				t.Fatalf("%d graphs on %d nodes:\n%+v, want\n%+v", len(graphs), n, got, want)
			}
		}
	}
}

func TestAllDAGsGiveTheUniformValues(t *testing.T) {
	var graphs [][]graph.Edge
	for dag := range fixture.AllDAGs(4) {
		graphs = append(graphs, dag.Edges())
	}
	if v := measure(t, 4, graphs); !near(v.Arcs.TotalNorm, v.Arcs.Uniform.TotalNorm) || !near(v.Arcs.FrobeniusNorm, v.Arcs.Uniform.FrobeniusNorm) {
		t.Errorf("%+v against %+v", v.Arcs, v.Arcs.Uniform)
	}
}

func TestIdenticalAndEmptyGraphs(t *testing.T) {
	class := []graph.Edge{{From: 0, To: 1}, {From: 1, To: 2, Directed: true}}
	if v := measure(t, 3, [][]graph.Edge{class, class}); v.Skeleton.FrobeniusNorm != 0 || v.Arcs.Total != 0 || *v.Stability != 1 {
		t.Errorf("%+v", v)
	}
	if v := measure(t, 3, make([][]graph.Edge, 2)); v.Stability != nil || v.Arcs != nil || v.Skeleton.EffectiveRank != 0 {
		t.Errorf("%+v", v)
	}
}

func TestNothingCancelsOnManyNodes(t *testing.T) {
	const n, k = 20_000, 20_000 * 19_999 / 2
	v := measure(t, n, [][]graph.Edge{{{From: 0, To: 1}}, nil})
	if got := v.Skeleton.FrobeniusNorm * k; math.Abs(got-1) > 1e-12 {
		t.Errorf("one fair coin among k pairs gives %.15g/k", got)
	}
}

func TestCompareCountsBetweenClasses(t *testing.T) {
	named := func(nodes []string, parents ...[]int) graph.Named {
		return graph.Named{Nodes: nodes, Edges: graph.FromParents(parents).Edges()}
	}
	abc := []string{"a", "b", "c"}
	chain := named(abc, nil, []int{0}, []int{1})
	if c := measures.Compare(chain, named([]string{"A", "B", "c"}, []int{1}, []int{2}, nil)); c.SHD() != 0 || c.F1() != 1 {
		t.Errorf("equivalent chains differ: %+v", c)
	}
	c := measures.Compare(chain, named(append(abc, "d"), nil, []int{0, 3}, nil, nil))
	if len(c.Reversed) != 1 || len(c.Extra) != 1 || len(c.Missing) != 1 || c.F1() != 0.5 || c.Unmatched[0] != "d" {
		t.Errorf("%+v", c)
	}
}

func BenchmarkThousandNodes(b *testing.B) {
	random, graphs := fixture.Random(1), make([][]graph.Edge, 200)
	for i := range graphs {
		graphs[i] = fixture.DAG(random, 1000, 0.004).Edges()
	}
	for b.Loop() {
		if _, err := measures.Measure(b.Context(), 1000, graphs, measures.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func TestCentralityOfASquareWithATail(t *testing.T) {
	got := measures.Centrality(6, []graph.Weighted{graph.Join(0, 1, 0.5), graph.Join(1, 2, -0.5), graph.Join(2, 3, 0.5), graph.Join(3, 0, 0.5), graph.Join(0, 4, 0.25)}, measures.Thorough)
	if want := "[[1.25 1 1 1 0.25 0] [1.25 0 0 1 0.25 0] [3 2 2 2 1 0] [3.5 1 0.5 1 0 0]]"; fmt.Sprint(got) != want {
		t.Error(got)
	}
}
