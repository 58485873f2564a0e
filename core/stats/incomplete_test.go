package stats_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"edgewise/core/graph"
	"edgewise/core/internal/fixture"
	"edgewise/core/stats"
)

// With y missing wherever x is high, the maximum likelihood has a closed form (Anderson 1957).
func TestEMMomentsAreTheMaximumLikelihood(t *testing.T) {
	d := fixture.Sample(fixture.Random(1), graph.FromParents([][]int{nil, {0}}), []int{0, 0}, 5000)
	x, y := d.Values[0], slices.Clone(d.Values[1])
	seen := make([]float64, len(x))
	for row := range x {
		if seen[row] = 1; x[row] > 0.5 {
			y[row], seen[row] = math.NaN(), 0
		}
	}
	intercept, slope := stat.LinearRegression(x, d.Values[1], seen, false)
	variance := stat.PopVariance(d.Values[1], seen) + slope*slope*(stat.PopVariance(x, nil)-stat.PopVariance(x, seen))
	m, means := stats.CorrelateEM([][]float64{x, y}, stats.SelectRows(nil, len(x)))
	if math.Abs(means[1]-intercept-slope*stat.Mean(x, nil))+math.Abs(m.LogVariance[1]-math.Log(variance))+math.Abs(m.Correlation.At(0, 1)-slope*stat.PopStdDev(x, nil)/math.Sqrt(variance)) > 1e-3 {
		t.Error(m, means)
	}
}

func TestAWideTableIsFilledFromItsOtherRows(t *testing.T) {
	random, parents := fixture.Random(1), append([][]int{nil, nil}, slices.Repeat([][]int{{0, 1}}, 300)...)
	whole := fixture.Sample(random, graph.FromParents(parents), make([]int, 302), 30)
	d := fixture.Holes(random, whole, 0.1)
	var got, want []float64
	for v, column := range stats.FillWide(d.Values, stats.SelectRows(nil, 30)) {
		for row, x := range column {
			if d.Missing(v, int32(row)) {
				got, want = append(got, x), append(want, whole.Values[v][row])
			} else if x != whole.Values[v][row] {
				t.Fatal("an observed cell changed")
			}
		}
	}
	if r := stat.RSquaredFrom(got, want, nil); r < 0.35 {
		t.Error(r)
	}
}
