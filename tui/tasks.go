package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"edgewise/cluster"
	"edgewise/core/engine"
	"edgewise/display"
	"edgewise/sessions"
)

const (
	tickEvery     = 100 * time.Millisecond
	snapshotEvery = 300 * time.Millisecond // slower than progress, as it redraws much more
	previewLimit  = 5 * time.Second        // a run that nobody asked for gives up after this
	quickBoot     = 2.0                    // seconds; a bootstrap this quick follows the form
	glance        = time.Second            // a preview replaced sooner is not worth a place in the history
)

// task is a run in the queue.
type task struct {
	id      int
	job     *engine.Job
	preview bool         // started by a change of settings, and not by a key
	earlier sessions.Run // its run as it was; with no ID if the run is new

	slurm        *cluster.Request        // nil to compute here
	cancel       context.CancelCauseFunc // nil until it starts
	ensembles    engine.Ensembles        // nil until the journal is read
	started      time.Time
	done, before int // replicates
	nextSnapshot time.Time
}

// glimpse is the latest preview that was new to the session.
type glimpse struct {
	id   int
	when time.Time
}

func (w *workspace) busy() bool { return len(w.queue) > 0 || w.checking != nil }

func (w *workspace) progress() string {
	switch {
	case len(w.queue) == 0 && w.checking != nil:
		return "reading…"
	case len(w.queue) == 0:
		return ""
	}
	t := w.queue[0]
	text := "learning…"
	if elapsed := time.Since(t.started); t.job.Steps() > 0 || elapsed > time.Second {
		text = display.Progress(t.done, t.job.Steps(), t.before, elapsed)
	}
	if queue := w.session.Queue(); queue.Job != "" {
		text += fmt.Sprintf(" · Slurm %d/%d running", queue.Running, queue.Running+queue.Waiting)
	}
	if len(w.queue) > 1 {
		text += fmt.Sprintf(" · %d queued", len(w.queue)-1)
	}
	return text
}

// resampling is what b runs: a sweep if any parameter varies.
func (w *workspace) resampling() engine.Task {
	if w.spec(engine.Sweep).Settings.Has("vary") {
		return engine.Sweep
	}
	return engine.Boot
}

func (w *workspace) previewTask() engine.Task {
	if w.resampling() == engine.Sweep {
		return engine.Sweep
	}
	if run, found := w.session.Find(w.runID); found && run.Spec.Task == engine.Boot && !run.Pending() && run.Seconds < quickBoot {
		return engine.Boot
	}
	return engine.Learn
}

// preview runs a job unasked, unless the user's own runs are under way.
func (w *workspace) preview(job *engine.Job) {
	if len(w.queue) > 0 {
		return
	}
	if job.Spec.Task == engine.Sweep && (w.shown == nil || w.shown.Grid == nil) {
		w.m.setTab(inSweep)
	}
	earlier := w.glimpsed
	if id := w.enqueue(&task{job: job, preview: true}); id != earlier.id && time.Since(earlier.when) < glance {
		w.session.Delete(earlier.id)
	}
}

func (w *workspace) dropPreview() {
	if len(w.queue) > 0 && w.queue[0].preview {
		w.drop()
	}
}

// request queues a run that the user asked for.
func (w *workspace) request(spec engine.Spec) { w.requestOn(spec, nil) }

func (w *workspace) requestOn(spec engine.Spec, slurm *cluster.Request) {
	w.touched.Store(true)
	w.glimpsed = glimpse{}
	reading := w.readingContext()
	w.m.background(func() event {
		job, err := w.dataset.Plan(reading, spec)
		return func() {
			if reading.Err() != nil {
				return
			}
			if w.m.warn(err); err == nil {
				w.dropPreview()
				w.enqueue(&task{job: job, slurm: slurm})
			}
		}
	})
}

// enqueue returns the run's ID.
func (w *workspace) enqueue(t *task) int {
	job, runs := t.job, w.session.Runs()
	run, err := w.session.Add(job)
	if errors.Is(err, sessions.ErrOtherData) {
		old := w.session
		w.m.closing.Go(func() { _ = w.save(old); old.Close() }) // its results are on disk already
		w.session, runs = sessions.New(old.DataPath), nil
		w.m.tell("The data have changed since that session was made, so this is a new one.")
		run, err = w.session.Add(job)
	}
	switch {
	case err != nil:
		w.m.warn(err)
	case !run.Pending():
		w.show(run.ID, run.Result)
	case !slices.ContainsFunc(w.queue, func(other *task) bool { return other.id == run.ID && other.job.Steps() == job.Steps() }):
		t.id, t.preview = run.ID, t.preview && run.Slurm == nil // so that it is never dropped unasked
		if at := slices.IndexFunc(runs, func(old sessions.Run) bool { return old.ID == run.ID }); at >= 0 {
			t.earlier = runs[at]
		}
		w.queue = append(w.queue, t)
		w.advance()
	}
	if w.touched.Load() {
		w.edited()
	}
	return run.ID
}

// advance starts the first task, if it is waiting.
func (w *workspace) advance() {
	if len(w.queue) == 0 || w.queue[0].cancel != nil {
		return
	}
	t, session := w.queue[0], w.session
	ctx, cancel := context.WithCancelCause(w.ctx)
	t.cancel, t.started = cancel, time.Now()
	ready, finished := make(chan engine.Ensembles, 1), make(chan error, 1)
	w.running.Go(func() {
		if !t.preview {
			_ = w.save(session) // opens the journal; a failure is reported by the save that is due
		}
		ready <- t.job.Open(session.Ensemble)
		var err error
		if t.slurm != nil {
			_, err = session.UseSlurm(t.id, t.job, *t.slurm)
		}
		if err == nil {
			_, err = session.Execute(ctx, t.id, t.job, w.m.options.Workers)
		}
		finished <- err
	})
	w.m.background(func() event {
		ensembles := <-ready
		before := t.job.Done(ensembles)
		return func() { t.ensembles, t.before, t.done = ensembles, before, before }
	})
	w.m.background(func() event {
		err := <-finished
		return func() { w.finish(t, err) }
	})
	w.m.after(tickEvery, func() { w.tick(t) })
}

func (w *workspace) isRunning(t *task) bool { return len(w.queue) > 0 && w.queue[0] == t }

// tick polls a running task. When none runs, nothing ticks.
func (w *workspace) tick(t *task) {
	if !w.isRunning(t) {
		return
	}
	if t.preview && time.Since(t.started) > previewLimit {
		w.drop()
		w.m.tell("This takes a while, so it waits for you: r learns one network, and b runs it all.")
		return
	}
	w.m.after(tickEvery, func() { w.tick(t) })
	if t.ensembles == nil {
		return
	}
	last := t.done
	if t.done = t.job.Done(t.ensembles); t.done == last || time.Now().Before(t.nextSnapshot) {
		return
	}
	t.nextSnapshot = time.Now().Add(time.Hour)
	w.m.background(func() event {
		start := time.Now()
		result, err := t.job.Summarise(w.ctx, t.ensembles, 0)
		return func() {
			// However large the ensemble, looking at it takes a tenth of one core at most.
			t.nextSnapshot = time.Now().Add(max(snapshotEvery, 10*time.Since(start)))
			if run, found := w.session.Find(t.id); err == nil && found && w.isRunning(t) {
				w.show(t.id, result.Under(result.Spec.With("threshold", run.Spec.Settings["threshold"])))
			}
		}
	})
}

// finish shows what a task achieved. One that was dropped has left the queue already.
func (w *workspace) finish(t *task, err error) {
	t.cancel(nil)
	current := w.isRunning(t)
	if current {
		w.queue = w.queue[1:]
		w.m.warn(err)
	}
	if current && err != nil && strings.Contains(err.Error(), "\n") { // as with a task's log
		w.m.showLines("The run failed", func(width int) []string { return display.Wrap(err.Error(), width) })
	}
	run, found := w.session.Find(t.id)
	requeued := slices.ContainsFunc(w.queue, func(other *task) bool { return other.id == t.id })
	switch {
	case !found || requeued || run.Slurm != nil:
	case t.earlier.ID == 0 && (run.Result == nil || t.preview && !current):
		w.session.Delete(t.id)
	case !current && !t.earlier.Pending() && run.Result != nil && run.Result.Replicates == t.earlier.Result.Replicates: // it got no further
		if w.session.Restore(t.earlier); w.runID == t.id {
			w.settings = w.settings.With("threshold", t.earlier.Spec.Settings["threshold"])
			w.show(t.id, t.earlier.Result)
		}
	case run.Result != nil && (current || w.runID == t.id):
		if w.show(t.id, run.Result); t.preview && t.earlier.ID == 0 {
			w.glimpsed = glimpse{t.id, time.Now()}
		}
		if run.Result.Grid != nil && current {
			w.m.sweep.selected = run.Result.Grid.Recommended
		} else if run.Spec.Task == engine.Validate && err == nil {
			w.m.tell("%s", display.Outcome(run.Result)) // the header has no room for all of it
		}
	}
	if w.touched.Load() {
		w.edited()
	}
	w.advance()
}

// drop cancels the running task without waiting for it.
func (w *workspace) drop() {
	w.queue[0].cancel(sessions.ErrCancelled)
	w.queue = w.queue[1:]
	w.advance()
}

// cancel stops the running task, or else the reading.
func (w *workspace) cancel() {
	if len(w.queue) > 0 {
		if w.m.tell("Cancelled."); w.queue[0].done > 0 {
			w.m.tell("Cancelled. The replicates that finished are kept, and asking again goes on from there.")
		}
		w.drop()
		return
	}
	w.checking()
	w.stopReading()
	if w.checking = nil; w.prepared == nil {
		w.fault = errors.New("reading was cancelled; r starts again")
	}
}

func (w *workspace) run(task engine.Task) {
	if w.prepared == nil && w.checking == nil {
		w.check(false)
	}
	if w.request(w.spec(task)); task == engine.Sweep {
		w.m.setTab(inSweep)
	} else if task == engine.Boot && (!w.m.tabChosen || w.m.tab == inSweep) {
		w.m.setTab(inEdges)
	}
}

// extend adds, to the bootstrap shown, as many replicates as the form asks for.
func (w *workspace) extend() {
	more := w.resolved(engine.Boot).Settings.Int("replicates")
	total := min(w.shown.Spec.Settings.Int("replicates")+more, int(engine.MustParam("replicates").Max))
	w.request(w.shown.Spec.With("replicates", total))
}

func (w *workspace) resume() {
	for _, run := range w.session.Runs() {
		if run.Pending() {
			w.request(run.Spec)
		}
	}
}
