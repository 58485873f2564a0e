package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"edgewise/core/citest"
	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/core/infer"
	"edgewise/core/score"
	"edgewise/display"
)

// form edits the parameters of some groups. It is built from the engine's table.
type form struct {
	m      *model
	groups []engine.Group
	cursor cursor
}

func newParametersPane(m *model) *form {
	return &form{m: m, groups: []engine.Group{engine.Learning, engine.Resampling, engine.Running, engine.Knowing, engine.Sweeping, engine.Measuring, engine.Validating}}
}

// specs are what the form's settings can run: the cells of the sweep, or else the bootstrap, and the validation.
func (f *form) specs() []engine.Spec {
	w := f.m.work
	specs := []engine.Spec{w.spec(engine.Boot)}
	if sweep := w.spec(engine.Sweep); sweep.Settings.Has("vary") {
		specs, _ = sweep.Grid() // a fault shows as the workspace's
		specs = slices.CompactFunc(specs, func(a, b engine.Spec) bool {
			return a.Settings["algorithm"] == b.Settings["algorithm"] && a.Settings["score"] == b.Settings["score"]
		})
		specs = append(specs[:min(len(specs), 30)], engine.Spec{Task: engine.Sweep, Settings: sweep.Settings.In(engine.Sweeping)})
	}
	specs = append(specs, engine.Spec{Task: engine.Validate, Settings: w.settings.In(engine.Validating)})
	for i, spec := range specs {
		specs[i] = w.resolve(spec)
	}
	return specs
}

// rows lists the parameters that some spec has, with the value in the first such.
func (f *form) rows() (params []*engine.Param, values engine.Settings) {
	specs, values := f.specs(), engine.Settings{}
	for _, group := range f.groups {
		for _, p := range engine.Params {
			if p.Group != group || p.Name == "algorithm" || p.Name == "vary" {
				continue
			}
			if at := slices.IndexFunc(specs, func(s engine.Spec) bool {
				return (s.Task == engine.Boot || group == engine.Sweeping || group == engine.Validating) && s.Lacks(p) == nil
			}); at >= 0 {
				params, values[p.Name] = append(params, p), specs[at].Settings[p.Name]
			}
		}
	}
	return params, values
}

func (f *form) params() []*engine.Param {
	params, _ := f.rows()
	return params
}

func (f *form) current() *engine.Param {
	params := f.params()
	f.cursor.step(0, len(params))
	return params[f.cursor.at]
}

func (f *form) view(width, height int) []string {
	const nameWidth = 14
	w := f.m.work
	params, resolved := f.rows()
	return f.cursor.rows(len(params), height, func(i int) string {
		p := params[i]
		name, value := display.Fit(p.Name, nameWidth), display.Clean(engine.Format(resolved[p.Name]))
		switch field := f.m.field; {
		case field != nil && field.owner == f && i == f.cursor.at && field.fault != nil:
			return alarm(display.Fit(p.Name, nameWidth-1)+"✗") + field.view(width-nameWidth-1)
		case field != nil && field.owner == f && i == f.cursor.at:
			return name + field.view(width-nameWidth-1)
		case w.settings.Varying(p.Name) != "":
			return name + accent(display.Clean(w.settings.Varying(p.Name)))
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
		if p.Sweeps() {
			text += " A list or range sweeps it."
		}
	}
	return text
}

func (f *form) click(_, y int) { f.cursor.at = f.cursor.top + y }

func (f *form) move(across, down int) {
	if f.cursor.step(down, len(f.params())); across == 0 {
		return
	}
	p, w := f.current(), f.m.work
	_, values := f.rows()
	value := values[p.Name]
	switch p.Type {
	case engine.Switch:
		w.set(p.Name, map[bool]any{false: true}[value == true])
	case engine.Choice:
		choices := f.choices(p)
		w.set(p.Name, choices[(max(slices.Index(choices, value), 0)+across+len(choices))%len(choices)])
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
			} else if p.Sweeps() && engine.IsSeveral(text) {
				return p.ParseSeveral(text)
			}
			return p.Parse(text)
		}
		m.ask("", "", func(text string) error {
			value, err := parse(text)
			if _, several := value.([]any); several && err == nil {
				m.work.vary(p.Name, text)
			} else if err == nil {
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
	f.m.pick(&picker{title: p.Name, help: p.Help + map[bool]string{true: ". Type several, with commas, to sweep them."}[p.Sweeps()], source: func(text string) []choice { return narrow(choices, text) }}, "", func(text string) error {
		_, err := p.ParseSeveral(text)
		if err == nil && p.Sweeps() {
			f.m.work.vary(p.Name, text)
		}
		return err
	})
}

// meaning describes a score, a test or a query method.
func meaning(p *engine.Param, name string) string {
	switch p.Name {
	case "score":
		return score.Find(name).Summary
	case "method":
		return infer.FindMethod(name).Summary
	case "test":
		return citest.Find(name).Summary
	}
	return ""
}
