package infer_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/graph"
	"edgewise/core/infer"
	"edgewise/core/internal/fixture"
	"edgewise/core/model"
	"edgewise/core/stats"
)

// randomCase is discrete, Gaussian or mixed, by turns.
func randomCase(seed int, dag func(*rand.Rand, int) *graph.Graph) (*model.Model, infer.Question) {
	random := fixture.Random(seed)
	levels := make([]int, 2+random.IntN(5))
	for v := range levels {
		if seed%4 < 2 || seed%4 == 2 && random.IntN(2) == 0 {
			levels[v] = 1 + random.IntN(3)
		}
	}
	m := fixture.Model(random, dag(random, len(levels)), levels, 0.3*float64(seed%2))
	q := infer.Question{Given: map[int]float64{}, Do: map[int]float64{}, Soft: map[int][]float64{}, Seed: uint64(seed), Samples: 20_000}
	var free []int
	for v, count := range levels {
		value := random.NormFloat64()
		if count > 0 {
			value = float64(random.IntN(count))
		}
		switch kind := random.IntN(9); {
		case kind < 2:
			q.Given[v] = value
		case kind == 2:
			q.Do[v] = value
		case kind == 3 && count > 0:
			q.Soft[v] = []float64{0.8, 0.3, 0}[:count]
		case len(free) == 0 || (levels[free[0]] > 0) == (count > 0):
			free = append(free, v)
		}
	}
	if seed%3 == 0 && len(free) > 1 {
		slices.Reverse(free)
		q.Targets, q.Joint = free[:min(len(free), 3)], true
	}
	return m, q
}

func anyDAG(random *rand.Rand, n int) *graph.Graph { return fixture.DAG(random, n, 0.5) }

func polytree(random *rand.Rand, n int) *graph.Graph {
	g := graph.New(n)
	for v := 1; v < n; v++ {
		if u, way := random.IntN(v), random.IntN(5); way < 2 {
			g.AddArc(u, v)
		} else if way < 4 {
			g.AddArc(v, u)
		}
	}
	return g
}

func TestExactMethodsAgreeWithBruteForce(t *testing.T) {
	impossible := 0
	for seed := range 600 {
		for method, dag := range map[string]func(*rand.Rand, int) *graph.Graph{"jt": anyDAG, "ve": anyDAG, "pearl": polytree} {
			m, q := randomCase(seed, dag)
			if q.Method = method; method == "pearl" && (seed%4 >= 2 || q.Joint) {
				continue
			}
			a, err := infer.NewNetwork(m).Ask(t.Context(), q)
			if _, total := enumerate(m, q); total == 0 {
				if impossible++; err == nil || !strings.Contains(err.Error(), "impossible: the model gives no chance to ") {
					t.Fatalf("seed %d, %s: %v", seed, method, err)
				}
			} else if err != nil {
				t.Fatalf("seed %d, %s: %v", seed, method, err)
			} else if most, _ := worst(m, q, a); !(most < 1e-9) {
				t.Fatalf("seed %d, %s: off by %g", seed, method, most)
			}
		}
	}
	if impossible < 20 {
		t.Error("few cases were impossible:", impossible)
	}
}

func TestTheExplanationIsTheBestWorld(t *testing.T) {
	for seed := range 200 {
		m, q := randomCase(seed, anyDAG)
		q.Explain = true
		worlds, total := enumerate(m, q)
		if total == 0 {
			continue
		}
		best := slices.MaxFunc(worlds, func(a, b world) int { return cmp.Compare(a.weight, b.weight) })
		a, err := infer.NewNetwork(m).Ask(t.Context(), q)
		if err != nil || math.Abs(a.LogExplanation-math.Log(best.weight/total)) > 1e-9 || !floats.EqualApprox(a.Explanation, best.values, 1e-9) {
			t.Fatalf("seed %d: %v, %v; want %v", seed, a, err, best.values)
		}
	}
}

func TestSamplersAreWithinTheirStandardErrors(t *testing.T) {
	for _, method := range []string{"logic", "lw", "importance", "gibbs"} {
		answered := 0
		for seed := range 48 {
			m, q := randomCase(seed, anyDAG)
			q.Method = method
			a, err := infer.NewNetwork(m).Ask(t.Context(), q)
			if _, total := enumerate(m, q); err != nil && (total == 0 || method == "logic") {
				continue
			} else if err != nil || total == 0 {
				t.Fatalf("seed %d, %s: %v", seed, method, err)
			}
			if most, standardised := worst(m, q, a); !(most < 0.4 && standardised < 5) {
				t.Errorf("seed %d, %s: off by %g, or %g standard errors", seed, method, most, standardised)
			}
			answered++
		}
		if answered < 25 {
			t.Error(method, answered)
		}
	}
}

func binary(name string, parents []int, table ...float64) model.Node {
	return model.Node{Variable: model.Variable{Name: name, Levels: []string{"no", "yes"}}, Parents: parents, Table: table}
}

func TestSamplersFindARareCauseBehindDeterministicTables(t *testing.T) {
	m := &model.Model{Nodes: []model.Node{
		binary("cause", nil, 1-1e-7, 1e-7), binary("copy", []int{0}, 1, 0, 0, 1), binary("again", []int{1}, 1, 0, 0, 1), binary("sign", []int{2}, 1-1e-7, 1e-7, 0, 1),
	}}
	for _, method := range []string{"importance", "gibbs"} {
		a, err := infer.NewNetwork(m).Ask(t.Context(), infer.Question{Given: map[int]float64{3: 1}, Targets: []int{0}, Method: method, Samples: 50_000})
		if err != nil || math.Abs(a.Posteriors[0].Probabilities[1]-0.5) > 0.03 {
			t.Error(method, a, err)
		}
	}
}

// Half the signs favour each level by a factor that floating point cannot hold.
func TestMuchEvidenceDoesNotUnderflow(t *testing.T) {
	m, given := &model.Model{Nodes: []model.Node{binary("a", nil, 0.3, 0.7), binary("b", []int{0}, 1, 0, 0, 1)}}, map[int]float64{}
	for v := 2; v < 1002; v++ {
		m.Nodes, given[v] = append(m.Nodes, binary("sign", []int{v / 502}, 0.99, 0.01, 0.01, 0.99)), float64(v/502)
	}
	for _, method := range []string{"jt", "ve", "pearl"} {
		a, err := infer.NewNetwork(m).Ask(t.Context(), infer.Question{Given: given, Targets: []int{0}, Method: method})
		if err != nil || math.Abs(a.Posteriors[0].Probabilities[1]-0.7) > 1e-9 || math.Abs(a.LogEvidence-500*math.Log(0.0099)) > 1e-6 {
			t.Error(method, a, err)
		}
	}
}

func TestRevisedTablesHoldTogether(t *testing.T) {
	m := fixture.Model(fixture.Random(1), fixture.DAG(fixture.Random(1), 4, 1), []int{2, 3, 2, 2}, 0)
	revised := map[int][]float64{0: {0.9, 0.1}, 1: {0.2, 0, 0.8}}
	a, err := infer.NewNetwork(m).Ask(t.Context(), infer.Question{Revised: revised, Given: map[int]float64{3: 1}})
	for v, table := range revised {
		if err != nil || !floats.EqualApprox(a.Posteriors[v].Probabilities, table, 1e-8) {
			t.Fatal(a, err)
		}
	}
}

func TestImpossibleEvidenceIsNamedWithoutTheRest(t *testing.T) {
	m := &model.Model{Nodes: []model.Node{binary("a", nil, 0.5, 0.5), binary("b", nil, 0.5, 0.5), binary("c", []int{0}, 1, 0, 0, 1), binary("d", []int{1}, 0.5, 0.5, 0.2, 0.8)}}
	for _, method := range infer.Methods {
		_, err := infer.NewNetwork(m).Ask(t.Context(), infer.Question{Given: map[int]float64{0: 0, 2: 1, 3: 1}, Method: method.Name})
		if err == nil || !strings.HasSuffix(err.Error(), "no chance to a=no with c=yes") {
			t.Error(method.Name, err)
		}
	}
}

func TestAMarkovNetworkAgreesWithBruteForce(t *testing.T) {
	for seed := range 40 {
		random := fixture.Random(seed)
		m := fixture.Model(random, graph.New(6), []int{2, 3, 2, 2, 3, 2}, 0)
		m.Undirected = true
		for range 6 {
			f := model.Factor{Nodes: random.Perm(6)[:1+random.IntN(3)]}
			for range int(m.Cells(f.Nodes)) {
				f.Values = append(f.Values, random.ExpFloat64()*math.Pow(1e20, float64(seed%3-1)))
			}
			m.Factors = append(m.Factors, f)
		}
		q := infer.Question{Given: map[int]float64{1: 2}}
		n, err := infer.Compile(t.Context(), m)
		if err != nil {
			t.Fatal(err)
		}
		if a, err := n.Ask(t.Context(), q); err != nil {
			t.Fatal(err)
		} else if most, _ := worst(m, q, a); !(most < 1e-9) {
			t.Fatalf("seed %d: off by %g", seed, most)
		}
	}
}

func TestADenseNetworkIsAnsweredInPartsOrBySampling(t *testing.T) {
	const side = 60
	dag := graph.New(side + side*(side-1)/2)
	next, given := side, map[int]float64{}
	for pair := range graph.Subsets(stats.Sequence(0, side), 2) {
		dag.AddArc(pair[0], next)
		dag.AddArc(pair[1], next)
		given[next] = 0
		next++
	}
	m := fixture.Model(fixture.Random(1), dag, slices.Repeat([]int{2}, dag.Len()), 0)
	if a, err := infer.NewNetwork(m).Ask(t.Context(), infer.Question{}); err != nil || a.Method != "jt" || math.Abs(a.Posteriors[0].Probabilities[0]-m.Nodes[0].Table[0]) > 1e-12 {
		t.Error(err)
	}
	for v := side; v < dag.Len(); v++ {
		m.Nodes[v].Table = []float64{0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.501, 0.499}
	}
	if a, err := infer.NewNetwork(m).Ask(t.Context(), infer.Question{Given: given, Targets: []int{0}, Samples: 2000}); err != nil || a.Method != "importance" || len(a.Notices) != 1 {
		t.Error(a, err)
	}
}

func TestPredictionsAreQueriesOfEachRow(t *testing.T) {
	for seed := range 60 {
		m, _ := randomCase(seed, anyDAG)
		n, random := infer.NewNetwork(m), fixture.Random(seed)
		d := n.NewTable(12)
		n.Draw(d, nil, rand.NewPCG(1, 2))
		d, target := fixture.Holes(random, d, 0.3), random.IntN(len(m.Nodes))
		predictions, err := n.Predict(t.Context(), d, target)
		if err != nil {
			t.Fatal(seed, err)
		}
		for row, p := range predictions {
			q := infer.Question{Given: map[int]float64{}}
			for v := range m.Nodes {
				if v != target && !d.Missing(v, int32(row)) {
					q.Given[v] = d.Cell(v, int32(row))
				}
			}
			_, total := enumerate(m, q)
			if most, _ := worst(m, q, &infer.Answer{Posteriors: []infer.Posterior{p}, LogEvidence: math.Log(total)}); !(most < 1e-9) {
				t.Fatalf("seed %d, row %d: off by %g", seed, row, most)
			}
		}
	}
}
