package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"edgewise/core/bn"
	"edgewise/core/boot"
	"edgewise/core/data"
	"edgewise/core/graph"
	"edgewise/core/measures"
	"edgewise/core/stats"
)

func (j *Job) newResult() *Result {
	return &Result{Spec: j.Spec, Rows: j.Data.Data.Rows, Nodes: j.Data.Names, Cuts: j.Data.Cuts(), Notices: slices.Clone(j.Notices)}
}

func (r *Result) notice(format string, args ...any) {
	r.Notices = append(r.Notices, fmt.Sprintf(format, args...))
}

func (j *Job) learnOnce(ctx context.Context, sample *stats.Sample, workers int) (*Result, error) {
	seen, err := j.see(ctx, sample, wholeData, workers)
	if err != nil {
		return nil, err
	}
	if sample = seen.Sample; j.method().join != nil {
		return j.joinOnce(ctx, sample, workers)
	}
	learned, _, err := j.learn(ctx, sample, wholeData, workers)
	if err != nil {
		return nil, err
	}
	r := j.newResult()
	for _, e := range learned.Edges {
		r.Pairs = append(r.Pairs, boot.Pair{Edge: e, Strength: 1, Direction: 1, Assumed: j.knowledge.Requires(e.From, e.To)})
	}
	for i, weight := range j.coefficients(sample, learned.Edges) {
		r.Pairs[i].Weight = weight
	}
	if boot.SortPairs(r.Pairs); learned.Posterior != nil {
		r.Pairs = j.posteriorPairs(learned)
	}
	var conflicts []string
	for _, e := range learned.Conflicts {
		conflicts = append(conflicts, r.Nodes[e.From]+" -- "+r.Nodes[e.To])
	}
	if conflicts != nil {
		r.notice("the tests conflict on the direction of %s, which get none: %s", data.Count(len(conflicts), "edge"), data.List(conflicts))
	}
	var crowded []string
	for v, is := range learned.Crowded {
		if is {
			crowded = append(crowded, r.Nodes[v])
		}
	}
	if crowded != nil {
		r.notice("these have too many neighbours to test given every set of them, and may keep false edges: %s", data.List(crowded))
	}
	dag := graph.Member(len(r.Nodes), learned.Edges)
	if limit := j.Spec.Settings.Int("max-parents"); limit > 0 && limit < len(r.Nodes)-1 {
		if v := slices.IndexFunc(dag.Parents, func(parents []int) bool { return len(parents) == limit }); v >= 0 {
			r.notice("%s has the %s that --max-parents allows; a higher limit may score better", r.Nodes[v], data.Count(limit, "parent"))
		}
	}
	j.scoreResult(r, sample)
	return r, nil
}

// scoreResult leaves no score where the network cannot be fitted, as an average may not be.
func (j *Job) scoreResult(r *Result, sample *stats.Sample) {
	if !j.Spec.Settings.Has("score") || j.method().Undirected() {
		return
	}
	if total, err := j.total(sample, graph.Member(len(r.Nodes), r.Network().Edges)); err == nil {
		r.Score = &total
	}
}

// posteriorPairs directs a pair where the best class identifies its likelier direction.
func (j *Job) posteriorPairs(learned bn.Result) (pairs []boot.Pair) {
	best := graph.New(len(learned.Posterior), learned.Edges...)
	for u, row := range learned.Posterior {
		for v := u + 1; v < len(row); v++ {
			if j.Data.Slices != nil && j.barredByTime(u, v) != "" && j.barredByTime(v, u) != "" {
				continue
			}
			p := boot.Pair{Edge: graph.Edge{From: u, To: v}, Direction: 0.5}
			forward, backward := max(row[v], 0), max(learned.Posterior[v][u], 0)
			if backward > forward*(1+1e-6) {
				p.From, p.To, forward, backward = v, u, backward, forward
			}
			if p.Strength = min(forward+backward, 1); p.Strength > 0 {
				p.Direction = forward / (forward + backward)
				p.Directed = best.HasArc(p.From, p.To) || j.knowledge.Dictates(p.From, p.To)
			}
			if j.knowledge.Requires(p.From, p.To) {
				p.Strength = 1
			}
			pairs = append(pairs, p)
		}
	}
	boot.Settle(len(learned.Posterior), pairs, j.knowledge)
	return pairs
}

// Summarise gives the result of the replicates that have finished. With no workers it leaves out the Monte Carlo tests.
func (j *Job) Summarise(ctx context.Context, ensembles Ensembles, workers int) (*Result, error) {
	switch j.Spec.Task {
	case Sweep:
		return j.summariseCells(ctx, ensembles)
	case Validate:
		return nil, errors.New("a validation has no result until all its folds are done")
	}
	finished := j.Done(ensembles) == j.Steps() && workers > 0 && ctx.Err() == nil
	if !finished {
		workers = 0
	}
	r, err := j.average(ctx, ensembles[0].Done(j.parts[0].count), workers)
	if err != nil {
		return nil, err
	}
	if r.Unfinished = !finished || ctx.Err() != nil; !r.Unfinished {
		if last := len(ensembles) - 1; j.Spec.Settings.Has("case-dropping") {
			r.CentralityStability, ensembles = centralityStability(len(r.Nodes), ensembles[last].Done(j.parts[last].count)), ensembles[:last]
		}
		j.compareWithNoise(r, ensembles)
		if whole, err := j.whole(ctx, workers); err == nil {
			j.scoreResult(r, whole.Sample)
		}
	}
	return r, nil
}

func (j *Job) average(ctx context.Context, done []boot.Replicate, workers int) (*Result, error) {
	r, graphs := j.newResult(), graphsOf(done)
	failure := r.account(done)
	if len(graphs) == 0 {
		return nil, errors.New("no replicate gave a graph" + failure)
	}
	if r.Failed > 0 {
		r.notice("%d of %d replicates failed, and are left out of the strengths%s", r.Failed, r.Replicates, failure)
	}
	r.Pairs = boot.Tally(graphs)
	boot.AddWeights(r.Pairs, done)
	boot.Settle(len(r.Nodes), r.Pairs, j.rules)
	if len(graphs) > 1 {
		options, _ := j.Spec.Settings.measuring(r.Nodes) // read when the job was planned
		options.Classes, options.Workers, options.Draws = true, workers, options.Draws*min(workers, 1)
		if j.Data.Slices != nil {
			options.Ordered = j.possiblePairs()
		}
		var err error
		if r.Variability, err = measures.Measure(ctx, len(r.Nodes), graphs, options); err != nil {
			r.Variability = nil
			r.notice("variability is not measured: %v", err)
		}
		r.Notices = append(r.Notices, blindness(options, j.possiblePairs(), len(graphs))...)
	}
	return r, nil
}

// account counts the replicates that failed or lost variables. It returns the first failure.
func (r *Result) account(done []boot.Replicate) (failure string) {
	constant := make([]int, len(r.Nodes))
	for _, replicate := range done {
		if r.Replicates++; replicate.Failure != "" {
			r.Failed++
			failure = cmp.Or(failure, fmt.Sprintf("; replicate %d: %s", replicate.Index+1, replicate.Failure))
		}
		for _, v := range replicate.Constant {
			constant[v]++
		}
	}
	var counts []string
	for v, count := range constant {
		if count > 0 {
			counts = append(counts, fmt.Sprintf("%s (%d)", r.Nodes[v], count))
		}
	}
	if counts != nil {
		r.notice("constant, and so left isolated, in some of the %d resamples: %s", r.Replicates, data.List(counts))
	}
	return failure
}
