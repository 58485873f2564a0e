package tui

import (
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"edgewise/core/engine"
	"edgewise/core/graph"
	"edgewise/display"
	"edgewise/display/draw"
)

const (
	longestLabel = 20
	// The layout has room for edges this far under the threshold, so that lowering it moves nothing.
	thresholdSlack = 0.2
)

func label(name string) string { return display.Clip(display.Clean(name), longestLabel) }

func layOut(names []string, edges []graph.Edge) (*draw.Layout, error) {
	widths := make([]int, len(names))
	for v, name := range names {
		widths[v] = ansi.StringWidth(label(name)) + 2
	}
	return draw.New(widths, edges)
}

// layOutResult takes in the strongest few of the edges just under the threshold.
func layOutResult(r *engine.Result) (*draw.Layout, error) {
	count, floor := r.EdgeCount(), max(r.Threshold()-thresholdSlack, 0)
	if spare := count + count/5 + 2; spare < len(r.Pairs) {
		floor = min(max(floor, r.Pairs[spare].Strength), r.Threshold())
	}
	var edges []graph.Edge
	for _, p := range r.Pairs {
		if p.Significant(floor) {
			edges = append(edges, p.Edge)
		}
	}
	return layOut(r.Nodes, edges)
}

// fits reports whether the layout has every significant edge, with each arc the right way up.
func (g *graphTab) fits() bool {
	if g.layout == nil {
		return false
	}
	g.graph()
	found := 0
	for _, e := range g.layout.Edges {
		if p, significant := g.pairs[e.Pair()]; significant && (!p.Directed || p.From == e.From || g.fold.Result != nil) {
			found++
		}
	}
	return found == len(g.pairs)
}

// lay makes a new layout in the background, if the drawing is in use and needs one.
func (g *graphTab) lay() {
	if g.mode != drawing || g.laying || g.layoutFault != nil || !g.outdated && g.fits() {
		return
	}
	r := g.result
	g.laying, g.outdated = true, false
	g.m.background(func() event {
		layout, err := layOutResult(r)
		return func() {
			if g.laying = false; slices.Equal(r.Nodes, g.result.Nodes) {
				g.layout, g.layoutFault, g.follow = layout, err, true
			}
			g.lay()
		}
	})
}

// painter dresses a layout of some of the nodes, or of all if nodes is nil.
type painter struct {
	*graphTab
	layout *draw.Layout
	nodes  []int
	lit    int // the node whose edges stand out
}

func (p painter) whole(v int) int {
	if p.nodes == nil {
		return v
	}
	return p.nodes[v]
}

func (p painter) Line(edge int) (draw.Line, draw.Heads) {
	e := graph.Edge{From: p.whole(p.layout.Edges[edge].From), To: p.whole(p.layout.Edges[edge].To)}
	pair, significant := p.pairs[e.Pair()]
	mutual := p.fold.Mutual[e.Pair()]
	heads := draw.Heads{Down: mutual || pair.Directed && pair.From == e.From, Up: mutual || pair.Directed && pair.From == e.To}
	switch {
	case !significant:
		return draw.Hidden, heads
	case pair.Weight < 0:
		return draw.Dashed, heads
	case e.From == p.lit || e.To == p.lit:
		return draw.Double, heads
	case pair.Strength < 0.65 && pair.Weight == 0:
		return draw.Dashed, heads
	case pair.Strength < 0.85 || !p.result.Weighted():
		return draw.Light, heads
	}
	return draw.Heavy, heads
}

func (p painter) Label(node, width int) string {
	v := p.whole(node)
	name, ends := label(p.result.Nodes[v]), "[]"
	if at := slices.Index(p.marks, v); at >= 2 {
		ends = "||"
	} else if at >= 0 {
		ends = "{}"
	} else if v == p.lit {
		ends = "»«"
	}
	left, right := string([]rune(ends)[0]), string([]rune(ends)[1])
	if _, loops := p.fold.Loops[v]; loops {
		right = "↻"
	}
	inside := display.Fit(strings.Repeat(" ", max(0, width-2-ansi.StringWidth(name))/2)+name, width-2)
	switch {
	case v == p.lit:
		return inverted(left + inside + right)
	case slices.Contains(p.marks, v):
		return caution(left + inside + right)
	}
	return faint(left) + strong(inside) + faint(right)
}

func (p painter) Highlight(text string) string { return accent(text) }

// frameOn moves a window just enough to show a box, centres a layout that fits, and keeps within one that does not.
func frameOn(window draw.Window, layout *draw.Layout, box *draw.Box) draw.Window {
	axis := func(start, size, whole, from, to int) int {
		if margin := min(size/4, 8); box != nil {
			start = min(max(start, to+margin-size), from-margin)
		}
		if whole <= size {
			return (whole - size) / 2
		}
		return max(0, min(start, whole-size))
	}
	var b draw.Box
	if box != nil {
		b = *box
	}
	window.X = axis(window.X, window.Width, layout.Width, b.X, b.X+b.Width)
	window.Y = max(-1, axis(window.Y, window.Height, layout.Height, b.Y, b.Y+1))
	return window
}

func (g *graphTab) viewDrawing(width, height int) []string {
	if g.layoutFault != nil {
		return []string{"", " " + g.layoutFault.Error() + "; n shows it in parts"}
	} else if g.layout == nil {
		return nil
	}
	var box *draw.Box
	if resized := g.window.Width != width || g.window.Height != height; g.follow || resized {
		box = &g.layout.Boxes[g.start()]
	}
	g.window.Width, g.window.Height, g.follow = width, height, false
	g.window = frameOn(g.window, g.layout, box)
	lit := g.selected
	if g.m.focus != inGraph {
		lit = -1
	}
	lines := g.layout.Render(g.window, painter{g, g.layout, nil, lit})
	more := ""
	for i, hidden := range []bool{g.window.X > 0, g.window.Y > 0, g.window.Y+height < g.layout.Height, g.window.X+width < g.layout.Width} {
		if hidden {
			more += []string{"←", "↑", "↓", "→"}[i]
		}
	}
	if last := len(lines) - 1; more != "" && last >= 0 {
		more = " more " + more
		lines[last] = display.Fit(ansi.Truncate(lines[last], width-ansi.StringWidth(more), ""), width-ansi.StringWidth(more)) + caution(more)
	}
	return lines
}

// start is the selected node, or else the first at the top.
func (g *graphTab) start() int {
	if g.selected >= 0 {
		return g.selected
	}
	return slices.Index(g.layout.Boxes, slices.MinFunc(g.layout.Boxes, func(a, b draw.Box) int { return (a.Y-b.Y)<<20 + a.X - b.X }))
}

// moveInDrawing selects the nearest node in a direction.
func (g *graphTab) moveInDrawing(across, down int) {
	if g.layout == nil {
		return
	}
	if g.follow = true; g.selected < 0 {
		g.selected = g.start()
		return
	}
	for range min(max(across, -across, down, -down), len(g.layout.Boxes), 64) {
		here, nearest := g.layout.Boxes[g.selected], math.MaxInt
		for v, b := range g.layout.Boxes {
			dx, dy := 2*(b.X-here.X)+b.Width-here.Width, b.Y-here.Y
			distance := max(dx, -dx) + 24*max(dy, -dy)
			if across != 0 && dy != 0 {
				distance += 1 << 20 // only from the end of a layer
			}
			if (dx*across > 0 || dy*down > 0) && distance < nearest {
				g.selected, nearest = v, distance
			}
		}
	}
}

func (g *graphTab) pan(across, down int) { g.window.X, g.window.Y = g.window.X+across, g.window.Y+down }
