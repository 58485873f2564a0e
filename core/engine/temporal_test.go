package engine_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"edgewise/core/engine"
	"edgewise/core/graph"
	"edgewise/core/infer"
)

const timed = "time=t subject=s "

// simulate writes shuffled rows, in which next gives a subject's values from its last.
func simulate(t *testing.T, seed uint64, subjects, times, variables int, next func(random *rand.Rand, time int, last []float64) []float64) string {
	random, header := rand.New(rand.NewPCG(1, 1)), "t,s"
	for v := range variables {
		header += fmt.Sprintf(",x%03d", v)
	}
	var rows []string
	for subject := range subjects {
		values := make([]float64, variables)
		for time := -20; time < times; time++ {
			if values = next(random, time, values); time >= 0 {
				rows = append(rows, fmt.Sprintf("%d,s%d,%s", time, subject, strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ",")))
			}
		}
	}
	rand.New(rand.NewPCG(seed, 2)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return save(t, header+"\n"+strings.Join(rows, "\n"))
}

// ring has each variable driven by itself and, against that, by the one before, which for the first closes a loop.
func ring(own, other float64) func(*rand.Rand, int, []float64) []float64 {
	return func(random *rand.Rand, _ int, last []float64) []float64 {
		next := make([]float64, len(last))
		for v := range next {
			next[v] = own*last[v] + other*last[(v+len(last)-1)%len(last)] + random.NormFloat64()
		}
		return next
	}
}

func arcs(r *engine.Result, visit func(from, to, lag int, weight float64)) {
	for _, p := range r.Pairs {
		var from, to int
		name, lag := graph.SplitLag(r.Nodes[p.From])
		if _, _ = fmt.Sscanf(name+" "+r.Nodes[p.To], "x%d x%d", &from, &to); p.Significant(r.Threshold()) {
			visit(from, to, lag, p.Weight)
		}
	}
}

func TestAutoregressionsRecoverTheTruth(t *testing.T) {
	path := simulate(t, 1, 20, 30, 8, ring(0.4, -0.5))
	for _, settings := range []string{"", "lags=2", "same-time=true", "learner=pc", "learner=exact", "algorithm=var-shrink alpha=0.001", "algorithm=var-lasso", "algorithm=var-lasso mixing=0.5 lags=3"} {
		found, wrong := 0, 0
		arcs(run(t, path, engine.Learn, timed+settings, 2), func(from, to, lag int, weight float64) {
			if want := map[int]float64{0: 0.4, 1: -0.5}[(to-from+8)%8]; lag == 1 && want != 0 && math.Abs(weight-want) < 0.25 {
				found++
			} else {
				wrong++
			}
		})
		if found != 16 || wrong > 1 {
			t.Errorf("%s: %d found, %d wrong", settings, found, wrong)
		}
	}
}

func TestWideSeriesGiveTheirHubAndNoiseNextToNothing(t *testing.T) {
	hub := simulate(t, 1, 4, 12, 100, func(random *rand.Rand, time int, last []float64) []float64 {
		next := ring(0, 0)(random, time, last)
		for v := 1; v < 15; v++ {
			next[v] += 2 * last[0]
		}
		return next
	})
	for _, algorithm := range []string{"var-shrink", "var-lasso"} {
		counts := map[bool]int{}
		arcs(run(t, hub, engine.Learn, timed+"algorithm="+algorithm, 2), func(from, to, _ int, _ float64) { counts[from == 0 && to < 15]++ })
		if noise := run(t, simulate(t, 1, 2, 11, 200, ring(0, 0)), engine.Learn, timed+"algorithm="+algorithm, 2).EdgeCount(); counts[true] < 12 || counts[false] > 5 || noise > 10 {
			t.Error(algorithm, counts, noise)
		}
	}
}

func TestAStateSpaceModelFindsItsModules(t *testing.T) {
	states := make([]float64, 3)
	path := simulate(t, 1, 15, 40, 12, func(random *rand.Rand, _ int, _ []float64) (values []float64) {
		states = []float64{0.7*states[0] + random.NormFloat64(), 0.7*states[0] + random.NormFloat64(), -0.6*states[2] + random.NormFloat64()}
		for v := range 12 {
			values = append(values, states[v/4]+0.5*random.NormFloat64())
		}
		return values
	})
	r, counts := run(t, path, engine.Learn, timed+"algorithm=state-space", 1), map[bool]int{}
	arcs(r, func(from, to, _ int, weight float64) {
		counts[map[[2]int]float64{{0, 0}: 1, {0, 1}: 1, {2, 2}: -1}[[2]int{from / 4, to / 4}]*weight > 0]++
	})
	if r.Estimates["states"] != 3 || counts[true] != 48 || counts[false] > 4 {
		t.Error(r.Estimates, counts)
	}
}

func TestABootstrapCountsOrderedPairsWhateverTheRowsOrder(t *testing.T) {
	for _, subjects := range []int{2, 12} {
		for _, algorithm := range []string{"dbn", "var-shrink", "var-lasso", "state-space"} {
			settings := timed + "centre=true replicates=10 algorithm=" + algorithm
			r := run(t, simulate(t, 1, subjects, 240/subjects, 3, ring(0.2, 0.2)), engine.Boot, settings, 1)
			other, total := run(t, simulate(t, 2, subjects, 240/subjects, 3, ring(0.2, 0.2)), engine.Boot, settings, 2), 0.0
			for _, p := range r.Pairs {
				total += p.Strength * (1 - p.Strength)
			}
			blocks := slices.ContainsFunc(r.Notices, func(notice string) bool { return strings.Contains(notice, "blocks") })
			if r.Failed > 0 || !maps.Equal(strengths(r), strengths(other)) || math.Abs(r.Variability.Skeleton.TotalNorm-total/(9*0.25)) > 1e-12 || blocks != (subjects == 2) {
				t.Error(subjects, algorithm, r.Notices, r.Variability)
			}
		}
	}
}

func TestForecastsBeatNoChangeOnlyWhereTheyShould(t *testing.T) {
	for own, want := range map[float64][2]float64{0: {1, 2}, 0.8: {0.36, 0.4}} {
		for _, settings := range []string{"algorithm=var-lasso", "same-time=true"} {
			v := run(t, simulate(t, 1, 3, 400, 3, ring(own, 0)), engine.Validate, timed+settings, 2).Validation
			if math.Abs(*v.Forecast/want[0]-1)+math.Abs(*v.NoChange/want[1]-1) > 0.15 {
				t.Error(own, settings, *v.Forecast, *v.NoChange)
			}
		}
	}
}

func TestKnowledgeNamesLags(t *testing.T) {
	path := simulate(t, 1, 10, 30, 4, ring(0.4, -0.5))
	for _, algorithm := range []string{"dbn", "var-shrink", "var-lasso"} {
		found := map[[3]int]bool{}
		arcs(run(t, path, engine.Learn, timed+"lags=2 forbid=x000->x001 forbid=x002->x002 require=x003[t-2]->x001 require=x000->x002 algorithm="+algorithm, 1), func(from, to, lag int, _ float64) { found[[3]int{from, to, lag}] = true })
		if found[[3]int{0, 1, 1}] || found[[3]int{0, 1, 2}] || found[[3]int{2, 2, 1}] || !found[[3]int{3, 1, 2}] || !found[[3]int{0, 2, 1}] || !found[[3]int{1, 2, 1}] {
			t.Error(algorithm, found)
		}
	}
}

func TestLagsCrossNoSubjectOrGap(t *testing.T) {
	for times, want := range map[string]string{
		"0 2 4 8 24 72; 0 2 4 8 24 72":                           "10 transitions",
		"0 2 4 8 24 72; 0 2 8 24 72":                             "8 transitions",
		"1 2 3 4 7 8 9":                                          "5 transitions",
		"0 7 14 21; 1 8 15 22; 3 10 17 24":                       "9 transitions",
		"2024-01-31 2024-02-29 2024-03-31 2024-04-30 2024-06-30": "3 transitions",
		"11/01/2024 12/01/2024 13/01/2024 14/01/2024 16/01/2024": "3 transitions",
		"T1 T2 t10 T5":                                           "3 transitions",
		"01/02/2024 02/02/2024 03/02/2024 04/02/2024":            "day or the month first",
		"1 2 3 4; 1 2 2 3":                                       "line 7 (row 6) and line 8 (row 7) are both at time 2",
		"1 2 soon 4":                                             `"soon" is not a number or a date`,
	} {
		text, x := "t,s,x\n", 0.5
		for subject, own := range strings.Split(times, ";") {
			for time := range strings.FieldsSeq(own) {
				x = math.Mod(x*7.31+0.13, 1)
				text += fmt.Sprintf("%s,%c,%g\n", time, 'a'+subject, x)
			}
		}
		job, err := (&engine.Dataset{Path: save(t, text)}).Plan(t.Context(), spec(t, engine.Learn, timed))
		said := fmt.Sprint(err)
		if err == nil {
			said = strings.Join(job.Notices, "\n")
		}
		if !strings.Contains(said, want) {
			t.Errorf("%s: %s, want %s", times, said, want)
		}
	}
}

func TestPredictForecastsEachRowFromTheOneBefore(t *testing.T) {
	level := 0.0
	apart := func(random *rand.Rand, time int, last []float64) []float64 {
		if time == -20 {
			level += 30
		}
		return []float64{level + random.NormFloat64(), 3*(last[0]-level) + 2*level + 0.1*random.NormFloat64()}
	}
	path := simulate(t, 1, 4, 200, 2, apart)
	if notices := plan(t, path, engine.Learn, timed).Notices; !strings.Contains(strings.Join(notices, ""), "means differ in x000, x001") {
		t.Errorf("no word of the subjects' means in %q", notices)
	}
	dataset := &engine.Dataset{Path: path}
	fitted, err := dataset.FitResult(t.Context(), run(t, path, engine.Learn, timed+"centre=true", 1), engine.Settings{"estimator": "mle"}, 1)
	if err != nil {
		t.Fatal(err)
	}
	network := infer.NewNetwork(fitted.Model)
	if _, err := dataset.Predict(t.Context(), network, spec(t, engine.Predict, "target=x001").Settings); err == nil {
		t.Error("a forecast needs the times and the subjects")
	}
	// Each subject's first row has no past, and misses by about 3.
	p, err := dataset.Predict(t.Context(), network, spec(t, engine.Predict, timed+"target=x001").Settings)
	if err != nil || p.Judged != 800 || p.Loss > 0.4 {
		t.Errorf("got %v, with an error of %g in %d rows", err, p.Loss, p.Judged)
	}
}
