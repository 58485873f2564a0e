package bn

import (
	"cmp"
	"slices"

	"edgewise/core/citest"
	"edgewise/core/graph"
)

// blanket is the search for one node's Markov blanket.
type blanket struct {
	*Problem
	worker, node int
	members      []int
	visited      map[uint64]bool
}

// fromBlankets joins the nodes that are in each other's blanket, which gives the
// moral graph, and then parts the spouses (Margaritis and Thrun 1999).
func (p *Problem) fromBlankets(search func(*blanket)) Result {
	s := p.joinBlankets(search)
	s.thin(0)
	return s.orient()
}

func (p *Problem) joinBlankets(search func(*blanket)) *skeleton {
	blankets := make([][]int, p.n)
	p.each(p.n, func(worker, v int) {
		b := &blanket{Problem: p, worker: worker, node: v, visited: map[uint64]bool{}}
		search(b)
		blankets[v] = b.members
	})
	return p.newSkeleton(blankets)
}

// GrowShrink adds each node that depends on the target given the blanket so far,
// those of strongest outright dependence first, and then drops the needless (Margaritis 2003).
func (p *Problem) GrowShrink() Result { return p.fromBlankets((*blanket).growShrink) }

// MarkovGrowShrink stops at the blankets, which in a Markov network are the neighbours (Bromberg, Margaritis and Honavar 2009).
func (p *Problem) MarkovGrowShrink() []graph.Edge {
	return p.joinBlankets((*blanket).growShrink).edges()
}

func (b *blanket) growShrink() {
	outright := map[int]float64{}
	for _, c := range b.outside() {
		outright[c.node] = c.Evidence()
	}
	for grown := true; grown; {
		grown = b.grow(func(c candidate) float64 { return outright[c.node] })
	}
	b.shrink()
}

// IAMB always adds the node of strongest dependence given the blanket so far
// (Tsamardinos et al. 2003). Interleaved, it drops the needless after each.
func (p *Problem) IAMB(interleaved bool) Result {
	return p.fromBlankets(func(b *blanket) {
		for b.grow(candidate.Evidence) {
			if interleaved {
				b.shrink()
			}
		}
		b.shrink()
	})
}

// IAMBFDR holds the false discovery rate of each blanket to alpha, by Benjamini
// and Yekutieli's rule (Peña 2008): it drops the weakest member that fails the
// rule, or else adds the strongest other node that passes.
func (p *Problem) IAMBFDR() Result {
	return p.fromBlankets(func(b *blanket) {
		for b.fresh() {
			all := slices.Concat(b.outside(), b.inside())
			slices.SortFunc(all, func(x, y candidate) int { return b.compare(y, x, candidate.Evidence) })
			harmonic, passing := 0.0, 0
			for i := range all {
				harmonic += 1 / float64(i+1)
			}
			for i, c := range all {
				if c.P*float64(len(all))*harmonic <= p.Alpha*float64(i+1) {
					passing = i + 1
				}
			}
			failing := all[passing:]
			slices.Reverse(failing)
			member := func(c candidate) bool { return slices.Contains(b.members, c.node) }
			if at := slices.IndexFunc(failing, func(c candidate) bool { return member(c) && c.DF > 0 }); at >= 0 {
				b.members = graph.Without(b.members, failing[at].node)
			} else if at := slices.IndexFunc(all[:passing], func(c candidate) bool { return !member(c) }); at >= 0 && !b.full() {
				b.members = graph.With(b.members, all[at].node)
			}
		}
	})
}

type candidate struct {
	node int
	citest.Outcome
}

func (p *Problem) compare(a, b candidate, strength func(candidate) float64) int {
	return cmp.Or(cmp.Compare(float32(strength(a)), float32(strength(b))), p.rank[b.node]-p.rank[a.node])
}

// fresh reports whether the blanket is new, as noisy tests can lead round in a circle.
func (b *blanket) fresh() bool {
	key := keyOf(b.members)
	seen := b.visited[key]
	b.visited[key] = true
	return !seen && !b.stopped()
}

// full reports whether the blanket may grow no more. Where its strata far outnumber the rows, chance would add to it without end.
func (b *blanket) full() bool {
	return len(b.members) > b.MaxGiven || b.strata(b.members) > 4*float64(max(b.Rows, 1))
}

// outside tests the other nodes given the blanket.
func (b *blanket) outside() (tested []candidate) {
	nodes := slices.DeleteFunc(b.joinable(b.node), func(v int) bool { return slices.Contains(b.members, v) })
	for i, outcome := range b.test(b.worker, b.node, b.members, nodes) {
		tested = append(tested, candidate{nodes[i], outcome})
	}
	return tested
}

// inside tests each member given the others.
func (b *blanket) inside() (tested []candidate) {
	for _, v := range b.members {
		tested = append(tested, candidate{v, b.test(b.worker, b.node, graph.Without(b.members, v), []int{v})[0]})
	}
	return tested
}

// grow adds the strongest dependent node, if there is one.
func (b *blanket) grow(strength func(candidate) float64) bool {
	if !b.fresh() || b.full() {
		return false
	}
	dependent := slices.DeleteFunc(b.outside(), func(c candidate) bool { return c.P > b.Alpha })
	if len(dependent) > 0 {
		b.members = graph.With(b.members, slices.MaxFunc(dependent, func(x, y candidate) int { return b.compare(x, y, strength) }).node)
	}
	return len(dependent) > 0
}

// shrink drops the members that the others make needless, weakest first.
func (b *blanket) shrink() {
	for !b.stopped() {
		needless := slices.DeleteFunc(b.inside(), func(c candidate) bool { return !b.separates(c.Outcome) })
		if len(needless) == 0 {
			return
		}
		b.members = graph.Without(b.members, slices.MinFunc(needless, func(x, y candidate) int { return b.compare(x, y, candidate.Evidence) }).node)
	}
}
