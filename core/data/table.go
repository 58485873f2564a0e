// Package data reads users' files into typed, read-only tables.
package data

import (
	"fmt"
	"math"
	"sort"
	"strconv"
	"strings"
)

// The limits of a table.
const (
	MaxRows    = 16_000_000
	MaxColumns = 100_000
	MaxLevels  = 255
)

// Missing is the code of a missing level.
const Missing = 255

// Kind is what a column holds.
type Kind string

// The kinds. The first three can be learned from.
const (
	Discrete   Kind = "discrete"
	Ordinal    Kind = "ordinal"
	Continuous Kind = "continuous"
	Identifier Kind = "identifier"
	Date       Kind = "date"
	Constant   Kind = "constant"
)

// Learnable reports whether columns of this kind are used by default.
func (k Kind) Learnable() bool { return k == Discrete || k == Ordinal || k == Continuous }

// Options say how to read a file. The zero value suits most.
type Options struct {
	Separator string   // one character, "tab" or "space"
	Encoding  string   // a WHATWG label, such as "windows-1252"
	Decimal   string   // "point" or "comma"
	Header    string   // the header's line number, or "none"
	Sheet     string   // a name or 1-based number
	NA        []string // replaces the usual marks of a missing value
	Exact     []string // known levels, which are never missing; with any, no spellings are merged
	Transpose bool
}

// Table is a file's columns, in the file's order.
type Table struct {
	Name    string // the path, for messages
	SHA256  string // of the file's bytes
	Rows    int
	Columns []*Column
	Notices []string

	First, Second *Table // the two that were appended to make it; nil otherwise

	lines []lineJump
}

// lineJump records where rows and lines fall out of step.
type lineJump struct{ row, line int }

// Place says where a row is in the file.
func (t *Table) Place(row int) string {
	if t.First != nil && row < t.First.Rows {
		return t.First.Place(row)
	} else if t.First != nil {
		return t.Second.Place(row-t.First.Rows) + " of " + t.Second.Name
	}
	if len(t.lines) == 0 { // transposed
		return fmt.Sprintf("field %d", row+2)
	}
	jump := t.lines[sort.Search(len(t.lines), func(i int) bool { return t.lines[i].row > row })-1]
	return fmt.Sprintf("line %d (row %d)", jump.line+row-jump.row, row+1)
}

// Column holds its cells in one of three forms: Codes, Values or text.
type Column struct {
	Name    string
	Kind    Kind
	Missing int

	Codes   []uint8
	Levels  []string
	Numbers []float64 // each level's value, if all levels are numbers

	Values []float64 // NaN where missing or stray
	Strays []Stray   // cells that should be numbers and are not

	Doubt string // why the numbers cannot be trusted until an option settles it

	text *texts
}

// Stray is text among numbers.
type Stray struct {
	Row  int
	Text string
}

// Len is the number of rows.
func (c *Column) Len() int { return max(len(c.Codes), len(c.Values), c.text.len()) }

// Cell returns one cell as text, which is empty where missing.
func (c *Column) Cell(row int) string {
	switch {
	case c.text != nil:
		return c.text.at(row)
	case c.Codes != nil && c.Codes[row] != Missing:
		return c.Levels[c.Codes[row]]
	case c.Codes != nil:
		return ""
	case !math.IsNaN(c.Values[row]):
		return FormatNumber(c.Values[row])
	}
	if i := sort.Search(len(c.Strays), func(i int) bool { return c.Strays[i].Row >= row }); i < len(c.Strays) && c.Strays[i].Row == row {
		return c.Strays[i].Text
	}
	return ""
}

// IsMissing reports whether a coded or numeric cell has no value.
func (c *Column) IsMissing(row int) bool {
	if c.Codes != nil {
		return c.Codes[row] == Missing
	}
	return math.IsNaN(c.Values[row])
}

// FormatNumber writes the shortest text that reads back as the same number.
func FormatNumber(x float64) string {
	if size := math.Abs(x); size == 0 || size >= 1e-5 && size < 1e16 {
		return strconv.FormatFloat(x+0, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// texts packs many strings without a pointer each.
type texts struct {
	bytes []byte
	ends  []int
}

func (t *texts) len() int {
	if t == nil {
		return 0
	}
	return len(t.ends)
}

func (t *texts) add(s string) {
	t.bytes = append(t.bytes, s...)
	t.ends = append(t.ends, len(t.bytes))
}

func (t *texts) at(i int) string {
	if i == 0 {
		return string(t.bytes[:t.ends[0]])
	}
	return string(t.bytes[t.ends[i-1]:t.ends[i]])
}

// List joins names for a message, leaving out all but the first few.
func List(names []string) string {
	const shown = 8
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// Count writes a number with its noun: "1 row", "2 rows".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// Quote shows a user's text in a message, shortened if long.
func Quote(text string) string {
	const shown = 60
	if runes := []rune(text[:min(len(text), 8*shown)]); len(runes) > shown {
		text = string(runes[:shown]) + "…"
	}
	return strconv.Quote(text)
}
