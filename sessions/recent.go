package sessions

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/adrg/xdg"

	"edgewise/formats"
)

// State is the folder of unnamed sessions, and of the list of recent ones.
type State string

// UserState is the user's own, under $XDG_STATE_HOME.
func UserState() State { return State(filepath.Join(xdg.StateHome, "edgewise")) }

const recentKept = 30

var unsafeInName = regexp.MustCompile(`[^\pL\pN_-]+`)

// Holds reports whether a session is an unnamed one.
func (state State) Holds(path string) bool {
	return filepath.Dir(path) == filepath.Dir(absolute(state.listPath()))
}

func (state State) listPath() string { return filepath.Join(string(state), "recent.json") }

// Autosave saves a session, in the state folder if it has no file that it may change.
func (state State) Autosave(s *Session) error {
	if s.DataPath == "-" || len(s.Runs()) == 0 && len(s.Query()) == 0 && s.Path() == "" {
		return nil
	}
	if s.Path() != "" && s.Frozen() == nil {
		return s.Save()
	}
	if err := os.MkdirAll(string(state), 0o700); err != nil {
		return err
	}
	name := fmt.Sprintf("%.40s-%s", unsafeInName.ReplaceAllString(s.Stem(), "-"), time.Now().Format("2006-01-02-150405"))
	path := filepath.Join(string(state), name+".toml")
	for copies := 2; exists(journalPath(path)); copies++ {
		path = filepath.Join(string(state), fmt.Sprintf("%s-%d.toml", name, copies))
	}
	return state.SaveAs(s, path)
}

// SaveAs names a session. Its unnamed file, all of which has moved, is removed.
func (state State) SaveAs(s *Session, path string) error {
	old, ours := s.Path(), s.Frozen() == nil
	if err := s.SaveAs(path); err != nil {
		return err
	}
	if ours && old != s.Path() && state.Holds(old) {
		_, _ = os.Remove(old), os.Remove(journalPath(old)) // a copy left behind does no harm
	}
	state.Remember(s.Path())
	return nil
}

// Remember puts a session first among the recent ones. The list is a convenience, so failing to write it is no error.
func (state State) Remember(path string) {
	list := append([]string{path}, slices.DeleteFunc(state.Recent(), func(other string) bool { return other == path })...)
	if os.MkdirAll(string(state), 0o700) == nil {
		_ = formats.WriteFile(state.listPath(), func(w io.Writer) error { return formats.WriteJSON(w, list[:min(len(list), recentKept)]) })
	}
}

// Recent lists the recent sessions that still exist, latest first.
func (state State) Recent() (paths []string) {
	if text, err := os.ReadFile(state.listPath()); err != nil || json.Unmarshal(text, &paths) != nil {
		return nil
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !exists(path) })
}
