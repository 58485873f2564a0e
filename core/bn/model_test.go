package bn_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"edgewise/core/bn"
	"edgewise/core/graph"
	"edgewise/core/internal/fixture"
	"edgewise/core/score"
	"edgewise/core/stats"
)

var chain = graph.FromParents([][]int{nil, {0}, {0, 1}, {1, 2}})

func logLikelihood(m *bn.Model, d *stats.Data) (sum float64) {
	for _, local := range m.Locals {
		sum += local.LogLikelihood(d, stats.SelectRows(nil, d.Rows).Index)
	}
	return sum / float64(d.Rows)
}

func TestAFittedModelHasTheLikelihoodOfItsDataAndItsSamples(t *testing.T) {
	for _, levels := range [][]int{{2, 3, 4, 2}, {0, 0, 0, 0}, {3, 0, 0, 0}, {2, 2, 0, 0}} {
		random := fixture.Random(1)
		d := fixture.Sample(random, chain, levels, 20_000)
		s := setup(t, d, bn.Beliefs{})
		s.NewScorer = score.Factory(d.Weigh(nil), score.Options{Name: "loglik"})
		model, most := bn.Fit(d.Weigh(nil), chain), total(s, chain)/float64(d.Rows)
		if own, drawn := logLikelihood(model, d), logLikelihood(model, model.Sample(d, random)); own > most || own < most-0.001 || math.Abs(drawn-own) > 0.04 {
			t.Errorf("%v: %g on its data, at most %g; %g on its sample", levels, own, most, drawn)
		}
	}
}

func TestUnseenConfigurationsAreUniformAndNotImpossible(t *testing.T) {
	d := fixture.Sample(fixture.Random(2), graph.New(4), []int{200, 200, 200, 4}, 50)
	local := bn.FitLocal(d.Weigh(slices.Repeat([]int32{1, 0}, 25)), 3, []int{0, 1, 2})
	if unseen, seen := local.LogLikelihood(d, []int32{1}), local.LogLikelihood(d, []int32{0}); unseen != math.Log(0.25) || seen != math.Log(1.25/2) {
		t.Error(unseen, seen)
	}
}

func TestPredictionUsesTheWholeBlanket(t *testing.T) {
	d, rows := fixture.Sample(fixture.Random(3), chain, make([]int, 4), 20_000), stats.SelectRows(nil, 20_000).Index
	residuals := bn.Fit(d.Weigh(nil), chain).Predict(d, 1, rows)
	for row := range residuals {
		residuals[row] -= d.Values[1][row]
	}
	var regression stats.Regression
	regression.Fit(d.Weigh(nil).Moments().Correlation, 1, []int{0, 2, 3}, nil)
	if got := stat.Variance(residuals, nil) / stat.Variance(d.Values[1], nil); math.Abs(got/regression.Variance-1) > 0.002 {
		t.Errorf("it leaves %g of the variance, and regression %g", got, regression.Variance)
	}
}
