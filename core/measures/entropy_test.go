package measures_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"edgewise/core/graph"
	"edgewise/core/internal/fixture"
	"edgewise/core/measures"
)

var ab, bc, ac = graph.Edge{From: 0, To: 1}, graph.Edge{From: 1, To: 2}, graph.Edge{From: 0, To: 2}

func repeat(times int, edges ...graph.Edge) [][]graph.Edge {
	return slices.Repeat([][]graph.Edge{edges}, times)
}

// Ten graphs give Σ = [6 1; 1 6]/25 on two pairs. The p-values were worked out apart from this code.
func TestPublishedTestsOnASubsetOfPairs(t *testing.T) {
	graphs := slices.Concat(repeat(2, ab, bc, ac), repeat(2, ab), repeat(2, bc), repeat(4))
	tests := measure(t, 3, graphs, measures.Options{Pairs: map[[2]int]bool{ab.Pair(): true, bc.Pair(): true}}).Skeleton.Tests
	for name, want := range map[string][3]float64{
		"trace":      {19.2, 0.491137939853641, 0.906041066934923},
		"det_normal": {-0.328876876657511, 0.434693002994011, 0.852605711945715},
		"det_gamma":  {9.46572765295939, 0.603944157145774, 0.905218781055925},
	} {
		if got := tests[name]; !near(got.Statistic, want[0]) || !near(got.P, want[1]) || !near(*got.Corrected, want[2]) {
			t.Errorf("%s: %+v", name, got)
		}
	}
	if got := tests["trace_bernoulli"]; !near(got.P, math.Exp(-0.4)) || !near(tests["nagao"].Statistic, 0.272) {
		t.Errorf("%+v", tests)
	}
}

func TestCalibratedTestsHoldTheirLevel(t *testing.T) {
	const trials = 400 // so a rate's standard error is 0.011
	random, uniform, rates := fixture.Random(1), graph.NewUniformDAGs(4), map[string]float64{}
	for trial := range trials {
		coins, dags, classes := make([][]graph.Edge, 20), make([][]graph.Edge, 20), make([][]graph.Edge, 20)
		for i := range coins {
			dags[i] = uniform.Draw(random)
			for _, e := range fixture.DAG(random, 4, 0.5).Edges() {
				coins[i] = append(coins[i], graph.Edge{From: e.From, To: e.To})
			}
			classes[i] = graph.Class(graph.New(4, dags[i]...), nil)
		}
		options := measures.Options{Draws: 19, Seed: uint64(trial), Workers: 1}
		for prefix, tests := range map[string]map[string]measures.Test{
			"skeleton ": measure(t, 4, coins, options).Skeleton.Tests, "arcs ": measure(t, 4, dags, options).Arcs.Tests, "classes ": measure(t, 4, classes, options).Arcs.Tests,
		} {
			for name, test := range tests {
				if test.Corrected == nil {
					rates[prefix+name] += map[bool]float64{true: 1. / trials}[test.P <= 0.05]
				}
			}
		}
	}
	for name, rate := range rates {
		if rate < 0.015 || rate > 0.085 || len(rates) != 8 {
			t.Errorf("%s rejects %.3f of true nulls, among %d tests", name, rate, len(rates))
		}
	}
}

func TestMonteCarloTestsIgnoreTheWorkers(t *testing.T) {
	graphs := slices.Concat(repeat(4, graph.Edge{From: 0, To: 1, Directed: true}), repeat(3, graph.Edge{From: 2, To: 1, Directed: true}))
	for _, sampler := range measures.Samplers {
		one, three := measure(t, 3, graphs, measures.Options{Draws: 99, Sampler: sampler, Workers: 1}), measure(t, 3, graphs, measures.Options{Draws: 99, Sampler: sampler, Workers: 3})
		if !reflect.DeepEqual(one, three) || one.Arcs.Tests["mc_total"].P > 0.05 {
			t.Errorf("%s: %+v", sampler, one.Arcs.Tests)
		}
	}
}

func TestLinksFindEdgesThatReplaceOrAccompanyEachOther(t *testing.T) {
	link := func(a, b graph.Edge, r float64) measures.Link {
		return measures.Link{First: a.Pair(), Second: b.Pair(), Correlation: r}
	}
	got := measure(t, 3, slices.Concat(repeat(15, ab, bc), repeat(15, ac))).Links
	if want := []measures.Link{link(ab, ac, -1), link(ac, bc, -1), link(ab, bc, 1)}; !slices.Equal(got, want) {
		t.Error(got)
	}
}
