package tui

import (
	"context"
	"slices"
	"strings"

	"edgewise/core/engine"
	"edgewise/core/prepare"
)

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
		w.announce(job)
		w.preview(job)
	default: // so that a change of algorithm brings its own defaults
		w.settings = engine.Spec{Task: w.resampling(), Settings: w.settings}.Brief(prepared.Data).Settings
	}
}

// announce tells of knowledge that the algorithm leaves unused, or else of the last new notice that names a setting to try.
func (w *workspace) announce(job *engine.Job) {
	notices := slices.Clone(job.Notices)
	for _, p := range engine.Params {
		if err := job.Spec.Lacks(p); p.Group == engine.Knowing && w.settings.Has(p.Name) && err != nil {
			notices = append(notices, err.Error()+", so that setting is left out")
		}
	}
	fresh := slices.DeleteFunc(slices.Clone(notices), func(notice string) bool { return slices.Contains(w.announced, notice) })
	w.announced = notices
	for _, notice := range slices.Backward(fresh) {
		if advises := strings.Contains(notice, "--") || !slices.Contains(job.Notices, notice); advises && w.m.message == "" && w.touched.Load() {
			w.m.tell("i: %s", notice)
		}
	}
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
