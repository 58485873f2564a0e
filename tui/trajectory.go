package tui

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/graph"
	"edgewise/core/prepare"
	"edgewise/core/stats"
	"edgewise/display"
)

// course is a variable's values over time, in so many columns.
type course struct {
	low, high float64
	means     []float64    // NaN where a column has no value
	cells     [][2]float64 // column and value
}

// newCourse spaces a few times evenly, as a design's are, and many by their distance.
func newCourse(c *prepare.Course, times []float64, v, columns int) course {
	s, counts := course{low: math.Inf(1), high: math.Inf(-1), means: make([]float64, columns)}, make([]float64, columns)
	for row, time := range c.Times {
		value := c.Data.Cell(v, int32(row))
		if math.IsNaN(value) {
			continue
		}
		share := (time - times[0]) / (times[len(times)-1] - times[0])
		if len(times) <= columns {
			rank, _ := slices.BinarySearch(times, time)
			share = float64(rank) / float64(len(times)-1)
		}
		x := math.Round(share * float64(columns-1))
		s.low, s.high, s.cells = min(s.low, value), max(s.high, value), append(s.cells, [2]float64{x, value})
		s.means[int(x)], counts[int(x)] = s.means[int(x)]+value, counts[int(x)]+1
	}
	floats.Div(s.means, counts)
	return s
}

// viewTrajectory lists the variables, and plots the one under the cursor: each row's value, and the mean at each time.
func (g *graphTab) viewTrajectory(width, height int) []string {
	const margin = 9
	entries, p := g.list(), g.m.work.prepared
	name, _ := graph.SplitLag(g.result.Nodes[g.node()])
	if p == nil || p.Course == nil || !slices.Contains(stats.Pick(p.Names, p.Slices.Present), name) {
		return []string{"", " Trajectories need the data as this result had them."}
	}
	nameWidth := min(width/4, 16)
	rows, columns := max(height-listHeaderRows-1, 2), max(width-nameWidth-margin-3, 2)
	times := slices.Compact(slices.Sorted(slices.Values(p.Course.Times)))
	s := newCourse(p.Course, times, slices.Index(stats.Pick(p.Names, p.Slices.Present), name), columns)
	plot := newPlot(rows, columns)
	for _, cell := range s.cells {
		plot.put(int(cell[0]), (cell[1]-s.low)/(s.high-s.low), faint("·"), false)
	}
	for x, mean := range s.means {
		plot.put(x, (mean-s.low)/(s.high-s.low), accent("●"), true)
	}
	first, last := display.Clean(p.Course.First), display.Clean(p.Course.Last)
	chart := append(plot.lines(fmt.Sprintf("%.4g", s.high), fmt.Sprintf("%.4g", s.low), margin), strings.Repeat(" ", margin)+display.Fit(first, columns-len(last)+1)+last)
	lines := append(g.cursor.rows(len(entries), height-1, func(i int) string { return display.Clean(g.result.Nodes[entries[i].node]) }), make([]string, height)...)[:len(chart)]
	for i := range lines {
		lines[i] = display.Fit(lines[i], nameWidth+1) + chart[i]
	}
	return append([]string{" " + strong(label(name)) + faint(" over time; ● is the mean")}, lines...)
}
