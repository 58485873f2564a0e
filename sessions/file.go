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
		SHA256 string `toml:"sha256,omitempty"`
	} `toml:"data"`
	Query map[string]any `toml:"query,omitempty"`
	Runs  []runRecord    `toml:"run"`
}

type runRecord struct {
	ID       int            `toml:"id"`
	Name     string         `toml:"name,omitempty"`
	Task     engine.Task    `toml:"task"`
	Settings map[string]any `toml:"settings"`
	Slurm    *Submission    `toml:"slurm,omitempty"`
	Result   *resultRecord  `toml:"result,omitempty"`
}

func (s *Session) encode() (string, error) {
	s.lock.Lock()
	f, runs := file{Format: format, Query: s.query}, slices.Clone(s.runs)
	folder := filepath.Dir(s.path)
	f.Data.Path, f.Data.SHA256 = relate(folder, s.DataPath), s.sha256
	s.lock.Unlock()
	for _, run := range runs {
		if run.Spec.Settings.Has("test-data") {
			run.Spec = run.Spec.With("test-data", relate(folder, run.Spec.Settings.Text("test-data")))
		}
		f.Runs = append(f.Runs, runRecord{run.ID, run.Name, run.Spec.Task, run.Spec.Settings, run.Slurm, recordOf(run)})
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
	s := New(locate(filepath.Dir(path), f.Data.Path))
	s.path, s.sha256, s.onDisk = path, f.Data.SHA256, text
	s.query, err = readSettings(f.Query)
	if err = cmp.Or(err, engine.Spec{Task: engine.Query, Settings: s.query}.Check()); err != nil {
		faults = append(faults, fmt.Errorf("[query]: %w", err))
	}
	for at, record := range f.Runs {
		run, err := record.run(filepath.Dir(path))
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
func (record runRecord) run(folder string) (Run, error) {
	settings, err := readSettings(record.Settings)
	run, faults := Run{ID: record.ID, Name: record.Name, Slurm: record.Slurm, Spec: engine.Spec{Task: record.Task, Settings: settings}}, []error{err}
	if settings.Has("test-data") {
		run.Spec = run.Spec.With("test-data", locate(folder, settings.Text("test-data")))
	}
	if !slices.Contains([]engine.Task{engine.Learn, engine.Boot, engine.Sweep, engine.Validate}, record.Task) {
		faults = append(faults, fmt.Errorf("task is learn, boot, sweep or validate, not %q", record.Task))
	}
	if record.Slurm != nil && (record.Slurm.Check() != nil || !jobName.MatchString(record.Slurm.Name)) {
		faults = append(faults, errors.New("its [run.slurm] is unsound; delete that"))
	}
	if record.Result != nil {
		faults = append(faults, record.Result.restore(&run))
	}
	return run, cmp.Or(faults...)
}

// readSettings returns the settings that are sound, and the first fault.
func readSettings(written map[string]any) (settings engine.Settings, fault error) {
	settings = engine.Settings{}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		param, err := engine.FindParam(name)
		var value any
		if err == nil {
			value, err = param.ParseAll(engine.Texts(written[name]))
		}
		if fault = cmp.Or(fault, err); err == nil {
			settings = settings.With(param.Name, value)
		}
	}
	return settings, fault
}

// relate writes a path from the session's folder, so that the two can move together.
func relate(folder, path string) string {
	if relative, err := filepath.Rel(folder, New(path).DataPath); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}

func locate(folder, path string) string {
	if path = filepath.FromSlash(path); filepath.IsAbs(path) || strings.HasPrefix(path, examples.Prefix) {
		return path
	}
	return filepath.Join(folder, path)
}
