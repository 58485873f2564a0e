package display

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"edgewise/core/engine"
	"edgewise/core/measures"
)

// Metric is a figure that each cell of a sweep has. Its value is NaN where a cell lacks it.
type Metric struct {
	Name, Format string
	Of           func(engine.Cell) float64
}

func ofSkeleton(pick func(measures.Spread) float64) func(engine.Cell) float64 {
	return func(c engine.Cell) float64 {
		if c.Variability == nil {
			return math.NaN()
		}
		return pick(c.Variability.Skeleton)
	}
}

// Metrics lists a grid's figures, most telling first. The measures are the skeleton's, normalised.
func Metrics(g *engine.Grid) []Metric {
	metrics := []Metric{
		{"held-out", "%.3f", func(c engine.Cell) float64 { return c.Heldout }},
		{"stability", "%.2f", func(c engine.Cell) float64 {
			if math.IsInf(c.Stability(), 0) {
				return math.NaN()
			}
			return c.Stability()
		}},
		{"edges", "%.0f", func(c engine.Cell) float64 { return float64(c.EdgeCount) }},
		{"total", "%.4f", ofSkeleton(func(s measures.Spread) float64 { return s.TotalNorm })},
		{"Frobenius", "%.4f", ofSkeleton(func(s measures.Spread) float64 { return s.FrobeniusNorm })},
		{"generalised", "%.4f", ofSkeleton(func(s measures.Spread) float64 { return s.GeneralisedNorm })},
		{"seconds", "%.2f", func(c engine.Cell) float64 { return c.Seconds }},
	}
	if !slices.ContainsFunc(g.Cells, func(c engine.Cell) bool { return c.SHD == nil }) {
		metrics = slices.Insert(metrics, 3, Metric{"SHD", "%.0f", func(c engine.Cell) float64 { return float64(*c.SHD) }})
	}
	return metrics
}

// Text writes a value of the metric.
func (m Metric) Text(value float64) string {
	if math.IsNaN(value) {
		return "-"
	}
	return fmt.Sprintf(m.Format, value)
}

// Cells lays out a sweep: a header, and a row for each cell, with a star on the recommended one.
func Cells(r *engine.Result) [][]string {
	axes, _ := r.Spec.Settings.Axes() // without them, cells go by number
	metrics, rows := Metrics(r.Grid), [][]string{{" ", "setting"}}
	for _, m := range metrics {
		rows[0] = append(rows[0], m.Name)
	}
	for i, c := range r.Grid.Cells {
		row := []string{map[bool]string{true: "*"}[i == r.Grid.Recommended], cmp.Or(c.Label(axes), fmt.Sprint(i+1))}
		for _, m := range metrics {
			row = append(row, m.Text(m.Of(c)))
		}
		rows = append(rows, row)
	}
	return rows
}

// Validation writes what a validation found.
func Validation(r *engine.Result) string {
	v := r.Validation
	text := fmt.Sprintf("log-loss %.4f", v.LogLoss)
	if v.LogLossError > 0 {
		text += fmt.Sprintf(" ±%.4f", v.LogLossError)
	}
	if v.Misclassified != nil {
		text += fmt.Sprintf(" · misclassified %.2f%%", 100**v.Misclassified)
	}
	if v.RSS != nil {
		text += fmt.Sprintf(" · RSS %.6g", *v.RSS)
	}
	if v.Forecast != nil && v.NoChange != nil {
		text = fmt.Sprintf("forecast error %.3f, no change %.3f · %s", *v.Forecast, *v.NoChange, text)
	}
	return text + " · " + Whole(v.Rows) + " rows held out"
}

// Crossing lays a sweep's cells out with one parameter across, and each setting of the others as a series.
type Crossing struct {
	*engine.Grid
	Across engine.Axis
	Series []string
	Places [][]int // the cells by series, then value; −1 where there is none
}

// NewCrossing puts across the parameter of most values, numbers first.
func NewCrossing(g *engine.Grid, axes []engine.Axis) Crossing {
	rank := func(a engine.Axis) int {
		return len(a.Values) + map[bool]int{false: engine.MaxCells}[a.Type == engine.Choice]
	}
	c := Crossing{Grid: g, Across: slices.MaxFunc(axes, func(a, b engine.Axis) int { return rank(a) - rank(b) })}
	others := slices.DeleteFunc(slices.Clone(axes), func(a engine.Axis) bool { return a.Param == c.Across.Param })
	for i, cell := range g.Cells {
		row := slices.Index(c.Series, cell.Label(others))
		if row < 0 {
			row, c.Series, c.Places = len(c.Series), append(c.Series, cell.Label(others)), append(c.Places, slices.Repeat([]int{-1}, len(c.Across.Values)))
		}
		for column, value := range c.Across.Values { // a cell without the parameter holds for all its values
			if !cell.Settings.Has(c.Across.Name) || cell.Settings[c.Across.Name] == value {
				c.Places[row][column] = i
			}
		}
	}
	return c
}
