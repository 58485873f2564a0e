//go:build unix

package tui_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"

	"edgewise/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"edgewise": func() { os.Exit(cli.Main()) }})
}

const (
	enter, tab, escape    = "\r", "\t", "\x1b[27u"
	up, down, right, left = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"
	clearLine             = "\x15"
)

// terminal runs the real program on a pseudo-terminal, and keeps its screen.
type terminal struct {
	testing.TB
	command *exec.Cmd
	pty     *os.File
	changed chan struct{}

	lock   sync.Mutex
	screen *vt.Emulator
	raw    []byte
}

func open(t testing.TB, folder string, width, height int, environment []string, arguments ...string) *terminal {
	t.Helper()
	term := &terminal{TB: t, command: exec.Command("edgewise", arguments...), changed: make(chan struct{}, 1), screen: vt.NewEmulator(max(width, 80), max(height, 24))}
	term.command.Dir = folder
	term.command.Env = append([]string{"PATH=" + os.Getenv("PATH"), "TERM=xterm-256color", "HOME=" + folder, "XDG_STATE_HOME=" + filepath.Join(folder, ".state")}, environment...)
	var err error
	if term.pty, err = pty.StartWithSize(term.command, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}); err != nil {
		t.Fatal(err)
	}
	go func() { _, _ = io.Copy(term.pty, term.screen) }() // the terminal's answers to queries
	go func() { _, _ = io.Copy(term, term.pty) }()
	t.Cleanup(func() {
		_ = term.command.Process.Kill()
		_ = term.command.Wait()
		_ = term.pty.Close()
	})
	return term
}

func (t *terminal) Write(p []byte) (int, error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.raw = append(t.raw, p...)
	select {
	case t.changed <- struct{}{}:
	default:
	}
	return t.screen.Write(p)
}

func (t *terminal) look() (screen, raw string) {
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.screen.String(), string(t.raw)
}

func (t *terminal) press(keys string) *terminal {
	t.Helper()
	if _, err := t.pty.WriteString(keys); err != nil {
		t.Fatal(err)
	}
	return t
}

func (t *terminal) until(what string, holds func(screen, raw string) bool) *terminal {
	t.Helper()
	for timeout := time.After(30 * time.Second); !holds(t.look()); {
		select {
		case <-t.changed:
		case <-timeout:
			screen, _ := t.look()
			t.Fatalf("waited for %s, but see\n%s", what, screen)
		}
	}
	return t
}

// see waits for the screen to match each pattern in turn.
func (t *terminal) see(patterns ...string) *terminal {
	t.Helper()
	for _, pattern := range patterns {
		wanted := regexp.MustCompile(pattern)
		t.until(pattern, func(screen, _ string) bool { return wanted.MatchString(screen) })
	}
	return t
}

func (t *terminal) lose(pattern string) *terminal {
	t.Helper()
	unwanted := regexp.MustCompile(pattern)
	return t.until("no "+pattern, func(screen, _ string) bool { return !unwanted.MatchString(screen) })
}

func (t *terminal) quit() {
	t.Helper()
	if err := t.press("q").command.Wait(); err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, folder, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func shell(t testing.TB, folder, script string) string {
	t.Helper()
	command := exec.Command("sh", "-c", script)
	command.Dir = folder
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v", script, err)
	}
	return string(output)
}
