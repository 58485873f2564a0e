// Package prepare turns a table as read into the data that learners see, and
// says what it did to each column.
package prepare

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"edgewise/core/data"
	"edgewise/core/graph"
	"edgewise/core/stats"
)

// Options say what to do with a table's columns. The zero value suits most.
type Options struct {
	Ignore, Discrete, Ordinal, Continuous []string
	Only                                  []string // if not nil, all other columns are ignored

	Interventions   string   // the column that names each row's perturbed variable
	Subject, Strata string   // the columns that group the rows
	Time            string   // the column of the times
	Lags            int      // 0 to take the rows as they are
	Centre          bool     // within each subject
	Missing         string   // "drop", "em", "pairwise" or "level"; empty for drop, unless that loses over 5% of the rows
	Latent          []string // NAME, NAME=LEVELS or NAME=continuous
	Transform       []string // NAME or COLUMN=NAME
	Top             int      // keep so many continuous columns, by variance
	Discretise      string   // "quantile", "interval" or "hartemink"
	Bins            int
	Cuts            []string // COLUMN=CUT,CUT,…

	Training []bool // by the table's row, those that choose cut points and the top columns; nil for all

	Numbers bool // the method needs numbers, so levels that are numbers count as such
}

// Column is what became of one of the table's columns.
type Column struct {
	*data.Column        // as typed, before rows are dropped or values changed
	Used         bool   // it is a variable
	Reason       string // why it is not
	Cuts         []float64
	Summary      data.Summary // empty until Summarise

	chosen    bool // the user gave its type
	wasLevels bool // it holds numbers only because the method needs them
	cutByUser bool
	logged    bool
	centred   bool
	knots     [][2]float64 // of its rescaling
	occurring []uint8      // the codes, as read or binned, of its levels
	logWidths []float64    // of each row's bin, if binned
	codes     []uint8      // the working copy, if discrete
	levels    int          // 0 if continuous
	values    []float64    // the working copy, if continuous
}

// Prepared is a table ready for learning, unless it has Problems.
type Prepared struct {
	Table            *data.Table
	Data             *stats.Data
	Names            []string  // of the variables, sorted
	Columns          []*Column // in the file's order
	Kept             []int32   // the table's row behind each of Data's
	Subjects, Strata []int32   // by Data's row, a number for each group
	// LogVolume sums, by row, the log widths of its bins. Taken from a log probability it
	// leaves a log density, which different binnings can be compared on. It is nil without bins.
	LogVolume []float64
	// In a time series, each of Data's rows is a transition.
	Slices    *graph.Slices // nil in any other table
	Continues []bool        // by row: it is the step after the row before
	Course    *Course

	Notices  []string
	Problems []string // faults that the user must settle first

	summarise  sync.Once
	options    Options
	names      []string // of Columns
	rows       int
	schedule   *schedule
	rule       stats.Rule
	lossy      bool
	intervened []int32 // by row, a position in Columns or −1
}

// Prepare applies the options. It gathers faults in the data as Problems, so
// that all can be shown at once; an error means that an option cannot apply.
func Prepare(ctx context.Context, table *data.Table, options Options) (*Prepared, error) {
	p := newPrepared(table, options)
	steps := []func(context.Context) error{
		p.setTypes, p.readInterventions, p.readGroups, p.readSchedule, p.takeLogs, p.keepTop, p.dropIncomplete, p.centre, p.dropConstant,
		p.rescale, p.discretise, p.settleLevels, p.dropCollinear, p.noteDuplicates, p.noteRoles, p.addLatent,
	}
	for _, step := range steps {
		if err := errors.Join(ctx.Err(), step(ctx)); err != nil {
			return nil, err
		}
	}
	if p.assemble(); options.Lags > 0 && p.Problems == nil {
		return p, p.unroll()
	}
	return p, nil
}

func newPrepared(table *data.Table, options Options) *Prepared {
	p := &Prepared{Table: table, options: options, rows: table.Rows, Kept: stats.AllRows(table.Rows), Notices: slices.Clone(table.Notices)}
	for _, column := range table.Columns {
		p.Columns, p.names = append(p.Columns, &Column{Column: column, Used: true}), append(p.names, column.Name)
	}
	return p
}

// Err joins the problems, or is nil if there are none.
func (p *Prepared) Err() error {
	if p.Problems == nil {
		return nil
	}
	const shown = 10
	problems := slices.Clone(p.Problems[:min(len(p.Problems), shown)])
	if len(p.Problems) > shown {
		problems = append(problems, fmt.Sprintf("and %d more, which inspect lists", len(p.Problems)-shown))
	}
	return fmt.Errorf("%s: %s", p.Table.Name, strings.Join(problems, "\n"))
}

// Variable finds a variable by the name that a user typed.
func (p *Prepared) Variable(name string) (int, error) {
	if v, found := slices.BinarySearch(p.Names, name); found {
		return v, nil
	}
	if c, err := p.Column(name); err == nil && !c.Used {
		return 0, fmt.Errorf("%s is not in use: %s", c.Name, c.Reason)
	}
	return data.Find(p.Names, name, "variable")
}

// ColumnNames lists all the columns, in the file's order.
func (p *Prepared) ColumnNames() []string { return p.names }

// AllNumbers reports whether every variable is continuous, or would be for a method that needs numbers.
func (p *Prepared) AllNumbers() bool {
	return !slices.ContainsFunc(p.Columns, func(c *Column) bool { return discrete(c) && !c.countsAsNumbers() })
}

// AllLevels reports whether every variable is discrete, or would be for a method that does not need numbers.
func (p *Prepared) AllLevels() bool {
	return !slices.ContainsFunc(p.Columns, func(c *Column) bool { return continuous(c) && !c.wasLevels })
}

func (c *Column) countsAsNumbers() bool {
	return !c.chosen && c.Codes != nil && (c.Numbers != nil || c.Kind == data.Ordinal)
}

// Column finds a column by the name that a user typed.
func (p *Prepared) Column(name string) (*Column, error) {
	at, err := data.Find(p.names, name, "column")
	if err != nil {
		return nil, err
	}
	return p.Columns[at], nil
}

func (p *Prepared) notice(format string, args ...any) {
	p.Notices = append(p.Notices, fmt.Sprintf(format, args...))
}

func (p *Prepared) problem(format string, args ...any) {
	p.Problems = append(p.Problems, fmt.Sprintf(format, args...))
}

func (c *Column) setAside(reason string) {
	c.Used, c.Reason, c.codes, c.values = false, reason, nil, nil
}

// used lists the columns in use that pass a test, sorted by name.
func (p *Prepared) used(keep func(*Column) bool) []*Column {
	columns := slices.DeleteFunc(slices.Clone(p.Columns), func(c *Column) bool { return !c.Used || !keep(c) })
	slices.SortFunc(columns, func(a, b *Column) int { return strings.Compare(a.Name, b.Name) })
	return columns
}

func every(*Column) bool        { return true }
func continuous(c *Column) bool { return c.values != nil }
func discrete(c *Column) bool   { return c.codes != nil }

func namesOf(columns []*Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}

func (p *Prepared) assemble() {
	columns := p.used(every)
	p.Names, p.Data = namesOf(columns), &stats.Data{Rows: p.rows, Rule: p.rule, Lossy: p.lossy}
	for _, c := range columns {
		p.Data.Levels, p.Data.Codes, p.Data.Values = append(p.Data.Levels, c.levels), append(p.Data.Codes, c.codes), append(p.Data.Values, c.values)
	}
	for _, c := range columns {
		for row := 0; c.logWidths != nil && row < p.rows; row++ {
			if p.LogVolume == nil {
				p.LogVolume = make([]float64, p.rows)
			}
			p.LogVolume[row] += c.logWidths[row]
		}
		c.logWidths = nil
	}
	for _, at := range p.intervened {
		v := -1
		if at >= 0 && p.Columns[at].Used {
			v, _ = slices.BinarySearch(p.Names, p.names[at])
		}
		p.Data.Intervened = append(p.Data.Intervened, int32(v))
	}
	if len(columns) < 2-min(p.options.Lags, 1) && p.Problems == nil {
		p.problem("a network needs two variables, and %s can be used. %s", data.Count(len(columns), "column"), strings.Join(p.Notices, "; "))
	}
}

// Summarise fills in the columns' summaries, which only front ends need. Goroutines may call it at once.
func (p *Prepared) Summarise() {
	p.summarise.Do(func() {
		for _, c := range p.Columns {
			c.Summary = c.Summarise()
		}
	})
}

// Own is the shape of Data without any rows that were appended to the table.
func (p *Prepared) Own() *stats.Data {
	own := p.Data.Shallow()
	if first := p.Table.First; first != nil {
		own.Rows, _ = slices.BinarySearch(p.Kept, int32(first.Rows))
	}
	return own
}

// training lists a column's values in the training rows, without the missing ones.
func (p *Prepared) training(values []float64) []float64 {
	kept := make([]float64, 0, len(values))
	for row, x := range values {
		if !math.IsNaN(x) && p.trains(row) {
			kept = append(kept, x)
		}
	}
	return kept
}

func (p *Prepared) trains(row int) bool {
	return p.options.Training == nil || p.options.Training[p.Kept[row]]
}

// Refit prepares the table again, with only some of its rows choosing the cut points and the top columns.
func (p *Prepared) Refit(ctx context.Context, training []bool) (*Prepared, error) {
	options := p.options
	if options.Discretise == "" && options.Top == 0 {
		return p, nil
	}
	options.Training = training
	refitted, err := Prepare(ctx, p.Table, options)
	if err != nil {
		return nil, err
	}
	return refitted, refitted.Err()
}

// Cuts lists the cut points of the binned columns, as the option takes them.
func (p *Prepared) Cuts() (entries []string) {
	for _, c := range p.used(func(c *Column) bool { return c.Cuts != nil }) {
		entries = append(entries, FormatCuts(c.Name, c.Cuts))
	}
	return entries
}
