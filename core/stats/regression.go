package stats

import "math"

// Redundant is the share of a variable's variance below which other variables
// are taken to explain it exactly.
const Redundant = 1e-11

// Regression regresses a target on given variables, through a partial Cholesky
// factor of their covariance matrix, and tells what each candidate would add.
// It is for one goroutine, and reuses its buffers.
type Regression struct {
	Variance float64   // var(target | given)
	LogDet   float64   // of the given variables' matrix
	Cov      []float64 // cov(target, candidate | given)
	Var      []float64 // var(candidate | given)
	Skipped  []int     // positions of the given variables that earlier ones explain

	given, width int
	variables    []int     // given, target, candidates
	columns      []int     // where each of those is in a row of the factor
	factor       []float64 // a row for each given variable, then the target's
	variances    []float64
	inverse      []float64
}

// Fit runs the regression, on a matrix whose diagonal is constant. A given
// variable that the earlier ones explain is left out.
func (r *Regression) Fit(m Matrix, target int, given, candidates []int) {
	r.variables = append(append(append(r.variables[:0], given...), target), candidates...)
	k, whole := len(given), 2*len(r.variables) >= m.Stride // whole rows are quicker than picking from them
	r.given, r.width, r.columns = k, m.Stride, resize(r.columns, len(r.variables))
	if copy(r.columns, r.variables); !whole {
		r.width = (len(r.variables) + panelWidth - 1) / panelWidth * panelWidth
		for j := range r.columns {
			r.columns[j] = j
		}
	}
	r.factor, r.variances = resize(r.factor, (k+1)*r.width), resize(r.variances, r.width)
	diagonal, determinant := m.Values[0], 1.0
	for j := range r.variances {
		r.variances[j] = diagonal
	}
	r.LogDet, r.Skipped = 0, r.Skipped[:0]
	for i, v := range r.variables[:k+1] {
		row, source := r.factor[i*r.width:][:r.width], m.Values[v*m.Stride:][:m.Stride]
		if whole {
			copy(row, source)
		} else {
			clear(row)
			for j, w := range r.variables {
				row[j] = source[w]
			}
		}
		switch pivot := r.variances[r.columns[i]]; {
		case i == k:
			eliminate(row, r.factor, i, r.columns[i], 1)
			r.Variance, r.Cov, r.Var = pivot, resize(r.Cov, len(candidates)), resize(r.Var, len(candidates))
			for j, column := range r.columns[k+1:] {
				r.Cov[j], r.Var[j] = row[column], r.variances[column]
			}
		case pivot <= Redundant*diagonal:
			clear(row)
			r.Skipped = append(r.Skipped, i)
		default:
			eliminate(row, r.factor, i, r.columns[i], 1/math.Sqrt(pivot))
			subtractSquares(r.variances, row)
			if determinant *= pivot; determinant < 1e-100 || determinant > 1e100 {
				r.LogDet, determinant = r.LogDet+math.Log(determinant), 1
			}
		}
	}
	r.LogDet += math.Log(determinant)
}

// Slope is the i-th given variable's coefficient in the variables' own units, for a regression on their correlations.
func (r *Regression) Slope(m *Moments, i int) float64 {
	if m.Constant(r.variables[i]) {
		return 0
	}
	standard, _ := r.Coefficient(i)
	return standard * math.Exp((m.LogVariance[r.variables[r.given]]-m.LogVariance[r.variables[i]])/2)
}

// Coefficient returns the i-th given variable's coefficient, and its precision:
// the inverse of its variance given the others. Leaving the variable out would
// raise the target's variance by coefficient²/precision.
func (r *Regression) Coefficient(i int) (coefficient, precision float64) {
	r.inverse = zeroed(r.inverse, r.given) // row i of the inverse factor, by substitution
	inverse, columns := r.inverse[i:], r.columns[i:r.given]
	inverse[0] = 1
	for j, column := range columns {
		row := r.factor[(i+j)*r.width:][:r.width]
		if row[column] == 0 {
			continue
		}
		value, later := inverse[j]/row[column], inverse[j+1:]
		for l, other := range columns[j+1:] {
			later[l] -= value * row[other]
		}
		coefficient += value * row[r.columns[r.given]]
		precision += value * value
	}
	if precision == 0 { // it was left out
		return 0, 1
	}
	return coefficient, precision
}
