// Package formats reads and writes graphs, ensembles, knowledge and results.
package formats

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"edgewise/core/data"
)

// maxRecords is far above any real list of edges.
const maxRecords = 20_000_000

// synonyms are the other names under which programs write a column.
var synonyms = map[string]string{
	"source": "from", "parent": "from", "target": "to", "child": "to",
	"variable": "node", "name": "node", "prior": "probability", "prob": "probability", "p": "probability",
}

// readRecords passes on each row's cells under the wanted columns, of which the
// first so many must exist. It reads tables as loosely as data files.
func readRecords(ctx context.Context, path string, wanted []string, required int, visit func(cells []string) error) (notices []string, err error) {
	source, err := data.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	grid, err := data.NewGrid(source, data.Options{})
	if err != nil {
		return nil, source.Blame(err)
	}
	columns := make([]int, len(wanted))
	for i, name := range wanted {
		columns[i] = slices.IndexFunc(grid.Header, func(header string) bool {
			header = strings.ToLower(strings.TrimSpace(header))
			return header == name || synonyms[header] == name
		})
		if columns[i] < 0 && i < required {
			return nil, source.Blame(fmt.Errorf("there is no column %q; the header must name %s", name, strings.Join(wanted[:required], ",")))
		}
	}
	picked := make([]string, len(wanted))
	for range maxRecords {
		cells, line, err := grid.Next()
		if errors.Is(err, io.EOF) {
			return grid.Notices, nil
		} else if err != nil {
			return nil, source.Blame(err)
		}
		for i, column := range columns {
			if picked[i] = ""; column >= 0 {
				picked[i] = data.Restore(data.Tidy(cells[column]))
			}
		}
		if err := visit(picked); err != nil {
			return nil, source.Blame(fmt.Errorf("line %d: %w", line, err))
		}
	}
	return nil, source.Blame(fmt.Errorf("there are more than %d rows, the most that can be read", maxRecords))
}

// truth reads a yes or no. An empty cell is yes.
func truth(cell, column string) (bool, error) {
	switch strings.ToLower(cell) {
	case "", "true", "t", "yes", "y", "1", "1.0", "wahr", "vrai":
		return true, nil
	case "false", "f", "no", "n", "0", "0.0", "falsch", "faux":
		return false, nil
	}
	return false, fmt.Errorf("%s is true or false, not %s", column, data.Quote(cell))
}
