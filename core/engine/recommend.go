package engine

import (
	"fmt"
	"slices"
)

// recommend picks the most stable of the cells that predict about as well as the
// best, within its standard error. Stability alone would pick the empty graph.
func (g *Grid) recommend(axes []Axis) {
	best, contenders := 0, 0
	for i, c := range g.Cells {
		if c.Heldout > g.Cells[best].Heldout {
			best = i
		}
	}
	g.Recommended = best
	for i, c := range g.Cells {
		if c.Heldout >= g.Cells[best].Heldout-g.Cells[best].HeldoutError {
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
