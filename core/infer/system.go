package infer

import (
	"context"
	"math"
	"slices"
)

// system is the distributions of some nodes, with what is known put in. Every unknown parent is among them.
type system struct {
	*Network
	*tree
	e       *evidence
	factors []factor
	blocks  []*block
	blockOf map[int]*block // by continuous node
	cost    float64        // in cells
}

// newSystem plans. The tied nodes, all discrete or all continuous, get a joint distribution.
// If they are to go last, only they can be asked about, and only their cliques need distributing.
func (n *Network) newSystem(nodes []int, e *evidence, tied []int, last bool) *system {
	s := &system{Network: n, e: e, factors: make([]factor, 0, len(nodes))}
	var continuous, tiedValues []int
	for _, v := range nodes {
		node := &n.Nodes[v]
		if !node.Discrete() {
			continuous = append(continuous, v)
			continue
		}
		s.factors = append(s.factors, dense(append(slices.Clip(node.Parents), v), n.levels, node.Table, n.least[v]).given(e))
		if likelihood := e.soft[v]; likelihood != nil {
			s.factors = append(s.factors, dense([]int{v}, n.levels, likelihood, leastPositive(likelihood)).given(e))
		}
	}
	if tied = slices.DeleteFunc(slices.Clone(tied), e.knows); len(tied) > 0 && !n.Nodes[tied[0]].Discrete() {
		tied, tiedValues = nil, tied
	}
	sets := make([][]int, 0, len(s.factors)+1)
	for _, f := range s.factors {
		sets = append(sets, f.scope)
	}
	if continuous != nil {
		s.blocks, s.blockOf = n.blocksOf(continuous, e, tiedValues), map[int]*block{}
	}
	for _, b := range s.blocks {
		sets, s.cost = append(sets, b.switches), s.cost+n.Cells(b.switches)*(20+4*b.entries)
		for _, v := range b.nodes {
			s.blockOf[v] = b
		}
	}
	if tiedValues != nil {
		tied = s.blockOf[tiedValues[0]].switches
	}
	if sets = append(sets, tied); !last {
		tied = nil
	}
	s.tree = newTree(n.levels, sets, tied)
	s.cost += s.cells
	return s
}

// weigh returns the log probability of what is known or, with maxima, of that and its best explanation.
func (s *system) weigh(ctx context.Context, how arithmetic) (float64, error) {
	if err := checkCells(s.cost); err != nil {
		return 0, err
	}
	factors := slices.Clip(s.factors)
	var scratch []float64
	for _, b := range s.blocks {
		if scratch == nil {
			scratch = slices.Clone(s.e.values)
		}
		f, err := s.likelihood(ctx, b, s.e, scratch)
		if err != nil {
			return 0, err
		}
		factors = append(factors, f)
	}
	return s.collect(ctx, factors, how)
}

// solve weighs, and then makes every posterior ready.
func (s *system) solve(ctx context.Context) (float64, error) {
	logEvidence, err := s.weigh(ctx, plainSums)
	if err != nil || logEvidence == impossible {
		return logEvidence, err
	}
	return logEvidence, s.distribute(ctx, 0)
}

// posterior is that of an unknown node.
func (s *system) posterior(v int) Posterior {
	if s.Nodes[v].Discrete() {
		return Posterior{Node: v, Probabilities: s.marginal(nil, []int{v})}
	}
	b := s.blockOf[v]
	mean, variance := b.moments(s.marginal(nil, b.switches), v, v)
	return Posterior{Node: v, Mean: mean, SD: math.Sqrt(variance)}
}

// joint gives the table of the tied nodes, or their covariance by rows.
func (s *system) joint(tied []int) []float64 {
	if s.Nodes[tied[0]].Discrete() {
		return s.marginal(nil, tied)
	}
	b := s.blockOf[tied[0]]
	weights, covariance := s.marginal(nil, b.switches), make([]float64, len(tied)*len(tied))
	for i := range covariance {
		_, covariance[i] = b.moments(weights, tied[i/len(tied)], tied[i%len(tied)])
	}
	return covariance
}
