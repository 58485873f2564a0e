package bn

import (
	"cmp"
	"container/heap"
	"slices"

	"edgewise/core/graph"
)

// operator inserts or deletes the edge x → y in an equivalence class, with the
// clique of y's neighbours that become its parents (Chickering 2002).
type operator struct {
	x, y   int
	clique []int
	gain   float32
}

// equivalenceSearch holds a class, and one of its DAGs.
type equivalenceSearch struct {
	*families
	class, dag *graph.Graph
	score      float64
}

// GES is greedy equivalence search (Chickering 2002): it inserts the best edge
// until none gains, deletes likewise, and repeats. Where knowledge, interventions
// or the score tell equivalent DAGs apart, turning single arcs can gain too.
func (p *Problem) GES() Result {
	s := &equivalenceSearch{families: p.newFamilies(), score: impossible}
	s.adopt(p.Knowledge.required)
	for last := impossible; s.score > last && !p.stopped(); {
		last = s.score
		for s.step(s.insertions, s.insert) {
		}
		for s.step(s.deletions, s.delete) {
		}
		if s.score == last {
			s.adopt(p.newClimber(s.dag).climb(0).dag)
		}
	}
	return p.result(s.dag)
}

// adopt moves to a DAG's class, if the DAG obeys the constraints and scores better.
func (s *equivalenceSearch) adopt(dag *graph.Graph) bool {
	total := 0.0
	for v, parents := range dag.Parents {
		if len(parents) > s.MaxParents || slices.ContainsFunc(parents, func(u int) bool { return !s.Knowledge.Allows(u, v) }) {
			return false
		}
		total += s.of(0, v, parents).score
	}
	if total <= s.score+s.tolerance {
		return false
	}
	s.dag, s.score, s.class = dag, total, graph.New(s.n, s.result(dag).Edges...)
	return true
}

// step applies the best valid operator, and reports whether there was one.
func (s *equivalenceSearch) step(list func(worker, y int, clique []int) []operator, apply func(operator) *graph.Graph) bool {
	byNode := make([][]operator, s.n)
	s.each(s.n, func(worker, y int) {
		s.cliques(nil, s.class.Neighbours[y], func(clique []int) { byNode[y] = append(byNode[y], list(worker, y, clique)...) })
	})
	queue := &operatorQueue{slices.Concat(byNode...), s.rank}
	for heap.Init(queue); queue.Len() > 0 && !s.stopped(); heap.Pop(queue) {
		if changed := apply(queue.operators[0]); changed != nil {
			edges := changed.Edges()
			if _, cycle := changed.Order(); cycle == nil && graph.Extend(s.n, edges) && s.adopt(graph.Member(s.n, edges)) {
				return true
			}
		}
	}
	return false
}

// operatorQueue is a heap, as the best few operators are often invalid and the rest never looked at.
type operatorQueue struct {
	operators []operator
	rank      []int
}

func (q *operatorQueue) Len() int { return len(q.operators) }
func (q *operatorQueue) Swap(i, j int) {
	q.operators[i], q.operators[j] = q.operators[j], q.operators[i]
}
func (q *operatorQueue) Push(o any) { q.operators = append(q.operators, o.(operator)) }

func (q *operatorQueue) Pop() any {
	q.operators = q.operators[:len(q.operators)-1]
	return nil
}

func (q *operatorQueue) Less(i, j int) bool {
	a, b := &q.operators[i], &q.operators[j]
	return a.gain > b.gain || a.gain == b.gain && cmp.Or(q.rank[a.x]-q.rank[b.x], q.rank[a.y]-q.rank[b.y]) < 0
}

// cliques visits every clique that extends one with some of the other nodes.
func (s *equivalenceSearch) cliques(clique, others []int, visit func([]int)) {
	visit(clique)
	for i, v := range others {
		if larger := graph.With(clique, v); s.class.IsClique(larger) && !s.stopped() {
			s.cliques(larger, others[i+1:], visit)
		}
	}
}

func (s *equivalenceSearch) withClique(worker, y int, clique []int) *family {
	return s.of(worker, y, slices.Sorted(slices.Values(slices.Concat(s.class.Parents[y], clique))))
}

func (s *equivalenceSearch) insertions(worker, y int, clique []int) (operators []operator) {
	for _, next := range s.withClique(worker, y, clique).grow {
		x := int(next.node)
		leftOut := func(v int) bool { return !slices.Contains(clique, v) && s.class.Adjacent(v, x) }
		if !s.class.Adjacent(x, y) && !slices.ContainsFunc(s.class.Neighbours[y], leftOut) {
			operators = append(operators, operator{x, y, clique, next.gain})
		}
	}
	return operators
}

// insert is valid if the clique blocks every path from y to x that could be directed.
func (s *equivalenceSearch) insert(o operator) *graph.Graph {
	seen := graph.NewBits(s.n)
	for queue := []int{o.y}; len(queue) > 0; queue = queue[1:] {
		if v := queue[0]; v == o.x {
			return nil
		} else if !seen.Has(v) && !slices.Contains(o.clique, v) {
			seen.Add(v)
			queue = append(append(queue, s.class.Children[v]...), s.class.Neighbours[v]...)
		}
	}
	changed := s.class.Clone()
	for _, v := range o.clique {
		if !s.class.Adjacent(v, o.x) {
			changed.AddArc(v, o.y)
		}
	}
	changed.AddArc(o.x, o.y)
	return changed
}

func (s *equivalenceSearch) deletions(worker, y int, clique []int) (operators []operator) {
	f := s.withClique(worker, y, clique)
	for _, x := range f.parents {
		apart := func(v int) bool { return v != x && !s.class.Adjacent(v, x) }
		if f.shrink < 0 || s.Knowledge.Requires(x, y) || slices.ContainsFunc(clique, apart) {
			continue
		}
		if gain := s.toggle(worker, y, f, x).score - f.score; gain > s.tolerance {
			operators = append(operators, operator{x, y, clique, float32(gain)})
		}
	}
	return operators
}

// delete makes colliders of the common neighbours that are not in the clique.
func (s *equivalenceSearch) delete(o operator) *graph.Graph {
	changed := s.class.Clone()
	changed.Remove(o.x, o.y)
	for _, v := range s.class.Neighbours[o.y] {
		if v != o.x && s.class.Adjacent(v, o.x) && !slices.Contains(o.clique, v) {
			if changed.AddArc(o.y, v); s.class.HasUndirected(o.x, v) {
				changed.AddArc(o.x, v)
			}
		}
	}
	return changed
}
