package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"edgewise/core/engine"
	"edgewise/display"
	"edgewise/formats"
	"edgewise/sessions"
)

// execute runs a job with its progress on a terminal, and saves. With --detach it may return neither a result nor an error.
func (a *app) execute(ctx context.Context, session *sessions.Session, id int, job *engine.Job) (*engine.Result, error) {
	remote, err := a.place(session, id, job)
	if err != nil {
		return nil, err
	}
	again := "`edgewise run " + shellescape.Quote(sessions.ShortPath(session.Path())) + "`"
	if remote && a.detach {
		var leave context.CancelCauseFunc
		ctx, leave = context.WithCancelCause(ctx)
		leave(sessions.ErrDetached)
	} else if remote {
		a.say("following the job on Slurm: Ctrl+C cancels it, and after a disconnection %s picks it up", again)
	}
	if term.IsTerminal(os.Stderr.Fd()) {
		defer a.showProgress(session, job)()
	}
	result, err := session.Execute(ctx, id, job, a.workers)
	if saveErr := session.Save(); saveErr != nil {
		return result, saveErr
	}
	switch run, _ := session.Find(id); {
	case remote && a.detach && errors.Is(err, context.Canceled):
		return nil, nil
	case ctx.Err() != nil && remote && run.Slurm == nil:
		a.say("the job is cancelled, and what it finished is saved; %s goes on from there, here or with --slurm", again)
	case ctx.Err() != nil && session.Path() != "":
		a.say("saved; %s goes on from here", again)
	}
	return result, err
}

func (a *app) printDetached(session *sessions.Session) error {
	path := sessions.ShortPath(session.Path())
	return a.answer(nil, func() formats.Object { return formats.Object{"session": path} }, func() []string {
		return []string{"left to Slurm; `edgewise run " + shellescape.Quote(path) + "` follows the job, and prints the result"}
	})
}

func (a *app) showProgress(session *sessions.Session, job *engine.Job) (stop func()) {
	start, ticker, quit, ensembles := time.Now(), time.NewTicker(200*time.Millisecond), make(chan bool), job.Open(session.Ensemble)
	atStart := job.Done(ensembles)
	go func() {
		for {
			select {
			case <-ticker.C:
				text := display.Progress(job.Done(ensembles), job.Steps(), atStart, time.Since(start))
				if queue := session.Queue(); queue.Job != "" {
					text += " · " + queue.String()
				}
				_, _ = fmt.Fprint(a.errors, "\r"+display.Clip(display.Clean(text), 79)+"\x1b[K")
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

func (a *app) runCommand() *cobra.Command {
	var o outputs
	var shard string
	var id int
	command := newCommand("run SESSION.toml", "finish what a session has pending, and print its latest result", "edgewise run marks.toml -o edges.csv",
		func(ctx context.Context, args []string) error {
			if a.settings.Has("seed") {
				a.say("--seed is not used: each run has its own in the session")
			}
			if shard != "" && (a.slurm.Tasks != unasked || o.files != nil) {
				return engine.Usagef("a shard only computes; it takes no --slurm or -o")
			} else if shard != "" {
				return a.runShard(ctx, args[0], shard, id)
			}
			session, err := sessions.Open(args[0])
			if err != nil {
				return err
			}
			defer session.Close()
			if err := cmp.Or(a.checkSlurm(), o.check(ctx, session.DataPath)); err != nil {
				return err
			}
			return a.run(ctx, session, id, o)
		})
	o.addFileFlags(command)
	command.Flags().IntVar(&id, "run", 0, "only the run of this id")
	command.Flags().StringVar(&shard, "shard", "", "compute only share `I/N` of the pending replicates, which a later run merges; boot --save S.toml --dry-run leaves them pending")
	a.addSlurmFlags(command)
	return command
}

func (a *app) run(ctx context.Context, session *sessions.Session, id int, o outputs) error {
	if formats.IsModel(session.DataPath) {
		object, lines, notices, err := a.ask(ctx, session, session.Query())
		if err != nil {
			return err
		}
		return a.answer(notices, object, lines)
	}
	dataset := session.Dataset()
	notices, err := a.finish(ctx, session, dataset, id)
	if err == nil && slices.ContainsFunc(session.Runs(), func(run sessions.Run) bool { return run.Slurm != nil && a.detach }) {
		return a.printDetached(session)
	}
	result, absent := chosenResult(session, id)
	if absent != nil {
		return cmp.Or(err, absent)
	}
	if len(session.Query().In(engine.Querying, engine.Validating)) > 0 && err == nil && result == session.Latest() {
		var more []string
		o.answerObject, o.answerLines, more, err = a.ask(ctx, session, session.Query())
		notices = append(notices, more...)
	}
	return errors.Join(err, o.write(ctx, session.Subject(result, dataset)), a.printResult(result, notices, o))
}

// finish runs what is pending. With nothing pending, what would have stopped it is only a notice.
func (a *app) finish(ctx context.Context, session *sessions.Session, dataset *engine.Dataset, id int) (notices []string, err error) {
	err = errors.Join(session.Frozen(), session.CheckData(ctx))
	pending := slices.DeleteFunc(session.Runs(), func(run sessions.Run) bool { return !run.Pending() || id != 0 && run.ID != id })
	if len(pending) > 0 && err != nil || errors.Is(err, sessions.ErrUnsound) {
		return nil, err
	} else if err != nil {
		return []string{err.Error()}, nil
	}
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
