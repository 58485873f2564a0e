package citest

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"edgewise/core/stats"
)

// wrongStop is the chance, at each look, of stopping early for dependence when the true p is above alpha.
const wrongStop = 1e-5

// permutationP compares a statistic with its permuted copies. It stops once so
// many have reached it that p must pass alpha (Besag and Clifford 1991), or so
// few that p can hardly do so. Each test has its own random stream.
func permutationP(ctx context.Context, options Options, x, y int, given []int, observed float64, permuted func(*rand.Rand) float64) float64 {
	stream := uint64(x)<<32 | uint64(y)
	for _, z := range given {
		stream = stream*0x9E3779B97F4A7C15 + uint64(z) + 1
	}
	random := rand.New(rand.NewPCG(options.Seed, stream))
	reached, draws := 0.0, 0.0
	for int(draws) < options.Permutations && ctx.Err() == nil {
		if draws++; permuted(random) >= observed-1e-9*(1+math.Abs(observed)) {
			reached++
		}
		if options.Alpha == 0 {
			continue
		}
		if reached > options.Alpha*float64(options.Permutations+1) {
			return reached / draws
		}
		if int(draws)%32 == 0 && (distuv.Binomial{N: draws, P: options.Alpha}).CDF(reached) < wrongStop {
			break
		}
	}
	return (reached + 1) / (draws + 1)
}

// shuffling makes a permutation test of any test with a continuous variable.
// Within the strata of the discrete given variables it permutes x's residuals
// from the continuous ones (Freedman and Lane 1983).
type shuffling struct {
	ctx     context.Context
	sample  *stats.Sample
	options Options
}

func (s *shuffling) Test(x int, given, candidates []int, out []Outcome) {
	for i, y := range candidates {
		if s.sample.Levels[x] > 0 {
			out[i] = s.test(y, x, given)
		} else {
			out[i] = s.test(x, y, given)
		}
	}
}

func (s *shuffling) test(x, y int, given []int) Outcome {
	rest := stats.Sequence(2, 2+len(given))
	if s.sample.Levels[x] > 0 {
		options := s.options
		options.Name = "x2-adf"
		return One(New(s.ctx, binned(s.sample, x, y, given), options), 0, 1, rest)
	}
	small := expand(s.sample, x, y, given)
	factors, regressors := small.Split(rest)
	strata := small.Stratify([]stats.Rows{stats.SelectRows(nil, small.Rows)}, factors...)
	var measure func() Outcome
	var swap func(a, b int32)
	if s.options.Name == "kernel" {
		measure, swap = newKernel(small.Weigh(nil)).permutable(rest)
	} else {
		// With x's fitted part removed, the statistic is as before.
		for _, rows := range strata {
			removeFit(small, regressors, rows)
		}
		measure = func() Outcome { return One(New(s.ctx, small.Weigh(nil), Options{Name: s.options.Name}), 0, 1, rest) }
		swap = func(a, b int32) { small.Values[0][a], small.Values[0][b] = small.Values[0][b], small.Values[0][a] }
	}
	outcome := measure()
	if outcome.DF > 0 {
		outcome.P = permutationP(s.ctx, s.options, x, y, given, math.Abs(outcome.Statistic), func(random *rand.Rand) float64 {
			for _, rows := range strata {
				random.Shuffle(len(rows.Index), func(i, j int) { swap(rows.Index[i], rows.Index[j]) })
			}
			return math.Abs(measure().Statistic)
		})
	}
	return outcome
}

// removeFit replaces variable 0, in some rows, by its residuals up to a constant.
func removeFit(small *stats.Data, regressors []int, rows stats.Rows) {
	m := stats.Correlate(small.Columns(slices.Concat([]int{0}, regressors)...), rows)
	var regression stats.Regression
	regression.Fit(m.Correlation, 0, stats.Sequence(1, 1+len(regressors)), nil)
	for i, v := range regressors {
		if len(rows.Index) < len(regressors)+3 {
			continue
		}
		slope, centre := regression.Slope(m, i), stat.Mean(small.Values[v], nil)
		for _, row := range rows.Index {
			small.Values[0][row] -= slope * (small.Values[v][row] - centre)
		}
	}
}
