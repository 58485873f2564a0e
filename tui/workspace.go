package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"edgewise/core/engine"
	"edgewise/core/prepare"
	"edgewise/formats"
	"edgewise/sessions"
)

const (
	saveDelay = 400 * time.Millisecond // gathers a burst of changes into one save
	stopWait  = 2 * time.Second        // for cancelled runs to hand in their replicates
)

// workspace is the work on one data file: the form's settings, the runs, and the result in view.
type workspace struct {
	m       *model
	ctx     context.Context
	stop    context.CancelFunc
	dataset *engine.Dataset
	session *sessions.Session
	isModel bool // the file is a model, and not data

	settings engine.Settings    // as the user gave them, also those of other algorithms
	prepared *prepare.Prepared  // nil until the data are read
	fault    error              // why the settings cannot run
	checking context.CancelFunc // not nil while the data are read and the settings checked

	reading     context.Context // ends only when the user cancels
	stopReading context.CancelFunc

	queue []*task // the first is running
	shown *engine.Result
	runID int // of the result shown

	running  sync.WaitGroup
	saving   sync.Mutex
	saveTo   string // a name to give the session once its data are read
	saveDue  bool
	touched  atomic.Bool // the user has done something worth saving
	glimpsed glimpse
}

func openSession(path string) (*sessions.Session, error) {
	if sessions.Is(path) {
		return sessions.Open(path)
	}
	return sessions.New(path), nil
}

// enter leaves the work in hand, which saves itself, for a session.
func (m *model) enter(session *sessions.Session, settings engine.Settings) {
	old, closed := m.work, make(chan error, 1)
	if old != nil {
		m.closing.Go(func() { closed <- old.close() })
	}
	w := &workspace{m: m, dataset: session.Dataset(), session: session, settings: settings, isModel: formats.IsModel(session.DataPath)}
	w.settings = w.dataset.WithRoles(settings)
	w.ctx, w.stop = context.WithCancel(m.ctx)
	m.work = w
	m.resetPanes()
	if old != nil {
		m.background(func() event {
			err := <-closed
			return func() { m.warn(err) }
		})
	}
	runs := session.Runs()
	if w.isModel {
		w.openModel()
		return
	} else if len(runs) == 0 {
		w.check(true)
		return
	}
	latest := runs[len(runs)-1]
	for _, run := range runs {
		if run.Result != nil {
			w.show(run.ID, run.Result)
		}
	}
	w.adopt(latest.Spec)
	m.background(func() event {
		m.options.State.Remember(session.Path())
		err := errors.Join(session.Frozen(), session.CheckData(w.ctx))
		return func() {
			for _, run := range runs {
				if run.Slurm != nil && err == nil {
					w.request(run.Spec)
					m.tell("Following this session's job on Slurm. Esc cancels it, and quitting leaves it running.")
				}
			}
			if m.warn(err); m.message == "" && slices.ContainsFunc(session.Runs(), sessions.Run.Pending) {
				m.tell("This session has unfinished runs. Press u to finish them.")
			}
		}
	})
}

// openModel shows a model file's graph as the result.
func (w *workspace) openModel() {
	session := w.session
	w.m.showTab(inQuery)
	w.m.background(func() event {
		result, _, err := sessions.ReadResult(w.ctx, session.DataPath)
		return func() {
			if w.fault = err; err == nil {
				w.show(0, result)
			}
			if w.saveTo != "" {
				w.saveAs(w.saveTo)
			}
		}
	})
}

// close stops the runs, and saves them as they stand.
func (w *workspace) close() error {
	w.stop()
	stopped := make(chan struct{})
	go func() {
		w.running.Wait()
		close(stopped)
	}()
	select {
	case <-stopped:
	case <-time.After(stopWait):
	}
	defer w.session.Close()
	return w.save(w.session)
}

// save may be called from any goroutine.
func (w *workspace) save(session *sessions.Session) error {
	w.saving.Lock()
	defer w.saving.Unlock()
	if !w.touched.Load() {
		return nil
	}
	if err := w.m.options.State.Autosave(session); err != nil {
		return fmt.Errorf("the session is not saved: %w", err)
	}
	return nil
}

// edited saves soon.
func (w *workspace) edited() {
	if w.touched.Store(true); w.saveDue {
		return
	}
	w.saveDue = true
	w.m.after(saveDelay, func() {
		session := w.session
		w.saveDue = false
		w.m.background(func() event {
			err := w.save(session)
			return func() { w.m.warn(err) }
		})
	})
}

func (w *workspace) saveAs(path string) {
	session, prepared := w.session, w.prepared
	w.m.background(func() event {
		w.saving.Lock()
		defer w.saving.Unlock()
		if prepared != nil {
			_ = session.Bind(cmp.Or(prepared.Table.First, prepared.Table)) // saving a session whose data have changed does no harm
		}
		err := w.m.options.State.SaveAs(session, path)
		return func() {
			if w.m.warn(err); err == nil {
				w.touched.Store(true)
				w.m.tell("Saved to %s, where all further work is kept too.", path)
			}
		}
	})
}

// spec is the form's settings for a task, without those that play no part in it.
func (w *workspace) spec(task engine.Task) engine.Spec {
	spec := engine.Spec{Task: task, Settings: w.settings}
	users := []engine.Spec{spec}
	if cells, err := spec.Grid(); task == engine.Sweep && err == nil {
		users = cells
	}
	used := func(p *engine.Param) bool {
		return task.Offers(p) && (p.Group == engine.Sweeping || slices.ContainsFunc(users, func(user engine.Spec) bool { return user.Lacks(p) == nil }))
	}
	spec.Settings = w.settings.Only(used)
	for _, p := range engine.Params {
		if spec.Settings.Varying(p.Name) != "" && !used(p) {
			spec.Settings = spec.Settings.Vary(p.Name, "")
		} else if spec.Settings.Varying(p.Name) != "" {
			spec = spec.With(p.Name, nil)
		}
	}
	return spec
}

// resolved fills in the defaults, once the data are known.
func (w *workspace) resolved(task engine.Task) engine.Spec { return w.resolve(w.spec(task)) }

func (w *workspace) resolve(spec engine.Spec) engine.Spec {
	if w.prepared == nil {
		return spec
	}
	return spec.Resolve(w.prepared.Data)
}

// stale reports whether the form would give another result than the one shown.
func (w *workspace) stale() bool {
	if w.prepared == nil {
		return false
	}
	key := func(spec engine.Spec) string { return spec.With("replicates", nil).With("threshold", nil).Key() }
	return key(w.shown.Spec) != key(w.resolved(w.shown.Spec.Task))
}

// set changes settings, given as names and values in turn, and learns again if that is quick.
func (w *workspace) set(changes ...any) {
	for pair := range slices.Chunk(changes, 2) {
		w.settings = w.settings.With(pair[0].(string), pair[1]).Vary(pair[0].(string), "")
	}
	w.touched.Store(true)
	switch changes[0] {
	case "replicates", "folds", "repeats", "target", "test-data":
	case "threshold":
		w.setThreshold(w.resolved(engine.Boot).Settings.Text("threshold"))
	case "score":
		w.settings = w.settings.With("penalty", nil).With("iss", nil).With("gamma", nil)
		fallthrough
	default:
		w.check(true)
	}
}

// vary sweeps a parameter over a list or a range.
func (w *workspace) vary(name, text string) {
	w.settings = w.settings.Vary(name, text)
	w.touched.Store(true)
	w.check(true)
}

// adopt puts a run's settings in the form.
func (w *workspace) adopt(spec engine.Spec) {
	w.settings = spec.Settings
	w.check(false)
}

// check reads and prepares the data, and checks the settings against them.
func (w *workspace) check(relearn bool) {
	if w.dropPreview(); w.isModel {
		return
	}
	if w.checking != nil {
		w.checking()
	}
	ctx, cancel := context.WithCancel(w.ctx)
	w.checking = cancel
	spec, reading := w.spec(w.previewTask()), w.readingContext()
	w.m.background(func() event {
		// Reading goes on past a change of settings, which would mostly have to read the same again.
		_, err := w.dataset.Table(reading, spec.Settings)
		var prepared *prepare.Prepared
		var job *engine.Job
		if err == nil {
			if prepared, err = w.dataset.Prepare(ctx, spec.Settings); err == nil {
				prepared.Summarise()
				job, err = w.dataset.Plan(ctx, spec)
			}
		}
		return func() {
			if ctx.Err() == nil {
				cancel()
				w.checked(prepared, job, err, relearn)
			}
		}
	})
}

func (w *workspace) readingContext() context.Context {
	if w.reading == nil || w.reading.Err() != nil {
		w.reading, w.stopReading = context.WithCancel(w.ctx)
	}
	return w.reading
}

func (w *workspace) checked(prepared *prepare.Prepared, job *engine.Job, err error, relearn bool) {
	if w.checking, w.fault = nil, err; prepared != nil && prepared != w.prepared {
		w.prepared = prepared
		w.m.dataset.load()
	}
	if w.saveTo != "" && prepared != nil {
		w.saveAs(w.saveTo)
		w.saveTo = ""
	}
	switch {
	case relearn && prepared != nil && prepared.Data.Rows < len(prepared.Names) && prepared.AllNumbers() && !w.settings.Has("algorithm") && !w.settings.Has("vary"):
		w.settings = w.settings.With("algorithm", map[bool]string{true: "var-shrink", false: "shrink"}[prepared.Slices != nil])
		w.m.tell("There are more variables than rows, so this starts on %s.", w.settings["algorithm"])
		w.check(true)
	case err != nil && w.shown != nil && w.m.message == "":
		w.m.warn(err)
	case err != nil:
	case relearn:
		w.preview(job)
	default: // so that a change of algorithm brings its own defaults
		w.settings = engine.Spec{Task: w.resampling(), Settings: w.settings}.Brief(prepared.Data).Settings
	}
}

func (w *workspace) show(id int, result *engine.Result) {
	w.shown, w.runID = result, id
	w.m.edges.load()
	w.m.graph.load()
}

func (w *workspace) setThreshold(threshold string) {
	if w.settings = w.settings.With("threshold", threshold); w.shown == nil || !w.shown.Weighted() {
		return
	}
	if w.shown.Grid != nil || threshold == "noise" && w.shown.Noise == nil { // these need more than the strengths
		w.request(w.shown.Spec.With("threshold", threshold))
		return
	}
	w.session.SetThreshold(w.runID, threshold)
	w.shown = w.shown.Under(w.shown.Spec.With("threshold", threshold))
	w.m.graph.load()
	w.edited()
}
