package bn

import (
	"cmp"
	"slices"

	"edgewise/core/graph"
)

// MMHC is max-min hill climbing (Tsamardinos, Brown and Aliferis 2006): tests
// find the skeleton, and tabu search picks the arcs within it.
func (p *Problem) MMHC(patience int) Result {
	s := p.maxMinSkeleton()
	return p.restrict(s.joined).Tabu(patience)
}

func (p *Problem) maxMinSkeleton() *skeleton {
	lists := make([][]int, p.n)
	p.each(p.n, func(worker, x int) { lists[x] = p.maxMin(worker, x) })
	s := p.newSkeleton(lists)
	s.thin(1)
	return s
}

// maxMin gathers x's possible neighbours. Next comes the node whose weakest
// dependence, given any subset of those gathered, is strongest.
func (p *Problem) maxMin(worker, x int) (members []int) {
	nodes, weakest := p.joinable(x), map[int]candidate{}
	condition := func(given []int) {
		for i, outcome := range p.test(worker, x, given, nodes) {
			if old, seen := weakest[nodes[i]]; !seen || outcome.DF > 0 && outcome.Evidence() < old.Evidence() {
				weakest[nodes[i]] = candidate{nodes[i], outcome}
			}
		}
		nodes = slices.DeleteFunc(nodes, func(y int) bool { return weakest[y].P > p.Alpha })
	}
	for condition(nil); len(nodes) > 0; {
		next := slices.MaxFunc(nodes, func(a, b int) int { return p.compare(weakest[a], weakest[b], candidate.Evidence) })
		nodes = graph.Without(nodes, next)
		for size := range min(p.MaxGiven, len(members)+1) {
			if p.tooMany(len(members), size) {
				break
			}
			for others := range graph.Subsets(members, size) {
				if len(nodes) == 0 || p.stopped() {
					return append(members, next)
				}
				if given := graph.With(others, next); p.affords(given) {
					condition(given)
				}
			}
		}
		members = graph.With(members, next)
	}
	return members
}

// SparseCandidate alternates two steps until the score stands (Friedman,
// Nachman and Pe'er 1999). Each node's candidates become its parents and the
// nodes that would gain most, so many in all and at least one; tabu search then runs within them.
func (p *Problem) SparseCandidate(count, patience int) Result {
	free := p.newClimber(p.Knowledge.required)
	for last := impossible; !p.stopped() && free.total() > last+p.tolerance; {
		last = free.total()
		candidates := make([][]int, p.n)
		for v, row := range free.rows {
			others := slices.DeleteFunc(slices.Collect(p.allowed[v].All()), func(u int) bool { return free.dag.HasArc(u, v) })
			slices.SortFunc(others, func(a, b int) int {
				return cmp.Or(cmp.Compare(float32(row.toggle[b]), float32(row.toggle[a])), p.rank[a]-p.rank[b])
			})
			candidates[v] = slices.Concat(free.dag.Parents[v], others)
			candidates[v] = candidates[v][:min(len(candidates[v]), max(count, len(free.dag.Parents[v])+1))]
		}
		narrow := p.restrict(func(u, v int) bool { return slices.Contains(candidates[v], u) })
		free = p.newClimber(narrow.newClimber(free.dag).tabu(patience).dag)
	}
	return p.result(free.dag)
}
