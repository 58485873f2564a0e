package tui

import (
	"cmp"
	"slices"
	"strings"

	"edgewise/core/engine"
	"edgewise/display"
)

// algorithmPane lists the algorithms by family. Moving to one chooses it.
type algorithmPane struct {
	m      *model
	cursor cursor
	first  string // a mark that is not yet a sweep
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

// current is the listed entry, whatever learner dbn has.
func (a *algorithmPane) current() *engine.Method {
	return engine.MethodOf(a.m.work.settings.With("learner", nil))
}

func (a *algorithmPane) refusal(method *engine.Method) error {
	if p := a.m.work.prepared; p != nil {
		return method.Refuses(p, a.m.work.settings.In(engine.Preparing))
	}
	return nil
}

func (a *algorithmPane) view(_, height int) []string {
	lines := a.lines()
	a.cursor.at = slices.Index(lines, a.current())
	nameWidth := 10
	return a.cursor.rows(len(lines), height, func(i int) string {
		method := lines[i]
		if method == nil {
			return faint(lines[i+1].Family)
		}
		name := map[bool]string{true: "✓", false: " "}[slices.Contains(a.marked(), method.Name)] + display.Fit(method.Name, max(nameWidth, len(method.Name))) + " "
		switch {
		case a.refusal(method) != nil:
			return faint(name + "✗ " + map[bool]string{true: "needs a time column", false: "not for these data"}[method.Temporal() && !a.m.work.settings.Has("time")])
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
	if method != nil && method != a.current() {
		if len(a.marked()) > 1 { // the marks decide what runs
			a.m.work.settings = a.m.work.settings.With("algorithm", method.Name)
		} else {
			a.m.work.set("algorithm", method.Name)
		}
	}
}

// marked lists the algorithms to sweep, or the first one marked.
func (a *algorithmPane) marked() []string {
	return strings.FieldsFunc(cmp.Or(a.m.work.settings.Varying("algorithm"), a.first), func(r rune) bool { return r == ',' })
}

func (a *algorithmPane) mark() {
	marked, name := a.marked(), engine.MethodOf(a.m.work.settings).Name
	if at := slices.Index(marked, name); at >= 0 {
		marked = slices.Delete(marked, at, at+1)
	} else {
		marked = append(marked, name)
	}
	if a.first = strings.Join(marked, ","); len(marked) > 1 {
		a.m.work.vary("algorithm", a.first)
		a.first = ""
	} else if a.m.work.vary("algorithm", ""); len(marked) == 1 {
		a.m.tell("Mark another algorithm to compare the two in a sweep.")
	}
}

func (a *algorithmPane) move(_, down int) {
	at := cursor{at: slices.Index(engine.Methods, a.current())}
	at.step(down, len(engine.Methods))
	a.choose(engine.Methods[at.at])
}

func (a *algorithmPane) click(_, y int) {
	if lines := a.lines(); a.cursor.top+y < len(lines) {
		a.choose(lines[a.cursor.top+y])
	}
}
