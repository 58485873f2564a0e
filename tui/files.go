package tui

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"

	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/examples"
	"edgewise/formats"
	"edgewise/formats/models"
	"edgewise/report"
	"edgewise/sessions"
)

var (
	tableEndings = []string{".csv", ".tsv", ".txt", ".tab", ".dat", ".xlsx"}
	graphEndings = slices.Concat(formats.Endings, models.Endings)
)

func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return home + path[1:]
	}
	return path
}

// fileChoices lists the folder that the text names so far: files of the likely
// endings, then folders, then other files. Without open, choosing only completes.
func fileChoices(text string, endings []string, open func(path string)) []choice {
	folder, start := filepath.Split(text)
	entries, _ := os.ReadDir(filepath.Clean(expandHome(folder))) // a folder that cannot be read has no choices
	var likely, folders, others []choice
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") && !strings.HasPrefix(start, ".") || strings.HasSuffix(name, ".journal") {
			continue
		}
		c, isFolder := choice{label: name, completion: folder + name}, entry.IsDir()
		if entry.Type()&os.ModeSymlink != 0 {
			info, err := os.Stat(expandHome(c.completion))
			isFolder = err == nil && info.IsDir()
		}
		if open != nil {
			c.do = func() { open(expandHome(folder + name)) }
		}
		switch {
		case isFolder:
			folders = append(folders, choice{label: name + "/", completion: folder + name + "/"})
		case slices.Contains(endings, data.Ending(name)):
			likely = append(likely, c)
		default:
			c.dim, others = true, append(others, c)
		}
	}
	choices := narrow(slices.Concat(likely, folders, []choice{{label: "../", completion: folder + "../"}}, others), start)
	if exact := slices.IndexFunc(choices, func(c choice) bool { return c.label == start }); exact > 0 {
		choices[0], choices[exact] = choices[exact], choices[0]
	}
	return choices
}

func (m *model) pickFile() {
	state := m.options.State
	source := func(text string) []choice {
		var samples, recent []choice
		for _, example := range examples.All {
			path := examples.Prefix + example.Name
			samples = append(samples, choice{label: path, note: example.Summary, completion: path, do: func() { m.open(path) }})
		}
		for _, path := range state.Recent() {
			if info, err := os.Stat(path); err == nil {
				recent = append(recent, choice{label: filepath.Base(path), note: "session, " + humanize.Time(info.ModTime()), completion: path, do: func() { m.open(path) }})
			}
		}
		files := fileChoices(text, slices.Concat(tableEndings, models.Endings), m.open)
		if text == "" {
			return slices.Concat(recent[:min(len(recent), 5)], samples, files, recent[min(len(recent), 5):])
		}
		return slices.Concat(files, narrow(slices.Concat(samples, recent), text))
	}
	m.pick(&picker{title: "Open", help: "A table (CSV, TSV, .xlsx, also .gz), a model, a session or an example. Type to filter, or type a path.", source: source, slow: true}, "",
		func(text string) error { return fmt.Errorf("there is no file %s", data.Quote(text)) })
}

func (m *model) open(path string) {
	if current, err := os.Stat(m.work.session.Path()); err == nil {
		if chosen, err := os.Stat(path); err == nil && os.SameFile(current, chosen) {
			m.tell("That session is open already.")
			return
		}
	}
	settings := m.work.settings.Only(func(p *engine.Param) bool { return p.Name == "replicates" || p.Name == "seed" })
	m.background(func() event {
		session, err := openSession(path)
		return func() {
			if m.warn(err); err == nil {
				m.enter(session, settings)
			}
		}
	})
}

func (m *model) offerLastSession() {
	m.background(func() event {
		recent := m.options.State.Recent()
		return func() {
			if len(recent) > 0 && m.message != "" {
				m.tell("This is an example: b bootstraps it, and o opens your own file. o then enter returns to %s.", filepath.Base(recent[0]))
			}
		}
	})
}

func (m *model) pickTarget(title, help, suggestion string, endings []string, accepted func(path string) error) {
	source := func(text string) []choice { return fileChoices(text, endings, nil) }
	m.pick(&picker{title: title, help: help, source: source, slow: true, typed: true}, suggestion, func(text string) error {
		if strings.TrimSpace(text) == "" {
			return errors.New("type a file's name")
		}
		return accepted(expandHome(text))
	})
}

func (m *model) pickSessionName() {
	suggestion := m.work.session.Stem() + ".toml"
	if path := m.work.session.Path(); path != "" && !m.options.State.Holds(path) && m.work.session.Frozen() == nil {
		suggestion = sessions.ShortPath(path)
	}
	m.pickTarget("Save the session", "A session that is already there, on the same data, keeps its runs.", suggestion, []string{".toml"}, func(path string) error {
		if filepath.Ext(path) == "" {
			path += ".toml"
		}
		m.work.saveAs(path)
		return nil
	})
}

// pickOutput asks where to write, and asks again before it replaces a file. It never replaces the data, or another input.
func (m *model) pickOutput(title, help, suggestion string, endings []string, input string, write func(path string)) {
	confirmed := ""
	m.pickTarget(title, help, suggestion, endings, func(path string) error {
		if err := formats.CheckTarget(path, endings, m.work.session.DataPath, m.work.session.Path(), input); err != nil {
			return err
		}
		if _, absent := os.Stat(path); absent == nil && confirmed != path {
			confirmed = path
			return fmt.Errorf("%s exists; enter again replaces it", path)
		}
		write(path)
		return nil
	})
}

func (m *model) pickExport() {
	m.pickExportAs(map[area]string{inGraph: "-network.svg", inEdges: "-edges.csv", inVariability: "-strengths.svg", inSweep: "-sweep.svg", inQuery: "-model.toml", inRuns: "-report.html"}[m.tab])
}

const exportHelp = `The end of the name decides.
Figures: -network, -strengths, -weights, -centrality or -sweep, as .svg .pdf .png
Tables: -edges, -nodes, -adjacency, -ensemble or -sweep, as .csv .tsv
Graphs: .graphml (Cytoscape) .dot .dagitty .modelstring (bnlearn) .json
Fitted models: .toml .bif .xmlbif .net .dsc .xdsl
The report: .html · This view as text: .txt`

func (m *model) pickExportAs(suffix string) {
	m.pickOutput("Export", exportHelp, m.work.session.Stem()+suffix, slices.Concat([]string{".txt"}, report.Endings, models.Endings), "", m.export)
}

func (m *model) export(path string) {
	result, ctx := m.work.shown, m.work.ctx
	subject := report.Subject{Result: result}
	if !m.work.isModel {
		subject = m.work.session.Subject(result, m.work.dataset)
	}
	if m.shareLayout {
		subject.Sharing = subject.Others
	}
	write := func() error { return subject.Write(ctx, path) }
	var lost []string
	if fitter := m.work.fitter(estimatorOf(m.query.settings())); slices.Contains(models.Endings, data.Ending(path)) {
		write = func() error {
			fitted, err := fitter(ctx)
			if err = cmp.Or(err, formats.CheckModelTarget(path)); err == nil {
				lost, err = formats.WriteModel(ctx, path, fitted.Model)
			}
			return err
		}
	}
	if data.Ending(path) == ".txt" {
		width, height := 100, len(result.Pairs)+len(result.Nodes)+100
		if layout := m.graph.layout; m.tab == inGraph && m.graph.mode == drawing && layout != nil {
			width, height = max(width, layout.Width), layout.Height+headerRows
		}
		var text strings.Builder
		for _, line := range m.content(m.tab, width, height) {
			text.WriteString(strings.TrimRight(ansi.Strip(line), " ") + "\n")
		}
		write = func() error {
			return formats.WriteFile(path, func(w io.Writer) error { _, err := io.WriteString(w, text.String()); return err })
		}
	}
	m.background(func() event {
		err := write()
		return func() {
			m.tell("Wrote %s. %s", path, strings.Join(lost, "; "))
			m.warn(err)
		}
	})
}

func (m *model) pickReference() {
	result := m.work.shown
	compare := func(path string) {
		m.background(func() event {
			network := result.Network()
			reference, _, err := sessions.ReadReference(m.ctx, path, network)
			return func() {
				if m.warn(err); err == nil {
					m.showComparison("This result against "+filepath.Base(path), network, reference)
				}
			}
		})
	}
	m.pickSource("Compare with", "A graph: from,to in CSV, DOT, a result in JSON, a model or a session.", graphEndings, compare)
}

func (m *model) pickSource(title, help string, endings []string, open func(path string)) {
	m.pick(&picker{title: title, help: help, slow: true, source: func(text string) []choice { return fileChoices(text, endings, open) }}, "", func(text string) error { return fmt.Errorf("there is no file %s", data.Quote(text)) })
}
