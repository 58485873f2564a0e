package score

import (
	"math"

	"edgewise/core/stats"
)

// hopeless is a loss that no prior repays, and that leaves no posterior weight.
const hopeless = -50

// discrete scores a discrete node with discrete parents.
type discrete struct {
	options  Options
	bayesian bool
	counter  *stats.Counter
	cost     cost
	xLogX    stats.XLogX
	rising   map[float64]*risingLog
}

func newDiscrete(sample *stats.Sample, options Options) *discrete {
	d := &discrete{options: options, bayesian: Find(options.Name).Only == stats.AllDiscrete, counter: sample.NewCounter(), xLogX: stats.NewXLogX(), rising: map[float64]*risingLog{}}
	d.cost = newCost(options, float64(d.counter.Total), len(sample.Levels))
	return d
}

func (d *discrete) Family(node int, parents, candidates []int, add, drop []float64) float64 {
	levels, strata := d.counter.Levels(), 1.0
	for _, parent := range parents {
		strata *= float64(levels[parent])
	}
	own := d.local(d.counter.Focus(node, parents, len(candidates)), strata, len(parents))
	if own == impossible {
		return unfit(add[:len(candidates)], drop)
	}
	for i, v := range candidates {
		finer := strata * float64(levels[v])
		// No log-likelihood is above 0, so the penalty alone bounds the gain.
		switch cost := d.cost.of(finer*float64(levels[node]-1), len(parents)+1); {
		case -cost-own <= hopeless:
			add[i] = impossible
		case d.bayesian:
			add[i] = d.local(d.counter.With(v), finer, len(parents)+1) - own
		default:
			add[i] = d.counter.LogLikelihoodWith(v, d.xLogX) - cost - own
		}
	}
	for i := range drop {
		drop[i] = d.local(d.counter.Without(i), strata/float64(levels[parents[i]]), len(parents)-1) - own
	}
	return own
}

// local scores a table whose parents have the given number of configurations.
func (d *discrete) local(t stats.Table, strata float64, parents int) float64 {
	width := float64(t.Width)
	if t.Width == 0 {
		return impossible
	}
	cost := d.cost.of(strata*(width-1), parents)
	switch d.options.Name {
	case "k2":
		return d.dirichlet(t, 1) - cost
	case "bde":
		return d.dirichlet(t, d.options.ISS/(strata*width)) - cost
	case "bds":
		return d.dirichlet(t, d.options.ISS/(float64(max(1, t.Occupied()))*width)) - cost
	}
	return d.xLogX.LogLikelihood(t) - cost
}

// dirichlet is the log marginal likelihood with the given prior count in each cell.
func (d *discrete) dirichlet(t stats.Table, prior float64) (sum float64) {
	cell, stratum := d.risingFrom(prior), d.risingFrom(prior*float64(t.Width))
	for counts := t.Counts; len(counts) > 0; counts = counts[t.Width:] {
		total := int32(0)
		for _, n := range counts[:t.Width] {
			total += n
			sum += cell.of(n)
		}
		sum -= stratum.of(total)
	}
	return sum
}

// risingLog gives ln Γ(start + n) − ln Γ(start): by table for small n, and by Stirling's series beyond.
type risingLog struct {
	start, logGamma float64
	table           [128]float64
}

func (d *discrete) risingFrom(start float64) *risingLog {
	r := d.rising[start]
	if r == nil {
		if len(d.rising) > 4096 {
			clear(d.rising)
		}
		r = &risingLog{start: start, logGamma: logGamma(start)}
		for n := 1; n < len(r.table); n++ {
			r.table[n] = r.table[n-1] + math.Log(start+float64(n-1))
		}
		d.rising[start] = r
	}
	return r
}

func (r *risingLog) of(n int32) float64 {
	if uint32(n) < uint32(len(r.table)) {
		return r.table[n]
	}
	return r.stirling(n)
}

func (r *risingLog) stirling(n int32) float64 {
	const halfLogTwoPi = 0.9189385332046727
	x := r.start + float64(n)
	return (x-0.5)*math.Log(x) - x + halfLogTwoPi + (1-1/(30*x*x))/(12*x) - r.logGamma
}

func logGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}
