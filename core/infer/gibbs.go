package infer

import (
	"cmp"
	"fmt"
	"slices"

	"edgewise/core/graph"
	"edgewise/core/stats"
)

// chains are the states of a Gibbs sampler, one to a row. Steps of one node at a time
// cannot cross a table's zeros, so after each sweep a whole new state is offered by a
// Metropolis-Hastings jump. The offers come in turn from flat tables, and from those of importance sampling.
type chains struct {
	blanket
	nodes, free   []int
	offer         *stats.Data
	proposals     []proposal
	held, offered []float64 // log weights
	r             random
}

// jump reports whether every chain now agrees with the evidence.
func (c *chains) jump(turn int) bool {
	p := c.proposals[turn%len(c.proposals)]
	c.forward(c.offer, c.nodes, c.e, p.dice, c.r)
	c.logWeights(c.offered, c.offer, c.nodes, c.e, p)
	c.logWeights(c.held, c.d, c.nodes, c.e, p)
	for row, offered := range c.offered {
		if turn > 0 && c.held[row] > impossible && offered-c.held[row] < -c.r.ExpFloat64() {
			continue
		}
		c.held[row] = offered
		for _, v := range c.free {
			c.d.Set(v, int32(row), c.offer.Cell(v, int32(row)))
		}
	}
	return !slices.Contains(c.held, impossible)
}

func (n *Network) gibbs(q *query) error {
	const mostStarts, fewestSweeps = 3000, 100
	nodes := n.ancestors(q.evidence, q.unknown, q.observed())
	c := &chains{
		nodes: nodes, free: slices.DeleteFunc(slices.Clone(nodes), q.knows), offer: n.tableFor(q.evidence, groups),
		held: make([]float64, groups), offered: make([]float64, groups), r: q.random(),
	}
	c.blanket = blanket{Network: n.keeping(nodes), d: n.tableFor(q.evidence, groups), e: q.evidence}
	adapted := n.adapted(q, c.r)
	c.proposals = append([]proposal{n.propose(n.reshaped(nodes, q.evidence, func(_, _ int, _ float64) float64 { return 1 }))}, adapted...)
	turn := 0
	for ; !c.jump(turn) && q.ctx.Err() == nil; turn++ {
		if turn == mostStarts {
			return errNoSample
		}
	}
	t, rows, sweeps := n.newTally(q), stats.AllRows(groups), max((q.Samples+groups-1)/groups, fewestSweeps)
	for sweep := -sweeps / 4; sweep < sweeps; sweep++ { // a burn-in first
		if err := q.ctx.Err(); err != nil {
			return err
		}
		for _, v := range c.free {
			c.redraw(v, rows, c.r)
		}
		turn++
		if c.jump(turn); sweep >= 0 {
			t.add(c.d, make([]float64, groups))
		}
	}
	if err := t.finish(); err != nil {
		return err
	}
	// Chains say nothing of the evidence's own probability.
	weighing := &query{evidence: q.evidence, ctx: q.ctx, Answer: Answer{Samples: max(q.Samples/2, 10*batchRows)}}
	if q.Unweighed = n.sampleFrom(weighing, c.r, adapted...) != nil; !q.Unweighed {
		q.LogEvidence = weighing.LogEvidence
	}
	return cmp.Or(q.ctx.Err(), n.judgeChains(q))
}

// keeping returns the network in which only some nodes count as children.
func (n *Network) keeping(kept []int) *Network {
	pruned, parents := *n, make([][]int, len(n.Nodes))
	for _, v := range kept {
		parents[v] = n.dag.Parents[v]
	}
	pruned.dag = graph.FromParents(parents)
	return &pruned
}

// judgeChains takes the effective size from the target that mixes worst, and refuses chains that have not met.
func (n *Network) judgeChains(q *query) error {
	worst := 0
	for _, v := range q.unknown {
		p := q.found[v]
		for i, standardError := range p.Errors {
			variance := p.SD * p.SD
			if p.Probabilities != nil {
				variance = max(p.Probabilities[i]*(1-p.Probabilities[i]), 0.002) // a level seen by one chain is no sign
			}
			if effective := variance / (standardError * standardError); effective < q.Effective {
				q.Effective, worst = effective, v
			}
		}
	}
	if q.Effective < 5*groups { // the chains' means spread a fifth as much as their states: R̂ is over 1.1
		return fmt.Errorf("the chains of gibbs disagree on %s, as its tables are too nearly deterministic for them to mix; use jt or importance", n.Nodes[worst].Name)
	}
	return nil
}
