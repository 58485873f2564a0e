package tui

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"edgewise/core/boot"
	"edgewise/core/data"
	"edgewise/core/graph"
	"edgewise/display"
	"edgewise/formats"
)

var edgeOrders = []string{"strength", "name", "doubt about the direction"}

// edgesTab lists the pairs, with the threshold as a line among them.
type edgesTab struct {
	m         *model
	order     int
	rows      []boot.Pair
	nameWidth int
	cursor    cursor // over the rows and the line
}

func (e *edgesTab) load() { e.filter(e.m.filters[inEdges]) }

func (e *edgesTab) filter(text string) {
	r := e.m.work.shown
	if r == nil {
		return
	}
	wanted := make([]bool, len(r.Nodes))
	e.nameWidth = 4
	for v, name := range r.Nodes {
		wanted[v], e.nameWidth = matches(name, text), max(e.nameWidth, ansi.StringWidth(display.Clean(name)))
	}
	e.rows = slices.DeleteFunc(slices.Clone(r.Pairs), func(p boot.Pair) bool { return !wanted[p.From] && !wanted[p.To] })
	switch threshold := r.Threshold(); e.order {
	case 1:
		slices.SortFunc(e.rows, func(a, b boot.Pair) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	case 2:
		key := func(p boot.Pair) float64 {
			if p.Significant(threshold) {
				return p.Direction
			}
			return 3 - p.Strength
		}
		slices.SortStableFunc(e.rows, func(a, b boot.Pair) int { return cmp.Compare(key(a), key(b)) })
	}
	e.cursor.step(0, len(e.rows))
}

func (e *edgesTab) nextOrder() {
	e.order, e.cursor = (e.order+1)%len(edgeOrders), cursor{}
	e.load()
	e.m.tell("Sorted by %s.", edgeOrders[e.order])
}

// line is the number of rows above the threshold's line, or more than all if there is none.
func (e *edgesTab) line() int {
	r := e.m.work.shown
	if !r.Weighted() || e.order != 0 {
		return len(e.rows) + 1
	}
	threshold := r.Threshold()
	return sort.Search(len(e.rows), func(i int) bool { return !e.rows[i].Passes(threshold) })
}

func (e *edgesTab) view(width, height int) []string {
	r := e.m.work.shown
	if len(e.rows) == 0 {
		return []string{"", " No edges."}
	}
	const figures = 22 // mark, arrow, strength, direction and gaps
	names := min(e.nameWidth, max(4, (width-figures-4)/2))
	bar, threshold, line := max(0, min(width-figures-2*names, 30)), r.Threshold(), e.line()
	if !r.Weighted() {
		names = min(e.nameWidth, max(4, (width-14)/2))
	}
	header := "  " + display.Fit("from", names+3) + display.Fit("to", names+1)
	if r.Weighted() {
		header = display.Fit(header, 2*names+bar+3) + "strength " + map[bool]string{true: "weight", false: "direction"}[e.rows[0].Weight != 0]
	}
	view := cursor{e.cursor.at, e.cursor.top}
	if view.at >= line {
		view.at++
	}
	count := len(e.rows)
	if line <= count {
		count++
	}
	lines := view.rows(count, height-1, func(i int) string {
		if i == line {
			label := fmt.Sprintf(" threshold %.2f ", threshold)
			side := strings.Repeat("┄", max(0, (2*names+bar+20-len(label))/2))
			return " " + caution(side+label+side)
		} else if i > line {
			i--
		}
		p := e.rows[i]
		text := fmt.Sprintf(" %s %s %s ", display.FitName(r.Nodes[p.From], names), display.Arrow(p.Edge), display.FitName(r.Nodes[p.To], names))
		if !r.Weighted() {
			return text + display.Weight(p) + " " + caution(display.Remark(p))
		}
		numbers := fmt.Sprintf(" %.2f  %.2f ", p.Strength, p.Direction)
		if p.Weight != 0 {
			numbers = fmt.Sprintf(" %.2f %+.2f ", p.Strength, p.Weight)
		}
		if !p.Significant(threshold) {
			return faint(text+display.Bar(p.Strength, bar)+numbers) + caution(display.Remark(p))
		}
		return text + accent(display.Bar(p.Strength, bar)) + numbers + caution(display.Remark(p))
	})
	e.cursor.top = view.top
	return append([]string{faint(header)}, lines...)
}

func (e *edgesTab) detail() string {
	if len(e.rows) == 0 {
		return ""
	}
	r, p := e.m.work.shown, e.rows[e.cursor.at]
	text := display.Edge(r.Nodes, p.Edge) + ": "
	switch graphs := r.Replicates - r.Failed; {
	case p.Assumed:
		return text + "assumed, and not learned."
	case graphs > 0:
		text += fmt.Sprintf("in %.0f%% ± %.0f%% of the %d replicates. ", 100*p.Strength, 100*p.StandardError(graphs), graphs)
	case r.Weighted():
		text += fmt.Sprintf("posterior probability %.4f. ", p.Strength)
	}
	switch source, lag := graph.SplitLag(r.Nodes[p.From]); {
	case r.Temporal() && lag > 0 && p.Weight != 0:
		return text + fmt.Sprintf("A unit more %s forecasts %s in %s, %s on (Granger causality).", source, display.Signed(p.Weight), r.Nodes[p.To], data.Count(lag, "step"))
	case r.Temporal() && lag > 0:
		return text + fmt.Sprintf("%s helps to forecast %s, given the rest of the past (Granger causality).", source, r.Nodes[p.To])
	case p.Weight != 0:
		return text + "Weight " + display.Weight(p) + ". " + display.Figures(r.Estimates)
	case r.Undirected():
		return text + "The two are dependent, given the rest."
	case p.Cycle != "":
		return text + "Its direction would close a cycle with stronger arcs, so it is " + p.Cycle + "."
	case p.Directed && r.Weighted():
		return text + fmt.Sprintf("This direction has a share of %.0f%%.", 100*p.Direction)
	case p.Directed:
		return text + "Every equivalent network has this direction."
	}
	return text + "The data do not identify its direction."
}

func (e *edgesTab) move(across, down int) {
	if e.cursor.step(down, len(e.rows)); across != 0 && e.m.work.shown.Weighted() {
		e.m.nudgeThreshold(float64(across))
	}
}

func (e *edgesTab) click(_, y int) {
	at := e.cursor.top + y - 1
	if at > e.line() {
		at--
	}
	e.cursor.step(at-e.cursor.at, len(e.rows))
}

func (e *edgesTab) locate() {
	e.m.graph.visit(e.rows[e.cursor.at].From)
	e.m.showTab(inGraph)
}

// assert adds the edge to the required or the forbidden ones, or takes it out.
func (e *edgesTab) assert(setting string) {
	w, p := e.m.work, e.rows[e.cursor.at]
	from := w.shown.Nodes[p.From]
	if _, lag := graph.SplitLag(from); lag == 0 && w.shown.Temporal() {
		from += "[t]"
	}
	entry := formats.Arc(from, w.shown.Nodes[p.To], setting == "require") // an undirected learner takes an arc as an edge
	entries := slices.Clone(w.settings.List(setting))
	if at := slices.Index(entries, entry); at >= 0 {
		w.set(setting, slices.Delete(entries, at, at+1))
		e.m.tell("Took %s out of %s.", entry, setting)
	} else {
		w.set(setting, append(entries, entry))
		e.m.tell("Added %s to %s, in the Parameters pane.", entry, setting)
	}
}
