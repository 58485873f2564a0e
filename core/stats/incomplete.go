package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// observedScores standardises each column by its observed values in some rows. It returns those
// rows with 0 for a missing cell, each row's missing columns, and the columns' means and deviations.
func observedScores(columns [][]float64, rows Rows) (scores *mat.Dense, holes [][]int, means, spreads []float64) {
	scores, holes = mat.NewDense(len(rows.Index), len(columns), nil), make([][]int, len(rows.Index))
	for v, column := range columns {
		seen := rows.Where(func(row int32) bool { return !math.IsNaN(column[row]) })
		mean, spread := Mean(column, seen), math.Exp(Correlate(columns[v:v+1], seen).LogVariance[0]/2)
		means, spreads = append(means, mean), append(spreads, spread)
		for i, row := range rows.Index {
			if math.IsNaN(column[row]) {
				holes[i] = append(holes[i], v)
			} else if spread > 0 {
				scores.Set(i, v, (column[row]-mean)/spread)
			}
		}
	}
	return scores, holes, means, spreads
}

// CorrelateEM gives the normal model's maximum-likelihood moments from columns with missing cells, by EM
// (Dempster, Laird and Rubin 1977), and the means. N is the mean weight of the rows that have both of a pair.
// The E step adds p²/n imaginary rows of independent values, which keeps it sound when rows are few.
func CorrelateEM(columns [][]float64, rows Rows) (*Moments, []float64) {
	const mostSteps, tolerance = 200, 1e-5
	p, total := len(columns), floats.Sum(rows.Weight)
	scores, holes, centres, spreads := observedScores(columns, rows)
	filled, own := make([][]float64, p), Rows{AllRows(len(rows.Index)), rows.Weight}
	doubt, covariance, means := mat.NewSymDense(p, nil), mat.NewSymDense(p, nil), make([]float64, p)
	for i, missing := range holes {
		for _, v := range missing {
			doubt.SetSym(v, v, doubt.At(v, v)+rows.Weight[i])
		}
	}
	var m *Moments
	for step := 0; ; step++ {
		for v := range filled {
			filled[v] = mat.Col(filled[v], v, scores)
			means[v] = Mean(filled[v], own)
		}
		m = Correlate(filled, own)
		moved := 0.0
		for u := range p {
			for v := u; v < p; v++ {
				next := m.Correlation.At(u, v)*math.Exp((m.LogVariance[u]+m.LogVariance[v])/2) + doubt.At(u, v)/total
				moved = max(moved, math.Abs(next-covariance.At(u, v)))
				covariance.SetSym(u, v, next)
			}
		}
		if moved < tolerance || step == mostSteps || !expect(scores, doubt, covariance, means, holes, rows.Weight, float64(p*p)/total/total) {
			break
		}
	}
	m.N = 0
	for i, missing := range holes {
		m.N += rows.Weight[i] * float64((p-len(missing))*max(p-len(missing)-1, 0)) / float64(p*max(p-1, 1))
	}
	for u := range p {
		means[u], m.LogVariance[u] = centres[u]+spreads[u]*means[u], math.Log(covariance.At(u, u))+2*math.Log(spreads[u])
		for v := range p {
			if u != v && spreads[u] > 0 && spreads[v] > 0 {
				m.Correlation.Row(u)[v] = covariance.At(u, v) / math.Sqrt(covariance.At(u, u)*covariance.At(v, v))
			}
		}
	}
	return m, means
}

// expect puts each missing cell's conditional mean in the scores, and sums their conditional covariances in doubt.
func expect(scores *mat.Dense, doubt, covariance *mat.SymDense, means []float64, holes [][]int, weights []float64, ridge float64) bool {
	p := len(means)
	precision := mat.NewSymDense(p, nil)
	precision.ScaleSym(1/(1+ridge), covariance)
	for v := range p {
		precision.SetSym(v, v, precision.At(v, v)+ridge/(1+ridge))
	}
	if !Invert(precision) {
		return false
	}
	whole, centred := mat.DenseCopyOf(precision), make([]float64, p)
	doubt.Zero()
	var block mat.SymDense
	for i, missing := range holes {
		if missing == nil {
			continue
		}
		block.Reset()
		if block.SubsetSym(precision, missing); !Invert(&block) {
			return false
		}
		row := scores.RawRowView(i)
		floats.SubTo(centred, row, means)
		for a, u := range missing {
			pull := floats.Dot(whole.RawRowView(u), centred)
			for b, v := range missing {
				if row[v] -= block.At(a, b) * pull; b >= a {
					doubt.SetSym(u, v, doubt.At(u, v)+weights[i]*block.At(a, b))
				}
			}
		}
	}
	return true
}

// FillWide fills the missing cells of a table with more columns than rows. A cell of the given rows gets its
// expectation given the other rows of its column, under the rows' covariance (Allen and Tibshirani 2010).
// One of any other row gets its column's mean.
func FillWide(columns [][]float64, rows Rows) [][]float64 {
	const rounds, ridge, freeMean = 10, 0.05, 1e4
	scores, holes, means, spreads := observedScores(columns, rows)
	for range rounds {
		var gram mat.SymDense
		gram.SymOuterK(1/float64(len(columns)), scores)
		for i := range holes {
			for j := range i + 1 {
				gram.SetSym(j, i, gram.At(j, i)+freeMean)
			}
			gram.SetSym(i, i, gram.At(i, i)+ridge)
		}
		Invert(&gram) // the ridge makes sure
		inverse, byColumn := mat.DenseCopyOf(&gram), mat.DenseCopyOf(scores.T())
		for i, missing := range holes {
			for _, v := range missing {
				column := byColumn.RawRowView(v)
				column[i] -= floats.Dot(inverse.RawRowView(i), column) / inverse.At(i, i)
				scores.Set(i, v, column[i])
			}
		}
	}
	filled := make([][]float64, len(columns))
	for v, column := range columns {
		filled[v] = slices.Clone(column)
		for row, x := range column {
			if math.IsNaN(x) {
				filled[v][row] = means[v]
			}
		}
	}
	for i, missing := range holes {
		for _, v := range missing {
			filled[v][rows.Index[i]] += spreads[v] * scores.At(i, v)
		}
	}
	return filled
}
