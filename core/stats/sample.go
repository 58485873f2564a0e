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

// Sample is a weighting of a table's rows. Goroutines may share it.
type Sample struct {
	*Data
	Weights []int32 // nil for all 1

	Selected func() Rows
	Moments  func() *Moments

	shared  *Counter
	lending sync.Mutex
	lent    []*Counter
}

// Weigh returns the sample with the given whole weights, or with all 1 for nil.
func (d *Data) Weigh(weights []int32) *Sample {
	s := &Sample{Data: d, Weights: weights}
	s.Selected = sync.OnceValue(func() Rows { return SelectRows(weights, d.Rows) })
	s.Moments = sync.OnceValue(func() *Moments {
		m, _ := s.correlate()
		return m
	})
	return s
}

// correlate gives the means only where they take more than averaging.
func (s *Sample) correlate() (m *Moments, means []float64) {
	switch s.Rule {
	case Pairwise:
		return CorrelatePairwise(s.Values, s.Selected()), nil
	case EM:
		return CorrelateEM(s.Values, s.Selected())
	}
	return Correlate(s.Values, s.Selected()), nil
}

// MeansAndMoments are those of continuous variables.
func (s *Sample) MeansAndMoments() (*Moments, []float64) {
	m, means := s.correlate()
	for v := len(means); v < len(s.Values); v++ {
		means = append(means, Mean(s.Values[v], s.Selected().Where(func(row int32) bool { return !s.Missing(v, row) })))
	}
	return m, means
}

// Only is the sample of some continuous variables.
func (s *Sample) Only(variables []int) *Sample {
	return (&Data{Rows: s.Rows, Levels: make([]int, len(variables)), Codes: make([][]uint8, len(variables)), Values: s.Columns(variables...), Rule: s.Rule}).Weigh(s.Weights)
}

// NewCounter returns a counter of the sample's discrete variables.
func (s *Sample) NewCounter() *Counter {
	if s.shared != nil {
		return s.shared
	}
	counter := spareCounters.Get().(*Counter)
	counter.Reset(s.arranged(), s.Weights)
	s.lending.Lock()
	defer s.lending.Unlock()
	s.lent = append(s.lent, counter)
	return counter
}

func (d *Data) arranged() *Discrete {
	d.arrange.Do(func() { d.discrete = NewDiscrete(d.Codes, d.Levels, d.Rows) })
	return d.discrete
}

// Merged lists the first of each set of rows that are equal in the discrete variables, with the weight of them all.
func (s *Sample) Merged() (merged Rows) {
	rows, table := s.Selected(), s.arranged()
	place := make([]int32, table.distinct) // in merged, from 1
	for i, row := range rows.Index {
		at := &place[table.rowOf[row]]
		if *at == 0 {
			merged.Index, merged.Weight = append(merged.Index, row), append(merged.Weight, 0)
			*at = int32(len(merged.Index))
		}
		merged.Weight[*at-1] += rows.Weight[i]
	}
	return merged
}

var spareCounters = sync.Pool{New: func() any { return new(Counter) }}

// Recycle hands the buffers of the sample's counters to later samples. The counters must not be used again.
func (s *Sample) Recycle() {
	for _, counter := range s.lent {
		if counter != s.shared {
			spareCounters.Put(counter)
		}
	}
	s.lent = nil
}

// Share makes all the sample's counters one, which remembers what it counts. The sample is then for one goroutine.
func (s *Sample) Share() *Sample {
	if s.Kind() != AllContinuous {
		s.shared = s.NewCounter()
		s.shared.memo = &memo{batches: map[string]*batch{}}
	}
	return s
}

// Observed lists the rows that count, but for those that intervene on v.
func (s *Sample) Observed(v int) Rows {
	if !slices.Contains(s.Intervened, int32(v)) {
		return s.Selected()
	}
	return s.Observing(v).Selected()
}

// LeftOut lists the rows of weight 0.
func (s *Sample) LeftOut() (rows []int32) {
	for row, weight := range s.Weights {
		if weight == 0 {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// Observing leaves out the rows that intervene on v.
func (s *Sample) Observing(v int) *Sample {
	weights := make([]int32, s.Rows)
	rows := s.Selected()
	for i, row := range rows.Index {
		if int(s.Intervened[row]) != v {
			weights[row] = int32(rows.Weight[i])
		}
	}
	return s.Weigh(weights)
}

// Constants lists the variables that take one value in the sample.
func (s *Sample) Constants() (constant []int) {
	for v, codes := range s.Codes {
		if !varies(codes, s.Weights) && !varies(s.Values[v], s.Weights) {
			constant = append(constant, v)
		}
	}
	return constant
}

// varies passes over NaN, which is neither less nor more than anything.
func varies[T uint8 | float64](column []T, weights []int32) bool {
	first := -1
	for row, x := range column {
		switch {
		case weights != nil && weights[row] == 0:
		case first < 0 && !math.IsNaN(float64(x)):
			first = row
		case first >= 0 && (x < column[first] || x > column[first]):
			return true
		}
	}
	return false
}

// Stratify parts the rows of each stratum by a discrete variable, leaving out empty parts.
func (d *Data) Stratify(strata []Rows, by ...int) []Rows {
	for _, v := range by {
		var finer []Rows
		codes, next := d.Codes[v], make([]int, d.Levels[v])
		for _, rows := range strata {
			clear(next)
			for _, row := range rows.Index {
				next[codes[row]]++
			}
			sorted, start := Rows{make([]int32, len(rows.Index)), make([]float64, len(rows.Index))}, 0
			for level, size := range next {
				if size > 0 {
					finer = append(finer, Rows{sorted.Index[start : start+size], sorted.Weight[start : start+size]})
				}
				next[level], start = start, start+size
			}
			for i, row := range rows.Index {
				at := &next[codes[row]]
				sorted.Index[*at], sorted.Weight[*at] = row, rows.Weight[i]
				*at++
			}
		}
		strata = finer
	}
	return strata
}

// Columns gathers continuous variables.
func (d *Data) Columns(variables ...int) [][]float64 {
	columns := make([][]float64, len(variables))
	for i, v := range variables {
		columns[i] = d.Values[v]
	}
	return columns
}

// Pick gathers some entries of a list. It gives nil for nil.
func Pick[T any, Index int | int32](list []T, indexes []Index) []T {
	if list == nil {
		return nil
	}
	picked := make([]T, len(indexes))
	for i, at := range indexes {
		picked[i] = list[at]
	}
	return picked
}

// Sequence lists from, from+1, …, to−1.
func Sequence(from, to int) []int {
	numbers := make([]int, to-from)
	for i := range numbers {
		numbers[i] = from + i
	}
	return numbers
}
