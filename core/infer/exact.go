package infer

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/graph"
)

// divide plans one system for all the targets or, where that is cheaper, one for
// each target that is no other's ancestor: each of those is rid of far more barren nodes.
func (n *Network) divide(q *query) (systems []*system, targets [][]int) {
	observed := q.observed()
	whole := n.newSystem(n.ancestors(q.evidence, q.unknown, observed), q.evidence, q.tied, false)
	if q.tied != nil || len(q.unknown) < 2 || whole.cost < 20*planningCells*float64(len(whole.factors)+len(whole.blockOf)) {
		return []*system{whole}, [][]int{q.unknown}
	}
	waiting, cost := graph.NewBits(len(n.Nodes)), 0.0
	for _, v := range q.unknown {
		waiting.Add(v)
	}
	for _, v := range slices.Backward(n.order) {
		if !waiting.Has(v) {
			continue
		}
		nodes := n.ancestors(q.evidence, []int{v}, observed)
		part := n.newSystem(nodes, q.evidence, nil, false)
		if cost += part.cost + planningCells*float64(len(nodes)); cost > whole.cost && checkCells(whole.cost) == nil || q.ctx.Err() != nil {
			return []*system{whole}, [][]int{q.unknown}
		}
		if checkCells(part.cost) != nil {
			return []*system{part}, [][]int{nil} // which will say so
		}
		nodes = slices.DeleteFunc(nodes, func(u int) bool { return !waiting.Has(u) })
		systems, targets = append(systems, part), append(targets, nodes)
		for _, u := range nodes {
			waiting.Remove(u)
		}
	}
	return systems, targets
}

// junctionTree propagates both ways (Lauritzen and Spiegelhalter 1988).
func (n *Network) junctionTree(q *query) (err error) {
	var spare []float64
	systems, targets := n.divide(q)
	for i, s := range systems {
		s.spare = spare
		if q.LogEvidence, err = s.solve(q.ctx); err != nil || q.LogEvidence == impossible {
			return err
		}
		q.read(s, targets[i])
		spare, systems[i] = s.spare, nil
	}
	return nil
}

// eliminate sums out all but the target, for each in turn (Zhang and Poole 1994).
func (n *Network) eliminate(q *query) (err error) {
	groups := slices.Collect(slices.Chunk(q.unknown, 1))
	if q.tied != nil || groups == nil {
		groups = [][]int{q.unknown}
	}
	for _, group := range groups {
		s := n.newSystem(n.ancestors(q.evidence, group, q.observed()), q.evidence, group, true)
		if q.LogEvidence, err = s.weigh(q.ctx, plainSums); err != nil || q.LogEvidence == impossible {
			return err
		}
		kept := group
		if len(group) > 0 && !n.Nodes[group[0]].Discrete() {
			kept = s.blockOf[group[0]].switches
		}
		if err := s.distribute(q.ctx, s.home(kept)); err != nil {
			return err
		}
		q.read(s, group)
	}
	return nil
}

func (q *query) read(s *system, targets []int) {
	for _, v := range targets {
		q.found[v] = s.posterior(v)
	}
	if q.tied != nil {
		q.Joint = s.joint(q.tied)
	}
}

// explain finds the most probable levels of all the discrete nodes together. Continuous nodes get their means given those.
func (n *Network) explain(q *query) error {
	s := n.newSystem(n.ancestors(q.evidence, n.order), q.evidence, nil, false)
	best, err := s.weigh(q.ctx, logMaxima)
	if err != nil {
		return err
	}
	q.Explanation, q.LogExplanation = slices.Clone(q.values), min(best-q.LogEvidence, 0)
	s.traceBack(q.Explanation, floats.MaxIdx)
	for _, b := range s.blocks {
		for i, v := range b.variables {
			q.Explanation[v] = b.normals[n.Place(q.Explanation, b.switches)].vector[i]
		}
	}
	return nil
}

// conflict finds evidence that cannot hold together, and that could without any one
// piece of it. It returns nil if all can hold, or if that cannot be computed.
func (n *Network) conflict(ctx context.Context, e *evidence) []int {
	holds := func(nodes []int) bool {
		part := n.only(e, nodes)
		logEvidence, err := n.newSystem(n.ancestors(part, nodes), part, nil, false).weigh(ctx, plainSums)
		return err != nil || logEvidence > impossible
	}
	nodes := e.observed()
	if holds(nodes) {
		return nil
	}
	for size := (len(nodes) + 1) / 2; size > 0; size /= 2 { // whole stretches go first
		for at := 0; at < len(nodes); {
			if fewer := slices.Concat(nodes[:at], nodes[min(at+size, len(nodes)):]); holds(fewer) {
				at += size
			} else {
				nodes = fewer
			}
		}
	}
	return nodes
}

// only keeps the interventions, and the evidence on some nodes.
func (n *Network) only(e *evidence, nodes []int) *evidence {
	part := n.newEvidence(e.forced)
	for _, v := range nodes {
		part.values[v], part.soft[v] = e.values[v], e.soft[v]
	}
	return part
}
