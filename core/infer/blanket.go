package infer

import (
	"math"
	"math/rand/v2"
	"slices"

	"edgewise/core/stats"
)

// blanket computes one node's distribution given all the others, in many rows at once. It is for one goroutine.
type blanket struct {
	*Network
	d       *stats.Data
	e       *evidence
	logs    []float64 // of a discrete node, by row and then level
	means   []float64 // of a continuous one, as are the precisions
	weights []float64
	cells   []int
}

func zeros[T any](buffer []T, count int) []T {
	buffer = slices.Grow(buffer[:0], count)[:count]
	clear(buffer)
	return buffer
}

// locate gives each row's place in the table of some nodes, with one of them at its first level, and returns that one's stride.
func (b *blanket) locate(nodes []int, free int, rows []int32) (stride int) {
	b.cells = zeros(b.cells, len(rows))
	for i, step := len(nodes)-1, 1; i >= 0; i, step = i-1, step*b.levels(nodes[i]) {
		if nodes[i] == free {
			stride = step
			continue
		}
		codes := b.d.Codes[nodes[i]]
		for at, row := range rows {
			b.cells[at] += step * int(codes[row])
		}
	}
	return stride
}

// compute fills logs, or means and weights.
func (b *blanket) compute(v int, rows []int32) {
	levels := b.levels(v)
	b.logs, b.means, b.weights = zeros(b.logs, levels*len(rows)), zeros(b.means, len(rows)), zeros(b.weights, len(rows))
	for _, u := range append([]int{v}, b.dag.Children[v]...) {
		switch node := &b.Nodes[u]; {
		case b.e.forces(u):
		case node.Discrete():
			b.addTable(u, b.locate(append(slices.Clip(node.Parents), u), v, rows), levels, rows)
		default:
			b.addLine(u, v, b.locate(node.Parents, v, rows), rows)
		}
	}
	for level, likelihood := range b.e.soft[v] {
		for at, log := level, math.Log(likelihood); at < len(b.logs); at += levels {
			b.logs[at] += log
		}
	}
	for at := 0; levels == 0 && at < len(rows); at++ {
		b.means[at] = b.d.Values[v][rows[at]] + b.means[at]/b.weights[at]
	}
}

func (b *blanket) setByForce(u int, row int32) bool {
	return b.d.Intervened != nil && int(b.d.Intervened[row]) == u
}

func (b *blanket) addTable(u, stride, levels int, rows []int32) {
	table := b.logTables()[u]
	for at, cell := range b.cells {
		if b.setByForce(u, rows[at]) {
			continue
		}
		for level, sums := 0, b.logs[at*levels:][:levels]; level < levels; level++ {
			sums[level] += table[cell+level*stride]
		}
	}
}

// addLine adds what u's regression says of v, which is u itself or a parent of either sort.
func (b *blanket) addLine(u, v, stride int, rows []int32) {
	node, levels := &b.Nodes[u], b.levels(v)
	position := slices.Index(node.Regressors, v)
	for at, row := range rows {
		for level := 0; level < max(levels, 1) && !b.setByForce(u, row); level++ {
			line := &node.Lines[b.cells[at]+level*stride]
			residual := b.d.Values[u][row] - line.Expect(func(j int) float64 { return b.d.Values[node.Regressors[j]][row] })
			if levels > 0 {
				b.logs[at*levels+level] += line.LogDensity(residual)
				continue
			}
			slope := -1.0
			if position >= 0 {
				slope = line.Slopes[position]
			}
			b.weights[at] += slope * slope / (line.SD * line.SD)
			b.means[at] += slope * residual / (line.SD * line.SD)
		}
	}
}

// redraw is a step of Gibbs sampling.
func (b *blanket) redraw(v int, rows []int32, r random) {
	b.compute(v, rows)
	levels := b.levels(v)
	for at, row := range rows {
		if levels == 0 {
			b.d.Values[v][row] = b.means[at] + r.NormFloat64()/math.Sqrt(b.weights[at])
			continue
		}
		logs := b.logs[at*levels:][:levels]
		fromLogs(logs)
		b.d.Codes[v][row] = uint8(r.pick(logs))
	}
}

// Redraw draws some cells of a complete table afresh, each given the rest of its row. The cells are listed by node.
func (n *Network) Redraw(d *stats.Data, cells [][]int32, words *rand.PCG) {
	b, r := &blanket{Network: n, d: d, e: n.newEvidence(nil)}, newRandom(words)
	for _, v := range n.order {
		b.redraw(v, cells[v], r)
	}
}
