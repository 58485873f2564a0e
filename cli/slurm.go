package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"edgewise/cluster"
	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/formats"
	"edgewise/sessions"
)

// unasked is the tasks of a request when --slurm is not given.
const unasked = -1

func (a *app) addSlurmFlags(command *cobra.Command) {
	flags, r := command.Flags(), &a.slurm
	flags.IntVar(&r.Tasks, "slurm", unasked, "hand the replicates to Slurm, as an array of so many `TASKS`; 0 cancels such a job, and computes the rest here")
	flags.IntVar(&r.CPUs, "slurm-cpus", 1, "the CPUs of each task (default: 1)")
	flags.StringVar(&r.Partition, "slurm-partition", "", "the partition's `NAME`")
	flags.StringVar(&r.Account, "slurm-account", "", "the account's `NAME`")
	flags.StringVar(&r.Time, "slurm-time", "", "each task's time `LIMIT`, as in 1:30:00")
	flags.StringVar(&r.Memory, "slurm-memory", "", "each task's `MEMORY`, as in 2G (default: an estimate)")
	flags.BoolVar(&a.detach, "detach", false, "submit to Slurm and return; run picks the job up again")
}

// checkSlurm comes before any file is written.
func (a *app) checkSlurm() error {
	if a.slurm.Tasks == unasked || a.slurm.Tasks == 0 {
		if a.slurm != (cluster.Request{Tasks: a.slurm.Tasks, CPUs: 1}) {
			return engine.Usagef("the --slurm- flags need --slurm TASKS")
		}
		return nil
	}
	if err := a.slurm.Check(); err != nil {
		return engine.Usagef("%w", err)
	}
	return cluster.Available()
}

// place puts a run on Slurm or takes it off, as the flags say, and reports whether it is there.
func (a *app) place(session *sessions.Session, id int, job *engine.Job) (remote bool, err error) {
	var notices []string
	switch {
	case a.slurm.Tasks > 0 && job.Steps() > 0:
		notices, err = session.UseSlurm(id, job, a.slurm)
	case a.slurm.Tasks == 0 && cluster.Available() == nil:
		err = session.CancelSlurm(id)
	case a.slurm.Tasks == 0:
		err = session.ForgetSlurm(id)
	}
	for _, notice := range notices {
		a.say("%s", notice)
	}
	run, _ := session.Find(id)
	if a.detach && run.Slurm == nil && job.Steps() > 0 && err == nil {
		err = engine.Usagef("--detach needs --slurm TASKS")
	}
	return run.Slurm != nil, err
}

func parseShard(text string) (s engine.Shard, err error) {
	number, count, _ := strings.Cut(text, "/")
	s.Number, _ = strconv.Atoi(number)
	if s.Count, _ = strconv.Atoi(count); s.Number < 1 || s.Number > s.Count {
		return s, engine.Usagef("--shard takes I/N, with I from 1 to N, not %s", data.Quote(text))
	}
	return s, nil
}

// runShard computes one shard of every pending run, or of one.
func (a *app) runShard(ctx context.Context, path, text string, id int) error {
	shard, err := parseShard(text)
	if err != nil {
		return err
	}
	session, err := sessions.Read(path)
	if err != nil {
		return err
	}
	if _, found := session.Find(id); session.Frozen() != nil || id != 0 && !found {
		return cmp.Or(session.Frozen(), fmt.Errorf("the session has no run %d", id))
	}
	computed, dataset := 0, session.Dataset()
	for _, run := range session.Runs() {
		if !run.Pending() || id != 0 && run.ID != id {
			continue
		}
		job, err := dataset.Plan(ctx, run.Spec)
		if err != nil {
			return err
		}
		count, err := session.RunShard(ctx, job, shard, a.workers)
		if computed += count; err != nil {
			return err
		}
	}
	return a.answer(nil, func() formats.Object { return formats.Object{"shard": text, "computed": computed} }, func() []string {
		return []string{fmt.Sprintf("shard %s: %s on %s", text, data.Count(computed, "replicate"), data.Count(a.workers, "worker"))}
	})
}
