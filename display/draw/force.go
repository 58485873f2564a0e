package draw

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"edgewise/core/graph"
	"edgewise/core/stats"
)

// Place is a point in a plane, or a box's width and height.
type Place struct{ X, Y float64 }

// Scatter lays a graph out by forces, with edges of about some length, so that no two nodes' boxes overlap. It returns their centres.
func Scatter(sizes []Place, edges []graph.Edge, length float64) []Place {
	g, centres := graph.Undirected(len(sizes), edges), make([]Place, len(sizes))
	parts, area := g.Components(), 0.0
	extents := make([]Place, len(parts))
	for i, nodes := range parts {
		own := separate(relaxStress(g, nodes, length), stats.Pick(sizes, nodes))
		low, high := Bounds(own, stats.Pick(sizes, nodes))
		for at, v := range nodes {
			centres[v] = Place{own[at].X - low.X, own[at].Y - low.Y}
		}
		extents[i] = Place{high.X - low.X + length/4, high.Y - low.Y + length/4}
		area += extents[i].X * extents[i].Y
	}
	// The components go on shelves, largest first.
	var corner Place
	depth := 0.0
	for i, nodes := range parts {
		if corner.X > 0 && corner.X+extents[i].X > max(extents[0].X, 1.3*math.Sqrt(area)) {
			corner, depth = Place{0, corner.Y + depth}, 0
		}
		for _, v := range nodes {
			centres[v] = Place{centres[v].X + corner.X, centres[v].Y + corner.Y}
		}
		corner.X, depth = corner.X+extents[i].X, max(depth, extents[i].Y)
	}
	return centres
}

// Bounds gives the corners of the rectangle around some boxes.
func Bounds(centres, sizes []Place) (low, high Place) {
	low, high = Place{math.Inf(1), math.Inf(1)}, Place{math.Inf(-1), math.Inf(-1)}
	for i, c := range centres {
		low = Place{min(low.X, c.X-sizes[i].X/2), min(low.Y, c.Y-sizes[i].Y/2)}
		high = Place{max(high.X, c.X+sizes[i].X/2), max(high.Y, c.Y+sizes[i].Y/2)}
	}
	return low, high
}

// relaxStress brings each two nodes of a component towards their distance in the graph, by stochastic gradient descent (Zheng, Pawar and Goodman 2018).
func relaxStress(g *graph.Graph, nodes []int, length float64) []Place {
	const epochs = 30
	type term struct{ a, b, steps int32 }
	random, places, position := rand.New(rand.NewPCG(1, 1)), make([]Place, len(nodes)), map[int]int{}
	for i, v := range nodes {
		position[v], places[i] = i, Place{random.Float64(), random.Float64()}
	}
	neighbours := make([][]int, len(nodes))
	for i, v := range nodes {
		for _, u := range g.Neighbours[v] {
			neighbours[i] = append(neighbours[i], position[u])
		}
	}
	var terms []term
	longest := 1.0
	for a := range nodes {
		steps, queue := map[int]int32{a: 0}, []int{a}
		for next := 0; next < len(queue); next++ {
			for _, b := range neighbours[queue[next]] {
				if _, seen := steps[b]; !seen {
					steps[b], queue = steps[queue[next]]+1, append(queue, b)
				}
			}
			if b := queue[next]; b > a {
				terms, longest = append(terms, term{int32(a), int32(b), steps[b]}), max(longest, float64(steps[b]))
			}
		}
	}
	random.Shuffle(len(terms), func(i, j int) { terms[i], terms[j] = terms[j], terms[i] })
	length *= max(1, 0.9*math.Sqrt(float64(len(nodes)))/longest) // a compact graph needs longer edges to have room
	for epoch := range epochs {
		rate := longest * longest * math.Pow(0.05/(longest*longest), float64(epoch)/(epochs-1))
		for _, t := range terms {
			a, b, steps := &places[t.a], &places[t.b], float64(t.steps)
			dx, dy := a.X-b.X, a.Y-b.Y
			pull := min(rate/(steps*steps), 1) * (1 - steps*length/max(math.Sqrt(dx*dx+dy*dy), 1e-9)) / 2
			a.X, a.Y, b.X, b.Y = a.X-pull*dx, a.Y-pull*dy, b.X+pull*dx, b.Y+pull*dy
		}
	}
	return places
}

// separate moves each box, from the middle outwards, along a spiral to the nearest free place.
func separate(places, sizes []Place) []Place {
	const gap = 6
	low, high := Bounds(places, sizes)
	distance := func(i int) float64 { return math.Hypot(places[i].X-(low.X+high.X)/2, places[i].Y-(low.Y+high.Y)/2) }
	order := stats.Sequence(0, len(places))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
	for done, i := range order {
		wanted := places[i]
		overlaps := func(j int) bool {
			return math.Abs(places[i].Y-places[j].Y) < (sizes[i].Y+sizes[j].Y)/2+gap && math.Abs(places[i].X-places[j].X) < (sizes[i].X+sizes[j].X)/2+gap
		}
		for turn := 1.0; slices.ContainsFunc(order[:done], overlaps); turn++ {
			sin, cos := math.Sincos(2.39996 * turn) // the golden angle
			places[i] = Place{wanted.X + gap*math.Sqrt(turn)*cos, wanted.Y + gap*math.Sqrt(turn)*sin}
		}
	}
	return places
}
