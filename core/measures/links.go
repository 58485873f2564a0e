package measures

import (
	"cmp"
	"math"
	"slices"

	"edgewise/core/graph"
	"edgewise/core/stats"
)

const (
	mostCompared = 300 // of the most variable edges
	mostLinks    = 5   // of each sign
)

// Link is two edges that replace each other, if their correlation is negative, or come together.
type Link struct {
	First       [2]int  `toml:"first"`
	Second      [2]int  `toml:"second"`
	Correlation float64 `toml:"correlation"`
}

// links lists the pairs of edges of greatest covariance each way, if chance can hardly explain it.
func links(graphs [][]graph.Edge) (found []Link) {
	x := encode(graphs, bernoulli, true)
	variances := make([]float64, len(x.pairs))
	for i := range variances {
		variances[i] = x.covariance(i, i)
	}
	columns := stats.Sequence(0, len(x.pairs))
	slices.SortFunc(columns, func(a, b int) int {
		return cmp.Or(cmp.Compare(variances[b], variances[a]), slices.Compare(x.pairs[a][:], x.pairs[b][:]))
	})
	type candidate struct {
		Link
		covariance float64
	}
	var all []candidate
	for pair := range graph.Subsets(columns[:min(len(columns), mostCompared)], 2) {
		a, b := pair[0], pair[1]
		covariance := x.covariance(a, b)
		r := covariance / math.Sqrt(variances[a]*variances[b])
		if r*r*float64(len(graphs)) > 16 && math.Abs(covariance) > 0.025 {
			all = append(all, candidate{Link{x.pairs[a], x.pairs[b], r}, covariance})
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(math.Abs(b.covariance), math.Abs(a.covariance)) })
	for _, sign := range []float64{-1, 1} {
		for i, limit := 0, len(found)+mostLinks; i < len(all) && len(found) < limit; i++ {
			if all[i].covariance*sign > 0 {
				found = append(found, all[i].Link)
			}
		}
	}
	return found
}
