package infer

import (
	"math"
	"math/rand/v2"
	"slices"

	"edgewise/core/stats"
)

// random draws whole words quickly, and normal numbers from the same stream.
type random struct {
	*rand.Rand
	words *rand.PCG
}

func newRandom(words *rand.PCG) random { return random{rand.New(words), words} }

// pick draws a position by its weight.
func (r random) pick(weights []float64) (picked int) {
	left := 0.0
	for _, weight := range weights {
		left += weight
	}
	left *= r.Float64()
	for at := 0; at < len(weights) && left >= 0; at++ {
		if left -= weights[at]; weights[at] > 0 {
			picked = at
		}
	}
	return picked
}

// NewTable makes room for so many rows of the nodes.
func (n *Network) NewTable(rows int) *stats.Data {
	d := &stats.Data{Rows: rows, Levels: make([]int, len(n.Nodes)), Codes: make([][]uint8, len(n.Nodes)), Values: make([][]float64, len(n.Nodes))}
	for v := range n.Nodes {
		if d.Levels[v] = n.levels(v); d.Levels[v] > 0 {
			d.Codes[v] = make([]uint8, rows)
		} else {
			d.Values[v] = make([]float64, rows)
		}
	}
	return d
}

func fill(d *stats.Data, v int, value float64) {
	for row := range d.Codes[v] {
		d.Codes[v][row] = uint8(value)
	}
	for row := range d.Values[v] {
		d.Values[v][row] = value
	}
}

// Places gives each row's place in the table of some discrete nodes.
func Places(into []uint32, d *stats.Data, nodes []int) []uint32 {
	into = slices.Grow(into[:0], d.Rows)[:d.Rows]
	clear(into)
	for _, u := range nodes {
		stats.FoldColumn(into, d.Codes[u], uint32(d.Levels[u]))
	}
	return into
}

// forward draws some nodes, parents first, in every row. Known nodes keep their values.
func (n *Network) forward(d *stats.Data, nodes []int, e *evidence, all []dice, r random) {
	var rows []uint32
	var before *stats.Data
	if d.Intervened != nil {
		before = d.Clone()
	}
	for _, v := range nodes {
		node := &n.Nodes[v]
		if e.knows(v) {
			continue
		}
		if rows = Places(rows, d, node.Parents); node.Discrete() {
			all[v].roll(d.Codes[v], rows, r.words)
		}
		for row := range d.Values[v] {
			line := &node.Lines[rows[row]]
			d.Values[v][row] = line.Expect(func(j int) float64 { return d.Values[node.Regressors[j]][row] }) + line.SD*r.NormFloat64()
		}
		for row, target := range d.Intervened {
			if int(target) == v {
				d.Set(v, int32(row), before.Cell(v, int32(row)))
			}
		}
	}
}

// Draw fills a table with a sample, in which some nodes are set by force. Cells that the table itself marks as set by force stay.
func (n *Network) Draw(d *stats.Data, do map[int]float64, words *rand.PCG) {
	for v, value := range do {
		fill(d, v, value)
	}
	n.forward(d, n.order, n.newEvidence(do), n.dice(), newRandom(words))
}

// proposal is tables to draw from in place of the model's.
type proposal struct {
	dice      []dice
	logRatios [][]float64 // of the model's table to this one; nil where they are the same
}

// propose takes tables for some nodes, which are positive wherever the model's are.
func (n *Network) propose(tables [][]float64) proposal {
	p := proposal{slices.Clone(n.dice()), make([][]float64, len(tables))}
	for v, table := range tables {
		if table == nil {
			continue
		}
		p.dice[v], p.logRatios[v] = n.newDice(v, table), slices.Clone(n.logTables()[v])
		for cell, q := range table {
			if q > 0 {
				p.logRatios[v][cell] -= math.Log(q)
			}
		}
	}
	return p
}

// logWeights gives each row the log of its probability with the evidence, over its probability under a proposal.
func (n *Network) logWeights(weights []float64, d *stats.Data, nodes []int, e *evidence, p proposal) {
	clear(weights)
	var cells []uint32
	for _, v := range nodes {
		node, logs := &n.Nodes[v], p.logRatios[v]
		if e.knows(v) {
			logs = n.logTables()[v]
		}
		if logs != nil {
			cells = Places(cells, d, append(slices.Clip(node.Parents), v))
			for row, cell := range cells {
				weights[row] += logs[cell]
			}
		} else if e.knows(v) {
			cells = Places(cells, d, node.Parents)
			for row, place := range cells {
				line := &node.Lines[place]
				weights[row] += line.LogDensity(e.values[v] - line.Expect(func(j int) float64 { return d.Values[node.Regressors[j]][row] }))
			}
		}
		if e.soft[v] != nil {
			logs = logsOf(e.soft[v])
			for row, code := range d.Codes[v] {
				weights[row] += logs[code]
			}
		}
	}
}

// tableFor makes room for samples, with the known values filled in.
func (n *Network) tableFor(e *evidence, rows int) *stats.Data {
	d := n.NewTable(rows)
	for v, value := range e.values {
		if e.knows(v) {
			fill(d, v, value)
		}
	}
	return d
}
