package stats

import (
	"sync"
)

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

// Tabulate counts v against every configuration of some variables, the last changing fastest, from what a shared
// sample has counted already. It returns nil for any other sample, and where only the configurations that occur are counted.
func (s *Sample) Tabulate(v int, given []int) (counts []float64) {
	if s.shared == nil || s.Levels[v] == 0 || s.Intervened != nil {
		return nil
	}
	table := s.shared.Focus(v, given, len(s.Levels))
	if !s.shared.dense || table.Counts == nil {
		return nil
	}
	counts = make([]float64, len(table.Counts))
	for cell, count := range table.Counts {
		counts[cell] = float64(count)
	}
	return counts
}
