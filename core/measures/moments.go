package measures

import "edgewise/core/graph"

// coding writes a graph as a row of +1, 0 and −1 over the pairs of nodes.
type coding struct {
	code     func(graph.Edge) int
	variance float64 // the largest that one pair can have
}

var (
	bernoulli = coding{func(graph.Edge) int { return 1 }, 0.25}
	trinomial = coding{func(e graph.Edge) int {
		switch {
		case !e.Directed:
			return 0
		case e.From < e.To:
			return 1
		}
		return -1
	}, 1}
)

// signs is a vector of +1, 0 and −1.
type signs struct{ plus, minus graph.Bits }

func (a signs) dot(b signs) int64 {
	sum := a.plus.Shared(b.plus)
	if len(a.minus) > 0 {
		sum += a.minus.Shared(b.minus) - a.plus.Shared(b.minus) - a.minus.Shared(b.plus)
	}
	return int64(sum)
}

// coded is an ensemble as a matrix of signs, without the pairs that never vary.
type coded struct {
	graphs  int
	pairs   [][2]int
	sums    []int64 // by pair
	vectors []signs // one for each pair, or for each graph if those are fewer
	byPair  bool
}

func encode(graphs [][]graph.Edge, c coding, alwaysByPair bool) *coded {
	x, columns := &coded{graphs: len(graphs)}, map[[2]int]int{}
	var pairs [][2]int
	var sums []int64
	var cells [][3]int32 // graph, column, sign
	for row, edges := range graphs {
		for _, e := range edges {
			sign := c.code(e)
			if sign == 0 {
				continue
			}
			column, seen := columns[e.Pair()]
			if !seen {
				column, columns[e.Pair()], pairs, sums = len(pairs), len(pairs), append(pairs, e.Pair()), append(sums, 0)
			}
			sums[column] += int64(sign)
			cells = append(cells, [3]int32{int32(row), int32(column), int32(sign)})
		}
	}
	kept := make([]int, len(pairs))
	for column, sum := range sums {
		if kept[column] = -1; max(sum, -sum) < int64(x.graphs) {
			kept[column], x.pairs, x.sums = len(x.pairs), append(x.pairs, pairs[column]), append(x.sums, sum)
		}
	}
	x.byPair = alwaysByPair || len(x.pairs) <= x.graphs
	count, length := x.graphs, len(x.pairs)
	if x.byPair {
		count, length = length, count
	}
	x.vectors = make([]signs, count)
	for i := range x.vectors {
		if x.vectors[i].plus = graph.NewBits(length); c.variance == trinomial.variance {
			x.vectors[i].minus = graph.NewBits(length)
		}
	}
	for _, cell := range cells {
		vector, at := int(cell[0]), kept[cell[1]]
		if at < 0 {
			continue
		}
		if x.byPair {
			vector, at = at, vector
		}
		if cell[2] > 0 {
			x.vectors[vector].plus.Add(at)
		} else {
			x.vectors[vector].minus.Add(at)
		}
	}
	return x
}

// covariance is an entry of Σ, for vectors by pair. The numerator is exact.
func (x *coded) covariance(i, j int) float64 {
	m := int64(x.graphs)
	return float64(m*x.vectors[i].dot(x.vectors[j])-x.sums[i]*x.sums[j]) / float64(m*m)
}

// gram returns Σ, or if graphs are fewer than pairs, the doubly centred matrix
// of their shared edges, which has the same nonzero eigenvalues.
func (x *coded) gram() []float64 {
	size, m := len(x.vectors), float64(x.graphs)
	entries, rowSums, total := make([]float64, size*size), make([]float64, size), 0.0
	for i, a := range x.vectors {
		for j, b := range x.vectors[:i+1] {
			if x.byPair {
				entries[i*size+j] = x.covariance(i, j)
			} else {
				entries[i*size+j] = float64(a.dot(b))
			}
			entries[j*size+i] = entries[i*size+j]
		}
	}
	if x.byPair {
		return entries
	}
	for at, shared := range entries {
		rowSums[at/size] += shared
		total += shared
	}
	for at, shared := range entries { // whole numbers far below 2⁵³, so the numerator is exact
		entries[at] = (m*m*shared - m*(rowSums[at/size]+rowSums[at%size]) + total) / (m * m * m)
	}
	return entries
}
