package engine_test

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"edgewise/core/engine"
	"edgewise/core/internal/fixture"
)

func TestRanges(t *testing.T) {
	for text, want := range map[string]string{
		"penalty=1:4": "[1 2 3 4]", "penalty=0.1:0.3:0.1,2,0.2": "[0.1 0.2 0.3 2]", "alpha=0.001:0.1:x10": "[0.001 0.01 0.1]", "penalty=0..1": "[0 0.25 0.5 0.75 1]",
		"restarts=0:100": "[0 25 50 75 100]", "algorithm=HC, pc": "[hc pc]",
		"penalty=4:1": "rises", "penalty=1:2:0": "rises", "penalty=1:a": "FROM:TO", "bins=1:3": "from 2 to 255", "seed=1,2": "cannot be swept",
	} {
		axes, err := engine.Settings{"vary": []string{text}}.Axes()
		if err == nil && fmt.Sprint(axes[0].Values) != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, %v", text, axes, err)
		}
	}
}

func FuzzRanges(f *testing.F) {
	f.Add("1:8:x2,0..1")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"penalty", "bins", "score"} {
			if values, err := engine.MustParam(name).ParseSeveral(text); err == nil && (len(values) == 0 || len(values) > engine.MaxCells) {
				t.Fatal(values)
			}
		}
	})
}

func TestEachCellIsTheBootstrapOfItsSettings(t *testing.T) {
	for _, name := range []string{"coronary", "marks"} {
		r := run(t, "example:"+name, engine.Sweep, "replicates=20 vary=algorithm=hc,order,pc,mmhc vary=penalty=0.5,2 vary=sample-size=60,80", 2)
		if len(r.Grid.Cells) != 14 {
			t.Errorf("%d cells", len(r.Grid.Cells))
		}
		for _, c := range r.Grid.Cells {
			job, err := (&engine.Dataset{Path: "example:" + name}).Plan(t.Context(), engine.Spec{Task: engine.Boot, Settings: c.Settings})
			if err != nil {
				t.Fatal(err)
			}
			if alone, err := job.Run(t.Context(), 1, job.Open(nil)); err != nil || !reflect.DeepEqual(alone.Variability, c.Variability) || alone.EdgeCount() != c.EdgeCount {
				t.Errorf("%s, %v differs from its own bootstrap: %v", name, c.Settings, err)
			}
		}
	}
}

func TestTheRecommendationAvoidsBothExtremes(t *testing.T) {
	g := run(t, "example:lawn", engine.Sweep, "algorithm=hc vary=penalty=0,2,1000 reference=rain->watson reference=rain->holmes reference=sprinkler->holmes", 2).Grid
	if g.Recommended != 1 || *g.Cells[1].SHD != 0 || *g.Cells[2].SHD != 3 || g.Cells[2].Variability.Skeleton.Total != 0 || strings.Contains(g.Reason, "edge of") {
		t.Errorf("%+v", g)
	}
	if g := run(t, "example:lawn", engine.Sweep, "algorithm=hc vary=penalty=50,1000", 2).Grid; !strings.Contains(g.Reason, "try smaller") {
		t.Error(g.Reason)
	}
}

func TestBinningsAreComparedAsDensities(t *testing.T) {
	random, text := fixture.Random(1), "x,y\n"
	for range 3000 {
		x := 10 * random.Float64()
		text += fmt.Sprintf("%f,%f\n", x, 10*random.Float64())
	}
	for _, c := range run(t, save(t, text), engine.Sweep, "replicates=10 discretise=quantile vary=bins=2,5,9", 2).Grid.Cells {
		if math.Abs(c.Heldout-math.Log(0.01)) > 0.03 {
			t.Errorf("%v bins: %g", c.Settings["bins"], c.Heldout)
		}
	}
}

func noise(t *testing.T, seed int) string {
	random, text := fixture.Random(seed), strings.Join(fixture.Names(9), ",")
	for cell := range 34 * 9 {
		text += map[bool]string{true: "\n", false: ","}[cell%9 == 0] + fmt.Sprint(random.NormFloat64())
	}
	return save(t, text)
}

func TestPureNoiseRarelyPassesTheNoiseThreshold(t *testing.T) {
	const tables = 120
	kept, keptByHalf, flagged := 0, 0, 0
	for seed := range tables {
		r := run(t, noise(t, seed), engine.Boot, "algorithm=hc replicates=75 threshold=noise", 2)
		kept, keptByHalf = kept+min(r.EdgeCount(), 1), keptByHalf+min(r.Under(r.Spec.With("threshold", "l1")).EdgeCount(), 1)
		flagged += strings.Count(fmt.Sprint(r.Notices), "no better than noise")
	}
	if t.Log(kept, keptByHalf, flagged); kept > tables/10 || keptByHalf < tables/2 || flagged < tables/2 {
		t.Errorf("of %d tables, %d keep an edge, %d would at one half, and %d are flagged", tables, kept, keptByHalf, flagged)
	}
	if r := run(t, "example:lawn", engine.Boot, "algorithm=tabu threshold=noise", 2); r.EdgeCount() != 3 || r.Notices != nil || r.Noise.Published >= r.Noise.Floor {
		t.Errorf("%+v", r)
	}
}

func TestLikenessWithinSubjectsIsNoSignal(t *testing.T) {
	const tables = 30
	kept := 0
	for seed := range tables {
		random, text := fixture.Random(seed), "animal,a,b,c,d\n"
		for animal := range 12 {
			own := []float64{random.NormFloat64(), random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
			for range 10 + animal {
				text += fmt.Sprint("m", animal)
				for _, x := range own {
					text += fmt.Sprint(",", x+random.NormFloat64()/2)
				}
				text += "\n"
			}
		}
		kept += min(1, run(t, save(t, text), engine.Boot, "algorithm=hc replicates=50 subject=animal threshold=noise", 2).EdgeCount())
	}
	if kept > 4 {
		t.Errorf("%d of %d tables keep an edge", kept, tables)
	}
}

func TestTestDataDoNotShapeTheModel(t *testing.T) {
	train := edited(t, "lawn", func(row int, cells []string) []string {
		return append(cells, map[bool]string{true: "count", false: fmt.Sprint(row % 10)}[row == 0])
	})
	const header = "rain,sprinkler,watson,holmes,count\n"
	r := run(t, train, engine.Validate, "target=count test-data="+save(t, header+strings.Repeat("yes,no,yes,yes,10\nno,no,no,no,3\n", 2000)), 1)
	if want := run(t, train, engine.Learn, "", 1); r.Rows != 1000 || r.Spec.Settings["penalty"] != want.Spec.Settings["penalty"] || r.Validation.Misclassified == nil ||
		!strings.Contains(fmt.Sprint(r.Notices), "count (10)") {
		t.Errorf("%+v", r)
	}
	recoded := spec(t, engine.Validate, "test-data="+save(t, header+"1,no,yes,yes,1\n0,no,no,no,3\n"))
	if _, err := (&engine.Dataset{Path: train}).Plan(t.Context(), recoded); err == nil || !strings.Contains(err.Error(), "column rain has no, yes") {
		t.Error(err)
	}
}

func TestEverySchemeFindsTheLawn(t *testing.T) {
	path := edited(t, "lawn", func(row int, cells []string) []string {
		return append(cells, map[bool]string{true: "street", false: fmt.Sprint("s", row/4)}[row == 0])
	})
	for _, settings := range []string{"resampling=subsample", "resampling=parametric", "strata=rain", "subject=street", "subject=street resampling=subsample"} {
		if r := run(t, path, engine.Boot, "algorithm=tabu replicates=40 ignore=street "+settings, 2); r.EdgeCount() != 3 || r.Failed > 0 || len(r.Nodes) != 4 {
			t.Errorf("%s: %v", settings, strengths(r))
		}
	}
}

func TestValidationReachesTheKnownLosses(t *testing.T) {
	table := func(seed int) string {
		random, text := fixture.Random(seed), "sign,x,y\n"
		for range 4000 {
			group := random.IntN(2)
			x := float64(2*group) + random.NormFloat64()
			text += fmt.Sprintf("%s,%f,%f\n", []string{"minus", "plus"}[group], x, x+random.NormFloat64())
		}
		return save(t, text)
	}
	path, entropy := table(1), math.Ln2+math.Log(2*math.Pi*math.E)
	for _, settings := range []string{"", "folds=3 repeats=2 strata=sign", "test-data=" + table(2)} {
		sign, y := run(t, path, engine.Validate, settings+" target=sign", 2), run(t, path, engine.Validate, settings+" target=y", 1).Validation
		if v := sign.Validation; math.Abs(v.LogLoss-entropy) > 0.05 || math.Abs(*v.Misclassified-0.1587) > 0.015 || math.Abs(*y.RSS/4000-1) > 0.06 || v.LogLoss != y.LogLoss || v.Rows != 4000 {
			t.Errorf("%s: %+v, misclassified %g, RSS %g", settings, v, *v.Misclassified, *y.RSS)
		}
	}
}

func TestBinsComeFromTheTrainingRowsAlone(t *testing.T) {
	train, test := "x,y\n", "y,x\n"
	for i := range 20 {
		train, test = train+fmt.Sprintf("%d.5,%d.5\n", i, i), test+fmt.Sprintf("%d.5,%d.5\n", 100+i, 100+i)
	}
	if r := run(t, save(t, train), engine.Validate, "discretise=quantile bins=2 test-data="+save(t, test), 1); r.Cuts[0] != "x=9.5" || math.Abs(r.Validation.LogLoss-math.Log(2*11/10.5)) > 1e-9 {
		t.Error(r.Cuts, r.Validation)
	}
}
