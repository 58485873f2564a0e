package stats_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"edgewise/core/internal/fixture"
	"edgewise/core/stats"
)

// strata lists a table's nonempty rows in a fixed order, as their own order is not promised.
func strata(t stats.Table) (rows []string) {
	for row := range slices.Chunk(t.Counts, t.Width) {
		if slices.Max(row) > 0 {
			rows = append(rows, fmt.Sprint(row))
		}
	}
	slices.Sort(rows)
	return rows
}

func countPlainly(s *stats.Sample, target int, given []int) []string {
	starts, t := map[string]int{}, stats.Table{Width: s.Levels[target]}
	for row, weight := range s.Weights {
		var key []byte
		for _, v := range given {
			key = append(key, s.Codes[v][row])
		}
		if _, seen := starts[string(key)]; !seen {
			starts[string(key)], t.Counts = len(t.Counts), append(t.Counts, make([]int32, t.Width)...)
		}
		t.Counts[starts[string(key)]+int(s.Codes[target][row])] += weight
	}
	return strata(t)
}

func TestCounterMatchesPlainCounting(t *testing.T) {
	random := fixture.Random(1)
	for trial := range 200 {
		levels := make([]int, 9)
		for v := range levels {
			levels[v] = []int{2, 2, 3, 5, 17, 40, 255}[random.IntN(7)]
		}
		rows := 1 + random.IntN(400)
		weights := fixture.Weights(random, rows)
		if weights[0] = 1; trial%3 == 0 { // past what 16-bit lanes hold
			weights[0], weights[rows/2] = 70_000, 140_000
		}
		sample := fixture.Sample(random, fixture.DAG(random, 9, 0.3), levels, rows).Weigh(weights)
		counter, order, k := sample.NewCounter(), random.Perm(9), random.IntN(5)
		target, given, others := order[0], order[1:1+k], order[1+k:]
		check := func(name string, got stats.Table, given []int) {
			if want := countPlainly(sample, target, given); !slices.Equal(strata(got), want) {
				t.Fatalf("trial %d, %s: %v, want %v", trial, name, strata(got), want)
			}
		}
		check("focus", counter.Focus(target, given, 100*(trial%2)), given)
		for _, v := range others {
			check("with", counter.With(v), append(slices.Clone(given), v))
		}
		for i := range given {
			check("without", counter.Without(i), slices.Concat(given[:i], given[i+1:]))
		}
	}
}

func TestCountingByDifferenceMatchesPlainCounting(t *testing.T) {
	random := fixture.Random(3)
	levels := []int{2, 3, 2, 4, 1, 3, 2, 5, 3, 2, 6, 3}
	table := fixture.Sample(random, fixture.DAG(random, len(levels), 0.2), levels, 4000)
	for range 3 { // later samples get the buffers of earlier ones
		sample := table.Weigh(fixture.Weights(random, 4000))
		counter := sample.NewCounter()
		for range 40 {
			order, k := random.Perm(len(levels)), random.IntN(5)
			target, given, other := order[0], order[1:1+k], order[1+k]
			if !slices.Equal(strata(counter.Focus(target, given, 100)), countPlainly(sample, target, given)) ||
				!slices.Equal(strata(counter.With(other)), countPlainly(sample, target, order[1:2+k])) ||
				k > 0 && !slices.Equal(strata(counter.Without(0)), countPlainly(sample, target, given[1:])) {
				t.Fatalf("%d given %v, with %d", target, given, other)
			}
		}
		sample.Recycle()
	}
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-8*(1+math.Abs(b)) }

func TestCorrelationMatchesGonumInAnyUnits(t *testing.T) {
	random := fixture.Random(2)
	d := fixture.Sample(random, fixture.DAG(random, 13, 0.3), make([]int, 13), 333)
	rows, weights := stats.SelectRows(fixture.Weights(random, d.Rows), d.Rows), make([]float64, d.Rows)
	for i, row := range rows.Index {
		weights[row] = rows.Weight[i]
	}
	rescaled := make([][]float64, 13)
	for v, column := range d.Values {
		for _, x := range column {
			rescaled[v] = append(rescaled[v], (x+1e5)*math.Pow(10, float64(40*v-240)))
		}
	}
	for _, m := range []*stats.Moments{stats.Correlate(d.Values, rows), stats.Correlate(rescaled, rows), stats.CorrelatePairwise(d.Values, rows)} {
		for u := range 13 {
			for v := range 13 {
				if want := stat.Correlation(d.Values[u], d.Values[v], weights); !near(m.Correlation.At(u, v), want) {
					t.Fatalf("%d, %d: %g, want %g", u, v, m.Correlation.At(u, v), want)
				}
			}
		}
	}
	if got, want := stats.Correlate(d.Values, rows).LogVariance[3], math.Log(stat.PopVariance(d.Values[3], weights)); !near(got, want) {
		t.Errorf("log variance %g, want %g", got, want)
	}
}

func TestPairwiseCorrelationsThatCannotHoldAreRepaired(t *testing.T) {
	gap := slices.Repeat([]float64{math.NaN()}, 3)
	up, down := []float64{1, 2, 3}, []float64{3, 2, 1}
	m := stats.CorrelatePairwise([][]float64{slices.Concat(up, up, gap), slices.Concat(up, gap, up), slices.Concat(gap, up, down)}, stats.SelectRows(nil, 9)).Correlation
	if !new(mat.Cholesky).Factorize(mat.NewSymDense(m.Stride, m.Values).SliceSym(0, 3)) || m.At(1, 2) >= 0 {
		t.Errorf("not positive definite, or a sign changed: %v", m.Values)
	}
}

func TestRegressionMatchesMatrixInversion(t *testing.T) {
	random := fixture.Random(3)
	m := fixture.Sample(random, fixture.DAG(random, 40, 0.1), make([]int, 40), 200).Weigh(nil).Moments().Correlation
	invert := func(variables []int) (inverse mat.Dense, logDet float64) {
		block := mat.NewDense(len(variables), len(variables), nil)
		block.Apply(func(i, j int, _ float64) float64 { return m.At(variables[i], variables[j]) }, block)
		if err := inverse.Inverse(block); err != nil {
			t.Fatal(err)
		}
		return inverse, math.Log(mat.Det(block))
	}
	var r stats.Regression
	for range 60 {
		order, k := random.Perm(40), 1+random.IntN(8)
		r.Fit(m, order[0], order[1:1+k], order[1+k:2+k+random.IntN(30)])
		joint, _ := invert(order[:1+k])
		parents, logDet := invert(order[1 : 1+k])
		wider, _ := invert(order[:2+k])
		coefficient, precision := r.Coefficient(k / 2)
		if !near(r.Variance, 1/joint.At(0, 0)) || !near(r.LogDet, logDet) || !near(r.Variance-r.Cov[0]*r.Cov[0]/r.Var[0], 1/wider.At(0, 0)) ||
			!near(coefficient, -joint.At(0, 1+k/2)/joint.At(0, 0)) || !near(precision, parents.At(k/2, k/2)) {
			t.Fatalf("wrong regression of %d on %v", order[0], order[1:1+k])
		}
	}
}

func TestQuantilesShareTiesAndSkipMissing(t *testing.T) {
	if got := fmt.Sprint(stats.Quantiles([]float64{5, math.NaN(), 1, 5, 9})); got != "[0.5 NaN 0.125 0.5 0.875]" {
		t.Error(got)
	}
}
