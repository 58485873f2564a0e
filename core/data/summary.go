package data

import "math"

// Bars is the most that a summary's histogram has.
const Bars = 8

// Summary is a column at a glance.
type Summary struct {
	Low, High float64 // of the numbers; Low is the greater if there are none
	Counts    []int   // of the levels, or of the numbers in equal ranges
}

// Summarise reads the whole column.
func (c *Column) Summarise() Summary {
	s := Summary{Low: math.Inf(1), High: math.Inf(-1)}
	if c.Codes != nil {
		byCode := tally(c.Codes)
		s.Counts = Coarsen(byCode[:len(c.Levels)], Bars)
	}
	for _, x := range c.Values {
		if x < s.Low {
			s.Low = x
		}
		if x > s.High {
			s.High = x
		}
	}
	if scale := Bars / (s.High/2 - s.Low/2); s.Low < s.High && !math.IsInf(scale, 0) {
		s.Counts = make([]int, Bars)
		for _, x := range c.Values {
			if !math.IsNaN(x) {
				s.Counts[min(Bars-1, int((x/2-s.Low/2)*scale))]++
			}
		}
	}
	return s
}

// Coarsen pools neighbouring counts into at most so many.
func Coarsen(counts []int, bars int) []int {
	pooled := make([]int, min(bars, len(counts)))
	for i, count := range counts {
		pooled[i*len(pooled)/len(counts)] += count
	}
	return pooled
}
