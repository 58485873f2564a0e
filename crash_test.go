//go:build unix

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

var longRun = []string{"boot", "example:coronary", "--restarts", "600", "--replicates", "300", "--json"}

func output(t *testing.T, arguments ...string) string {
	t.Helper()
	text, err := exec.Command("edgewise", arguments...).Output()
	if err != nil {
		t.Fatalf("%v: %v", arguments, err)
	}
	return string(text)
}

func journalLines(session string) int {
	text, _ := os.ReadFile(session + ".journal")
	return bytes.Count(text, []byte("\n"))
}

// interrupt signals a run once some of its replicates are in the journal, and returns its exit code.
func interrupt(t *testing.T, session string, signal syscall.Signal) int {
	t.Helper()
	command := exec.Command("edgewise", append(longRun, "--workers", "1", "--save", session)...)
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); journalLines(session) < 5 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	_ = command.Process.Signal(signal)
	_ = command.Wait()
	return command.ProcessState.ExitCode()
}

func TestASessionResumesToTheSameResult(t *testing.T) {
	want := output(t, longRun...)
	bySignal := func(signal syscall.Signal, code int) func(*testing.T, string) {
		return func(t *testing.T, session string) {
			if got := interrupt(t, session, signal); got != code {
				t.Errorf("exit code %d, want %d", got, code)
			}
		}
	}
	for name, mishap := range map[string]func(t *testing.T, session string){
		"SIGHUP": bySignal(syscall.SIGHUP, 130), "SIGTERM": bySignal(syscall.SIGTERM, 130), "SIGINT": bySignal(syscall.SIGINT, 130), "SIGKILL": bySignal(syscall.SIGKILL, -1),
		"torn journal": func(t *testing.T, session string) {
			interrupt(t, session, syscall.SIGKILL)
			if err := os.Truncate(session+".journal", 400); err != nil {
				t.Fatal(err)
			}
		},
		"lost journal": func(t *testing.T, session string) {
			interrupt(t, session, syscall.SIGTERM)
			if err := os.Remove(session + ".journal"); err != nil {
				t.Fatal(err)
			}
		},
		"full disk": func(t *testing.T, session string) { // no file may pass 1,024 bytes
			said, err := exec.Command("sh", append([]string{"-c", `ulimit -f 2; exec edgewise "$@"`, "sh"}, append(longRun, "--save", session)...)...).CombinedOutput()
			if err == nil || !strings.Contains(string(said), "cannot write "+session) || !strings.Contains(string(said), want) {
				t.Errorf("%v: %s", err, said)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			session := filepath.Join(t.TempDir(), "s.toml")
			mishap(t, session)
			if got := output(t, "run", session, "--json"); got != want {
				t.Errorf("it resumes to\n%s", got)
			}
			if lines := journalLines(session); lines > 300+12+1 { // the replicates, the check against noise, and a torn line
				t.Errorf("%d replicates were learned, so some twice", lines)
			}
		})
	}
}
