package tui

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"edgewise/core/engine"
	"edgewise/display"
)

func shade(share float64) string {
	if !(share > 0) {
		return " "
	}
	return string([]rune("·░▒▓█")[min(int(share*5), 4)])
}

// crossing is a sweep to be charted.
type crossing struct{ display.Crossing }

func newCrossing(g *engine.Grid, axes []engine.Axis) crossing {
	return crossing{display.NewCrossing(g, axes)}
}

func (c crossing) find(cell int) (row, column int) {
	row = max(0, slices.IndexFunc(c.Places, func(cells []int) bool { return slices.Contains(cells, cell) }))
	return row, max(0, slices.Index(c.Places[row], cell))
}

func (c crossing) next(cell, across, down int) int {
	row, column := c.find(cell)
	if next := c.Places[max(0, min(row+down, len(c.Places)-1))][max(0, min(column+across, len(c.Across.Values)-1))]; next >= 0 {
		return next
	}
	return cell
}

// scale returns a metric's range, and each cell's place within it, or NaN.
func (c crossing) scale(metric display.Metric) (low, high float64, share func(cell int) float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, cell := range c.Cells {
		if value := metric.Of(cell); !math.IsNaN(value) && !math.IsInf(value, 0) {
			low, high = min(low, value), max(high, value)
		}
	}
	if low > high {
		low, high = math.NaN(), math.NaN()
	}
	return low, high, func(cell int) float64 {
		if cell < 0 {
			return math.NaN()
		}
		return min(max((metric.Of(c.Cells[cell])-low)/cmp.Or(high-low, 1), 0), 1)
	}
}

func (c crossing) heat(metric display.Metric, selected, width, height int) []string {
	low, high, share := c.scale(metric)
	each, labelWidth := max(len(metric.Text(low)), len(metric.Text(high)), 5)+3, 0
	for _, label := range c.Series {
		labelWidth = min(max(labelWidth, ansi.StringWidth(label)), width/3)
	}
	row, column := c.find(selected)
	room := max(1, (width-labelWidth-1)/each)
	first := max(0, min(column-room/2, len(c.Across.Values)-room))
	last, header := min(len(c.Across.Values), first+room), strings.Repeat(" ", labelWidth+2)
	for _, value := range c.Across.Values[first:last] {
		header += display.Fit(engine.Format(value), each)
	}
	lines := []string{" " + strong(metric.Name) + faint(" by "+c.Across.Name+"; darker is higher"), faint(header)}
	top := max(0, row+1-(height-len(lines))/2)
	for i, cells := range c.Places[min(top, row):] {
		numbers, shades := " "+display.Fit(c.Series[min(top, row)+i], labelWidth), strings.Repeat(" ", labelWidth+1)
		for _, cell := range cells[first:last] {
			text := ""
			if cell >= 0 {
				text = metric.Text(metric.Of(c.Cells[cell])) + map[bool]string{true: "*"}[cell == c.Recommended]
			}
			if text = display.Fit(map[bool]string{true: "›", false: " "}[cell == selected]+text, each); cell == selected {
				text = inverted(text)
			}
			numbers, shades = numbers+text, shades+" "+accent(strings.Repeat(shade(share(cell)+1e-9), each-1))
		}
		lines = append(lines, numbers, shades)
	}
	return lines
}

// lines plots each series as its letter, joined by dots.
func (c crossing) lines(metric display.Metric, selected, width, height int) []string {
	low, high, share := c.scale(metric)
	margin := max(len(metric.Text(low)), len(metric.Text(high))) + 2
	rows, columns, count := max(2, min(height-3, 24)), max(2, min(width-margin-8, 100)), len(c.Across.Values)
	plot, place := newPlot(rows, columns), func(column int) int { return column * (columns - 1) / max(count-1, 1) }
	legend := ""
	for row, cells := range c.Places {
		mark := "●"
		if len(c.Places) > 1 {
			mark = string(rune('a' + row%26))
			legend += "  " + accent(mark) + " " + c.Series[row]
		}
		for column, cell := range cells {
			plot.put(place(column), share(cell), accent(mark), true)
			for x := place(column) + 1; column < count-1 && x < place(column+1); x++ {
				along := float64(x-place(column)) / float64(place(column+1)-place(column))
				plot.put(x, share(cell)*(1-along)+share(cells[column+1])*along, faint("·"), false)
			}
		}
	}
	_, column := c.find(selected)
	plot.put(place(column), share(selected), inverted("»"), true)
	lines, ticks := []string{" " + strong(metric.Name) + faint(" by "+c.Across.Name) + legend}, ""
	for column, value := range c.Across.Values {
		if len(ticks) <= place(column) {
			ticks = display.Fit(ticks, place(column)) + engine.Format(value) + " "
		}
	}
	return slices.Concat(lines, plot.lines(metric.Text(high), metric.Text(low), margin), []string{strings.Repeat(" ", margin+1) + ticks})
}
