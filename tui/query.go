package tui

import (
	"context"
	"fmt"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"edgewise/core/engine"
	"edgewise/core/infer"
	network "edgewise/core/model"
	"edgewise/display"
)

const queryHeaderRows = 2

// queryTab shows every node's posterior beside its prior. It fits the network shown when it is first looked at.
type queryTab struct {
	m *model

	*fit                  // nil until there is one
	result *engine.Result // what was last fitted or begun, with these settings
	fitKey string
	askKey string
	cancel context.CancelFunc // not nil while it works

	answer *infer.Answer
	fault  error
	rows   []queryRow
	cursor cursor
}

// fit is a network with what holds before any evidence.
type fit struct {
	*infer.Network
	summary string
	notices []string
	prior   *infer.Answer
	widest  [2]int // of the names and the levels
}

type queryRow struct{ node, level int }

func (q *queryTab) settings() engine.Settings {
	return q.m.work.session.Query().With("seed", q.m.work.settings["seed"]).With("target", nil).With("joint", nil).With("explain", nil)
}

func estimatorOf(s engine.Settings) engine.Settings { return s.Only(engine.Fit.Offers) }

// fitter returns the slow work of fitting the result shown, or of reading the model file.
func (w *workspace) fitter(estimator engine.Settings) func(context.Context) (*engine.Fitted, error) {
	result, session := w.shown, w.session
	return func(ctx context.Context) (*engine.Fitted, error) {
		if w.isModel {
			return session.Model(ctx, nil, 1)
		}
		return w.dataset.FitResult(ctx, result, estimator, w.m.options.Workers)
	}
}

func newFit(ctx context.Context, fitter func(context.Context) (*engine.Fitted, error)) (*fit, error) {
	fitted, err := fitter(ctx)
	if err != nil {
		return nil, err
	}
	f := &fit{summary: fitted.Kind(), notices: fitted.Notices}
	if fitted.Rows > 0 {
		f.summary += " · " + display.Fitting(fitted)
	}
	if f.Network, err = infer.Compile(ctx, fitted.Model); err != nil {
		return nil, err
	}
	for _, n := range f.Nodes {
		f.widest[0] = max(f.widest[0], ansi.StringWidth(n.Name))
		for _, level := range append(slices.Clip(n.Levels), "mean") {
			f.widest[1] = max(f.widest[1], ansi.StringWidth(level))
		}
	}
	f.prior, err = engine.Ask(ctx, f.Network, nil)
	return f, err
}

// refresh starts the work that the tab's result or settings call for, and drops any before it.
func (q *queryTab) refresh() {
	w := q.m.work
	if q.m.tab != inQuery || w.shown == nil || len(w.queue) > 0 && q.fit != nil {
		return
	}
	settings := q.settings()
	fitKey, askKey, known := estimatorOf(settings).Key(), settings.Key(), q.fit
	if w.shown != q.result || fitKey != q.fitKey {
		known = nil
	} else if askKey == q.askKey || known == nil && q.cancel != nil {
		return
	}
	if q.cancel != nil {
		q.cancel()
	}
	ctx, cancel := context.WithCancel(w.ctx)
	fitter := w.fitter(estimatorOf(settings))
	q.result, q.fitKey, q.askKey, q.cancel, q.fit = w.shown, fitKey, askKey, cancel, known
	q.m.background(func() event {
		var answer *infer.Answer
		var err error
		if known == nil {
			known, err = newFit(ctx, fitter)
		}
		if err != nil {
			known = nil
		} else {
			answer, err = engine.Ask(ctx, known.Network, settings)
		}
		return func() {
			if ctx.Err() == nil {
				cancel()
				q.fit, q.answer, q.fault, q.cancel = known, answer, err, nil
				q.list()
			}
		}
	})
}

func (q *queryTab) filter(string) {
	q.cursor = cursor{}
	q.list()
}

func (q *queryTab) list() {
	q.rows = q.rows[:0]
	for v := 0; q.fit != nil && v < len(q.Nodes); v++ {
		for level := 0; matches(q.Nodes[v].Name, q.m.filters[inQuery]) && level < max(1, len(q.Nodes[v].Levels)); level++ {
			q.rows = append(q.rows, queryRow{v, level})
		}
	}
	q.cursor.step(0, len(q.rows))
}

func (q *queryTab) ready() bool { return q.fit != nil && len(q.rows) > 0 }

func (q *queryTab) node() *network.Node { return &q.Nodes[q.rows[q.cursor.at].node] }

// marks gives each node that has evidence the sign of its kind.
func (q *queryTab) marks() map[int]string {
	marks := map[int]string{}
	for i, kind := range engine.EvidenceKinds {
		for _, entry := range q.m.work.session.Query().List(kind) {
			if v, _, err := engine.SplitEvidence(q.Source, entry); err == nil {
				marks[v] = []string{"●", "»", "~", "~"}[i]
			}
		}
	}
	return marks
}

func (q *queryTab) view(width, height int) []string {
	if q.fit == nil && q.fault != nil && q.cancel == nil {
		return append([]string{""}, indent(styled(alarm, display.Wrap(q.fault.Error(), width-2)))...)
	} else if q.fit == nil {
		return []string{"", faint(" Fitting…")}
	}
	known, marks := display.Known(q.m.work.session.Query()), q.marks()
	top, shown := faint("No evidence yet: enter observes a level."), q.answer
	if known != "" {
		top = strong(known)
	}
	if q.fault != nil {
		top, shown = alarm("✗ ")+top, q.prior
	}
	names, levels := min(q.widest[0], width/4+2), min(q.widest[1], width/5)
	bar := min(max(width-names-levels-21, 0), 40)
	lines := []string{" " + top, faint(display.Fit("", names+levels+bar+6) + map[bool]string{true: "…", false: " "}[q.cancel != nil] + "  now   prior")}
	return append(lines, q.cursor.rows(len(q.rows), height-queryHeaderRows, func(i int) string {
		r := q.rows[i]
		n, now, before, name, mark := &q.Nodes[r.node], shown.Posteriors[r.node], q.prior.Posteriors[r.node], "", " "
		if r.level == 0 || i == q.cursor.top {
			name = display.Clean(n.Name)
		}
		if marks[r.node] != "" && (!n.Discrete() || now.Probabilities[r.level] > 0 && q.fault == nil) {
			mark = caution(marks[r.node])
		}
		start := strong(display.Fit(name, names)) + " " + mark + " "
		if !n.Discrete() {
			spread := func(p infer.Posterior) string { return fmt.Sprintf("%s sd %.3g", display.Mean(p, 4), p.SD) }
			text := map[bool]string{true: "rescaled "}[n.Rescaled()] + spread(now)
			if q.fault != nil {
				text = "?"
			}
			return start + display.Fit(text, max(levels+bar-1, 14, len(text))) + " " + faint(spread(before))
		}
		start += display.Fit(display.Clean(n.Levels[r.level]), levels) + " "
		if q.fault != nil {
			return start + display.Fit("", bar+6) + "? " + faint(" "+display.Probability(before.Probabilities[r.level]))
		}
		p, old := now.Probabilities[r.level], before.Probabilities[r.level]
		change := map[bool]string{true: "↑", false: "↓"}[p > old]
		if max(p-old, old-p) < 0.005 {
			change = " "
		}
		return start + accent(display.Bar(p, bar)) + fmt.Sprintf(" %6s%s", display.Probability(p), change) + faint(fmt.Sprintf(" %6s", display.Probability(old)))
	})...)
}

func (q *queryTab) detail() string {
	switch {
	case q.fault != nil && q.fit != nil:
		return "✗ " + q.fault.Error() + ". c clears the evidence."
	case !q.ready():
		return ""
	}
	text := display.Evidence(q.answer)
	if r := q.rows[q.cursor.at]; q.answer.Posteriors[r.node].Errors != nil {
		text += fmt.Sprintf(" · ±%.2g", q.answer.Posteriors[r.node].Errors[r.level])
	}
	return text + "\n" + append(slices.Clip(q.answer.Notices), q.summary)[0]
}

// move goes by rows, or across by nodes.
func (q *queryTab) move(across, down int) {
	if q.cursor.step(down, len(q.rows)); across == 0 || !q.ready() {
		return
	}
	q.cursor.step(across, len(q.rows))
	for q.rows[q.cursor.at].level > 0 && (across < 0 || q.cursor.at < len(q.rows)-1) {
		q.cursor.at += across
	}
}

func (q *queryTab) click(_, y int) {
	q.cursor.step(q.cursor.top+y-queryHeaderRows-q.cursor.at, len(q.rows))
}
