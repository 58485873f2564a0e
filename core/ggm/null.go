package ggm

import (
	"math"
	"slices"
	"sort"

	"edgewise/core/graph"

	"gonum.org/v1/gonum/mathext"
)

// Sizes of correlations are counted in bins 0.4% wide, from 2⁻⁴⁰ to 1, so that no list of all pairs is needed.
const (
	binShift = 52 - 8
	firstBin = (1023 - 40) << 8
	binCount = 40<<8 + 1
)

func binOf(r float64) int {
	return min(max(int(math.Float64bits(r)<<1>>(binShift+1))-firstBin, 0), binCount-1)
}

// sizes is the distribution of some correlations' sizes, over the bins that are not empty.
type sizes struct {
	bins         []int
	size, share  []float64 // a bin's middle, and the share of the pairs up to and in it
	pairs        float64
	kappa, nulls float64   // under the null, r² ~ Beta(½, (κ − 1)/2); and the share of pairs that are null
	q, local     []float64 // the false discovery rates
}

func newSizes(counts []int) *sizes {
	s := new(sizes)
	for bin, count := range counts {
		if s.pairs += float64(count); count > 0 {
			middle := math.Float64frombits(uint64(bin+firstBin)<<binShift | 1<<(binShift-1))
			s.bins, s.size, s.share = append(s.bins, bin), append(s.size, min(middle, 1-1e-12)), append(s.share, s.pairs)
		}
	}
	for i := range s.share {
		s.share[i] /= s.pairs
	}
	return s
}

func pValue(r, kappa float64) float64 { return mathext.RegIncBeta((kappa-1)/2, 0.5, max(1-r*r, 0)) }

func (s *sizes) quantile(share float64) float64 {
	return s.size[min(sort.SearchFloat64s(s.share, share), len(s.size)-1)]
}

// shareOf is the share of the pairs, from the smallest, for which a test holds.
func (s *sizes) shareOf(holds func(size float64) bool) float64 {
	if count := sort.Search(len(s.size), func(i int) bool { return !holds(s.size[i]) }); count > 0 {
		return s.share[count-1]
	}
	return 0
}

func (s *sizes) below(i int) float64 {
	if i == 0 {
		return 0
	}
	return s.share[i-1]
}

// fitNull estimates the null from the bulk of the pairs (Strimmer 2008).
func (s *sizes) fitNull() {
	bestKappa := func(misfit func(kappa float64) float64) float64 {
		return 1 + math.Exp(minimise(func(x float64) float64 { return misfit(1 + math.Exp(x)) }, 0, 25, 1e-5))
	}
	median := s.quantile(0.5)
	s.kappa = bestKappa(func(kappa float64) float64 { return math.Abs(pValue(median, kappa)-0.5) + 1e-9*math.Log(kappa) })
	var guesses []float64
	for step := range 19 {
		level := 0.05 * float64(step)
		guesses = append(guesses, min(1, s.shareOf(func(r float64) bool { return pValue(r, s.kappa) >= level })/(1-level)))
	}
	slices.Sort(guesses)
	s.nulls = 0.2*guesses[1] + 0.8*guesses[2]

	// The cutoff comes down for as long as that lowers the share of signal below it.
	within := func(cutoff float64) float64 { return s.shareOf(func(r float64) bool { return r <= cutoff }) }
	signal := func(cutoff float64) float64 { return max(0, 1-s.nulls*(1-pValue(cutoff, s.kappa))/within(cutoff)) }
	cutoff := s.quantile(min(0.99, s.nulls))
	for within(0.9*cutoff) > 0 && signal(0.9*cutoff) < signal(cutoff) {
		cutoff *= 0.9
	}
	logs := 0.0
	for i := 0; i < len(s.size) && s.size[i] <= cutoff; i++ {
		logs += (s.share[i] - s.below(i)) * math.Log1p(-s.size[i]*s.size[i]) / within(cutoff)
	}
	s.kappa = bestKappa(func(kappa float64) float64 {
		return mathext.Lbeta(0.5, (kappa-1)/2) + math.Log(1-pValue(cutoff, kappa)) - (kappa-3)/2*logs
	})
	s.nulls = min(1, within(cutoff)/(1-pValue(cutoff, s.kappa)))
}

// rate gives each bin its false discovery rates, from the least concave majorant
// of the p-values' distribution (Grenander's estimator). A fitted null bounds that distribution too.
func (s *sizes) rate(fitted bool) {
	type corner struct{ p, share float64 }
	slope := func(a, b corner) float64 { return (b.share - a.share) / (b.p - a.p) }
	hull, ps := []corner{{-1e-300, 0}}, make([]float64, len(s.size))
	for i := len(s.size) - 1; i >= -1; i-- {
		next := corner{1 + 1e-9, 1}
		if i >= 0 {
			ps[i] = pValue(s.size[i], s.kappa)
			if next = (corner{ps[i], 1 - s.below(i)}); fitted {
				next.share = min(max(next.share, s.nulls*ps[i]), 1-s.nulls*(1-ps[i]))
			}
		}
		for last := len(hull) - 1; last > 0 && (next.p <= hull[last].p || slope(hull[last-1], hull[last]) <= slope(hull[last], next)); last-- {
			hull = hull[:last]
		}
		hull = append(hull, next)
	}
	s.q, s.local = make([]float64, len(ps)), make([]float64, len(ps))
	for i, p := range ps {
		at := min(max(1, sort.Search(len(hull), func(j int) bool { return hull[j].p >= p })), len(hull)-1)
		density := slope(hull[at-1], hull[at])
		s.local[i] = min(1, s.nulls/density)
		if s.q[i] = s.nulls * p / max(hull[at].share-density*(hull[at].p-p), 1e-300); !fitted { // Benjamini and Hochberg's
			s.q[i] = p / (1 - s.below(i))
		}
		if s.q[i] = min(s.q[i], 1); i > 0 {
			s.q[i] = min(s.q[i], s.q[i-1])
		}
	}
}

// figures gives a correlation those of the first bin that is not below it.
func (s *sizes) figures(r float64) graph.Figures {
	at, _ := slices.BinarySearch(s.bins, binOf(r))
	at = min(at, len(s.bins)-1)
	return graph.Figures{Weight: r, P: pValue(r, s.kappa), Q: s.q[at], LocalFDR: s.local[at]}
}

// Rates gives the false discovery rates among some correlations, under a null of κ degrees of freedom or, if
// asked for and possible, under a fitted one. It also returns the null's estimates, and whether it was fitted.
func Rates(correlations []float64, kappa float64, fit bool) (rate func(r float64) graph.Figures, estimates map[string]float64, fitted bool) {
	counts := make([]int, binCount)
	for _, r := range correlations {
		counts[binOf(r)]++
	}
	s := newSizes(counts)
	if s.kappa, s.nulls, fit = kappa, 1, fit && len(s.bins) > 1; fit {
		s.fitNull()
	}
	s.rate(fit)
	return s.figures, map[string]float64{"kappa": s.kappa, "null_share": s.nulls}, fit
}

// from is the bin from which on a test holds, or one past all.
func (s *sizes) from(holds func(i int) bool) int {
	if at := sort.Search(len(s.bins), holds); at < len(s.bins) {
		return s.bins[at]
	}
	return binCount
}
