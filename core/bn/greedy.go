package bn

import "math/rand/v2"

// HillClimb makes the best change of one arc until none gains. Each restart
// then makes some random changes to the best graph, and climbs again.
func (p *Problem) HillClimb(restarts, changes int) Result {
	best := improve(p, p.newClimber(p.Knowledge.required).climb(0), restarts, func(worker, index int, from *climber) *climber {
		c := from.clone()
		c.perturb(worker, p.random(1+index), changes)
		return c.climb(worker)
	})
	return p.result(best.dag)
}

func (c *climber) climb(worker int) *climber {
	for !c.stopped() {
		m := c.best(0, nil)
		if m.kind == none {
			break
		}
		c.apply(worker, m)
	}
	return c
}

// perturb mostly turns or drops arcs, since the climb would just remove a random new one.
func (c *climber) perturb(worker int, random *rand.Rand, changes int) {
	for attempts := 100 * changes; changes > 0 && attempts > 0 && !c.stopped(); attempts-- {
		m := move{kind: add, from: random.IntN(c.n), to: random.IntN(c.n)}
		if parents := c.dag.Parents[m.to]; len(parents) > 0 {
			m.kind, m.from = remove+moveKind(min(1, random.IntN(3))), parents[random.IntN(len(parents))]
		}
		if m.gain = c.rows[m.to].toggle[m.from]; m.kind == reverse {
			m.gain += c.rows[m.from].toggle[m.to]
		}
		if m.gain > impossible && c.acyclic(m) {
			c.apply(worker, m)
			changes--
		}
	}
}

// Tabu climbs, and then walks on by the best moves to graphs not yet visited
// (Glover 1989), until so many steps in a row have found nothing better.
func (p *Problem) Tabu(patience int) Result {
	return p.result(p.newClimber(p.Knowledge.required).tabu(patience).dag)
}

func (c *climber) tabu(patience int) *climber {
	best, visited := c.climb(0).clone(), map[uint64]bool{}
	for idle := 0; idle < patience && !c.stopped(); idle++ {
		visited[c.hash] = true
		m := c.best(impossible, visited)
		if m.kind == none {
			break
		}
		if c.apply(0, m); c.total() > best.total()+c.tolerance {
			best, idle = c.climb(0).clone(), -1
		}
	}
	return best
}
