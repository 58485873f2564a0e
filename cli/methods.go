package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"edgewise/core/citest"
	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/core/infer"
	"edgewise/core/score"
	"edgewise/display"
	"edgewise/formats"
)

// topic is an algorithm, a score, a test or a query method.
type topic struct {
	Name       string      `json:"name"`
	Kind       string      `json:"kind"`
	Family     string      `json:"family"`
	Summary    string      `json:"summary"`
	Data       string      `json:"data"`
	Citation   string      `json:"citation,omitempty"`
	Parameters []parameter `json:"parameters"`
}

type parameter struct {
	Name    string `json:"name"`
	Help    string `json:"help"`
	Range   string `json:"range"`
	Default string `json:"default"`
}

func parametersOf(m *engine.Method, names ...string) []parameter {
	parameters := []parameter{}
	for _, p := range engine.Params {
		if slices.Contains(names, p.Name) || m.Usual(p) != p.Usual() {
			parameters = append(parameters, parameter{p.Name, p.Help, p.Range(), m.Usual(p)})
		}
	}
	return parameters
}

func topics() (all []topic) {
	plain := new(engine.Method)
	for _, m := range engine.Methods {
		all = append(all, topic{m.Name, "algorithm", m.Family, m.Summary, cmp.Or(string(m.Only), "any"), m.Citation, parametersOf(m, m.Params...)})
	}
	for _, s := range score.All {
		all = append(all, topic{s.Name, "score", "Scores", s.Summary, cmp.Or(string(s.Only), "any"), s.Citation, parametersOf(plain, s.Parameter)})
	}
	for _, t := range citest.All {
		all = append(all, topic{t.Name, "test", "Tests", t.Summary, cmp.Or(string(t.Only), "any"), t.Citation, parametersOf(plain, "permutations")})
	}
	for _, m := range infer.Methods {
		names := map[bool][]string{true: {"samples"}}[m.Samples]
		all = append(all, topic{m.Name, "query method", "Query methods", m.Summary, map[bool]string{true: "discrete", false: "any"}[m.Name == "pearl"], m.Citation, parametersOf(plain, names...)})
	}
	return all
}

func (a *app) methodsCommand() *cobra.Command {
	command := newCommand("methods [NAME]", "list algorithms, scores, tests and their parameters", "edgewise methods tabu", func(_ context.Context, args []string) error {
		chosen := topics()
		if len(args) == 1 {
			at, err := data.Find(topicNames(), args[0], "method")
			if err != nil {
				return engine.Usagef("%w", err)
			}
			chosen = chosen[at : at+1]
		}
		return a.answer(nil, func() formats.Object { return formats.Object{"methods": chosen} }, func() []string { return topicLines(chosen) })
	})
	command.Args, command.ValidArgs = cobra.MaximumNArgs(1), topicNames()
	return command
}

func topicNames() (names []string) {
	for _, t := range topics() {
		names = append(names, t.Name)
	}
	return names
}

func topicLines(chosen []topic) []string {
	var rows [][]string
	if t := chosen[0]; len(chosen) == 1 {
		for _, p := range t.Parameters {
			rows = append(rows, []string{"--" + p.Name, p.Help}, []string{"", p.Range}, []string{"", "default: " + p.Default})
		}
		return append([]string{t.Name + ": " + t.Summary, t.Kind + " for " + t.Data + " data. " + t.Citation, ""}, display.Table(rows)...)
	}
	for i, t := range chosen {
		if i == 0 || t.Family != chosen[i-1].Family {
			rows = append(rows, []string{t.Family})
		}
		rows = append(rows, []string{"  " + t.Name, t.Data, t.Summary})
	}
	return append(display.Table(rows), "", "`edgewise methods NAME` gives one's parameters.")
}
