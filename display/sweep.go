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
