package engine_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"edgewise/core/engine"
	"edgewise/core/graph"
	"edgewise/core/internal/fixture"
	"edgewise/core/measures"
	"edgewise/core/stats"
)

// The numbers are GeneNet 1.2.17's, which finds 125 edges.
func TestShrinkMatchesGeneNet(t *testing.T) {
	r := run(t, "example:ecoli", engine.Learn, "algorithm=shrink", 2)
	if first := r.Pairs[0]; math.Abs(r.Estimates["shrinkage"]-0.18036271400503) > 1e-10 || r.Nodes[first.From]+r.Nodes[first.To] != "lacAlacZ" ||
		math.Abs(first.Weight-0.231856641564563) > 1e-10 || math.Abs(float64(len(r.Pairs))-125) > 5 {
		t.Errorf("%v, %+v, %d edges", r.Estimates, first, len(r.Pairs))
	}
	if notices := run(t, "example:ecoli", engine.Learn, "algorithm=hc max-parents=1", 2).Notices; !strings.Contains(fmt.Sprint(notices), "--algorithm shrink") {
		t.Error(notices)
	}
}

func TestMarksGiveTheButterfly(t *testing.T) {
	for _, algorithm := range []string{"gsmn", "chordal"} {
		r := run(t, "example:marks", engine.Learn, "algorithm="+algorithm, 1)
		if got := fmt.Sprint(r.Cliques(), r.Centrality(measures.Thorough)[3]); got != "[[0 1 3] [0 2 4]] [4 0 0 0 0]" {
			t.Errorf("%s: %s", algorithm, got)
		}
	}
}

// tree saves rows from a tree, which is its own Markov network.
func tree(t *testing.T, levels int) (path string, truth graph.Named) {
	const n = 15
	parents, kinds := make([][]int, n), make([]int, n)
	for v := range n {
		if kinds[v] = []int{levels, 2 * (v % 2)}[max(0, -levels)]; v > 0 {
			parents[v] = []int{(v - 1) / 2}
		}
	}
	d, text := fixture.Sample(fixture.Random(1), graph.FromParents(parents), kinds, 3000), strings.Join(fixture.Names(n), ",")
	for _, row := range stats.AllRows(d.Rows) {
		cells := make([]string, n)
		for v := range cells {
			if d.Codes[v] != nil {
				cells[v] = fmt.Sprint("level", d.Codes[v][row])
			} else {
				cells[v] = fmt.Sprintf("%.4f", d.Values[v][row])
			}
		}
		text += "\n" + strings.Join(cells, ",")
	}
	return save(t, text), graph.Named{Nodes: fixture.Names(n), Edges: graph.FromParents(parents).Edges()}
}

func TestEachUndirectedLearnerRecoversATree(t *testing.T) {
	for levels, settings := range map[int][]string{
		0:  {"shrink probability=0.95", "glasso select=stars", "glasso lambda=0.4", "neighbourhood", "low-order", "bayes-regression", "gsmn alpha=0.01", "chordal", "aracne", "mrnet"},
		2:  {"gsmn alpha=0.01", "chordal", "ising", "aracne", "mrnet"},
		3:  {"ising", "chordal score=bde"},
		-1: {"gsmn alpha=0.01", "chordal", "aracne"}, // mixed
	} {
		path, truth := tree(t, levels)
		for _, setting := range settings {
			if c := measures.Compare(run(t, path, engine.Learn, "algorithm="+setting, 2).Network(), truth); c.F1() < map[bool]float64{true: 0.6, false: 0.85}[strings.HasPrefix(setting, "glasso") || setting == "mrnet"] {
				t.Errorf("%s on %d levels: %d extra, %d missing", setting, levels, len(c.Extra), len(c.Missing))
			}
		}
	}
}

func TestEachUndirectedLearnerBootstrapsSweepsAndObeysKnowledge(t *testing.T) {
	few := edited(t, "ecoli", func(_ int, cells []string) []string { return cells[:24] })
	for _, method := range engine.Methods {
		if !method.Undirected() {
			continue
		}
		settings := "replicates=12 algorithm=" + method.Name + map[bool]string{true: " discretise=quantile bins=2"}[method.Only == stats.AllDiscrete]
		r := run(t, "example:marks", engine.Boot, settings+" require=STAT--MECH forbid=ALG->ANL", 2)
		if got := strengths(r); got["MECH STAT"] != 1 || got["ALG ANL"] > 0 || !r.Pairs[0].Assumed || r.Pairs[1].Low > r.Pairs[1].High {
			t.Errorf("%s: %v", method.Name, got)
		}
		if g := run(t, "example:marks", engine.Sweep, settings+" vary=sample-size=20,80", 2).Grid; g.Cells[1].Heldout <= g.Cells[0].Heldout {
			t.Errorf("%s: more rows predict worse: %+v", method.Name, g.Cells)
		}
		for _, correlation := range []string{"", " correlation=polychoric"} {
			if correlation != "" && !method.Takes("correlation") {
				continue
			}
			r := run(t, few, engine.Boot, settings+correlation, 2)
			if text := fmt.Sprint(r.Pairs); r.Failed > 0 || strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
				t.Errorf("%s%s on nine rows: %v", method.Name, correlation, r.Notices)
			}
		}
	}
}

func TestWeightIntervalsAndCentralityStability(t *testing.T) {
	path, _ := tree(t, 0)
	whole, r := run(t, path, engine.Learn, "algorithm=glasso", 1).Pairs[0], run(t, path, engine.Boot, "algorithm=glasso replicates=80 case-dropping=20", 2)
	// A partial correlation r has a standard error of (1 − r²)/√n.
	width := 2 * 1.96 * (1 - whole.Weight*whole.Weight) / math.Sqrt(3000)
	if p := r.Pairs[0]; p.Edge != whole.Edge || p.Low > whole.Weight || p.High < whole.Weight || math.Abs((p.High-p.Low)/width-1) > 0.4 || r.CentralityStability["strength"] != 0.75 {
		t.Errorf("%+v against %+v; %v", p, whole, r.CentralityStability)
	}
}
