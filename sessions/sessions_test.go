package sessions

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"edgewise/core/boot"
	"edgewise/core/engine"
	"edgewise/core/graph"
	"edgewise/formats"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contents(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

// fixture opens a copy of the session that every later release must open.
func fixture(t *testing.T) (session *Session, folder string) {
	folder = t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS("../testdata/sessions")))
	session, err := Open(filepath.Join(folder, "v1.toml"))
	must(t, err)
	t.Cleanup(session.Close)
	return session, folder
}

func TestAVersion1SessionOpensWhole(t *testing.T) {
	s, folder := fixture(t)
	must(t, s.Frozen())
	must(t, s.CheckData(t.Context()))
	runs := s.Runs()
	if len(runs) != 4 || slices.ContainsFunc(runs, Run.Pending) || runs[3].Name != "with an assumption" || len(runs[0].Result.Cuts) != 5 ||
		len(runs[1].Result.Grid.Cells) != 2 || runs[2].Result.Validation.RSS == nil {
		t.Fatalf("%+v", runs)
	}
	var printed bytes.Buffer
	must(t, formats.WriteJSON(&printed, formats.ResultObject(s.Latest())))
	var then, now formats.Object
	must(t, json.Unmarshal([]byte(contents(t, filepath.Join(folder, "v1.json"))), &then))
	must(t, json.Unmarshal(printed.Bytes(), &now))
	for field, want := range then {
		if !reflect.DeepEqual(now[field], want) {
			t.Errorf("%s is %v, want %v", field, now[field], want)
		}
	}
	text, err := s.encode()
	must(t, err)
	again, err := decode(text, s.path)
	if must(t, err); !reflect.DeepEqual(again.Runs(), runs) {
		t.Error("saving changes the runs:\n" + text)
	}
	key := strings.Fields(contents(t, journalPath(s.path)))[1]
	if replicates := s.journal.read(key, 5); len(replicates) != 3 || replicates[0].Heldout == nil {
		t.Errorf("the journal gives %d replicates", len(replicates))
	}
}

func TestASecondOpeningCanOnlyLook(t *testing.T) {
	first, _ := fixture(t)
	second, err := Open(first.Path())
	must(t, err)
	second.Delete(1)
	must(t, second.Save())
	if second.Frozen() == nil || !strings.Contains(second.Frozen().Error(), "in use") || second.Latest() == nil || contents(t, first.Path()) != first.onDisk {
		t.Errorf("frozen by %v", second.Frozen())
	}
	if err := New(first.DataPath).SaveAs(first.Path()); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Error(err)
	}
}

func TestTakingOverARunLeavesTheOthersWhole(t *testing.T) {
	for at := range 4 {
		s, _ := fixture(t)
		runs := s.Runs()
		job, err := (&engine.Dataset{Path: s.DataPath}).Plan(t.Context(), runs[at].Spec)
		must(t, err)
		_, err = s.Add(job)
		if must(t, err); !reflect.DeepEqual(s.Runs(), slices.Concat(runs[:at], runs[at+1:], runs[at:at+1])) {
			t.Errorf("after taking over run %d: %+v", at+1, s.Runs())
		}
	}
}

func TestAnEditWhileOpenIsNotOverwritten(t *testing.T) {
	s, _ := fixture(t)
	edited := s.onDisk + "# mine\n"
	must(t, os.WriteFile(s.Path(), []byte(edited), 0o600))
	s.Rename(1, "new")
	if err := s.Save(); err == nil || contents(t, s.Path()) != edited {
		t.Error(err)
	}
}

func TestNamingAnUnnamedSessionMovesAllOfIt(t *testing.T) {
	old, folder := fixture(t)
	old.Close()
	state, s := State(filepath.Join(folder, "state")), New(old.DataPath)
	defer s.Close()
	job, err := (&engine.Dataset{Path: s.DataPath}).Plan(t.Context(), engine.Spec{Task: engine.Boot, Settings: engine.Settings{"replicates": 3}})
	must(t, err)
	run, err := s.Add(job)
	must(t, err)
	_, err = s.Execute(t.Context(), run.ID, job, 1)
	must(t, err)
	must(t, state.Autosave(s))
	unnamed, before := s.Path(), strings.Count(contents(t, journalPath(old.Path())), "\n")
	must(t, state.SaveAs(s, old.Path()))
	if recent := state.Recent(); !state.Holds(unnamed) || exists(unnamed) || len(recent) != 1 || recent[0] != old.Path() {
		t.Error(unnamed, recent)
	}
	saved, err := Read(old.Path())
	must(t, err)
	if len(saved.Runs()) != 5 || saved.Latest().Replicates != 3 || strings.Count(contents(t, journalPath(old.Path())), "\n") != before+3 {
		t.Errorf("%+v", saved.Runs())
	}
}

func TestDamageCostsOnlyTheLinesThatItTouches(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s.toml")
	j, err := openJournal(path)
	must(t, err)
	defer j.close()
	replicate := func(index int) boot.Replicate {
		return boot.Replicate{Index: index, Edges: []graph.Edge{{From: 2, To: 1, Directed: true}}, Constant: []int{0}}
	}
	for index := range 3 {
		j.append("key", replicate(index))
	}
	text := strings.Replace(contents(t, journalPath(path)), "[2,1,1]", "[1,2,1]", 1)
	must(t, os.WriteFile(journalPath(path), []byte(text[:len(text)-9]), 0o600))
	j.append("key", replicate(3))
	j.append("other", replicate(4))
	if got := j.read("key", 3); !reflect.DeepEqual(got, []boot.Replicate{replicate(1), replicate(3)}) {
		t.Error(got)
	}
}

func FuzzSession(f *testing.F) {
	f.Add(contents(f, "../testdata/sessions/v1.toml"))
	f.Add(strings.Split(contents(f, "../testdata/sessions/v1.toml.journal"), "\n")[1])
	f.Fuzz(func(t *testing.T, text string) {
		parseEntry([]byte(text), "key", 5)
		s, err := decode(text, "/s.toml")
		if err != nil || s.frozen != nil {
			return
		}
		if r := s.Latest(); r != nil && r.Network().CheckAcyclic() != nil {
			t.Fatal("a cycle got in")
		}
		saved, err := s.encode()
		must(t, err)
		again, err := decode(saved, "/s.toml")
		must(t, err)
		must(t, again.frozen)
	})
}
