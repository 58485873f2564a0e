// Package cli is the command line.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"edgewise/cluster"
	"edgewise/core/engine"
	"edgewise/core/limits"
	"edgewise/display"
	"edgewise/formats"
	"edgewise/sessions"
)

// Exit codes.
const (
	done        = 0
	failed      = 1
	wrongUsage  = 2
	interrupted = 130
)

// graceTime is how long an interrupted command has to save, should it be stuck reading.
const graceTime = 5 * time.Second

// app holds what all commands share.
type app struct {
	out       *bufio.Writer
	errors    io.Writer
	json      bool
	published bool // print the published tests too
	workers   int
	slurm     cluster.Request
	detach    bool
	settings  engine.Settings
	inputs    []string // files that settings were read from
	started   bool     // the command line was understood
}

// Main runs the program, and returns its exit code.
func Main() int {
	defer tuneCollector()()
	ctx, stop := untilSignal()
	defer stop()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(graceTime, func() { os.Exit(interrupted) }) })()

	a := &app{out: bufio.NewWriter(os.Stdout), errors: os.Stderr, settings: engine.Settings{}}
	command, err := a.root().ExecuteContextC(ctx)
	err = errors.Join(err, a.out.Flush())
	switch {
	case ctx.Err() != nil:
		if err != nil && !errors.Is(err, context.Canceled) {
			a.say("%v", err)
		}
		a.say("interrupted")
		return interrupted
	case err == nil:
		return done
	}
	a.say("%v", err)
	if _, misused := errors.AsType[engine.UsageError](err); a.started && !misused {
		return failed
	}
	if !a.started {
		a.say("see `%s --help`", command.CommandPath())
	}
	return wrongUsage
}

// untilSignal tells Ctrl+C, which cancels a job on Slurm, from a hang-up, which leaves it running.
func untilSignal() (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() { cancel(map[bool]error{true: sessions.ErrCancelled}[<-signals == os.Interrupt]) }()
	return ctx, func() { signal.Stop(signals) }
}

// tuneCollector spares small jobs from collecting all the time, through ballast
// that is never touched and so takes no memory, and keeps large ones lean.
func tuneCollector() (release func()) {
	ballast := make([]byte, min(64<<20, int(limits.Memory()/16)))
	debug.SetGCPercent(25)
	debug.SetMemoryLimit(int64(0.85 * limits.Memory()))
	return func() { runtime.KeepAlive(ballast) }
}

func (a *app) root() *cobra.Command {
	root := a.workbenchCommand()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.Version = display.Version()
	root.SetOut(a.out)
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON object")
	root.PersistentFlags().IntVar(&a.workers, "workers", limits.Cores(), "the cores to use; never changes a result")
	a.addFlag(root, root.PersistentFlags(), engine.MustParam("seed"), false)
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		if a.workers < 1 || a.workers > 4096 {
			return errors.New("--workers takes a whole number from 1 to 4096")
		}
		if err := command.ValidateRequiredFlags(); err != nil {
			return err
		}
		a.started = true
		return a.readListFiles(command.Context())
	}
	cobra.EnableCommandSorting = false
	root.AddCommand(a.inspectCommand(), a.learnCommand(engine.Learn), a.learnCommand(engine.Boot), a.learnCommand(engine.Sweep), a.learnCommand(engine.Validate),
		a.runCommand(), a.reportCommand(), a.measuresCommand(),
		a.fitCommand(), a.queryCommand(), a.sampleCommand(), a.predictCommand(), a.convertCommand(),
		a.scoreCommand(), a.testCommand(), a.graphCommand(), a.separatedCommand(), a.compareCommand(), a.methodsCommand())
	root.SetUsageFunc(usage)
	return root
}

// newCommand takes exactly the arguments that its usage line names in capitals.
func newCommand(use, summary, example string, run func(ctx context.Context, args []string) error) *cobra.Command {
	wanted := strings.Fields(use)[1:]
	return &cobra.Command{
		Use: use, Short: summary, Example: example,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) != len(wanted) {
				return fmt.Errorf("%s takes %s, and got %d arguments %q", command.Name(), strings.Join(wanted, " "), len(args), args)
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error { return run(command.Context(), args) },
	}
}

// say writes a line to standard error.
func (a *app) say(format string, args ...any) {
	_, _ = fmt.Fprintln(a.errors, "edgewise: "+display.CleanLines(fmt.Sprintf(format, args...)))
}

// tableOutput is standard output for a table, which stays as it is unless a terminal would obey it.
func (a *app) tableOutput() io.Writer {
	if term.IsTerminal(os.Stdout.Fd()) {
		return cleaner{a.out}
	}
	return a.out
}

type cleaner struct{ io.Writer }

func (c cleaner) Write(text []byte) (int, error) {
	_, err := io.WriteString(c.Writer, display.CleanLines(string(text)))
	return len(text), err
}

// answer prints notices, and then the object or the lines. Flushing reports any failure to write.
func (a *app) answer(notices []string, object func() formats.Object, lines func() []string) error {
	for _, notice := range notices {
		a.say("%s", display.Clean(notice))
	}
	if a.json {
		whole := object()
		whole["notices"] = append([]string{}, notices...)
		return formats.WriteJSON(a.out, whole)
	}
	for _, line := range lines() {
		_, _ = fmt.Fprintln(a.out, display.Clean(line))
	}
	return nil
}
