package citest

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"edgewise/core/stats"
)

const (
	testedWaves = 4   // features of each tested variable
	givenWaves  = 12  // of each given variable alone
	jointWaves  = 100 // of the given variables together
	rowsPerWave = 5
)

// kernel is the randomised conditional correlation test (Strobl, Zhang and
// Visweswaran 2019). It removes, from a few cosines of x's and y's ranks, what
// many features of the given variables explain, and sums the squared
// covariances of what is left.
type kernel struct {
	sample    *stats.Sample
	rows      stats.Rows
	roots     []float64 // of the weights, which every feature carries
	n         float64
	quantiles [][]float64
}

func newKernel(sample *stats.Sample) *kernel {
	k := &kernel{sample: sample, rows: sample.Selected(), quantiles: make([][]float64, len(sample.Levels))}
	for _, weight := range k.rows.Weight {
		k.roots, k.n = append(k.roots, math.Sqrt(weight)), k.n+weight
	}
	return k
}

func (k *kernel) feature(value func(row int32) float64) []float64 {
	cells := make([]float64, len(k.roots))
	for i, row := range k.rows.Index {
		cells[i] = k.roots[i] * value(row)
	}
	return cells
}

// wave is the j-th feature of a variable: a cosine of its rank, or the indicator of a level.
func (k *kernel) wave(v, j int) []float64 {
	if codes := k.sample.Codes[v]; codes != nil {
		return k.feature(func(row int32) float64 { return float64(1 - min(codes[row]^uint8(j), 1)) })
	}
	if k.quantiles[v] == nil {
		k.quantiles[v] = stats.Quantiles(k.sample.Values[v])
	}
	return k.feature(func(row int32) float64 { return math.Cos(math.Pi * float64(j) * k.quantiles[v][row]) })
}

func (k *kernel) waves(v, wanted int) int {
	if levels := k.sample.Levels[v]; levels > 0 {
		return levels - 1
	}
	return wanted
}

// basis spans the functions of the given variables with orthonormal columns, smoothest first.
func (k *kernel) basis(given []int) [][]float64 {
	basis, limit := extend(nil, k.feature(func(int32) float64 { return 1 })), len(k.roots)/rowsPerWave
	var inputs [][]float64
	for j := 1; j <= 255; j++ {
		for _, z := range given {
			if j <= k.waves(z, givenWaves) && len(basis) < limit {
				wave := k.wave(z, j)
				if j == 1 || k.sample.Levels[z] > 0 {
					inputs = append(inputs, floats.DivTo(make([]float64, len(wave)), wave, k.roots))
				}
				basis = extend(basis, wave)
			}
		}
	}
	random := rand.New(rand.NewPCG(2019, 1))
	for j := 0; len(given) > 1 && j < jointWaves && len(basis) < limit; j++ {
		wave := slices.Repeat([]float64{2 * math.Pi * random.Float64()}, len(k.roots))
		for _, input := range inputs {
			floats.AddScaled(wave, random.NormFloat64()*(1+4*float64(j)/jointWaves)/math.Sqrt(float64(len(given))), input)
		}
		for i, phase := range wave {
			wave[i] = k.roots[i] * math.Cos(phase)
		}
		basis = extend(basis, wave)
	}
	return basis
}

// extend adds what is new in a column to an orthonormal basis.
func extend(basis [][]float64, column []float64) [][]float64 {
	size := floats.Norm(column, 2)
	for _, other := range basis {
		floats.AddScaled(column, -floats.Dot(column, other), other)
	}
	left := floats.Norm(column, 2)
	if left <= 1e-6*size {
		return basis
	}
	floats.Scale(1/left, column)
	return append(basis, column)
}

// residuals spans the part of a variable's features that the basis does not.
func (k *kernel) residuals(v int, basis [][]float64) [][]float64 {
	wider := slices.Clip(basis)
	for j := 1; j <= min(k.waves(v, testedWaves), 3*testedWaves); j++ {
		wider = extend(wider, k.wave(v, j))
	}
	return wider[len(basis):]
}

func (k *kernel) Test(x int, given, candidates []int, out []Outcome) {
	basis := k.basis(given)
	xs := k.residuals(x, basis)
	for i, y := range candidates {
		out[i] = k.compare(xs, k.residuals(y, basis), len(basis))
	}
}

func (k *kernel) statistic(xs, ys [][]float64, fitted int) (sum float64) {
	for _, x := range xs {
		for _, y := range ys {
			product := floats.Dot(x, y)
			sum += product * product
		}
	}
	return sum * (k.n - float64(fitted))
}

// compare refers the statistic to a weighted sum of chi-squares, matched on three moments (Buckley and Eagleson 1988).
func (k *kernel) compare(xs, ys [][]float64, fitted int) Outcome {
	if len(xs)*len(ys) == 0 || len(k.roots) < fitted+len(xs)+len(ys) {
		return undecided
	}
	products := mat.NewDense(len(xs)*len(ys), len(k.roots), nil)
	for i, x := range xs {
		for j, y := range ys {
			row := floats.MulTo(products.RawRowView(i*len(ys)+j), x, y)
			floats.Div(row, k.roots)
			floats.AddScaled(row, -floats.Dot(row, k.roots)/k.n, k.roots)
		}
	}
	var covariance mat.SymDense
	var square, cube mat.Dense
	covariance.SymOuterK(k.n, products)
	square.Mul(&covariance, &covariance)
	cube.Mul(&square, &covariance)
	if cube.Trace() <= 0 {
		return undecided
	}
	statistic, df := k.statistic(xs, ys, fitted), math.Pow(square.Trace(), 3)/math.Pow(cube.Trace(), 2)
	return Outcome{statistic, df, chiSquared(df+(statistic-covariance.Trace())*math.Sqrt(df/square.Trace()), df).P}
}

// permutable measures variables 0 and 1 of an unweighted sample, while swap exchanges rows of 0's residuals.
func (k *kernel) permutable(given []int) (measure func() Outcome, swap func(a, b int32)) {
	basis := k.basis(given)
	xs, ys := k.residuals(0, basis), k.residuals(1, basis)
	fitted := len(basis) // permuted residuals are no longer confined by the basis
	measure = func() Outcome {
		spread := 0.0 // dividing by it allows for residuals that are large in the same rows
		for row := range k.roots {
			spread += squaresAt(xs, row) * squaresAt(ys, row)
		}
		if spread == 0 {
			return undecided
		}
		return Outcome{k.statistic(xs, ys, fitted) / (k.n * spread), float64(len(xs) * len(ys)), 1}
	}
	return measure, func(a, b int32) {
		fitted = 1
		for _, x := range xs {
			x[a], x[b] = x[b], x[a]
		}
	}
}

func squaresAt(columns [][]float64, row int) (sum float64) {
	for _, column := range columns {
		sum += column[row] * column[row]
	}
	return sum
}
