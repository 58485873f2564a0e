package stats

import (
	"math"
	"slices"
	"sync"
)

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
