package prepare

import (
	"context"
	"fmt"
	"math"
	"slices"

	"edgewise/core/data"
	"edgewise/core/stats"
)

// minRows is the fewest rows that show a dependence short of a perfect one.
const minRows = 3

// dropIncomplete drops the rows whose missing cells the chosen rule cannot keep.
func (p *Prepared) dropIncomplete(context.Context) error {
	gappy := p.used(func(c *Column) bool { return c.Missing > 0 })
	binned := p.options.Discretise != ""
	incomplete := func(row int) bool {
		return slices.ContainsFunc(gappy, func(c *Column) bool { return c.IsMissing(row) })
	}
	lost := 0
	for row := 0; len(gappy) > 0 && row < p.rows; row++ {
		if incomplete(row) {
			lost++
		}
	}
	switch p.lossy = 20*lost > p.rows; {
	case len(gappy) == 0:
	case p.options.Missing == "em" || p.options.Missing == "" && p.lossy:
		p.notice("%d of %d rows have missing values, in %s: EM fills them in, which assumes that they are missing at random; --missing drop leaves those rows out",
			lost, p.rows, costs(gappy))
		p.dropUninformative()
		p.rule, gappy = stats.EM, nil
	case p.options.Missing == "pairwise" && (binned || p.options.Cuts != nil || len(p.used(discrete)) > 0):
		return fmt.Errorf("--missing pairwise needs columns that are all continuous; use em, drop or level")
	case p.options.Missing == "pairwise":
		p.notice("missing cells in %s: each correlation uses the rows that have both its columns", data.List(namesOf(gappy)))
		p.rule, gappy = stats.Pairwise, nil
	case p.options.Missing == "level":
		levelled := func(c *Column) bool { return discrete(c) || binned }
		if kept := p.used(func(c *Column) bool { return c.Missing > 0 && levelled(c) }); len(kept) > 0 {
			p.notice("missing is a level of its own in %s", data.List(namesOf(kept)))
		}
		gappy = slices.DeleteFunc(gappy, levelled)
	}
	if len(gappy) > 0 {
		before := p.rows
		p.dropRows(incomplete)
		p.notice("dropped %d of %d rows for missing values, in %s%s", before-p.rows, before, costs(gappy), map[bool]string{true: "; --missing em keeps them"}[p.lossy])
	}
	if p.rows < minRows {
		p.problem("learning needs %d complete rows, and the table has %d", minRows, p.rows)
		if len(gappy) > 0 {
			p.problem("%s", p.Notices[len(p.Notices)-1])
		}
	}
	return nil
}

// dropUninformative drops the rows that EM could only make up: the empty ones, and those that lack the value that was set by force.
func (p *Prepared) dropUninformative() {
	columns, before := p.used(every), p.rows
	p.dropRows(func(row int) bool {
		if p.intervened != nil && p.intervened[row] >= 0 && p.Columns[p.intervened[row]].Used && p.Columns[p.intervened[row]].IsMissing(row) {
			return true
		}
		return !slices.ContainsFunc(columns, func(c *Column) bool { return !c.IsMissing(row) })
	})
	if p.rows < before {
		p.notice("dropped %s with no value at all, or none where it was set by force", data.Count(before-p.rows, "row"))
	}
}

func (p *Prepared) dropRows(drop func(row int) bool) {
	dropped := make([]bool, p.rows)
	for row := range dropped {
		if dropped[row] = drop(row); dropped[row] {
			p.rows--
		}
	}
	for _, c := range p.used(every) {
		c.codes, c.values = complete(c.codes, dropped), complete(c.values, dropped)
	}
	for _, byRow := range []*[]int32{&p.intervened, &p.Kept, &p.Subjects, &p.Strata} {
		*byRow = complete(*byRow, dropped)
	}
}

// costs lists columns with their missing cells, most first.
func costs(gappy []*Column) string {
	var entries []string
	for _, c := range slices.SortedStableFunc(slices.Values(gappy), func(a, b *Column) int { return b.Missing - a.Missing }) {
		entries = append(entries, fmt.Sprintf("%s (%d)", c.Name, c.Missing))
	}
	return data.List(entries)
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

// settleLevels numbers the levels that occur, with missing as the last unless EM is to fill it. They
// then stay fixed through all resampling.
func (p *Prepared) settleLevels(context.Context) error {
	for _, c := range p.used(discrete) {
		var seen [256]bool
		for _, code := range c.codes {
			seen[code] = true
		}
		var renumbered [256]uint8
		changed := false
		c.levels, renumbered[data.Missing] = 0, data.Missing
		for code := range seen {
			if seen[code] && (code != data.Missing || p.rule != stats.EM) {
				renumbered[code], changed, c.occurring = uint8(c.levels), changed || code != c.levels, append(c.occurring, uint8(code))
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
