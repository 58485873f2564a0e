package dbn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"edgewise/core/internal/fixture"
)

func noise(random *rand.Rand, rows, columns int, size float64) *mat.Dense {
	m := mat.NewDense(rows, columns, nil)
	m.Apply(func(int, int, float64) float64 { return size * random.NormFloat64() }, m)
	return m
}

func randomCase(seed int) (*system, series) {
	random := fixture.Random(seed)
	root := noise(random, 2, 2, 1)
	s := &system{a: noise(random, 2, 2, 0.4), c: noise(random, 3, 2, 1), q: plus(product(root, root.T()), 0.2, identity(2)), start: []float64{1, -2}, noise: []float64{0.3, 0.5, 1}}
	return s, series{noise(random, 65, 3, 1), slices.Concat(slices.Repeat([]float64{2}, 5), slices.Repeat([]float64{1}, 60)), [][2]int{{0, 5}, {5, 65}}}
}

// The long run reaches the steady state, and the short one has a weight.
func TestTheSmootherAgreesWithTheJointGaussian(t *testing.T) {
	for seed := range 5 {
		s, d := randomCase(seed)
		e, want, all, across := s.expect(d), 0.0, mat.NewDense(2, 2, nil), mat.NewDense(2, 2, nil)
		for _, run := range d.runs {
			n := run[1] - run[0]
			states, loadings, means := mat.NewDense(2*n, 2*n, nil), mat.NewDense(3*n, 2*n, nil), mat.NewDense(2*n, 1, nil)
			block := func(m *mat.Dense, i, j, height, width int) *mat.Dense {
				return m.Slice(i*height, (i+1)*height, j*width, (j+1)*width).(*mat.Dense)
			}
			for i, variance, mean := 0, identity(2), mat.NewDense(2, 1, s.start); i < n; i, variance, mean = i+1, plus(product(s.a, variance, s.a.T()), 1, s.q), product(s.a, mean) {
				block(loadings, i, i, 3, 2).Copy(s.c)
				block(means, i, 0, 2, 1).Copy(mean)
				for j, later := i, variance; j < n; j, later = j+1, product(s.a, later) {
					block(states, j, i, 2, 2).Copy(later)
					block(states, i, j, 2, 2).Copy(later.T())
				}
			}
			covariance, y := product(loadings, states, loadings.T()), d.y.RawMatrix().Data[3*run[0]:3*run[1]]
			for i := range 3 * n {
				covariance.Set(i, i, covariance.At(i, i)+s.noise[i%3])
			}
			normal, _ := distmv.NewNormal(product(loadings, means).RawMatrix().Data, mat.NewSymDense(3*n, covariance.RawMatrix().Data), nil)
			want += d.weights[run[0]] * normal.LogProb(y)
			precision, _ := inverse(covariance)
			gain := product(states, loadings.T(), precision)
			means = plus(means, 1, product(gain, plus(mat.NewDense(3*n, 1, y), -1, product(loadings, means))))
			moments := plus(plus(states, -1, product(gain, loadings, states)), 1, product(means, means.T()))
			for i := range n {
				if all = plus(all, d.weights[run[0]], block(moments, i, i, 2, 2)); i > 0 {
					across = plus(across, d.weights[run[0]], block(moments, i, i-1, 2, 2))
				}
			}
		}
		if math.Abs(e.logLikelihood-want) > 1e-7 || !mat.EqualApprox(e.all, all, 1e-7) || !mat.EqualApprox(e.across, across, 1e-7) {
			t.Errorf("seed %d: %g, want %g; %v, want %v", seed, e.logLikelihood, want, e.across, across)
		}
	}
}

func TestEMNeverLowersTheLikelihood(t *testing.T) {
	for seed := range 10 {
		s, d := randomCase(seed)
		if _, _, trace := climb(t.Context(), s, d); len(trace) < 5 || !slices.IsSorted(trace) {
			t.Error(seed, trace)
		}
	}
}
