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
	factor       []float64 // a row for each given variable, then the target's
	variances    []float64
	inverse      []float64
}

// Fit runs the regression. A given variable that the earlier ones explain is left out.
func (r *Regression) Fit(m Matrix, target int, given, candidates []int) {
	r.variables = append(append(append(r.variables[:0], given...), target), candidates...)
	k, count := len(given), len(r.variables)
	r.given, r.width = k, (count+panelWidth-1)/panelWidth*panelWidth
	r.factor, r.variances = resize(r.factor, (k+1)*r.width), resize(r.variances, count)
	variances := r.variances
	for j, v := range r.variables {
		variances[j] = m.Values[v*(m.Stride+1)]
	}
	determinant := 1.0
	r.LogDet, r.Skipped = 0, r.Skipped[:0]
	for i, v := range r.variables[:k+1] {
		row, source := r.factor[i*r.width:][:r.width], m.Row(v)
		for j, w := range r.variables {
			row[j] = source[w]
		}
		clear(row[count:])
		switch pivot := variances[i]; {
		case i == k:
			eliminate(row, r.factor, i, i, 1)
			r.Variance, r.Cov, r.Var = pivot, row[k+1:count], variances[k+1:]
		case pivot <= Redundant*source[v]:
			clear(row)
			r.Skipped = append(r.Skipped, i)
		default:
			eliminate(row, r.factor, i, i, 1/math.Sqrt(pivot))
			for j, x := range row[:len(variances)] {
				variances[j] -= float64(x * x)
			}
			if determinant *= pivot; determinant < 1e-100 || determinant > 1e100 {
				r.LogDet, determinant = r.LogDet+math.Log(determinant), 1
			}
		}
	}
	r.LogDet += math.Log(determinant)
}

// Coefficient returns the i-th given variable's coefficient, and its precision:
// the inverse of its variance given the others. Leaving the variable out would
// raise the target's variance by coefficient²/precision.
func (r *Regression) Coefficient(i int) (coefficient, precision float64) {
	r.inverse = resize(r.inverse, r.given) // row i of the inverse factor
	for j := i; j < r.given; j++ {
		row, value := r.factor[j*r.width:], 0.0
		if j == i {
			value = 1
		}
		for l := i; l < j; l++ {
			value -= r.inverse[l] * r.factor[l*r.width+j]
		}
		if r.inverse[j] = 0; row[j] != 0 {
			r.inverse[j] = value / row[j]
		}
		coefficient += r.inverse[j] * row[r.given]
		precision += r.inverse[j] * r.inverse[j]
	}
	if precision == 0 { // it was left out
		return 0, 1
	}
	return coefficient, precision
}
