package bn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/model"
	"edgewise/core/stats"
)

// Estimators lists the ways to estimate parameters.
var Estimators = []string{"bayes", "mle", "shrink"}

// Estimator is one of Estimators. ISS is the imaginary rows that bayes adds to a node.
type Estimator struct {
	Name string
	ISS  float64
}

// Table turns counts into a distribution for each row. A row never seen is uniform.
func (e Estimator) Table(counts []float64, levels int) []float64 {
	table := make([]float64, 0, len(counts))
	for row := range slices.Chunk(counts, levels) {
		uniform, total := stats.TableIntensity(row) // the uniform distribution's share
		if imaginary := e.ISS * float64(levels) / float64(len(counts)); e.Name == "bayes" {
			uniform = imaginary / (total + imaginary)
		} else if e.Name == "mle" && total > 0 {
			uniform = 0
		}
		for _, count := range row {
			table = append(table, uniform/float64(levels)+(1-uniform)*count/max(total, 1e-300))
		}
	}
	return table
}

// lines regresses the first column on the others in each stratum. One too small for a regression gets that of all the rows.
func (e Estimator) lines(columns [][]float64, strata []stats.Rows) []model.Line {
	var all stats.Rows
	for _, rows := range strata {
		all.Index, all.Weight = append(all.Index, rows.Index...), append(all.Weight, rows.Weight...)
	}
	lines := slices.Repeat([]model.Line{e.line(columns, all, 0)}, len(strata))
	pooled := lines[0].SD
	for at, rows := range strata {
		if len(strata) > 1 && !tooFew(rows, len(columns)) {
			lines[at] = e.line(columns, rows, pooled)
		}
	}
	return lines
}

func tooFew(rows stats.Rows, columns int) bool {
	return min(float64(len(rows.Index)), floats.Sum(rows.Weight)) < float64(columns+2)
}

// line regresses the first column on the others. Imaginary rows lie as far from the line as the column spreads, or as
// given if it is constant. They fade with the square of the degrees of freedom, or they would swamp a tight fit.
func (e Estimator) line(columns [][]float64, rows stats.Rows, imaginary float64) model.Line {
	m, k := stats.Correlate(columns, rows), len(columns)-1
	if e.Name == "shrink" {
		spread, squares := m.Squares()
		m.Correlation = m.Correlation.Shrunken(stats.Intensity(spread, squares, m.N))
	}
	var regression stats.Regression
	regression.Fit(m.Correlation, 0, stats.Sequence(1, k+1), nil)
	l, spread := model.Line{Intercept: stats.Mean(columns[0], rows), Slopes: make([]float64, k)}, math.Exp(m.LogVariance[0]/2)
	for j := range l.Slopes {
		l.Slopes[j] = regression.Slope(m, j)
		l.Intercept -= l.Slopes[j] * stats.Mean(columns[j+1], rows)
	}
	if spread > 0 {
		imaginary = spread
	}
	if imaginary == 0 { // constant in these rows, though not in the table
		known := slices.DeleteFunc(slices.Clone(columns[0]), math.IsNaN)
		imaginary = slices.Max(known) - slices.Min(known)
	}
	residual := spread * math.Sqrt(m.N*max(regression.Variance, 0)) // the root of the sum of squares
	switch e.Name {
	case "bayes":
		freedom := max(m.N-float64(k+1), 0)
		weight := e.ISS / ((1 + freedom) * (1 + freedom))
		l.SD = math.Hypot(residual, math.Sqrt(weight)*imaginary) / math.Sqrt(freedom+weight)
	case "mle":
		l.SD = residual / math.Sqrt(max(m.N, 1))
	default:
		l.SD = residual / math.Sqrt(max(m.N-1, 1))
	}
	l.SD = max(l.SD, 1e-6*imaginary) // an exact fit would have no density
	return l
}
