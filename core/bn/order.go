package bn

import (
	"math"
	"math/rand/v2"
	"slices"

	"edgewise/core/graph"
)

const (
	// A node slides no further once it needs this many more parents: no gain was seen beyond.
	spareParents = 3
	mostShuffled = 7
)

// ordering is a node order, in which each node has a family among its predecessors.
type ordering struct {
	*families
	order, place []int
	family       []*family
}

// Order searches over node orders, after BOSS (Andrews et al. 2023) and FLOP
// (Wienöbst et al. 2025). From hill climbing's graph it moves each node to its
// best place until none moves. Each try then shuffles a few connected nodes,
// settles again, and is kept if it scores better.
func (p *Problem) Order(tries int) Result {
	dag := p.newClimber(p.Knowledge.required).climb(0).dag
	order, _ := dag.Order()
	o := p.newFamilies().newOrdering(order, dag.Parents)
	if p.stopped() {
		return Result{}
	}
	o.descend()
	o = improve(p, o, tries, func(worker, index int, from *ordering) *ordering {
		next := from.clone()
		next.settle(worker, next.shuffle(worker, p.random(1+index)), from.total())
		return next
	})
	o.descend()
	return p.result(o.dag())
}

func (m *families) newOrdering(order []int, parents [][]int) *ordering {
	o := &ordering{families: m, order: order, place: make([]int, m.n), family: make([]*family, m.n)}
	o.index(0, m.n)
	m.each(m.n, func(worker, v int) { o.family[v] = m.fit(worker, v, m.of(worker, v, parents[v]), o.before(v)) })
	return o
}

func (o *ordering) index(from, to int) {
	for at := from; at < to; at++ {
		o.place[o.order[at]] = at
	}
}

func (o *ordering) before(v int) prefix { return prefix{o.place, o.place[v], -1} }

func (o *ordering) clone() *ordering {
	return &ordering{o.families, slices.Clone(o.order), slices.Clone(o.place), slices.Clone(o.family)}
}

func (o *ordering) total() (sum float64) {
	for _, f := range o.family {
		sum += f.score
	}
	return sum
}

func (o *ordering) dag() *graph.Graph {
	parents := make([][]int, o.n)
	for v, f := range o.family {
		parents[v] = f.parents
	}
	return graph.FromParents(parents)
}

// adjacent lists a node's parents and children.
func (o *ordering) adjacent(v int) []int {
	nodes := slices.Clone(o.family[v].parents)
	for _, w := range o.order[o.place[v]+1:] {
		if slices.Contains(o.family[w].parents, v) {
			nodes = append(nodes, w)
		}
	}
	return nodes
}

// change is a node's new family.
type change struct {
	node   int
	family *family
}

// relocation takes a node to a place, with the families that change on the way.
type relocation struct {
	to      int
	gain    float64
	changes []change
}

// bestPlace slides a node both ways. Passing another node changes only their
// two families, and mostly neither, so each place costs little.
func (o *ordering) bestPlace(worker, v int) relocation {
	best := relocation{to: o.place[v]}
	for _, direction := range [2]int{-1, 1} {
		var changes []change
		own, others := o.family[v], 0.0
		for at := o.place[v] + direction; at >= 0 && at < o.n; at += direction {
			w := o.order[at]
			theirs := o.family[w]
			loser, gainer, lost, gained := own, theirs, w, v
			if direction > 0 {
				loser, gainer, lost, gained = theirs, own, v, w
			}
			loses, gains := slices.Contains(loser.parents, lost), gainer.wants.Has(gained)
			if !loses && !gains {
				continue
			}
			if loses && o.Knowledge.Requires(lost, gained) {
				break
			}
			if loses && direction < 0 || gains && direction > 0 {
				own = o.fit(worker, v, own, prefix{o.place, at + max(direction, 0), -1})
				changes = append(changes, change{v, own})
			}
			if loses && direction > 0 || gains && direction < 0 {
				fitted := o.fit(worker, w, theirs, prefix{o.place, at, v})
				changes, others = append(changes, change{w, fitted}), others+fitted.score-theirs.score
			}
			gain := own.score - o.family[v].score + others
			if gain > best.gain+o.tolerance {
				best = relocation{at, gain, changes}
			}
			if len(own.parents) > len(o.family[v].parents)+spareParents {
				break
			}
		}
	}
	return best
}

// relocate moves a node to its best place, and returns the families that changed.
func (o *ordering) relocate(worker, v int) []change {
	best, from := o.bestPlace(worker, v), o.place[v]
	if best.to == from {
		return nil
	}
	o.order = slices.Insert(slices.Delete(o.order, from, from+1), best.to, v)
	o.index(min(from, best.to), max(from, best.to)+1)
	for _, c := range best.changes {
		o.family[c.node] = c.family
	}
	return best.changes
}

// descend relocates and refits all nodes until none gains.
func (o *ordering) descend() {
	nodes := make([]int, o.n)
	for v, rank := range o.rank {
		nodes[rank] = v
	}
	for last := impossible; o.total() > last+o.tolerance && !o.stopped(); {
		last = o.total()
		for batch := range slices.Chunk(nodes, 4*max(o.Workers, 1)) {
			if o.Workers > 1 { // only to fill the cache
				o.each(len(batch), func(worker, i int) { o.bestPlace(worker, batch[i]) })
			}
			for _, v := range batch {
				if !o.stopped() {
					o.relocate(0, v)
				}
			}
		}
		o.each(o.n, func(worker, v int) { o.family[v] = o.refit(worker, v, o.family[v], o.before(v)) })
	}
}

// shuffle permutes the places of a few connected nodes, and returns the nodes whose families changed.
func (o *ordering) shuffle(worker int, random *rand.Rand) (changed []int) {
	chosen := []int{random.IntN(o.n)}
	size := 2 + min(random.IntN(mostShuffled-1), random.IntN(mostShuffled-1))
	for attempts := 0; len(chosen) < size && attempts < 4*size; attempts++ {
		next := random.IntN(o.n)
		if nodes := o.adjacent(chosen[random.IntN(len(chosen))]); len(nodes) > 0 {
			next = nodes[random.IntN(len(nodes))]
		}
		if !slices.Contains(chosen, next) {
			chosen = append(chosen, next)
		}
	}
	for i, j := range random.Perm(len(chosen)) {
		o.order[o.place[chosen[i]]] = chosen[j]
	}
	o.order = o.Knowledge.respect(o.order)
	o.index(0, o.n)
	for v, f := range o.family {
		if o.family[v] = o.fit(worker, v, f, o.before(v)); o.family[v].key != f.key {
			changed = append(changed, v)
		}
	}
	random.Shuffle(len(changed), func(i, j int) { changed[i], changed[j] = changed[j], changed[i] })
	return changed
}

// settle relocates the nodes around changed families until none gains, or until
// it is back at the score that it started from.
func (o *ordering) settle(worker int, changed []int, start float64) {
	var queue []int
	queued := graph.NewBits(o.n)
	visit := func(v int) {
		for _, u := range append([]int{v}, o.family[v].parents...) {
			if !queued.Has(u) {
				queued.Add(u)
				queue = append(queue, u)
			}
		}
	}
	for _, v := range changed {
		visit(v)
	}
	for ; len(queue) > 0 && !o.stopped(); queue = queue[1:] {
		queued.Remove(queue[0])
		changes := o.relocate(worker, queue[0])
		for _, c := range changes {
			visit(c.node)
		}
		if changes != nil && math.Abs(o.total()-start) < o.tolerance {
			return
		}
	}
}
