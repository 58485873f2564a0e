package stats

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const (
	panelWidth = 8   // columns packed side by side for multiplyTile
	panelRows  = 128 // rows packed at a time, so that panels stay in cache
)

// Moments are the weighted first and second moments of continuous columns.
// Variances divide by N. A constant column correlates 0 with all others.
type Moments struct {
	N           float64 // the sum of the weights
	Distinct    int     // the rows of positive weight, which bound the rank
	Correlation Matrix
	LogVariance []float64 // −Inf for a constant column
}

// Constant reports whether a column takes one value in the weighted rows.
func (m *Moments) Constant(v int) bool { return math.IsInf(m.LogVariance[v], -1) }

// Matrix is a symmetric matrix, stored whole.
type Matrix struct {
	Size, Stride int
	Values       []float64
}

// NewMatrix returns a matrix of zeros, padded to whole panels.
func NewMatrix(size int) Matrix {
	stride := (size + panelWidth - 1) / panelWidth * panelWidth
	return Matrix{size, stride, make([]float64, stride*stride)}
}

// Row returns a row, which callers may change.
func (m Matrix) Row(i int) []float64 { return m.Values[i*m.Stride:][:m.Size] }

// At returns one entry.
func (m Matrix) At(i, j int) float64 { return m.Values[i*m.Stride+j] }

// Rows lists the rows of positive weight, with those weights.
type Rows struct {
	Index  []int32
	Weight []float64
}

// Add lists one more row.
func (r *Rows) Add(row int32, weight float64) {
	r.Index, r.Weight = append(r.Index, row), append(r.Weight, weight)
}

// Where keeps the rows that pass a test.
func (r Rows) Where(keep func(row int32) bool) (kept Rows) {
	for i, row := range r.Index {
		if keep(row) {
			kept.Add(row, r.Weight[i])
		}
	}
	return kept
}

// Mean is that of a column in some rows, or 0 if there are none.
func Mean(column []float64, rows Rows) float64 {
	if len(rows.Index) == 0 {
		return 0
	}
	return findCentre(column, rows, floats.Sum(rows.Weight)).mean
}

// AllRows numbers so many rows.
func AllRows(count int) []int32 {
	rows := make([]int32, count)
	for row := range rows {
		rows[row] = int32(row)
	}
	return rows
}

// SelectRows lists the rows that count. Nil weights are all 1.
func SelectRows(weights []int32, count int) Rows {
	rows := Rows{make([]int32, count), make([]float64, count)}
	kept := 0
	for row := range count {
		weight := int32(1)
		if weights != nil {
			weight = weights[row]
		}
		rows.Index[kept], rows.Weight[kept] = int32(row), float64(weight)
		kept += int(min(weight, 1))
	}
	return Rows{rows.Index[:kept], rows.Weight[:kept]}
}

// Correlate computes the moments of complete columns. A nil column counts as constant.
func Correlate(columns [][]float64, rows Rows) *Moments {
	m := &Moments{Distinct: len(rows.Index), Correlation: NewMatrix(len(columns)), LogVariance: make([]float64, len(columns))}
	for _, weight := range rows.Weight {
		m.N += weight
	}
	centres := make([]centre, len(columns))
	for v, column := range columns {
		if column != nil && m.Distinct > 0 {
			centres[v] = findCentre(column, rows, m.N)
		}
	}
	crossProducts(m.Correlation, columns, centres, rows)
	inverseSD := make([]float64, len(columns))
	for v := range columns {
		m.LogVariance[v] = math.Inf(-1)
		if squares := m.Correlation.At(v, v); squares > 0 {
			m.LogVariance[v] = math.Log(squares/m.N) - 2*math.Log(centres[v].scale)
			inverseSD[v] = 1 / math.Sqrt(squares)
		}
	}
	for i := range columns {
		row := m.Correlation.Row(i)
		for j := range i {
			row[j] *= inverseSD[i] * inverseSD[j]
			m.Correlation.Row(j)[i] = row[j]
		}
		row[i] = 1
	}
	return m
}

// centre maps a column x to (x − mean)·scale, which lies near ±1 in any units.
// The scale of a constant column is 0.
type centre struct{ mean, scale float64 }

// findCentre measures from the first value, so that a constant column gives exactly 0.
func findCentre(column []float64, rows Rows, total float64) centre {
	first := column[rows.Index[0]]
	sum, spread := 0.0, 0.0
	for i, row := range rows.Index {
		offset := column[row] - first
		sum += float64(rows.Weight[i] * offset) // the conversion forbids fusing, which differs by machine
		spread += math.Abs(offset)
	}
	if spread == 0 {
		return centre{mean: first}
	}
	return centre{first + sum/total, math.Min(float64(len(rows.Index))/spread, math.MaxFloat64)}
}

// crossProducts fills the lower triangle with Σ weight·x·y of the centred columns.
func crossProducts(sums Matrix, columns [][]float64, centres []centre, rows Rows) {
	height := min(panelRows, len(rows.Index))
	panels, roots := make([]float64, sums.Stride*height), make([]float64, height)
	panel := func(v int) []float64 { return panels[v/panelWidth*panelWidth*height+v%panelWidth:] }
	for start := 0; start < len(rows.Index); start += height {
		index := rows.Index[start:min(start+height, len(rows.Index))]
		for i := range index {
			roots[i] = math.Sqrt(rows.Weight[start+i])
		}
		for v, column := range columns {
			c, packed := centres[v], panel(v)
			if c.scale == 0 {
				continue
			}
			for i, row := range index {
				packed[i*panelWidth] = (column[row] - c.mean) * c.scale * roots[i]
			}
		}
		for i := 0; i < sums.Size; i += 4 {
			for j := 0; j <= i; j += panelWidth {
				multiplyTile(sums.Values[i*sums.Stride+j:], sums.Stride, panel(i), panel(j), len(index))
			}
		}
	}
}
