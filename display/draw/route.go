package draw

import (
	"cmp"
	"slices"

	"edgewise/core/graph"
)

// run is a link's way across the channel between two layers: down, along a track, and down.
type run struct {
	from, to int  // columns
	track    int  // from 1; 0 until it has one, and for a straight run
	after    *run // the run that leaves from the column where this one arrives, and so must turn above it
}

// route stacks the layers, with a channel under each that is as deep as its links need.
func route(layers [][]*piece, edges []graph.Edge, nodes int) *Layout {
	layout := &Layout{Boxes: make([]Box, nodes), Edges: edges, Ports: make([][][2]int, len(edges)), paths: make([][]point, len(edges))}
	for number, layer := range layers {
		y := layout.Height
		var links []*link
		for _, p := range layer {
			if p.node >= 0 {
				layout.Boxes[p.node] = Box{2 * p.slot, y, p.cells, number}
			}
			links, layout.Width = append(links, p.below...), max(layout.Width, 2*(p.slot+p.slots))
		}
		ways, tracks := channel(links)
		if layout.Height++; links != nil {
			layout.Height += max(tracks, 1) + 1 // the last row is for arrowheads
		} else if len(layer[0].above) > 0 {
			layout.Height++
		}
		for i, l := range links {
			layout.Ports[l.edge] = append(layout.Ports[l.edge], [2]int{2 * l.top, 2 * l.bottom})
			path := &layout.paths[l.edge]
			if l.upper.node >= 0 {
				*path = append(*path, point{2 * l.top, y})
			}
			for _, r := range ways[i] {
				*path = append(*path, point{r.from, y + r.track}, point{r.to, y + r.track})
			}
			if l.lower.node >= 0 {
				*path = append(*path, point{2 * l.bottom, layout.Height})
			}
		}
	}
	return layout
}

// channel gives each link its runs. Ports lie on even columns. Links that arrive
// where each other leave, in a ring, cannot each turn above the next, so one of
// them takes two runs, by way of an odd column.
func channel(links []*link) (ways [][]*run, tracks int) {
	ways = make([][]*run, len(links))
	leaving := map[int]*run{}
	for i, l := range links {
		if l.top != l.bottom {
			ways[i] = []*run{{from: 2 * l.top, to: 2 * l.bottom}}
			leaving[2*l.top] = ways[i][0]
		}
	}
	for _, r := range leaving {
		r.after = leaving[r.to]
	}
	for i, way := range ways { // left to right, so the first of a ring heads right
		if way != nil && way[0].inRing() {
			r := way[0]
			rest := &run{from: r.from + 1, to: r.to, after: r.after}
			r.to, r.after, ways[i] = rest.from, nil, append(way, rest)
		}
	}
	// Of two runs the same way, the one further ahead turns first, and so they do not cross.
	runs := slices.Concat(ways...)
	slices.SortStableFunc(runs, func(a, b *run) int {
		way := cmp.Compare(a.to, a.from)
		return cmp.Or(way-cmp.Compare(b.to, b.from), way*(b.from-a.from))
	})
	width := 0
	for _, r := range runs {
		width = max(width, r.from+1, r.to+1)
	}
	depth := make([]int, width)
	for _, r := range runs {
		tracks = max(tracks, r.place(depth))
	}
	return ways, tracks
}

func (r *run) inRing() bool {
	other := r.after
	for other != nil && other != r {
		other = other.after
	}
	return other == r
}

// place takes the track below all runs so far that it overlaps, and returns it.
func (r *run) place(depth []int) int {
	if r.track == 0 {
		if r.after != nil {
			r.after.place(depth)
		}
		span := depth[min(r.from, r.to) : max(r.from, r.to)+1]
		r.track = slices.Max(span) + 1
		for x := range span {
			span[x] = r.track
		}
	}
	return r.track
}
