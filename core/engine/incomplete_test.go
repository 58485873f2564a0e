package engine_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"edgewise/core/engine"
	"edgewise/core/graph"
)

func holed(t *testing.T, name string, share float64, reversed bool) string {
	random := rand.New(rand.NewPCG(3, 3))
	return edited(t, name, func(row int, cells []string) []string {
		for i := range cells {
			if row > 0 && random.Float64() < share {
				cells[i] = ""
			}
		}
		if reversed {
			slices.Reverse(cells)
		}
		return cells
	})
}

func TestEMIsTheDefaultOnlyWhereDroppingLosesMuch(t *testing.T) {
	for share, want := range map[float64]string{0.005: "drop", 0.05: "em"} {
		job := plan(t, holed(t, "lawn", share, false), engine.Learn, "")
		if got := job.Spec.Settings["missing"]; got != want || (job.Data.Data.Rows == 1000) != (want == "em") {
			t.Error(share, got, job.Data.Data.Rows)
		}
	}
	if job := plan(t, holed(t, "lawn", 0.05, false), engine.Learn, "missing=drop"); job.Spec.Brief(job.Data.Data).Settings["missing"] != "drop" {
		t.Error("the user's own rule was lost")
	}
}

func TestEMRecoversTheGraphWhateverTheOrderOrWorkers(t *testing.T) {
	for name, settings := range map[string]string{"lawn": "", "marks": "algorithm=glasso", "ecoli": "algorithm=shrink edges=20"} {
		settings += " replicates=20"
		r := run(t, holed(t, name, 0.1, false), engine.Boot, settings, 1)
		if other := run(t, holed(t, name, 0.1, true), engine.Boot, settings, 3); r.Failed > 0 || !maps.Equal(strengths(r), strengths(other)) {
			t.Error(name, r.Notices)
		}
		if s := strengths(r); name == "lawn" && (r.EdgeCount() != 3 || s["holmes rain"]+s["holmes sprinkler"]+s["rain watson"] != 3) || name == "marks" && s["ALG ANL"] < 1 {
			t.Error(name, s)
		}
	}
}

func TestEveryAlgorithmLearnsFitsAndIsJudgedWithMissingCells(t *testing.T) {
	for _, name := range []string{"lawn", "marks"} {
		path := holed(t, name, 0.1, false)
		for _, method := range engine.Methods {
			dataset := &engine.Dataset{Path: path}
			if _, err := dataset.Plan(t.Context(), spec(t, engine.Learn, "algorithm="+method.Name)); err != nil {
				continue // not for these data
			}
			r := run(t, path, engine.Validate, "folds=2 algorithm="+method.Name+" target="+map[string]string{"lawn": "rain", "marks": "ALG"}[name], 1)
			fitted, err := dataset.FitResult(t.Context(), r, nil, 1)
			if err != nil || fitted.Check() != nil || !(r.Validation.LogLoss > 0) || name == "lawn" && *r.Validation.Misclassified > 0.2 {
				t.Error(name, method.Name, err, r.Validation)
			}
		}
		if r := run(t, path, engine.Sweep, "replicates=4 vary=algorithm=hc,pc", 2); r.Failed > 0 || r.EdgeCount() < 3 {
			t.Error(name, r.Notices)
		}
		if r := run(t, path, engine.Boot, "replicates=4 resampling=parametric", 2); r.Failed > 0 || r.EdgeCount() < 3 {
			t.Error(name, r.Notices)
		}
	}
}

func TestALatentVariableExplainsItsChildren(t *testing.T) {
	r := run(t, "example:marks", engine.Learn, "latent=talent", 1)
	if degree := len(slices.DeleteFunc(r.Network().Edges, func(e graph.Edge) bool { return r.Nodes[e.From] != "talent" && r.Nodes[e.To] != "talent" })); degree < 3 {
		t.Error(r.Network())
	}
}
