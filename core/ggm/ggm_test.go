package ggm

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"edgewise/core/graph"
	"edgewise/core/internal/fixture"
	"edgewise/core/stats"
)

func problem(t *testing.T, seed, nodes, rows int) *Problem {
	random := fixture.Random(seed)
	d := fixture.Sample(random, fixture.DAG(random, nodes, 2/float64(nodes)), make([]int, nodes), rows)
	return &Problem{Context: t.Context(), Sample: d.Weigh(nil), Workers: 2}
}

// implied returns the correlations that some partial correlations imply.
func implied(t *testing.T, n int, edges []graph.Weighted) *mat.Dense {
	precision := mat.NewDense(n, n, nil)
	for v := range n {
		precision.Set(v, v, 1)
	}
	for _, e := range edges {
		precision.Set(e.From, e.To, -e.Weight)
		precision.Set(e.To, e.From, -e.Weight)
	}
	var covariance, correlation mat.Dense
	if err := covariance.Inverse(precision); err != nil {
		t.Fatal(err)
	}
	correlation.Apply(func(u, v int, x float64) float64 { return x / math.Sqrt(covariance.At(u, u)*covariance.At(v, v)) }, &covariance)
	return &correlation
}

func TestGlassoMeetsItsOptimalityConditions(t *testing.T) {
	for _, rows := range []int{12, 200} {
		for _, lambda := range []float64{0.05, 0.3} {
			p := problem(t, rows, 20, rows)
			p.Rules = graph.Rules{{0, 1}: true, {2, 3}: false}
			result, err := p.Glasso(lambda)
			if err != nil {
				t.Fatal(err)
			}
			w, s, signs := implied(t, 20, result.Edges), p.Moments().Correlation, map[[2]int]float64{}
			for _, e := range result.Edges {
				signs[e.Pair()] = math.Copysign(1, e.Weight)
			}
			for pair := range graph.Subsets(stats.Sequence(0, 20), 2) {
				u, v := pair[0], pair[1]
				gap, sign, bound := s.At(u, v)-w.At(u, v), signs[[2]int{u, v}], p.Penalties(u, lambda, nil)[v]
				if sign != 0 && !(math.Abs(gap-sign*bound) < 2e-3) || math.Abs(gap) > bound+2e-3 {
					t.Fatalf("%d rows, lambda %g: %v is off by %g with sign %g", rows, lambda, pair, gap, sign)
				}
			}
		}
	}
}

func TestCovarianceSelectionMatchesTheCorrelationsOnTheEdges(t *testing.T) {
	p, cycle := problem(t, 1, 5, 100), []graph.Edge{{From: 0, To: 1}, {From: 1, To: 2}, {From: 2, To: 3}, {From: 0, To: 3}}
	w := implied(t, 5, p.Select(cycle))
	for _, e := range cycle {
		if got, want := w.At(e.From, e.To), p.Moments().Correlation.At(e.From, e.To); math.Abs(got-want) > 1e-5 {
			t.Errorf("%v: %g, want %g", e, got, want)
		}
	}
}

func TestShrinkageThroughTheRowsEqualsThatThroughTheMatrix(t *testing.T) {
	// Counting each row twice, by weights or by copies, takes the two ways.
	wide := problem(t, 2, 45, 30)
	copied := *wide
	doubled := &stats.Data{Rows: 60, Levels: wide.Sample.Levels, Codes: wide.Sample.Codes}
	for _, column := range wide.Sample.Values {
		doubled.Values = append(doubled.Values, slices.Concat(column, column))
	}
	wide.Sample, copied.Sample = wide.Sample.Weigh(slices.Repeat([]int32{2}, 30)), doubled.Weigh(nil)
	a, _ := wide.Shrink(0.8, 50, false)
	b, _ := copied.Shrink(0.8, 50, false)
	if len(a.Edges) != 50 || math.Abs(a.Estimates["shrinkage"]-b.Estimates["shrinkage"]) > 1e-12 ||
		!slices.EqualFunc(a.Edges, b.Edges, func(x, y graph.Weighted) bool { return x.Edge == y.Edge && math.Abs(x.Weight-y.Weight) < 1e-9 }) {
		t.Errorf("%v\n%v", a, b)
	}
}

func TestTheFittedNullFindsNothingInNoise(t *testing.T) {
	p := problem(t, 3, 150, 20)
	p.Sample = fixture.Sample(fixture.Random(3), graph.New(150), make([]int, 150), 20).Weigh(nil)
	if result, err := p.Shrink(0.8, 0, false); err != nil || len(result.Edges) > 2 || result.Estimates["null_share"] < 0.97 {
		t.Error(result, err)
	}
	if result, _ := p.Relevance(0, 0.05); len(result.Edges) > 0 {
		t.Error(result)
	}
}

func TestAChainPointsFromLargerToSmallerPartialVariance(t *testing.T) {
	parents := make([][]int, 40)
	parents[0] = stats.Sequence(1, 9)
	p := problem(t, 4, 40, 3)
	p.Sample = fixture.Sample(fixture.Random(4), graph.FromParents(parents), make([]int, 40), 2000).Weigh(nil)
	result, _ := p.Shrink(0.8, 8, true)
	for _, e := range result.Edges {
		if !e.Directed || e.To != 0 || len(result.Edges) != 8 {
			t.Errorf("%+v", e)
		}
	}
}

func TestRankAndPolychoricCorrelationsSeeThroughDistortion(t *testing.T) {
	d := fixture.Sample(fixture.Random(5), graph.FromParents([][]int{nil, {0}}), make([]int, 2), 20_000)
	truth := stat.Correlation(d.Values[0], d.Values[1], nil)
	for name, c := range map[string]struct {
		distort func(float64) float64
		want    float64
	}{
		"spearman": {math.Exp, 6 / math.Pi * math.Asin(truth/2)}, "copula": {math.Exp, truth},
		"polychoric": {func(x float64) float64 { return min(max(math.Floor(x), -1), 1) }, truth},
	} {
		distorted := d.Shallow()
		for v, column := range d.Values {
			distorted.Values[v] = make([]float64, len(column))
			for row, x := range column {
				distorted.Values[v][row] = c.distort(x)
			}
		}
		p := &Problem{Context: t.Context(), Sample: distorted.Weigh(nil), Correlation: name}
		if got := p.Moments().Correlation.At(0, 1); math.Abs(got-c.want) > 0.012 {
			t.Errorf("%s: %g, want %g", name, got, c.want)
		}
	}
}
