package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"edgewise/core/bn"
	"edgewise/core/boot"
	"edgewise/core/ggm"
	"edgewise/core/graph"
	"edgewise/core/mn"
	"edgewise/core/stats"
)

const (
	gaussianModels = "Gaussian graphical models"
	markovNetworks = "Markov networks"
)

// joining is one run of a learner of undirected graphs.
type joining struct {
	*ggm.Problem
	Settings
	job *Job
}

// lambda is negative where the learner is to choose it.
func (j joining) lambda() float64 {
	if !j.Has("lambda") {
		return -1
	}
	return j.Number("lambda")
}

// testing lends the constraint-based learners' machinery.
func (j joining) testing(sample *stats.Sample) *bn.Problem {
	return bn.New(j.Context, j.job.setup(j.Context, sample, j.Seed, j.Workers))
}

var undirectedMethods = []*Method{
	{
		Name: "shrink", Family: gaussianModels, Summary: "shrunken partial correlations; for many genes", Citation: "Schäfer and Strimmer (2005)",
		Params: []string{"correlation", "edges", "probability"}, Only: stats.AllContinuous, wide: true, streams: true,
		join: func(j joining) (ggm.Result, error) { return j.Shrink(j.Number("probability"), j.Int("edges"), false) },
	},
	{
		Name: "glasso", Family: gaussianModels, Summary: "the graphical lasso; for questionnaires", Citation: "Friedman, Hastie and Tibshirani (2008)",
		Params: []string{"correlation", "lambda", "select", "gamma"}, Only: stats.AllContinuous, wide: true,
		join: func(j joining) (ggm.Result, error) {
			if j.Has("lambda") {
				return j.Glasso(j.lambda())
			}
			return j.GlassoPath(j.Text("select"), j.Number("gamma")), nil
		},
	},
	{
		Name: "relevance", Family: gaussianModels, Summary: "joins correlated pairs, direct or not", Citation: "Butte et al. (2000)",
		Params: []string{"correlation", "cutoff", "alpha"}, Only: stats.AllContinuous, wide: true, streams: true,
		join: func(j joining) (ggm.Result, error) { return j.Relevance(j.Number("cutoff"), j.Number("alpha")) },
	},
	{
		Name: "neighbourhood", Family: gaussianModels, Summary: "a lasso regression for each node", Citation: "Meinshausen and Bühlmann (2006)",
		Params: []string{"correlation", "lambda", "gamma"}, Only: stats.AllContinuous, wide: true,
		join: func(j joining) (ggm.Result, error) { return j.Neighbourhood(j.lambda(), j.Number("gamma")), nil },
	},
	{
		Name: "low-order", Family: gaussianModels, Summary: "tests given at most two other nodes", Citation: "de la Fuente et al. (2004)",
		Params: []string{"correlation", "alpha", "max-given"}, Only: stats.AllContinuous, wide: true, fixed: Settings{"max-given": 2},
		join: func(j joining) (ggm.Result, error) {
			sample, moments := j.Sample.Weigh(j.Sample.Weights), j.Moments()
			sample.Moments = func() *stats.Moments { return moments }
			return mn.Weigh(j.Problem, j.testing(sample).Skeleton()), nil
		},
	},
	{
		Name: "bayes-regression", Family: gaussianModels, Summary: "averages sparse regressions for each node", Citation: "Dobra et al. (2004)",
		Params: []string{"correlation", "probability", "iterations"}, Only: stats.AllContinuous, wide: true, fixed: Settings{"probability": 0.5},
		join: func(j joining) (ggm.Result, error) {
			return j.BayesRegression(j.Number("probability"), j.Int("iterations")), nil
		},
	},
	{
		Name: "chain", Family: gaussianModels, Summary: "shrink, with directions from partial variances", Citation: "Opgen-Rhein and Strimmer (2007)",
		Params: []string{"correlation", "edges", "probability"}, Only: stats.AllContinuous, wide: true, streams: true,
		join: func(j joining) (ggm.Result, error) { return j.Shrink(j.Number("probability"), j.Int("edges"), true) },
	},
	{
		Name: "gsmn", Family: markovNetworks, Summary: "grows and shrinks each node's neighbours", Citation: "Bromberg, Margaritis and Honavar (2009)",
		Params: testing, fixed: Settings{"alpha": 0.05},
		join: func(j joining) (ggm.Result, error) {
			return mn.Weigh(j.Problem, j.testing(j.Sample).MarkovGrowShrink()), nil
		},
	},
	{
		Name: "chordal", Family: markovNetworks, Summary: "stepwise among decomposable models", Citation: "Deshpande, Garofalakis and Jordan (2001)",
		Params: []string{"score", "sparsity"},
		join: func(j joining) (ggm.Result, error) {
			edges, err := mn.Chordal(j.Problem, j.job.scorers(j.Sample)())
			return mn.Weigh(j.Problem, edges), err
		},
	},
	{
		Name: "ising", Family: markovNetworks, Summary: "a penalised logistic regression for each node", Citation: "Ravikumar, Wainwright and Lafferty (2010)",
		Params: []string{"lambda", "gamma"}, Only: stats.AllDiscrete, wide: true, needsRows: true,
		join: func(j joining) (ggm.Result, error) { return mn.Ising(j.Problem, j.lambda(), j.Number("gamma")), nil },
	},
	{
		Name: "aracne", Family: markovNetworks, Summary: "mutual information, less each triangle's weakest", Citation: "Margolin et al. (2006); Hausser and Strimmer (2009)",
		Params: []string{"alpha"}, wide: true, needsRows: true,
		join: func(j joining) (ggm.Result, error) { return mn.ARACNE(j.Problem, j.Number("alpha")), nil },
	},
	{
		Name: "mrnet", Family: markovNetworks, Summary: "most information, least redundancy", Citation: "Meyer et al. (2007)",
		Params: []string{"alpha"}, wide: true, needsRows: true,
		join: func(j joining) (ggm.Result, error) { return mn.MRNET(j.Problem, j.Number("alpha")), nil },
	},
}

// readRules takes required and forbidden arcs as edges.
func (j *Job) readRules(beliefs bn.Beliefs) (err error) {
	rules, names := graph.Rules{}, j.Data.Names
	var lent bn.Beliefs
	for _, e := range beliefs.Forbidden {
		rules[e.Pair()], lent.Forbidden = false, append(lent.Forbidden, graph.Edge{From: e.From, To: e.To})
	}
	for _, e := range beliefs.Required {
		if !rules.Allows(e.From, e.To) {
			return Usagef("%s -- %s is required, but it is forbidden", names[e.From], names[e.To])
		}
		if j.method().Temporal() && j.barredByTime(e.From, e.To) != "" {
			return Usagef("%s -> %s is required, but %s", names[e.From], names[e.To], j.barredByTime(e.From, e.To))
		}
		rules[e.Pair()], lent.Required = true, append(lent.Required, graph.Edge{From: e.Pair()[0], To: e.Pair()[1]})
	}
	if j.rules = rules; j.method().Takes("max-given") { // with no types, so that no arc is barred for those
		j.knowledge, err = bn.NewKnowledge(&stats.Data{Levels: make([]int, len(names))}, names, lent)
	}
	return err
}

// join runs a learner of undirected graphs on one sample. A required edge is there even if its weight is 0.
func (j *Job) join(ctx context.Context, sample *stats.Sample, index, workers int) (ggm.Result, error) {
	s, rules := j.Spec.Settings, j.rules.(graph.Rules)
	problem := &ggm.Problem{Context: ctx, Sample: sample, Correlation: s.Text("correlation"), Rules: rules, Seed: j.searchSeed(index), Workers: workers}
	result, err := j.method().join(joining{problem, s, j})
	absent := maps.Clone(rules)
	result.Edges = slices.DeleteFunc(result.Edges, func(e graph.Weighted) bool {
		delete(absent, e.Pair())
		return !rules.Allows(e.From, e.To)
	})
	for pair, required := range absent {
		if required {
			e := graph.Join(pair[0], pair[1], 0)
			if e.Directed = j.method().Temporal(); e.Directed && j.Data.Slices.Lags[e.From] == 0 {
				e.From, e.To = e.To, e.From
			}
			result.Edges = append(result.Edges, e)
		}
	}
	slices.SortFunc(result.Edges, func(a, b graph.Weighted) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	return result, cmp.Or(ctx.Err(), err)
}

func (j *Job) joinReplicate(ctx context.Context, sample *stats.Sample, index, workers int) (boot.Replicate, error) {
	result, err := j.join(ctx, sample, index, workers)
	r := boot.Replicate{Constant: sample.Constants()}
	for _, e := range result.Edges {
		r.Edges, r.Weights = append(r.Edges, e.Edge), append(r.Weights, float32(e.Weight))
	}
	return r, err
}

func (j *Job) joinOnce(ctx context.Context, sample *stats.Sample, workers int) (*Result, error) {
	joined, err := j.join(ctx, sample, wholeData, workers)
	if err != nil {
		return nil, err
	}
	r := j.newResult()
	for _, e := range joined.Edges {
		r.Pairs = append(r.Pairs, boot.Pair{Edge: e.Edge, Figures: e.Figures, Strength: 1, Direction: 1, Assumed: j.rules.Requires(e.From, e.To)})
	}
	if boot.SortPairs(r.Pairs); len(r.Pairs) == 0 {
		r.notice("no edge stands out in these data")
	}
	if r.Estimates = joined.Estimates; sample.Kind() == stats.AllDiscrete {
		if _, logLikelihood, err := mn.Fit(ctx, sample, r.Network().Edges, func([][]float64) float64 { return 0 }, fittingBudget/1000); err == nil {
			r.Estimates = map[string]float64{"loglik": logLikelihood}
		}
	}
	if j.Spec.Settings.Has("score") && sample.Kind() != stats.Mixed {
		dag, _ := r.Network().DAG()
		if total, err := j.total(sample, dag); err == nil {
			r.Score = &total
		}
	}
	return r, nil
}

// families gives the nodes that each is fitted on: its parents or, for a pseudo-likelihood, its neighbours.
func (j *Job) families(edges []graph.Edge) *graph.Graph {
	g := graph.Member(len(j.Data.Names), edges)
	if !j.method().Undirected() {
		return g
	}
	blankets := graph.New(g.Len())
	for v := range blankets.Parents {
		blankets.Parents[v] = g.Adjacents(v)
	}
	return blankets
}
