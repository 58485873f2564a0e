package tui

import (
	"fmt"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"edgewise/core/data"
	"edgewise/core/graph"
	"edgewise/core/measures"
	"edgewise/display"
	"edgewise/display/draw"
)

const (
	listHeaderRows = 2
	listWidth      = 50     // beside which a wide pane draws the neighbourhood
	mostMeasured   = 20_000 // edges, past which centralities would hold up a frame
	mostAround     = 40
)

// entry is a node in one of the Graph tab's lists.
type entry struct {
	node int
	role string
	via  int // the other end of its edge
}

// list holds the nodes by degree in the summary, and otherwise those around the selected one.
func (g *graphTab) list() []entry {
	if g.entries != nil || g.mode == drawing {
		return g.entries
	}
	network, v := g.graph(), max(g.selected, 0)
	g.entries, g.around = []entry{}, nil
	if g.mode == heat {
		g.entries = g.heatOrder()
		return g.entries
	}
	for u := 0; g.mode == trajectory && u < len(g.result.Nodes); u++ {
		g.entries = append(g.entries, entry{node: u})
	}
	if g.mode == trajectory {
		return g.entries
	}
	if g.mode == summary {
		for u, name := range g.result.Nodes {
			if matches(name, g.m.filters[inGraph]) {
				g.entries = append(g.entries, entry{node: u})
			}
		}
		slices.SortStableFunc(g.entries, func(a, b entry) int { return network.Degree(b.node) - network.Degree(a.node) })
		if g.parts = network.Components(); g.result.Undirected() && len(g.pairs) <= mostMeasured {
			g.central = g.result.Centrality(measures.Glance)
		} else {
			clear(g.central[:])
		}
		return g.entries
	}
	g.nearby = []int{v}
	add := func(nodes []int, role string, via int) {
		for _, u := range nodes {
			if !slices.Contains(g.nearby, u) {
				g.entries, g.nearby = append(g.entries, entry{u, role, via}), append(g.nearby, u)
			}
		}
	}
	add(network.Parents[v], "parent", v)
	add(network.Neighbours[v], "undirected", v)
	add(network.Children[v], "child", v)
	for _, child := range network.Children[v] {
		if g.mode == blanket {
			add(network.Parents[child], "co-parent", child)
		}
	}
	if len(g.nearby) <= mostAround {
		g.layOutNearby()
	}
	return g.entries
}

// layOutNearby draws the edges that make each node a neighbour, and no others.
func (g *graphTab) layOutNearby() {
	var edges []graph.Edge
	for i, e := range g.entries {
		edge := graph.Edge{From: i + 1, To: slices.Index(g.nearby, e.via), Directed: true}
		if e.role == "child" || e.role == "undirected" {
			edge.From, edge.To = edge.To, edge.From
		}
		edges = append(edges, edge)
	}
	g.around, _ = layOut(graph.Named{Nodes: g.result.Nodes}.Names(g.nearby), edges) // too small to be refused
}

func (g *graphTab) viewList(width, height int) []string {
	entries, network, names := g.list(), g.graph(), g.result.Nodes
	nameWidth := 4
	for _, e := range entries {
		nameWidth = max(nameWidth, min(ansi.StringWidth(names[e.node]), 16))
	}
	name := func(v int) string {
		text := display.FitName(names[v], nameWidth)
		if slices.Contains(g.marks, v) {
			return caution("*" + text)
		}
		return " " + text
	}
	if g.mode == summary {
		alone := len(g.parts) - len(slices.DeleteFunc(slices.Clone(g.parts), func(part []int) bool { return len(part) == 1 }))
		header := fmt.Sprintf(" %s · largest %d · %d isolated", data.Count(len(g.parts)-alone, "component"), len(g.parts[0]), alone)
		titles := "  edges             in  out  undirected"
		if g.central[0] != nil {
			titles = "  edges strength influence" + map[bool]string{true: " between"}[g.central[3] != nil]
			nameWidth = min(nameWidth, max(width-len(titles)-2, 8))
		}
		return append([]string{header, faint("  " + display.Fit("hubs", nameWidth) + titles)},
			g.cursor.rows(len(entries), height-listHeaderRows, func(i int) string {
				v := entries[i].node
				if c := g.central; c[0] != nil {
					text := fmt.Sprintf("%s  %3d  %8.3f  %+8.3f", name(v), network.Degree(v), c[0][v], c[1][v])
					if c[3] != nil {
						text += fmt.Sprintf(" %7.1f", c[3][v])
					}
					return text
				}
				bar := display.Bar(float64(network.Degree(v))/float64(max(1, network.Degree(entries[0].node))), 12)
				return fmt.Sprintf("%s  %3d %s %3d  %3d  %3d", name(v), network.Degree(v), accent(bar), len(network.Parents[v]), len(network.Children[v]), len(network.Neighbours[v]))
			})...)
	}
	v := max(g.selected, 0)
	title := map[graphMode]string{neighbourhood: "Neighbourhood", blanket: "Markov blanket"}[g.mode]
	lines := []string{fmt.Sprintf(" %s of %s: %s", title, inverted(" "+label(names[v])+" "), data.Count(len(entries), "node")), faint(" enter walks on, backspace back")}
	lines = append(lines, g.cursor.rows(len(entries), height-listHeaderRows, func(i int) string {
		e := entries[i]
		pair := g.pairs[graph.Edge{From: e.node, To: e.via}.Pair()]
		sign := map[string]string{"parent": "→", "co-parent": "→", "child": "←", "undirected": "—"}[e.role]
		text := fmt.Sprintf(" %s%s %s %s", faint(display.Fit(e.role, 10)), name(e.node), sign, display.FitName(names[e.via], nameWidth))
		if g.result.Weighted() {
			text += fmt.Sprintf(" %.2f %s", pair.Strength, accent(display.Bar(pair.Strength, 6)))
		}
		if pair.Weight != 0 {
			text += fmt.Sprintf(" %+.2f", pair.Weight)
		}
		return text
	})...)
	if left := listWidth + 2*max(0, nameWidth-10); g.around != nil && width >= left+30 {
		window := frameOn(draw.Window{Width: width - left, Height: height}, g.around, &g.around.Boxes[slices.Index(g.nearby, g.node())])
		lines = append(lines, make([]string, max(0, height-len(lines)))...)
		for i, row := range g.around.Render(window, painter{g, g.around, g.nearby, g.node()}) {
			lines[i] = display.Fit(lines[i], left) + row
		}
	}
	return lines
}
