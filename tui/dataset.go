package tui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/core/prepare"
	"edgewise/display"
	"edgewise/examples"
)

const datasetHeaderRows = 1

var typeSettings = []string{"discrete", "ordinal", "continuous"}

// datasetPane lists the columns, or the settings for reading and preparing them.
type datasetPane struct {
	m         *model
	form      *form
	preparing bool
	rows      []*prepare.Column // those that pass the filter
	cursor    cursor
}

func newDatasetPane(m *model) *datasetPane {
	return &datasetPane{m: m, form: &form{m: m, groups: []engine.Group{engine.Preparing, engine.Reading}}}
}

func (d *datasetPane) load() { d.filter(d.m.filters[inDataset]) }

func (d *datasetPane) filter(text string) {
	if p := d.m.work.prepared; p != nil {
		d.rows = slices.DeleteFunc(slices.Clone(p.Columns), func(c *prepare.Column) bool { return !matches(c.Name, text) })
		d.cursor.step(0, len(d.rows))
	}
}

func (d *datasetPane) column() *prepare.Column {
	if d.preparing || len(d.rows) == 0 {
		return nil
	}
	return d.rows[min(d.cursor.at, len(d.rows)-1)]
}

func (d *datasetPane) view(width, height int) []string {
	w := d.m.work
	name, size := display.Clean(filepath.Base(w.session.DataPath)), ""
	if p := w.prepared; p != nil {
		size = display.Whole(p.Table.Rows) + " × " + display.Whole(len(p.Columns))
		if p.Problems != nil {
			size += alarm(" ✗")
		} else if p.Notices != nil {
			size += caution(" i")
		}
	}
	lines := []string{" " + strong(display.Clip(name, width-ansi.StringWidth(size)-2)) + " " + size}
	switch {
	case w.isModel:
		return append(lines, faint(" a model, with no data"))
	case d.preparing:
		return append(lines, d.form.view(width, height-datasetHeaderRows)...)
	case w.prepared == nil && w.checking != nil:
		return append(lines, faint(" reading…"))
	case w.prepared == nil:
		return append(lines, alarm(" ✗ not read"), " p: how to read it")
	}
	return append(lines, d.cursor.rows(len(d.rows), height-datasetHeaderRows, func(i int) string { return d.row(d.rows[i], width-1) })...)
}

func (d *datasetPane) row(c *prepare.Column, width int) string {
	mark, kind, paint := "✓", string(c.Kind), func(parts ...string) string { return parts[0] }
	switch {
	case !c.Used:
		mark, paint = "✗", faint
	case c.Strays != nil || c.Doubt != "":
		mark, kind, paint = "!", "has text", alarm
	case c.Cuts != nil:
		kind = data.Count(len(c.Cuts)+1, "bin")
	case c.Kind == data.Discrete:
		kind = data.Count(len(c.Levels), "level")
	case c.Kind == data.Continuous:
		kind = "numbers"
	}
	if !c.Used && c.Kind.Learnable() {
		kind = "unused"
	}
	if role, has := strings.CutPrefix(c.Reason, "names the "); has {
		mark, kind = "»", role
	}
	kindWidth, missing := max(8, min(len(kind), 10)), ""
	if width >= 34 {
		if role, has := strings.CutPrefix(c.Reason, "names the "); has {
			mark, kind = "»", role
		}
		kindWidth, missing = 10, strings.Repeat(" ", 4)
	}
	if c.Missing > 0 {
		missing = fmt.Sprintf("%3d%%", (100*c.Missing+c.Len()-1)/c.Len())
	}
	bars := min(max(width/7, 4), data.Bars)
	nameWidth := min(width-kindWidth-len(missing)-bars-4, 28)
	text := fmt.Sprintf("%s %s %s%s ", mark, display.FitName(c.Name, nameWidth), display.Fit(kind, kindWidth), missing)
	return paint(text) + accent(display.Fit(display.Sparkline(data.Coarsen(c.Summary.Counts, bars)), bars))
}

func (d *datasetPane) detail() string {
	c, w := d.column(), d.m.work
	switch {
	case d.preparing:
		return d.form.detail()
	case c == nil:
		return ""
	case len(c.Strays) > 0 && c.Used:
		return fmt.Sprintf("%s has %s among its numbers, at %s. i lists every problem.", c.Name, data.Quote(c.Strays[0].Text), w.prepared.Table.Place(c.Strays[0].Row))
	}
	text := fmt.Sprintf("%s: %s, %d missing", c.Name, c.Kind, c.Missing)
	if !c.Used {
		text += "; not used: " + c.Reason
	}
	if contents := display.Contents(c); contents != "" {
		text += "; " + contents
	}
	if example, err := examples.Find(w.session.DataPath); err == nil {
		text += "\nData: " + example.Credit
	}
	return text
}

func (d *datasetPane) move(across, down int) {
	if d.preparing {
		d.form.move(across, down)
	} else {
		d.cursor.step(down, len(d.rows))
	}
}

func (d *datasetPane) click(x, y int) {
	if y -= datasetHeaderRows; d.preparing {
		d.form.click(x, max(y, 0))
	} else if y >= 0 {
		d.cursor.at = d.cursor.top + y
	}
}

func (d *datasetPane) enter() {
	if d.preparing {
		d.form.edit()
	} else if d.m.work.prepared != nil {
		d.preview()
	}
}

func (d *datasetPane) reset() {
	if d.preparing {
		d.form.reset()
	}
}

// without returns a list setting without the entries about a column.
func (d *datasetPane) without(setting, column string) []string {
	return slices.DeleteFunc(slices.Clone(d.m.work.settings.List(setting)), func(entry string) bool {
		if at := strings.LastIndexByte(entry, '='); at >= 0 && (setting == "cuts" || setting == "transform") {
			entry = entry[:at]
		}
		c, err := d.m.work.prepared.Column(entry)
		return err == nil && c.Name == column
	})
}

func (d *datasetPane) toggle() {
	c, w := d.column(), d.m.work
	ignored := d.without("ignore", c.Name)
	switch {
	case len(ignored) < len(w.settings.List("ignore")):
		w.set("ignore", ignored)
	case c.Used:
		w.set("ignore", append(ignored, c.Name))
	default:
		d.pickType()
	}
}

// cast gives the column a role, or takes it away. The algorithm follows the time.
func (d *datasetPane) cast(role string) {
	w, changes := d.m.work, []any{role, d.column().Name}
	if holder, err := w.prepared.Column(w.settings.Text(role)); err == nil && holder.Name == d.column().Name {
		changes[1] = nil
	}
	if role == "time" && engine.MethodOf(w.settings).Temporal() != (changes[1] != nil) {
		changes = append(changes, "algorithm", nil)
	}
	w.set(changes...)
}

func (d *datasetPane) pickType() {
	c, w := d.column(), d.m.work
	retype := func(kind, transform string) func() {
		return func() {
			transforms := d.without("transform", c.Name)
			if transform != "" {
				transforms = append(transforms, c.Name+"="+transform)
			}
			changes := []any{"ignore", d.without("ignore", c.Name), "cuts", d.without("cuts", c.Name), "transform", transforms}
			for _, setting := range typeSettings {
				names := d.without(setting, c.Name)
				if setting == kind {
					names = append(names, c.Name)
				}
				changes = append(changes, setting, names)
			}
			w.set(changes...)
		}
	}
	var choices []choice
	for _, kind := range typeSettings {
		choices = append(choices, choice{label: kind, note: engine.MustParam(kind).Help, do: retype(kind, "")})
	}
	for _, transform := range prepare.Transforms {
		choices = append(choices, choice{label: "continuous, " + transform, do: retype("continuous", transform)})
	}
	choices = append(choices, choice{label: "as detected", do: retype("", "")})
	d.m.pick(&picker{title: "Type of " + c.Name, help: "Now " + cmp.Or(c.Reason, string(c.Kind)) + ".", source: func(text string) []choice { return narrow(choices, text) }}, "", nil)
}

func (d *datasetPane) askCuts() {
	c := d.column()
	d.m.ask("cut "+display.Clip(display.Clean(c.Name), 20)+" at: ", prepare.FormatCuts("", c.Cuts)[1:], func(text string) error {
		entries := d.without("cuts", c.Name)
		if strings.TrimSpace(text) != "" {
			entries = append(entries, c.Name+"="+text)
		}
		d.m.work.set("cuts", entries)
		return nil
	})
}

// preview pages through the cells as they were read.
func (d *datasetPane) preview() {
	p := d.m.work.prepared
	d.m.overlay = &pager{m: d.m, title: "Rows", left: max(0, slices.Index(p.Columns, d.column())), page: func(view *pager, width, height int) []string {
		view.top, view.left = max(0, min(view.top, p.Table.Rows-height+2)), min(view.left, len(p.Columns)-1)
		rows := [][]string{{""}, {""}}
		for row := view.top; row < min(p.Table.Rows, view.top+height-2); row++ {
			rows = append(rows, []string{fmt.Sprint(row + 1)})
		}
		for _, c := range p.Columns[view.left:min(len(p.Columns), view.left+width/8+1)] {
			rows[0], rows[1] = append(rows[0], display.Clip(display.Clean(c.Name), 24)), append(rows[1], string(c.Kind))
			for i := range rows[2:] {
				rows[2+i] = append(rows[2+i], display.Clip(display.Clean(cmp.Or(c.Cell(view.top+i), "·")), 24))
			}
		}
		lines := indent(display.Table(rows))
		lines[0], lines[1] = strong(lines[0]), faint(lines[1])
		return lines
	}}
}
