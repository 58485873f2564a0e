package tui

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"edgewise/core/graph"
	"edgewise/display"
)

// heatOrder puts each component together, and within it neighbours near each other.
func (g *graphTab) heatOrder() (entries []entry) {
	network, seen := g.graph(), make([]bool, len(g.result.Nodes))
	for _, component := range network.Components() {
		for stack := component[:1:1]; len(stack) > 0; {
			v := stack[len(stack)-1]
			if stack = stack[:len(stack)-1]; !seen[v] {
				seen[v], entries, stack = true, append(entries, entry{node: v}), append(stack, network.Adjacents(v)...)
			}
		}
	}
	return entries
}

// viewHeat shows the weights, or else the strengths, as a matrix whose columns follow its rows.
func (g *graphTab) viewHeat(width, height int) []string {
	entries, top := g.list(), 0.0
	for _, p := range g.pairs {
		top = max(top, math.Abs(p.Weight))
	}
	nameWidth := min(width/3, 16)
	room := max(1, (width-nameWidth-2)/2)
	first := max(0, min(g.cursor.at-room/2, len(entries)-room))
	columns := entries[first:min(len(entries), first+room)]
	header := " columns as the rows; darker is stronger"
	if top > 0 {
		header = fmt.Sprintf(" columns as the rows; █ is %.2f, - is negative", top)
	}
	marker := strings.Repeat(" ", nameWidth+2+2*max(0, slices.Index(columns, entries[g.cursor.at]))) + focused("▼")
	return append([]string{faint(header), marker}, g.cursor.rows(len(entries), height-listHeaderRows, func(i int) string {
		var cells strings.Builder
		for _, column := range columns {
			switch p, joined := g.pairs[graph.Edge{From: entries[i].node, To: column.node}.Pair()]; {
			case column == entries[i]:
				cells.WriteString(faint("\\ "))
			case !joined:
				cells.WriteString("  ")
			case p.Weight < 0:
				cells.WriteString(alarm("-" + shade(-p.Weight/top)))
			case top > 0:
				cells.WriteString(accent(strings.Repeat(shade(p.Weight/top), 2)))
			default:
				cells.WriteString(accent(strings.Repeat(shade(p.Strength), 2)))
			}
		}
		return display.FitName(g.result.Nodes[entries[i].node], nameWidth) + " " + cells.String()
	})...)
}
