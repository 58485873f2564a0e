package tui

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"edgewise/core/engine"
	"edgewise/display"
	"edgewise/sessions"
)

// runsTab is the session's history, newest first.
type runsTab struct {
	m      *model
	cursor cursor
}

func (t *runsTab) list() []sessions.Run {
	runs := slices.DeleteFunc(t.m.work.session.Runs(), func(run sessions.Run) bool {
		return t.m.filters[inRuns] != "" && !matches(run.Name+" "+display.Settings(run.Spec), t.m.filters[inRuns])
	})
	slices.Reverse(runs)
	t.cursor.step(0, len(runs))
	return runs
}

func (t *runsTab) filter(string) { t.cursor = cursor{} }

func (t *runsTab) current() sessions.Run {
	runs := t.list()
	return runs[t.cursor.at]
}

func (t *runsTab) state(run sessions.Run) string {
	switch at := slices.IndexFunc(t.m.work.queue, func(task *task) bool { return task.id == run.ID }); {
	case run.Slurm != nil:
		return "Slurm"
	case at == 0:
		return "running"
	case at > 0:
		return "queued"
	case run.Result == nil:
		return "not run"
	case run.Edited():
		return "edited"
	case run.Pending():
		return "partial"
	}
	return fmt.Sprint(run.Result.EdgeCount())
}

func (t *runsTab) view(_, height int) []string {
	runs, w := t.list(), t.m.work
	where := "not saved yet"
	if path := w.session.Path(); w.m.options.State.Holds(path) {
		where = "saved without a name; s gives it one"
	} else if path != "" {
		where = "saved in " + sessions.ShortPath(path)
	}
	lines := []string{faint(" " + display.Clean(where)), faint("   run boot  edges   stab. settings")}
	return append(lines, t.cursor.rows(len(runs), height-len(lines), func(i int) string {
		run := runs[i]
		mark, replicates, stability, name := " ", "", "", ""
		if run.ID == w.runID {
			mark = accent("●")
		}
		if count := run.Spec.Settings.Int("replicates"); count > 0 {
			replicates = fmt.Sprint(count)
		} else if run.Spec.Task == engine.Validate {
			replicates = "folds"
		}
		if r := run.Result; r != nil && r.Variability != nil && r.Variability.Stability != nil {
			stability = fmt.Sprintf("%.2f", *r.Variability.Stability)
		}
		if run.Name != "" {
			name = strong(display.Clean(run.Name)) + " "
		}
		return fmt.Sprintf("%s %-3d %-5s %-7s %-5s %s%s", mark, run.ID, replicates, t.state(run), stability, name, display.Settings(run.Spec))
	})...)
}

func (t *runsTab) detail() string {
	if len(t.list()) == 0 {
		return ""
	}
	run := t.current()
	text := strings.TrimSpace(run.Name + " " + display.Settings(run.Spec))
	if run.Result != nil {
		text += "\n" + display.Outcome(run.Result) + " · " + display.Duration(time.Duration(run.Seconds*float64(time.Second)))
	}
	return text
}

func (t *runsTab) move(_, down int) { t.cursor.step(down, len(t.list())) }

func (t *runsTab) click(_, y int) { t.cursor.at = max(0, t.cursor.top+y-2) }

func (t *runsTab) reopen() {
	run, w := t.current(), t.m.work
	w.glimpsed = glimpse{}
	if w.adopt(run.Spec); run.Result == nil {
		w.request(run.Spec)
		return
	}
	w.show(run.ID, run.Result)
	if t.m.showTab(inGraph); run.Result.Grid != nil {
		t.m.showTab(inSweep)
	} else if run.Result.Weighted() {
		t.m.showTab(inEdges)
	}
}

func (t *runsTab) compare() {
	run, w := t.current(), t.m.work
	if run.Result == nil || w.shown == nil || run.ID == w.runID {
		t.m.warn(errors.New("move to a finished run other than the one shown (●); C compares with a file"))
		return
	}
	t.m.showComparison(fmt.Sprintf("Run %d against run %d", w.runID, run.ID), w.shown.Network(), run.Result.Network())
}

func (t *runsTab) rename() {
	run, w := t.current(), t.m.work
	t.m.ask("name: ", run.Name, func(name string) error {
		w.session.Rename(run.ID, strings.TrimSpace(name))
		w.glimpsed = glimpse{}
		w.edited()
		return nil
	})
}

func (t *runsTab) remove() {
	run, w := t.current(), t.m.work
	if run.Slurm != nil {
		t.m.tell("This run has a job on Slurm; cancel that first.")
		return
	}
	t.m.ask(fmt.Sprintf("delete run %d? y and enter: ", run.ID), "", func(answer string) error {
		if !strings.HasPrefix(strings.ToLower(answer), "y") {
			return nil
		}
		w.queue = slices.DeleteFunc(w.queue, func(task *task) bool {
			if task.id == run.ID && task.cancel != nil {
				task.cancel(nil)
			}
			return task.id == run.ID
		})
		if w.session.Delete(run.ID); w.runID == run.ID {
			w.shown, w.runID = nil, 0
		}
		w.edited()
		w.advance()
		return nil
	})
}
