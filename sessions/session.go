// Package sessions keeps runs in a TOML file, and their finished replicates in a journal beside it.
package sessions

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"edgewise/cluster"
	"edgewise/core/boot"
	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/examples"
)

// Run is one spec, and its result so far.
type Run struct {
	ID      int
	Name    string
	Spec    engine.Spec
	Result  *engine.Result // nil until there is one
	Seconds float64
	Slurm   *Submission // nil unless its replicates are there

	madeBy string // the key of the settings that gave Result
}

// Pending reports whether the run has work left.
func (r Run) Pending() bool { return r.Result == nil || !r.Result.Complete() || r.Edited() }

// Edited reports whether the settings were changed by hand after the result was made.
func (r Run) Edited() bool { return r.Result != nil && r.madeBy != resultKey(r.Spec) }

// resultKey leaves out the settings that a result can follow without learning again.
func resultKey(spec engine.Spec) string {
	if spec.Settings.Has("test-data") { // its folder may move
		spec = spec.With("test-data", filepath.Base(spec.Settings.Text("test-data")))
	}
	if spec.Task != engine.Sweep { // whose cells are counted at one threshold
		spec = spec.With("threshold", nil)
	}
	return spec.With("replicates", nil).Key()
}

// Session is the runs on one data file. Until it has a path it lives only in memory. Goroutines may share it.
type Session struct {
	DataPath string // absolute, or an example, or "-"

	saving    sync.Mutex // held across disk work, so that readers need not wait for it
	lock      sync.Mutex
	path      string
	sha256    string
	runs      []Run
	query     engine.Settings
	ensembles map[string]*boot.Ensemble
	journal   *journal // also the lock; nil without a path, or if frozen
	queue     cluster.Queue
	frozen    error
	onDisk    string // the file as last read or written
}

// New starts a session in memory.
func New(dataPath string) *Session {
	if dataPath != "-" && !strings.HasPrefix(dataPath, examples.Prefix) {
		dataPath = absolute(dataPath)
	}
	return &Session{DataPath: dataPath, ensembles: map[string]*boot.Ensemble{}}
}

// Path is the session's file, or "".
func (s *Session) Path() string {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.path
}

// Dataset is the session's data, by a short path.
func (s *Session) Dataset() *engine.Dataset { return &engine.Dataset{Path: ShortPath(s.DataPath)} }

// Stem is the data's name without folder or ending.
func (s *Session) Stem() string {
	name, _, _ := strings.Cut(strings.TrimPrefix(filepath.Base(s.DataPath), examples.Prefix), ".")
	return name
}

// Frozen says why the file will not be changed, or is nil.
func (s *Session) Frozen() error {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.frozen
}

// Runs lists the runs, oldest first.
func (s *Session) Runs() []Run {
	s.lock.Lock()
	defer s.lock.Unlock()
	return slices.Clone(s.runs)
}

// Find returns a run by its ID.
func (s *Session) Find(id int) (Run, bool) {
	for _, run := range s.Runs() {
		if run.ID == id {
			return run, true
		}
	}
	return Run{}, false
}

// Latest returns the newest result, or nil.
func (s *Session) Latest() *engine.Result {
	for _, run := range slices.Backward(s.Runs()) {
		if run.Result != nil {
			return run.Result
		}
	}
	return nil
}

// CheckData returns an error if the data file is missing, or is not the one that the runs were made from.
// A run whose test data have changed becomes pending.
func (s *Session) CheckData(ctx context.Context) error {
	sum, err := data.Checksum(ctx, s.DataPath)
	if err != nil {
		return fmt.Errorf("the session's data cannot be read (%w); put the file back, or correct its path in %s", err, s.Path())
	}
	for _, run := range s.Runs() {
		if path := run.Spec.Settings.Text("test-data"); path != "" && run.Result != nil && run.Result.Validation != nil {
			if now, _ := data.Checksum(ctx, path); now != run.Result.Validation.TestSHA256 {
				s.update(run.ID, func(run *Run) { run.madeBy = "" }) // so that it is pending again
			}
		}
	}
	return s.Bind(&data.Table{SHA256: sum})
}

// ErrOtherData means that a session's runs were made from other data.
var ErrOtherData = errors.New("has changed since the session's runs were made")

// Bind ties the session to a table's contents, or returns an error if it is tied to others.
func (s *Session) Bind(table *data.Table) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.sha256 != "" && s.sha256 != table.SHA256 {
		return fmt.Errorf("%s %w; restore it, or start a new session", s.DataPath, ErrOtherData)
	}
	s.sha256 = table.SHA256
	return nil
}

// Add puts a job at the end of the runs, and returns its run. A run that differs
// at most in its threshold, or in having fewer replicates, is taken over.
func (s *Session) Add(job *engine.Job) (Run, error) {
	if err := s.Bind(job.Source()); err != nil {
		return Run{}, err
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	run := Run{ID: s.nextID()}
	testData := job.Data.Table.Second
	if at := slices.IndexFunc(s.runs, func(old Run) bool {
		return resultKey(old.Spec) == resultKey(job.Spec) && old.Spec.Settings.Int("replicates") <= job.Spec.Settings.Int("replicates")
	}); at >= 0 {
		run = s.runs[at]
		s.runs = slices.Delete(s.runs, at, at+1)
	}
	if r := run.Result; testData != nil && r != nil && r.Validation != nil && r.Validation.TestSHA256 != testData.SHA256 {
		run.madeBy = ""
	}
	run.respecify(job.Spec)
	s.runs = append(s.runs, run)
	return run, nil
}

func (r *Run) respecify(spec engine.Spec) {
	if r.Spec = spec; r.Result != nil {
		r.Result = r.Result.Under(spec)
	}
}

func (s *Session) nextID() (id int) {
	for _, run := range s.runs {
		id = max(id, run.ID)
	}
	return id + 1
}

func (s *Session) update(id int, change func(*Run)) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if at := slices.IndexFunc(s.runs, func(run Run) bool { return run.ID == id }); at >= 0 {
		change(&s.runs[at])
	}
}

// Rename names a run.
func (s *Session) Rename(id int, name string) { s.update(id, func(run *Run) { run.Name = name }) }

// SetThreshold moves a run's threshold.
func (s *Session) SetThreshold(id int, threshold string) {
	s.update(id, func(run *Run) { run.respecify(run.Spec.With("threshold", threshold)) })
}

// Restore puts a run back as it was.
func (s *Session) Restore(old Run) { s.update(old.ID, func(run *Run) { *run = old }) }

// Delete forgets a run.
func (s *Session) Delete(id int) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.runs = slices.DeleteFunc(s.runs, func(run Run) bool { return run.ID == id })
}

// Ensemble returns the replicates so far under a key. New ones go to the journal.
func (s *Session) Ensemble(key string, nodes int) *boot.Ensemble {
	s.saving.Lock()
	defer s.saving.Unlock()
	if s.ensembles[key] == nil {
		s.ensembles[key] = boot.NewEnsemble(s.journal.read(key, nodes)...)
		s.ensembles[key].Record = func(r boot.Replicate) {
			s.lock.Lock()
			journal := s.journal
			s.lock.Unlock()
			journal.append(key, r)
		}
	}
	return s.ensembles[key]
}

// Execute finishes a run, with what its shards have done, and through Slurm if it is there.
// If the context ends first, the run keeps the replicates that finished.
func (s *Session) Execute(ctx context.Context, id int, job *engine.Job, workers int) (*engine.Result, error) {
	if err := s.Bind(job.Source()); err != nil {
		return nil, err
	}
	start := time.Now()
	if run, _ := s.Find(id); s.Path() != "" {
		shards := s.newMerger(job)
		if shards.merge(); run.Slurm != nil {
			if err := s.follow(ctx, run, job, shards); err != nil && !errors.Is(err, context.Canceled) {
				return nil, err
			}
		}
		defer s.clearShards()
	}
	result, err := job.Run(ctx, workers, job.Open(s.Ensemble))
	s.update(id, func(run *Run) {
		if result == nil || err != nil && run.Result != nil && !run.Edited() && run.Result.Replicates >= result.Replicates {
			return
		}
		spec := job.Spec
		if run.Spec.Settings.Has("threshold") { // it may have moved meanwhile
			spec = spec.With("threshold", run.Spec.Settings["threshold"])
		}
		run.Result, run.madeBy, run.Seconds = result, resultKey(spec), run.Seconds+time.Since(start).Seconds()
		run.respecify(spec)
	})
	return result, err
}
