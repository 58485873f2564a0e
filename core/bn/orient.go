package bn

import (
	"slices"

	"edgewise/core/graph"
)

// orientation directs a skeleton in rounds. All of a round's proposals are made
// from the same graph, and those that disagree or close a cycle are left undirected for good.
type orientation struct {
	*graph.Graph
	ancestry  graph.Ancestry
	contested map[[2]int]bool
	conflicts []graph.Edge
}

// orient directs what knowledge dictates, then the v-structures, and then what Meek's rules compel.
func (s *skeleton) orient() Result {
	o := &orientation{Graph: s.Knowledge.required.Clone(), ancestry: graph.NewAncestry(s.n), contested: map[[2]int]bool{}}
	o.ancestry.Reset(o.Graph)
	for x, nodes := range s.adjacent {
		for _, y := range nodes {
			if !o.Adjacent(x, y) {
				o.AddUndirected(x, y)
			}
		}
	}
	o.accept(o.propose(s.Knowledge.Dictates))
	for _, e := range o.conflicts { // their only lawful direction closes a cycle
		o.Remove(e.From, e.To)
	}
	colliders := make([][][2]int, s.n)
	s.each(s.n, func(worker, z int) { colliders[z] = s.colliders(worker, z) })
	o.accept(slices.Concat(colliders...))
	for changed := true; changed && !s.stopped(); {
		changed = o.accept(o.propose(o.Compels))
	}
	edges := o.Edges()
	graph.Extend(s.n, edges)
	graph.SortEdges(o.conflicts)
	return Result{Edges: edges, Conflicts: o.conflicts, Crowded: s.crowded}
}

// colliders lists the arcs of the v-structures x → z ← y: z is not in the set
// that separates x and y, and adding it makes them dependent.
func (s *skeleton) colliders(worker, z int) (arcs [][2]int) {
	for ends := range graph.Subsets(s.adjacent[z], 2) {
		x, y := ends[0], ends[1]
		by, separated := s.separators[[2]int{x, y}]
		separated = separated || s.marginal && !s.joined(x, y) && (s.allowed[x].Has(y) || s.allowed[y].Has(x))
		if separated && !slices.Contains(by.set, z) && !s.stopped() && s.test(worker, x, graph.With(by.set, z), ends[1:])[0].P <= s.Alpha {
			arcs = append(arcs, [2]int{x, z}, [2]int{y, z})
		}
	}
	return arcs
}

func (o *orientation) propose(rule func(u, v int) bool) (arcs [][2]int) {
	for u, neighbours := range o.Neighbours {
		for _, v := range neighbours {
			if rule(u, v) {
				arcs = append(arcs, [2]int{u, v})
			}
		}
	}
	return arcs
}

// accept directs the proposed arcs that lie on no cycle, and reports whether there were any.
func (o *orientation) accept(arcs [][2]int) (changed bool) {
	arcs = slices.DeleteFunc(arcs, func(arc [2]int) bool { return !o.HasUndirected(arc[0], arc[1]) || o.contested[arc] })
	contest := func(conflicting func(arc [2]int) bool) {
		for _, arc := range arcs {
			if !o.contested[arc] && conflicting(arc) {
				o.contested[arc], o.contested[[2]int{arc[1], arc[0]}] = true, true
				o.conflicts = append(o.conflicts, graph.Edge{From: min(arc[0], arc[1]), To: max(arc[0], arc[1])})
			}
		}
		arcs = slices.DeleteFunc(arcs, func(arc [2]int) bool { return o.contested[arc] })
	}
	proposed := map[[2]int]bool{}
	for _, arc := range arcs {
		proposed[arc] = true
	}
	contest(func(arc [2]int) bool { return proposed[[2]int{arc[1], arc[0]}] })
	reach := graph.NewAncestry(o.Len())
	for v := range reach {
		copy(reach[v], o.ancestry[v])
	}
	for _, arc := range arcs {
		reach.AddArc(arc[0], arc[1])
	}
	contest(func(arc [2]int) bool { return reach.Leads(arc[1], arc[0]) })
	for _, arc := range arcs {
		o.AddArc(arc[0], arc[1])
		o.ancestry.AddArc(arc[0], arc[1])
	}
	return len(arcs) > 0
}
