package citest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"edgewise/core/graph"
	"edgewise/core/internal/fixture"
)

// Variables 0 and 1 share the causes 2 and 3, and so are independent given those.
var confounded = graph.FromParents([][]int{{2, 3}, {2, 3}, nil, nil})

func rejections(t *testing.T, options Options, dag *graph.Graph, levels []int, rows, trials int) float64 {
	random, rejected := fixture.Random(1), 0
	for trial := range trials {
		options.Seed = uint64(trial)
		if One(New(t.Context(), fixture.Sample(random, dag, levels, rows).Weigh(nil), options), 0, 1, []int{2, 3}).P <= 0.05 {
			rejected++
		}
	}
	return float64(rejected) / float64(trials)
}

func TestEachTestHoldsItsLevelAndHasPower(t *testing.T) {
	discrete, continuous := []int{3, 2, 2, 2}, make([]int, 4)
	for _, c := range []struct {
		name   string
		levels []int
		rows   int
	}{
		{"g2", discrete, 1000}, {"x2", discrete, 1000}, {"g2-adf", discrete, 1000}, {"x2-adf", discrete, 300},
		{"t", continuous, 60}, {"z", continuous, 60}, {"lr", continuous, 200}, {"kernel", continuous, 300},
		{"lr", []int{0, 0, 3, 0}, 80}, {"lr", []int{0, 2, 2, 2}, 300}, {"kernel", []int{0, 2, 2, 0}, 300},
	} {
		for _, permutations := range []int{0, 99} {
			t.Run(fmt.Sprint(c.name, c.levels, permutations), func(t *testing.T) {
				t.Parallel()
				const trials = 500 // so the rate's standard error is 0.01
				options := Options{Name: c.name, Permutations: permutations, Alpha: 0.05}
				if rate := rejections(t, options, confounded, c.levels, c.rows, trials); rate > 0.08 || rate < 0.015 {
					t.Errorf("it rejects %.3f of true nulls", rate)
				}
				linked := confounded.Clone()
				linked.AddArc(1, 0)
				if rate := rejections(t, options, linked, c.levels, c.rows, 20); rate < 0.7 {
					t.Errorf("it finds only %.2f of dependences", rate)
				}
			})
		}
	}
}

func TestTwoDiscreteVariablesGivenAContinuousChild(t *testing.T) {
	dag := graph.FromParents([][]int{{2}, {2}, nil, {0}})
	if rate := rejections(t, Options{Name: "lr"}, dag, []int{2, 3, 2, 0}, 400, 400); rate > 0.08 {
		t.Errorf("it rejects %.3f of true nulls", rate)
	}
}

func TestOnlyTheKernelTestFindsAParabola(t *testing.T) {
	d := fixture.Sample(fixture.Random(2), graph.New(3), make([]int, 3), 300)
	for row := range d.Rows {
		x := float64(row%21-10) / 5
		d.Values[0][row], d.Values[1][row] = x, x*x+d.Values[1][row]
	}
	p := func(name string) float64 {
		return One(New(t.Context(), d.Weigh(nil), Options{Name: name}), 0, 1, []int{2}).P
	}
	if p("kernel") > 1e-6 || p("t") < 0.05 {
		t.Errorf("kernel %g, t %g", p("kernel"), p("t"))
	}
}

func TestSparseTablesHideNoDependenceFromAdjustedTests(t *testing.T) {
	// The given variables copy each other, so 12 of their 144 strata occur.
	d := fixture.Sample(fixture.Random(3), graph.FromParents([][]int{{1}, nil, nil, nil}), []int{3, 3, 12, 12}, 600)
	d.Codes[3] = d.Codes[2]
	p := func(name string) float64 {
		return One(New(t.Context(), d.Weigh(nil), Options{Name: name}), 0, 1, []int{2, 3}).P
	}
	if p("x2") < 0.99 || p("x2-adf") > 1e-6 {
		t.Errorf("x2 %g, x2-adf %g", p("x2"), p("x2-adf"))
	}
}

func TestHypergeometricDrawsFollowTheirLaw(t *testing.T) {
	const draws = 40_000
	random, counts := fixture.Random(4), map[int32]float64{}
	for range draws {
		counts[hypergeometric(random, 20, 14, 9)]++
	}
	for k := 3; k <= 9; k++ {
		want := float64(combin.Binomial(14, k)*combin.Binomial(6, 9-k)) / float64(combin.Binomial(20, 9))
		if got := counts[int32(k)] / draws; math.Abs(got-want) > 4*math.Sqrt(want/draws) {
			t.Errorf("P(%d) = %g, want %g", k, got, want)
		}
	}
	if len(counts) != 7 {
		t.Errorf("impossible draws: %v", counts)
	}
}

func TestPermutingStopsOnceTheVerdictIsSettled(t *testing.T) {
	for observed, wantSignificant := range map[float64]bool{0.5: false, 2: true} {
		draws := 0
		p := permutationP(t.Context(), Options{Permutations: 10_000, Alpha: 0.05}, 0, 1, nil, observed, func(random *rand.Rand) float64 {
			draws++
			return random.Float64()
		})
		if p <= 0.05 != wantSignificant || draws > 1200 {
			t.Errorf("p is %g after %d draws", p, draws)
		}
	}
}
