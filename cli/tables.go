package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"edgewise/core/boot"
	"edgewise/core/engine"
	"edgewise/display"
	"edgewise/formats"
	"edgewise/sessions"
)

func (a *app) inspectCommand() *cobra.Command {
	return a.addSettings(newCommand("inspect DATA", "show how each column was read, and every problem found", "edgewise inspect survey.xlsx --sheet 2", a.inspect), engine.Inspect)
}

func (a *app) inspect(ctx context.Context, args []string) error {
	if err := (engine.Spec{Task: engine.Inspect, Settings: a.settings}).Check(); err != nil {
		return err
	}
	dataset := &engine.Dataset{Path: args[0]}
	p, err := dataset.Prepare(ctx, dataset.WithRoles(a.settings))
	if err != nil {
		return err
	}
	notices := slices.Clone(p.Notices)
	for _, problem := range p.Problems {
		notices = append(notices, "problem: "+problem)
	}
	return a.answer(notices, func() formats.Object {
		columns := make([]formats.Object, len(p.Columns))
		for i, c := range p.Columns {
			columns[i] = formats.Object{"name": c.Name, "type": c.Kind, "levels": append([]string{}, c.Levels...), "missing": c.Missing, "used": c.Used}
			if !c.Used {
				columns[i]["reason"] = c.Reason
			}
			if c.Cuts != nil {
				columns[i]["cuts"] = c.Cuts
			}
		}
		return formats.Object{"rows": p.Table.Rows, "rows_used": p.Data.Rows, "columns": columns, "problems": append([]string{}, p.Problems...)}
	}, func() []string {
		p.Summarise()
		rows := [][]string{{"column", "type", "missing", "", "values"}}
		for _, c := range p.Columns {
			contents := display.Contents(c)
			if !c.Used {
				contents = "not used: " + c.Reason
			} else if len(c.Strays) > 0 {
				contents = "has text among its numbers"
			}
			rows = append(rows, []string{c.Name, string(c.Kind), display.Whole(c.Missing), display.Sparkline(c.Summary.Counts), display.Clip(contents, 100)})
		}
		return append([]string{fmt.Sprintf("%s rows × %s columns; in use, %s × %s", display.Whole(p.Table.Rows), display.Whole(len(p.Columns)),
			display.Whole(p.Data.Rows), display.Whole(len(p.Names))), ""}, display.Table(rows)...)
	})
}

func (a *app) scoreCommand() *cobra.Command {
	var path string
	command := newCommand("score DATA", "score a given graph", "edgewise score example:asia --graph asia.dot --score bde", func(ctx context.Context, args []string) error {
		g, notices, err := sessions.ReadGraph(ctx, path)
		if err != nil {
			return err
		}
		job, err := (&engine.Dataset{Path: args[0]}).Plan(ctx, engine.Spec{Task: engine.Score, Settings: a.settings})
		if err != nil {
			return err
		}
		total, err := job.ScoreOf(ctx, g)
		if err != nil {
			return err
		}
		return a.answer(append(notices, job.Notices...), func() formats.Object {
			return formats.Object{"score": total, "rows": job.Data.Data.Rows, "nodes": job.Data.Names, "settings": job.Spec.Settings}
		}, func() []string { return []string{fmt.Sprintf("%s: %.4f", display.Settings(job.Spec), total)} })
	})
	command.Flags().StringVar(&path, "graph", "", "the `GRAPH` to score")
	_ = command.MarkFlagRequired("graph") // the flag exists
	return a.addSettings(command, engine.Score)
}

func addGivenFlag(command *cobra.Command, given *[]string) {
	command.Flags().StringArrayVar(given, "given", nil, "a `VARIABLE` to condition on; repeatable")
}

func (a *app) testCommand() *cobra.Command {
	var given []string
	command := newCommand("test DATA X Y", "test conditional independence", "edgewise test example:marks MECH STAT --given ALG", func(ctx context.Context, args []string) error {
		names := slices.Concat(args[1:], given)
		job, err := (&engine.Dataset{Path: args[0]}).Plan(ctx, engine.Spec{Task: engine.Test, Settings: a.settings}, names...)
		if err != nil {
			return err
		}
		o, err := job.Independence(ctx, names)
		if err != nil {
			return err
		}
		return a.answer(job.Notices, func() formats.Object {
			return formats.Object{"statistic": o.Statistic, "df": o.DF, "p": o.P, "rows": job.Data.Data.Rows, "settings": job.Spec.Settings}
		}, func() []string {
			return []string{fmt.Sprintf("%s: statistic %.6g, df %.6g, p %.4g", display.Settings(job.Spec), o.Statistic, o.DF, o.P)}
		})
	})
	addGivenFlag(command, &given)
	return a.addSettings(command, engine.Test)
}

func (a *app) measuresCommand() *cobra.Command {
	command := newCommand("measures ENSEMBLE.csv", "variability of graphs learned elsewhere: rows of replicate,from,to,directed", "edgewise measures graphs.csv",
		func(ctx context.Context, args []string) error {
			nodes, graphs, notices, err := formats.ReadEnsemble(ctx, args[0])
			if err != nil {
				return err
			}
			variability, more, err := engine.MeasureGraphs(ctx, nodes, graphs, a.settings, a.workers)
			if err != nil {
				return err
			}
			pairs := boot.Tally(graphs)
			return a.answer(append(notices, more...), func() formats.Object {
				object := formats.Object{"replicates": len(graphs), "nodes": nodes, "edges": formats.Pairs(nodes, pairs, boot.L1Threshold, len(graphs))}
				formats.AddVariability(object, nodes, pairs, variability)
				return object
			}, func() []string {
				return slices.Concat([]string{fmt.Sprintf("%s graphs on %s nodes", display.Whole(len(graphs)), display.Whole(len(nodes)))},
					strengthLines(nodes, pairs, boot.L1Threshold, len(graphs)), a.variabilityLines(nodes, pairs, variability))
			})
		})
	return a.addSettings(command, engine.Measure)
}
