package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"edgewise/core/engine"
	"edgewise/display"
	"edgewise/formats"
	"edgewise/sessions"
)

func (a *app) learnCommand(task engine.Task) *cobra.Command {
	var o outputs
	texts := map[engine.Task][2]string{
		engine.Learn:    {"learn one network", "example:asia --algorithm tabu -o asia.dot"},
		engine.Boot:     {"learn on resamples: edge strengths and variability", "example:marks --algorithm hc --save marks.toml"},
		engine.Sweep:    {"bootstrap a grid of settings, and recommend one", "example:asia --algorithm hc,pc --penalty 0.5:4:x2 --alpha 0.01,0.05"},
		engine.Validate: {"cross-validate a setting", "example:coronary --algorithm hc --target Smoking"},
	}[task]
	command := newCommand(string(task)+" DATA", texts[0], fmt.Sprint("edgewise ", task, " ", texts[1]), func(ctx context.Context, args []string) error {
		return a.learn(ctx, args[0], engine.Spec{Task: task, Settings: a.settings}, o)
	})
	o.addFileFlags(command)
	command.Flags().StringVar(&o.session, "save", "", "keep the run in a `SESSION.toml`, from which it can resume")
	command.Flags().BoolVar(&o.dryRun, "dry-run", false, "check, estimate the cost and save, but compute nothing")
	if task != engine.Learn {
		a.addSlurmFlags(command)
	}
	if task == engine.Boot {
		command.Flags().StringVar(&o.ensemble, "ensemble", "", "write each replicate's graph to a `FILE.csv`")
	}
	return a.addSettings(command, task)
}

func (a *app) learn(ctx context.Context, path string, spec engine.Spec, o outputs) error {
	if sessions.Is(path) {
		return engine.Usagef("%s is a session; use `edgewise run`", path)
	}
	if err := cmp.Or(a.checkSlurm(), o.check(ctx, append(a.inputs, path, spec.Settings.Text("test-data"))...)); err != nil {
		return err
	}
	dataset := &engine.Dataset{Path: path}
	job, err := dataset.Plan(ctx, spec)
	if err != nil {
		return err
	}
	session := sessions.New(path)
	defer session.Close()
	if a.slurm.Tasks > 0 { // the tasks read it
		o.session = cmp.Or(o.session, session.Stem()+"-slurm.toml")
	}
	if o.session != "" {
		if err := errors.Join(session.Bind(job.Source()), session.SaveAs(o.session)); err != nil {
			return err
		}
	}
	run, err := session.Add(job)
	if err := errors.Join(err, session.Save()); err != nil {
		return err
	}
	if o.dryRun {
		return a.printPlan(job)
	}
	result, err := a.execute(ctx, session, run.ID, job)
	if result == nil && err == nil {
		return a.printDetached(session)
	} else if result == nil {
		return err
	}
	return errors.Join(err, o.write(ctx, session.Subject(result, dataset)), a.printResult(result, nil, o))
}

func (a *app) printPlan(job *engine.Job) error {
	rows, nodes, memory := job.Data.Data.Rows, job.Data.Names, job.Memory(a.workers)
	return a.answer(job.Notices, func() formats.Object {
		return formats.Object{"rows": rows, "nodes": nodes, "settings": job.Spec.Settings, "networks": max(job.Steps(), 1), "memory": memory}
	}, func() []string {
		return []string{display.Settings(job.Spec), fmt.Sprintf("networks to learn: %s, on %s rows × %s variables, in about %s beyond the table",
			display.Whole(max(job.Steps(), 1)), display.Whole(rows), display.Whole(len(nodes)), humanize.Bytes(uint64(memory)))}
	})
}
