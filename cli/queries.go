package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/core/infer"
	"edgewise/display"
	"edgewise/formats"
	"edgewise/sessions"
)

// openModel opens a model file or a session. A session's estimator applies unless the flags name one.
func (a *app) openModel(path string, task engine.Task) (*sessions.Session, error) {
	if err := (engine.Spec{Task: task, Settings: a.settings}).Check(); err != nil {
		return nil, err
	}
	session, err := sessions.OfModel(path)
	switch fitting := a.settings.Has("estimator") || a.settings.Has("iss"); {
	case err != nil:
		return nil, err
	case fitting && formats.IsModel(session.DataPath):
		return nil, engine.Usagef("%s has its parameters already; --estimator and --iss apply to a session's network", session.DataPath)
	case !fitting:
		a.settings = a.settings.With("estimator", session.Query()["estimator"]).With("iss", session.Query()["iss"])
	}
	return session, nil
}

func (a *app) network(ctx context.Context, path string, task engine.Task) (*infer.Network, []string, error) {
	session, err := a.openModel(path, task)
	if err != nil {
		return nil, nil, err
	}
	return session.Network(ctx, a.settings, a.workers)
}

func (a *app) queryCommand() *cobra.Command {
	var save string
	command := newCommand("query MODEL", "what a model or a session's network says of its nodes, given evidence", "edgewise query asia.bif --given xray=yes --target cancer", func(ctx context.Context, args []string) error {
		session, err := a.openModel(args[0], engine.Query)
		if err != nil {
			return err
		}
		query := a.settings
		if !slices.ContainsFunc(engine.EvidenceKinds, query.Has) { // the session's own question, as the flags change it
			query = session.Query().With("iss", nil)
			maps.Copy(query, a.settings)
		}
		object, lines, notices, err := a.ask(ctx, session, query)
		if err == nil && save != "" {
			err = saveQuery(args[0], save, query)
		}
		if err != nil {
			return err
		}
		return a.answer(notices, object, lines)
	})
	command.Flags().StringVar(&save, "save", "", "keep the question in a `SESSION.toml`: a new one for a model file, or the session asked")
	return a.addSettings(command, engine.Query)
}

func (a *app) ask(ctx context.Context, session *sessions.Session, query engine.Settings) (object func() formats.Object, lines func() []string, notices []string, err error) {
	n, notices, err := session.Network(ctx, query, a.workers)
	if err != nil {
		return nil, nil, nil, err
	}
	answer, err := engine.Ask(ctx, n, query)
	if err != nil {
		return nil, nil, nil, err
	}
	return func() formats.Object { return formats.AnswerObject(n.Source, answer) }, func() []string {
		return slices.Concat(map[bool][]string{true: {display.Known(query)}}[display.Known(query) != ""], display.Answer(n.Source, answer))
	}, append(notices, answer.Notices...), nil
}

func saveQuery(source, target string, query engine.Settings) (err error) {
	session := sessions.New(source)
	if sessions.Is(source) {
		if session, err = sessions.Open(source); err != nil {
			return err
		}
	}
	defer session.Close()
	session.SetQuery(query)
	return session.SaveAs(target)
}

var tableEndings = []string{".csv", ".tsv"}

func (a *app) sampleCommand() *cobra.Command {
	const mostInJSON = 100_000
	var output string
	var rows int
	command := newCommand("sample MODEL", "draw rows from a model, as CSV", "edgewise sample asia.bif --rows 5000 -o drawn.csv", func(ctx context.Context, args []string) error {
		if rows < 1 || rows > data.MaxRows || a.json && output == "" && rows > mostInJSON {
			return engine.Usagef("--rows takes 1 to %d, or to %d with --json and no -o", data.MaxRows, mostInJSON)
		}
		n, notices, err := a.network(ctx, args[0], engine.Sample)
		if err != nil {
			return err
		}
		question, err := a.settings.Question(n.Source)
		if err = cmp.Or(err, n.CheckQuestion(question)); err != nil {
			return err
		}
		draw := func(w io.Writer) error {
			return formats.WriteSample(ctx, w, data.Ending(output), n, question, rows, a.workers)
		}
		object := formats.Object{"rows": rows, "nodes": n.Names()}
		switch {
		case output != "":
			if err = formats.CheckTarget(output, tableEndings, args[0]); err == nil {
				err = formats.WriteFile(output, draw)
			}
		case a.json:
			var text strings.Builder
			err = draw(&text)
			object["csv"] = text.String()
		default:
			err = draw(a.tableOutput())
		}
		if err != nil {
			return err
		}
		return a.answer(append(notices, n.Cautions(question)...), func() formats.Object { return object }, func() []string { return nil })
	})
	command.Flags().IntVarP(&rows, "rows", "n", 1000, "the rows to draw (default: 1000)")
	command.Flags().StringVarP(&output, "output", "o", "", "write them to a `FILE`: .csv or .tsv")
	return a.addSettings(command, engine.Sample)
}

func (a *app) predictCommand() *cobra.Command {
	var output string
	command := newCommand("predict MODEL DATA", "predict a node in each row, from the cells that the row has", "edgewise predict asia.bif patients.csv --target cancer -o risks.csv", func(ctx context.Context, args []string) error {
		if output != "" {
			if err := formats.CheckTarget(output, tableEndings, args...); err != nil {
				return err
			}
		}
		n, notices, err := a.network(ctx, args[0], engine.Predict)
		if err != nil {
			return err
		}
		p, err := (&engine.Dataset{Path: args[1]}).Predict(ctx, n, a.settings)
		if err != nil {
			return err
		}
		if output != "" {
			err = formats.WriteTable(output, p.Table(len(p.Posteriors), data.FormatNumber))
		}
		return errors.Join(err, a.answer(append(notices, p.Notices...), func() formats.Object { return formats.PredictionObject(p) }, func() []string {
			if output != "" {
				return []string{display.Prediction(p)}
			}
			return append([]string{display.Prediction(p), ""}, display.Table(p.Table(len(p.Posteriors), display.Probability))...)
		}))
	})
	command.Flags().StringVarP(&output, "output", "o", "", "write the predictions to a `FILE`, and not to the screen: .csv or .tsv")
	return a.addSettings(command, engine.Predict)
}
