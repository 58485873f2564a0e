package prepare

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"edgewise/core/data"
	"edgewise/core/model"
	"edgewise/core/stats"
)

// Variables says what each variable is, and how its column became it.
func (p *Prepared) Variables() []model.Variable {
	columns := p.used(every)
	variables := make([]model.Variable, len(columns))
	for v, c := range columns {
		x := model.Variable{Name: c.Name, Log: c.logged, Centred: c.centred, Knots: c.knots}
		for _, code := range c.occurring {
			switch {
			case code == data.Missing:
			case c.Cuts == nil:
				x.Levels = append(x.Levels, c.Levels[code])
			case int(code) < len(c.Cuts):
				x.Cuts = append(x.Cuts, c.Cuts[code])
			default:
				x.Cuts = append(x.Cuts, math.Inf(1))
			}
		}
		if len(x.Cuts) > 1 { // empty bins join the next
			x.Cuts = x.Cuts[:len(x.Cuts)-1]
			x.Levels = x.BinNames()
		} else if x.Cuts != nil {
			x.Cuts, x.Levels = []float64{}, []string{"observed"}
		}
		if slices.Contains(c.occurring, data.Missing) {
			x.Levels = append(x.Levels, model.MissingLevel)
		}
		variables[v] = x
	}
	if p.Slices == nil {
		return variables
	}
	lagged := make([]model.Variable, len(p.Names))
	for node, now := range p.Slices.Now {
		v, _ := slices.BinarySearch(p.Slices.Present, now)
		lagged[node] = variables[v]
		lagged[node].Name = p.Names[node]
	}
	return lagged
}

// addLatent adds the variables that no column holds.
func (p *Prepared) addLatent(context.Context) error {
	for _, entry := range p.options.Latent {
		name, levels := strings.TrimSpace(entry), 2*min(len(p.used(discrete)), 1)
		if at := strings.LastIndexByte(entry, '='); at >= 0 {
			text := strings.ToLower(strings.TrimSpace(entry[at+1:]))
			name = strings.TrimSpace(entry[:at])
			if levels, _ = strconv.Atoi(text); text != "continuous" && (levels < 2 || levels > data.MaxLevels) {
				return fmt.Errorf("--latent %s: write NAME=LEVELS, with 2 to %d levels, or NAME=continuous", data.Quote(entry), data.MaxLevels)
			}
		}
		if name == "" || slices.Contains(p.names, name) {
			return fmt.Errorf("--latent %s: it needs a name that no column has", data.Quote(entry))
		}
		c := &Column{Column: &data.Column{Name: name, Kind: data.Continuous, Missing: p.Table.Rows}, Used: true, levels: levels}
		if levels == 0 {
			c.Values = slices.Repeat([]float64{math.NaN()}, p.Table.Rows)
			c.values = c.Values[:p.rows]
		} else {
			c.Kind, c.Codes = data.Discrete, slices.Repeat([]uint8{data.Missing}, p.Table.Rows)
			c.codes = c.Codes[:p.rows]
		}
		for level := range levels {
			c.Levels, c.occurring = append(c.Levels, fmt.Sprint("class", level+1)), append(c.occurring, uint8(level))
		}
		if p.rule == stats.Pairwise {
			return fmt.Errorf("--latent needs EM, and not --missing pairwise")
		}
		p.Columns, p.names, p.rule = append(p.Columns, c), append(p.names, name), stats.EM
	}
	return nil
}

// knotsOf pairs some of a column's values, in rising order, with what they became.
func knotsOf(before, after []float64) (knots [][2]float64) {
	const most = 1000
	for row, x := range before {
		if !math.IsNaN(x) {
			knots = append(knots, [2]float64{x, after[row]})
		}
	}
	slices.SortFunc(knots, func(a, b [2]float64) int { return slices.Compare(a[:], b[:]) })
	knots = slices.Compact(knots)
	kept, step := [][2]float64{}, (len(knots)+most-1)/most
	for i, knot := range knots { // the tails, where the curve bends, keep all
		if i%step == 0 || min(i, len(knots)-1-i) < 50 {
			kept = append(kept, knot)
		}
	}
	return kept
}
