package mn

import (
	"math"
	"slices"

	"edgewise/core/citest"
	"edgewise/core/ggm"
	"edgewise/core/graph"
	"edgewise/core/parallel"
	"edgewise/core/stats"
)

// information holds each pair's mutual information, and the pairs whose dependence is significant.
type information struct {
	stats.Matrix
	dependent [][]int
}

// measure cuts continuous variables into ∛n bins of equal counts.
func measure(p *ggm.Problem, alpha float64) information {
	n, binned := p.Len(), p.Sample.Binned(min(max(2, int(math.Cbrt(p.Rows()))), 16))
	info := information{stats.NewMatrix(n), make([][]int, n)}
	counters := parallel.NewLocal(p.Workers, binned.NewCounter)
	testers := parallel.NewLocal(p.Workers, func() citest.Tester { return citest.New(p.Context, binned, citest.Options{Name: "x2-adf"}) })
	p.Each(n, func(worker, v int) {
		counter, outcomes := counters[worker](), make([]citest.Outcome, v)
		testers[worker]().Test(v, nil, stats.Sequence(0, v), outcomes)
		counter.Focus(v, nil, v)
		for u, outcome := range outcomes {
			value := shrunkenInformation(counter.With(u))
			if info.Row(v)[u], info.Row(u)[v] = value, value; outcome.P <= alpha && p.Rules.Allows(u, v) || p.Rules.Requires(u, v) {
				info.dependent[v] = append(info.dependent[v], u)
			}
		}
	})
	for v, earlier := range slices.Clone(info.dependent) {
		for _, u := range earlier {
			info.dependent[u] = append(info.dependent[u], v)
		}
	}
	return info
}

// shrunkenInformation draws a table's shares towards equal ones, by Hausser and Strimmer's (2009) intensity.
func shrunkenInformation(t stats.Table) (nats float64) {
	intensity, n := stats.TableIntensity(t.Counts)
	equal := 1 / float64(len(t.Counts))
	margins := make([]float64, t.Width+len(t.Counts)/t.Width)
	for cell, count := range t.Counts {
		if share := intensity*equal + (1-intensity)*float64(count)/n; share > 0 {
			nats += share * math.Log(share)
			margins[cell%t.Width] += share
			margins[t.Width+cell/t.Width] += share
		}
	}
	for _, share := range margins {
		nats -= share * math.Log(max(share, 1e-300))
	}
	return max(nats, 0)
}

// ARACNE drops the weakest edge of every triangle, as information can only fall along a chain (Margolin et al. 2006).
func ARACNE(p *ggm.Problem, alpha float64) (result ggm.Result) {
	info := measure(p, alpha)
	for v := 0; v < p.Len() && p.Context.Err() == nil; v++ {
		for _, u := range info.dependent[v] {
			indirect := func(w int) bool {
				return w != u && min(info.At(u, w), info.At(v, w)) > info.At(u, v)+1e-12 && p.Rules.Allows(u, w)
			}
			if u < v && (p.Rules.Requires(u, v) || !slices.ContainsFunc(info.dependent[v], indirect)) {
				result.Edges = append(result.Edges, graph.Join(u, v, info.At(u, v)))
			}
		}
	}
	return result
}

// MRNET has each node pick others by their information on it, less their mean information
// on those picked before, for as long as that is positive (Meyer et al. 2007).
func MRNET(p *ggm.Problem, alpha float64) (result ggm.Result) {
	info, picked := measure(p, alpha), make([][]int, p.Len())
	p.Each(p.Len(), func(_, v int) {
		redundancy := make([]float64, p.Len())
		for left := slices.Clone(info.dependent[v]); len(left) > 0; {
			merit := func(u int) float64 { return info.At(u, v) - redundancy[u]/float64(max(len(picked[v]), 1)) }
			next := left[0]
			for _, u := range left {
				if merit(u) > merit(next)+1e-12 {
					next = u
				}
			}
			if merit(next) <= 1e-12 {
				break
			}
			picked[v], left = append(picked[v], next), slices.DeleteFunc(left, func(u int) bool { return u == next })
			for _, u := range left {
				redundancy[u] += info.At(u, next)
			}
		}
	})
	for v, nodes := range info.dependent {
		for _, u := range nodes {
			if u < v && (slices.Contains(picked[v], u) || slices.Contains(picked[u], v) || p.Rules.Requires(u, v)) {
				result.Edges = append(result.Edges, graph.Join(u, v, info.At(u, v)))
			}
		}
	}
	return result
}
