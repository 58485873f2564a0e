package measures

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"

	"edgewise/core/graph"
	"edgewise/core/parallel"
)

// Test is a test of maximum entropy: that every graph is as likely as any other.
type Test struct {
	Statistic float64  `json:"statistic"             toml:"statistic"`
	P         float64  `json:"p"                     toml:"p"`
	Corrected *float64 `json:"p_corrected,omitempty" toml:"p_corrected,omitempty"` // given the statistic's attainable range
}

// Samplers lists the ways to draw uniform DAGs.
var Samplers = []string{"exact", "melancon", "ide-cozman"}

// distance is ‖Σ − I/4‖², from independent fair coins.
func (s spectrum) distance(k float64) float64 { return s.squares - s.trace/2 + k/16 }

// asymptoticTests are Scutari's (2009) four, which assume Gaussian data and miss
// their level, and the Bernoulli trace test, Σ m(2p − 1)² against χ²(k), which holds it.
func asymptoticTests(s spectrum, m, k float64) map[string]Test {
	lower := func(shape, x float64) float64 { return mathext.GammaIncReg(shape, max(x, 0)) }
	upper := func(shape, x float64) float64 { return mathext.GammaIncRegComp(shape, max(x, 0)) }
	share := func(part, whole float64) *float64 {
		if whole <= 0 {
			return nil
		}
		return new(min(max(part/whole, 0), 1))
	}
	trace, nagao, reach := 4*m*s.trace, 8*m*s.distance(k), m*k*max(1, k-1)/2
	p, q := lower(m*k/2, trace/2), upper(k*(k+1)/4, nagao/2)
	tests := map[string]Test{
		"trace_bernoulli": {m*k - trace, upper(k/2, (m*k-trace)/2), nil},
		"trace":           {trace, p, share(p, lower(m*k/2, m*k/2))},
		"nagao":           {nagao, q, share(q-upper(k*(k+1)/4, reach/2), lower(k*(k+1)/4, reach/2))},
	}
	if m > k {
		logG, law, shape := s.logDet+k*math.Log(4), distuv.Normal{Sigma: math.Sqrt(2 * k)}, k*(m+1-k)/2
		normal, gamma, floor := math.Sqrt(m)*math.Expm1(logG), m*k/2*math.Exp(logG/k), law.CDF(-math.Sqrt(m))
		tests["det_normal"] = Test{normal, law.CDF(normal), share(law.CDF(normal)-floor, 0.5-floor)}
		tests["det_gamma"] = Test{gamma, lower(shape, gamma), share(lower(shape, gamma), lower(shape, m*k/2))}
	}
	return tests
}

// extremes are the statistics of the Monte Carlo tests, signed so that smaller is more extreme.
type extremes struct{ total, logDet, negativeDistance float64 }

// simulate counts the null ensembles that are at least as extreme, ties included.
func (o Options) simulate(ctx context.Context, observed extremes, draw func(*rand.Rand) extremes) (total, generalised, distance Test, err error) {
	var reached [3]atomic.Int64
	err = parallel.For(ctx, o.Workers, o.Draws, func(_, index int) {
		null := draw(rand.New(rand.NewPCG(o.Seed, uint64(index)*0x9E3779B97F4A7C15+1)))
		for i, pair := range [3][2]float64{{null.total, observed.total}, {null.logDet, observed.logDet}, {null.negativeDistance, observed.negativeDistance}} {
			if pair[0] == pair[1] || pair[0] <= pair[1]+1e-11*(1+math.Abs(pair[1])) {
				reached[i].Add(1)
			}
		}
	})
	test := func(i int, statistic float64) Test {
		return Test{Statistic: statistic, P: float64(1+reached[i].Load()) / float64(1+o.Draws)}
	}
	return test(0, observed.total), test(1, math.Exp(observed.logDet)), test(2, -observed.negativeDistance), err
}

// testSkeleton sets a skeleton's spectrum against those of fair coins.
func (o Options) testSkeleton(ctx context.Context, tests map[string]Test, s spectrum, m, k int) (err error) {
	extremesOf := func(s spectrum) extremes { return extremes{s.trace, s.logDet, -s.distance(float64(k))} }
	tests["mc_total"], tests["mc_generalised"], tests["mc_distance"], err = o.simulate(ctx, extremesOf(s), func(random *rand.Rand) extremes {
		return extremesOf(fairCoins(m, k, random).spectrum(k, 0))
	})
	return err
}

func fairCoins(m, k int, random *rand.Rand) *coded {
	x := &coded{graphs: m, byPair: k <= m, vectors: make([]signs, min(m, k))}
	for i := range x.vectors {
		bits := graph.NewBits(max(m, k))
		for word := range bits {
			bits[word] = random.Uint64() >> max(0, 64*(word+1)-max(m, k))
		}
		x.vectors[i].plus, x.sums = bits, append(x.sums, int64(bits.Shared(bits)))
	}
	return x
}

// testArcs sets the arcs against those of uniform DAGs. Classes, and subsets of
// pairs, have no known null covariance, so the tests that need it are left out.
func (o Options) testArcs(ctx context.Context, n int, graphs [][]graph.Edge, k int) (map[string]Test, error) {
	classes := o.Classes || slices.ContainsFunc(slices.Concat(graphs...), func(e graph.Edge) bool { return !e.Directed })
	v, c := graph.ArcMoments(n)
	extremesOf := func(graphs [][]graph.Edge) extremes {
		x := encode(o.within(graphs), trinomial, false)
		s, nodes := x.spectrum(k, 0), float64(n)
		return extremes{s.trace, s.logDet, 2*((v-2*c)*s.trace+c*imbalance(n, graphs)) - s.squares - float64(k)*v*v - nodes*(nodes-1)*(nodes-2)*c*c}
	}
	uniform := graph.NewUniformDAGs(n)
	total, generalised, distance, err := o.simulate(ctx, extremesOf(graphs), func(random *rand.Rand) extremes {
		draw, null := uniform.Draw, make([][]graph.Edge, len(graphs))
		if o.Sampler == "melancon" || o.Sampler == "ide-cozman" {
			draw = graph.NewChain(n, o.Sampler == "ide-cozman", random).Draw
		}
		for i := 0; i < len(null) && ctx.Err() == nil; i++ {
			if null[i] = draw(random); classes {
				null[i] = graph.Class(graph.New(n, null[i]...), nil)
			}
		}
		return extremesOf(null)
	})
	tests := map[string]Test{"mc_total": total}
	if !classes {
		if tests["mc_generalised"] = generalised; o.Pairs == nil {
			tests["mc_distance"] = distance
		}
	}
	return tests, err
}

// imbalance sums, over the nodes, the variance of out-degree less in-degree.
func imbalance(n int, graphs [][]graph.Edge) (total float64) {
	sums, net, m := make([]float64, n), make([]float64, n), float64(len(graphs))
	for _, edges := range graphs {
		clear(net)
		for _, e := range edges {
			net[e.From]++
			net[e.To]--
		}
		for v, x := range net {
			sums[v], total = sums[v]+x, total+x*x/m
		}
	}
	for _, sum := range sums {
		total -= sum * sum / (m * m)
	}
	return total
}
