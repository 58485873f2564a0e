package data

import (
	"cmp"
	"fmt"
	"slices"
)

// Append returns a table with another's rows below its own, matching columns by
// name. The two are typed together, so that their levels agree.
func Append(top, bottom *Table) (*Table, error) {
	joined := &Table{
		Name: top.Name + " with " + bottom.Name, SHA256: top.SHA256 + bottom.SHA256, Rows: top.Rows + bottom.Rows, First: top,
		Notices: slices.Concat(top.Notices, bottom.Notices), lines: slices.Clone(top.lines),
	}
	for _, jump := range bottom.lines {
		joined.lines = append(joined.lines, lineJump{top.Rows + jump.row, jump.line})
	}
	var names []string
	for _, c := range bottom.Columns {
		names = append(names, c.Name)
	}
	cells := make([]string, joined.Rows)
	for _, c := range top.Columns {
		clear(cells)
		at, err := Find(names, c.Name, "column")
		if err != nil && c.Kind.Learnable() {
			return nil, fmt.Errorf("%s: %w", bottom.Name, err)
		}
		b := &builder{Column: Column{Name: c.Name, Doubt: c.Doubt}, missing: missingRule{texts: []string{}}}
		for row := range top.Rows {
			cells[row] = c.Cell(row)
		}
		if err == nil {
			b.Doubt = cmp.Or(b.Doubt, bottom.Columns[at].Doubt)
			for row := range bottom.Rows {
				cells[top.Rows+row] = bottom.Columns[at].Cell(row)
			}
		}
		b.add(cells, 1)
		b.settleForm()
		b.finish()
		joined.Columns = append(joined.Columns, new(b.Column))
	}
	return joined, nil
}
