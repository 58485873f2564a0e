package bn

import (
	"slices"
	"sync"
	"sync/atomic"

	"edgewise/core/graph"
)

// cacheBytes bounds the families that one run remembers.
const cacheBytes = 192 << 20

// family is a node's parents, with the changes that would raise its score. It
// is read-only, and the same whichever way it was reached.
type family struct {
	parents []int
	key     uint64
	score   float64
	grow    []step     // the additions that gain
	wants   graph.Bits // their nodes
	shrink  int        // the parent whose removal gains most, or −1
}

type step struct {
	node int32
	gain float32 // rounded, so that ties are exact
}

// families remembers scored families. Workers share it.
type families struct {
	*Problem
	shelves []shelf // by node
	bytes   atomic.Int64
}

type shelf struct {
	sync.Mutex
	byKey map[uint64]*family
}

func (p *Problem) newFamilies() *families { return &families{Problem: p, shelves: make([]shelf, p.n)} }

// keyOf hashes a set so that adding or dropping a member is one exclusive or.
func keyOf(set []int) (key uint64) {
	for _, u := range set {
		key ^= mix(uint64(u))
	}
	return key
}

// of returns the family with the given sorted parents.
func (m *families) of(worker, v int, parents []int) *family {
	key := keyOf(parents)
	if f := m.recall(v, key); f != nil {
		return f
	}
	return m.measure(worker, v, key, slices.Clone(parents))
}

// toggle returns the family with u added to the parents, or dropped from them.
func (m *families) toggle(worker, v int, f *family, u int) *family {
	key := f.key ^ mix(uint64(u))
	if known := m.recall(v, key); known != nil {
		return known
	}
	if slices.Contains(f.parents, u) {
		return m.measure(worker, v, key, graph.Without(f.parents, u))
	}
	return m.measure(worker, v, key, graph.With(f.parents, u))
}

func (m *families) recall(v int, key uint64) *family {
	shelf := &m.shelves[v]
	shelf.Lock()
	defer shelf.Unlock()
	return shelf.byKey[key]
}

func (m *families) measure(worker, v int, key uint64, parents []int) *family {
	s := m.scorers[worker]()
	f := &family{parents: parents, key: key, score: m.neighbours(s, v, parents), wants: graph.NewBits(m.n), shrink: -1}
	count := 0
	for i, gain := range s.add {
		if gain > m.tolerance {
			s.candidates[count], s.add[count] = s.candidates[i], gain
			count++
		}
	}
	f.grow = make([]step, count)
	for i, u := range s.candidates[:count] {
		f.grow[i] = step{int32(u), float32(s.add[i])}
		f.wants.Add(u)
	}
	best := step{-1, 0}
	for i, gain := range s.drop {
		if next := (step{int32(parents[i]), float32(gain)}); gain > m.tolerance && m.beats(next, best) {
			best = next
		}
	}
	f.shrink = int(best.node)
	m.remember(v, f)
	return f
}

func (m *families) beats(a, b step) bool {
	return a.gain > b.gain || a.gain == b.gain && m.rank[a.node] < m.rank[b.node]
}

func (m *families) remember(v int, f *family) {
	if m.bytes.Add(int64(160+8*(len(f.parents)+len(f.grow)+len(f.wants)))) > cacheBytes {
		m.bytes.Store(0)
		for i := range m.shelves {
			m.shelves[i].Lock()
			m.shelves[i].byKey = nil
			m.shelves[i].Unlock()
		}
	}
	shelf := &m.shelves[v]
	shelf.Lock()
	defer shelf.Unlock()
	if shelf.byKey == nil {
		shelf.byKey = map[uint64]*family{}
	}
	shelf.byKey[f.key] = f
}

// prefix is a set of possible parents: the nodes placed before a limit, but for one exception.
type prefix struct {
	place     []int
	limit     int
	exception int // a node that is in if its place says out, and out if it says in; −1 for none
}

func (p prefix) has(u int) bool { return p.place[u] < p.limit != (u == p.exception) }

// fit drops the parents that are outside a prefix, and then adds and drops the
// best parent until neither gains.
func (m *families) fit(worker, v int, f *family, within prefix) *family {
	for _, u := range f.parents {
		if !within.has(u) {
			f = m.toggle(worker, v, f, u)
		}
	}
	for range 4 * m.n { // rounding in a nearly singular fit could otherwise go round for ever
		best := step{int32(f.shrink), 0}
		for _, next := range f.grow {
			if next.gain >= best.gain && within.has(int(next.node)) && m.beats(next, best) {
				best = next
			}
		}
		if best.node < 0 {
			break
		}
		f = m.toggle(worker, v, f, int(best.node))
	}
	return f
}

// refit looks past the greedy choice: it fits without each parent in turn, and from none, and keeps what gains.
func (m *families) refit(worker, v int, f *family, within prefix) *family {
	for again := true; again && !m.stopped(); {
		again = false
		for _, u := range append([]int{-1}, f.parents...) {
			if u >= 0 && m.Knowledge.Requires(u, v) {
				continue
			}
			start := f
			if u < 0 {
				start = m.of(worker, v, m.Knowledge.required.Parents[v])
			}
			other := m.fit(worker, v, m.fit(worker, v, start, prefix{within.place, within.limit, u}), within)
			if other.score > f.score+m.tolerance {
				f, again = other, true
			}
		}
	}
	return f
}
