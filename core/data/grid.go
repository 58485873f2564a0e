package data

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// Grid is the rectangle in a text file or a workbook: a header and equally
// long rows, without titles, comments, empty rows and footnotes.
type Grid struct {
	Header   []string
	Nameless bool // the file has no header, so the names are made up
	Notices  []string

	read      records
	separator rune     // 0 in a workbook, whose rows leave out their empty ends
	queue     []record // rows read ahead
	notes     []record // lone cells, which are footnotes if no row follows
	named     int      // cells that each row must have
	repeated  []string // the header as written, if it cannot be mistaken for data
	comments  int
	repeats   int
}

// NewGrid finds the header of a source.
func NewGrid(source *Source, options Options) (g *Grid, err error) {
	g = new(Grid)
	switch ending := Ending(source.Name); {
	case ending == ".xlsx" || ending == ".xlsm":
		g.read, err = workbookRecords(source, options.Sheet, g.notice)
	case slices.Contains([]string{".xls", ".ods", ".sav", ".dta", ".rds", ".rdata", ".parquet", ".zip"}, ending):
		err = fmt.Errorf("%s files cannot be read; save the table as CSV or .xlsx", ending)
	case options.Sheet != "":
		err = errors.New("--sheet applies only to .xlsx files")
	default:
		g.read, g.separator, err = textRecords(source, options)
	}
	if err != nil {
		return nil, err
	}
	for size := 0; len(g.queue) < headRows && (size < 1e6 || len(g.queue) < 4); {
		cells, line, err := g.read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if size += len(cells); extent(cells) > 0 {
			g.queue = append(g.queue, record{slices.Clone(cells), line})
		}
	}
	if g.queue == nil {
		return nil, errors.New("the file is empty")
	}
	return g, g.takeHeader(options.Header)
}

func (g *Grid) notice(format string, args ...any) {
	g.Notices = append(g.Notices, fmt.Sprintf(format, args...))
}

func (g *Grid) takeHeader(option string) error {
	at, named, err := findHeader(g.queue, option)
	if err != nil {
		return err
	}
	if at > 0 {
		g.notice("skipped %s above the table, from %s", Count(at, "line"), Quote(strings.Join(g.queue[0].cells[:extent(g.queue[0].cells)], " ")))
	}
	head := g.queue[at:]
	width := usualExtent(head)
	if g.Nameless = !named; g.Nameless {
		g.notice("line %d is read as data, and the columns are named V1, V2, …; if it holds names, use --header %[1]d", head[0].line)
		for i := range max(width, extent(head[0].cells)) {
			g.Header = append(g.Header, "V"+strconv.Itoa(i+1))
		}
		g.queue, g.named = head, len(g.Header)
		return nil
	}
	cells := head[0].cells
	if recurring(head) == 0 {
		g.repeated = slices.Clone(cells)
	}
	if g.separator != 0 && len(cells) == width-1 && startWithNames(head[1:]) { // R leaves its row names unnamed
		cells = slices.Insert(cells, 0, "")
	} else if strings.HasPrefix(cells[0], "# ") {
		cells[0] = cells[0][2:]
	}
	g.named = extent(cells)
	g.Header = cells
	for g.separator == 0 && len(g.Header) < width {
		g.Header = append(g.Header, "")
	}
	g.queue = head[1:]
	return nil
}

// startWithNames reports whether the rows' first cells are all different, and no fractions.
func startWithNames(rows []record) bool {
	seen := map[string]bool{}
	for _, r := range rows {
		if n, ok := parseNumber(r.cells[0]); seen[r.cells[0]] || ok && n.value != float64(int64(n.value)) {
			return false
		}
		seen[r.cells[0]] = true
	}
	return true
}

// Next returns the next row and its line, and then io.EOF. The slice lasts until the next call.
func (g *Grid) Next() (cells []string, line int, err error) {
	for {
		if len(g.queue) > 0 {
			cells, line, g.queue = g.queue[0].cells, g.queue[0].line, g.queue[1:]
		} else if cells, line, err = g.read(); err != nil {
			return nil, 0, g.finish(err)
		}
		switch reach := extent(cells); {
		case reach == 0:
		case isComment(cells) && (len(cells) != len(g.Header) || reach == 1):
			g.comments++
		case g.repeated != nil && cells[0] == g.repeated[0] && slices.Equal(cells, g.repeated):
			g.repeats++
		case line > 0 && g.mayBeNote(cells, reach) && len(g.notes) < headRows:
			g.notes = append(g.notes, record{slices.Clone(cells), line})
		case line > 0 && g.notes != nil: // they were rows after all; a negative line marks them as settled
			rows := slices.Concat(g.notes, []record{{slices.Clone(cells), line}})
			for i := range rows {
				rows[i].line *= -1
			}
			g.queue, g.notes = append(rows, g.queue...), nil
		default:
			line = max(line, -line)
			cells, err = g.fit(cells, reach, line)
			return cells, line, err
		}
	}
}

// mayBeNote reports whether a line is one piece of text, or a sentence that separators cut up.
func (g *Grid) mayBeNote(cells []string, reach int) bool {
	if reach >= g.named || isNumber(cells[0]) {
		return false
	}
	first := trim(cells[0])
	words := strings.Contains(first, " ") || strings.HasSuffix(first, ":")
	return reach == 1 && (words || len(cells) < g.named) || words && len(cells) < g.named && strings.Count(first, " ")+strings.Count(first, ":") > 1
}

func (g *Grid) fit(cells []string, reach, line int) ([]string, error) {
	if reach > len(g.Header) || len(cells) < g.named && g.separator != 0 {
		return nil, fmt.Errorf("line %d has %s, but the header has %d", line, Count(len(cells), "field"), g.named)
	}
	for len(cells) < len(g.Header) {
		cells = append(cells, "")
	}
	return cells[:len(g.Header)], nil
}

func (g *Grid) finish(err error) error {
	if !errors.Is(err, io.EOF) {
		return err
	}
	if g.notes != nil {
		g.notice("skipped %s below the table, from line %d: %s", Count(len(g.notes), "line"), g.notes[0].line, Quote(g.notes[0].cells[0]))
	}
	if g.comments > 0 {
		g.notice("skipped %s among the rows", Count(g.comments, "comment line"))
	}
	if g.repeats > 0 {
		g.notice("skipped %s of the header", Count(g.repeats, "repeat"))
	}
	g.notes, g.comments, g.repeats = nil, 0, 0
	return err
}
