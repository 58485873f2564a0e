// Package engine checks and runs a Spec. It holds the tables of methods and parameters that every front end is built from.
package engine

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Task is what to compute.
type Task string

// The tasks.
const (
	Inspect  Task = "inspect"
	Learn    Task = "learn"
	Boot     Task = "boot"
	Sweep    Task = "sweep"
	Validate Task = "validate"
	Measure  Task = "measures"
	Score    Task = "score"
	Test     Task = "test"
	Fit      Task = "fit"
	Query    Task = "query"
	Predict  Task = "predict"
	Sample   Task = "sample"
)

// Spec is what to run. Flags, the workbench's form and a session are three views of it.
type Spec struct {
	Task     Task
	Settings Settings
}

// Settings hold parameters' values by name: string, int, float64, bool or
// []string, as the parameter's type says. They are never changed in place.
type Settings map[string]any

func get[T any](s Settings, name string) T {
	value, _ := s[name].(T)
	return value
}

// Text returns a text or a choice, or "" if it is not set.
func (s Settings) Text(name string) string { return get[string](s, name) }

// Int returns a whole number, or 0 if it is not set.
func (s Settings) Int(name string) int { return get[int](s, name) }

// Number returns a number, or 0 if it is not set.
func (s Settings) Number(name string) float64 { return get[float64](s, name) }

// List returns a list, or nil if it is not set.
func (s Settings) List(name string) []string { return get[[]string](s, name) }

// Has reports whether a parameter is set.
func (s Settings) Has(name string) bool { return s[name] != nil }

// With returns a copy with one value changed. Nil, or an empty list, unsets it.
func (s Settings) With(name string, value any) Settings {
	changed := Settings{name: value}
	for other, old := range s {
		if other != name {
			changed[other] = old
		}
	}
	if list, isList := value.([]string); value == nil || isList && len(list) == 0 {
		delete(changed, name)
	}
	return changed
}

// Only returns the settings of the parameters that pass a test.
func (s Settings) Only(keep func(*Param) bool) Settings {
	kept := Settings{}
	for _, p := range Params {
		if s.Has(p.Name) && keep(p) {
			kept[p.Name] = s[p.Name]
		}
	}
	return kept
}

// In returns the settings of some groups.
func (s Settings) In(groups ...Group) Settings {
	return s.Only(func(p *Param) bool { return slices.Contains(groups, p.Group) })
}

// Key is the same for equal settings, in every release.
func (s Settings) Key() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(s)) {
		fmt.Fprintf(&text, "%s=%q\n", name, Texts(s[name]))
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text.String())))
}

// Resamples reports whether the task learns on replicates.
func (s Spec) Resamples() bool { return s.Task == Boot || s.Task == Sweep }

// With returns a copy with one setting changed. Nil unsets it.
func (s Spec) With(name string, value any) Spec { return Spec{s.Task, s.Settings.With(name, value)} }

// Key is the same for equal specs, in every release.
func (s Spec) Key() string { return s.Settings.With("task", string(s.Task)).Key() }

// UsageError is a fault in the settings, and not in the data.
type UsageError struct{ error }

// Unwrap gives the cause.
func (e UsageError) Unwrap() error { return e.error }

// Usagef formats a UsageError.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }
