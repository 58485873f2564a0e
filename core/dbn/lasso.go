package dbn

import (
	"slices"

	"edgewise/core/ggm"
	"edgewise/core/graph"
)

// Lasso regresses each present node on the past by the elastic net (Fujita et al. 2007; Shimamura et al. 2009),
// whose mixing is the lasso's share of the penalty. With a negative lambda, each node picks its own by EBIC, and is then relaxed.
func (p *Problem) Lasso(lambda, mixing, gamma float64) ggm.Result {
	regressions, byNode := p.NewRegressions(p.Past, mixing), make([][]graph.Weighted, len(p.Present))
	p.Each(len(p.Present), func(_, j int) {
		beta := regressions.Choose(p.Present[j], lambda, gamma)
		if lambda < 0 {
			regressions.Relax(p.Present[j], beta, gamma)
		}
		for k, b := range beta {
			if b != 0 {
				byNode[j] = append(byNode[j], arc(p.Past[k], p.Present[j], b, regressions.LogVariance))
			}
		}
	})
	return ggm.Result{Edges: slices.Concat(byNode...)}
}
