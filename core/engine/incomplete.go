package engine

import (
	"context"
	"math"

	"edgewise/core/bn"
	"edgewise/core/boot"
	"edgewise/core/graph"
	"edgewise/core/score"
	"edgewise/core/stats"
)

// view is a sample as a learner sees it, and as it is judged on.
type view struct {
	*stats.Sample
	// whole has no missing cell, also in the rows left out, where one variable or −1 counts as missing.
	whole func(hidden int) *stats.Sample
}

// see deals with a sample's missing cells. A learner that needs only correlations gets those of EM, and
// any other a table that structural EM completes. That is the same table whatever the algorithm.
func (j *Job) see(ctx context.Context, sample *stats.Sample, index, workers int) (view, error) {
	if sample.Rule != stats.EM {
		return view{sample, func(int) *stats.Sample { return sample }}, nil
	}
	if sample.Kind() == stats.AllContinuous && sample.Rows < len(sample.Levels) && !j.Spec.Settings.Has("latent") {
		d := sample.Shallow()
		d.Rule, d.Values = stats.Complete, stats.FillWide(d.Values, sample.Selected())
		return j.see(ctx, d.Weigh(sample.Weights), index, workers)
	}
	if sample.Kind() == stats.AllContinuous && j.needsOnlyMoments() {
		return view{sample, func(hidden int) *stats.Sample {
			completion, _ := j.complete(ctx, sample, index, workers) // regressions are never too large, and the caller sees the context
			if ctx.Err() != nil {
				return completion.Sample()
			}
			return completion.WithLeftOut(hidden)
		}}, nil
	}
	completion, err := j.complete(ctx, sample, index, workers)
	if err != nil {
		return view{}, err
	}
	return view{completion.Sample(), completion.WithLeftOut}, nil
}

func (j *Job) needsOnlyMoments() bool {
	s, m := j.Spec.Settings, j.method()
	return !s.Has("latent") && !s.Has("permutations") && s.Text("test") != "kernel" && j.Data.Data.Intervened == nil && !m.needsRows
}

// complete climbs with a light penalty: a spare arc costs the draws little, but a missing one would hide itself from the learner.
func (j *Job) complete(ctx context.Context, sample *stats.Sample, index, workers int) (*bn.Completion, error) {
	knowledge := j.knowledge
	if j.method().join != nil || j.Data.Slices != nil { // the past's own dependences help to complete it
		knowledge, _ = bn.NewKnowledge(sample.Data, j.Data.Names, bn.Beliefs{}) // no beliefs, so no conflict
	}
	options := score.Options{Name: "bic", Penalty: min(max(3/math.Log(float64(sample.Rows)), 0.4), 1), Sparsity: 1}
	return bn.Complete(ctx, sample, knowledge, func(completed *stats.Sample) *graph.Graph {
		setup := j.setup(ctx, completed, j.searchSeed(index), workers)
		setup.Knowledge, setup.NewScorer, setup.MaxParents = knowledge, score.Factory(completed, options), 0
		return graph.Member(len(sample.Levels), bn.New(ctx, setup).HillClimb(0, 0).Edges)
	}, boot.Stream(j.seed(), "missing", index))
}

// whole is the table itself, as a learner sees it.
func (j *Job) whole(ctx context.Context, workers int) (view, error) {
	return j.see(ctx, j.Data.Data.Weigh(nil), wholeData, workers)
}
