package graph

import "slices"

// Moral joins the parents of each node, and drops all directions.
func (g *Graph) Moral() *Graph {
	return g.moralWithin(slices.Repeat([]bool{true}, g.Len()))
}

// moralWithin moralises the subgraph on a set that holds all its members' parents.
func (g *Graph) moralWithin(inside []bool) *Graph {
	moral := New(g.Len())
	for v, parents := range g.Parents {
		if !inside[v] {
			continue
		}
		for i, u := range parents {
			for _, w := range parents[:i] {
				moral.AddUndirected(u, w)
			}
		}
		for _, u := range slices.Concat(parents, g.Neighbours[v]) {
			moral.AddUndirected(u, v)
		}
	}
	return moral
}

// Connection returns a shortest path that keeps x and y dependent given some
// other nodes, or nil if those separate them. In a DAG that is d-separation,
// and the path runs in the moral graph of the nodes' ancestors (Lauritzen et
// al. 1990). In an undirected graph it is u-separation.
func (g *Graph) Connection(x, y int, given []int) []int {
	ancestral := make([]bool, g.Len())
	for queue := append([]int{x, y}, given...); len(queue) > 0; queue = queue[1:] {
		if v := queue[0]; !ancestral[v] {
			ancestral[v] = true
			queue = append(append(queue, g.Parents[v]...), g.Neighbours[v]...)
		}
	}
	moral, next := g.moralWithin(ancestral), map[int]int{y: y}
	for queue := []int{y}; len(queue) > 0; queue = queue[1:] {
		for _, v := range moral.Neighbours[queue[0]] {
			if _, seen := next[v]; !seen && !slices.Contains(given, v) {
				next[v], queue = queue[0], append(queue, v)
			}
		}
	}
	if _, reached := next[x]; !reached {
		return nil
	}
	path := []int{x}
	for x != y {
		x = next[x]
		path = append(path, x)
	}
	return path
}

// Colliders lists the v-structures a → c ← b, with a and b apart, as {a, c, b}.
func (g *Graph) Colliders() (triples [][3]int) {
	for c, parents := range g.Parents {
		for i, a := range parents {
			for _, b := range parents[i+1:] {
				if !g.Adjacent(a, b) {
					triples = append(triples, [3]int{a, c, b})
				}
			}
		}
	}
	return triples
}
