package report

import (
	"bytes"
	"context"
	"encoding/xml"
	"fmt"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"edgewise/core/engine"
	"edgewise/core/graph"
	"edgewise/core/measures"
	"edgewise/formats"
)

var awkward = []string{`-2+3`, `<b>x</b>`, `=1+1`, `IL-1β & co`, `a"b`, `a\b`}

// subject bootstraps a chain whose columns have awkward names, beside one that names people.
func subject(t *testing.T, settings engine.Settings) Subject {
	random, rows := rand.New(rand.NewPCG(1, 1)), [][]string{append([]string{"id"}, awkward...)}
	for row := range 200 {
		x, cells := 0.0, []string{fmt.Sprint("patient-", row)}
		for range awkward {
			x = -0.8*x + random.NormFloat64()
			cells = append(cells, fmt.Sprint(x))
		}
		rows = append(rows, cells)
	}
	dataset := &engine.Dataset{Path: filepath.Join(t.TempDir(), "<i>.csv")}
	if err := formats.WriteTable(dataset.Path, rows); err != nil {
		t.Fatal(err)
	}
	task := map[bool]engine.Task{true: engine.Sweep, false: engine.Boot}[settings.Has("vary")]
	job, err := dataset.Plan(t.Context(), engine.Spec{Task: task, Settings: settings.With("replicates", 20)})
	if err != nil {
		t.Fatal(err)
	}
	r, err := job.Run(t.Context(), 1, job.Open(nil))
	if err != nil {
		t.Fatal(err)
	}
	return Subject{Result: r, Dataset: dataset, CheckData: func(context.Context) error { return nil }}
}

func written(t *testing.T, s Subject, name string) (path string, text []byte) {
	t.Helper()
	path = filepath.Join(t.TempDir(), name)
	if err := s.Write(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	text, _ = os.ReadFile(path)
	return path, text
}

func TestEveryGraphFileComesBackUnchanged(t *testing.T) {
	s := subject(t, engine.Settings{"require": []string{`=1+1->a"b`}})
	for _, name := range []string{"g.csv", "g-adjacency.tsv", "g.json", "g.dot", "g.graphml", "g.dagitty.gz", "g.modelstring"} {
		path, text := written(t, s, name)
		g, _, err := formats.ReadGraph(t.Context(), path)
		compare := map[bool]func(a, b graph.Named) measures.Comparison{true: measures.Compare, false: measures.CompareAsGiven}[name == "g.modelstring"]
		if err != nil || !slices.Equal(g.Nodes, awkward) || compare(g, s.Network()).SHD() > 0 || len(g.Edges) < 5 {
			t.Errorf("%s: %v, %v\n%s", name, g, err, text)
		}
	}
	if _, text := written(t, s, "nodes.csv"); !bytes.Contains(text, []byte("\n'=1+1,")) {
		t.Errorf("a spreadsheet would run %s", text)
	}
}

func TestFiguresAreSoundInEveryFormat(t *testing.T) {
	s, sweep := subject(t, engine.Settings{"algorithm": "glasso"}), subject(t, engine.Settings{"vary": []string{"algorithm=hc,pc", "penalty=1,2"}})
	for name, own := range map[string]Subject{"network": s, "strengths": s, "weights": s, "sweep": sweep, "x.network": sweep} {
		var parsed struct {
			Texts []string `xml:"g>text"`
		}
		_, svg := written(t, own, name+".svg")
		if err := xml.Unmarshal(svg, &parsed); err != nil || strings.HasSuffix(name, "network") && !slices.Contains(parsed.Texts, "<b>x</b>") || bytes.Contains(svg, []byte("NaN")) {
			t.Errorf("%s: %v, %q", name, err, parsed.Texts)
		}
		_, image := written(t, own, name+".png")
		_, pdf := written(t, own, name+".pdf")
		if size, err := png.DecodeConfig(bytes.NewReader(image)); err != nil || size.Width < 900 || !bytes.HasPrefix(pdf, []byte("%PDF")) {
			t.Error(name, size, err)
		}
	}
}

func TestTheReportHoldsTheMethodsAndNoRow(t *testing.T) {
	_, page := written(t, subject(t, engine.Settings{"algorithm": "tabu", "seed": 7}), "r.html")
	for text, wanted := range map[string]bool{
		"&lt;b&gt;x&lt;/b&gt;": true, "<b>": false, "<i>": false, "patient-": false, "<script": false, "http:": false, "https:": false,
		"200 rows and 6 variables": true, "Glover (1989)": true, "patience = 100": true, "20 bootstrap resamples": true, "seed was 7": true, "--algorithm tabu": true, "No value was missing": true,
	} {
		if bytes.Contains(page, []byte(text)) != wanted {
			t.Errorf("it has %q: %v", text, !wanted)
		}
	}
}

func randomResult(seed uint64, nodes, edges int, directed bool) *engine.Result {
	random, g := rand.New(rand.NewPCG(seed, 1)), graph.New(nodes)
	for range edges {
		if u, v := random.IntN(nodes), random.IntN(nodes); u < v {
			g.AddArc(u, v)
		}
	}
	named := graph.Named{Edges: g.Edges()}
	for v := range nodes {
		named.Nodes = append(named.Nodes, fmt.Sprintf("%04d%s", v, strings.Repeat("w", v%9)))
	}
	for i := range named.Edges {
		named.Edges[i].Directed = directed
	}
	return engine.ResultOf(named)
}

func TestSharedLayoutsAreTheSameAndNoLabelsOverlap(t *testing.T) {
	for seed := range uint64(12) {
		a, b := randomResult(seed, 5+12*int(seed), 30*int(seed), seed%2 == 0), randomResult(seed+99, 20, 30, seed%2 == 0)
		l, err := newLayout([]*engine.Result{a, b})
		if other, _ := newLayout([]*engine.Result{b, a}); err != nil || !reflect.DeepEqual(l, other) {
			t.Fatal(seed, err)
		}
		for u, p := range l.centres {
			for v, q := range l.centres[:u] {
				if math.Abs(p.X-q.X) < (l.sizes[u].X+l.sizes[v].X)/2 && math.Abs(p.Y-q.Y) < nodeHeight {
					t.Fatalf("seed %d: %s overlaps %s", seed, l.nodes[u], l.nodes[v])
				}
			}
		}
	}
}
