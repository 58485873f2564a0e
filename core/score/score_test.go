package score_test

import (
	"math"
	"slices"
	"testing"

	"edgewise/core/graph"
	"edgewise/core/internal/fixture"
	"edgewise/core/score"
	"edgewise/core/stats"
)

var kinds = map[stats.Kind][]int{stats.AllDiscrete: {2, 3, 4, 2, 3, 2}, stats.AllContinuous: make([]int, 6), stats.Mixed: {0, 0, 0, 2, 3, 2}}

func eachScore(t *testing.T, test func(t *testing.T, levels []int, options score.Options)) {
	for _, info := range score.All {
		for kind, levels := range kinds {
			if info.Only == "" || info.Only == kind {
				t.Run(info.Name+"/"+string(kind), func(t *testing.T) {
					test(t, levels, score.Options{Name: info.Name, Penalty: 0.7, Gamma: 0.5, ISS: 3, Sparsity: 0.5})
				})
			}
		}
	}
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-8*(1+math.Abs(b)) }

func TestGainsAreDifferencesOfScores(t *testing.T) {
	eachScore(t, func(t *testing.T, levels []int, options score.Options) {
		random := fixture.Random(1)
		d := fixture.Sample(random, fixture.DAG(random, 6, 0.5), levels, 600)
		scorer := score.Factory(d.Weigh(fixture.Weights(random, d.Rows)), options)()
		for range 20 {
			others := random.Perm(5)
			for i := range others {
				others[i]++
			}
			k := random.IntN(4)
			parents, candidates, add, drop := others[:k], others[k:], make([]float64, 5-k), make([]float64, k)
			own := scorer.Family(0, parents, candidates, add, drop)
			for i, gain := range slices.Concat(drop, add) {
				changed := append(slices.Clone(parents), others[i])
				if i < k {
					changed = slices.Concat(parents[:i], parents[i+1:])
				}
				if want := scorer.Family(0, changed, nil, nil, nil) - own; !near(gain, want) && (!math.IsInf(gain, -1) || want > -50) {
					t.Fatalf("%v to %v gains %g, want %g", parents, changed, gain, want)
				}
			}
		}
	})
}

func TestWeightsActAsRepeatedRows(t *testing.T) {
	eachScore(t, func(t *testing.T, levels []int, options score.Options) {
		random := fixture.Random(2)
		d := fixture.Sample(random, fixture.DAG(random, 6, 0.5), levels, 500)
		doubled := &stats.Data{Rows: 2 * d.Rows, Levels: levels}
		for v := range levels {
			doubled.Codes, doubled.Values = append(doubled.Codes, slices.Concat(d.Codes[v], d.Codes[v])), append(doubled.Values, slices.Concat(d.Values[v], d.Values[v]))
		}
		weighted := score.Factory(d.Weigh(slices.Repeat([]int32{2}, d.Rows)), options)().Family(0, []int{1, 3}, nil, nil, nil)
		if want := score.Factory(doubled.Weigh(nil), options)().Family(0, []int{1, 3}, nil, nil, nil); !near(weighted, want) {
			t.Errorf("%g, want %g", weighted, want)
		}
	})
}

func TestEquivalentDAGsScoreAlike(t *testing.T) {
	eachScore(t, func(t *testing.T, levels []int, options score.Options) {
		if options.Name == "k2" || options.Name == "bds" {
			t.Skip("not score equivalent")
		}
		random := fixture.Random(3)
		scorer := score.Factory(fixture.Sample(random, fixture.DAG(random, 6, 0.5), levels, 500).Weigh(nil), options)()
		covered := func(u, v int) float64 {
			return scorer.Family(u, []int{3}, nil, nil, nil) + scorer.Family(v, graph.With([]int{3}, u), nil, nil, nil)
		}
		if !near(covered(0, 1), covered(1, 0)) {
			t.Errorf("%g against %g", covered(0, 1), covered(1, 0))
		}
	})
}

func TestANodeIsScoredOnlyOnRowsThatLeaveItAlone(t *testing.T) {
	eachScore(t, func(t *testing.T, levels []int, options score.Options) {
		random := fixture.Random(4)
		d := fixture.Sample(random, fixture.DAG(random, 6, 0.5), levels, 400)
		family := func(s *stats.Sample, v int) float64 {
			return score.Factory(s, options)().Family(v, []int{3}, nil, nil, nil)
		}
		wantTarget, wantOther := family(d.Weigh(slices.Repeat([]int32{0, 1}, 200)), 0), family(d.Weigh(nil), 1)
		d.Intervened = slices.Repeat([]int32{0, -1}, 200)
		if !near(family(d.Weigh(nil), 0), wantTarget) || !near(family(d.Weigh(nil), 1), wantOther) {
			t.Error("the wrong rows were used")
		}
	})
}

func TestALevelWithOneRowCannotFeignAPerfectFit(t *testing.T) {
	random := fixture.Random(5)
	d := fixture.Sample(random, graph.New(2), []int{0, 2}, 100)
	clear(d.Codes[1])
	d.Codes[1][0] = 1
	gain := []float64{0}
	if score.Factory(d.Weigh(nil), score.Options{Name: "bic", Penalty: 1})().Family(0, nil, []int{1}, gain, nil); !(gain[0] < 0 && gain[0] > -10) {
		t.Errorf("the arc gains %g", gain[0])
	}
}
