package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"edgewise/core/engine"
	"edgewise/examples"
)

// spec reads settings written as name=value, parted by spaces.
func spec(t testing.TB, task engine.Task, text string) engine.Spec {
	t.Helper()
	s := engine.Spec{Task: task, Settings: engine.Settings{}}
	for word := range strings.FieldsSeq(text) {
		name, text, _ := strings.Cut(word, "=")
		value, err := engine.MustParam(name).Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if old := s.Settings.List(name); old != nil {
			value = append([]string{text}, old...)
		}
		s = s.With(name, value)
	}
	return s
}

func plan(t testing.TB, path string, task engine.Task, settings string, only ...string) *engine.Job {
	t.Helper()
	job, err := (&engine.Dataset{Path: path}).Plan(t.Context(), spec(t, task, settings), only...)
	if err != nil {
		t.Fatal(err)
	}
	return job
}

func run(t testing.TB, path string, task engine.Task, settings string, workers int) *engine.Result {
	t.Helper()
	job := plan(t, path, task, settings)
	result, err := job.Run(t.Context(), workers, job.Open(nil))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func save(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "table.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// edited saves an example with each row changed. Row 0 is the header.
func edited(t testing.TB, name string, change func(row int, cells []string) []string) string {
	t.Helper()
	example, err := examples.Find(examples.Prefix + name)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for row, line := range strings.Split(strings.TrimSpace(example.CSV()), "\n") {
		fmt.Fprintln(&text, strings.Join(change(row, strings.Split(line, ",")), ","))
	}
	return save(t, text.String())
}

func strengths(r *engine.Result) map[string]float64 {
	byPair := map[string]float64{}
	for _, p := range r.Pairs {
		byPair[r.Nodes[p.Pair()[0]]+" "+r.Nodes[p.Pair()[1]]] = p.Strength
	}
	return byPair
}
