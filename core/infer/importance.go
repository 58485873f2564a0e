package infer

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/stats"
)

const batchRows = 20 * groups

func (q *query) random() random { return newRandom(rand.NewPCG(q.seed, 0x5a3d)) }

// inBatches tallies the query's samples, which draw puts in a table with their log weights.
func (n *Network) inBatches(q *query, draw func(d *stats.Data, logWeights []float64)) error {
	t, d, logWeights := n.newTally(q), n.tableFor(q.evidence, batchRows), make([]float64, batchRows)
	for left := q.Samples; left > 0 && q.ctx.Err() == nil; left -= batchRows {
		draw(d, logWeights)
		t.add(d, logWeights[:min(batchRows, (left+groups-1)/groups*groups)])
	}
	if err := q.ctx.Err(); err != nil {
		return err
	}
	return t.finish()
}

func (n *Network) logicSampling(q *query) error {
	observed, r := q.observed(), q.random()
	if at := slices.IndexFunc(observed, func(v int) bool { return !n.Nodes[v].Discrete() }); at >= 0 {
		return fmt.Errorf("no sample can match the continuous evidence on %s; use lw", n.Nodes[observed[at]].Name)
	}
	nodes, blind := n.ancestors(q.evidence, q.unknown, observed), n.newEvidence(q.forced)
	blind.soft = q.soft
	own := n.propose(make([][]float64, len(n.Nodes)))
	return n.inBatches(q, func(d *stats.Data, logWeights []float64) {
		n.forward(d, nodes, blind, own.dice, r)
		n.logWeights(logWeights, d, nodes, blind, own)
		for _, v := range observed {
			for row, code := range d.Codes[v] {
				if q.knows(v) && code != uint8(q.values[v]) {
					logWeights[row] = impossible
				}
			}
		}
	})
}

func (n *Network) sampleFrom(q *query, tables [][]float64, r random) error {
	nodes, p := n.ancestors(q.evidence, q.unknown, q.observed()), n.propose(tables)
	return n.inBatches(q, func(d *stats.Data, logWeights []float64) {
		n.forward(d, nodes, q.evidence, p.dice, r)
		n.logWeights(logWeights, d, nodes, q.evidence, p)
	})
}

func (n *Network) likelihoodWeighting(q *query) error {
	return n.sampleFrom(q, make([][]float64, len(n.Nodes)), q.random())
}

// reshaped gives the unknown discrete ones of some nodes new tables, whose rows are then scaled to sum to 1.
func (n *Network) reshaped(nodes []int, e *evidence, weight func(v, cell int, p float64) float64) [][]float64 {
	tables := make([][]float64, len(n.Nodes))
	for _, v := range nodes {
		if e.knows(v) || !n.Nodes[v].Discrete() {
			continue
		}
		tables[v] = slices.Clone(n.Nodes[v].Table)
		for cell, p := range tables[v] {
			if p > 0 {
				tables[v][cell] = weight(v, cell, p)
			}
		}
		for row := range slices.Chunk(tables[v], n.levels(v)) {
			floats.Scale(1/floats.Sum(row), row)
		}
	}
	return tables
}

// importanceSampling moves the tables of the evidence's ancestors towards their posterior, in rounds, and then samples from those.
// Small probabilities start raised, so that a rare cause of the evidence is met.
func (n *Network) importanceSampling(q *query) error {
	const rounds, inertia, raised = 12, 10, 0.04 // inertia is the samples that a row's last estimate counts for
	nodes, r, rows := n.ancestors(q.evidence, q.observed()), q.random(), max(batchRows, min(q.Samples/10, 50_000))
	tables := n.reshaped(nodes, q.evidence, func(v, _ int, p float64) float64 { return max(p, raised/float64(n.levels(v))) })
	d, weights := n.tableFor(q.evidence, rows), make([]float64, rows)
	var cells []uint32
	for round := 0; round < rounds && len(nodes) > 0 && q.ctx.Err() == nil; round++ {
		p := n.propose(tables)
		n.forward(d, nodes, q.evidence, p.dice, r)
		if n.logWeights(weights, d, nodes, q.evidence, p); floats.Max(weights) == impossible {
			continue
		}
		temper(weights)
		counts := eachTable(tables, func(v int, table []float64) []float64 {
			sums := make([]float64, len(table))
			cells = Places(cells, d, append(slices.Clip(n.Nodes[v].Parents), v))
			for row, cell := range cells {
				sums[cell] += weights[row]
			}
			floats.AddScaled(sums, inertia, table)
			for row := range slices.Chunk(sums, n.levels(v)) {
				floats.Scale(1/floats.Sum(row), row)
			}
			return sums
		})
		// A floor keeps any one weight from swamping the rest.
		tables = n.reshaped(nodes, q.evidence, func(v, cell int, p float64) float64 { return max(counts[v][cell], 0.05*p, 1e-4) })
	}
	return n.sampleFrom(q, tables, r)
}

// temper turns log weights into weights that sum to their effective number. It flattens them
// until that is a fiftieth of those not 0, so that a few lucky samples do not decide the tables.
func temper(weights []float64) {
	logs := slices.Clone(weights)
	possible := floats.Count(func(x float64) bool { return !math.IsInf(x, -1) }, logs)
	for power := 1.0; ; power *= 0.7 {
		floats.ScaleTo(weights, power, logs)
		fromLogs(weights)
		if effective := 1 / floats.Dot(weights, weights); effective >= float64(possible)/50 {
			floats.Scale(effective, weights)
			return
		}
	}
}
