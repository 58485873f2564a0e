package data

import (
	"cmp"
	"fmt"
	"slices"
)

// Append returns a table with another's rows below its own, matching columns by
// name. The columns keep the first table's kinds, and gain the second's new levels.
func Append(first, second *Table) (*Table, error) {
	joined := &Table{
		Name: first.Name, SHA256: first.SHA256 + second.SHA256, Rows: first.Rows + second.Rows,
		Notices: slices.Concat(first.Notices, second.Notices), First: first, Second: second,
	}
	var names, unseen []string
	for _, c := range second.Columns {
		names = append(names, c.Name)
	}
	for _, c := range first.Columns {
		below := &Column{Codes: slices.Repeat([]uint8{Missing}, second.Rows)}
		if at, err := Find(names, c.Name, "column"); err == nil {
			below = second.Columns[at]
		} else if c.Kind.Learnable() {
			return nil, fmt.Errorf("%s: %w", second.Name, err)
		}
		column, err := c.above(below)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", second.Name, err)
		}
		if added := newLevels(column.Levels, c.Levels); c.Kind.Learnable() && c.Codes != nil && len(added) > 0 {
			if len(added) == len(below.Levels) && len(added) > 1 {
				return nil, fmt.Errorf("column %s has %s in %s, but %s in %s", c.Name, List(c.Levels), first.Name, List(added), second.Name)
			}
			unseen = append(unseen, fmt.Sprintf("%s (%s)", c.Name, List(added)))
		}
		joined.Columns = append(joined.Columns, column)
	}
	if unseen != nil {
		joined.Notices = append(joined.Notices, fmt.Sprintf("some levels occur only in %s: %s", second.Name, List(unseen)))
	}
	return joined, nil
}

// above reads two columns' cells as one column of the first's kind.
func (c *Column) above(below *Column) (*Column, error) {
	b := &builder{Column: Column{Name: c.Name, Doubt: cmp.Or(c.Doubt, below.Doubt)}, missing: missingRule{texts: []string{}}}
	for _, part := range []*Column{c, below} {
		for row := range part.Len() {
			b.add([]string{part.Cell(row)}, 1)
		}
	}
	b.settleForm()
	if b.finish(); c.Kind.Learnable() {
		return b.As(c.Kind)
	}
	b.Kind = c.Kind
	return new(b.Column), nil
}

func newLevels(levels, known []string) []string {
	return slices.DeleteFunc(slices.Clone(levels), func(level string) bool {
		return slices.ContainsFunc(known, func(other string) bool { return Fold(other) == Fold(level) })
	})
}
