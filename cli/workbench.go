package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"edgewise/core/engine"
	"edgewise/examples"
	"edgewise/sessions"
	"edgewise/tui"
)

func (a *app) workbenchCommand() *cobra.Command {
	options := tui.Options{State: sessions.UserState()}
	command := &cobra.Command{
		Use:   "edgewise [DATA, MODEL or SESSION.toml]",
		Short: "Learn a network from a table, and see how far to trust it. With no command, open the workbench.\nDATA is a file, - for standard input, or example:asia, lawn, marks, coronary, ecoli or tcell.",
		Args: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			_, absent := os.Stat(args[0])
			if len(args) == 1 && (absent == nil || args[0] == "-" || strings.HasPrefix(args[0], examples.Prefix)) {
				return nil
			}
			if suggestions := command.SuggestionsFor(args[0]); suggestions != nil {
				return fmt.Errorf("there is no command %q; did you mean %s?", args[0], suggestions[0])
			}
			if absent == nil {
				return errors.New("the workbench opens one file")
			}
			return fmt.Errorf("there is no command or file %q", args[0])
		},
		SuggestionsMinimumDistance: 2,
		RunE: func(command *cobra.Command, args []string) error {
			if a.json || !term.IsTerminal(os.Stdout.Fd()) || os.Getenv("TERM") == "dumb" {
				return engine.Usagef("the workbench needs a terminal: connect with `ssh -t`, or use a command such as `edgewise boot DATA` (see --help)")
			}
			options.Path, options.Settings, options.Workers = strings.Join(args, ""), a.settings, a.workers
			farewell, err := tui.Run(command.Context(), options)
			if farewell != "" {
				a.say("%s", farewell)
			}
			return err
		},
	}
	command.Flags().BoolVar(&options.ASCII, "ascii", os.Getenv("EDGEWISE_ASCII") != "", "draw with ASCII only, as does EDGEWISE_ASCII=1")
	command.Flags().BoolVar(&options.Mouse, "mouse", false, "click and scroll with the mouse, in place of the terminal's own selection")
	command.Flags().StringVar(&options.Save, "save", "", "keep the work in a `SESSION.toml`, and not in an unnamed session")
	return a.addSettings(command, engine.Boot, engine.Sweep, engine.Validate)
}
