package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"edgewise/core/engine"
	"edgewise/formats"
	"edgewise/report"
	"edgewise/sessions"
)

// outputs are where a result goes besides standard output.
type outputs struct {
	files, layouts    []string
	ensemble, session string
	dryRun            bool

	sharing []*engine.Result // read from the layouts

	answerObject func() formats.Object // of the session's question, which follows the result
	answerLines  func() []string
}

func (o *outputs) addFileFlags(command *cobra.Command) {
	command.Flags().StringArrayVarP(&o.files, "output", "o", nil, "also write to a `FILE`; repeatable. Its ending picks the format: "+strings.Join(report.Endings, " ")+
		". Its last word can pick the table (edges, nodes, adjacency, ensemble) or the figure (network, strengths, weights), as in x-nodes.csv")
	command.Flags().StringArrayVar(&o.layouts, "layout", nil, "lay figures out with room for another `GRAPH`, or for all of a session's runs, so that theirs match; repeatable")
}

// check refuses, before any work is done, files that could not be written.
func (o *outputs) check(ctx context.Context, inputs ...string) (err error) {
	var seen []string
	for _, file := range append(slices.Clip(o.files), o.ensemble) {
		endings := map[bool][]string{true: tableEndings, false: report.Endings}[file == o.ensemble]
		if slices.Contains(seen, filepath.Clean(file)) {
			return engine.Usagef("two outputs name the same file, %s", file)
		} else if seen = append(seen, filepath.Clean(file)); file != "" {
			err = errors.Join(err, formats.CheckTarget(file, endings, slices.Concat(inputs, o.layouts)...))
		}
	}
	for _, path := range o.layouts {
		results, readErr := sessions.ReadResults(ctx, path)
		o.sharing, err = append(o.sharing, results...), errors.Join(err, readErr)
	}
	return err
}

// write writes no file for a result that was cut short, lest it pass for the whole.
func (o *outputs) write(ctx context.Context, subject report.Subject) (err error) {
	if subject.Sharing = o.sharing; !subject.Complete() {
		return nil
	}
	for _, file := range o.files {
		err = errors.Join(err, subject.Write(ctx, file))
	}
	if o.ensemble != "" {
		err = errors.Join(err, subject.WriteEnsemble(ctx, o.ensemble))
	}
	return err
}

// chosenResult is that of the run asked for, or the latest.
func chosenResult(session *sessions.Session, id int) (*engine.Result, error) {
	run, found := session.Find(id)
	switch {
	case id != 0 && !found:
		return nil, engine.Usagef("the session has no run %d", id)
	case id == 0 && session.Latest() != nil:
		return session.Latest(), nil
	case len(session.Runs()) == 0:
		return nil, fmt.Errorf("%s has no runs", sessions.ShortPath(session.Path()))
	case run.Result == nil:
		return nil, errors.New("there is no result yet; `edgewise run` computes it")
	}
	return run.Result, nil
}

func (a *app) reportCommand() *cobra.Command {
	var o outputs
	var id int
	command := newCommand("report SESSION.toml", "write one self-contained page: methods, figures and tables", "edgewise report marks.toml -o marks.html", func(ctx context.Context, args []string) error {
		if !sessions.Is(args[0]) {
			return engine.Usagef("%s is not a session; `edgewise boot %[1]s -o report.html` reports on data at once", args[0])
		}
		session, err := sessions.Open(args[0])
		if err != nil {
			return err
		}
		defer session.Close()
		if o.files == nil {
			o.files = []string{strings.TrimSuffix(args[0], filepath.Ext(args[0])) + ".html"}
		}
		result, err := chosenResult(session, id)
		if err = cmp.Or(err, o.check(ctx, session.DataPath)); err != nil {
			return err
		}
		if slices.ContainsFunc(session.Runs(), func(run sessions.Run) bool { return run.Result == result && run.Pending() }) {
			return fmt.Errorf("the run is unfinished, or its settings have changed; `edgewise run %s` completes it", args[0])
		}
		if err := o.write(ctx, session.Subject(result, session.Dataset())); err != nil {
			return err
		}
		return a.answer(nil, func() formats.Object { return formats.Object{"written": o.files} }, func() []string { return []string{"wrote " + strings.Join(o.files, ", ")} })
	})
	o.addFileFlags(command)
	command.Flags().IntVar(&id, "run", 0, "the run's id (default: the latest)")
	return command
}
