package sessions

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"slices"
	"sync/atomic"

	"github.com/gofrs/flock"

	"edgewise/core/boot"
	"edgewise/core/graph"
)

// journal is an append-only file with a line for each finished replicate:
// a CRC-32 of the rest, the key of the data and settings, and a JSON entry.
// A line that is torn or not written only has to be computed again, so errors stop nothing.
// A nil journal holds nothing and keeps nothing.
type journal struct {
	lock *flock.Flock
	file *os.File
	lost atomic.Pointer[error] // the first failure to write
}

type entry struct {
	Index    int           `json:"index"`
	Edges    [][3]int      `json:"edges"` // from, to, and 1 if directed
	Constant []int         `json:"constant,omitempty"`
	Failure  string        `json:"failure,omitempty"`
	Weights  []float32     `json:"weights,omitempty"`
	Heldout  *boot.Heldout `json:"heldout,omitempty"`
}

func journalPath(session string) string { return session + ".journal" }

// openJournal takes the session's lock, which the system releases however the process ends.
func openJournal(session string) (*journal, error) {
	file, err := os.OpenFile(journalPath(session), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return nil, fmt.Errorf("the session cannot be changed: %w", err)
	}
	j := &journal{lock: flock.New(file.Name()), file: file}
	// Some cluster file systems have no locks; Save's check of the file still guards it there.
	if locked, err := j.lock.TryLock(); !locked && err == nil {
		j.close()
		return nil, fmt.Errorf("%s is in use by another edgewise process", session)
	}
	return j, nil
}

func (j *journal) close() {
	if j != nil {
		_ = j.file.Close()
	}
	if j != nil && j.lock != nil {
		_ = j.lock.Close()
	}
}

// peekJournal opens a session's journal only to read it, and without the lock.
func peekJournal(session string) *journal {
	file, err := os.Open(journalPath(session))
	if err != nil {
		return nil
	}
	return &journal{file: file}
}

func (j *journal) fault() error { return *cmp.Or(j.lost.Load(), new(error)) }

// append starts with the line end, so that a torn line cannot spoil the next.
func (j *journal) append(key string, r boot.Replicate) {
	if j == nil {
		return
	}
	e := entry{r.Index, make([][3]int, len(r.Edges)), r.Constant, r.Failure, r.Weights, r.Heldout}
	for i, edge := range r.Edges {
		if e.Edges[i] = [3]int{edge.From, edge.To}; edge.Directed {
			e.Edges[i][2] = 1
		}
	}
	body, _ := json.Marshal(e) // cannot fail on these types
	line := fmt.Appendf(nil, "%s %s", key, body)
	if _, err := fmt.Fprintf(j.file, "\n%08x %s", crc32.ChecksumIEEE(line), line); err != nil {
		j.lost.CompareAndSwap(nil, &err)
	}
}

func (j *journal) contents() io.Reader { return io.NewSectionReader(j.file, 0, math.MaxInt64) }

func (j *journal) copyTo(other *journal) {
	_, _ = io.Copy(other.file, j.contents())
}

// read returns the sound replicates under a key.
func (j *journal) read(key string, nodes int) (replicates []boot.Replicate) {
	if j == nil {
		return nil
	}
	lines := bufio.NewScanner(j.contents())
	lines.Buffer(nil, 1<<30)
	for lines.Scan() {
		if r, ok := parseEntry(lines.Bytes(), key, nodes); ok {
			replicates = append(replicates, r)
		}
	}
	return replicates
}

func parseEntry(text []byte, key string, nodes int) (r boot.Replicate, ok bool) {
	sum, line, _ := bytes.Cut(text, []byte(" "))
	body, ours := bytes.CutPrefix(line, []byte(key+" "))
	var e entry
	if !ours || string(sum) != fmt.Sprintf("%08x", crc32.ChecksumIEEE(line)) || json.Unmarshal(body, &e) != nil {
		return r, false
	}
	outside := func(v int) bool { return v < 0 || v >= nodes }
	r = boot.Replicate{Index: e.Index, Constant: e.Constant, Failure: e.Failure, Weights: e.Weights, Heldout: e.Heldout}
	for _, edge := range e.Edges {
		if outside(edge[0]) || outside(edge[1]) || edge[0] == edge[1] {
			return r, false
		}
		r.Edges = append(r.Edges, graph.Edge{From: edge[0], To: edge[1], Directed: edge[2] == 1})
	}
	return r, e.Index >= 0 && (e.Weights == nil || len(e.Weights) == len(e.Edges)) && !slices.ContainsFunc(e.Constant, outside)
}
