package formats_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"edgewise/core/boot"
	"edgewise/core/engine"
	"edgewise/core/graph"
	"edgewise/formats"
)

func save(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

var awkward = []string{"'=quoted", "=cmd()", `a "b" \ c`, "all alone", "x,y;z", "基因"}

func TestResultsComeBackFromEveryFormat(t *testing.T) {
	result := &engine.Result{Spec: engine.Spec{Task: engine.Boot}, Nodes: awkward, Replicates: 200, Pairs: []boot.Pair{
		{Edge: graph.Edge{From: 1, To: 0, Directed: true}, Strength: 1, Direction: 1, Assumed: true},
		{Edge: graph.Edge{From: 2, To: 4}, Strength: 0.7, Direction: 0.5},
		{Edge: graph.Edge{From: 5, To: 4}, Strength: 0.2, Direction: 0.5},
	}}
	for _, ending := range append(formats.Endings, ".CSV.gz") {
		path := filepath.Join(t.TempDir(), "network"+ending)
		if err := formats.WriteResult(path, result); err != nil {
			t.Fatal(err)
		}
		want := result.Network()
		want.Edges[1].Directed = ending == ".modelstring" // which holds one DAG of the class
		if got, _, err := formats.ReadGraph(t.Context(), path); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v, %v", ending, got, err)
		}
		if text, _ := os.ReadFile(path); ending == ".csv" && strings.Contains(string(text), "\n=") {
			t.Errorf("a spreadsheet would run:\n%s", text)
		}
	}
}

func TestEnsemblesComeBack(t *testing.T) {
	path, edges := filepath.Join(t.TempDir(), "e.csv"), []graph.Edge{{From: 1, To: 0, Directed: true}, {From: 2, To: 4}}
	if err := formats.WriteEnsemble(path, awkward, []boot.Replicate{{Edges: edges}, {Index: 1, Failure: "x"}, {Index: 2}}); err != nil {
		t.Fatal(err)
	}
	nodes, graphs, _, err := formats.ReadEnsemble(t.Context(), path)
	if err != nil || !slices.Equal(nodes, awkward) || !reflect.DeepEqual(graphs, [][]graph.Edge{edges, {}}) {
		t.Error(nodes, graphs, err)
	}
}

func TestGraphsAsOthersWriteThem(t *testing.T) {
	for name, text := range map[string]string{
		"bnlearn.csv": "\"\",\"from\",\"to\"\n\"1\",\"a\",\"c\"\n\"2\",\"b\",\"c\"\n\"3\",\"a\",\"d\"\n\"4\",\"d\",\"a\"\n",
		"excel.csv":   "My network;;\n\nSource;Target;Directed\r\na;c;TRUE\r\n b ;c;yes\r\na;d;FALSE\r\n",
		"graph.dot":   "strict digraph { {a \"b\"} -> c [color=red]; edge [dir=none]; a -> d }",
		"back.gv":     "digraph { c -> a [dir=back]; b:port -> c; a -> d [dir=both] /* note */ }",
	} {
		g, _, err := formats.ReadGraph(t.Context(), save(t, name, text))
		if got := fmt.Sprint(g.Nodes, graph.New(len(g.Nodes), g.Edges...).Edges()); err != nil || got != "[a b c d] [{0 2 true} {0 3 false} {1 2 true}]" {
			t.Errorf("%s: %s, %v", name, got, err)
		}
	}
	if _, notices, _ := formats.ReadGraph(t.Context(), save(t, "g.csv", "from,to\nErk,Akt\nPKA,erk\n")); !strings.Contains(fmt.Sprint(notices), `"Erk" and "erk"`) {
		t.Error(notices)
	}
}

func TestBadGraphsNameTheirCause(t *testing.T) {
	for name, c := range map[string][2]string{
		"cycle.csv":  {"from,to\na,b\nb,c\nc,a\n", "cycle: b -> c -> a -> b"},
		"loop.csv":   {"from,to\na,b\na,a\n", "line 3"},
		"header.csv": {"x,y\na,b\n", "from,to"},
		"maybe.csv":  {"from,to,directed\na,b,maybe\n", `"maybe"`},
		"g.dot":      {"digraph {", "not a DOT graph"},
		"g.json":     {"{}", "no list of edges"},
	} {
		if _, _, err := formats.ReadGraph(t.Context(), save(t, name, c[0])); err == nil || !strings.Contains(err.Error(), c[1]) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestKnowledgeFiles(t *testing.T) {
	for setting, c := range map[string][2]string{
		"forbid": {"from,to,directed\na,b,\nc,d,no\n", "[a->b c--d]"},
		"prior":  {"from;to;probability\na;b;0,9\n", "[a->b=0.9]"},
		"tiers":  {"variable,tier\nlate,10\na,2\nb,2\n", "[a,b late]"},
	} {
		if got, err := formats.ReadKnowledge(t.Context(), setting, save(t, "k.csv", c[0])); err != nil || fmt.Sprint(got) != c[1] {
			t.Errorf("%s: %v, %v", setting, got, err)
		}
	}
	if _, err := formats.ReadKnowledge(t.Context(), "require", "absent.csv"); err == nil {
		t.Error("a missing file passed for an arc")
	}
}

func FuzzGraphs(f *testing.F) {
	for _, seed := range []string{"replicate,from,to,directed\n1,a,b,true\n2,,,\n2,c,,\n", "digraph { a -> {b c} -> d }", `{"edges":[{"from":"a","to":"b"}]}`,
		",a,b\na,0,1\nb,0,0\n", "[a][b|a][c|a:b_t-1]", `dag { bb="0,0" a [pos="1,2"] a -> b <- "c d"; b -- e }`,
		`<graphml><graph><node id="a"/><node id="b"/><edge source="a" target="b"/></graph></graphml>`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"g.csv", "g.dot", "g.json", "g.graphml", "g.dagitty", "g.modelstring"} {
			path := save(t, name, text)
			if g, _, err := formats.ReadGraph(t.Context(), path); err == nil {
				if dag, _ := g.DAG(); !slices.IsSorted(g.Nodes) || len(dag.Edges()) != len(g.Edges) {
					t.Fatalf("unsound graph %v", g)
				}
			}
			if nodes, graphs, _, err := formats.ReadEnsemble(t.Context(), path); err == nil && (len(nodes) < 2 || len(graphs) < 2) {
				t.Fatalf("unsound ensemble %v", graphs)
			}
		}
	})
}
