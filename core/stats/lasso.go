package stats

import "math"

// Lasso minimises ½ βᵀGβ − targetᵀβ + Σ penalty·|β| by coordinate descent on the
// coefficients that are not zero (Friedman, Hastie and Tibshirani 2010). It is for one goroutine.
type Lasso struct {
	Ridge  float64   // adds ½·Ridge·βᵀβ, for the elastic net
	Fitted []float64 // Gβ at the solution
	// Warm says that Fitted is about that of the beta given, so that it can tell at once which coefficients will enter.
	Warm bool

	active      []int
	block, left []float64
}

const mostLassoSweeps = 2000

// Solve improves beta in place, until no coefficient moves by more than a tolerance. An infinite penalty keeps one at 0.
func (l *Lasso) Solve(gram Matrix, target, penalty, beta []float64, tolerance float64) {
	l.Fitted = resize(l.Fitted, gram.Stride)
	for round := 0; ; round++ {
		l.active = l.active[:0]
		entering := false
		for j, b := range beta {
			if b != 0 {
				l.active = append(l.active, j)
			} else if (round > 0 || l.Warm) && math.Abs(target[j]-l.Fitted[j]) > penalty[j]+tolerance {
				l.active, entering = append(l.active, j), true
			}
		}
		if round > 0 && !entering || round > 50 {
			return
		}
		l.descend(gram, target, penalty, beta, tolerance)
		clear(l.Fitted)
		for _, j := range l.active {
			if beta[j] != 0 {
				addScaled(l.Fitted, gram.Values[j*gram.Stride:], beta[j])
			}
		}
	}
}

// descend works on a copy of the active rows and columns, which stays in cache.
func (l *Lasso) descend(gram Matrix, target, penalty, beta []float64, tolerance float64) {
	width := (len(l.active) + panelWidth - 1) / panelWidth * panelWidth
	l.block, l.left = resize(l.block, len(l.active)*width), zeroed(l.left, width)
	for a, j := range l.active {
		row, source := l.block[a*width:][:width], gram.Row(j)
		for b, k := range l.active {
			row[b] = source[k]
		}
		clear(row[len(l.active):])
		l.left[a] += target[j]
		addScaled(l.left, row, -beta[j])
	}
	for sweep, moved := 0, math.Inf(1); moved > tolerance && sweep < mostLassoSweeps; sweep++ {
		moved = 0
		for a, j := range l.active {
			diagonal := l.block[a*width+a]
			free, inverse := l.left[a]+beta[j]*diagonal, 1/(diagonal+l.Ridge) // the division need not wait for the last update
			next := 0.0
			if free > penalty[j] {
				next = (free - penalty[j]) * inverse
			} else if free < -penalty[j] {
				next = (free + penalty[j]) * inverse
			}
			if step := next - beta[j]; step != 0 {
				addScaled(l.left, l.block[a*width:], -step)
				if beta[j] = next; math.Abs(step) > moved {
					moved = math.Abs(step)
				}
			}
		}
	}
}
