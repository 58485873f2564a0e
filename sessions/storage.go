package sessions

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"edgewise/core/engine"
	"edgewise/formats"
)

// absolute also resolves links in the folder, so that relative paths between files hold.
func absolute(path string) string {
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(folder, filepath.Base(path))
	}
	if !filepath.IsAbs(path) {
		here, _ := os.Getwd()
		if resolved, err := filepath.EvalSymlinks(here); err == nil {
			return filepath.Join(resolved, path)
		}
	}
	return path
}

// ShortPath is relative to the working folder if the file lies under it.
func ShortPath(path string) string {
	if relative, err := filepath.Rel(absolute("."), path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// Is reports whether a path names a session, or could name a new one.
func Is(path string) bool {
	return strings.EqualFold(filepath.Ext(path), ".toml") && !formats.IsModel(path)
}

// Open reads a session and takes its lock. If it can be shown but not safely
// changed, it opens Frozen. The caller must close it.
func Open(path string) (*Session, error) {
	s, err := Read(path)
	if err != nil || s.frozen != nil {
		return s, err
	}
	journal, err := openJournal(s.path)
	if err != nil {
		s.frozen = err
		return s, nil
	}
	if now, _ := os.ReadFile(path); string(now) != s.onDisk { // it changed before the lock was ours
		journal.close()
		return Open(path)
	}
	s.journal = journal
	return s, nil
}

// Close releases the lock.
func (s *Session) Close() {
	s.saving.Lock()
	defer s.saving.Unlock()
	s.lock.Lock()
	defer s.lock.Unlock()
	s.journal.close()
	s.journal = nil
}

// Save writes the file, if the session has one and is not frozen.
func (s *Session) Save() error {
	s.saving.Lock()
	defer s.saving.Unlock()
	if s.journal == nil {
		return nil
	}
	if now, err := os.ReadFile(s.path); err == nil && string(now) != s.onDisk {
		return fmt.Errorf("%s was changed by something else, and is left as it is; save under another name", s.path)
	}
	text, err := s.encode()
	if err != nil || text == s.onDisk && exists(s.path) {
		return err
	}
	if err := formats.WriteFile(s.path, func(w io.Writer) error { _, err := io.WriteString(w, text); return err }); err != nil {
		return err
	}
	s.onDisk = text
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// SaveAs moves the session to a file. A session already there on the same data
// keeps its runs, before these. Any other file is left alone.
func (s *Session) SaveAs(path string) error {
	if s.DataPath == "-" {
		return errors.New("a session needs its data in a file, and not on standard input")
	}
	if !Is(path) {
		return engine.Usagef("%s: a session's name ends in .toml, and is not that of a model", path)
	}
	if err := formats.CheckTarget(path, []string{".toml"}, s.DataPath); err != nil {
		return err
	}
	if absolute(path) == s.Path() {
		return errors.Join(s.Frozen(), s.Save())
	}
	if slices.ContainsFunc(s.Runs(), func(run Run) bool { return run.Slurm != nil }) {
		return errors.New("the session cannot move while Slurm's tasks read it; wait for the job, or cancel it")
	}
	target := &Session{path: absolute(path)}
	var err error
	if exists(path) {
		if target, err = Open(path); err == nil {
			err = target.frozen
		}
	} else {
		target.journal, err = openJournal(target.path)
	}
	if err == nil {
		err = s.moveTo(target)
	}
	if err != nil {
		return fmt.Errorf("cannot save to %s: %w", path, err)
	}
	return s.Save()
}

func (s *Session) moveTo(target *Session) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	s.lock.Lock()
	if len(target.runs) > 0 && target.sha256 != s.sha256 && (target.sha256 != "" || target.DataPath != s.DataPath) {
		s.lock.Unlock()
		target.journal.close()
		return errors.New("it holds runs on other data; choose another name")
	}
	for i := range target.runs { // theirs give way, as ours may be running
		if slices.ContainsFunc(s.runs, func(ours Run) bool { return ours.ID == target.runs[i].ID }) {
			target.runs[i].ID = max(s.nextID(), target.nextID())
		}
	}
	old := s.journal
	if len(s.query) == 0 {
		s.query = target.query
	}
	s.runs, s.path, s.onDisk, s.journal, s.frozen = append(target.runs, s.runs...), target.path, target.onDisk, target.journal, nil
	s.lock.Unlock()

	if old != nil {
		old.copyTo(s.journal)
		old.close()
		return nil
	}
	for key, ensemble := range s.ensembles {
		for _, r := range ensemble.Done(int(engine.MustParam("replicates").Max)) {
			s.journal.append(key, r)
		}
	}
	return nil
}
