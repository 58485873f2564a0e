package tui

import (
	"regexp"
	"slices"
	"strings"

	"edgewise/core/engine"
	"edgewise/core/prepare"
	"edgewise/sessions"
)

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
	spec, before := w.spec(w.resampling()), w.fault
	if p.Group == engine.Validating {
		spec = w.spec(engine.Validate)
	}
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
