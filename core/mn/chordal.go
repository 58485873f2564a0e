// Package mn learns Markov networks: undirected graphs on discrete, continuous or mixed data.
package mn

import (
	"errors"
	"math"
	"slices"

	"edgewise/core/ggm"
	"edgewise/core/graph"
	"edgewise/core/score"
	"edgewise/core/stats"
)

// stepwise is a chordal graph, with what joining each pair is worth given their common neighbours.
type stepwise struct {
	*ggm.Problem
	*graph.Graph
	scorer score.Scorer
	worth  map[[2]int]float64 // of the edges that lose, and the other pairs that would gain
}

// Chordal selects a decomposable model (Deshpande, Garofalakis and Jordan 2001): it adds or drops the best edge that
// leaves the graph chordal, until none gains. Such a change alters one clique, so its gain is that of one arc in a DAG.
func Chordal(p *ggm.Problem, scorer score.Scorer) ([]graph.Edge, error) {
	n := p.Len()
	s := &stepwise{p, graph.New(n), scorer, map[[2]int]float64{}}
	for pair, required := range p.Rules {
		if required {
			s.AddUndirected(pair[0], pair[1])
		}
	}
	if added, _ := s.Triangulate(); slices.ContainsFunc(added, func(e graph.Edge) bool { return !p.Rules.Allows(e.From, e.To) }) {
		return nil, errors.New("the required edges form a cycle whose chord is forbidden; require another chord")
	}
	for v := 0; v < n && p.Context.Err() == nil; v++ {
		for u := range v {
			s.weigh(u, v)
		}
	}
	for refused := map[[2]int]bool{}; p.Context.Err() == nil; {
		pair, found := s.best()
		if !found {
			break
		}
		u, v := pair[0], pair[1]
		switch common := s.common(u, v); {
		case s.HasUndirected(u, v):
			s.Remove(u, v)
			for pair := range refused { // an edge less may have made them lawful
				s.weigh(pair[0], pair[1])
			}
			clear(refused)
		case s.linked(u, v, common):
			refused[pair] = true
			delete(s.worth, pair)
			continue
		default:
			s.AddUndirected(u, v)
		}
		for _, ends := range [][2]int{{u, v}, {v, u}} {
			for _, w := range s.Neighbours[ends[0]] {
				if w != ends[1] {
					s.weigh(w, ends[1])
				}
			}
		}
		s.weigh(u, v)
	}
	return s.Edges(), nil
}

func (s *stepwise) common(u, v int) []int {
	return slices.DeleteFunc(slices.Clone(s.Neighbours[u]), func(w int) bool { return !s.HasUndirected(w, v) })
}

// linked reports whether a path avoids the common neighbours, in which case joining u and v would leave a chordless cycle.
func (s *stepwise) linked(u, v int, common []int) bool {
	seen := graph.NewBits(s.Graph.Len())
	for _, w := range common {
		seen.Add(w)
	}
	for queue := []int{u}; len(queue) > 0 && !seen.Has(v); queue = queue[1:] {
		if !seen.Has(queue[0]) {
			seen.Add(queue[0])
			queue = append(queue, s.Neighbours[queue[0]]...)
		}
	}
	return seen.Has(v)
}

func (s *stepwise) weigh(u, v int) {
	pair, common, levels := graph.Edge{From: u, To: v}.Pair(), s.common(u, v), s.Sample.Levels
	if u, v = pair[0], pair[1]; levels[v] > 0 && levels[u] == 0 {
		u, v = v, u
	}
	gain := []float64{math.Inf(-1)}
	if _, continuous := s.Sample.Split(common); levels[v] == 0 || continuous == nil {
		s.scorer.Family(v, common, []int{u}, gain, nil)
	} else if s.HasUndirected(u, v) { // a discrete pair cannot be judged given a continuous node, so it stays as it is
		gain[0] = math.Inf(1)
	}
	if _, ruled := s.Rules[pair]; ruled || gain[0] <= 0 != s.HasUndirected(u, v) {
		delete(s.worth, pair)
	} else {
		s.worth[pair] = gain[0]
	}
}

// best finds the change of greatest gain. An edge can go only if it lies in a single clique.
func (s *stepwise) best() (best [2]int, found bool) {
	top := float32(1e-9 * s.Rows())
	for pair, worth := range s.worth {
		gain := float32(math.Abs(worth))
		if (gain > top || found && gain == top && slices.Compare(pair[:], best[:]) < 0) && (worth > 0 || s.IsClique(s.common(pair[0], pair[1]))) {
			best, top, found = pair, gain, true
		}
	}
	return best, found
}

// Weigh gives edges their weights: partial correlations on continuous data, and none otherwise.
func Weigh(p *ggm.Problem, edges []graph.Edge) ggm.Result {
	if p.Sample.Kind() == stats.AllContinuous {
		return ggm.Result{Edges: p.Select(edges)}
	}
	weighted := make([]graph.Weighted, len(edges))
	for i, e := range edges {
		weighted[i].Edge = e
	}
	return ggm.Result{Edges: weighted}
}
