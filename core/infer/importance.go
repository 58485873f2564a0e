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

// inBatches tallies the query's samples, an equal share from each of some sources. Draw puts them in a table with their log weights.
func (n *Network) inBatches(q *query, sources int, draw func(source int, d *stats.Data, logWeights []float64)) error {
	t, d, logWeights := n.newTally(q), n.tableFor(q.evidence, batchRows), make([]float64, batchRows)
	for left := q.Samples / sources; left > 0 && q.ctx.Err() == nil; left -= batchRows {
		for source := range sources {
			draw(source, d, logWeights)
			t.add(d, logWeights[:min(batchRows, (left+groups-1)/groups*groups)])
		}
	}
	if err := q.ctx.Err(); err != nil {
		return err
	}
	return t.finish()
}

// own proposes from the model's tables.
func (n *Network) own() proposal { return n.propose(make([][]float64, len(n.Nodes))) }

func (n *Network) logicSampling(q *query) error {
	observed, r := q.observed(), q.random()
	if at := slices.IndexFunc(observed, func(v int) bool { return !n.Nodes[v].Discrete() }); at >= 0 {
		return fmt.Errorf("no sample can match the continuous evidence on %s; use lw", n.Nodes[observed[at]].Name)
	}
	nodes, blind, own := n.ancestors(q.evidence, q.unknown, observed), n.newEvidence(q.forced), n.own()
	blind.soft = q.soft
	return n.inBatches(q, 1, func(_ int, d *stats.Data, logWeights []float64) {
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

// sampleFrom weighs each sample against the mixture of the proposals (Veach and Guibas 1995), so that no weight is much above the best one's.
func (n *Network) sampleFrom(q *query, r random, proposals ...proposal) error {
	nodes, each := n.ancestors(q.evidence, q.unknown, q.observed()), make([][batchRows]float64, len(proposals))
	inverses := make([]float64, len(proposals))
	return n.inBatches(q, len(proposals), func(source int, d *stats.Data, logWeights []float64) {
		n.forward(d, nodes, q.evidence, proposals[source].dice, r)
		for i, p := range proposals {
			n.logWeights(each[i][:], d, nodes, q.evidence, p)
		}
		copy(logWeights, each[0][:])
		for row := 0; row < batchRows && len(proposals) > 1; row++ {
			for i := range inverses {
				inverses[i] = -each[i][row]
			}
			if logWeights[row] > impossible {
				logWeights[row] = math.Log(float64(len(inverses))) - fromLogs(inverses)
			}
		}
	})
}

func (n *Network) likelihoodWeighting(q *query) error { return n.sampleFrom(q, q.random(), n.own()) }

func (n *Network) importanceSampling(q *query) error {
	r := q.random()
	return n.sampleFrom(q, r, n.adapted(q, r)...)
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

// adapted returns the model's own tables, those adapted warily to the evidence, and those adapted freely
// from a start with small probabilities raised, which meets a rare cause of the evidence.
func (n *Network) adapted(q *query, r random) []proposal {
	const raised = 0.04
	nodes, proposals := n.ancestors(q.evidence, q.observed()), []proposal{n.own()}
	if len(nodes) == 0 {
		return proposals
	}
	for _, floor := range []float64{0, raised} {
		start := n.reshaped(nodes, q.evidence, func(v, _ int, p float64) float64 { return max(p, floor/float64(n.levels(v))) })
		proposals = append(proposals, n.propose(n.adapt(q, nodes, start, floor == 0, r)))
	}
	return proposals
}

// adapt moves the tables of the evidence's ancestors towards their posterior, in rounds.
func (n *Network) adapt(q *query, nodes []int, tables [][]float64, wary bool, r random) [][]float64 {
	const rounds = 10
	rows := max(batchRows, min(q.Samples/10, 50_000))
	d, weights := n.tableFor(q.evidence, rows), make([]float64, rows)
	var cells []uint32
	for round := 0; round < rounds && q.ctx.Err() == nil; round++ {
		p := n.propose(tables)
		n.forward(d, nodes, q.evidence, p.dice, r)
		if n.logWeights(weights, d, nodes, q.evidence, p); floats.Max(weights) == impossible {
			continue
		}
		temper(weights)
		moved := eachTable(tables, func(v int, table []float64) []float64 {
			counts := make([]float64, len(table))
			cells = Places(cells, d, append(slices.Clip(n.Nodes[v].Parents), v))
			for row, cell := range cells {
				counts[cell] += weights[row]
			}
			for start, levels := 0, n.levels(v); start < len(table); start += levels {
				towards(counts[start:][:levels], table[start:][:levels], n.Nodes[v].Table[start:][:levels], wary)
			}
			return counts
		})
		// A floor keeps any one weight from swamping the rest.
		tables = n.reshaped(nodes, q.evidence, func(v, cell int, p float64) float64 { return max(moved[v][cell], 0.1*p) })
	}
	return tables
}

// towards replaces a row's counts by its next proposal. Noise in hundreds of rows would add up to
// useless weights, so if wary that is the model's own row unless the counts depart from it beyond chance.
func towards(counts, last, own []float64, wary bool) {
	const inertia = 5 // the samples that the last proposal counts for
	total, deviance := floats.Sum(counts), 0.0
	for level, count := range counts {
		if count > 0 {
			deviance += 2 * count * math.Log(count/(total*own[level]))
		}
	}
	if wary && deviance < float64(2*len(counts)+2) {
		copy(counts, own)
		return
	}
	floats.AddScaled(counts, inertia, last)
	floats.Scale(1/(total+inertia), counts)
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
