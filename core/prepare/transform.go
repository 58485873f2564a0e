package prepare

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"edgewise/core/data"
	"edgewise/core/stats"
)

// Transforms lists the transformations of continuous columns.
var Transforms = []string{"log", "standardise", "rank-normal"}

// transformed lists the continuous columns that are to get a transformation.
func (p *Prepared) transformed(name string) ([]*Column, error) {
	all, chosen := false, map[*Column]bool{}
	for _, entry := range p.options.Transform {
		at := strings.LastIndexByte(entry, '=')
		kind, err := data.Find(Transforms, entry[at+1:], "transformation")
		if err != nil {
			return nil, fmt.Errorf("--transform: %w", err)
		}
		if Transforms[kind] != name {
			continue
		}
		if all = all || at < 0; at >= 0 {
			c, err := p.numericColumn(entry[:at])
			if err != nil {
				return nil, fmt.Errorf("--transform: %w", err)
			}
			chosen[c] = true
		}
	}
	columns := p.used(func(c *Column) bool { return continuous(c) && (all || chosen[c]) })
	if all && len(columns) == 0 {
		p.notice("--transform %s changes nothing: no column is continuous", name)
	}
	return columns, nil
}

func (p *Prepared) numericColumn(name string) (*Column, error) {
	c, err := p.Column(name)
	if err == nil && discrete(c) {
		err = fmt.Errorf("%s is %s; if it holds numbers, add --continuous %[1]s", c.Name, c.Kind)
	}
	return c, err
}

func (p *Prepared) takeLogs(context.Context) error {
	columns, err := p.transformed("log")
	for _, c := range columns {
		if row := slices.IndexFunc(c.values, func(x float64) bool { return x <= 0 }); row >= 0 {
			p.problem("%s, column %s: %s has no logarithm; correct it, use rank-normal, or take the logs of other columns only, as in --transform COLUMN=log",
				p.Table.Place(row), c.Name, c.Cell(row))
			continue
		}
		c.values, c.logged = mapped(c.values, math.Log), true
	}
	return err
}

// rescale comes after keepTop, whose variances it would erase.
func (p *Prepared) rescale(context.Context) error {
	columns, err := p.transformed("rank-normal")
	if err != nil {
		return err
	}
	for _, c := range columns {
		scores := mapped(stats.Quantiles(c.values), mathext.NormalQuantile)
		c.values, c.knots = scores, knotsOf(c.values, scores)
	}
	columns, err = p.transformed("standardise")
	for _, c := range columns {
		mean, sd := stat.MeanStdDev(p.training(c.values), nil)
		c.values = mapped(c.values, func(x float64) float64 { return (x - mean) / sd })
		for i := range c.knots {
			c.knots[i][1] = (c.knots[i][1] - mean) / sd
		}
		if c.knots == nil {
			c.knots = [][2]float64{{mean, 0}, {mean + sd, 1}}
		}
	}
	return err
}

// mapped returns a copy with a function applied to the values that are not missing.
func mapped(values []float64, f func(float64) float64) []float64 {
	result := slices.Clone(values)
	for i, x := range values {
		if !math.IsNaN(x) {
			result[i] = f(x)
		}
	}
	return result
}

// keepTop keeps the continuous columns that vary most.
func (p *Prepared) keepTop(context.Context) error {
	columns, top := p.used(continuous), p.options.Top
	if top > 0 && len(columns) == 0 {
		p.notice("--top changes nothing: no column is continuous")
	}
	if top == 0 || top >= len(columns) {
		return nil
	}
	variance := map[*Column]float64{}
	for _, c := range columns {
		variance[c] = stat.Variance(p.training(c.values), nil)
	}
	slices.SortStableFunc(columns, func(a, b *Column) int { return cmp.Compare(variance[b], variance[a]) })
	reason := fmt.Sprintf("not in the top %d by variance", top)
	for _, c := range columns[top:] {
		c.setAside(reason)
	}
	p.notice("kept the %d of %d continuous columns with the largest variance", top, len(columns))
	return nil
}
