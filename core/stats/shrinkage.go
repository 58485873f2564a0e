package stats

import (
	"math"

	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// Intensity is Schäfer and Strimmer's (2005) Σ var(r) / Σ r² over the pairs, where spread is (n − 1)·Σ var(r).
// It is never quite 0, so that the shrunken matrix has an inverse.
func Intensity(spread, squares, rows float64) float64 {
	if squares <= 0 || rows <= 1 {
		return 1
	}
	return min(max(spread/(rows-1)/squares, 1e-6), 1)
}

// Squares sums r² over the ordered pairs, and (1 − r²)², which is the spread of a normal sample.
func (m *Moments) Squares() (spread, squares float64) {
	for v := range m.Correlation.Size {
		for _, r := range m.Correlation.Row(v)[:v] {
			spread, squares = spread+2*(1-r*r)*(1-r*r), squares+2*r*r
		}
	}
	return spread, squares
}

// Shrunken returns the correlations drawn towards 0.
func (m Matrix) Shrunken(intensity float64) Matrix {
	shrunken := NewMatrix(m.Size)
	for v := range m.Size {
		for u, r := range m.Row(v) {
			shrunken.Row(v)[u] = (1 - intensity) * r
		}
		shrunken.Row(v)[v] = 1
	}
	return shrunken
}

// TableIntensity is Hausser and Strimmer's (2009) for drawing a table's shares towards equal ones.
func TableIntensity[T int32 | float64](counts []T) (intensity, total float64) {
	squares, equal := 0.0, 1/float64(len(counts))
	for _, count := range counts {
		total, squares = total+float64(count), squares+float64(count)*float64(count)
	}
	if squares /= total * total; squares > equal && total > 1 {
		return min(1, (1-squares)/((total-1)*(squares-equal))), total
	}
	return 1, total
}

// Symmetric views the matrix as gonum's.
func (m Matrix) Symmetric() *mat.SymDense {
	return mat.NewSymDense(m.Stride, m.Values).SliceSym(0, m.Size).(*mat.SymDense)
}

// Sub returns some rows and the same columns.
func (m Matrix) Sub(indexes []int) Matrix {
	sub := NewMatrix(len(indexes))
	for i, v := range indexes {
		row := m.Row(v)
		for j, u := range indexes {
			sub.Values[i*sub.Stride+j] = row[u]
		}
	}
	return sub
}

// Mirror copies the upper triangle, which is all that gonum keeps, to the lower.
func (m Matrix) Mirror() {
	for i := range m.Size {
		for j := range i {
			m.Row(i)[j] = m.At(j, i)
		}
	}
}

// Invert inverts a matrix in place, and reports whether it was positive definite.
func Invert(m *mat.SymDense) bool { return !math.IsNaN(InvertLogDet(m)) }

// InvertLogDet is Invert that returns the matrix's log determinant, or NaN.
func InvertLogDet(m *mat.SymDense) (logDet float64) {
	factor, ok := lapack64.Potrf(m.RawSymmetric())
	for i := 0; ok && i < factor.N; i++ {
		logDet += 2 * math.Log(factor.Data[i*factor.Stride+i])
	}
	if ok {
		_, ok = lapack64.Potri(factor)
	}
	if !ok {
		return math.NaN()
	}
	return logDet
}
