package engine

import (
	"fmt"
	"math"
	"slices"
	"strconv"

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
	Unfinished  bool                  // the replicates may all be in, but what follows them is not
	Variability *measures.Variability // nil under two graphs
	Shuffled    []int                 // the edges learned from the whole table, and then from shuffled copies
	Noise       *Noise                // once the noise threshold has been asked for
	Grid        *Grid                 // of a sweep, whose recommended cell the other fields describe
	Validation  *Validation

	Estimates           map[string]float64 // such as the shrinkage, or the lambda chosen
	CentralityStability map[string]float64 // by index, after case dropping

	Cuts    []string // of the binned columns
	Notices []string
}

// ResultOf stands for a graph that was given, and not learned. It has no task.
func ResultOf(g graph.Named) *Result {
	r := &Result{Nodes: g.Nodes, Spec: Spec{Settings: Settings{}}}
	for _, e := range g.Edges {
		r.Pairs = append(r.Pairs, boot.Pair{Edge: e, Strength: 1, Direction: 1})
	}
	return r
}

// Weighted reports whether the pairs have strengths.
func (r *Result) Weighted() bool {
	return r.Spec.Resamples() || MethodOf(r.Spec.Settings).Takes("threshold")
}

// Complete reports whether all that the spec asks for is in.
func (r *Result) Complete() bool {
	s := r.Spec.Settings
	return !r.Spec.Resamples() || r.Replicates == valueOf[int](s, "replicates") && !r.Unfinished && (r.Noise != nil || s.Text("threshold") != "noise")
}

// Threshold is the strength that a significant edge passes.
func (r *Result) Threshold() float64 {
	if r.Noise != nil && r.Spec.Settings.Text("threshold") == "noise" {
		if r.Noise.Floor == 1 {
			return math.Nextafter(1, 2) // which, unlike 1, keeps nothing
		}
		return r.Noise.Floor
	}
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

// Oriented lists the pairs so that the significant ones of a Bayesian network form a DAG.
func (r *Result) Oriented() []boot.Pair {
	if r.Undirected() {
		return r.Pairs
	}
	return boot.Orient(len(r.Nodes), r.Pairs, r.Threshold())
}

// Undirected reports whether the network is a Markov network or a Gaussian graphical model.
func (r *Result) Undirected() bool {
	if r.Spec.Task == "" {
		return len(r.Pairs) > 0 && !slices.ContainsFunc(r.Pairs, func(p boot.Pair) bool { return p.Directed })
	}
	return r.method().Undirected()
}

// Bootstrap is the result's spec, or for a sweep that of its recommended cell.
func (r *Result) Bootstrap() Spec {
	if r.Grid != nil {
		return Spec{Boot, r.Grid.Cells[r.Grid.Recommended].Settings}
	}
	return r.Spec
}

func (r *Result) method() *Method { return MethodOf(r.Bootstrap().Settings) }

// Centrality gives the indices of measures.Centralities in the network.
func (r *Result) Centrality(effort measures.Effort) [len(measures.Centralities)][]float64 {
	var edges []graph.Weighted
	threshold := r.Threshold()
	for _, p := range r.Pairs {
		if p.Significant(threshold) {
			edges = append(edges, graph.Weighted{Edge: p.Edge, Figures: p.Figures})
		}
	}
	return measures.Centrality(len(r.Nodes), edges, effort)
}

// mostCliqueEdges bounds the networks whose cliques, which can be very many, are listed.
const mostCliqueEdges = 400

// Cliques lists the network's maximal cliques, or nil if it is large.
func (r *Result) Cliques() [][]int {
	if r.EdgeCount() > mostCliqueEdges {
		return nil
	}
	return graph.New(len(r.Nodes), r.Network().Edges...).MaximalCliques()
}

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
	if asked := valueOf[int](r.Spec.Settings, "replicates"); r.Spec.Resamples() && r.Replicates != asked {
		notices = append(notices, fmt.Sprintf("this is the result of %d replicates, not the %d asked for", r.Replicates, asked))
	} else if !r.Complete() {
		notices = append(notices, "the noise floor or the tests asked for are not done yet")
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
