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

	settings  engine.Settings    // as the user gave them, also those of other algorithms
	prepared  *prepare.Prepared  // nil until the data are read
	fault     error              // why the settings cannot run
	announced []string           // the notices of the latest settings
	checking  context.CancelFunc // not nil while the data are read and the settings checked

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

func (w *workspace) show(id int, result *engine.Result) {
	w.shown, w.runID = result, id
	w.m.edges.load()
	w.m.graph.load()
}
