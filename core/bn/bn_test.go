package bn_test

import (
	"context"
	"math"
	"reflect"
	"slices"
	"testing"

	"edgewise/core/bn"
	"edgewise/core/citest"
	"edgewise/core/graph"
	"edgewise/core/internal/fixture"
	"edgewise/core/score"
	"edgewise/core/stats"
)

type learner func(*bn.Problem) bn.Result

var (
	searches = map[string]learner{
		"hc":               func(p *bn.Problem) bn.Result { return p.HillClimb(5, 5) },
		"tabu":             func(p *bn.Problem) bn.Result { return p.Tabu(30) },
		"order":            func(p *bn.Problem) bn.Result { return p.Order(40) },
		"ges":              (*bn.Problem).GES,
		"genetic":          func(p *bn.Problem) bn.Result { return p.Genetic(12, 20) },
		"exact":            (*bn.Problem).Exact,
		"chow-liu":         (*bn.Problem).ChowLiu,
		"mmhc":             func(p *bn.Problem) bn.Result { return p.MMHC(30) },
		"sparse-candidate": func(p *bn.Problem) bn.Result { return p.SparseCandidate(5, 30) },
	}
	constraints = map[string]learner{
		"pc":         (*bn.Problem).PC,
		"gs":         (*bn.Problem).GrowShrink,
		"iamb":       func(p *bn.Problem) bn.Result { return p.IAMB(false) },
		"inter-iamb": func(p *bn.Problem) bn.Result { return p.IAMB(true) },
		"iamb-fdr":   (*bn.Problem).IAMBFDR,
	}
)

func setup(t *testing.T, d *stats.Data, beliefs bn.Beliefs) bn.Setup {
	t.Helper()
	knowledge, err := bn.NewKnowledge(d, fixture.Names(len(d.Levels)), beliefs)
	if err != nil {
		t.Fatal(err)
	}
	sample := d.Weigh(nil)
	return bn.Setup{
		Knowledge: knowledge, Rows: d.Rows, Levels: d.Levels, NewScorer: score.Factory(sample, score.Options{Name: "bic", Penalty: 1}), Alpha: 0.05, MaxGiven: -1, Workers: 1,
		NewTester: func() citest.Tester { return citest.New(t.Context(), sample, citest.Options{Name: "lr"}) },
	}
}

func total(s bn.Setup, dag *graph.Graph) (sum float64) {
	scorer := s.NewScorer()
	for v, parents := range dag.Parents {
		sum += scorer.Family(v, parents, nil, nil, nil)
	}
	return sum
}

func randomData(seed, nodes, rows int) *stats.Data {
	random, levels := fixture.Random(seed), make([]int, nodes)
	for v := range levels {
		levels[v] = []int{0, 2 + v%2, 3 * (v % 2)}[seed%3] // continuous, discrete or mixed
	}
	return fixture.Sample(random, fixture.DAG(random, nodes, 3/float64(nodes+2)), levels, rows)
}

func sameClass(n int, a, b []graph.Edge) bool {
	return slices.Equal(graph.New(n, a...).Edges(), graph.New(n, b...).Edges())
}

// oracle answers by d-separation.
type oracle struct{ dag *graph.Graph }

func (o oracle) Test(x int, given, candidates []int, out []citest.Outcome) {
	for i, y := range candidates {
		if out[i] = (citest.Outcome{DF: 1}); o.dag.Connection(x, y, given) == nil {
			out[i].P = 1
		}
	}
}

func TestConstraintLearnersRecoverTheClassFromAnOracle(t *testing.T) {
	random := fixture.Random(1)
	for trial := range 120 {
		dag := fixture.DAG(random, 9, 0.1+0.3*random.Float64())
		s := setup(t, &stats.Data{Levels: make([]int, 9)}, bn.Beliefs{})
		s.Seed, s.NewTester = uint64(trial), func() citest.Tester { return oracle{dag} }
		for name, learn := range constraints {
			if got := learn(bn.New(t.Context(), s)); !sameClass(9, got.Edges, graph.Class(dag, nil)) || got.Conflicts != nil {
				t.Fatalf("%s on %v gives %v", name, dag.Edges(), got)
			}
		}
	}
}

func TestConflictingCollidersAreReportedAndLeftUndirected(t *testing.T) {
	// With their common cause 4 hidden, 1 and 2 each look like a collider.
	s := setup(t, &stats.Data{Levels: make([]int, 4)}, bn.Beliefs{})
	s.NewTester = func() citest.Tester { return oracle{graph.FromParents([][]int{nil, {0, 4}, {3, 4}, nil, nil})} }
	got := bn.New(t.Context(), s).PC()
	if want := []graph.Edge{{From: 1, To: 2}}; !slices.Equal(got.Conflicts, want) || !sameClass(4, got.Edges, append(want, graph.FromParents([][]int{nil, {0}, {3}, nil}).Edges()...)) {
		t.Errorf("%+v", got)
	}
}

func lawful(s bn.Setup, dag *graph.Graph) bool {
	for u := range dag.Len() {
		for v := range dag.Len() {
			if dag.HasArc(u, v) && !s.Knowledge.Allows(u, v) || s.Knowledge.Requires(u, v) && !dag.HasArc(u, v) {
				return false
			}
		}
	}
	return true
}

func TestExactLearnersMatchBruteForce(t *testing.T) {
	for seed := range 18 {
		beliefs := bn.Beliefs{}
		if seed%2 == 1 {
			beliefs = bn.Beliefs{Required: []graph.Edge{{From: 1, To: 0, Directed: true}}, Forbidden: []graph.Edge{{From: 3, To: 2, Directed: true}}}
		}
		s := setup(t, randomData(seed, 4, 40+400*(seed/12)), beliefs)
		best, bestTree, scores := math.Inf(-1), math.Inf(-1), map[*graph.Graph]float64{}
		for dag := range fixture.AllDAGs(4) {
			if !lawful(s, dag) {
				continue
			}
			scores[dag] = total(s, dag)
			if best = max(best, scores[dag]); !slices.ContainsFunc(dag.Parents, func(p []int) bool { return len(p) > 1 }) {
				bestTree = max(bestTree, scores[dag])
			}
		}
		for name, want := range map[string]float64{"exact": best, "order": best, "chow-liu": bestTree} {
			if got := total(s, graph.Member(4, searches[name](bn.New(t.Context(), s)).Edges)); math.Abs(got-want) > 1e-6 {
				t.Errorf("seed %d: %s scores %g, want %g", seed, name, got, want)
			}
		}
		got, err := bn.New(t.Context(), s).Posterior()
		if err != nil {
			t.Fatal(err)
		}
		for pair := range 16 {
			u, v, with, all := pair/4, pair%4, 0.0, 0.0
			for dag, value := range scores {
				if all += math.Exp(value - best); dag.HasArc(u, v) {
					with += math.Exp(value - best)
				}
			}
			if math.Abs(got.Posterior[u][v]-with/all) > 1e-9 {
				t.Errorf("seed %d: P(%d → %d) = %g, want %g", seed, u, v, got.Posterior[u][v], with/all)
			}
		}
	}
}

func TestSearchesAgainstTheOptimum(t *testing.T) {
	gaps := map[string]float64{}
	for seed := range 18 {
		s := setup(t, randomData(seed, 9, 500), bn.Beliefs{})
		scoreOf := func(name string, s bn.Setup) float64 {
			return total(s, graph.Member(9, searches[name](bn.New(t.Context(), s)).Edges))
		}
		best := scoreOf("exact", s)
		for name := range searches {
			gap := best - scoreOf(name, s)
			if gaps[name] += gap / 18; gap < -1e-6 {
				t.Errorf("seed %d: %s beats the optimum by %g", seed, name, -gap)
			}
		}
		if s.MaxParents = 1; math.Abs(scoreOf("chow-liu", s)-scoreOf("exact", s)) > 1e-6 {
			t.Errorf("seed %d: chow-liu misses the best forest", seed)
		}
	}
	for name, most := range map[string]float64{"order": 0.1, "genetic": 1, "ges": 4, "tabu": 4, "hc": 4, "sparse-candidate": 8, "mmhc": 40} {
		if gaps[name] > most {
			t.Errorf("%s falls %.2f short on average", name, gaps[name])
		}
	}
}

func TestHillClimbingEndsAtALocalOptimumPast64Nodes(t *testing.T) {
	const n = 70
	s := setup(t, randomData(0, n, 300), bn.Beliefs{})
	dag, scorer := graph.Member(n, bn.New(t.Context(), s).HillClimb(0, 1).Edges), s.NewScorer()
	for pair := range n * n {
		u, v, changed := pair/n, pair%n, dag.Clone()
		if dag.HasArc(u, v) {
			changed.Remove(u, v)
		} else {
			changed.AddArc(u, v)
		}
		gain := 0.0
		if _, cycle := changed.Order(); cycle != nil {
			continue
		}
		for _, w := range []int{u, v} {
			gain += scorer.Family(w, changed.Parents[w], nil, nil, nil) - scorer.Family(w, dag.Parents[w], nil, nil, nil)
		}
		if gain > 1e-6 {
			t.Fatalf("changing %d → %d gains %g", u, v, gain)
		}
	}
}

func TestEveryLearnerObeysKnowledgeWhateverTheWorkers(t *testing.T) {
	const n = 10
	for seed := range 15 {
		d, random := randomData(seed, n, 300), fixture.Random(100+seed)
		beliefs := bn.Beliefs{Tiers: map[int]int{1: 0, 3: 0, 4: 1, 6: 1}, Required: []graph.Edge{{From: 9, To: 2, Directed: true}, {From: 2, To: 8, Directed: true}}}
		for range 12 {
			beliefs.Forbidden = append(beliefs.Forbidden, graph.Edge{From: random.IntN(8), To: random.IntN(8), Directed: true})
		}
		s := setup(t, d, beliefs)
		s.Seed, s.MaxParents, s.Isolated = uint64(seed), 2, []int{5}
		for _, family := range []map[string]learner{searches, constraints} {
			for name, learn := range family {
				s.Workers = 1
				got := learn(bn.New(t.Context(), s))
				dag := graph.Member(n, got.Edges)
				_, cycle := dag.Order()
				loose := slices.ContainsFunc(got.Edges, func(e graph.Edge) bool { return !e.Directed && s.Knowledge.Dictates(e.From, e.To) })
				crowded := searches[name] != nil && slices.ContainsFunc(dag.Parents, func(p []int) bool { return len(p) > 2 })
				if cycle != nil || !lawful(s, dag) || loose || crowded || dag.Degree(5) > 0 {
					t.Errorf("seed %d: %s gives %v", seed, name, got.Edges)
				}
				if s.Workers = 3; !reflect.DeepEqual(got, learn(bn.New(t.Context(), s))) {
					t.Errorf("seed %d: %s depends on the workers", seed, name)
				}
			}
		}
	}
}

func TestAPriorTipsTheBalanceInEveryLearner(t *testing.T) {
	d := fixture.Sample(fixture.Random(3), graph.New(3), make([]int, 3), 200)
	favoured := graph.Edge{From: 2, To: 0, Directed: true}
	for _, family := range []map[string]learner{searches, constraints} {
		for name, learn := range family {
			without := learn(bn.New(t.Context(), setup(t, d, bn.Beliefs{}))).Edges
			with := learn(bn.New(t.Context(), setup(t, d, bn.Beliefs{Priors: map[graph.Edge]float64{favoured: 0.999}}))).Edges
			if len(without) != 0 || len(with) != 1 || with[0].Pair() != favoured.Pair() || searches[name] != nil && with[0] != favoured {
				t.Errorf("%s: %v, then %v", name, without, with)
			}
		}
	}
}

// fuse ends a context after so many scores.
type fuse struct {
	score.Scorer
	left   *int
	cancel context.CancelFunc
}

func (f fuse) Family(v int, parents, candidates []int, add, drop []float64) float64 {
	if *f.left--; *f.left == 0 {
		f.cancel()
	}
	return f.Scorer.Family(v, parents, candidates, add, drop)
}

func TestSearchesStopSoonWheneverTheyAreCancelled(t *testing.T) {
	for name, learn := range searches {
		for _, after := range []int{1, 5, 15, 25, 40, 90, 200} {
			ctx, cancel := context.WithCancel(t.Context())
			s, left := setup(t, randomData(0, 12, 200), bn.Beliefs{}), after
			plain := s.NewScorer
			s.NewScorer = func() score.Scorer { return fuse{plain(), &left, cancel} }
			if learn(bn.New(ctx, s)); left < -100 {
				t.Errorf("%s scored %d families after it was cancelled", name, -left)
			}
			cancel()
		}
	}
}
