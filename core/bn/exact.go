package bn

import (
	"cmp"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"edgewise/core/graph"
)

// MaxExact is the most nodes that Exact takes: it keeps 9 bytes for each subset of them.
const MaxExact = 26

// CountFamilies is the number of families that Exact and Posterior score.
func CountFamilies(nodes, maxParents int) (count float64) {
	for k := range min(maxParents, nodes-1) + 1 {
		count += float64(nodes) * combin.GeneralizedBinomial(float64(nodes-1), float64(k))
	}
	return count
}

// enumerate visits each legal parent set of a node as a bit mask, with its
// score and the best score among some of its subsets.
func (p *Problem) enumerate(worker, v int, visit func(set uint32, score, smaller float64)) {
	s, required := p.scorers[worker](), p.Knowledge.required.Parents[v]
	var extend func(parents, candidates []int, set uint32, smaller float64)
	extend = func(parents, candidates []int, set uint32, smaller float64) {
		if len(parents) >= p.MaxParents || len(candidates) == 0 || p.stopped() {
			return
		}
		own := s.family(v, parents, candidates, false)
		var gains [32]float64
		copy(gains[:], s.add)
		smaller = max(smaller, own)
		for i, u := range candidates {
			if gains[i] > impossible {
				visit(set|1<<u, own+gains[i], smaller)
				extend(append(parents, u), candidates[i+1:], set|1<<u, smaller)
			}
		}
	}
	set := uint32(0)
	for _, u := range required {
		set |= 1 << u
	}
	visit(set, s.family(v, required, nil, false), impossible)
	candidates := slices.DeleteFunc(slices.Collect(p.allowed[v].All()), func(u int) bool { return set>>u&1 == 1 })
	extend(slices.Grow(slices.Clone(required), p.n), candidates, set, impossible)
}

type parentSet struct {
	set   uint32
	score float64
}

// shortlist finds a node's best parents within any set of nodes.
type shortlist struct {
	sets      []parentSet // those better than all their subsets, best first
	split     int
	low, high []graph.Bits // for each half of a mask, the sets that fit it
}

func (p *Problem) newShortlist(worker, v int) *shortlist {
	var all []parentSet
	p.enumerate(worker, v, func(set uint32, score, smaller float64) {
		if score > smaller+p.tolerance {
			all = append(all, parentSet{set, score})
		}
	})
	slices.SortStableFunc(all, func(a, b parentSet) int { return cmp.Compare(b.score, a.score) })
	l := &shortlist{split: p.n / 2}
	for _, next := range all {
		if !p.stopped() && !slices.ContainsFunc(l.sets, func(better parentSet) bool { return better.set&^next.set == 0 }) {
			l.sets = append(l.sets, next)
		}
	}
	half := func(shift, size int) []graph.Bits {
		fitting := graph.NewBitRows(1<<size, len(l.sets))
		for i, s := range l.sets {
			fitting[s.set>>shift&(1<<size-1)].Add(i)
		}
		for bit := range size {
			for mask := range fitting {
				if mask>>bit&1 == 1 {
					fitting[mask].Merge(fitting[mask&^(1<<bit)])
				}
			}
		}
		return fitting
	}
	l.low, l.high = half(0, l.split), half(l.split, p.n-l.split)
	return l
}

func (l *shortlist) best(within uint32) parentSet {
	high := l.high[within>>l.split]
	for i, word := range l.low[within&(1<<l.split-1)] {
		if word &= high[i]; word != 0 {
			return l.sets[64*i+bits.TrailingZeros64(word)]
		}
	}
	return parentSet{score: impossible}
}

// Exact finds a DAG of the highest score by dynamic programming (Silander and
// Myllymäki 2006): the best DAG on a set is a best sink added to the best DAG on the rest.
func (p *Problem) Exact() Result {
	lists := make([]*shortlist, p.n)
	if p.each(p.n, func(worker, v int) { lists[v] = p.newShortlist(worker, v) }); p.stopped() {
		return Result{}
	}
	best, sink := make([]float64, 1<<p.n), make([]uint8, 1<<p.n)
	p.eachSubset(func(_ int, set uint32) {
		top, choice := impossible, bits.TrailingZeros32(set)
		for rest := set; rest != 0; rest &= rest - 1 {
			v := bits.TrailingZeros32(rest)
			total := best[set^1<<v] + lists[v].best(set^1<<v).score
			if total > top+p.tolerance || total > top-p.tolerance && p.rank[v] < p.rank[choice] {
				top, choice = total, v
			}
		}
		best[set], sink[set] = top, uint8(choice)
	})
	dag := graph.New(p.n)
	for set := uint32(1)<<p.n - 1; set != 0 && !p.stopped(); {
		v := int(sink[set])
		set ^= 1 << v
		for u := range (graph.Bits{uint64(lists[v].best(set).set)}).All() {
			dag.AddArc(u, v)
		}
	}
	return p.result(dag)
}

// eachSubset visits the nonempty sets of nodes, each after all its subsets.
// Blocks whose high bits are equally many do not depend on each other.
func (p *Problem) eachSubset(visit func(worker int, set uint32)) {
	low := p.n / 3
	layers := make([][]uint32, p.n-low+1)
	for high := range uint32(1) << (p.n - low) {
		layers[bits.OnesCount32(high)] = append(layers[bits.OnesCount32(high)], high<<low)
	}
	for _, blocks := range layers {
		p.each(len(blocks), func(worker, i int) {
			for set := max(blocks[i], 1); set < blocks[i]+1<<low; set++ {
				visit(worker, set)
			}
		})
	}
}
