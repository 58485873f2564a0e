package tui

import (
	"fmt"
	"slices"
	"strings"

	"edgewise/core/boot"
	"edgewise/core/engine"
	"edgewise/core/graph"
	"edgewise/core/measures"
	"edgewise/display"
	"edgewise/display/draw"
)

type graphMode int

const (
	drawing graphMode = iota
	neighbourhood
	blanket
	summary
	heat
	trajectory // of a time series
	graphModes
)

// Past these, a graph opens on its summary.
const mostDrawnNodes, mostDrawnEdges = 80, 130

// graphTab shows the network whole, or a node at a time.
type graphTab struct {
	m        *model
	result   *engine.Result // folded, if it is a time series' and the user has not unfolded it
	fold     engine.Fold
	unfolded bool
	network  *graph.Graph // of the significant edges; nil until needed
	pairs    map[[2]int]boot.Pair
	mode     graphMode
	chosen   bool // the user picked the mode
	selected int
	trail    []place // where Enter came from
	marks    []int
	verdict  string // on the marks

	layout      *draw.Layout
	layoutFault error
	laying      bool
	outdated    bool // the layout was made for another result
	window      draw.Window
	follow      bool // bring the selected node into view

	entries []entry // of the lists; nil until needed
	around  *draw.Layout
	nearby  []int                                 // the nodes of around
	central [len(measures.Centralities)][]float64 // of an undirected network
	parts   [][]int                               // the components
	cursor  cursor
}

// load takes up the result shown, which may differ only in its threshold.
func (g *graphTab) load() {
	old, r := g.result, g.m.work.shown
	if g.fold = (engine.Fold{}); r.Temporal() && !g.unfolded {
		g.fold = r.Folded()
		r = g.fold.Result
	}
	if g.result, g.network, g.entries, g.verdict = r, nil, nil, ""; g.mode == trajectory && !g.m.work.shown.Temporal() {
		g.mode = drawing
	}
	if old == nil || !slices.Equal(old.Nodes, r.Nodes) {
		*g = graphTab{m: g.m, result: r, fold: g.fold, unfolded: g.unfolded, mode: g.mode, chosen: g.chosen, selected: -1, laying: g.laying}
	}
	if old == nil || old.Spec.With("threshold", nil).Key() != r.Spec.With("threshold", nil).Key() || old.Replicates != r.Replicates {
		g.layoutFault, g.outdated = nil, g.outdated || r.Complete()
		if !g.chosen {
			if g.mode = drawing; len(r.Nodes) > mostDrawnNodes || r.EdgeCount() > mostDrawnEdges || g.m.work.shown.Temporal() && r.EdgeCount() > 3*len(r.Nodes) {
				g.mode = summary
			}
		}
	}
	g.lay()
}

// graph builds the network on first use, so that moving the threshold in another tab costs nothing.
func (g *graphTab) graph() *graph.Graph {
	if g.network != nil {
		return g.network
	}
	g.network, g.pairs = graph.New(len(g.result.Nodes)), map[[2]int]boot.Pair{}
	threshold := g.result.Threshold()
	for _, p := range g.result.Pairs {
		if !p.Significant(threshold) {
			continue
		}
		if g.pairs[p.Pair()] = p; p.Directed && !g.fold.Mutual[p.Pair()] {
			g.network.AddArc(p.From, p.To)
		} else {
			g.network.AddUndirected(p.From, p.To)
		}
	}
	return g.network
}

func (g *graphTab) view(width, height int) []string {
	switch g.graph(); g.mode {
	case drawing:
		return g.viewDrawing(width, height)
	case heat:
		return g.viewHeat(width, height)
	case trajectory:
		return g.viewTrajectory(width, height)
	}
	return g.viewList(width, height)
}

// node is the node under the cursor.
func (g *graphTab) node() int {
	if entries := g.list(); g.mode != drawing && len(entries) > 0 {
		return entries[min(g.cursor.at, len(entries)-1)].node
	}
	return max(g.selected, 0)
}

func (g *graphTab) detail() string {
	network, names := g.graph(), graph.Named{Nodes: g.result.Nodes}
	if len(g.marks) == 1 {
		return "Mark a second node with m to ask whether it is separated from " + names.Nodes[g.marks[0]] + ", and more to condition on them."
	}
	if len(g.marks) > 1 {
		if g.verdict == "" {
			whole := g.result.Network()
			g.verdict = display.Separation(whole, g.marks[0], g.marks[1], g.marks[2:], whole.Independences().Connection(g.marks[0], g.marks[1], g.marks[2:]))
		}
		return g.verdict + ". Esc clears the marks."
	}
	if g.mode == drawing && g.selected < 0 {
		if g.fold.Result != nil {
			return "An arc runs from a variable's past to another's present, and ↻ to its own. Dashed is negative. f shows the time slices apart."
		}
		return "Arrows select a node. " + map[bool]string{true: "A dashed line is a negative weight.", false: "▼ marks a direction that the data identify."}[g.result.Undirected()]
	}
	v := g.node()
	parts := []string{names.Nodes[v]}
	for i, nodes := range [][]int{network.Parents[v], network.Children[v], network.Neighbours[v]} {
		listed := names.Names(nodes[:min(len(nodes), 30)])
		for j := range listed {
			if pair := g.pairs[graph.Edge{From: v, To: nodes[j]}.Pair()]; pair.Weight != 0 {
				listed[j] += fmt.Sprintf(" %+.2f", pair.Weight)
			} else if g.result.Weighted() {
				listed[j] += fmt.Sprintf(" %.2f", pair.Strength)
			}
		}
		if len(nodes) > 0 {
			parts = append(parts, []string{"parents: ", "children: ", map[bool]string{true: "both ways: ", false: "undirected: "}[len(g.fold.Mutual) > 0]}[i]+strings.Join(listed, ", "))
		}
	}
	if loop, loops := g.fold.Loops[v]; loops {
		parts = append(parts, strings.TrimSpace("its own past "+display.Weight(loop)))
	}
	if len(parts) == 1 {
		parts = append(parts, "no edges")
	}
	return strings.Join(parts, " · ")
}

func (g *graphTab) move(across, down int) {
	switch {
	case g.mode == drawing:
		g.moveInDrawing(across, down)
	case across > 0:
		g.walk()
	case across < 0:
		g.walkBack()
	default:
		g.cursor.step(down, len(g.list()))
	}
}

func (g *graphTab) click(x, y int) {
	if g.mode != drawing {
		g.cursor.step(g.cursor.top+y-listHeaderRows-g.cursor.at, len(g.list()))
	} else if g.layout != nil {
		x, y = x+g.window.X, y+g.window.Y
		if v := slices.IndexFunc(g.layout.Boxes, func(b draw.Box) bool { return b.Y == y && x >= b.X && x < b.X+b.Width }); v >= 0 {
			g.selected = v
		}
	}
}

func (g *graphTab) setMode(mode graphMode) {
	g.mode, g.chosen, g.entries, g.cursor, g.follow = mode, true, nil, cursor{}, true
	g.lay()
}

func (g *graphTab) nextView() {
	if g.mode >= summary || g.selected < 0 {
		g.selected = g.node()
	}
	g.setMode((g.mode + 1) % map[bool]graphMode{true: graphModes, false: trajectory}[g.m.work.shown.Temporal()])
}

// unfold switches a time series between one node a variable, and one for each time slice.
func (g *graphTab) unfold() {
	g.unfolded = !g.unfolded
	g.load()
}

// visit selects a node in whichever view can show it.
func (g *graphTab) visit(v int) {
	if g.selected = v; g.mode >= summary {
		g.mode = neighbourhood
	}
	g.setMode(g.mode)
}

func (g *graphTab) walk() {
	v := g.node()
	if g.trail = append(g.trail, place{g.mode, g.selected, g.cursor}); g.mode == drawing {
		g.mode = neighbourhood
	}
	g.visit(v)
}

// place is a view to come back to.
type place struct {
	mode     graphMode
	selected int
	cursor   cursor
}

func (g *graphTab) walkBack() {
	if last := len(g.trail) - 1; last >= 0 {
		g.setMode(g.trail[last].mode)
		g.selected, g.cursor, g.trail = g.trail[last].selected, g.trail[last].cursor, g.trail[:last]
	}
}

// filter narrows the summary, and elsewhere goes to the best-named node.
func (g *graphTab) filter(text string) {
	if g.result == nil {
		return
	}
	if g.entries, g.cursor = nil, (cursor{}); g.mode == summary || text == "" {
		return
	}
	v := slices.IndexFunc(g.result.Nodes, func(name string) bool { return strings.HasPrefix(strings.ToLower(name), strings.ToLower(text)) })
	if v < 0 {
		v = slices.IndexFunc(g.result.Nodes, func(name string) bool { return matches(name, text) })
	}
	if v >= 0 {
		g.visit(v)
	}
}

func (g *graphTab) mark() {
	if g.fold.Result != nil {
		g.m.tell("Separation is between time slices; f shows those.")
		return
	}
	v := g.node()
	if g.verdict, g.selected = "", max(g.selected, 0); slices.Contains(g.marks, v) {
		g.marks = slices.DeleteFunc(g.marks, func(marked int) bool { return marked == v })
	} else {
		g.marks = append(g.marks, v)
	}
}

func (g *graphTab) clearMarks() { g.marks = nil }
