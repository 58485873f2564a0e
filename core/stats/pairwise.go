package stats

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// CorrelatePairwise computes each correlation from the rows in which both
// columns are observed, that is, not NaN. N is the mean weight of those rows
// over all pairs. A pair seen together in under three rows correlates 0.
func CorrelatePairwise(columns [][]float64, rows Rows) *Moments {
	p := len(columns)
	m := &Moments{Distinct: len(rows.Index), Correlation: NewMatrix(p), LogVariance: make([]float64, p)}
	var x, y, weights []float64
	for i := range columns {
		for j := i; j >= 0; j-- {
			x, y, weights = x[:0], y[:0], weights[:0]
			total := 0.0
			for at, row := range rows.Index {
				if a, b := columns[i][row], columns[j][row]; !math.IsNaN(a + b) {
					// Measured from the first pair, a constant column is exactly 0.
					x, y, weights = append(x, a), append(y, b), append(weights, rows.Weight[at])
					total += rows.Weight[at]
				}
			}
			for at := len(x) - 1; at >= 0; at-- {
				x[at], y[at] = x[at]-x[0], y[at]-y[0]
			}
			if i == j {
				m.Correlation.Row(i)[i], m.LogVariance[i] = 1, math.Inf(-1)
				if len(x) > 1 {
					m.LogVariance[i] = math.Log(math.Max(0, stat.PopVariance(x, weights)))
				}
				continue
			}
			m.N += total / float64(p*(p-1)/2)
			if len(x) < 3 {
				continue
			}
			if r := stat.Correlation(x, y, weights); !math.IsNaN(r) {
				m.Correlation.Row(i)[j], m.Correlation.Row(j)[i] = r, r
			}
		}
	}
	Repair(m.Correlation)
	return m
}

// Repair shrinks correlations that no complete data could give towards 0.
// With a least eigenvalue of −e, it lifts that eigenvalue to about +e: the
// estimates are known to be off by that much, and stopping at 0 would feign
// an exact relation.
func Repair(m Matrix) {
	whole := m.Symmetric()
	var eigen mat.EigenSym
	if new(mat.Cholesky).Factorize(whole) || !eigen.Factorize(whole, false) {
		return
	}
	deficit := math.Max(0, -eigen.Values(nil)[0])
	for i := range m.Size {
		row := m.Row(i)
		for j := range row {
			row[j] /= 1 + 2*deficit
		}
		row[i] = 1
	}
}
