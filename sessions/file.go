package sessions

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"edgewise/core/engine"
	"edgewise/examples"
)

// format is the version of the file's layout.
const format = 1

const preamble = "# An edgewise session. Edit a run's settings, or add a [[run]], and `edgewise run` computes it.\n\n"

type file struct {
	Format int `toml:"format"`
	Data   struct {
		Path   string `toml:"path"`
		SHA256 string `toml:"sha256"`
	} `toml:"data"`
	Runs []runRecord `toml:"run"`
}

type runRecord struct {
	ID       int            `toml:"id"`
	Name     string         `toml:"name,omitempty"`
	Task     engine.Task    `toml:"task"`
	Settings map[string]any `toml:"settings"`
	Result   *resultRecord  `toml:"result,omitempty"`
}

func (s *Session) encode() (string, error) {
	s.lock.Lock()
	f, runs := file{Format: format}, slices.Clone(s.runs)
	f.Data.Path, f.Data.SHA256 = s.DataPath, s.sha256
	if relative, err := filepath.Rel(filepath.Dir(s.path), s.DataPath); err == nil {
		f.Data.Path = filepath.ToSlash(relative)
	}
	s.lock.Unlock()
	for _, run := range runs {
		f.Runs = append(f.Runs, runRecord{run.ID, run.Name, run.Spec.Task, run.Spec.Settings, recordOf(run)})
	}
	text := bytes.NewBufferString(preamble)
	encoder := toml.NewEncoder(text)
	encoder.Indent = ""
	err := encoder.Encode(f)
	return text.String(), err
}

// ErrUnsound marks a fault in a session's file.
var ErrUnsound = errors.New("can only be viewed")

// Read reads a session without taking its lock, only to look at it. A fault
// that leaves the rest readable makes it Frozen, so that saving loses nothing.
func Read(path string) (*Session, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	s, err := decode(string(text), absolute(path))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if s.frozen != nil {
		s.frozen = fmt.Errorf("%s %w: %w", path, ErrUnsound, s.frozen)
	}
	return s, nil
}

func decode(text, path string) (*Session, error) {
	var f file
	meta, err := toml.Decode(text, &f)
	var faults []error
	if f.Format > format || err != nil && isNewer(text) {
		faults = append(faults, errors.New("it is in a newer format than this edgewise knows; upgrade edgewise to change or run it"))
	}
	switch {
	case err != nil:
		return nil, cmp.Or(append(faults, err)...)
	case f.Format < 1 || f.Data.Path == "" || f.Data.Path == "-":
		return nil, cmp.Or(append(faults, fmt.Errorf("it is not an edgewise session, which has format = %d and a [data] path", format))...)
	}
	for _, key := range meta.Undecoded() {
		faults = append(faults, fmt.Errorf("the key %s is unknown", key))
	}
	dataPath := filepath.FromSlash(f.Data.Path)
	if !filepath.IsAbs(dataPath) && !strings.HasPrefix(dataPath, examples.Prefix) {
		dataPath = filepath.Join(filepath.Dir(path), dataPath)
	}
	s := New(dataPath)
	s.path, s.sha256, s.onDisk = path, f.Data.SHA256, text
	for at, record := range f.Runs {
		run, err := record.run()
		if err != nil {
			faults = append(faults, fmt.Errorf("run %d: %w", at+1, err))
		}
		if _, taken := s.Find(run.ID); taken || run.ID < 1 || run.ID > math.MaxInt32 { // as after copying a run by hand
			run.ID = s.nextID()
		}
		s.runs = append(s.runs, run)
	}
	s.frozen = cmp.Or(faults...)
	return s, nil
}

func isNewer(text string) bool {
	var head struct{ Format int }
	_, err := toml.Decode(text, &head)
	return err == nil && head.Format > format
}

// run returns as much of the run as is sound, and the first fault.
func (record runRecord) run() (Run, error) {
	run := Run{ID: record.ID, Name: record.Name, Spec: engine.Spec{Task: record.Task, Settings: engine.Settings{}}}
	var faults []error
	if record.Task != engine.Learn && record.Task != engine.Boot {
		faults = append(faults, fmt.Errorf("task is learn or boot, not %q", record.Task))
	}
	for _, name := range slices.Sorted(maps.Keys(record.Settings)) {
		param, err := engine.FindParam(name)
		var value any
		if err == nil {
			value, err = param.ParseAll(engine.Texts(record.Settings[name]))
		}
		if faults = append(faults, err); err == nil {
			run.Spec = run.Spec.With(param.Name, value)
		}
	}
	if record.Result != nil {
		faults = append(faults, record.Result.restore(&run))
	}
	return run, cmp.Or(faults...)
}
