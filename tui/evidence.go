package tui

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/display"
	"edgewise/formats"
)

func (q *queryTab) store(query engine.Settings) {
	q.m.work.session.SetQuery(query)
	q.m.work.edited()
}

// withEvidence replaces whatever is known of a node. An empty text only removes it.
func (q *queryTab) withEvidence(f *fit, node int, kind, text string) engine.Settings {
	query := q.m.work.session.Query()
	for _, other := range engine.EvidenceKinds {
		query = query.With(other, slices.DeleteFunc(slices.Clone(query.List(other)), func(entry string) bool {
			v, _, err := engine.SplitEvidence(f.Source, entry)
			return err == nil && v == node
		}))
	}
	if text == "" {
		return query
	}
	return query.With(kind, append(slices.Clip(query.List(kind)), f.Nodes[node].Name+"="+text))
}

// set toggles the level under the cursor as evidence of a kind, or asks for numbers.
func (q *queryTab) set(kind string) {
	f, v, n := q.fit, q.rows[q.cursor.at].node, q.node() // a new result may replace them while the user types
	if n.Discrete() && (kind == "given" || kind == "do") {
		level := n.Levels[q.rows[q.cursor.at].level]
		if slices.Contains(q.m.work.session.Query().List(kind), n.Name+"="+level) {
			level = ""
		}
		q.store(q.withEvidence(f, v, kind, level))
		return
	}
	label := kind + " " + n.Name
	if n.Discrete() {
		label += " (" + display.Clip(strings.Join(n.Levels, ","), 30) + ")"
	}
	q.m.ask(display.Clean(label)+": ", "", func(text string) error {
		query := q.withEvidence(f, v, kind, strings.TrimSpace(text))
		_, err := query.Question(f.Source)
		if err == nil {
			q.store(query)
		}
		return err
	})
}

func (q *queryTab) clear() {
	query := q.m.work.session.Query()
	for _, kind := range engine.EvidenceKinds {
		query = query.With(kind, nil)
	}
	q.store(query)
}

func (q *queryTab) pickSetting() {
	query := q.m.work.session.Query()
	choices := []choice{{label: "method by default", note: engine.MustParam("method").Unset, do: func() { q.store(query.With("method", nil)) }}}
	for _, name := range []string{"method", "samples", "estimator", "iss"} {
		p := engine.MustParam(name)
		if q.m.work.isModel && engine.Fit.Offers(p) {
			continue
		}
		for _, value := range p.Choices {
			choices = append(choices, choice{label: name + " " + value, note: meaning(p, value), do: func() {
				q.store(query.With(name, value).Only(func(p *engine.Param) bool { return p.Name != "iss" || name != "estimator" }))
			}})
		}
		if p.Choices == nil {
			choices = append(choices, choice{label: name + "…", note: p.Help, do: func() { q.askSetting(p) }})
		}
	}
	q.m.pick(&picker{title: "Query settings", help: "How the network is fitted, and how it is asked.", source: func(text string) []choice { return narrow(choices, text) }}, "", nil)
}

func (q *queryTab) askSetting(p *engine.Param) {
	q.m.ask(p.Name+": ", "", func(text string) error {
		value, err := p.Parse(text)
		if query := q.m.work.session.Query().With(p.Name, value); err == nil {
			if err = (engine.Spec{Task: engine.Query, Settings: query}).Check(); err == nil {
				q.store(query)
			}
		}
		return err
	})
}

func (q *queryTab) showParameters() {
	q.m.showTable("Distribution of "+q.node().Name, display.Parameters(q.Source, q.rows[q.cursor.at].node))
}

// slowly does some work in the background, and shows its lines or says what it did.
func (q *queryTab) slowly(title string, work func() (lines []string, err error)) {
	q.m.tell("Working…")
	q.m.background(func() event {
		lines, err := work()
		return func() {
			if q.m.tell("%s", ""); err != nil {
				q.m.warn(err)
			} else if len(lines) == 1 {
				q.m.tell("%s", lines[0])
			} else {
				q.m.showTable(title, lines)
			}
		}
	})
}

func (q *queryTab) explain() {
	f, ctx, query := q.fit, q.m.work.ctx, q.settings().With("explain", true)
	q.slowly("Explanation", func() ([]string, error) {
		answer, err := engine.Ask(ctx, f.Network, query)
		if err != nil {
			return nil, err
		}
		return display.Explanation(f.Source, answer), nil
	})
}

// askJoint pairs the node under the cursor with others that the user names.
func (q *queryTab) askJoint() {
	f, ctx, first, query := q.fit, q.m.work.ctx, q.node().Name, q.settings().With("joint", true)
	q.m.ask("joint of "+display.Clean(first)+" with (a; b; …): ", "", func(text string) error {
		query = query.With("target", append([]string{first}, strings.Split(text, ";")...))
		q.slowly("Joint distribution", func() ([]string, error) {
			answer, err := engine.Ask(ctx, f.Network, query)
			if err != nil {
				return nil, err
			}
			return display.Answer(f.Source, answer), nil
		})
		return nil
	})
}

var outputTables = []string{".csv", ".tsv"}

func (q *queryTab) askSample() {
	f, w, query := q.fit, q.m.work, q.settings()
	q.m.ask("rows to draw: ", "1000", func(text string) error {
		rows, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || rows < 1 || rows > data.MaxRows {
			return fmt.Errorf("type a whole number from 1 to %d", data.MaxRows)
		}
		q.m.pickOutput("Draw a sample", "Interventions apply to it, and observations do not.", w.session.Stem()+"-sample.csv", outputTables, "", func(path string) {
			q.slowly("", func() ([]string, error) {
				question, err := query.Only(engine.Sample.Offers).Question(f.Source)
				if err = cmp.Or(err, f.CheckQuestion(question)); err != nil {
					return nil, err
				}
				return []string{"Wrote " + path + "."}, formats.WriteFile(path, func(file io.Writer) error {
					return formats.WriteSample(w.ctx, file, data.Ending(path), f.Network, question, rows, q.m.options.Workers)
				})
			})
		})
		return nil
	})
}

func (q *queryTab) pickPrediction() {
	const mostShown = 1000
	f, w, target := q.fit, q.m.work, q.node().Name
	settings := w.settings.Only(func(p *engine.Param) bool {
		return slices.Contains([]string{"na", "encoding", "time", "subject"}, p.Name)
	}).With("target", []string{target})
	predict := func(source string) {
		stem, _, _ := strings.Cut(filepath.Base(source), ".")
		q.m.pickOutput("Save the predictions", "A row for each of "+filepath.Base(source)+".", stem+"-predictions.csv", outputTables, source, func(path string) {
			q.slowly("Predictions, in "+path, func() ([]string, error) {
				p, err := (&engine.Dataset{Path: source}).Predict(w.ctx, f.Network, settings)
				if err != nil {
					return nil, err
				}
				lines := slices.Concat([]string{display.Prediction(p)}, p.Notices, []string{""}, display.Table(p.Table(mostShown, display.Probability)))
				return lines, formats.WriteTable(path, p.Table(len(p.Posteriors), data.FormatNumber))
			})
		})
	}
	q.m.pickSource("Predict "+target, "A table whose columns are named as the nodes are.", tableEndings, predict)
}
