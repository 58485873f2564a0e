package infer

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"edgewise/core/graph"
)

const (
	// planningCells is about how many cells can be propagated while one variable's elimination is planned.
	planningCells = 500
	// A variable with more neighbours could never be eliminated, and needs no exact cost.
	mostNeighbours = 60
	mostTries      = 40
)

// elimination is an order of the variables 0…n−1, with each one's neighbours when its turn comes.
type elimination struct {
	order []int
	later [][]int // by turn
	cells float64
}

// triangulate tries the greedy rules of Kjærulff (1990), and then those with noise, for as long as
// planning is cheap beside propagating. The late variables go last.
func triangulate(sizes []int, cliques [][]int, late []int) elimination {
	best := eliminateBy(0, sizes, cliques, late)
	for try := 1; try < mostTries && float64(9*try*len(sizes)*planningCells) < best.cells; try++ {
		if other := eliminateBy(try, sizes, cliques, late); other.cells < best.cells {
			best = other
		} else if try > 2 && best.cells > 1e15 { // hopeless
			break
		}
	}
	return best
}

func eliminateBy(try int, sizes []int, cliques [][]int, late []int) (e elimination) {
	rest, noise := graph.NeighbourSets(len(sizes), cliques), rand.NewPCG(uint64(try), 1)
	cells := func(v int) float64 {
		product := float64(sizes[v])
		for u := range rest[v].All() {
			product *= float64(sizes[u])
		}
		return product
	}
	graph.Eliminate(rest, func(v int) (cost float64) {
		degree := rest[v].Count()
		switch {
		case slices.Contains(late, v):
			return 1e300
		case degree > mostNeighbours:
			return 1e200 * float64(degree)
		case degree < 2:
			return 0
		case try%3 == 0:
			cost = weightedFill(rest, sizes, v)
		case try%3 == 1:
			cost = graph.Fill(rest, v)
		default:
			cost = min(graph.Fill(rest, v), 1) * cells(v)
		}
		if try > 2 {
			cost *= 1 + float64(noise.Uint64()>>54)/2048
		}
		return cost
	}, func(v int, neighbours graph.Bits) {
		e.order, e.later, e.cells = append(e.order, v), append(e.later, slices.Collect(neighbours.All())), e.cells+cells(v)
	})
	return e
}

// weightedFill sums, over the edges that eliminating v would add, the product of their ends' sizes.
func weightedFill(rest []graph.Bits, sizes []int, v int) float64 {
	var buffer [mostNeighbours]int
	neighbours, sum := buffer[:0], 0
	for i, word := range rest[v] {
		for ; word != 0; word &= word - 1 {
			u := i<<6 + bits.TrailingZeros64(word)
			for _, w := range neighbours {
				if !rest[u].Has(w) {
					sum += sizes[u] * sizes[w]
				}
			}
			neighbours = append(neighbours, u)
		}
	}
	return float64(sum)
}
