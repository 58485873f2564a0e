package boot_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"edgewise/core/boot"
	"edgewise/core/graph"
	"edgewise/core/internal/fixture"
)

type rules struct{ forbidden graph.Edge }

func (r rules) Allows(from, to int) bool { return r.forbidden != arc(from, to) }
func (rules) Requires(int, int) bool     { return false }

func arc(from, to int) graph.Edge { return graph.Edge{From: from, To: to, Directed: true} }

func TestTallyCountsUndirectedEdgesHalfEachWay(t *testing.T) {
	got := boot.Tally([][]graph.Edge{{arc(1, 0)}, {arc(1, 0)}, {arc(1, 0)}, {{From: 0, To: 1}}, {arc(0, 1)}, nil, nil, nil})
	if want := (boot.Pair{Edge: arc(1, 0), Strength: 0.625, Direction: 0.7}); len(got) != 1 || got[0] != want {
		t.Errorf("%+v", got)
	}
	if half := (boot.Pair{Strength: 0.5}); half.Significant(boot.L1Threshold) || half.StandardError(100) != 0.05 || !(boot.Pair{Strength: 1}).Significant(1) {
		t.Error("wrong rule at the boundary")
	}
}

func TestTheWeakestArcOfACycleIsTurnedOrDropped(t *testing.T) {
	graphs := [][]graph.Edge{{arc(0, 1), arc(1, 2)}, {arc(0, 1), arc(1, 2)}, {arc(1, 2), arc(2, 0)}, {arc(2, 0), arc(0, 1)}, {arc(2, 0), arc(0, 1)}, {arc(1, 2), arc(0, 1)}}
	for want, r := range map[string]rules{boot.Turned: {}, boot.Dropped: {arc(0, 2)}} {
		pairs := boot.Tally(graphs)
		if boot.Settle(3, pairs, r); pairs[2].Pair() != [2]int{0, 2} || pairs[2].Cycle != want || pairs[2].Significant(0.4) != (want == boot.Turned) {
			t.Errorf("%+v, want it %s", pairs[2], want)
		}
	}
}

func TestTheAveragedNetworkIsAcyclicAtEveryThreshold(t *testing.T) {
	random := fixture.Random(1)
	for range 200 {
		var graphs [][]graph.Edge
		for range 7 {
			graphs = append(graphs, graph.Class(fixture.DAG(random, 8, 0.6), nil))
		}
		pairs, threshold := boot.Tally(graphs), random.Float64()
		boot.Settle(8, pairs, rules{})
		dag := graph.New(8)
		for _, p := range boot.Orient(8, pairs, threshold) {
			if p.Significant(threshold) {
				dag.AddArc(p.From, p.To)
			}
		}
		if _, cycle := dag.Order(); cycle != nil {
			t.Fatalf("cycle %v in %+v", cycle, pairs)
		}
	}
}

func TestFillAccountsForEveryReplicate(t *testing.T) {
	ensemble, calls := boot.NewEnsemble(boot.Replicate{Index: 0}), make([]int, 6)
	ctx, cancel := context.WithCancel(t.Context())
	learn := func(_ context.Context, index, _ int) (boot.Replicate, error) {
		switch calls[index]++; index {
		case 1:
			return boot.Replicate{}, errors.New("singular")
		case 2:
			panic("a fault")
		case 4:
			cancel()
		}
		return boot.Replicate{Edges: []graph.Edge{arc(0, 1)}}, nil
	}
	if err := ensemble.Fill(ctx, ensemble.Missing(6, false), 1, learn); !errors.Is(err, context.Canceled) || !slices.Equal(ensemble.Missing(6, false), []int{4, 5}) {
		t.Fatal(err, ensemble.Missing(6, false))
	}
	err := ensemble.Fill(t.Context(), ensemble.Missing(6, false), 2, learn)
	done := ensemble.Done(6)
	if err != nil || !slices.Equal(calls, []int{0, 1, 1, 1, 2, 1}) || done[1].Failure != "singular" || !strings.Contains(done[2].Failure, "a fault") {
		t.Error(err, calls, done)
	}
}

func TestAResampleLeavesOutAThirdOfTheRows(t *testing.T) {
	const rows = 50_000
	drawn, left := 0, 0.0
	for _, weight := range (boot.Plan{Rows: rows, Size: rows}).Resample(boot.Stream(1, "rows", 0)) {
		drawn, left = drawn+int(weight), left+float64(1-min(weight, 1))
	}
	if drawn != rows || math.Abs(left/rows-1/math.E) > 0.01 {
		t.Error(drawn, left)
	}
}

func TestPlansKeepTheirPromises(t *testing.T) {
	groups := boot.Group([]int32{7, 7, 3, 7, 3, 9, 9, 7, 3, 9, 7, 7})
	chances := make([]float64, 12)
	for index := range 2000 {
		draw := func(p boot.Plan) []int32 { p.Rows = 12; return p.Resample(boot.Stream(1, "rows", index)) }
		subsample, clustered, stratified := draw(boot.Plan{Size: 4, Distinct: true}), draw(boot.Plan{Size: 12, Clusters: groups}), draw(boot.Plan{Size: 12, Strata: groups})
		folds := boot.Plan{Rows: 12, Strata: groups}.Folds(3, fixture.Random(index))
		wholeFolds := boot.Plan{Rows: 12, Clusters: groups}.Folds(3, fixture.Random(index))
		for _, rows := range groups {
			drawn, inFirstFold := 0, 0
			for _, row := range rows {
				chances[row] += float64(subsample[row]) / 2000
				drawn, inFirstFold = drawn+int(stratified[row]), inFirstFold+1-min(folds[row], 1)
				if subsample[row] > 1 || clustered[row] != clustered[rows[0]] || wholeFolds[row] != wholeFolds[rows[0]] {
					t.Fatal(subsample, clustered, wholeFolds)
				}
			}
			if drawn != len(rows) || inFirstFold != len(rows)/3 {
				t.Fatal(stratified, folds)
			}
		}
	}
	if slices.Min(chances) < 0.29 || slices.Max(chances) > 0.38 {
		t.Error(chances)
	}
}
