package bn

import (
	"slices"

	"edgewise/core/graph"
)

type moveKind int

const (
	none moveKind = iota
	add
	remove
	reverse
)

// move changes the arc from → to.
type move struct {
	kind     moveKind
	from, to int
	gain     float64
}

// climber is a DAG with the gain of every change of one arc.
type climber struct {
	*Problem
	dag      *graph.Graph
	ancestry graph.Ancestry
	hash     uint64
	rows     []gains // by node; replaced, never changed, so that copies can share them
}

// gains describes one node's family.
type gains struct {
	score   float64
	toggle  []float64 // the gain from adding or dropping each node as a parent
	hopeful []int     // the nodes whose adding gains
	drop    []float64 // toggle's entries for the parents, side by side for the cache's sake
	ceiling float64   // no addition gains more
}

func (p *Problem) newClimber(dag *graph.Graph) *climber {
	c := &climber{Problem: p, dag: dag.Clone(), ancestry: graph.NewAncestry(p.n), rows: make([]gains, p.n)}
	c.ancestry.Reset(c.dag)
	p.each(p.n, func(worker, v int) { c.rescore(worker, v) })
	return c
}

func (c *climber) clone() *climber {
	other := &climber{c.Problem, c.dag.Clone(), graph.NewAncestry(c.n), c.hash, slices.Clone(c.rows)}
	other.ancestry.Reset(other.dag)
	return other
}

func (c *climber) total() (sum float64) {
	for v := range c.rows {
		sum += c.rows[v].score
	}
	return sum
}

func (c *climber) rescore(worker, v int) {
	s, parents := c.scorers[worker](), c.dag.Parents[v]
	row := gains{score: c.neighbours(s, v, parents), toggle: slices.Repeat([]float64{impossible}, c.n+len(parents))}
	row.toggle, row.drop = row.toggle[:c.n], row.toggle[c.n:]
	hopeful := s.candidates[:0] // overwrites only what has been read
	for i, u := range s.candidates {
		if row.toggle[u] = s.add[i]; s.add[i] > c.tolerance {
			hopeful = append(hopeful, u)
		}
		if s.add[i] > row.ceiling {
			row.ceiling = s.add[i]
		}
	}
	for i, u := range parents {
		row.toggle[u], row.drop[i] = s.drop[i], s.drop[i]
	}
	row.hopeful = slices.Clone(hopeful)
	c.rows[v] = row
}

// acyclic reports whether a move leaves a DAG.
func (c *climber) acyclic(m move) bool {
	switch m.kind {
	case add:
		return !c.ancestry.Leads(m.to, m.from)
	case reverse:
		return !slices.ContainsFunc(c.dag.Parents[m.to], func(other int) bool { return c.ancestry.Leads(m.from, other) })
	}
	return true
}

// best finds the legal move of greatest gain above a floor, other than those to
// the graphs in tabu. Its kind is none if there is no such move.
func (c *climber) best(floor float64, tabu map[uint64]bool) move {
	best := move{gain: floor}
	consider := func(m move) {
		wins := m.gain > best.gain+c.tolerance || best.kind != none && c.precedes(m, best)
		if wins && c.acyclic(m) && (tabu == nil || !tabu[c.hashAfter(m)]) {
			best = m
		}
	}
	for v := range c.rows {
		row, bar := &c.rows[v], best.gain-c.tolerance
		for i, u := range c.dag.Parents[v] {
			gain := row.drop[i]
			if gain > bar {
				consider(move{remove, u, v, gain})
			}
			if gain+c.rows[u].ceiling > bar && gain+c.rows[u].toggle[v] > bar {
				consider(move{reverse, u, v, gain + c.rows[u].toggle[v]})
			}
		}
		if row.ceiling <= bar {
			continue
		}
		for _, u := range row.hopeful {
			if gain := row.toggle[u]; gain > best.gain-c.tolerance {
				consider(move{add, u, v, gain})
			}
		}
	}
	for v := 0; best.gain < 0 && v < c.n; v++ {
		for u, gain := range c.rows[v].toggle {
			if gain > best.gain-c.tolerance && !c.dag.HasArc(u, v) {
				consider(move{add, u, v, gain})
			}
		}
	}
	return best
}

// precedes decides between moves of equal gain.
func (c *climber) precedes(m, other move) bool {
	if m.gain < other.gain-c.tolerance {
		return false
	}
	return slices.Compare([]int{c.rank[m.from], c.rank[m.to], int(m.kind)}, []int{c.rank[other.from], c.rank[other.to], int(other.kind)}) < 0
}

func (c *climber) hashAfter(m move) uint64 {
	hash := c.hash ^ mix(uint64(m.from*c.n+m.to))
	if m.kind == reverse {
		hash ^= mix(uint64(m.to*c.n + m.from))
	}
	return hash
}

func (c *climber) apply(worker int, m move) {
	c.hash = c.hashAfter(m)
	switch m.kind {
	case add:
		c.dag.AddArc(m.from, m.to)
		c.ancestry.AddArc(m.from, m.to)
	case reverse:
		c.dag.AddArc(m.to, m.from)
		c.rescore(worker, m.from)
		c.ancestry.Reset(c.dag)
	default:
		c.dag.Remove(m.from, m.to)
		c.ancestry.Reset(c.dag)
	}
	c.rescore(worker, m.to)
}
