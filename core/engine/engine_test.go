package engine_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"edgewise/core/boot"
	"edgewise/core/engine"
	"edgewise/core/graph"
	"edgewise/core/internal/fixture"
	"edgewise/core/stats"
)

func TestResultsIgnoreColumnOrderUnitsAndWorkers(t *testing.T) {
	for _, name := range []string{"marks", "coronary"} {
		changed := edited(t, name, func(row int, cells []string) []string {
			if x, err := strconv.ParseFloat(cells[0], 64); err == nil && row > 0 {
				cells[0] = fmt.Sprint(x*1e6 + 1e9)
			}
			slices.Reverse(cells)
			return cells
		})
		for _, method := range engine.Methods {
			if method.Temporal() || method.Only != "" && (method.Only == stats.AllContinuous) != (name == "marks") {
				continue
			}
			settings := "replicates=6 algorithm=" + method.Name
			if a, b := run(t, "example:"+name, engine.Boot, settings, 1), run(t, changed, engine.Boot, settings, 3); fmt.Sprintf("%.5v", a.Pairs) != fmt.Sprintf("%.5v", b.Pairs) || a.Failed > 0 {
				t.Errorf("%s on %s:\n%v\n%v", method.Name, name, a.Pairs, b.Pairs)
			}
		}
	}
}

func TestArbitraryChoicesShowAsUncertainty(t *testing.T) {
	twins := edited(t, "lawn", func(row int, cells []string) []string {
		return []string{cells[0], cells[2], cells[0] + map[bool]string{true: "2"}[row == 0]}
	})
	if got := strengths(run(t, twins, engine.Boot, "algorithm=hc", 2)); got["rain watson"] < 0.35 || got["rain2 watson"] < 0.35 {
		t.Error(got)
	}
}

func TestMoreReplicatesExtendFewer(t *testing.T) {
	ensemble := engine.Ensembles{boot.NewEnsemble()}
	if _, err := plan(t, "example:marks", engine.Boot, "replicates=10").Run(t.Context(), 2, ensemble); err != nil {
		t.Fatal(err)
	}
	got, err := plan(t, "example:marks", engine.Boot, "replicates=25").Run(t.Context(), 2, ensemble)
	if err != nil || !reflect.DeepEqual(got, run(t, "example:marks", engine.Boot, "replicates=25", 1)) {
		t.Error(got, err)
	}
}

func TestKnowledgeHoldsInTheAverage(t *testing.T) {
	for _, method := range engine.Methods {
		if method.Undirected() || method.Temporal() {
			continue
		}
		r := run(t, "example:marks", engine.Boot, "replicates=20 require=stat->mech forbid=ALG--ANL forbid=VECT<-* tiers=ANL<STAT algorithm="+method.Name, 2)
		first := r.Pairs[0]
		if r.Nodes[first.From] != "STAT" || r.Nodes[first.To] != "MECH" || !first.Assumed || !first.Directed || first.Strength != 1 || strengths(r)["ALG ANL"] > 0 {
			t.Errorf("%s: %+v", method.Name, r.Pairs)
		}
		for _, p := range r.Pairs {
			if from, to := r.Nodes[p.From], r.Nodes[p.To]; to == "VECT" || from == "VECT" && !p.Directed || from == "STAT" && to == "ANL" {
				t.Errorf("%s: %s, %s, %+v", method.Name, from, to, p)
			}
		}
	}
}

func TestInterventionsIdentifyDirectionsInTheAverage(t *testing.T) {
	random, text := fixture.Random(1), "z,y,x,set\n"
	for row := range 600 {
		target := []string{"", "y", "2"}[row%3]
		z := random.NormFloat64()
		y := map[bool]float64{true: z}[target == ""] + random.NormFloat64()
		text += fmt.Sprintf("%f,%f,%f,%s\n", z, y, y+random.NormFloat64(), target)
	}
	for _, algorithm := range []string{"order", "tabu", "ges", "exact", "chow-liu", "mmhc"} {
		got := run(t, save(t, text), engine.Boot, "replicates=20 interventions=set algorithm="+algorithm, 2).Network().Edges
		if graph.SortEdges(got); !slices.Equal(got, graph.FromParents([][]int{{1}, {2}, nil}).Edges()) {
			t.Errorf("%s: %v", algorithm, got)
		}
	}
}

func TestAColumnThatGoesConstantFailsNoReplicate(t *testing.T) {
	path := edited(t, "marks", func(row int, cells []string) []string {
		return append(cells, map[int]string{0: "DOSE", 1: "2.5"}[row]+map[bool]string{true: "0"}[row > 0])
	})
	for _, settings := range []string{"", "score=bge", "algorithm=pc", "require=ALG->DOSE", "discrete=DOSE"} {
		if r := run(t, path, engine.Boot, "replicates=30 "+settings, 2); r.Failed > 0 || !strings.Contains(fmt.Sprint(r.Notices), "resamples: DOSE (") {
			t.Errorf("%s: %d failed; %v", settings, r.Failed, r.Notices)
		}
	}
}

func TestMoreColumnsThanRows(t *testing.T) {
	random := fixture.Random(2)
	d := fixture.Sample(random, fixture.DAG(random, 25, 0.1), make([]int, 25), 8)
	text := strings.Join(fixture.Names(25), ",")
	for row := range d.Rows {
		for v, column := range d.Values {
			text += map[bool]string{true: "\n", false: ","}[v == 0] + fmt.Sprint(column[row])
		}
	}
	for _, settings := range []string{"restarts=5", "algorithm=hc", "algorithm=ges", "algorithm=pc", "algorithm=iamb", "algorithm=hc score=bge"} {
		if r := run(t, save(t, text), engine.Boot, "replicates=4 "+settings, 2); r.Failed > 0 || len(r.Nodes) != 25 {
			t.Errorf("%s: %d failed; %v", settings, r.Failed, r.Notices)
		}
	}
}

func TestDefaults(t *testing.T) {
	for settings, want := range map[string]string{
		"":                    "map[algorithm:order missing:drop penalty:0.4 restarts:40 score:bic seed:1 sparsity:0.94]",
		"score=bic":           "map[algorithm:order missing:drop penalty:1 restarts:40 score:bic seed:1 sparsity:0]",
		"algorithm=ges iss=4": "map[algorithm:ges iss:4 missing:drop score:bde seed:1 sparsity:0]",
		"algorithm=pc":        "map[algorithm:pc alpha:0.01 missing:drop seed:1 test:x2-adf]",
	} {
		job := plan(t, "example:asia", engine.Learn, settings)
		if got := fmt.Sprint(job.Spec.Settings); got != want {
			t.Errorf("%q: %s", settings, got)
		}
		if brief := job.Spec.Brief(job.Data.Data); brief.Resolve(job.Data.Data).Key() != job.Spec.Key() || len(brief.Settings) > 3 {
			t.Errorf("%q shortens to %v", settings, brief)
		}
	}
}

func TestBadSettingsNameTheirCause(t *testing.T) {
	for settings, want := range map[string]string{
		"alpha=0.1":                         "order has no parameter alpha",
		"score=aic penalty=2":               "aic has no parameter penalty",
		"penalty=2 iss=2":                   "has no parameter",
		"bins=4":                            "only with discretise",
		"score=k2":                          "k2 needs discrete data, and these are continuous",
		"algorithm=pc test=g2":              "choose from t, z, lr, kernel",
		"algorithm=pc permutations=20":      "no p-value as small",
		"forbid=ALGG->STAT":                 "did you mean ALG?",
		"forbid=ALG":                        "A->B",
		"require=ALG->ALG":                  "itself",
		"ignore=ALG require=ALG->ANL":       "ALG is not in use: ignored",
		"require=ALG->ANL forbid=ANL--ALG":  "ALG -> ANL is required, but it is forbidden",
		"require=ALG->ANL tiers=ANL;ALG":    "earlier tier",
		"require=ALG->ANL require=ANL->ALG": "cycle",
		"require=ALG->ANL require=MECH->ANL max-parents=1": "ANL has 2 required parents",
		"tiers=ALG<ANL,ALG":                     "ALG is in two tiers",
		"prior=ALG->ANL=1":                      "between 0 and 1",
		"prior=ALG->ANL=0.9 forbid=ALG->ANL":    "the prior favours",
		"prior=ALG->ANL=0.9 prior=ANL->ALG=0.9": "sum to over 1",
		"cuts=ANL=50 require=ALG->ANL":          "--discretise",
	} {
		_, err := (&engine.Dataset{Path: "example:marks"}).Plan(t.Context(), spec(t, engine.Learn, settings))
		if _, misused := errors.AsType[engine.UsageError](err); !misused || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", settings, err, want)
		}
	}
	if notices := plan(t, "example:marks", engine.Learn, "cuts=ANL=50 tiers=ALG<ANL").Notices; !strings.Contains(fmt.Sprint(notices), "no edge can join ALG and ANL") {
		t.Error(notices)
	}
}

func FuzzKnowledge(f *testing.F) {
	for _, seed := range []string{"ALG->ANL", "*<-MECH", "ALG--VECT=0.2", "ALG, ANL < STAT;;"} {
		f.Add(seed)
	}
	dataset := &engine.Dataset{Path: "example:marks"}
	f.Fuzz(func(t *testing.T, entry string) {
		for _, name := range []string{"require", "forbid", "tiers", "prior", "cuts", "transform"} {
			job, err := dataset.Plan(t.Context(), spec(t, engine.Learn, "algorithm=hc").With(name, []string{entry}))
			if err != nil {
				continue
			}
			if r, err := job.Run(t.Context(), 1, nil); err != nil || r.Network().CheckAcyclic() != nil {
				t.Fatalf("%s %q: %v", name, entry, err)
			}
		}
	})
}

func BenchmarkBootstrap(b *testing.B) {
	for _, name := range []string{"asia", "marks"} {
		job := plan(b, "example:"+name, engine.Boot, "algorithm=hc")
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := job.Run(b.Context(), 1, job.Open(nil)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
