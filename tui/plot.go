package tui

import (
	"math"
	"slices"
	"strings"

	"edgewise/display"
)

// plot is a chart's cells, by row from the top.
type plot [][]string

func newPlot(rows, columns int) plot {
	p := make(plot, rows)
	for y := range p {
		p[y] = slices.Repeat([]string{" "}, columns)
	}
	return p
}

// put marks a share of the height, unless that is NaN.
func (p plot) put(x int, share float64, text string, over bool) {
	if math.IsNaN(share) {
		return
	}
	if at := &p[len(p)-1-int(math.Round(min(max(share, 0), 1)*float64(len(p)-1)))][x]; over || *at == " " {
		*at = text
	}
}

// lines draws the axes too, with the labels of the top and the bottom in a margin.
func (p plot) lines(top, bottom string, margin int) (lines []string) {
	for y, cells := range p {
		lines = append(lines, " "+display.Fit(map[int]string{0: top, len(p) - 1: bottom}[y], margin-1)+faint("│")+strings.Join(cells, ""))
	}
	return append(lines, strings.Repeat(" ", margin)+faint("╰"+strings.Repeat("─", len(p[0]))))
}
