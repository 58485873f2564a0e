package bn

import (
	"errors"
	"math"
	"math/bits"
	"slices"

	"edgewise/core/parallel"
)

// MaxPosterior is the most nodes that Posterior takes: its time grows as n·3ⁿ.
const MaxPosterior = 20

// negligible is the log of a share that rounding would lose.
const negligible = -42

// Posterior gives each arc's exact probability under a uniform prior on DAGs,
// by inclusion and exclusion over sinks and roots (Tian and He 2009). All
// weights are logarithms. Each term counts some of the DAGs in its sum, so the
// alternating signs cost little precision. The edges are those of the best class.
func (p *Problem) Posterior() (Result, error) {
	all := uint32(1)<<p.n - 1
	within := make([][]float64, p.n) // A_v(S): the weight of v's parent sets within S
	if p.each(p.n, func(worker, v int) { within[v] = p.weighFamilies(worker, v) }); p.stopped() {
		return Result{}, nil
	}
	sums := parallel.NewLocal(p.Workers, func() *subsetSums { return &subsetSums{make([]float64, 1<<p.n), make([]uint32, 1<<p.n)} })

	// tails[S] weighs the ways to give the nodes of S parents, from anywhere, without a cycle.
	tails := make([]float64, 1<<p.n)
	p.eachSubset(func(worker int, set uint32) {
		terms, roots := sums[worker]().over(within, set, all&^set)
		tails[set] = alternate(terms, roots, tails, set, 1)
	})
	heads := p.weighHeads(within, sums[0]())
	if gap := heads[all] - tails[all]; !p.stopped() && !(math.Abs(gap) < 1e-6) {
		return Result{}, errors.New("the posterior lost its precision, or the knowledge leaves no graph; use boot instead")
	}

	posterior := make([][]float64, p.n)
	for u := range posterior {
		posterior[u] = make([]float64, p.n)
	}
	p.each(p.n, func(worker, v int) {
		for before := uint32(0); before <= all && !p.stopped(); before++ {
			rest := all &^ before &^ (1 << v)
			share := heads[before] + within[v][before] - tails[all]
			if before>>v&1 == 1 || !(share+tails[rest] > negligible) {
				continue
			}
			terms, roots := sums[worker]().over(within, rest, before)
			weight := math.Exp(share + alternate(terms, roots, tails, rest, 0))
			for others := before; others != 0; others &= others - 1 {
				u := bits.TrailingZeros32(others)
				posterior[u][v] -= weight * math.Expm1(within[v][before^1<<u]-within[v][before])
			}
		}
	})
	return Result{Edges: p.Exact().Edges, Posterior: posterior}, nil
}

// weighFamilies sums a node's family weights over subsets, relative to its best family.
func (p *Problem) weighFamilies(worker, v int) []float64 {
	weights := slices.Repeat([]float64{impossible}, 1<<p.n)
	p.enumerate(worker, v, func(set uint32, score, _ float64) { weights[set] = score })
	best := slices.Max(weights)
	for set := range weights {
		weights[set] -= best
	}
	for bit := 0; bit < p.n && !p.stopped(); bit++ {
		for set := range weights {
			if set>>bit&1 == 1 {
				a, b := weights[set], weights[set^1<<bit]
				if weights[set] = max(a, b); -math.Abs(a-b) > negligible {
					weights[set] += math.Log1p(math.Exp(-math.Abs(a - b)))
				}
			}
		}
	}
	return weights
}

// weighHeads weighs the DAGs on each set of nodes. Once a set is known it hands
// its terms on to the sets that add sinks to it.
func (p *Problem) weighHeads(within [][]float64, sums *subsetSums) []float64 {
	all := uint32(1)<<p.n - 1
	heads, scaled := slices.Repeat([]float64{impossible}, 1<<p.n), make([]float64, 1<<p.n)
	heads[0], scaled[0] = 0, 1
	for set := uint32(0); set <= all && !p.stopped(); set++ {
		heads[set] += math.Log(max(scaled[set], 0))
		terms, sinks := sums.over(within, all&^set, set)
		for i := 1; i < len(terms); i++ {
			larger, term, sign := set|sinks[i], heads[set]+terms[i], float64(bits.OnesCount32(sinks[i])&1*2-1)
			if gap := term - heads[larger]; gap > 0 {
				heads[larger], scaled[larger] = term, scaled[larger]*math.Exp(-gap)+sign
			} else if gap > negligible {
				scaled[larger] += sign * math.Exp(gap)
			}
		}
	}
	return heads
}

// subsetSums holds one worker's buffers.
type subsetSums struct {
	terms []float64
	sets  []uint32
}

// over lists every subset of some nodes, with the weight of giving all its members parents within a pool.
func (s *subsetSums) over(within [][]float64, nodes, pool uint32) (terms []float64, sets []uint32) {
	size := 1
	for s.terms[0] = 0; nodes != 0; nodes, size = nodes&(nodes-1), 2*size {
		weight, bit := within[bits.TrailingZeros32(nodes)][pool], nodes&-nodes
		for i := range size {
			s.terms[size+i], s.sets[size+i] = s.terms[i]+weight, s.sets[i]|bit
		}
	}
	return s.terms[:size], s.sets[:size]
}

// alternate is ln Σ ±exp(term)·tails[set − subset], from the first subset on. Subsets of that one's size count plus.
func alternate(terms []float64, subsets []uint32, tails []float64, set uint32, first int) float64 {
	top := impossible
	for i := first; i < len(terms); i++ {
		if terms[i] += tails[set^subsets[i]]; terms[i] > top {
			top = terms[i]
		}
	}
	sum := 0.0
	for i := first; i < len(terms); i++ {
		if gap := terms[i] - top; gap > negligible {
			sum += float64(1-(bits.OnesCount32(subsets[i])+first)&1*2) * math.Exp(gap)
		}
	}
	return top + math.Log(max(sum, 0))
}
