package engine

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// meanAndError skips NaN. The error is NaN for under two values.
func meanAndError(values []float64) (mean, standardError float64) {
	if values = slices.DeleteFunc(slices.Clone(values), math.IsNaN); len(values) < 2 {
		return 0, math.NaN()
	}
	mean, deviation := stat.MeanStdDev(values, nil)
	return mean, deviation / math.Sqrt(float64(len(values)))
}

// recommend picks the most stable of the cells that predict about as well as the
// best: within one standard error of their differences on the same resamples.
// Stability alone would pick the empty graph.
func (g *Grid) recommend(axes []Axis, heldout [][]float64) {
	best, contenders := 0, 0
	for i, c := range g.Cells {
		if c.Heldout > g.Cells[best].Heldout {
			best = i
		}
	}
	g.Recommended = best
	for i, c := range g.Cells {
		if shortfall, margin := meanAndError(floats.SubTo(make([]float64, len(heldout[i])), heldout[best], heldout[i])); shortfall <= margin+1e-12 {
			if contenders++; c.Stability() > g.Cells[g.Recommended].Stability() {
				g.Recommended = i
			}
		}
	}
	winner := g.Cells[g.Recommended]
	if g.Reason = winner.Label(axes) + " predicts left-out rows best."; contenders > 1 {
		g.Reason = fmt.Sprintf("%s is the most stable of the %d cells that predict left-out rows about equally well.", winner.Label(axes), contenders)
	}
	for _, axis := range axes {
		if axis.Type == Choice || axis.Name == "sample-size" || !winner.Settings.Has(axis.Name) || len(axis.Values) < 2 {
			continue
		}
		value := AsNumber(winner.Settings[axis.Name])
		below := slices.ContainsFunc(axis.Values, func(other any) bool { return AsNumber(other) < value })
		above := slices.ContainsFunc(axis.Values, func(other any) bool { return AsNumber(other) > value })
		if !below && value > axis.Min || !above {
			g.Reason += fmt.Sprintf(" Its %s is at the edge of the grid; try %s values too.", axis.Name, map[bool]string{true: "smaller", false: "larger"}[above])
		}
	}
}
