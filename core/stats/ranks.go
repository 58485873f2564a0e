package stats

import (
	"cmp"
	"math"
	"slices"
)

// Quantiles replaces each value by (rank − ½)/n. Ties share their mean rank, and NaN stays.
func Quantiles(values []float64) []float64 {
	return WeightedQuantiles(values, SelectRows(nil, len(values)))
}

// WeightedQuantiles ranks some rows as if each were there as often as its weight. The other rows keep their values.
func WeightedQuantiles(values []float64, rows Rows) []float64 {
	quantiles, total, below := slices.Clone(values), 0.0, 0.0
	value := func(i int) float64 { return values[rows.Index[i]] }
	order := slices.DeleteFunc(Sequence(0, len(rows.Index)), func(i int) bool { return math.IsNaN(value(i)) })
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(value(a), value(b)) })
	for _, i := range order {
		total += rows.Weight[i]
	}
	for start, end := 0, 0; start < len(order); start = end {
		tied := 0.0
		for ; end < len(order) && value(order[end]) == value(order[start]); end++ {
			tied += rows.Weight[order[end]]
		}
		for _, i := range order[start:end] {
			quantiles[rows.Index[i]] = (below + tied/2) / total
		}
		below += tied
	}
	return quantiles
}

// Binned returns the sample with each continuous variable cut at its quantiles.
func (s *Sample) Binned(bins int) *Sample {
	d := s.Shallow()
	d.Levels = slices.Clone(d.Levels)
	for v, values := range s.Values {
		if values == nil {
			continue
		}
		d.Levels[v], d.Codes[v], d.Values[v] = bins, make([]uint8, d.Rows), nil
		quantiles := WeightedQuantiles(values, s.Selected())
		for _, row := range s.Selected().Index {
			d.Codes[v][row] = uint8(quantiles[row] * float64(bins))
		}
	}
	return d.Weigh(s.Weights)
}
