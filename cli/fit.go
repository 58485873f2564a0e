package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/display"
	"edgewise/formats"
	"edgewise/formats/models"
	"edgewise/sessions"
)

func (a *app) fitCommand() *cobra.Command {
	var graph, output string
	command := newCommand("fit DATA", "estimate a network's parameters, and learn its graph if none is given", "edgewise fit example:asia -o asia.bif", func(ctx context.Context, args []string) error {
		if output != "" {
			if err := formats.CheckModelTarget(output, append(a.inputs, args[0], graph)...); err != nil {
				return err
			}
		}
		fitted, err := a.fit(ctx, args[0], graph)
		if err != nil {
			return err
		}
		if output != "" {
			lost, err := formats.WriteModel(ctx, output, fitted.Model)
			if fitted.Notices = append(fitted.Notices, lost...); err != nil {
				return err
			}
		}
		return a.printFit(fitted, output == "")
	})
	command.Flags().StringVar(&graph, "graph", "", "the `GRAPH` to fit")
	command.Flags().StringVarP(&output, "output", "o", "", "write the model to a `FILE`, and not its tables to the screen: "+data.List(models.Endings))
	return a.addSettings(command, engine.Fit, engine.Learn)
}

func (a *app) fit(ctx context.Context, path, graphPath string) (*engine.Fitted, error) {
	dataset, fitting := &engine.Dataset{Path: path}, a.settings.Only(engine.Fit.Offers)
	if sessions.Is(path) {
		session, err := a.openModel(path, engine.Sample)
		if err != nil || graphPath != "" {
			return nil, cmp.Or(err, engine.Usagef("a session has its own graph"))
		}
		return session.Model(ctx, a.settings, a.workers)
	}
	if graphPath != "" {
		job, err := dataset.Plan(ctx, engine.Spec{Task: engine.Fit, Settings: a.settings})
		if err != nil {
			return nil, err
		}
		g, notices, err := sessions.ReadGraph(ctx, graphPath)
		if job.Notices = append(job.Notices, notices...); err != nil {
			return nil, err
		}
		return job.Fit(ctx, g, sessions.IsUndirected(graphPath), a.settings, a.workers)
	}
	learning := engine.Spec{Task: engine.Learn, Settings: a.settings.With("estimator", nil)}
	if !a.settings.Has("score") || learning.Lacks(engine.MustParam("iss")) != nil { // then iss is the estimator's alone
		learning = learning.With("iss", nil)
		if err := (engine.Spec{Task: engine.Fit, Settings: fitting}).Check(); err != nil {
			return nil, err
		}
	}
	job, err := dataset.Plan(ctx, learning)
	if err != nil {
		return nil, err
	}
	result, err := job.Run(ctx, a.workers, nil)
	if err != nil {
		return nil, err
	}
	job.Notices = result.AllNotices()
	return job.Fit(ctx, result.Network(), result.Undirected(), fitting, a.workers)
}

func (a *app) printFit(f *engine.Fitted, tables bool) error {
	return a.answer(f.Notices, func() formats.Object {
		g := f.Named()
		return formats.Object{
			"rows": f.Rows, "nodes": g.Nodes, "edges": formats.Edges(g.Nodes, g.Edges), "settings": f.Settings,
			"kind": f.Kind(), "parameters": f.Parameters(), "loglik": f.LogLikelihood, "em_steps": f.Steps,
		}
	}, func() []string {
		lines := []string{display.Model(f.Model), display.Fitting(f)}
		for v := 0; tables && v < len(f.Nodes); v++ {
			lines = slices.Concat(lines, []string{"", f.Nodes[v].Name}, display.Parameters(f.Model, v))
		}
		return lines
	})
}
