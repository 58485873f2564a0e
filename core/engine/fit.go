package engine

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/bn"
	"edgewise/core/boot"
	"edgewise/core/data"
	"edgewise/core/ggm"
	"edgewise/core/graph"
	"edgewise/core/mn"
	"edgewise/core/model"
	"edgewise/core/stats"
)

// Fitted is a model, with how it came about.
type Fitted struct {
	*model.Model
	Rows          int
	Settings      Settings // the estimator's
	LogLikelihood *float64 // nil for a Gaussian graphical model
	Steps         int      // of EM
	Notices       []string
}

// Learning is the spec that learns one network as the result's were learned.
func (r *Result) Learning() Spec {
	spec := Spec{Learn, r.Bootstrap().Settings}
	return Spec{Learn, spec.Settings.Only(func(p *Param) bool { return spec.Lacks(p) == nil && p.Name != "threshold" })}
}

// FitResult fits the network of a result that was learned from this file.
func (d *Dataset) FitResult(ctx context.Context, r *Result, estimator Settings, workers int) (*Fitted, error) {
	job, err := d.Plan(ctx, r.Learning())
	if err != nil {
		return nil, err
	}
	job.Notices = nil // the result has them
	return job.Fit(ctx, r.Network(), r.Undirected(), estimator, workers)
}

// Fit estimates a graph's parameters. A graph with no arcs that no DAG fits counts as undirected.
func (j *Job) Fit(ctx context.Context, g graph.Named, undirected bool, s Settings, workers int) (*Fitted, error) {
	g, err := j.onVariables(g)
	if err != nil {
		return nil, err
	}
	if len(g.Nodes) > model.MaxNodes {
		return nil, fmt.Errorf("a model can have %d nodes, and these data have %d variables; keep fewer with --top", model.MaxNodes, len(g.Nodes))
	}
	if _, consistent := g.DAG(); !consistent && !slices.ContainsFunc(g.Edges, func(e graph.Edge) bool { return e.Directed }) {
		undirected = true
	}
	estimator, table := bn.Estimator{Name: valueOf[string](s, "estimator"), ISS: valueOf[float64](s, "iss")}, j.Data.Data.Shallow()
	f := &Fitted{Rows: table.Rows, Settings: Settings{"estimator": estimator.Name}}
	if estimator.Name == "bayes" {
		f.Settings["iss"] = estimator.ISS
	}
	if table.Rule == stats.Pairwise { // a pair at a time gives no regression on more
		table.Rule = stats.EM
	}
	err = boot.Guard(func() error {
		switch {
		case !undirected:
			return j.fitDirected(ctx, f, table, g, estimator)
		case table.Kind() == stats.Mixed:
			return j.fitDirected(ctx, f, table, j.decomposed(g), estimator)
		}
		return j.fitUndirected(ctx, f, table, g.Edges, estimator, workers)
	})
	if err != nil {
		return nil, err
	}
	if f.Notices = slices.Concat(j.Notices, f.Notices); j.Data.Slices != nil {
		f.Notices = append(f.Notices, "the model takes the past's nodes as independent, so an answer is a true forecast only if all of a node's parents are given")
	}
	if get[bool](j.Spec.Settings, "centre") {
		f.Notices = append(f.Notices, "in queries and samples, continuous values are departures from a subject's mean")
	}
	return f, nil
}

func (j *Job) fitDirected(ctx context.Context, f *Fitted, table *stats.Data, g graph.Named, estimator bn.Estimator) error {
	dag, err := j.dagOf(g)
	if err != nil {
		return err
	}
	shape, err := bn.Shape(j.Data.Variables(), dag)
	if err != nil {
		return err
	}
	for _, e := range g.Edges {
		if !e.Directed {
			shape.Nodes[e.From].Unoriented, shape.Nodes[e.To].Unoriented = true, true
		}
	}
	fitted, err := estimator.Fit(ctx, table.Weigh(nil), shape, boot.Stream(j.seed(), "fit", 0))
	if err != nil {
		return err
	}
	if f.Model, f.LogLikelihood, f.Steps = fitted.Model, new(fitted.LogLikelihood()), len(fitted.LogLikelihoods)-1; f.Steps == bn.MostSteps {
		f.Notices = append(f.Notices, fmt.Sprintf("EM was still climbing after %d steps, so the data say little about some parameters", f.Steps))
	}
	var thin []string
	for _, n := range f.Nodes {
		if count := floats.Count(func(rows float64) bool { return rows < 1e-9 }, n.Rows); count > 0 {
			thin = append(thin, fmt.Sprintf("%s (%d of %d)", n.Name, count, len(n.Rows)))
		}
	}
	if thin != nil {
		f.Notices = append(f.Notices, "parent configurations that no row shows get a uniform row, or the pooled regression: "+data.List(thin))
	}
	return nil
}

// decomposed directs a mixed undirected graph, with the edges that a conditional Gaussian distribution needs (Lauritzen 1992).
func (j *Job) decomposed(g graph.Named) graph.Named {
	joined := graph.Undirected(len(g.Nodes), g.Edges)
	_, continuous := j.Data.Data.Split(stats.Sequence(0, len(g.Nodes)))
	added, order := joined.Triangulate(continuous...)
	g.Edges = joined.Edges()
	for i, e := range g.Edges {
		if slices.Index(order, e.From) < slices.Index(order, e.To) {
			g.Edges[i].From, g.Edges[i].To = e.To, e.From
		}
	}
	j.Notices = append(j.Notices, fmt.Sprintf("a mixed undirected graph is fitted as a conditional Gaussian network, whose arcs are not causal; that adds %s", data.Count(len(added), "edge")))
	return g
}

// fittingBudget is the cells that a round of proportional fitting may visit: some seconds' worth.
const fittingBudget = 1e9

func (j *Job) fitUndirected(ctx context.Context, f *Fitted, table *stats.Data, edges []graph.Edge, estimator bn.Estimator, workers int) error {
	f.Model = &model.Model{Undirected: true}
	for _, x := range j.Data.Variables() {
		f.Nodes = append(f.Nodes, model.Node{Variable: x})
	}
	sample, rows := table.Weigh(nil), float64(table.Rows)
	uniform := map[string]float64{"bayes": estimator.ISS / (rows + estimator.ISS)}[estimator.Name]
	if table.Kind() == stats.AllDiscrete || table.Rows < len(f.Nodes) {
		seen, err := j.see(ctx, sample, wholeData, workers)
		if err != nil {
			return err
		}
		sample = seen.Sample
	}
	if table.Kind() == stats.AllContinuous {
		return ggm.Fit(ctx, sample, edges, func(m *stats.Moments) float64 {
			if spread, squares := m.Squares(); estimator.Name == "shrink" {
				return stats.Intensity(spread, squares, m.N)
			}
			return uniform
		}, f.Nodes)
	}
	factors, logLikelihood, err := mn.Fit(ctx, sample, edges, func(margins [][]float64) (share float64) {
		if estimator.Name != "shrink" {
			return uniform
		}
		for _, counts := range margins {
			intensity, _ := stats.TableIntensity(counts)
			share += intensity / float64(len(margins))
		}
		return share
	}, fittingBudget)
	f.Factors, f.LogLikelihood = factors, &logLikelihood
	return err
}
