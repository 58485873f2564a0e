package sessions

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"edgewise/cluster"
	"edgewise/core/engine"
)

// Submission is a run's job on Slurm. A run has one for as long as a job of that name may be in the queue.
type Submission struct {
	cluster.Request
	Name string `toml:"job_name"`
}

// jobName is the form of our own, so that no other job is ever cancelled.
var jobName = regexp.MustCompile(`^edgewise-[a-z0-9]{10}$`)

// Two causes for which a caller may end Execute's context. With any other, as after a hang-up, the job goes on too.
var (
	ErrCancelled = errors.New("cancelled")     // cancel the job
	ErrDetached  = errors.New("left to Slurm") // stop following it
)

func (s *Session) setSubmission(id int, submission *Submission) error {
	s.update(id, func(run *Run) { run.Slurm = submission })
	return s.Save()
}

// UseSlurm has Execute hand a run's replicates to Slurm, unless they are there already. It says what it changed in the request.
func (s *Session) UseSlurm(id int, job *engine.Job, request cluster.Request) (notices []string, err error) {
	if run, _ := s.Find(id); run.Slurm != nil {
		return []string{"this run is on Slurm already, and keeps what it asked for then"}, nil
	}
	switch err := cmp.Or(request.Check(), cluster.Available(), s.Frozen()); {
	case err != nil:
		return nil, err
	case job.Steps() == 0:
		return nil, errors.New("one network has no replicates for Slurm to take")
	case s.Path() == "":
		return nil, errors.New("the tasks on Slurm need a saved session")
	}
	if limit := cluster.ArrayLimit(); request.Tasks > limit {
		request.Tasks, notices = limit, []string{fmt.Sprintf("this site allows arrays of %d tasks, so that many share the work", limit)}
	}
	if request.Memory == "" { // with room for the program, the table as read, and the collector
		request.Memory = fmt.Sprintf("%.0fM", 300+(2*job.Memory(request.CPUs)+40*float64(job.Data.Table.Rows*len(job.Data.Columns)))/(1<<20))
	}
	return notices, s.setSubmission(id, &Submission{request, "edgewise-" + strings.ToLower(rand.Text()[:10])})
}

// CancelSlurm ends a run's job, if it has one.
func (s *Session) CancelSlurm(id int) error {
	run, _ := s.Find(id)
	if run.Slurm == nil {
		return nil
	}
	if err := cluster.Cancel(run.Slurm.Name); err != nil {
		return err
	}
	return s.setSubmission(id, nil)
}

// ForgetSlurm takes a run off Slurm without a word to it, as on a machine that cannot reach the cluster.
func (s *Session) ForgetSlurm(id int) error { return s.setSubmission(id, nil) }

// Queue is the last that was seen of the job being followed.
func (s *Session) Queue() cluster.Queue {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.queue
}

func (s *Session) setQueue(queue cluster.Queue) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.queue = queue
}

// follower sees a run's shards through Slurm.
type follower struct {
	*Session
	*merger
	run       Run
	job       *engine.Job
	ensembles engine.Ensembles

	doneBefore int // the steps at the last submission; −1 before any
	fruitless  int // submissions in a row that added none
	deaf       int // questions in a row that squeue did not answer
}

// follow merges as tasks write, and submits those that have work left whenever none is in the queue.
// It asks Slurm after 2 s and then ever less often, down to once a minute, and reads the files four times as often.
func (s *Session) follow(ctx context.Context, run Run, job *engine.Job, m *merger) error {
	const firstPause, longestPause = 2 * time.Second, time.Minute
	f := &follower{Session: s, merger: m, run: run, job: job, ensembles: job.Open(s.Ensemble), doneBefore: -1}
	defer s.setQueue(cluster.Queue{})
	for pause, tick := firstPause, 0; ; tick++ {
		if f.merge(); job.Done(f.ensembles) == job.Steps() {
			return s.setSubmission(run.ID, nil)
		}
		if errors.Is(context.Cause(ctx), ErrCancelled) {
			return cmp.Or(s.CancelSlurm(run.ID), ctx.Err())
		}
		if tick%4 == 0 && ctx.Err() == nil || tick == 0 && errors.Is(context.Cause(ctx), ErrDetached) {
			submitted, err := f.tend()
			if err != nil {
				return err
			}
			if pause = min(pause*5/4, longestPause); submitted {
				pause = firstPause
			}
		}
		select {
		case <-time.After(pause / 4):
		case <-ctx.Done():
			if !errors.Is(context.Cause(ctx), ErrCancelled) {
				return ctx.Err()
			}
		}
	}
}

// tend looks at the queue, and submits if it is empty.
func (f *follower) tend() (submitted bool, err error) {
	const mostFruitless, mostDeaf = 2, 10
	if err := cluster.Available(); err != nil {
		return false, fmt.Errorf("this run is on Slurm, but %w; --slurm 0 computes the rest here", err)
	}
	queue, err := cluster.Look(f.run.Slurm.Name)
	if f.deaf++; err != nil && f.deaf < mostDeaf { // a busy controller
		return false, nil
	} else if err != nil {
		return false, err
	}
	if f.deaf = 0; queue.Job != "" {
		f.setQueue(queue)
		return false, nil
	}
	f.merge() // what the last task wrote as it left
	numbers, done := f.job.ShardsLeft(f.ensembles, f.run.Slurm.Tasks), f.job.Done(f.ensembles)
	if f.fruitless++; done > f.doneBefore {
		f.fruitless, f.doneBefore = 0, done
	}
	switch {
	case len(numbers) == 0:
		return false, nil
	case f.fruitless == mostFruitless:
		err = f.failure(numbers[0])
	default:
		err = f.submit(numbers)
	}
	if err != nil {
		return false, errors.Join(err, f.setSubmission(f.run.ID, nil))
	}
	return true, nil
}

func (f *follower) submit(numbers []int) error {
	program, err := os.Executable()
	if err = cmp.Or(err, f.Save(), os.MkdirAll(f.folder, 0o777)); err != nil {
		return err
	}
	command := []string{program, "run", f.Path(), "--run", strconv.Itoa(f.run.ID)}
	id, err := cluster.Array{Request: f.run.Slurm.Request, Name: f.run.Slurm.Name, Numbers: numbers, Command: command, Folder: f.folder}.Submit()
	f.setQueue(cluster.Queue{Job: id, Waiting: len(numbers)})
	return err
}

func (f *follower) failure(number int) error {
	const shown = 12
	path := filepath.Join(f.folder, fmt.Sprintf("%d.log", number))
	text, _ := os.ReadFile(path)
	lines := strings.Split(cmp.Or(strings.TrimSpace(string(text)), "(nothing; can the nodes see this folder?)"), "\n")
	return fmt.Errorf("task %d ended twice without finishing a replicate; %s ends with:\n%s", number, path, strings.Join(lines[max(0, len(lines)-shown):], "\n"))
}
