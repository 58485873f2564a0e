package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"edgewise/core/engine"
	"edgewise/display"
)

const (
	cellTable = iota
	lineChart
	heatMap
	edgeMap
	sweepViews
)

// sweepTab compares the cells of a sweep.
type sweepTab struct {
	m        *model
	mode     int
	metric   int
	sorted   bool
	selected int // a cell
	cursor   cursor
	edges    cursor
}

func (t *sweepTab) grid() *engine.Grid {
	if r := t.m.work.shown; r != nil && r.Grid != nil {
		t.selected, t.metric = min(t.selected, len(r.Grid.Cells)-1), t.metric%len(display.Metrics(r.Grid))
		return r.Grid
	}
	return nil
}

func (t *sweepTab) axes() []engine.Axis {
	axes, _ := t.m.work.shown.Spec.Settings.Axes() // without them there is only the table
	return axes
}

// order lists the cells as the table has them.
func (t *sweepTab) order() []int {
	g := t.grid()
	order, metric := make([]int, len(g.Cells)), display.Metrics(g)[t.metric]
	for i := range order {
		order[i] = i
	}
	if t.sorted && t.mode == cellTable {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(metric.Of(g.Cells[b]), metric.Of(g.Cells[a])) })
	}
	return order
}

func (t *sweepTab) view(width, height int) []string {
	g := t.grid()
	if g == nil {
		return append([]string{""}, indent(display.Wrap("A sweep bootstraps several settings on the same resamples, and recommends one.\n\n"+
			"Type a list or a range into a parameter, as in 0.5,1,2 or 1:8:x2, or mark several algorithms with space.", width-2))...)
	}
	reason := indent(styled(accent, display.Wrap("* "+g.Reason, width-2)))
	if room := max(1, height/4); len(reason) > room {
		reason = append(reason[:room-1], display.Clip(reason[room-1]+reason[room], width))
	}
	height -= len(reason)
	switch metric := display.Metrics(g)[t.metric]; {
	case t.mode == lineChart && len(t.axes()) > 0:
		return append(reason, newCrossing(g, t.axes()).lines(metric, t.selected, width, height)...)
	case t.mode == heatMap && len(t.axes()) > 0:
		return append(reason, newCrossing(g, t.axes()).heat(metric, t.selected, width, height)...)
	case t.mode == edgeMap:
		return append(reason, t.viewEdges(g, width, height)...)
	}
	rows, order := display.Cells(t.m.work.shown), t.order()
	for i, row := range rows { // the chosen figure comes first, as a narrow pane has room for few
		rows[i] = slices.Concat(row[:2], row[2+t.metric:], row[2:2+t.metric])
	}
	if t.sorted {
		rows[0][2] += " ↓"
	}
	table := display.Table(rows)
	t.cursor.at = slices.Index(order, t.selected)
	return slices.Concat(reason, []string{" " + faint(table[0])}, t.cursor.rows(len(order), height-1, func(i int) string { return table[1+order[i]] }))
}

// viewEdges shades each pair's strength in each cell.
func (t *sweepTab) viewEdges(g *engine.Grid, width, height int) []string {
	nodes := t.m.work.shown.Nodes
	labelWidth := min(width/2, 30)
	room := max(1, (width-labelWidth-7)/2)
	first := max(0, min(t.selected-room/2, len(g.Cells)-room))
	header := faint(display.Fit(" pair, by cell", labelWidth+2)) + strings.Repeat(" ", 2*(t.selected-first)) + focused("▼")
	return append([]string{header}, t.edges.rows(len(g.Traced), height-1, func(i int) string {
		var shades strings.Builder
		for _, c := range g.Cells[first:min(len(g.Cells), first+room)] {
			shades.WriteString(strings.Repeat(shade(c.Strengths[i]), 2))
		}
		name := display.Fit(display.Clean(nodes[g.Traced[i][0]]+" — "+nodes[g.Traced[i][1]]), labelWidth)
		return fmt.Sprintf("%s %s %.2f", name, accent(shades.String()), g.Cells[t.selected].Strengths[i])
	})...)
}

func (t *sweepTab) detail() string {
	g := t.grid()
	if g == nil {
		return ""
	}
	c := g.Cells[t.selected]
	text := fmt.Sprintf("%s: held-out log-likelihood %.3f ±%.3f", c.Label(t.axes()), c.Heldout, c.HeldoutError)
	for _, m := range display.Metrics(g)[1:] {
		text += ", " + m.Name + " " + m.Text(m.Of(c))
	}
	return text
}

func (t *sweepTab) move(across, down int) {
	g := t.grid()
	switch {
	case g == nil:
	case (t.mode == lineChart || t.mode == heatMap) && len(t.axes()) > 0:
		t.selected = newCrossing(g, t.axes()).next(t.selected, across, down)
	case t.mode == edgeMap:
		t.edges.step(down, len(g.Traced))
		t.selected = max(0, min(t.selected+across, len(g.Cells)-1))
	default:
		order, count := t.order(), len(display.Metrics(g))
		t.selected, t.metric = order[max(0, min(slices.Index(order, t.selected)+down, len(order)-1))], (t.metric+across+count)%count
	}
}

func (t *sweepTab) click(int, int) {}

func (t *sweepTab) openRecommended() {
	t.selected = t.grid().Recommended
	t.open()
}

// open shows a cell as a bootstrap of its own, from the replicates that the sweep made.
func (t *sweepTab) open() {
	w, spec := t.m.work, engine.Spec{Task: engine.Boot, Settings: t.grid().Cells[t.selected].Settings}
	w.adopt(spec)
	w.request(spec)
	t.m.showTab(inEdges)
}
