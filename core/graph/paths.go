package graph

import "slices"

// Order lists the nodes so that every arc points forward. If the arcs hold a
// cycle, it returns that cycle instead, in the direction of its arcs.
func (g *Graph) Order() (order, cycle []int) {
	waiting := make([]int, g.Len())
	for v, parents := range g.Parents {
		if waiting[v] = len(parents); waiting[v] == 0 {
			order = append(order, v)
		}
	}
	for i := 0; i < len(order); i++ {
		for _, child := range g.Children[order[i]] {
			if waiting[child]--; waiting[child] == 0 {
				order = append(order, child)
			}
		}
	}
	if len(order) == g.Len() {
		return order, nil
	}
	// Every node left has a parent that is left too, so walking up must loop.
	v := slices.IndexFunc(waiting, func(n int) bool { return n > 0 })
	for !slices.Contains(cycle, v) {
		cycle = append(cycle, v)
		v = g.Parents[v][slices.IndexFunc(g.Parents[v], func(u int) bool { return waiting[u] > 0 })]
	}
	cycle = cycle[slices.Index(cycle, v):]
	slices.Reverse(cycle)
	return nil, cycle
}

// Ancestry answers, in constant time, whether one node of a DAG leads to another.
type Ancestry []Bits

// NewAncestry returns the ancestry of n nodes without arcs.
func NewAncestry(n int) Ancestry { return NewBitRows(n, n) }

// Leads reports whether a directed path goes from u to v.
func (a Ancestry) Leads(u, v int) bool { return a[v].Has(u) }

// AddArc records u → v. The nodes on a cycle lead to themselves.
func (a Ancestry) AddArc(u, v int) {
	if a.Leads(u, v) {
		return
	}
	for w := range a {
		if w == v || a.Leads(v, w) {
			a[w].Merge(a[u])
			a[w].Add(u)
		}
	}
}

// Reset recomputes the ancestry from a DAG.
func (a Ancestry) Reset(dag *Graph) {
	order, _ := dag.Order()
	for _, v := range order {
		clear(a[v])
		for _, parent := range dag.Parents[v] {
			a[v].Merge(a[parent])
			a[v].Add(parent)
		}
	}
}

// Components lists the connected components, largest first.
func (g *Graph) Components() [][]int {
	var components [][]int
	seen := make([]bool, g.Len())
	for start := range seen {
		if seen[start] {
			continue
		}
		seen[start] = true
		members := []int{start}
		for i := 0; i < len(members); i++ {
			for _, v := range g.Adjacents(members[i]) {
				if !seen[v] {
					seen[v] = true
					members = append(members, v)
				}
			}
		}
		slices.Sort(members)
		components = append(components, members)
	}
	slices.SortStableFunc(components, func(a, b []int) int { return len(b) - len(a) })
	return components
}

// Blanket lists v's Markov blanket: its adjacent nodes and its children's
// other parents. It is the same in a DAG and in the DAG's equivalence class.
func (g *Graph) Blanket(v int) []int {
	blanket := g.Adjacents(v)
	for _, child := range g.Children[v] {
		blanket = append(blanket, g.Parents[child]...)
	}
	slices.Sort(blanket)
	return remove(slices.Compact(blanket), v)
}
