package engine

import (
	"gonum.org/v1/gonum/stat"

	"edgewise/core/boot"
	"edgewise/core/graph"
	"edgewise/core/measures"
	"edgewise/core/stats"
)

// dropped lists the shares of the rows that case dropping leaves out.
var dropped = []float64{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75}

// droppingPart learns from the whole table, and then from subsamples of each size in turn.
func (j *Job) droppingPart() part {
	return part{j.replicateKey() + "-dropping", 1 + len(dropped)*j.Spec.Settings.Int("case-dropping"), false, j.afterWhole(func(index int) *stats.Sample {
		plan := j.resampler.Plan
		plan.Distinct, plan.Size = true, max(3, int(float64(plan.Rows)*(1-dropped[(index-1)%len(dropped)])))
		return j.Data.Data.Weigh(plan.Resample(boot.Stream(j.seed(), "dropping", index)))
	})}
}

// centralityStability is Epskamp, Borsboom and Fried's (2018) coefficient for each index: the largest share of
// the rows that can go while 95% of subsamples still correlate at least 0.7 with the whole table.
func centralityStability(nodes int, replicates []boot.Replicate) map[string]float64 {
	centrality := func(r boot.Replicate) [len(measures.Centralities)][]float64 {
		edges := make([]graph.Weighted, len(r.Weights))
		for i, weight := range r.Weights {
			edges[i] = graph.Join(r.Edges[i].From, r.Edges[i].To, float64(weight))
		}
		return measures.Centrality(nodes, edges, measures.Thorough)
	}
	whole, each := centrality(replicates[0]), (len(replicates)-1)/len(dropped)
	var agreeing [len(whole)][]int
	for index := range whole {
		agreeing[index] = make([]int, len(dropped))
	}
	for i, r := range replicates[1:] {
		for index, values := range centrality(r) {
			if values != nil && whole[index] != nil && stat.Correlation(values, whole[index], nil) >= 0.7 {
				agreeing[index][i%len(dropped)]++
			}
		}
	}
	coefficients := map[string]float64{}
	for index, name := range measures.Centralities {
		if whole[index] != nil {
			coefficients[name] = 0
		}
		for level := 0; level < len(dropped) && 100*agreeing[index][level] >= 95*each; level++ {
			coefficients[name] = dropped[level]
		}
	}
	return coefficients
}
