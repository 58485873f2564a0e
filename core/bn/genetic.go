package bn

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// Genetic evolves node orders (Larrañaga et al. 1996). An order's fitness is the
// score of the parents that each node picks from its predecessors. Parents and
// children compete for the places in the next generation.
func (p *Problem) Genetic(size, generations int) Result {
	m, random := p.newFamilies(), p.random(1)
	var population []*ordering
	for generation := 0; generation <= generations && !p.stopped(); generation++ {
		children := make([]*ordering, size)
		for i := range children {
			child := &ordering{families: m, order: random.Perm(p.n), place: make([]int, p.n), family: make([]*family, p.n)}
			if generation > 0 {
				pick := func() *ordering { return population[min(random.IntN(len(population)), random.IntN(len(population)))] }
				first := pick()
				child.order, child.family = breed(first.order, pick().order, random), slices.Clone(first.family)
			}
			children[i] = child
		}
		p.each(size, func(worker, i int) { children[i].evaluate(worker) })
		if p.stopped() {
			break
		}
		population = append(population, children...)
		slices.SortStableFunc(population, func(a, b *ordering) int { return cmp.Compare(float32(b.total()), float32(a.total())) })
		// Equal scores are mostly one equivalence class, whose copies would crowd out the rest.
		population = slices.CompactFunc(population, func(a, b *ordering) bool { return float32(a.total()) == float32(b.total()) })
		population = population[:min(len(population), size)]
	}
	if p.stopped() {
		return Result{}
	}
	return p.result(p.newClimber(population[0].dag()).climb(0).dag)
}

func (o *ordering) evaluate(worker int) {
	o.order = o.Knowledge.respect(o.order)
	o.index(0, o.n)
	for v, f := range o.family {
		if o.stopped() {
			return
		}
		if f == nil {
			f = o.of(worker, v, o.Knowledge.required.Parents[v])
		}
		o.family[v] = o.fit(worker, v, f, o.before(v))
	}
}

// breed gives a stretch of the first order the sequence that it has in the second, and moves a random node.
func breed(first, second []int, random *rand.Rand) []int {
	n, child := len(first), slices.Clone(first)
	a, b := random.IntN(n), random.IntN(n)
	place := make([]int, n)
	for at, v := range second {
		place[v] = at
	}
	slices.SortFunc(child[min(a, b):max(a, b)+1], func(u, v int) int { return place[u] - place[v] })
	from := random.IntN(n)
	v := child[from]
	return slices.Insert(slices.Delete(child, from, from+1), random.IntN(n), v)
}
