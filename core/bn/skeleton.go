package bn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"edgewise/core/citest"
	"edgewise/core/graph"
)

// skeleton is an undirected graph, with the sets that separated its missing edges.
type skeleton struct {
	*Problem
	adjacent   [][]int
	separators map[[2]int]separator // by pair, smaller first; empty sets are left out where marginal
	crowded    []bool               // nodes whose larger sets of neighbours were not tried
	marginal   bool                 // a pair that was never joined was independent outright
}

type separator struct {
	set []int
	p   float64
}

// PC is the stable PC algorithm (Spirtes et al. 2000; Colombo and Maathuis
// 2014): it removes each edge whose ends some set of their neighbours separates.
func (p *Problem) PC() Result { return p.pcSkeleton().orient() }

// Skeleton is PC without the directions.
func (p *Problem) Skeleton() []graph.Edge { return p.pcSkeleton().edges() }

func (p *Problem) pcSkeleton() *skeleton {
	s := p.newSkeleton(p.dependents())
	s.marginal = true
	s.thin(1)
	return s
}

func (s *skeleton) edges() []graph.Edge {
	return (&graph.Graph{Parents: make([][]int, s.n), Neighbours: s.adjacent}).Edges()
}

// joinable lists the nodes that may share an edge with x.
func (p *Problem) joinable(x int) (nodes []int) {
	for y := range p.n {
		if p.allowed[x].Has(y) || p.allowed[y].Has(x) {
			nodes = append(nodes, y)
		}
	}
	return nodes
}

// test tests x against candidates. A pair's prior odds divide its p-value (Genovese et al. 2006).
func (p *Problem) test(worker, x int, given, candidates []int) []citest.Outcome {
	outcomes := make([]citest.Outcome, len(candidates))
	if len(candidates) == 0 {
		return nil
	}
	p.testers[worker]().Test(x, given, candidates, outcomes)
	for i, y := range candidates {
		if into, from := p.Knowledge.logOdds[x], p.Knowledge.logOdds[y]; into != nil || from != nil {
			outcomes[i].P = min(1, outcomes[i].P*math.Exp(-max(into[y], from[x])))
		}
	}
	return outcomes
}

// separates is false where the data cannot tell, as in a table too sparse to have degrees of freedom.
func (p *Problem) separates(o citest.Outcome) bool { return o.DF > 0 && o.P > p.Alpha }

// rowsPerStratum is the least, on average, at which a test that finds nothing is worth believing.
const rowsPerStratum = 5

// affords reports whether there are rows enough to condition on some variables.
func (p *Problem) affords(given []int) bool {
	return p.strata(given) <= max(1, float64(p.Rows)/rowsPerStratum)
}

// strata counts the configurations of the discrete ones among some variables.
func (p *Problem) strata(given []int) float64 {
	count := 1.0
	for _, z := range given {
		count *= float64(max(p.Levels[z], 1))
	}
	return count
}

// tooMany reports whether some nodes have more subsets of a size than are worth
// trying. Hubs of near copies, which no test can part, would otherwise take for ever.
func (p *Problem) tooMany(nodes, size int) bool {
	limit := 200_000.0 // where a test costs no pass over the rows
	if slices.Max(p.Levels) > 0 {
		limit = 2000
	}
	return size > 1 && nodes > size && combin.GeneralizedBinomial(float64(nodes), float64(min(size, nodes/2))) > limit
}

// dependents lists, for each node, those that it depends on outright.
func (p *Problem) dependents() [][]int {
	adjacent := make([][]int, p.n)
	p.each(p.n, func(worker, x int) {
		later := slices.DeleteFunc(p.joinable(x), func(y int) bool { return y < x })
		for i, outcome := range p.test(worker, x, nil, later) {
			if outcome.P <= p.Alpha {
				adjacent[x] = append(adjacent[x], later[i])
			}
		}
	})
	for x := p.n - 1; x >= 0; x-- {
		for _, y := range adjacent[x] {
			adjacent[y] = append(adjacent[y], x)
		}
	}
	return adjacent
}

// newSkeleton joins the nodes that list each other, and the ends of required arcs.
func (p *Problem) newSkeleton(lists [][]int) *skeleton {
	s := &skeleton{Problem: p, adjacent: make([][]int, p.n), crowded: make([]bool, p.n), separators: map[[2]int]separator{}}
	for _, list := range lists {
		slices.Sort(list)
	}
	for x, list := range lists {
		nodes := p.Knowledge.required.Adjacents(x)
		for _, y := range list {
			if _, mutual := slices.BinarySearch(lists[y], x); mutual {
				nodes = append(nodes, y)
			}
		}
		slices.Sort(nodes)
		s.adjacent[x] = slices.Compact(nodes)
	}
	return s
}

// thin tries separating sets of rising size. Edges go only when a size is done,
// and each keeps its set of highest p, so the order of the tests is of no account.
func (s *skeleton) thin(size int) {
	larger := func(nodes []int) bool {
		coarsest := slices.SortedFunc(slices.Values(nodes), func(a, b int) int { return s.Levels[a] - s.Levels[b] })
		return len(nodes) > size && s.affords(coarsest[:size])
	}
	for ; size <= s.MaxGiven && slices.ContainsFunc(s.adjacent, larger) && !s.stopped(); size++ {
		found := make([]map[int]separator, s.n)
		s.each(s.n, func(worker, x int) {
			if larger(s.adjacent[x]) && s.tooMany(len(s.adjacent[x]), size) {
				s.crowded[x] = true
			} else if larger(s.adjacent[x]) {
				found[x] = s.separate(worker, x, size)
			}
		})
		for x, separated := range found {
			for y, by := range separated {
				pair := graph.Edge{From: x, To: y}.Pair()
				if !s.Knowledge.required.Adjacent(x, y) && by.p > s.separators[pair].p {
					s.separators[pair] = by
					s.adjacent[x], s.adjacent[y] = graph.Without(s.adjacent[x], y), graph.Without(s.adjacent[y], x)
				}
			}
		}
	}
}

// separate tests x against all its other neighbours at once, for each set of its neighbours.
func (s *skeleton) separate(worker, x, size int) map[int]separator {
	found := map[int]separator{}
	var candidates []int
	for given := range graph.Subsets(s.adjacent[x], size) {
		if s.stopped() {
			break
		} else if !s.affords(given) {
			continue
		}
		candidates = candidates[:0]
		for _, y := range s.adjacent[x] {
			// Where y has all these neighbours too, the smaller of the two runs the test.
			shared := y < x && !slices.ContainsFunc(given, func(z int) bool { return !s.joined(y, z) })
			if !shared && !slices.Contains(given, y) {
				candidates = append(candidates, y)
			}
		}
		for i, outcome := range s.test(worker, x, given, candidates) {
			if y := candidates[i]; s.separates(outcome) && outcome.P > found[y].p {
				found[y] = separator{slices.Clone(given), outcome.P}
			}
		}
	}
	return found
}

func (s *skeleton) joined(x, y int) bool {
	_, found := slices.BinarySearch(s.adjacent[x], y)
	return found
}
