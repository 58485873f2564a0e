package stats

import (
	"math"
	"slices"
	"sync"
)

// Data is the read-only table that learners see: variables sorted by name,
// each either discrete or continuous.
type Data struct {
	Rows   int
	Levels []int       // 0 for a continuous variable
	Codes  [][]uint8   // nil for a continuous variable
	Values [][]float64 // nil for a discrete variable

	Rule       Rule    // for missing cells, which are NaN or the code 255
	Lossy      bool    // dropping the incomplete rows loses, or would lose, over 5%
	Intervened []int32 // by row, the variable that was set by force, or −1; nil if none ever was

	arrange  sync.Once
	discrete *Discrete
}

// Rule is what is done about missing cells.
type Rule int

// The rules.
const (
	Complete Rule = iota // there are none
	Pairwise
	EM
)

// Cell is a value, or a level's position. It is NaN if missing.
func (d *Data) Cell(v int, row int32) float64 {
	if d.Levels[v] == 0 {
		return d.Values[v][row]
	} else if code := d.Codes[v][row]; code != math.MaxUint8 {
		return float64(code)
	}
	return math.NaN()
}

// Set is the inverse of Cell.
func (d *Data) Set(v int, row int32, value float64) {
	switch {
	case d.Levels[v] == 0:
		d.Values[v][row] = value
	case math.IsNaN(value):
		d.Codes[v][row] = math.MaxUint8
	default:
		d.Codes[v][row] = uint8(value)
	}
}

// Clone returns a copy whose cells can be changed.
func (d *Data) Clone() *Data {
	c := d.Shallow()
	for v := range c.Levels {
		c.Codes[v], c.Values[v] = slices.Clone(d.Codes[v]), slices.Clone(d.Values[v])
	}
	return c
}

// Missing reports whether a cell has no value.
func (d *Data) Missing(v int, row int32) bool { return math.IsNaN(d.Cell(v, row)) }

// Mask makes missing the cells that another table lacks.
func (d *Data) Mask(like *Data) {
	for v := 0; like.Rule != Complete && v < len(d.Levels); v++ {
		for row := range int32(d.Rows) {
			if like.Missing(v, row) {
				d.Set(v, row, math.NaN())
			}
		}
	}
}

// Shallow returns a copy whose columns can be replaced.
func (d *Data) Shallow() *Data {
	return &Data{Rows: d.Rows, Levels: d.Levels, Codes: slices.Clone(d.Codes), Values: slices.Clone(d.Values), Rule: d.Rule, Lossy: d.Lossy, Intervened: d.Intervened}
}

// Kind says which sorts of variable a table has.
type Kind string

// The kinds of table.
const (
	AllDiscrete   Kind = "discrete"
	AllContinuous Kind = "continuous"
	Mixed         Kind = "mixed"
)

// Kind reports which sorts of variable the table has.
func (d *Data) Kind() Kind {
	switch {
	case !slices.Contains(d.Levels, 0):
		return AllDiscrete
	case slices.Max(d.Levels) == 0:
		return AllContinuous
	}
	return Mixed
}

// Targets marks the variables that some row intervenes on.
func (d *Data) Targets() []bool {
	targets := make([]bool, len(d.Levels))
	for _, v := range d.Intervened {
		if v >= 0 {
			targets[v] = true
		}
	}
	return targets
}

// Split parts variables into the discrete and the continuous ones.
func (d *Data) Split(variables []int) (discrete, continuous []int) {
	for _, v := range variables {
		if d.Levels[v] > 0 {
			discrete = append(discrete, v)
		} else {
			continuous = append(continuous, v)
		}
	}
	return discrete, continuous
}
