// Package tui is the workbench.
package tui

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"

	tea "charm.land/bubbletea/v2"

	"edgewise/core/engine"
	"edgewise/sessions"
)

// Options say how the workbench starts.
type Options struct {
	Path         string // data or a session; empty for the first example
	Save         string // the session to keep the work in; empty for an unnamed one
	Settings     engine.Settings
	State        sessions.State
	Workers      int
	ASCII, Mouse bool
}

// Run shows the workbench until the user quits or the context ends. Either way
// it saves, and returns a line that says where.
func Run(ctx context.Context, options Options) (farewell string, err error) {
	// With threads to spare, the interface does not wait for a worker or the collector to end its turn.
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), options.Workers+4))
	debug.SetGCPercent(100) // each collection stalls it a little
	m, err := newModel(ctx, options)
	if err != nil {
		return "", err
	}
	program := tea.NewProgram(m, tea.WithoutSignalHandler(), tea.WithFPS(120))
	defer context.AfterFunc(ctx, program.Quit)()
	if _, err = program.Run(); ctx.Err() != nil {
		err = nil // a terminal that has hung up cannot be restored
	}
	m.closing.Wait()
	if saveErr := m.work.close(); saveErr != nil {
		return "", errors.Join(err, saveErr)
	}
	if path := m.work.session.Path(); path != "" && m.work.touched.Load() {
		farewell = fmt.Sprintf("saved; `edgewise %s` opens this session again", path)
	}
	return farewell, err
}
