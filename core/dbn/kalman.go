package dbn

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"edgewise/core/model"
	"edgewise/core/stats"
)

// system is x₀ ~ N(start, I), xₜ = A·xₜ₋₁ + N(0, Q), and yₜ = C·xₜ + N(0, diag(noise)).
type system struct {
	a, c         *mat.Dense
	q            *mat.Dense
	start, noise []float64
}

// series is observations, a row each, cut into runs.
type series struct {
	y       *mat.Dense
	weights []float64 // by row
	runs    [][2]int  // first and past the last row
}

// expectation is what the E step gives: weighted sums of the states' posterior moments.
type expectation struct {
	logLikelihood    float64
	states           *mat.Dense // their means, a row each
	all, first, last *mat.Dense // Σ E[x xᵀ] over all times, the runs' first, and their last
	across           *mat.Dense // Σ E[xₜ xₜ₋₁ᵀ]
}

func product(factors ...mat.Matrix) *mat.Dense {
	var m mat.Dense
	m.Mul(factors[0], factors[1])
	if len(factors) == 2 {
		return &m
	}
	return product(append([]mat.Matrix{&m}, factors[2:]...)...)
}

func plus(a mat.Matrix, scale float64, b mat.Matrix) *mat.Dense {
	var m mat.Dense
	m.Scale(scale, b)
	m.Add(a, &m)
	return &m
}

func identity(k int) *mat.Dense {
	m := mat.NewDense(k, k, nil)
	for i := range k {
		m.Set(i, i, 1)
	}
	return m
}

// inverse is that of a positive definite matrix, with the matrix's log determinant, which is NaN for any other.
func inverse(m *mat.Dense) (*mat.Dense, float64) {
	k, _ := m.Dims()
	symmetric := mat.NewSymDense(k, mat.DenseCopyOf(m).RawMatrix().Data)
	logDet := stats.InvertLogDet(symmetric)
	return mat.DenseCopyOf(symmetric), logDet
}

// step is what the filter knows at one time of a run. It does not depend on the data.
type step struct {
	filtered, next *mat.Dense // the state's covariance, and the next one's before its observation
	gain           *mat.Dense // of the smoother
	logDet         float64    // of the observation's covariance, less that of the noise
}

// steps stops once they no longer change; the last then holds for all later times.
func (s *system) steps(information *mat.Dense, longest int) (steps []step) {
	k := len(s.start)
	for predicted := identity(k); len(steps) < longest; {
		precision, before := inverse(predicted)
		filtered, after := inverse(plus(precision, 1, information))
		next := plus(product(s.a, filtered, s.a.T()), 1, s.q)
		nextPrecision, _ := inverse(next)
		if steps = append(steps, step{filtered, next, product(filtered, s.a.T(), nextPrecision), before + after}); mat.EqualApprox(next, predicted, 1e-13) {
			break
		}
		predicted = next
	}
	return steps
}

// apply adds m·x, times a scale, to a vector.
func apply(into []float64, scale float64, m *mat.Dense, x []float64) {
	for i := range into {
		into[i] += scale * floats.Dot(m.RawRowView(i), x)
	}
}

// expect runs the Kalman filter in information form, so that nothing larger than the state is inverted,
// and the Rauch-Tung-Striebel smoother (Shumway and Stoffer 1982).
func (s *system) expect(d series) *expectation {
	k, scaled, longest, byLength := len(s.start), mat.DenseCopyOf(s.c), 0, map[int]float64{}
	constant := 0.0
	for i, noise := range s.noise {
		floats.Scale(1/noise, scaled.RawRowView(i))
		constant += math.Log(noise)/2 + model.HalfLogTwoPi
	}
	for _, run := range d.runs {
		longest, byLength[run[1]-run[0]] = max(longest, run[1]-run[0]), byLength[run[1]-run[0]]+d.weights[run[0]]
	}
	information, projected := product(s.c.T(), scaled), product(d.y, scaled)
	steps := s.steps(information, longest)
	at := func(t int) step { return steps[min(t, len(steps)-1)] }
	e := &expectation{states: mat.NewDense(len(d.weights), k, nil)}
	predicted, surprise := mat.NewDense(longest+1, k, nil), make([]float64, k)
	for _, run := range d.runs {
		predicted.Zero()
		predicted.SetRow(0, s.start)
		for t, row := 0, run[0]; row < run[1]; t, row = t+1, row+1 {
			mean, z, state := predicted.RawRowView(t), projected.RawRowView(row), e.states.RawRowView(row)
			copy(surprise, z)
			apply(surprise, -1, information, mean)
			apply(state, 1, at(t).filtered, surprise)
			misfit := -floats.Dot(mean, z) - floats.Dot(mean, surprise) - floats.Dot(state, surprise)
			for i, y := range d.y.RawRowView(row) {
				misfit += y * y / s.noise[i]
			}
			e.logLikelihood -= d.weights[row] * (constant + (at(t).logDet+misfit)/2)
			floats.Add(state, mean)
			apply(predicted.RawRowView(t+1), 1, s.a, state)
		}
		for row := run[1] - 2; row >= run[0]; row-- {
			t := row - run[0]
			apply(e.states.RawRowView(row), 1, at(t).gain, floats.SubTo(surprise, e.states.RawRowView(row+1), predicted.RawRowView(t+1)))
		}
	}
	e.sumMeans(d)
	for _, length := range slices.Sorted(maps.Keys(byLength)) {
		e.addCovariances(steps, length, byLength[length])
	}
	return e
}

func (e *expectation) sumMeans(d series) {
	_, k := e.states.Dims()
	e.all, e.first, e.last, e.across = mat.NewDense(k, k, nil), mat.NewDense(k, k, nil), mat.NewDense(k, k, nil), mat.NewDense(k, k, nil)
	add := func(sums *mat.Dense, row, other int) {
		for i, x := range e.states.RawRowView(row) {
			floats.AddScaled(sums.RawRowView(i), d.weights[row]*x, e.states.RawRowView(other))
		}
	}
	for _, run := range d.runs {
		add(e.first, run[0], run[0])
		add(e.last, run[1]-1, run[1]-1)
		for row := run[0]; row < run[1]; row++ {
			if add(e.all, row, row); row > run[0] {
				add(e.across, row, row-1)
			}
		}
	}
}

// addCovariances adds the smoothed covariances of the runs of one length. In the middle of a long run they stand still too.
func (e *expectation) addCovariances(steps []step, length int, weight float64) {
	steady := len(steps) - 1
	smoothed := steps[min(length-1, steady)].filtered
	e.last, e.all = plus(e.last, weight, smoothed), plus(e.all, weight, smoothed)
	for t := length - 2; t >= 0; t-- {
		now, times := steps[min(t, steady)], 1
		earlier := plus(now.filtered, 1, product(now.gain, plus(smoothed, -1, now.next), now.gain.T()))
		if t > steady && mat.EqualApprox(earlier, smoothed, 1e-13) {
			times, t = t-steady+1, steady
		}
		e.across, e.all, smoothed = plus(e.across, weight*float64(times), product(smoothed, now.gain.T())), plus(e.all, weight*float64(times), earlier), earlier
	}
	e.first = plus(e.first, weight, smoothed)
}

// leastNoise keeps a state from becoming one standardised variable, where the likelihood has no bound.
const leastNoise = 1e-3

// maximise is the M step.
func (e *expectation) maximise(d series) *system {
	weighted, total, runs := mat.DenseCopyOf(e.states), floats.Sum(d.weights), 0.0
	_, k := weighted.Dims()
	_, p := d.y.Dims()
	s := &system{start: make([]float64, k), noise: make([]float64, p)}
	for row, weight := range d.weights {
		floats.Scale(weight, weighted.RawRowView(row))
		for i, y := range d.y.RawRowView(row) {
			s.noise[i] += weight * y * y
		}
	}
	for _, run := range d.runs {
		floats.Add(s.start, weighted.RawRowView(run[0]))
		runs += d.weights[run[0]]
	}
	floats.Scale(1/runs, s.start)
	observed := product(d.y.T(), weighted)
	allInverse, _ := inverse(e.all)
	earlierInverse, _ := inverse(plus(e.all, -1, e.last))
	s.c, s.a = product(observed, allInverse), product(e.across, earlierInverse)
	for i, squares := range s.noise {
		s.noise[i] = max((squares-floats.Dot(s.c.RawRowView(i), observed.RawRowView(i)))/total, leastNoise)
	}
	s.q = plus(plus(e.all, -1, e.first), -1, product(s.a, e.across.T()))
	s.q = plus(s.q, 1, s.q.T()) // or rounding would pull its halves apart, step by step
	s.q.Scale(0.5/(total-runs), s.q)
	return s
}
