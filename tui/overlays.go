package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/sahilm/fuzzy"

	"edgewise/display"
)

// field is a line of text being typed. It swallows every shortcut.
type field struct {
	label     string
	owner     *form // that shows it in place, if any
	input     textinput.Model
	fault     error
	stays     bool // open after Enter, unless empty
	changed   func(text string)
	accepted  func(text string) error // an error keeps the field open
	cancelled func()
}

func newField(label, text string) *field {
	f := &field{label: label, input: textinput.New()}
	f.input.SetStyles(textinput.Styles{}) // a cursor that does not blink, so that an idle screen sends nothing
	f.input.Prompt = label
	f.input.KeyMap.Paste.SetEnabled(false) // it would read the server's clipboard
	f.input.Focus()
	f.setText(text)
	return f
}

func (f *field) text() string { return f.input.Value() }

func (f *field) setText(text string) {
	f.input.SetValue(text)
	f.input.CursorEnd()
}

// update reports whether the field stays open.
func (f *field) update(msg tea.Msg) bool {
	switch key, _ := msg.(tea.KeyPressMsg); key.String() {
	case "esc":
		if f.cancelled != nil {
			f.cancelled()
		}
		return false
	case "enter":
		if f.fault = nil; f.accepted != nil {
			f.fault = f.accepted(f.text())
		}
		return f.fault != nil || f.stays && strings.TrimSpace(f.text()) != ""
	}
	before := f.text()
	if f.input, _ = f.input.Update(msg); f.text() != before {
		if f.fault = nil; f.changed != nil {
			f.changed(f.text())
		}
	}
	return true
}

func (f *field) view(width int) string {
	f.input.SetWidth(max(1, width-ansi.StringWidth(f.label)-1))
	f.input.SetCursor(f.input.Position())
	return f.input.View()
}

// ask reads a line in the footer.
func (m *model) ask(label, text string, accepted func(text string) error) {
	m.field = newField(label, text)
	m.field.accepted = accepted
}

// choice is a line of a picker.
type choice struct {
	label, note string
	completion  string // what Tab puts in the field, and Enter too if there is nothing to do
	do          func()
	dim         bool
}

// picker is a field over a list of choices that follows it.
type picker struct {
	m       *model
	title   string
	help    string
	field   *field
	source  func(text string) []choice
	slow    bool // the source reads the disk
	typed   bool // Enter takes the text, unless the user has moved into the list
	choices []choice
	fresh   bool // the choices are those of the text
	inList  bool
	cursor  cursor
}

func (m *model) pick(p *picker, text string, accepted func(text string) error) {
	p.m, p.field = m, newField("› ", text)
	p.field.changed, p.field.accepted = p.refresh, accepted
	m.overlay = p
	p.refresh(text)
}

func (p *picker) refresh(text string) {
	p.fresh, p.inList, p.cursor = !p.slow, !p.typed, cursor{}
	if !p.slow {
		p.choices = p.source(text)
		return
	}
	p.m.background(func() event {
		choices := p.source(text)
		return func() {
			if p.field.text() == text {
				p.choices, p.fresh = choices, true
			}
		}
	})
}

func (p *picker) update(msg tea.Msg) {
	key, _ := msg.(tea.KeyPressMsg)
	name, page := key.String(), max(1, p.m.height/2)
	if step := map[string]int{"down": 1, "ctrl+n": 1, "up": -1, "ctrl+p": -1, "pgdown": page, "pgup": -page}[name]; step != 0 {
		wasIn := p.inList
		if p.inList = !p.typed || step > 0 || p.cursor.at > 0; wasIn {
			p.cursor.step(step, len(p.choices))
		}
		return
	}
	if !p.fresh && (name == "tab" || name == "enter" && p.inList) { // typed faster than the disk answers
		p.choices, p.fresh = p.source(p.field.text()), true
	}
	if len(p.choices) > 0 && (name == "tab" || name == "enter" && p.inList) {
		switch chosen := p.choices[p.cursor.at]; {
		case name == "enter" && chosen.do != nil:
			p.m.overlay = nil
			chosen.do()
		case chosen.completion != "":
			p.field.setText(chosen.completion)
			p.refresh(chosen.completion)
		}
	} else if !p.field.update(msg) && p.m.overlay == p {
		p.m.overlay = nil
	}
}

func (p *picker) view(width, height int) (string, []string) {
	lines := append([]string{" " + p.field.view(width-2)}, indent(styled(faint, display.Wrap(p.help, width-2)))...)
	if p.field.fault != nil {
		lines = append(lines[:1], indent(styled(alarm, display.Wrap("✗ "+p.field.fault.Error(), width-2)))...)
	}
	labelWidth := 0
	for _, c := range p.choices[:min(len(p.choices), 500)] {
		labelWidth = min(max(labelWidth, ansi.StringWidth(c.label)), width-10)
	}
	rows := p.cursor.rows(len(p.choices), height-len(lines), func(i int) string {
		c := p.choices[i]
		label := display.Fit(display.Clean(c.label), labelWidth)
		if c.dim {
			label = faint(label)
		}
		return " " + label + "  " + faint(display.Clean(c.note))
	})
	if !p.inList && len(rows) > 0 {
		rows[0] = " " + ansi.TruncateLeft(rows[0], 1, "")
	}
	return p.title, append(lines, rows...)
}

func (p *picker) hint() string {
	return "↑ ↓ choose · tab completes · enter accepts · esc closes"
}

// narrow keeps the choices whose labels hold the text's letters in order, best match first.
func narrow(choices []choice, text string) []choice {
	if text == "" {
		return choices
	}
	labels := make([]string, len(choices))
	for i, c := range choices {
		labels[i] = c.label
	}
	var whole, scattered []choice
	for _, match := range fuzzy.Find(text, labels) {
		if matches(match.Str, text) {
			whole = append(whole, choices[match.Index])
		} else {
			scattered = append(scattered, choices[match.Index])
		}
	}
	return append(whole, scattered...)
}

// pager shows something larger than the screen.
type pager struct {
	m         *model
	title     string
	top, left int
	// page returns the lines from top on, and may clamp top and left.
	page func(p *pager, width, height int) []string
}

func (m *model) showLines(title string, lines func(width int) []string) {
	m.overlay = &pager{m: m, title: title, page: func(p *pager, width, height int) []string {
		all := lines(width - 2)
		p.top = max(0, min(p.top, len(all)-height))
		return indent(slices.Clone(all[p.top:min(len(all), p.top+height)]))
	}}
}

// showTable pages through lines that may be wider than the screen.
func (m *model) showTable(title string, lines []string) {
	const step, widest = 8, 2000
	m.overlay = &pager{m: m, title: title, page: func(p *pager, _, height int) (shown []string) {
		p.top, p.left = max(0, min(p.top, len(lines)-height)), min(p.left, widest/step)
		for _, line := range lines[p.top:min(len(lines), p.top+height)] {
			shown = append(shown, " "+ansi.TruncateLeft(display.Clean(line), step*p.left, ""))
		}
		return shown
	}}
}

func (p *pager) update(msg tea.Msg) {
	key, _ := msg.(tea.KeyPressMsg)
	page := max(1, p.m.height-6)
	p.top = max(0, p.top+map[string]int{"down": 1, "j": 1, "up": -1, "k": -1, "pgdown": page, "space": page, "pgup": -page, "home": -p.top, "end": 1 << 30, "G": 1 << 30}[key.String()])
	p.left = max(0, p.left+map[string]int{"right": 1, "l": 1, "left": -1, "h": -1}[key.String()])
	if slices.Contains([]string{"esc", "q", "enter", "?", "i"}, key.String()) {
		p.m.overlay = nil
	}
}

func (p *pager) view(width, height int) (string, []string) { return p.title, p.page(p, width, height) }

func (p *pager) hint() string { return "arrows and space scroll · esc closes" }
