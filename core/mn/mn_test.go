package mn

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/ggm"
	"edgewise/core/graph"
	"edgewise/core/infer"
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

func TestAFittedNetworkHasTheObservedMargins(t *testing.T) {
	for seed := range 30 {
		random := fixture.Random(seed)
		sample := fixture.Sample(random, fixture.DAG(random, 6, 0.5), []int{2, 3, 2, 3, 2, 2}, 800).Weigh(nil)
		edges := fixture.DAG(random, 6, 0.45).Edges()
		factors, logLikelihood, err := Fit(t.Context(), sample, edges, func([][]float64) float64 { return 0 }, 1e9)
		m := fixture.Model(random, graph.New(6), sample.Levels, 0)
		m.Undirected, m.Factors = true, factors
		n, otherErr := infer.Compile(t.Context(), m)
		if err != nil || otherErr != nil {
			t.Fatal(err, otherErr)
		}
		all, _ := n.Ask(t.Context(), infer.Question{Targets: stats.Sequence(0, 6), Joint: true})
		rows := make([][]float64, sample.Rows)
		for row := range rows {
			for v := range 6 {
				rows[row] = append(rows[row], sample.Cell(v, int32(row)))
			}
			logLikelihood -= math.Log(all.Joint[m.Place(rows[row], stats.Sequence(0, 6))])
		}
		for _, e := range edges {
			pair, _ := n.Ask(t.Context(), infer.Question{Targets: []int{e.From, e.To}, Joint: true})
			for _, values := range rows {
				pair.Joint[m.Place(values, []int{e.From, e.To})] -= 1. / 800
			}
			if floats.Norm(pair.Joint, 1) > 1e-3 || math.Abs(logLikelihood) > 1e-6 {
				t.Fatalf("seed %d, %v: %v, %g", seed, e, pair.Joint, logLikelihood)
			}
		}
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
