package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot/text"

	"edgewise/core/engine"
	"edgewise/core/graph"
	"edgewise/display"
	"edgewise/display/draw"
)

const (
	nodeHeight = 15
	// Past these, layers are a tangle, and a DAG is laid out by forces too.
	mostLayeredNodes, mostLayeredEdges = 100, 200
	mostDrawn                          = 3000
	mostIsolated                       = 30
)

// layout places some nodes, in points from the top left.
type layout struct {
	nodes          []string
	centres, sizes []draw.Place
	routes         map[[2]int][]draw.Place // of a layered one: where each edge leaves and enters each layer, from the top
	omitted        int                     // isolated nodes
}

func label(name string) string { return display.Clip(display.Clean(name), 40) }

// networkOf has one node a variable.
func networkOf(r *engine.Result) graph.Named {
	g := graph.Named{Nodes: r.Nodes}
	if r.Temporal() {
		r = r.Folded().Result
		g.Nodes = r.Nodes
	}
	for _, p := range r.Pairs {
		if p.Significant(r.Threshold()) {
			g.Edges = append(g.Edges, p.Edge)
		}
	}
	return g
}

// union does not depend on the results' order, so that each of them gets the same layout.
func union(results []*engine.Result) (g graph.Named, omitted int) {
	joined, all := map[string]bool{}, map[string]bool{}
	for _, r := range results {
		own := networkOf(r)
		for _, name := range own.Nodes {
			all[name] = true
		}
		for _, e := range own.Edges {
			joined[own.Nodes[e.From]], joined[own.Nodes[e.To]] = true, true
		}
		if r.Temporal() {
			for v := range r.Folded().Loops {
				joined[own.Nodes[v]] = true
			}
		}
	}
	if len(all)-len(joined) > mostIsolated {
		all, omitted = joined, len(all)-len(joined)
	}
	g.Nodes = slices.Sorted(maps.Keys(all))
	votes := map[[2]int]int{}
	for _, r := range results {
		edges, _ := networkOf(r).Over(g.Nodes) // all joined nodes are there
		for _, e := range edges {
			votes[e.Pair()] += map[bool]int{true: cmp.Compare(e.To, e.From)}[e.Directed]
		}
	}
	for pair, vote := range votes {
		if vote < 0 {
			pair[0], pair[1] = pair[1], pair[0]
		}
		g.Edges = append(g.Edges, graph.Edge{From: pair[0], To: pair[1], Directed: vote != 0})
	}
	graph.SortEdges(g.Edges)
	return g, omitted
}

// newLayout has room for the networks of all the results.
func newLayout(results []*engine.Result) (*layout, error) {
	g, omitted := union(results)
	if len(g.Nodes) > mostDrawn {
		return nil, fmt.Errorf("%d nodes have edges, and a figure can show %d; keep fewer edges, or export GraphML for Cytoscape", len(g.Nodes), mostDrawn)
	}
	l, meanWidth := &layout{nodes: g.Nodes, omitted: omitted}, 0.0
	for _, name := range g.Nodes {
		l.sizes = append(l.sizes, draw.Place{X: float64(lettering(text.XCenter).Width(label(name))) + 9, Y: nodeHeight})
		meanWidth += l.sizes[len(l.sizes)-1].X / float64(len(g.Nodes))
	}
	cyclic := func(r *engine.Result) bool { return r.Undirected() || r.Temporal() }
	if len(g.Nodes) > mostLayeredNodes || len(g.Edges) > mostLayeredEdges || slices.ContainsFunc(results, cyclic) || len(g.Nodes) == 0 {
		l.centres = draw.Scatter(l.sizes, g.Edges, (45+0.7*meanWidth)*min(max(1, math.Sqrt(float64(len(g.Edges))/float64(len(g.Nodes)+1))), 2.5))
		return l, nil
	}
	return l, l.inLayers(g.Edges)
}

// inLayers takes the workbench's layers and ports, and spaces the layers by how far their edges run across.
func (l *layout) inLayers(edges []graph.Edge) error {
	const cell = 4.0
	widths := make([]int, len(l.nodes))
	for v, size := range l.sizes {
		widths[v] = int(math.Ceil(size.X / cell))
	}
	cells, err := draw.New(widths, edges)
	if err != nil {
		return err
	}
	tops := make([]float64, len(cells.Boxes)+1)
	for i, e := range cells.Edges {
		for step, ports := range cells.Ports[i] {
			below := &tops[cells.Boxes[e.From].Layer+step+1]
			*below = max(*below, min(24+cell*math.Abs(float64(ports[0]-ports[1]))/7, 70))
		}
	}
	for layer := range tops[1:] {
		tops[layer+1] = tops[layer] + nodeHeight + max(tops[layer+1], 12)
	}
	for v, box := range cells.Boxes {
		l.sizes[v].X = cell * float64(box.Width)
		l.centres = append(l.centres, draw.Place{X: cell*float64(box.X) + l.sizes[v].X/2, Y: tops[box.Layer] + nodeHeight/2})
	}
	l.routes = map[[2]int][]draw.Place{}
	for i, e := range cells.Edges {
		for step, ports := range cells.Ports[i] {
			layer := cells.Boxes[e.From].Layer + step
			l.routes[e.Pair()] = append(l.routes[e.Pair()], draw.Place{X: cell * (float64(ports[0]) + 0.5), Y: tops[layer] + nodeHeight}, draw.Place{X: cell * (float64(ports[1]) + 0.5), Y: tops[layer+1]})
		}
	}
	return nil
}
