package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"edgewise/core/bn"
	"edgewise/core/boot"
	"edgewise/core/data"
	"edgewise/core/graph"
	"edgewise/core/measures"
)

// Result is a learned or averaged network. It is read-only.
type Result struct {
	Spec  Spec // resolved
	Rows  int
	Nodes []string
	Pairs []boot.Pair // strongest first; all of strength 1 unless Weighted
	Score *float64    // of the network, where the algorithm has a score

	Replicates  int // that finished, with those that failed
	Failed      int
	Variability *measures.Variability // nil under two graphs

	Cuts    []string // of the binned columns
	Notices []string
}

// Weighted reports whether the pairs have strengths.
func (r *Result) Weighted() bool {
	return r.Spec.Task == Boot || MethodOf(r.Spec.Settings).Takes("threshold")
}

// Complete reports whether all the replicates asked for are in.
func (r *Result) Complete() bool {
	return r.Spec.Task != Boot || r.Replicates == valueOf[int](r.Spec.Settings, "replicates")
}

// Threshold is the strength that a significant edge passes.
func (r *Result) Threshold() float64 {
	if number, err := strconv.ParseFloat(r.Spec.Settings.Text("threshold"), 64); err == nil {
		return number
	}
	return boot.L1Threshold
}

// Under returns the result under a spec that differs in its threshold or replicates, without learning again.
func (r *Result) Under(spec Spec) *Result {
	moved := *r
	moved.Spec = spec
	if moved.EdgeCount() != r.EdgeCount() {
		moved.Score = nil
	}
	return &moved
}

// EdgeCount counts the edges of the network.
func (r *Result) EdgeCount() (count int) {
	threshold := r.Threshold()
	for _, p := range r.Pairs {
		if p.Significant(threshold) {
			count++
		}
	}
	return count
}

// Oriented lists the pairs so that the significant ones form a DAG.
func (r *Result) Oriented() []boot.Pair { return boot.Orient(len(r.Nodes), r.Pairs, r.Threshold()) }

// Network returns the significant edges.
func (r *Result) Network() graph.Named {
	network, threshold := graph.Named{Nodes: r.Nodes}, r.Threshold()
	for _, p := range r.Oriented() {
		if p.Significant(threshold) {
			network.Edges = append(network.Edges, p.Edge)
		}
	}
	return network
}

// AllNotices adds, to the notices of the run, those that depend on the threshold and the replicates asked for.
func (r *Result) AllNotices() []string {
	notices, threshold := slices.Clone(r.Notices), r.Threshold()
	if !r.Complete() {
		notices = append(notices, fmt.Sprintf("this is the result of %d replicates, not the %d asked for", r.Replicates, valueOf[int](r.Spec.Settings, "replicates")))
	}
	for _, fate := range []string{boot.Turned, boot.Dropped} {
		var arcs []string
		for _, p := range r.Pairs {
			if p.Cycle == fate && p.Passes(threshold) {
				arcs = append(arcs, r.Nodes[p.From]+" -> "+r.Nodes[p.To])
			}
		}
		if arcs != nil {
			notices = append(notices, fmt.Sprintf("%s %s that would close a cycle with stronger ones: %s", fate, data.Count(len(arcs), "arc"), data.List(arcs)))
		}
	}
	return notices
}

func (j *Job) newResult() *Result {
	return &Result{Spec: j.Spec, Rows: j.Data.Data.Rows, Nodes: j.Data.Names, Cuts: j.Data.Cuts(), Notices: slices.Clone(j.Notices)}
}

func (r *Result) notice(format string, args ...any) {
	r.Notices = append(r.Notices, fmt.Sprintf(format, args...))
}

func (j *Job) learnOnce(ctx context.Context, workers int) (*Result, error) {
	learned, _, err := j.learn(ctx, j.Data.Data.Weigh(nil), wholeData, workers)
	if err != nil {
		return nil, err
	}
	r := j.newResult()
	for _, e := range learned.Edges {
		r.Pairs = append(r.Pairs, boot.Pair{Edge: e, Strength: 1, Direction: 1, Assumed: j.knowledge.Requires(e.From, e.To)})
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
	j.scoreResult(r)
	return r, nil
}

// scoreResult leaves no score where the network cannot be fitted, as an average may not be.
func (j *Job) scoreResult(r *Result) {
	if !j.Spec.Settings.Has("score") {
		return
	}
	if total, err := j.total(graph.Member(len(r.Nodes), r.Network().Edges)); err == nil {
		r.Score = &total
	}
}

// posteriorPairs directs a pair where the best class identifies its likelier direction.
func (j *Job) posteriorPairs(learned bn.Result) (pairs []boot.Pair) {
	best := graph.New(len(learned.Posterior), learned.Edges...)
	for u, row := range learned.Posterior {
		for v := u + 1; v < len(row); v++ {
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

// Summarise averages the replicates that have finished.
func (j *Job) Summarise(ensemble *boot.Ensemble) (*Result, error) {
	r, done := j.newResult(), ensemble.Done(j.Spec.Settings.Int("replicates"))
	graphs, failure := r.account(done)
	if len(graphs) == 0 {
		return nil, errors.New("no replicate gave a graph" + failure)
	}
	if r.Failed > 0 {
		r.notice("%d of %d replicates failed, and are left out of the strengths%s", r.Failed, r.Replicates, failure)
	}
	r.Pairs = boot.Tally(graphs)
	boot.Settle(len(r.Nodes), r.Pairs, j.knowledge)
	if len(graphs) > 1 {
		var err error
		if r.Variability, err = measures.Measure(len(r.Nodes), graphs); err != nil {
			r.Variability = nil
			r.notice("%v", err)
		}
	}
	if r.Complete() {
		j.scoreResult(r)
	}
	return r, nil
}

// account counts the replicates that failed or lost variables. It returns the graphs, and the first failure.
func (r *Result) account(done []boot.Replicate) (graphs [][]graph.Edge, failure string) {
	constant := make([]int, len(r.Nodes))
	for _, replicate := range done {
		if r.Replicates++; replicate.Failure == "" {
			graphs = append(graphs, replicate.Edges)
		} else if r.Failed++; failure == "" {
			failure = fmt.Sprintf("; replicate %d: %s", replicate.Index+1, replicate.Failure)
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
	return graphs, failure
}
