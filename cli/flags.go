package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"edgewise/core/engine"
	"edgewise/display"
	"edgewise/sessions"
)

// setting is the flag of a parameter.
type setting struct {
	*engine.Param
	settings engine.Settings
	several  bool // it may take a list or a range
}

func (s setting) String() string { return "" }

func (s setting) Type() string {
	return map[engine.Type]string{engine.Choice: "NAME", engine.Whole: "N", engine.Number: "X", engine.Level: "X", engine.Text: "TEXT", engine.List: "TEXT"}[s.Param.Type]
}

func (s setting) Set(text string) (err error) {
	switch earlier := cmp.Or(s.settings.Varying(s.Name), engine.Format(s.settings[s.Name])); {
	case s.Param.Type == engine.List:
		s.settings[s.Name] = append(s.settings.List(s.Name), text)
	case s.several && (engine.IsSeveral(text) || earlier != ""): // a repeated flag adds to the list
		_, err = s.ParseSeveral(text)
		delete(s.settings, s.Name)
		s.settings["vary"] = s.settings.Vary(s.Name, strings.TrimPrefix(earlier+","+text, ",")).List("vary")
	default:
		s.settings[s.Name], err = s.Parse(text)
	}
	return err
}

func (a *app) addFlag(command *cobra.Command, flags *pflag.FlagSet, p *engine.Param, several bool) {
	flag := flags.VarPF(setting{p, a.settings, several}, p.Name, "", describe(p))
	if p.Type == engine.Switch {
		flag.NoOptDefVal = "true"
	}
	if p.Choices != nil {
		_ = command.RegisterFlagCompletionFunc(p.Name, cobra.FixedCompletions(p.Choices, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	}
}

// describe gives a parameter's meaning, form and default.
func describe(p *engine.Param) string {
	text := p.Help
	if p.Choices != nil || p.Example != "" {
		text += ": " + p.Range()
	}
	if p.Type == engine.List {
		text += "; repeatable"
	}
	if p.Usual() != "" && p.Type != engine.Switch {
		text += " (default: " + p.Usual()
		for _, m := range engine.Methods {
			if m.Usual(p) != p.Usual() {
				text += "; for " + m.Name + ", " + m.Usual(p)
			}
		}
		text += ")"
	}
	return text
}

// addSettings gives a command a flag for each parameter of some tasks.
func (a *app) addSettings(command *cobra.Command, tasks ...engine.Task) *cobra.Command {
	for _, p := range engine.Params {
		if slices.ContainsFunc(tasks, func(t engine.Task) bool { return t.Offers(p) }) && p.Group != engine.Running {
			a.addFlag(command, command.Flags(), p, p.Sweeps() && slices.Contains(tasks, engine.Sweep))
		}
	}
	if len(tasks) == 1 && tasks[0].Offers(engine.MustParam("draws")) {
		command.Flags().BoolVar(&a.published, "published", false, "also print the published tests of maximum entropy, which miss their level")
	}
	return command
}

func (a *app) readListFiles(ctx context.Context) error {
	for _, p := range engine.Params {
		if entries := a.settings.List(p.Name); entries != nil {
			read, err := sessions.ReadEntries(ctx, p, entries)
			if err != nil {
				return err
			}
			a.settings, a.inputs = a.settings.With(p.Name, read), append(a.inputs, entries...)
		}
	}
	return nil
}

// usage prints a command's help with its flags in their groups.
func usage(command *cobra.Command) error {
	lines := []string{"Usage: " + strings.TrimSuffix(command.UseLine(), " [flags]") + " [FLAGS]"}
	section := func(title string, rows [][2]string) {
		if len(rows) > 0 {
			lines = append(lines, "", title+":")
		}
		for _, row := range rows {
			const indent, width = 24, 80
			text := strings.Join(display.Wrap(row[1], width-indent), "\n"+strings.Repeat(" ", indent))
			lines = append(lines, "  "+display.Fit(row[0], max(indent-3, len(row[0])))+" "+text)
		}
	}
	if command.Example != "" {
		lines = append(lines, "", "Example:", "  "+command.Example)
	}
	var commands [][2]string
	for _, sub := range command.Commands() {
		if sub.IsAvailableCommand() {
			commands = append(commands, [2]string{sub.Use, sub.Short})
		}
	}
	section("Commands", commands)
	groups := map[engine.Group][][2]string{}
	command.Flags().SortFlags = false
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		value, text := pflag.UnquoteUsage(flag)
		name, group := "--"+flag.Name+" "+strings.Replace(value, "int", "N", 1), engine.Running
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		if s, ok := flag.Value.(setting); ok {
			group = s.Group
		} else if strings.HasPrefix(flag.Name, "slurm") || flag.Name == "detach" || flag.Name == "shard" {
			group = "Cluster"
		}
		groups[group] = append(groups[group], [2]string{name, text})
	})
	order := []engine.Group{engine.Querying, engine.Fitting, engine.Learning, engine.Resampling, engine.Sweeping, engine.Validating, engine.Measuring, engine.Running, engine.Knowing, engine.Preparing, engine.Reading, "Cluster"}
	if !command.HasParent() {
		order, lines = []engine.Group{engine.Running}, slices.Insert(lines, 1, "       edgewise COMMAND [FLAGS]", "", "The workbench takes the flags of boot, sweep and validate as its first settings.")
	}
	for _, group := range order {
		section(string(group), groups[group])
	}
	_, err := fmt.Fprintln(command.OutOrStdout(), strings.Join(lines, "\n"))
	return err
}
