package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/formats"
	"edgewise/formats/models"
	"edgewise/report"
	"edgewise/sessions"
)

func (a *app) convertCommand() *cobra.Command {
	return newCommand("convert IN OUT", "write a model, a graph or a session's result in another format", "edgewise convert alarm.bif.gz alarm.xdsl", func(ctx context.Context, args []string) error {
		notices, err := a.convert(ctx, args[0], args[1])
		if err != nil {
			return err
		}
		return a.answer(notices, func() formats.Object { return formats.Object{"written": args[1]} }, func() []string { return nil })
	})
}

func (a *app) convert(ctx context.Context, in, out string) ([]string, error) {
	if !slices.Contains(models.Endings, data.Ending(out)) {
		if err := formats.CheckTarget(out, slices.Concat(report.Endings, models.Endings), in); err != nil {
			return nil, err
		}
		return exportGraph(ctx, in, out)
	}
	if !sessions.Is(in) && !formats.IsModel(in) && data.Ending(in) != ".toml" {
		return nil, fmt.Errorf("%s has no parameters to put in a model; `edgewise fit DATA --graph %[1]s -o %s` estimates them", in, out)
	}
	session, err := a.openModel(in, engine.Sample)
	if err = cmp.Or(err, formats.CheckModelTarget(out, in)); err != nil {
		return nil, err
	}
	fitted, err := session.Model(ctx, a.settings, a.workers)
	if err != nil {
		return nil, err
	}
	lost, err := formats.WriteModel(ctx, out, fitted.Model)
	return append(fitted.Notices, lost...), err
}

// exportGraph writes a graph, or a session's latest result.
func exportGraph(ctx context.Context, in, out string) ([]string, error) {
	if !sessions.Is(in) {
		result, notices, err := sessions.ReadResult(ctx, in)
		if err != nil {
			return nil, err
		}
		return notices, report.Subject{Result: result}.Write(ctx, out)
	}
	session, err := sessions.Open(in)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	result, err := chosenResult(session, 0)
	if err = cmp.Or(err, formats.CheckTarget(out, report.Endings, session.DataPath)); err != nil {
		return nil, err
	}
	return result.AllNotices(), session.Subject(result, session.Dataset()).Write(ctx, out)
}
