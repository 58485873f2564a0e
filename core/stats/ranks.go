package stats

import (
	"cmp"
	"math"
	"slices"
)

// Quantiles replaces each value by (rank − ½)/n. Ties share their mean rank, and NaN stays.
func Quantiles(values []float64) []float64 {
	quantiles := slices.Clone(values)
	order := slices.DeleteFunc(Sequence(0, len(values)), func(i int) bool { return math.IsNaN(values[i]) })
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	for start, end := 0, 0; start < len(order); start = end {
		for end < len(order) && values[order[end]] == values[order[start]] {
			end++
		}
		for _, i := range order[start:end] {
			quantiles[i] = float64(start+end) / float64(2*len(order))
		}
	}
	return quantiles
}
