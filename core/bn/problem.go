// Package bn learns the structure of Bayesian networks.
package bn

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"edgewise/core/citest"
	"edgewise/core/graph"
	"edgewise/core/parallel"
	"edgewise/core/score"
)

// Setup is what a learner works from. It needs a scorer, a tester or both.
type Setup struct {
	Knowledge *Knowledge
	Isolated  []int // nodes that get no edges but the required ones
	Rows      int
	Levels    []int // of the variables; 0 for a continuous one

	NewScorer  func() score.Scorer
	MaxParents int // 0 for no limit

	NewTester func() citest.Tester
	Alpha     float64
	MaxGiven  int // negative for no limit

	Seed    uint64 // decides ties and random moves
	Workers int    // never changes the result
}

// Result is an equivalence class, whose pairs From → To form one of its DAGs.
type Result struct {
	Edges     []graph.Edge
	Conflicts []graph.Edge // whose directions the tests disagree on
	Crowded   []bool       // the nodes with too many neighbours to test given every set of them
	Posterior [][]float64  // P(u → v), from the learner of that name
}

// Problem is one run of a learner. Its methods are the learners.
type Problem struct {
	Setup
	ctx       context.Context
	n         int
	allowed   []graph.Bits // each node's candidate parents
	rank      []int        // the node order that breaks ties
	tolerance float64      // score differences below it are rounding
	scorers   parallel.Local[*scorer]
	testers   parallel.Local[citest.Tester]
}

// New prepares a run. Once the context ends, learners return early with results that mean nothing.
func New(ctx context.Context, setup Setup) *Problem {
	p := &Problem{Setup: setup, ctx: ctx, n: len(setup.Knowledge.allowed), allowed: setup.Knowledge.allowed}
	p.rank, p.tolerance = p.random(0).Perm(p.n), 1e-9*float64(setup.Rows)
	if p.MaxParents == 0 {
		p.MaxParents = p.n
	}
	if p.MaxGiven < 0 {
		p.MaxGiven = p.n
	}
	p.scorers = parallel.NewLocal(p.Workers, func() *scorer { return &scorer{base: setup.NewScorer(), logOdds: setup.Knowledge.logOdds} })
	p.testers = parallel.NewLocal(p.Workers, setup.NewTester)
	if setup.Isolated != nil {
		isolated := graph.NewBits(p.n)
		for _, v := range setup.Isolated {
			isolated.Add(v)
		}
		p = p.restrict(func(u, v int) bool { return !isolated.Has(u) && !isolated.Has(v) })
	}
	return p
}

// restrict returns the problem with only some of its candidate arcs u → v.
func (p *Problem) restrict(keep func(u, v int) bool) *Problem {
	narrow := *p
	narrow.allowed = graph.NewBitRows(p.n, p.n)
	for v, parents := range p.allowed {
		for u := range parents.All() {
			if keep(u, v) {
				narrow.allowed[v].Add(u)
			}
		}
	}
	return &narrow
}

// random returns one of the problem's independent streams.
func (p *Problem) random(stream int) *rand.Rand {
	return rand.New(rand.NewPCG(p.Seed, mix(uint64(stream))))
}

// mix scrambles a number, as SplitMix64 does.
func mix(x uint64) uint64 {
	x += 0x9E3779B97F4A7C15
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}

func (p *Problem) stopped() bool { return p.ctx.Err() != nil }

// each spreads work over the workers. It may stop early, as the learner's caller will see from the context.
func (p *Problem) each(n int, work func(worker, index int)) {
	_ = parallel.For(p.ctx, p.Workers, n, work)
}

func (p *Problem) result(dag *graph.Graph) Result {
	return Result{Edges: graph.Class(dag, p.Knowledge.identifies)}
}

// improve makes a series of tries, each from the best state so far. Workers run
// ahead on the guess that a try will fail, so the outcome is that of one worker.
func improve[State interface{ total() float64 }](p *Problem, best State, tries int, try func(worker, index int, from State) State) State {
	for next := 0; next < tries && !p.stopped(); {
		found := make([]State, max(p.Workers, 1))
		at := slices.Repeat([]int{tries}, len(found))
		round, stop := context.WithCancel(p.ctx)
		_ = parallel.For(round, p.Workers, tries-next, func(worker, offset int) {
			if state := try(worker, next+offset, best); state.total() > best.total()+p.tolerance {
				found[worker], at[worker] = state, next+offset
				stop()
			}
		})
		stop()
		if next = slices.Min(at) + 1; next <= tries {
			best = found[slices.Index(at, next-1)]
		}
	}
	return best
}

// scorer adds the prior to a score, and keeps the buffers of one worker.
type scorer struct {
	base       score.Scorer
	logOdds    []map[int]float64
	candidates []int
	add, drop  []float64
}

var impossible = math.Inf(-1)

// family scores a node with some parents, and fills add for the candidates and drop for the parents.
func (s *scorer) family(v int, parents, candidates []int, drops bool) float64 {
	s.add, s.drop = slices.Grow(s.add[:0], len(candidates))[:len(candidates)], s.drop[:0]
	if drops {
		s.drop = slices.Grow(s.drop, len(parents))[:len(parents)]
	}
	own := s.base.Family(v, parents, candidates, s.add, s.drop)
	if odds := s.logOdds[v]; odds != nil {
		for i, u := range candidates {
			s.add[i] += odds[u]
		}
		for i, u := range parents {
			if own += odds[u]; drops {
				s.drop[i] -= odds[u]
			}
		}
	}
	return max(own, -1e12) // finite, so that totals can be compared
}

// neighbours scores a family and every legal change of one parent, which it leaves in the scorer.
func (p *Problem) neighbours(s *scorer, v int, parents []int) float64 {
	s.candidates = s.candidates[:0]
	if next := 0; len(parents) < p.MaxParents {
		for u := range p.allowed[v].All() {
			for next < len(parents) && parents[next] < u {
				next++
			}
			if next == len(parents) || parents[next] != u {
				s.candidates = append(s.candidates, u)
			}
		}
	}
	own := s.family(v, parents, s.candidates, true)
	for i, u := range parents {
		if p.Knowledge.Requires(u, v) {
			s.drop[i] = impossible
		}
	}
	return own
}
