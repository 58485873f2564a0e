package mn

import (
	"math"
	"slices"
	"testing"

	"edgewise/core/ggm"
	"edgewise/core/graph"
	"edgewise/core/internal/fixture"
	"edgewise/core/score"
	"edgewise/core/stats"
)

func TestChordalStaysChordalAndEndsAtALocalOptimum(t *testing.T) {
	for seed := range 20 {
		random := fixture.Random(seed)
		sample := fixture.Sample(random, fixture.DAG(random, 9, 0.35), slices.Repeat([]int{2 * (seed % 2)}, 9), 500).Weigh(nil)
		scorer := score.Factory(sample, score.Options{Name: "bic", Penalty: 1})()
		total := func(edges []graph.Edge) (sum float64) {
			dag, chordal := graph.Named{Nodes: fixture.Names(9), Edges: edges}.DAG()
			for v, parents := range dag.Parents {
				sum += scorer.Family(v, parents, nil, nil, nil)
			}
			return map[bool]float64{true: sum, false: math.Inf(-1)}[chordal]
		}
		edges, err := Chordal(&ggm.Problem{Context: t.Context(), Sample: sample}, scorer)
		if err != nil || math.IsInf(total(edges), 0) {
			t.Fatal(edges, err)
		}
		for pair := range graph.Subsets(stats.Sequence(0, 9), 2) {
			changed := graph.New(9, edges...)
			if changed.Adjacent(pair[0], pair[1]) {
				changed.Remove(pair[0], pair[1])
			} else {
				changed.AddUndirected(pair[0], pair[1])
			}
			if gain := total(changed.Edges()) - total(edges); gain > 1e-5 {
				t.Errorf("seed %d: changing %v gains %g", seed, pair, gain)
			}
		}
	}
}

func TestProportionalFittingAgreesWithTheClosedForm(t *testing.T) {
	random := fixture.Random(1)
	sample := fixture.Sample(random, fixture.DAG(random, 4, 0.8), []int{2, 3, 2, 3}, 800).Weigh(nil)
	path := []graph.Edge{{From: 0, To: 1}, {From: 1, To: 2}, {From: 2, To: 3}}
	cycle := append(slices.Clone(path), graph.Edge{From: 0, To: 3})
	chorded := append(slices.Clone(cycle), graph.Edge{From: 0, To: 2})
	least, _ := LogLikelihood(sample, path)
	middle, fitted := LogLikelihood(sample, cycle)
	most, _ := LogLikelihood(sample, chorded)
	if scaled := scaleToMargins(sample, stats.Sequence(0, 4), graph.New(4, chorded...)); !fitted || middle < least || middle > most || math.Abs(scaled-most) > 1e-6 {
		t.Error(least, middle, most, scaled)
	}
}

func TestAnUnpenalisedIsingWeightIsTheLogOddsRatio(t *testing.T) {
	d := &stats.Data{Rows: 4, Levels: []int{2, 2}, Codes: [][]uint8{{0, 0, 1, 1}, {0, 1, 0, 1}}, Values: make([][]float64, 2)}
	got := Ising(&ggm.Problem{Context: t.Context(), Sample: d.Weigh([]int32{10, 30, 40, 20})}, 0, 0).Edges
	if len(got) != 1 || math.Abs(got[0].Weight-math.Log(1./6)) > 0.005 {
		t.Error(got)
	}
}

func TestShrunkenInformation(t *testing.T) {
	// The intensity is (1 − ½)/(9 · ¼) = 2/9, which leaves shares of 4/9 and 1/18.
	if got, want := shrunkenInformation(stats.Table{Counts: []int32{5, 0, 0, 5}, Width: 2}), 8./9*math.Log(16./9)+1./9*math.Log(2./9); math.Abs(got-want) > 1e-12 {
		t.Error(got, want)
	}
}
