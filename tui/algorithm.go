package tui

import (
	"slices"

	"edgewise/core/engine"
	"edgewise/display"
)

// algorithmPane lists the algorithms by family. Moving to one chooses it.
type algorithmPane struct {
	m      *model
	cursor cursor
}

// lines holds the algorithms, with nil where a family's heading goes.
func (a *algorithmPane) lines() (methods []*engine.Method) {
	for i, method := range engine.Methods {
		if i == 0 || method.Family != engine.Methods[i-1].Family {
			methods = append(methods, nil)
		}
		methods = append(methods, method)
	}
	return methods
}

func (a *algorithmPane) refusal(method *engine.Method) error {
	if p := a.m.work.prepared; p != nil {
		return method.Refuses(p.Data, nil)
	}
	return nil
}

func (a *algorithmPane) view(_, height int) []string {
	lines := a.lines()
	a.cursor.at = slices.Index(lines, engine.MethodOf(a.m.work.settings))
	nameWidth := 10
	return a.cursor.rows(len(lines), height, func(i int) string {
		method := lines[i]
		if method == nil {
			return faint(lines[i+1].Family)
		}
		name := " " + display.Fit(method.Name, max(nameWidth, len(method.Name))) + " "
		switch {
		case a.refusal(method) != nil:
			return faint(name + "✗ not for these data")
		case i == a.cursor.at:
			name = focused(name)
		}
		return name + faint(method.Summary)
	})
}

func (a *algorithmPane) detail() string {
	method := engine.MethodOf(a.m.work.settings)
	if err := a.refusal(method); err != nil {
		return err.Error()
	}
	return method.Name + ": " + method.Summary + ". " + method.Citation + "."
}

func (a *algorithmPane) choose(method *engine.Method) {
	if method != nil && method != engine.MethodOf(a.m.work.settings) {
		a.m.work.set("algorithm", method.Name)
	}
}

func (a *algorithmPane) move(_, down int) {
	at := cursor{at: slices.Index(engine.Methods, engine.MethodOf(a.m.work.settings))}
	at.step(down, len(engine.Methods))
	a.choose(engine.Methods[at.at])
}

func (a *algorithmPane) click(_, y int) {
	if lines := a.lines(); a.cursor.top+y < len(lines) {
		a.choose(lines[a.cursor.top+y])
	}
}
