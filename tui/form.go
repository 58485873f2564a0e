package tui

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"edgewise/core/citest"
	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/core/prepare"
	"edgewise/core/score"
	"edgewise/display"
	"edgewise/sessions"
)

// form edits the parameters of some groups. It is built from the engine's table.
type form struct {
	m      *model
	groups []engine.Group
	cursor cursor
}

func newParametersPane(m *model) *form {
	return &form{m: m, groups: []engine.Group{engine.Learning, engine.Resampling, engine.Running, engine.Knowing}}
}

func (f *form) params() (params []*engine.Param) {
	spec := f.m.work.resolved(engine.Boot)
	for _, group := range f.groups {
		for _, p := range engine.Params {
			if p.Group == group && p.Name != "algorithm" && spec.Lacks(p) == nil {
				params = append(params, p)
			}
		}
	}
	return params
}

func (f *form) current() *engine.Param {
	params := f.params()
	f.cursor.step(0, len(params))
	return params[f.cursor.at]
}

func (f *form) view(width, height int) []string {
	const nameWidth = 13
	w, params := f.m.work, f.params()
	resolved := w.resolved(engine.Boot).Settings
	return f.cursor.rows(len(params), height, func(i int) string {
		p := params[i]
		name, value := display.Fit(p.Name, nameWidth), display.Clean(engine.Format(resolved[p.Name]))
		switch field := f.m.field; {
		case field != nil && field.owner == f && i == f.cursor.at && field.fault != nil:
			return alarm(display.Fit(p.Name, nameWidth-1)+"✗") + field.view(width-nameWidth-1)
		case field != nil && field.owner == f && i == f.cursor.at:
			return name + field.view(width-nameWidth-1)
		case value == "":
			return name + faint(cmp.Or(engine.MethodOf(w.settings).Usual(p), "none"))
		case w.settings.Has(p.Name):
			return name + strong(value)
		}
		return name + value
	})
}

func (f *form) detail() string {
	p, settings := f.current(), f.m.work.resolved(engine.Boot).Settings
	text := p.Name + ": " + p.Help + ". "
	switch {
	case settings.Has(p.Name) && meaning(p, settings.Text(p.Name)) != "":
		text += settings.Text(p.Name) + " is " + meaning(p, settings.Text(p.Name)) + ". ← → change it."
	case p.Type == engine.List:
		text += "Entries are " + p.Range() + "."
	default:
		text += fmt.Sprintf("Takes %s. Default: %s.", p.Range(), engine.MethodOf(settings).Usual(p))
	}
	return text
}

func (f *form) click(_, y int) { f.cursor.at = f.cursor.top + y }

func (f *form) move(across, down int) {
	if f.cursor.step(down, len(f.params())); across == 0 {
		return
	}
	p, w := f.current(), f.m.work
	value := w.resolved(engine.Boot).Settings[p.Name]
	switch p.Type {
	case engine.Switch:
		w.set(p.Name, map[bool]any{false: true}[value == true])
	case engine.Choice:
		values := f.choices(p)
		w.set(p.Name, values[(max(slices.Index(values, value), 0)+across+len(values))%len(values)])
	case engine.Whole, engine.Number, engine.Level:
		if next := stepNumber(p, value, float64(across)); next != value {
			w.set(p.Name, next)
		}
	}
}

// unsuited says why a score or test does not fit the data.
func (f *form) unsuited(p *engine.Param, name string) error {
	prepared := f.m.work.prepared
	if prepared == nil || p.Name != "score" && p.Name != "test" {
		return nil
	}
	return engine.Suits(p.Name, name, prepared)
}

func (f *form) choices(p *engine.Param) (values []any) {
	if p.Default == nil && p.Name != "test" {
		values = append(values, nil)
	}
	for _, name := range p.Choices {
		if f.unsuited(p, name) == nil {
			values = append(values, name)
		}
	}
	return values
}

// stepNumber gives the next value worth trying. Above the last, a parameter that may be unset is.
func stepNumber(p *engine.Param, value any, direction float64) any {
	now, err := strconv.ParseFloat(engine.Format(value), 64)
	steps := p.Steps
	switch {
	case p.Type == engine.Level && err != nil:
		now = 0.5
	case value == nil && p.Unset == "none":
		now = 0
	case value == nil && steps == nil:
		now = 6
	case value == nil:
		now = p.Max
	}
	if steps == nil {
		steps = []float64{now - 1, now + 1}
	}
	if direction < 0 {
		steps = slices.Clone(steps)
		slices.Reverse(steps)
	}
	at := slices.IndexFunc(steps, func(step float64) bool { return (step-now)*direction > 0 })
	if at < 0 || value == nil && direction > 0 && now > 0 {
		return value
	}
	if next, err := p.Parse(data.FormatNumber(steps[at])); err == nil {
		return next
	}
	return value
}

func (f *form) reset() { f.m.work.set(f.current().Name, nil) }

func (f *form) edit() {
	p, m := f.current(), f.m
	switch p.Type {
	case engine.Switch:
		f.move(1, 0)
	case engine.List:
		f.editList(p)
	case engine.Choice:
		f.pickChoice(p)
	default:
		parse := func(text string) (any, error) {
			if strings.TrimSpace(text) == "" {
				return nil, nil
			}
			return p.Parse(text)
		}
		m.ask("", "", func(text string) error {
			value, err := parse(text)
			if err == nil {
				m.work.set(p.Name, value)
			}
			return err
		})
		field := m.field
		field.owner, field.changed = f, func(text string) { _, field.fault = parse(text) }
	}
}

func (f *form) pickChoice(p *engine.Param) {
	var choices []choice
	for _, name := range p.Choices {
		c := choice{label: name, note: meaning(p, name), do: func() { f.m.work.set(p.Name, name) }}
		if err := f.unsuited(p, name); err != nil {
			c.dim, c.do = true, func() { f.m.warn(err) }
			c.note, _, _ = strings.Cut(err.Error(), ";")
		}
		choices = append(choices, c)
	}
	choices = append(choices, choice{label: "(default)", do: f.reset})
	f.m.pick(&picker{title: p.Name, help: p.Help, source: func(text string) []choice { return narrow(choices, text) }}, "", nil)
}

// meaning describes a score or a test.
func meaning(p *engine.Param, name string) string {
	switch p.Name {
	case "score":
		return score.Find(name).Summary
	case "test":
		return citest.Find(name).Summary
	}
	return ""
}

// lastName matches the name being typed at the end of an entry.
var lastName = regexp.MustCompile(`^(.*(?:->|--|<-|[,;<=]) *)?(.*)$`)

// editList adds and removes a list's entries, and completes names.
func (f *form) editList(p *engine.Param) {
	m, w := f.m, f.m.work
	source := func(text string) (choices []choice) {
		entries, parts := w.settings.List(p.Name), lastName.FindStringSubmatch(text)
		for i := 0; text == "" && i < len(entries); i++ {
			choices = append(choices, choice{label: entries[i], note: "enter removes it", do: func() {
				w.set(p.Name, slices.Delete(slices.Clone(entries), i, i+1))
				f.editList(p)
			}})
		}
		var names []string
		if p.Name == "transform" {
			names = prepare.Transforms
		}
		if w.prepared != nil && p.Name != "na" {
			names = slices.Concat(names, w.prepared.ColumnNames())
		}
		for _, name := range names {
			if len(choices) < len(entries)+200 && strings.HasPrefix(strings.ToLower(name), strings.ToLower(parts[2])) {
				choices = append(choices, choice{label: name, completion: parts[1] + name, dim: true})
			}
		}
		return choices
	}
	editor := &picker{title: p.Name, help: p.Help + ". Type " + p.Range() + ", then enter.", source: source, typed: true}
	m.pick(editor, "", func(text string) error {
		if strings.TrimSpace(text) != "" {
			f.addEntry(editor, p, text)
		}
		return nil
	})
	editor.field.stays = true
}

// addEntry keeps an entry only if the settings can still run with it.
func (f *form) addEntry(editor *picker, p *engine.Param, text string) {
	m, w := f.m, f.m.work
	spec, before := w.spec(engine.Learn), w.fault
	m.background(func() event {
		entries, err := sessions.ReadEntries(w.ctx, p, []string{expandHome(text)})
		entries = slices.Concat(spec.Settings.List(p.Name), entries)
		if err == nil && before == nil && p.Group != engine.Reading {
			_, err = w.dataset.Plan(w.ctx, spec.With(p.Name, entries))
		}
		return func() {
			if editor.field.fault = err; err != nil {
				if m.overlay != editor {
					m.warn(err)
				}
				return
			}
			w.set(p.Name, entries)
			editor.field.setText(strings.TrimPrefix(editor.field.text(), text))
			editor.refresh(editor.field.text())
		}
	})
}
