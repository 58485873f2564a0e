package prepare

import (
	"context"
	"fmt"
	"math"
	"slices"

	"edgewise/core/data"
)

// minRows is the fewest rows that show a dependence short of a perfect one.
const minRows = 3

// dropIncomplete drops the rows whose missing cells the chosen rule cannot keep.
func (p *Prepared) dropIncomplete(context.Context) error {
	gappy := p.used(func(c *Column) bool { return c.Missing > 0 })
	binned := p.options.Discretise != ""
	switch {
	case len(gappy) == 0:
	case p.options.Missing == "pairwise" && (binned || p.options.Cuts != nil || len(p.used(discrete)) > 0):
		return fmt.Errorf("--missing pairwise needs columns that are all continuous; use drop or level")
	case p.options.Missing == "pairwise":
		p.notice("missing cells in %s: each correlation uses the rows that have both its columns", data.List(namesOf(gappy)))
		gappy = nil
	case p.options.Missing == "level":
		levelled := func(c *Column) bool { return discrete(c) || binned }
		if kept := p.used(func(c *Column) bool { return c.Missing > 0 && levelled(c) }); len(kept) > 0 {
			p.notice("missing is a level of its own in %s", data.List(namesOf(kept)))
		}
		gappy = slices.DeleteFunc(gappy, levelled)
	}
	if len(gappy) > 0 {
		p.dropRows(gappy)
	}
	if p.rows < minRows {
		p.problem("learning needs %d complete rows, and the table has %d", minRows, p.rows)
		if len(gappy) > 0 {
			p.problem("%s", p.Notices[len(p.Notices)-1])
		}
	}
	return nil
}

func (p *Prepared) dropRows(gappy []*Column) {
	incomplete := make([]bool, p.rows)
	for _, c := range gappy {
		for row := range incomplete {
			if !incomplete[row] && c.IsMissing(row) {
				incomplete[row] = true
				p.rows--
			}
		}
	}
	for _, c := range p.used(every) {
		c.codes, c.values = complete(c.codes, incomplete), complete(c.values, incomplete)
	}
	for _, byRow := range []*[]int32{&p.intervened, &p.Kept, &p.Subjects, &p.Strata} {
		*byRow = complete(*byRow, incomplete)
	}

	slices.SortStableFunc(gappy, func(a, b *Column) int { return b.Missing - a.Missing })
	costs := make([]string, len(gappy))
	for i, c := range gappy {
		costs[i] = fmt.Sprintf("%s (%d)", c.Name, c.Missing)
	}
	dropped, advice := len(incomplete)-p.rows, ""
	if 20*dropped > len(incomplete) {
		advice = "; to keep more, --ignore such columns or see --missing"
	}
	p.notice("dropped %d of %d rows for missing values, in %s%s", dropped, len(incomplete), data.List(costs), advice)
}

func complete[T any](cells []T, incomplete []bool) []T {
	if cells == nil {
		return nil
	}
	kept := make([]T, 0, len(cells))
	for row, cell := range cells {
		if !incomplete[row] {
			kept = append(kept, cell)
		}
	}
	return kept
}

// dropConstant sets aside continuous columns that have one value in the rows kept.
func (p *Prepared) dropConstant(context.Context) error {
	p.setAsideConstant(func(c *Column) bool {
		first := slices.IndexFunc(c.values, func(x float64) bool { return !math.IsNaN(x) })
		return continuous(c) && c.Strays == nil &&
			(first < 0 || !slices.ContainsFunc(c.values, func(x float64) bool { return x < c.values[first] || x > c.values[first] }))
	})
	return nil
}

func (p *Prepared) setAsideConstant(constant func(*Column) bool) {
	columns := p.used(constant)
	if len(columns) == 0 || p.rows < minRows {
		return
	}
	for _, c := range columns {
		c.setAside("constant in the rows used")
	}
	p.notice("set aside %s with one value in the rows used: %s", data.Count(len(columns), "column"), data.List(namesOf(columns)))
}

// settleLevels numbers the levels that occur, with missing as the last. They
// then stay fixed through all resampling.
func (p *Prepared) settleLevels(context.Context) error {
	for _, c := range p.used(discrete) {
		var seen [256]bool
		for _, code := range c.codes {
			seen[code] = true
		}
		var renumbered [256]uint8
		changed := false
		c.levels = 0
		for code := range seen {
			if seen[code] {
				renumbered[code], changed = uint8(c.levels), changed || code != c.levels
				c.levels++
			}
		}
		if changed {
			c.codes = slices.Clone(c.codes)
			for row, code := range c.codes {
				c.codes[row] = renumbered[code]
			}
		}
	}
	p.setAsideConstant(func(c *Column) bool { return discrete(c) && c.levels < 2 })
	return nil
}
