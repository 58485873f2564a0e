package bn

import (
	"slices"
)

// ChowLiu finds the best graph in which no node has two parents (Chow and Liu
// 1968). It is a maximum branching, which stays exact when knowledge or
// interventions make the directions matter. A node with required parents gets no other.
func (p *Problem) ChowLiu() Result {
	c := p.newClimber(p.Knowledge.required)
	if p.stopped() {
		return Result{}
	}
	// Numbering by rank lets the seed break ties. Node n is a root that stands for no parent.
	into := make([][]branch, p.n)
	for v, row := range c.rows {
		required := p.Knowledge.required.Parents[v]
		arcs := slices.Repeat([]branch{{gain: impossible}}, p.n+1)
		for u, gain := range append(row.toggle, p.tolerance) {
			if len(required) > 0 {
				if gain = impossible; u == required[0] {
					gain = 0
				}
			}
			at := p.n
			if u < p.n {
				at = p.rank[u]
			}
			arcs[at] = branch{int32(u), int32(v), gain}
		}
		into[p.rank[v]] = arcs
	}
	dag, ancestry := p.Knowledge.required.Clone(), c.ancestry
	for _, arc := range branching(into, p.rank) {
		// A second required parent is unknown to the branching, and could close a cycle.
		if u, v := int(arc.from), int(arc.to); u < p.n && !ancestry.Leads(v, u) {
			dag.AddArc(u, v)
			ancestry.AddArc(u, v)
		}
	}
	return p.result(dag)
}

type branch struct {
	from, to int32
	gain     float64
}

// branching is Edmonds' (1967) algorithm. into[v][u] is the best arc from group
// u to group v, and the last u is the root. Each group takes its best arc; a
// cycle becomes one group, whose arc later displaces one within it.
func branching(into [][]branch, groupOf []int) []branch {
	type contraction struct {
		cycle  []int
		arcs   []branch
		member map[int32]int // by node, its group's position in the cycle
	}
	n := len(into)
	chosen, source, nodes := make([]branch, n), make([]int, n), make([][]int32, n)
	for v, group := range groupOf {
		nodes[group] = []int32{int32(v)}
	}
	rooted := append(make([]bool, n), true)
	var history []contraction
	for start := range n {
		for path := []int{start}; nodes[start] != nil && !rooted[start]; {
			v := path[len(path)-1]
			source[v] = n
			for u, arc := range into[v][:n] {
				if u != v && nodes[u] != nil && arc.gain > into[v][source[v]].gain {
					source[v] = u
				}
			}
			chosen[v] = into[v][source[v]]
			if at := slices.Index(path, source[v]); at >= 0 {
				c := contraction{cycle: slices.Clone(path[at:]), member: map[int32]int{}}
				for i, group := range c.cycle {
					c.arcs = append(c.arcs, chosen[group])
					for _, node := range nodes[group] {
						c.member[node] = i
					}
				}
				contract(into, nodes, c.cycle, c.arcs)
				history, path = append(history, c), path[:at+1]
			} else if path = append(path, source[v]); rooted[source[v]] {
				for _, group := range path {
					rooted[group] = true
				}
			}
		}
	}
	for _, c := range slices.Backward(history) {
		entering := chosen[c.cycle[0]]
		for i, group := range c.cycle {
			chosen[group] = c.arcs[i]
		}
		chosen[c.cycle[c.member[entering.to]]] = entering
	}
	return chosen
}

// contract merges a cycle into its first group. An arc that enters it gains only what it adds over the arc it displaces.
func contract(into [][]branch, nodes [][]int32, cycle []int, arcs []branch) {
	head := cycle[0]
	for i, group := range cycle {
		for u, arc := range into[group] {
			if arc.gain -= arcs[i].gain; i == 0 || arc.gain > into[head][u].gain {
				into[head][u] = arc
			}
		}
	}
	for _, group := range cycle[1:] {
		for _, row := range into {
			if row[group].gain > row[head].gain {
				row[head] = row[group]
			}
		}
		nodes[head], nodes[group] = append(nodes[head], nodes[group]...), nil
	}
}
