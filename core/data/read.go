package data

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"edgewise/core/limits"
)

const (
	batchCells   = 1 << 13
	minBatchRows = 4
	memoryRemedy = "read fewer rows or columns, or use a machine with more memory"
)

// Read loads a table from a path, "-" or an example. Errors name the file.
// Faults in single columns are left in those columns, so that all can be shown at once.
func Read(ctx context.Context, path string, options Options) (*Table, error) {
	source, err := Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	r := &reader{source: source, options: options, missing: newMissingRule(options), table: &Table{Name: source.Name}}
	if err := r.read(ctx); err != nil {
		return nil, source.Blame(err)
	}
	return r.table, nil
}

type reader struct {
	source   *Source
	options  Options
	missing  missingRule
	grid     *Grid
	builders []*builder
	table    *Table
}

func (r *reader) read(ctx context.Context) (err error) {
	if r.grid, err = NewGrid(r.source, r.options); err != nil {
		return err
	}
	if r.options.Transpose {
		err = r.readTransposed()
	} else {
		err = r.readRows(ctx)
	}
	if err != nil {
		return err
	}
	if len(r.builders) == 0 || r.builders[0].Len() == 0 {
		return errors.New("there is a header but no rows")
	}
	r.finish()
	return nil
}

var errTooWide = fmt.Errorf("there are more than %d columns, the most that can be read", MaxColumns)

// readRows splits lines in one goroutine and fills the columns in another.
func (r *reader) readRows(ctx context.Context) error {
	width := len(r.grid.Header)
	if width > MaxColumns {
		return errTooWide
	}
	for _, name := range r.grid.Header {
		r.builders = append(r.builders, &builder{Column: Column{Name: name}, missing: r.missing})
	}
	if head := r.grid.queue; !r.grid.Nameless && isUnitsRow(head) {
		r.grid.notice("skipped line %d, which looks like units: %s", head[0].line, Quote(strings.Join(head[0].cells, " ")))
		r.grid.queue = head[1:]
	}
	const inFlight = 3
	full, free := make(chan []string, inFlight), make(chan []string, inFlight)
	for range inFlight {
		free <- make([]string, 0, max(batchCells/width, minBatchRows)*width)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(full)
		return r.split(ctx, free, full)
	})
	group.Go(func() error {
		rows, reserved := 0, 0
		for batch := range full {
			for i, b := range r.builders {
				b.add(batch[i:], width)
			}
			if rows += len(batch) / width; rows+cap(batch)/width > reserved {
				var err error
				if reserved, err = r.reserve(rows); err != nil {
					return err
				}
			}
			free <- batch[:0]
		}
		return nil
	})
	return group.Wait()
}

func (r *reader) split(ctx context.Context, free <-chan []string, full chan<- []string) error {
	batch, previous := <-free, -1
	for row := 0; ; row++ {
		cells, line, err := r.grid.Next()
		if errors.Is(err, io.EOF) {
			if len(batch) > 0 {
				full <- batch
			}
			return nil
		} else if err != nil {
			return err
		}
		if row == MaxRows {
			return fmt.Errorf("there are more than %d rows, the most that can be read; use a sample of them", MaxRows)
		}
		if line != previous+1 {
			r.table.lines = append(r.table.lines, lineJump{row, line})
		}
		previous = line
		if batch = append(batch, cells...); len(batch) == cap(batch) {
			full <- batch
			select {
			case batch = <-free:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
}

// reserve foresees the number of rows from the share of the file read, refuses
// a table that will not fit, and makes room for one that will.
func (r *reader) reserve(rows int) (int, error) {
	expected, least := 2*rows, rows
	if read := r.source.stored.count.Load(); r.source.size > 0 && read > 1<<22 && r.grid.separator != 0 {
		least = int(float64(rows) * float64(r.source.size) / float64(read))
		// Up to a few buffers of what was read have not reached the columns yet.
		expected = max(rows+rows/8, int(float64(rows)*float64(r.source.size)/float64(read-1<<20)))
	}
	if err := r.checkMemory(float64(least) / float64(rows)); err != nil {
		return 0, err
	}
	expected = min(expected, MaxRows)
	for _, b := range r.builders {
		b.reserve(expected)
	}
	return expected, nil
}

// checkMemory asks for room for the table, grown by a factor, and for a working copy.
func (r *reader) checkMemory(growth float64) error {
	size := 0
	for _, b := range r.builders {
		size += b.size()
	}
	return limits.Check(2*float64(size)*growth, "the table", memoryRemedy)
}

// readTransposed makes each line a column, named by its first cell.
func (r *reader) readTransposed() error {
	if len(r.grid.Header)-1 > MaxRows {
		return fmt.Errorf("there are more than %d samples, the most that can be read", MaxRows)
	}
	cells := r.grid.Header
	if cells[0] == "" {
		cells[0] = "sample"
	}
	for labels := !r.grid.Nameless; ; labels = false {
		if !labels {
			var err error
			if cells, _, err = r.grid.Next(); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
		}
		b := &builder{Column: Column{Name: strings.Clone(cells[0])}, missing: r.missing, capacity: len(cells) - 1}
		if labels {
			b.text = new(texts)
		}
		b.add(cells[1:], 1)
		if r.builders = append(r.builders, b); len(r.builders) > MaxColumns {
			return errTooWide
		}
		if n := len(r.builders); n&(n-1) == 0 {
			if err := r.checkMemory(2); err != nil {
				return err
			}
		}
	}
}

// finish drops summary rows and empty margins, and gives each column its kind.
func (r *reader) finish() {
	t, notice := r.table, r.grid.notice
	for isSummaryRow(r.builders) {
		notice("skipped %s, which sums up the rows above it", t.Place(r.builders[0].Len()-1))
		for _, b := range r.builders {
			b.dropLast()
		}
	}
	t.Rows = r.builders[0].Len()
	r.builders = slices.DeleteFunc(r.builders, func(b *builder) bool {
		return blank(b.Name) && b.Codes != nil && !slices.ContainsFunc(b.spellings, func(s string) bool { return !blank(s) })
	})
	names := make([]string, len(r.builders))
	for i, b := range r.builders {
		names[i] = b.Name
		b.dropUnit()
		b.settleForm()
	}
	nameColumns(names, notice)
	settleDecimals(r.builders, r.options.Decimal, r.grid.separator)
	var merged []string
	for i, b := range r.builders {
		b.Name = names[i]
		for _, spelling := range b.finish() {
			merged = append(merged, spelling+" in "+b.Name)
		}
		column := b.Column
		t.Columns = append(t.Columns, &column)
	}
	if merged != nil {
		notice("levels that differ only by spaces or letter case are one: read %s", List(merged))
	}
	if r.options.Transpose && !r.grid.Nameless && t.Columns[0].Kind != Discrete {
		t.Columns[0].Kind = Identifier
	}
	if !r.options.Transpose && looksTransposed(t) {
		notice("the rows have names and hold only numbers; if they are the variables, such as genes, use --transpose")
	}
	t.Notices, t.SHA256 = r.grid.Notices, r.source.checksum()
}

// looksTransposed reports whether a table is like an expression matrix: many named rows of numbers.
func looksTransposed(t *Table) bool {
	first := t.Columns[0]
	named := first.Kind == Identifier && first.Values == nil && first.Numbers == nil
	name := strings.ToLower(first.Name)
	hinted := name == unnamed(0) || slices.ContainsFunc([]string{"gene", "probe", "symbol", "id_ref", "protein", "feature", "transcript"},
		func(hint string) bool { return strings.Contains(name, hint) })
	return named && hinted && t.Rows > 2*len(t.Columns) && !slices.ContainsFunc(t.Columns[1:], func(c *Column) bool { return c.Kind != Continuous })
}
