// Package draw lays a graph out: in layers on a grid of cells, after Sugiyama, Tagawa and Toda (1981), or by forces.
package draw

import (
	"cmp"
	"errors"
	"slices"

	"edgewise/core/graph"
)

const (
	maxPieces   = 60_000 // of nodes and placeholders
	sweeps      = 12
	narrowestIn = 24 // slots in a row of isolated nodes
)

// ErrTooLarge means that a graph has too many long edges to draw.
var ErrTooLarge = errors.New("this network is too large to draw whole")

// Box is where a node is: one row of cells.
type Box struct{ X, Y, Width, Layer int }

// Layout is a drawing in which every edge runs downwards, on cells of its own but for crossings.
type Layout struct {
	Width, Height int
	Boxes         []Box // by node
	Edges         []graph.Edge
	Ports         [][][2]int // by edge, the columns at which it leaves each layer and enters the next
	paths         [][]point  // by edge, its corners
}

type point struct{ x, y int }

// piece is a node, or a placeholder where an edge passes a layer. Across, it is
// measured in slots of two cells, each of which holds one port.
type piece struct {
	node         int // −1 for a placeholder
	above, below []*link
	cells        int // its width, without the gap that slots allow for
	slot, slots  int
	place        int     // in its layer
	key          float64 // for sorting
}

// link is an edge's stretch between neighbouring layers.
type link struct {
	edge         int
	upper, lower *piece
	top, bottom  int // its ports' slots
}

// New lays out a graph, given each node's width in cells.
func New(widths []int, edges []graph.Edge) (*Layout, error) {
	dag, edges := hang(len(widths), edges)
	ranks, count := rank(dag), len(widths)
	for _, e := range edges {
		count += ranks[e.To] - ranks[e.From] - 1
	}
	if count > maxPieces {
		return nil, ErrTooLarge
	}
	nodes := make([]*piece, len(widths))
	for v, width := range widths {
		cells := max(width, 2*len(dag.Parents[v])-1, 2*len(dag.Children[v])-1)
		nodes[v] = &piece{node: v, cells: cells, slots: cells/2 + 1}
	}
	for i, e := range edges {
		upper := nodes[e.From]
		for r := ranks[e.From] + 1; r <= ranks[e.To]; r++ {
			lower := nodes[e.To]
			if r < ranks[e.To] {
				lower = &piece{node: -1, cells: 1, slots: 1}
			}
			l := &link{edge: i, upper: upper, lower: lower}
			upper.below, lower.above, upper = append(upper.below, l), append(lower.above, l), lower
		}
	}
	var layers [][]*piece
	var isolated []*piece
	right := 0
	for _, component := range dag.Components() {
		if len(component) == 1 {
			isolated = append(isolated, nodes[component[0]])
			continue
		}
		part := untangle(nodes, ranks, component)
		right = position(part, right) + 1
		for r, layer := range part {
			if r == len(layers) {
				layers = append(layers, nil)
			}
			layers[r] = append(layers[r], layer...)
		}
	}
	return route(append(layers, wrap(isolated, max(right, narrowestIn))...), edges, len(widths)), nil
}

// hang points each undirected edge whichever way makes the longest path through it shorter. It turns an arc that would close a cycle.
func hang(n int, given []graph.Edge) (dag *graph.Graph, edges []graph.Edge) {
	dag, edges = graph.New(n), slices.Clone(given)
	ancestry, above, below := graph.NewAncestry(n), make([]int, n), make([]int, n)
	var deepen func(lengths []int, next [][]int, v, length int)
	deepen = func(lengths []int, next [][]int, v, length int) {
		if length > lengths[v] {
			lengths[v] = length
			for _, w := range next[v] {
				deepen(lengths, next, w, length+1)
			}
		}
	}
	for _, directed := range []bool{true, false} {
		for i, e := range edges {
			if e.Directed != directed {
				continue
			}
			shorter := above[e.To]+below[e.From] < above[e.From]+below[e.To] && !ancestry.Leads(e.From, e.To)
			if !directed && shorter || ancestry.Leads(e.To, e.From) {
				e.From, e.To = e.To, e.From
			}
			edges[i] = e
			dag.AddArc(e.From, e.To)
			ancestry.AddArc(e.From, e.To)
			deepen(above, dag.Children, e.To, above[e.From]+1)
			deepen(below, dag.Parents, e.From, below[e.To]+1)
		}
	}
	return dag, edges
}

// rank puts each node below its parents, and then lowers those for which that shortens more edges than it lengthens.
func rank(dag *graph.Graph) []int {
	order, _ := dag.Order()
	ranks := make([]int, dag.Len())
	for _, v := range order {
		for _, parent := range dag.Parents[v] {
			ranks[v] = max(ranks[v], ranks[parent]+1)
		}
	}
	for _, v := range slices.Backward(order) {
		if children := dag.Children[v]; len(children) >= max(len(dag.Parents[v]), 1) {
			ranks[v] = ranks[slices.MinFunc(children, func(a, b int) int { return ranks[a] - ranks[b] })] - 1
		}
	}
	return ranks
}

// untangle orders one component's layers: first as a walk from each of a few
// nodes meets the pieces, then by barycentre sweeps. It keeps the order of fewest crossings.
func untangle(nodes []*piece, ranks, component []int) (best [][]*piece) {
	top := ranks[slices.MinFunc(component, func(a, b int) int { return ranks[a] - ranks[b] })]
	fewest, work := -1, 0
	for i := 0; i < len(component) && fewest != 0 && work < maxPieces/10; i++ {
		layers := walk(nodes[component[i]], ranks[component[i]]-top)
		for sweep := 0; sweep < sweeps && fewest != 0; sweep++ {
			if count := crossings(layers); fewest < 0 || count < fewest {
				fewest, best = count, make([][]*piece, len(layers))
				for r, layer := range layers {
					best[r] = slices.Clone(layer)
				}
			}
			sortByBarycentre(layers, sweep%2 == 0)
		}
		work += len(slices.Concat(layers...))
	}
	for _, layer := range best {
		number(layer)
	}
	return best
}

func walk(start *piece, rank int) (layers [][]*piece) {
	seen := map[*piece]bool{}
	var visit func(p *piece, rank int)
	visit = func(p *piece, rank int) {
		if seen[p] {
			return
		}
		for seen[p] = true; len(layers) <= rank; {
			layers = append(layers, nil)
		}
		p.place, layers[rank] = len(layers[rank]), append(layers[rank], p)
		for _, l := range p.below {
			visit(l.lower, rank+1)
		}
		for _, l := range p.above {
			visit(l.upper, rank-1)
		}
	}
	visit(start, rank)
	return layers
}

func number(layer []*piece) {
	for place, p := range layer {
		p.place = place
	}
}

func (l *link) other(p *piece) *piece {
	if l.upper == p {
		return l.lower
	}
	return l.upper
}

func sortByBarycentre(layers [][]*piece, downwards bool) {
	for i := range layers {
		layer := layers[i]
		if !downwards {
			layer = layers[len(layers)-1-i]
		}
		previous := -1.0
		for _, p := range layer {
			links := p.above
			if !downwards {
				links = p.below
			}
			if p.key = 0; links == nil { // it stays beside its left neighbour
				p.key = previous
			}
			for _, l := range links {
				p.key += float64(l.other(p).place) / float64(len(links))
			}
			previous = p.key
		}
		slices.SortStableFunc(layer, func(a, b *piece) int { return cmp.Compare(a.key, b.key) })
		number(layer)
	}
}

// crossings counts the inversions between neighbouring layers, with a Fenwick tree.
func crossings(layers [][]*piece) (count int) {
	for r, layer := range layers[:len(layers)-1] {
		tree, seen := make([]int, len(layers[r+1])+1), 0
		for _, p := range layer {
			for _, l := range p.below {
				count += seen
				for i := l.lower.place + 1; i > 0; i &= i - 1 {
					count -= tree[i]
				}
			}
			for _, l := range p.below {
				seen++
				for i := l.lower.place + 1; i < len(tree); i += i & -i {
					tree[i]++
				}
			}
		}
	}
	return count
}

// wrap sets the nodes without edges in rows.
func wrap(nodes []*piece, slots int) (rows [][]*piece) {
	next := slots
	for _, p := range nodes {
		if next+p.slots > slots {
			rows, next = append(rows, nil), 0
		}
		p.slot, next, rows[len(rows)-1] = next, next+p.slots+1, append(rows[len(rows)-1], p)
	}
	return rows
}
