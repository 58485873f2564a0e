package boot

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/graph"
)

// L1Threshold is Scutari and Nagarajan's (2013) threshold. The ideal distribution
// of strengths nearest theirs in L1 norm always splits them at one half.
const L1Threshold = 0.5

// What became of an arc that would have closed a cycle with stronger ones.
const (
	Turned  = "turned"  // it is left undirected, and points the other way in the DAG
	Dropped = "dropped" // knowledge bars the other way
)

// Pair is two nodes that some graph joined. From → To is the commoner direction.
type Pair struct {
	graph.Edge            // Directed if most of those graphs identify that direction
	Strength      float64 // the share of graphs that join them
	Direction     float64 // the share of those with From → To, where undirected counts half
	Assumed       bool    // knowledge requires it
	graph.Figures         // of an undirected model; in an average, the mean weight, with 0 where the pair is not joined
	Low, High     float64 // the 2.5% and 97.5% points of those weights
	Cycle         string  // Turned, Dropped or empty
}

// Significant reports whether the pair is in the averaged network.
func (p Pair) Significant(threshold float64) bool {
	return p.Passes(threshold) && p.Cycle != Dropped
}

// Passes reports whether the pair is strong enough to be.
func (p Pair) Passes(threshold float64) bool {
	return p.Strength > threshold || p.Strength == 1 && threshold == 1 || p.Assumed
}

// StandardError is the Monte Carlo error of a strength from so many graphs.
func (p Pair) StandardError(graphs int) float64 {
	return math.Sqrt(p.Strength * (1 - p.Strength) / float64(max(graphs, 1)))
}

// Tally lists every pair that any graph joins, strongest first.
func Tally(graphs [][]graph.Edge) []Pair {
	type votes struct{ all, up, down float64 }
	tallies := map[[2]int]*votes{}
	for _, edges := range graphs {
		for _, e := range edges {
			v := tallies[e.Pair()]
			if v == nil {
				v = new(votes)
				tallies[e.Pair()] = v
			}
			if v.all++; e.Directed && e.From < e.To {
				v.up++
			} else if e.Directed {
				v.down++
			}
		}
	}
	pairs := make([]Pair, 0, len(tallies))
	for ends, v := range tallies {
		if v.down > v.up {
			ends, v.up, v.down = [2]int{ends[1], ends[0]}, v.down, v.up
		}
		pairs = append(pairs, Pair{
			Edge:     graph.Edge{From: ends[0], To: ends[1], Directed: 2*v.up > v.all},
			Strength: v.all / float64(len(graphs)), Direction: (v.all + v.up - v.down) / (2 * v.all),
		})
	}
	SortPairs(pairs)
	return pairs
}

// AddWeights gives the pairs the mean and the interval of their weights in some replicates.
func AddWeights(pairs []Pair, replicates []Replicate) {
	weights, graphs := map[[2]int][]float64{}, 0
	for _, r := range replicates {
		for i, weight := range r.Weights {
			weights[r.Edges[i].Pair()] = append(weights[r.Edges[i].Pair()], float64(weight))
		}
		if r.Failure == "" {
			graphs++
		}
	}
	for i := 0; len(weights) > 0 && i < len(pairs); i++ {
		seen := weights[pairs[i].Pair()]
		slices.Sort(seen)
		negative, _ := slices.BinarySearch(seen, 0)
		point := func(share float64) float64 { // in the sorted list with its zeros
			switch at := int(math.Round(share * float64(graphs-1))); {
			case at < negative:
				return seen[at]
			case at-(graphs-len(seen)) >= negative:
				return seen[at-(graphs-len(seen))]
			}
			return 0
		}
		pairs[i].Weight, pairs[i].Low, pairs[i].High = floats.Sum(seen)/float64(graphs), point(0.025), point(0.975)
	}
}

// SortPairs puts assumed pairs first, then the stronger, the heavier, and those surer of their direction.
func SortPairs(pairs []Pair) {
	key := func(p Pair) float64 {
		if p.Assumed {
			return 2
		}
		return p.Strength
	}
	slices.SortFunc(pairs, func(a, b Pair) int {
		if order := cmp.Compare(key(b), key(a)); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)), cmp.Compare(b.Direction, a.Direction), a.From-b.From, a.To-b.To)
	})
}

// Rules say which arcs knowledge allows and requires.
type Rules interface {
	Allows(from, to int) bool
	Requires(from, to int) bool
}

// Settle sorts the pairs, and turns or drops each arc that would close a cycle
// with stronger ones. The arcs above any threshold are then acyclic.
func Settle(nodes int, pairs []Pair, rules Rules) {
	for i, p := range pairs {
		pairs[i].Assumed = rules.Requires(p.From, p.To)
	}
	SortPairs(pairs)
	ancestry := graph.NewAncestry(nodes)
	for i, p := range pairs {
		switch {
		case !p.Directed:
		case !ancestry.Leads(p.To, p.From):
			ancestry.AddArc(p.From, p.To)
		case rules.Allows(p.To, p.From):
			pairs[i].Directed, pairs[i].Cycle = false, Turned
		default:
			pairs[i].Cycle = Dropped
		}
	}
}

// Orient returns the pairs with the significant undirected ones pointed so that all significant pairs form a DAG.
func Orient(nodes int, pairs []Pair, threshold float64) []Pair {
	var edges []graph.Edge
	for _, p := range pairs {
		if p.Significant(threshold) {
			edges = append(edges, p.Edge)
		}
	}
	graph.Extend(nodes, edges)
	oriented := slices.Clone(pairs)
	for i, p := range pairs {
		if !p.Significant(threshold) {
			continue
		}
		if edges[0].From != p.From {
			oriented[i].Edge, oriented[i].Direction = edges[0], 1-p.Direction
		}
		edges = edges[1:]
	}
	return oriented
}

// NodeUnrest is the number of edges at a node in which two graphs differ, on average.
type NodeUnrest struct {
	Node  int
	Edges float64
}

// Unrest sums 2p(1 − p) over each node's pairs, and lists the least stable node first.
func Unrest(nodes int, pairs []Pair) []NodeUnrest {
	unrest := make([]NodeUnrest, nodes)
	for v := range unrest {
		unrest[v].Node = v
	}
	for _, p := range pairs {
		for _, v := range p.Pair() {
			unrest[v].Edges += 2 * p.Strength * (1 - p.Strength)
		}
	}
	slices.SortStableFunc(unrest, func(a, b NodeUnrest) int { return cmp.Compare(b.Edges, a.Edges) })
	return unrest
}
