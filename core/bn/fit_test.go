package bn_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"gonum.org/v1/gonum/stat"

	"edgewise/core/bn"
	"edgewise/core/graph"
	"edgewise/core/infer"
	"edgewise/core/internal/fixture"
	"edgewise/core/model"
	"edgewise/core/score"
	"edgewise/core/stats"
)

var chain = graph.FromParents([][]int{nil, {0}, {0, 1}, {1, 2}})

func fit(t *testing.T, estimator string, d *stats.Data, dag *graph.Graph) bn.Fitted {
	t.Helper()
	shape, err := bn.Shape(bn.Unnamed(d), dag)
	if err != nil {
		t.Fatal(err)
	}
	fitted, err := bn.Estimator{Name: estimator, ISS: 1}.Fit(t.Context(), d.Weigh(nil), shape, rand.NewPCG(1, 1))
	if err != nil {
		t.Fatal(err)
	}
	return fitted
}

var sorts = [][]int{{2, 3, 4, 2}, {0, 0, 0, 0}, {3, 0, 0, 0}, {2, 2, 0, 0}}

func TestAFittedModelHasTheLikelihoodOfItsDataAndItsSamples(t *testing.T) {
	for _, levels := range sorts {
		d := fixture.Sample(fixture.Random(1), chain, levels, 20_000)
		s := setup(t, d, bn.Beliefs{})
		s.NewScorer = score.Factory(d.Weigh(nil), score.Options{Name: "loglik"})
		most := total(s, chain)
		for estimator, slack := range map[string]float64{"mle": 1e-6, "bayes": 1, "shrink": 5} {
			fitted := fit(t, estimator, d, chain)
			n := infer.NewNetwork(fitted.Model)
			drawn := n.NewTable(d.Rows)
			n.Draw(drawn, nil, rand.NewPCG(1, 1))
			if own, again := fitted.LogLikelihood(), fit(t, "mle", drawn, chain).LogLikelihood(); own > most+1e-6 || own < most-slack || math.Abs(again-own) > 0.04*20_000 {
				t.Errorf("%v, %s: %g on its data, at most %g; %g on its sample", levels, estimator, own, most, again)
			}
		}
	}
}

func TestEstimatorsOfATable(t *testing.T) {
	for estimator, want := range map[string][]float64{"mle": {0.75, 0.25, 0.5, 0.5}, "bayes": {6.5 / 9, 2.5 / 9, 0.5, 0.5}, "shrink": {9. / 14, 5. / 14, 0.5, 0.5}} {
		if got := (bn.Estimator{Name: estimator, ISS: 2}).Table([]float64{6, 2, 0, 0}, 2); !floats.EqualApprox(got, want, 1e-12) {
			t.Error(estimator, got)
		}
	}
}

func TestEMClimbsTheLikelihoodOfWhatWasObserved(t *testing.T) {
	for _, levels := range sorts {
		random := fixture.Random(4)
		whole := fixture.Sample(random, chain, levels, 600)
		d := fixture.Holes(random, whole, 0.25)
		fitted := fit(t, "mle", d, chain)
		for step, next := range fitted.LogLikelihoods[1:] {
			if next < fitted.LogLikelihoods[step]-1e-7 {
				t.Errorf("%v: step %d falls: %v", levels, step, fitted.LogLikelihoods)
			}
		}
		observed := func(m *model.Model) (sum float64) {
			n := infer.NewNetwork(m)
			for row := range int32(d.Rows) {
				given := map[int]float64{}
				for v := range levels {
					if !d.Missing(v, row) {
						given[v] = d.Cell(v, row)
					}
				}
				a, _ := n.Ask(t.Context(), infer.Question{Given: given})
				sum += a.LogEvidence
			}
			return sum
		}
		if own, rival := observed(fitted.Model), observed(fit(t, "mle", whole, chain).Model); math.Abs(own-fitted.LogLikelihood()) > 1e-6 || own < rival {
			t.Errorf("%v: it says %g and has %g; the complete data's fit has %g", levels, fitted.LogLikelihood(), own, rival)
		}
	}
}

func TestEMFindsALatentVariable(t *testing.T) {
	star := graph.FromParents([][]int{nil, {0}, {0}, {0}, {0}})
	for _, levels := range [][]int{{2, 3, 3, 3, 3}, {2, 0, 0, 0, 0}, {0, 0, 0, 0, 0}} {
		whole := fixture.Sample(fixture.Random(5), star, levels, 1000)
		d := fixture.Holes(fixture.Random(1), whole, 0)
		d.Codes[0], d.Values[0] = fixture.Holes(fixture.Random(1), whole, 1).Codes[0], fixture.Holes(fixture.Random(1), whole, 1).Values[0]
		predictions, _ := infer.NewNetwork(fit(t, "bayes", d, star).Model).Predict(t.Context(), d, 0)
		var guessed, truth []float64
		for row, p := range predictions {
			guessed, truth = append(guessed, append(p.Probabilities, p.Mean)[0]), append(truth, whole.Cell(0, int32(row)))
		}
		if r := stat.Correlation(guessed, truth, nil); math.Abs(r) < 0.6 {
			t.Error(levels, r)
		}
	}
}

func TestATableTooLargeIsRefusedByName(t *testing.T) {
	variables := bn.Unnamed(&stats.Data{Levels: slices.Repeat([]int{200}, 12)})
	variables[11].Name = "crowded"
	if _, err := bn.Shape(variables, graph.FromParents(append(make([][]int, 11), stats.Sequence(0, 11)))); err == nil || !strings.Contains(err.Error(), "crowded") {
		t.Error(err)
	}
}

func TestUnseenConfigurationsAreUniformAndNotImpossible(t *testing.T) {
	d := fixture.Sample(fixture.Random(2), graph.New(4), []int{200, 200, 200, 4}, 50)
	local := bn.FitLocal(d.Weigh(slices.Repeat([]int32{1, 0}, 25)), 3, []int{0, 1, 2})
	if unseen, seen := local.LogLikelihood(d, []int32{1}), local.LogLikelihood(d, []int32{0}); math.Abs(unseen-math.Log(0.25))+math.Abs(seen-math.Log(1.25/2)) > 1e-15 {
		t.Error(unseen, seen)
	}
}

func TestPredictionUsesTheWholeBlanket(t *testing.T) {
	d, rows := fixture.Sample(fixture.Random(3), chain, make([]int, 4), 20_000), stats.SelectRows(nil, 20_000).Index
	residuals := bn.Predict(d.Weigh(nil), chain, 1, rows)
	for row := range residuals {
		residuals[row] -= d.Values[1][row]
	}
	var regression stats.Regression
	regression.Fit(d.Weigh(nil).Moments().Correlation, 1, []int{0, 2, 3}, nil)
	if got := stat.Variance(residuals, nil) / stat.Variance(d.Values[1], nil); math.Abs(got/regression.Variance-1) > 0.002 {
		t.Errorf("it leaves %g of the variance, and regression %g", got, regression.Variance)
	}
}
