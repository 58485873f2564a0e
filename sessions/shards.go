package sessions

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"edgewise/core/boot"
	"edgewise/core/engine"
)

// shardFolder holds a journal for each shard, so that no two processes write one file, and no lock is needed.
func shardFolder(session string) string { return session + ".shards" }

// RunShard computes one shard of a run's pending replicates, for a later Execute to merge. It changes neither the session nor its journal.
func (s *Session) RunShard(ctx context.Context, job *engine.Job, shard engine.Shard, workers int) (computed int, err error) {
	if err := cmp.Or(s.Bind(job.Source()), os.MkdirAll(shardFolder(s.path), 0o777)); err != nil {
		return 0, err
	}
	file, err := os.OpenFile(filepath.Join(shardFolder(s.path), fmt.Sprintf("%d-of-%d.journal", shard.Number, shard.Count)), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return 0, err
	}
	own, shared := &journal{file: file}, peekJournal(s.path)
	defer shared.close()
	ensembles := job.Open(func(key string, nodes int) *boot.Ensemble {
		ensemble := boot.NewEnsemble(slices.Concat(shared.read(key, nodes), own.read(key, nodes))...)
		ensemble.Record = func(r boot.Replicate) { own.append(key, r) }
		return ensemble
	})
	before := job.Done(ensembles)
	err = job.Fill(ctx, workers, ensembles, shard)
	return job.Done(ensembles) - before, errors.Join(err, own.fault(), file.Close())
}

// merger takes the lines that shards have written into a session's ensembles.
type merger struct {
	folder    string
	ensembles map[string]*boot.Ensemble
	nodes     int
	offsets   map[string]int64 // by file, how far it is read
}

func (s *Session) newMerger(job *engine.Job) *merger {
	m := &merger{folder: shardFolder(s.Path()), ensembles: map[string]*boot.Ensemble{}, offsets: map[string]int64{}}
	job.Open(func(key string, nodes int) *boot.Ensemble {
		m.ensembles[key], m.nodes = s.Ensemble(key, nodes), nodes
		return m.ensembles[key]
	})
	return m
}

// merge passes over what it cannot read: that only has to be computed again.
func (m *merger) merge() {
	entries, _ := os.ReadDir(m.folder)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".journal") {
			continue
		}
		if file, err := os.Open(filepath.Join(m.folder, entry.Name())); err == nil { // opening is what makes NFS show the latest
			text, _ := io.ReadAll(io.NewSectionReader(file, m.offsets[entry.Name()], 1<<40))
			m.offsets[entry.Name()] += int64(m.take(text))
			_ = file.Close()
		}
	}
}

// take returns the bytes that need not be read again. The last line may still be growing.
func (m *merger) take(text []byte) (done int) {
	sound := false
	for line := range bytes.SplitSeq(text, []byte("\n")) {
		_, rest, _ := bytes.Cut(line, []byte(" "))
		key, _, _ := bytes.Cut(rest, []byte(" "))
		var r boot.Replicate
		if r, sound = parseEntry(line, string(key), m.nodes); sound && m.ensembles[string(key)] != nil {
			m.ensembles[string(key)].Offer(r)
		}
	}
	if sound {
		return len(text)
	}
	return max(bytes.LastIndexByte(text, '\n'), 0)
}

// clearShards removes them once nothing is pending, and the session's own journal has all that they held.
func (s *Session) clearShards() {
	s.saving.Lock()
	defer s.saving.Unlock()
	if s.journal != nil && s.journal.fault() == nil && !slices.ContainsFunc(s.Runs(), Run.Pending) {
		_ = os.RemoveAll(shardFolder(s.path)) // what is left does no harm
	}
}
