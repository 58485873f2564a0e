package tui

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/core/graph"
	"edgewise/core/measures"
	"edgewise/display"
	"edgewise/sessions"
)

// openPalette offers every action, every algorithm and every setting.
func (m *model) openPalette() {
	var choices []choice
	for _, a := range m.actions {
		c := choice{label: a.name, note: a.key(), do: func() { m.perform(a) }}
		if a.area != everywhere {
			c.note += " in " + areaNames[a.area]
		}
		if why := a.obstacle(m); why != "" {
			c.note, c.dim = why, true
		}
		choices = append(choices, c)
	}
	for _, method := range engine.Methods {
		choices = append(choices, choice{label: "Use " + method.Name + ": " + method.Summary, do: func() { m.work.set("algorithm", method.Name) }})
	}
	for a, f := range map[area]*form{inDataset: m.dataset.form, inParameters: m.panes[inParameters].(*form)} {
		for at, p := range f.params() {
			choices = append(choices, choice{label: "Set " + p.Name + ": " + p.Help, note: areaNames[a], do: func() {
				m.focusOn(a)
				m.dataset.preparing, f.cursor.at = a == inDataset, at
				f.edit()
			}})
		}
	}
	m.pick(&picker{title: "Commands", help: "Type a few letters of what you want to do.", source: func(text string) []choice { return narrow(choices, text) }}, "", nil)
}

func helpRows(actions []action) (rows [][]string) {
	for _, a := range actions {
		rows = append(rows, []string{cmp.Or(strings.Join(a.keys, " "), "palette"), a.name})
	}
	return rows
}

func (m *model) showHelp() {
	local, global := helpRows(m.actionsIn(m.focus)), helpRows(m.actionsIn(everywhere))
	table := display.Table(slices.Concat(local, global))
	var lines []string
	if local != nil {
		lines = slices.Concat([]string{strong("In " + areaNames[m.focus])}, table[:len(local)], []string{""})
	}
	if m.focus == inGraph {
		lines = append(lines, "▼ a direction that the data identify; no arrowhead, one that they do not",
			"━ strength 0.85 or more  ─ 0.65 or more  ╌ less  ═ at the selected node", "Where edges have weights, ╌ is a negative one. Lines never join: ─│─ is a crossing.", "")
	}
	lines = slices.Concat(lines, []string{strong("Everywhere")}, table[len(local):])
	m.showLines("Keys", func(int) []string { return lines })
}

func (m *model) showNotices() {
	w := m.work
	var problems, notices []string
	if w.prepared != nil {
		problems, notices = w.prepared.Problems, w.prepared.Notices
	}
	if problems == nil && w.fault != nil {
		problems = []string{w.fault.Error()}
	}
	if err := w.session.Frozen(); err != nil {
		notices = append(slices.Clip(notices), err.Error())
	}
	if w.shown != nil {
		notices = slices.Concat(notices, slices.DeleteFunc(w.shown.AllNotices(), func(n string) bool { return slices.Contains(notices, n) }))
	}
	if m.query.fit != nil {
		notices = slices.Concat(notices, m.query.notices)
	}
	m.showLines("Notices", func(width int) (lines []string) {
		for _, problem := range problems {
			lines = append(lines, styled(alarm, display.Wrap("✗ "+problem+"\n", width))...)
		}
		for _, notice := range notices {
			lines = append(lines, display.Wrap("· "+notice+"\n", width)...)
		}
		if lines == nil {
			return []string{"There is nothing to report."}
		}
		return lines
	})
}

func (m *model) nudgeThreshold(direction float64) {
	const steps = 20
	next := (math.Round(m.work.shown.Threshold()*steps) + direction) / steps
	m.work.setThreshold(data.FormatNumber(min(max(next, 0), 1)))
}

func (m *model) askThreshold() {
	m.ask("threshold: ", "", func(text string) error {
		value, err := engine.MustParam("threshold").Parse(cmp.Or(text, "l1"))
		if err == nil {
			m.work.setThreshold(value.(string))
		}
		return err
	})
}

// command is the shell command of the result shown.
func (m *model) command() string {
	spec := m.work.shown.Spec
	if m.work.isModel {
		spec = engine.Spec{Task: engine.Query, Settings: m.work.session.Query()}
	} else if m.tab == inQuery && m.work.session.Path() != "" && m.work.shown == m.work.session.Latest() {
		return display.Command(sessions.ShortPath(m.work.session.Path()), engine.Spec{Task: engine.Query, Settings: m.work.session.Query()})
	}
	if m.work.prepared != nil && !m.work.stale() {
		spec = spec.Brief(m.work.prepared.Data)
	}
	return display.Command(sessions.ShortPath(m.work.session.DataPath), spec)
}

func (m *model) copyCommand() {
	m.start(tea.SetClipboard(display.Clean(m.command())))
	m.tell("Copied: %s", m.command())
}

// showComparison keeps the directions that interventions gave the result shown, which its equivalence class would forget.
func (m *model) showComparison(title string, g, reference graph.Named) {
	causal := m.work.shown.Spec.Settings.Has("interventions")
	m.background(func() event {
		c, other := measures.Compare(g, reference), measures.CompareAsGiven(g, reference)
		how := fmt.Sprintf("This compares equivalence classes; with the arcs as they are, the SHD is %d.", other.SHD())
		if causal {
			c, how = other, fmt.Sprintf("This compares the arcs as they are; between equivalence classes, the SHD is %d.", c.SHD())
		}
		rows := display.Table(display.Differences(c))
		return func() {
			m.showLines(title, func(width int) []string {
				lines := styled(strong, display.Wrap(display.Difference(c), width))
				if c.Unmatched != nil {
					lines = append(lines, styled(caution, display.Wrap("Only one of the graphs names "+data.List(c.Unmatched), width))...)
				}
				return slices.Concat(lines, styled(faint, display.Wrap(how+" Extra edges are only in the first, and missing ones only in the second.\n", width)), rows)
			})
		}
	})
}
