// Package score holds the decomposable scores of Bayesian networks. Higher is better.
package score

import (
	"math"
	"slices"

	"edgewise/core/stats"
)

// Scorer scores one node's family and its neighbouring families. It is for one goroutine.
type Scorer interface {
	// Family returns the score of a node with the given parents. It sets add[i]
	// to the gain from adding candidates[i] and, unless drop is nil, drop[i] to
	// the gain from dropping parents[i]. A family that cannot be fitted scores −Inf.
	Family(node int, parents, candidates []int, add, drop []float64) float64
}

// Options choose a score.
type Options struct {
	Name    string
	Penalty float64 // multiplies the penalty of bic
	Gamma   float64 // of ebic
	ISS     float64 // the imaginary sample size of bde and bds

	// Sparsity is a prior on graphs, for any score: each arc costs Sparsity × ln(variables).
	Sparsity float64
}

// Info describes a score.
type Info struct {
	Name, Summary, Citation string
	Only                    stats.Kind // empty if it suits any data
	Parameter               string     // the option that it reads
}

// All lists the scores.
var All = []Info{
	{"bic", "log-likelihood − penalty × ln(rows)/2 × parameters", "Schwarz (1978)", "", "penalty"},
	{"aic", "log-likelihood − parameters", "Akaike (1974)", "", ""},
	{"ebic", "BIC − 4 gamma × ln(variables) × arcs, as in bnlearn", "Foygel and Drton (2010)", "", "gamma"},
	{"mdl", "BIC − ln(variables) × arcs, the cost of naming each parent", "Lam and Bacchus (1994)", "", ""},
	{"loglik", "log-likelihood, which every arc raises", "", "", ""},
	{"bde", "marginal likelihood under a uniform Dirichlet prior (BDeu)", "Heckerman, Geiger and Chickering (1995)", stats.AllDiscrete, "iss"},
	{"bds", "BDeu with the prior spread over the parent values seen", "Scutari (2016)", stats.AllDiscrete, "iss"},
	{"k2", "marginal likelihood with one imaginary row a cell", "Cooper and Herskovits (1992)", stats.AllDiscrete, ""},
	{"bge", "Gaussian marginal likelihood, on standardised columns", "Kuipers, Moffa and Heckerman (2014)", stats.AllContinuous, ""},
}

// Find describes a score, which must exist.
func Find(name string) Info {
	return All[slices.IndexFunc(All, func(i Info) bool { return i.Name == name })]
}

// Factory returns a maker of scorers for a sample, one for each goroutine. Each
// node is scored on the rows that do not intervene on it (Cooper and Yoo 1999).
func Factory(sample *stats.Sample, options Options) func() Scorer {
	if sample.Intervened == nil {
		return func() Scorer { return newScorer(sample, options) }
	}
	observing := map[int]*stats.Sample{}
	for v, target := range sample.Targets() {
		if target {
			observing[v] = sample.Observing(v)
		}
	}
	return func() Scorer {
		scorers := slices.Repeat(byNode{newScorer(sample, options)}, len(sample.Levels))
		for v, rows := range observing {
			scorers[v] = newScorer(rows, options)
		}
		return scorers
	}
}

func newScorer(sample *stats.Sample, options Options) Scorer {
	switch sample.Kind() {
	case stats.AllDiscrete:
		return newDiscrete(sample, options)
	case stats.AllContinuous:
		return newGaussian(sample, options)
	}
	discrete, conditional := newDiscrete(sample, options), newConditional(sample, options)
	scorers := make(byNode, len(sample.Levels))
	for v, levels := range sample.Levels {
		if scorers[v] = conditional; levels > 0 {
			scorers[v] = discrete
		}
	}
	return scorers
}

type byNode []Scorer

func (s byNode) Family(node int, parents, candidates []int, add, drop []float64) float64 {
	return s[node].Family(node, parents, candidates, add, drop)
}

// cost is what a score charges, besides what a marginal likelihood implies.
type cost struct{ parameter, parent float64 }

func newCost(options Options, rows float64, variables int) cost {
	bic, naming := math.Log(max(rows, 1))/2, math.Log(float64(variables))
	c := cost{parent: options.Sparsity * naming}
	switch options.Name {
	case "aic":
		c.parameter = 1
	case "bic":
		c.parameter = options.Penalty * bic
	case "ebic":
		c = cost{bic, c.parent + 4*options.Gamma*naming}
	case "mdl":
		c = cost{bic, c.parent + naming}
	}
	return c
}

func (c cost) of(parameters float64, parents int) float64 {
	return c.parameter*parameters + c.parent*float64(parents)
}

var impossible = math.Inf(-1)

// unfit answers for a family that cannot be fitted: it can only lose parents.
func unfit(add, drop []float64) float64 {
	for i := range add {
		add[i] = impossible
	}
	for i := range drop {
		drop[i] = math.MaxFloat32
	}
	return impossible
}
