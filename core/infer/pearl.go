package infer

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// polytree passes Kim and Pearl's (1983) messages, as logarithms, each when it is first needed.
type polytree struct {
	*Network
	e        *evidence
	children map[int][]int
	messages map[[2]int][]float64 // by sender and receiver; over the parent's levels either way
}

func (n *Network) pearl(q *query) error {
	if q.tied != nil {
		return errors.New("pearl gives no joint distribution; use jt or ve")
	}
	nodes := n.ancestors(q.evidence, q.unknown, q.observed())
	p := &polytree{n, q.evidence, map[int][]int{}, map[[2]int][]float64{}}
	root := make([]int, len(n.Nodes)) // of each node's tree so far, plus one
	for _, v := range nodes {
		if !n.Nodes[v].Discrete() {
			return fmt.Errorf("pearl needs discrete nodes, and %s is continuous; use jt", n.Nodes[v].Name)
		}
		for _, u := range slices.DeleteFunc(slices.Clone(n.Nodes[v].Parents), q.forces) {
			a, b := findRoot(root, u), findRoot(root, v)
			if a == b {
				return fmt.Errorf("pearl needs a polytree, and %s -> %s closes a loop; use jt", n.Nodes[u].Name, n.Nodes[v].Name)
			}
			root[a], p.children[u] = b+1, append(p.children[u], v)
		}
	}
	for _, v := range nodes {
		belief := p.towards(v, -1)
		if total := fromLogs(belief); root[v] == 0 { // once in each tree
			q.LogEvidence += total
		}
		q.found[v] = Posterior{Node: v, Probabilities: belief}
	}
	return q.ctx.Err()
}

func findRoot(root []int, v int) int {
	if root[v] == 0 {
		return v
	}
	root[v] = findRoot(root, root[v]-1) + 1
	return root[v] - 1
}

// lambda is the likelihood of v's levels from its own evidence and from its children but one.
func (p *polytree) lambda(v, but int) []float64 {
	sum := make([]float64, p.levels(v))
	for level := range sum {
		if p.e.knows(v) && level != int(p.e.values[v]) {
			sum[level] = impossible
		}
	}
	if p.e.soft[v] != nil {
		floats.Add(sum, logsOf(p.e.soft[v]))
	}
	for _, child := range p.children[v] {
		if child != but {
			floats.Add(sum, p.message(child, v))
		}
	}
	return sum
}

func (p *polytree) message(from, to int) []float64 {
	key := [2]int{from, to}
	if p.e.forces(from) {
		return p.lambda(from, to)
	} else if p.messages[key] == nil {
		p.messages[key] = p.towards(from, to)
	}
	return p.messages[key]
}

// towards joins v's table with all that it hears from anyone but the receiver. For a
// parent it sums down to that parent's levels (a λ message), and otherwise to its own (π).
func (p *polytree) towards(v, receiver int) []float64 {
	scope, table := append(slices.Clip(p.Nodes[v].Parents), v), slices.Clone(p.logTables()[v])
	f, kept := dense(scope, p.levels, table, 0), len(scope)-1
	for i, u := range scope {
		var heard []float64
		switch u {
		case receiver:
			kept = i
			continue
		case v:
			heard = p.lambda(v, receiver)
		default:
			heard = p.message(u, v)
		}
		for cell := range table {
			table[cell] += heard[cell/f.strides[i]%len(heard)]
		}
	}
	terms := make([][]float64, p.levels(scope[kept]))
	for cell, x := range table {
		level := cell / f.strides[kept] % len(terms)
		terms[level] = append(terms[level], x)
	}
	sums := make([]float64, len(terms))
	for level := range sums {
		sums[level] = fromLogs(terms[level])
	}
	return sums
}
