package prepare_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"edgewise/core/data"
	"edgewise/core/internal/fixture"
	"edgewise/core/prepare"
)

// table writes rows from a function of the row and three random numbers.
func table(t *testing.T, header string, rows int, row func(i int, x, y, z float64) []any) *data.Table {
	t.Helper()
	random, text := fixture.Random(1), header+"\n"
	for i := range rows {
		cells := fmt.Sprintln(row(i, random.NormFloat64(), random.NormFloat64(), random.NormFloat64())...)
		text += strings.ReplaceAll(cells, " ", ",")
	}
	path := filepath.Join(t.TempDir(), "t.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	read, err := data.Read(t.Context(), path, data.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func check(t *testing.T, table *data.Table, options prepare.Options, names string, said ...string) *prepare.Prepared {
	t.Helper()
	p, err := prepare.Prepare(t.Context(), table, options)
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(p.Names, " "); got != names {
		t.Errorf("%+v: the variables are %q, want %q", options, got, names)
	}
	for _, want := range said {
		if all := fmt.Sprint(p.Notices, p.Problems); !strings.Contains(all, want) {
			t.Errorf("%+v: %s lacks %q", options, all, want)
		}
	}
	return p
}

func when(condition bool, yes, no any) any {
	if condition {
		return yes
	}
	return no
}

func TestWhatCannotBeLearnedFromIsSetAsideAndCanBePutBack(t *testing.T) {
	visits := table(t, "id,day,site,x,grade", 28, func(i int, x, _, _ float64) []any {
		return []any{fmt.Sprint("P", i), fmt.Sprintf("2024-02-%02d", i+1), "Rome", x, i % 3}
	})
	if p := check(t, visits, prepare.Options{}, "grade x", "identifier column: id", "date column: day", "constant or empty column: site"); p.Data.Levels[0] != 3 {
		t.Error(p.Data.Levels)
	}
	if p := check(t, visits, prepare.Options{Continuous: []string{"day"}, Numbers: true}, "day grade x"); p.Data.Values[0][1]-p.Data.Values[0][0] != 1 || p.Data.Values[1][2] != 2 {
		t.Error(p.Data.Values)
	}
	check(t, visits, prepare.Options{Ignore: []string{"X"}}, "grade", "needs two variables")
}

func TestEveryProblemIsListed(t *testing.T) {
	dirty := table(t, "a,b,c", 30, func(i int, x, y, z float64) []any { return []any{when(i == 4, "<5", x), when(i == 9, "Inf", y), z} })
	check(t, dirty, prepare.Options{Transform: []string{"c=log"}}, "a b c", `line 6 (row 5), column a: "<5"`, `column b: "Inf"`, "has no logarithm")
}

func TestACodeForMissingIsNotLearnedFrom(t *testing.T) {
	coded := table(t, "a,b", 30, func(i int, x, y, _ float64) []any { return []any{when(i == 4, -999, x), when(i == 2, 999, 1000*y)} })
	if p := check(t, coded, prepare.Options{}, "a b", "row 5), column a: -999", "--na -999"); len(p.Problems) != 1 {
		t.Error(p.Problems)
	}
	if p := check(t, coded, prepare.Options{Continuous: []string{"a"}}, "a b"); p.Problems != nil {
		t.Error(p.Problems)
	}
}

func TestExactCombinations(t *testing.T) {
	sums := table(t, "all,p,q,r", 40, func(_ int, x, y, z float64) []any { return []any{1e-9 * (x + y + 7), x, 1e6 * y, z} })
	check(t, sums, prepare.Options{}, "p q r", "set aside all, which exactly combines p, q")
	check(t, sums, prepare.Options{Continuous: []string{"all"}}, "all p r")
	check(t, table(t, "c,b,a", 40, func(_ int, x, y, _ float64) []any { return []any{x, y, 100 - x - y} }), prepare.Options{}, "a b", "set aside c")
	check(t, table(t, "a,b,c", 40, func(_ int, x, y, z float64) []any { return []any{x, y, x + y + 1e-4*z} }), prepare.Options{}, "a b c")

	wide := table(t, "a,b,c,d,e,f,g,h,i", 6, func(_ int, x, y, z float64) []any {
		return []any{x, y, z, x * y, x * z, y * z, math.Exp(x), math.Exp(y), 32 - 1.8*math.Exp(x)}
	})
	check(t, wide, prepare.Options{}, "a b c d e f g h", "i, which copies g")
	twins := table(t, "a,b", 20, func(i int, _, _, _ float64) []any { return []any{i % 2, when(i%2 == 0, "yes", "no")} })
	check(t, twins, prepare.Options{}, "a b", "b = a")
}

func TestMissingValues(t *testing.T) {
	gappy := table(t, "g,x,y", 50, func(i int, x, y, _ float64) []any {
		return []any{when(i == 0, "NA", when(i == 1, "rare", i%2 == 0)), when(i%5 == 1, "NA", x), y}
	})
	if p := check(t, gappy, prepare.Options{Missing: "drop"}, "g x y", "dropped 11 of 50 rows", "x (10), g (1)"); p.Data.Rows != 39 || p.Data.Levels[0] != 2 {
		t.Error(p.Data.Rows, p.Data.Levels)
	}
	if p := check(t, gappy, prepare.Options{Missing: "level", Discretise: "quantile", Bins: 2}, "g x y", "level of its own in g, x"); fmt.Sprint(p.Data.Rows, p.Data.Levels) != "50 [4 3 2]" {
		t.Error(p.Data.Rows, p.Data.Levels)
	}
	if p := check(t, gappy, prepare.Options{Missing: "pairwise", Ignore: []string{"g"}}, "x y"); p.Data.Rows != 50 || p.Data.Weigh(nil).Moments().N != 40 {
		t.Error(p.Data.Rows)
	}
	if _, err := prepare.Prepare(t.Context(), gappy, prepare.Options{Missing: "pairwise"}); err == nil {
		t.Error("pairwise took a discrete column")
	}
}

func TestTransformsAndTop(t *testing.T) {
	skewed := table(t, "a,b,c", 5, func(i int, _, y, z float64) []any { return []any{math.Exp(float64(i*i) + 0.5), 1e3 + y, math.Exp(z)} })
	for transform, want := range map[string]string{"log": "[0.50 1.50 4.50 9.50 16.50]", "rank-normal": "[-1.28 -0.52 0.00 0.52 1.28]", "standardise": "[-0.45 -0.45 -0.45 -0.45 1.79]"} {
		if got := fmt.Sprintf("%.2f", check(t, skewed, prepare.Options{Transform: []string{transform}}, "a b c").Data.Values[0]); got != want {
			t.Errorf("%s: %s", transform, got)
		}
	}
	check(t, skewed, prepare.Options{Top: 2, Transform: []string{"standardise", "log"}}, "a c", "kept the 2 of 3")
}

func TestBinning(t *testing.T) {
	tied := table(t, "ramp,tied", 12, func(i int, _, _, _ float64) []any { return []any{float64(i*i) / 10, max(0.5, float64(i)-8.5)} })
	for name, want := range map[string]string{"quantile": "[ramp=0.9,4.9 tied=0.5] [0 0 0 0 1 1 1 1 2 2 2 2]", "interval": "[ramp=4.0333333333333,8.0666666666667 tied=1.1666666666667,1.8333333333333] [0 0 0 0 0 0 0 1 1 2 2 2]"} {
		p := check(t, tied, prepare.Options{Discretise: name, Bins: 3}, "ramp tied")
		if got := fmt.Sprintf("%s %d", p.Cuts(), p.Data.Codes[0]); got != want {
			t.Errorf("%s: %s", name, got)
		}
		if again := check(t, tied, prepare.Options{Cuts: p.Cuts()}, "ramp tied"); fmt.Sprint(again.Data.Codes) != fmt.Sprint(p.Data.Codes) {
			t.Errorf("%s: its cut points give other bins", name)
		}
	}
	check(t, tied, prepare.Options{Discretise: "quantile", Bins: 3}, "ramp tied", "fewer bins in tied (2)")

	// All that x tells of the switch is whether it is in its top fifth.
	step := table(t, "switch,x", 400, func(i int, _, _, _ float64) []any { return []any{i >= 320, float64(i) + 0.5} })
	if got := check(t, step, prepare.Options{Discretise: "hartemink", Bins: 2}, "switch x").Cuts(); got[0] != "x=319.5" {
		t.Error(got)
	}
}

func TestInterventionsByNameOrNumber(t *testing.T) {
	cells := []any{"0", "z", "2", "none", "NA", "Z"}
	trial := table(t, "z,a,set", 6, func(i int, x, y, _ float64) []any { return []any{x, y, cells[i]} })
	if got := check(t, trial, prepare.Options{Interventions: "set"}, "a z").Data.Intervened; fmt.Sprint(got) != "[-1 1 0 -1 -1 1]" {
		t.Error(got)
	}
	cells[3], cells[4] = "9", "zz"
	check(t, table(t, "z,a,set", 6, func(i int, x, y, _ float64) []any { return []any{x, y, cells[i]} }), prepare.Options{Interventions: "set"}, "a z", "no column number 9", "did you mean z?")
}
