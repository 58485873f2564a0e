package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"edgewise/core/engine"
	"edgewise/display"
	"edgewise/formats"
	"edgewise/sessions"
)

// outputs are where a result goes besides standard output.
type outputs struct {
	file, ensemble, session string
	dryRun                  bool

	answerObject func() formats.Object // of the session's question, which follows the result
	answerLines  func() []string
}

func (o *outputs) addFileFlag(command *cobra.Command) {
	command.Flags().StringVarP(&o.file, "output", "o", "", "also write the result to a `FILE`: .csv, .tsv, .json or .dot")
}

func (o *outputs) check(inputs ...string) error {
	var err error
	if o.file != "" && filepath.Clean(o.file) == filepath.Clean(o.ensemble) {
		return engine.Usagef("-o and --ensemble name the same file")
	}
	if o.file != "" {
		err = formats.CheckTarget(o.file, formats.Endings, inputs...)
	}
	if o.ensemble != "" {
		err = errors.Join(err, formats.CheckTarget(o.ensemble, []string{".csv", ".tsv"}, inputs...))
	}
	return err
}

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
	o.addFileFlag(command)
	command.Flags().StringVar(&o.session, "save", "", "keep the run in a `SESSION.toml`, from which it can resume")
	command.Flags().BoolVar(&o.dryRun, "dry-run", false, "check, estimate the cost and save, but compute nothing")
	if task == engine.Boot {
		command.Flags().StringVar(&o.ensemble, "ensemble", "", "write each replicate's graph to a `FILE.csv`")
	}
	return a.addSettings(command, task)
}

func (a *app) learn(ctx context.Context, path string, spec engine.Spec, o outputs) error {
	if sessions.Is(path) {
		return engine.Usagef("%s is a session; use `edgewise run`", path)
	}
	if err := o.check(append(a.inputs, path, spec.Settings.Text("test-data"))...); err != nil {
		return err
	}
	job, err := (&engine.Dataset{Path: path}).Plan(ctx, spec)
	if err != nil {
		return err
	}
	session := sessions.New(path)
	defer session.Close()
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
	if result == nil {
		return err
	}
	if o.ensemble != "" && result.Complete() {
		err = errors.Join(err, formats.WriteEnsemble(o.ensemble, result.Nodes, job.Open(session.Ensemble)[0].Done(result.Replicates)))
	}
	return errors.Join(err, a.printResult(result, nil, o))
}

// execute runs a job with its progress on a terminal, and saves.
func (a *app) execute(ctx context.Context, session *sessions.Session, id int, job *engine.Job) (*engine.Result, error) {
	if term.IsTerminal(os.Stderr.Fd()) {
		defer a.showProgress(job, job.Open(session.Ensemble))()
	}
	result, err := session.Execute(ctx, id, job, a.workers)
	if saveErr := session.Save(); saveErr != nil {
		return result, saveErr
	}
	if ctx.Err() != nil && session.Path() != "" {
		a.say("saved; `edgewise run %s` goes on from here", session.Path())
	}
	return result, err
}

func (a *app) showProgress(job *engine.Job, ensembles engine.Ensembles) (stop func()) {
	start, ticker, quit := time.Now(), time.NewTicker(200*time.Millisecond), make(chan bool)
	atStart := job.Done(ensembles)
	go func() {
		for {
			select {
			case <-ticker.C:
				_, _ = fmt.Fprint(a.errors, "\r"+display.Progress(job.Done(ensembles), job.Steps(), atStart, time.Since(start))+"\x1b[K")
			case <-quit:
				return
			}
		}
	}()
	return func() {
		quit <- true
		_, _ = fmt.Fprint(a.errors, "\r\x1b[K")
	}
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

func (a *app) runCommand() *cobra.Command {
	var o outputs
	command := newCommand("run SESSION.toml", "finish what a session has pending, and print its latest result", "edgewise run marks.toml -o edges.csv",
		func(ctx context.Context, args []string) error {
			if a.settings.Has("seed") {
				a.say("--seed is not used: each run has its own in the session")
			}
			session, err := sessions.Open(args[0])
			if err != nil {
				return err
			}
			defer session.Close()
			if err := o.check(session.DataPath); err != nil {
				return err
			}
			if formats.IsModel(session.DataPath) {
				object, lines, notices, err := a.ask(ctx, session, session.Query())
				if err != nil {
					return err
				}
				return a.answer(notices, object, lines)
			}
			notices, err := a.finish(ctx, session)
			if session.Latest() == nil && err == nil {
				err = fmt.Errorf("%s has no runs", args[0])
			}
			if session.Latest() == nil {
				return err
			}
			if len(session.Query().In(engine.Querying, engine.Validating)) > 0 && err == nil {
				var more []string
				o.answerObject, o.answerLines, more, err = a.ask(ctx, session, session.Query())
				notices = append(notices, more...)
			}
			return errors.Join(err, a.printResult(session.Latest(), notices, o))
		})
	o.addFileFlag(command)
	return command
}

// finish runs what is pending. With nothing pending, what would have stopped it is only a notice.
func (a *app) finish(ctx context.Context, session *sessions.Session) (notices []string, err error) {
	err = errors.Join(session.Frozen(), session.CheckData(ctx))
	pending := slices.DeleteFunc(session.Runs(), func(run sessions.Run) bool { return !run.Pending() })
	if len(pending) > 0 && err != nil || errors.Is(err, sessions.ErrUnsound) {
		return nil, err
	} else if err != nil {
		return []string{err.Error()}, nil
	}
	dataset := &engine.Dataset{Path: session.DataPath}
	for _, run := range pending {
		job, runErr := dataset.Plan(ctx, run.Spec)
		if runErr == nil {
			_, runErr = a.execute(ctx, session, run.ID, job)
		}
		if runErr != nil {
			err = errors.Join(err, fmt.Errorf("run %d: %w", run.ID, runErr))
		}
		if ctx.Err() != nil {
			break
		}
	}
	return nil, err
}
