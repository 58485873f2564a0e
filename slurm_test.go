//go:build slurm

// These tests need a Slurm that they can submit to, with the partition main.

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

var slowRun = []string{"boot", "example:coronary", "--restarts", "6000", "--replicates", "120", "--json"}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited for", what)
		}
	}
}

func squeue(arguments ...string) []string {
	text, _ := exec.Command("squeue", append([]string{"--noheader", "--array"}, arguments...)...).Output()
	return strings.Fields(string(text))
}

func start(t *testing.T, arguments ...string) (*exec.Cmd, *bytes.Buffer) {
	t.Helper()
	await(t, "an empty queue", func() bool { return len(squeue()) == 0 })
	command, printed := exec.Command("edgewise", arguments...), new(bytes.Buffer)
	if command.Stdout = printed; command.Start() != nil {
		t.Fatal("edgewise did not start")
	}
	return command, printed
}

func TestSlurmGivesTheLocalResult(t *testing.T) {
	folder := filepath.Join(t.TempDir(), `it's "50%a" $(x) `)
	_ = os.Mkdir(folder, 0o777)
	for _, run := range [][]string{
		{"boot", "example:marks", "--algorithm", "glasso", "--threshold", "noise", "--replicates", "30"},
		{"validate", "example:tcell", "--top", "8"},
		{"sweep", "example:asia", "--algorithm", "hc,pc", "--replicates", "10"},
	} {
		timeless := func(text string) []string {
			return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.Contains(line, `"seconds"`) })
		}
		session := filepath.Join(folder, run[0]+".toml")
		got := output(t, append(run, "--json", "--save", session, "--slurm", "2", "--slurm-partition", "main", "--slurm-time", "5")...)
		if _, err := os.Stat(session + ".shards"); err == nil || !slices.Equal(timeless(got), timeless(output(t, append(run, "--json")...))) {
			t.Errorf("%v: %v\n%s", run, err, got)
		}
	}
}

func TestSlurmSubmitsAgainOnlyWhatAKilledTaskLeft(t *testing.T) {
	want, session := output(t, slowRun...), filepath.Join(t.TempDir(), "s.toml")
	command, printed := start(t, append(slowRun, "--save", session, "--slurm", "2")...)
	await(t, "some replicates", func() bool { return journalLines(session+".shards/1-of-2") > 3 })
	first := squeue("--format=%F")[0]
	if err := exec.Command("scancel", "--batch", "--signal=KILL", first+"_1").Run(); err != nil {
		t.Fatal(err)
	}
	var again []string
	await(t, "a second job", func() bool { again = squeue("--format=%F %K"); return len(again) > 0 && again[0] != first })
	if err := command.Wait(); err != nil || printed.String() != want || len(again) != 2 || again[1] != "1" || journalLines(session) != 124 {
		t.Errorf("%v; submitted %v; %d lines", err, again, journalLines(session))
	}
}

func TestSlurmGoesOnAfterAHangUpButNotAfterCtrlC(t *testing.T) {
	for signal, goesOn := range map[syscall.Signal]bool{syscall.SIGHUP: true, syscall.SIGKILL: true, syscall.SIGINT: false} {
		session := filepath.Join(t.TempDir(), "s.toml")
		command, _ := start(t, append(slowRun, "--save", session, "--slurm", "1")...)
		await(t, "a merged replicate", func() bool { return journalLines(session) > 0 })
		job := squeue("--format=%F")
		_ = command.Process.Signal(signal)
		if _ = command.Wait(); (len(squeue("--states=R")) > 0) != goesOn {
			t.Fatal(signal, squeue())
		}
		if !goesOn {
			continue
		}
		if output(t, "run", session, "--slurm", "2", "--detach"); !slices.Equal(squeue("--format=%F"), job) {
			t.Error("it was submitted twice:", squeue())
		}
		if got := output(t, "run", session, "--slurm", "0"); !strings.Contains(got, "120 replicates") || len(squeue("--states=R")) > 0 {
			t.Error(got, squeue())
		}
	}
}

func TestSlurmShowsWhyAJobFails(t *testing.T) {
	for flag, want := range map[string]string{"--slurm-memory=1M": "needs about", "--slurm-partition=none": "invalid partition"} {
		said, err := exec.Command("edgewise", "boot", "example:asia", "--replicates", "2000", "--save", filepath.Join(t.TempDir(), "s.toml"), "--slurm", "1", flag).CombinedOutput()
		if err == nil || !strings.Contains(string(said), want) {
			t.Errorf("%s: %v, %s", flag, err, said)
		}
	}
}
