package stats

import (
	"math"
	"sync"
)

const tabled = 1 << 15

var xLogXTable = sync.OnceValue(func() *[tabled]float64 {
	var table [tabled]float64
	for n := 2; n < tabled; n++ {
		table[n] = float64(n) * math.Log(float64(n))
	}
	return &table
})

// XLogX computes n·log n, by table where n is small.
type XLogX struct{ table *[tabled]float64 }

// NewXLogX shares one table among all its callers.
func NewXLogX() XLogX { return XLogX{xLogXTable()} }

// Of returns n·log n, and 0 for 0.
func (x XLogX) Of(n int32) float64 {
	if uint32(n) < tabled {
		return x.table[n]
	}
	return largeXLogX(n)
}

//go:noinline
func largeXLogX(n int32) float64 { return float64(n) * math.Log(float64(n)) }

// LogLikelihood is Σ n·log(n / row total) over a table: minus N times the
// entropy of its variable given the strata. It is −Inf for no table.
func (x XLogX) LogLikelihood(t Table) float64 {
	if t.Width == 0 {
		return math.Inf(-1)
	}
	sum := 0.0
	for counts := t.Counts; len(counts) > 0; counts = counts[t.Width:] {
		total, row := int32(0), 0.0
		for _, n := range counts[:t.Width] {
			total += n
			row += x.Of(n)
		}
		sum += row - x.Of(total)
	}
	return sum
}

// Occupied counts the strata that have rows.
func (t Table) Occupied() (strata int) {
	for counts := t.Counts; len(counts) > 0; counts = counts[t.Width:] {
		seen := int32(0)
		for _, n := range counts[:t.Width] {
			seen |= n
		}
		strata += int(min(seen, 1))
	}
	return strata
}
