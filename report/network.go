package report

import (
	"fmt"
	"image/color"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	vgdraw "gonum.org/v1/plot/vg/draw"

	"edgewise/core/boot"
	"edgewise/core/engine"
	"edgewise/core/graph"
	"edgewise/display"
	"edgewise/display/draw"
)

// stroke is how an edge looks.
type stroke struct {
	vgdraw.LineStyle
	head bool
}

func strokeOf(size, weight float64, head bool) stroke {
	s := stroke{vgdraw.LineStyle{Color: ink, Width: vg.Length(0.4 + 1.8*size)}, head}
	if weight > 0 {
		s.Color = blue
	} else if weight < 0 {
		s.Color, s.Dashes = vermillion, dashes
	}
	return s
}

// trace draws cubic curves, each given by three more points after the first. An arrowhead follows the last one's end.
func (s stroke) trace(c vgdraw.Canvas, points []vg.Point) {
	last := len(points) - 1
	if tip, heading := points[last], points[last].Sub(points[last-1]); s.head {
		heading = heading.Scale((4.5 + s.Width) / vg.Length(max(math.Hypot(float64(heading.X), float64(heading.Y)), 1e-9)))
		base, side := tip.Sub(heading), vg.Point{X: -heading.Y, Y: heading.X}.Scale(0.42)
		c.FillPolygon(s.Color, []vg.Point{tip, base.Add(side), base.Sub(side)})
		points[last], points[last-1] = base, points[last-1].Sub(heading)
	}
	var path vg.Path
	path.Move(points[0])
	for curve := range slices.Chunk(points[1:], 3) {
		path.CubeTo(curve[0], curve[1], curve[2])
	}
	c.SetLineStyle(s.LineStyle)
	c.Stroke(path)
}

// curves gives an edge's points. An arc from the past bends, so that those both ways and of each lag stay apart.
func (l *layout) curves(from, to, lag int) (points []draw.Place) {
	a, b := l.centres[from], l.centres[to]
	if route := l.routes[graph.Edge{From: from, To: to}.Pair()]; route != nil {
		points = route[:1:1]
		for i, next := range route[1:] {
			middle := (route[i].Y + next.Y) / 2
			points = append(points, draw.Place{X: route[i].X, Y: middle}, draw.Place{X: next.X, Y: middle}, next)
		}
		if a.Y > b.Y {
			slices.Reverse(points)
		}
		return points
	}
	if reach := 14 + 6*float64(lag); from == to {
		top := a.Y - nodeHeight/2
		return []draw.Place{{X: a.X - 4, Y: top}, {X: a.X - reach, Y: top - reach}, {X: a.X + reach, Y: top - reach}, {X: a.X + 4, Y: top}}
	}
	bend := 0.08 * float64(lag)
	control := draw.Place{X: (a.X+b.X)/2 + bend*(b.Y-a.Y), Y: (a.Y+b.Y)/2 - bend*(b.X-a.X)}
	border := func(v int, c draw.Place) draw.Place {
		share := 1 / max(math.Abs(control.X-c.X)/(l.sizes[v].X/2), math.Abs(control.Y-c.Y)/(l.sizes[v].Y/2), 1.01)
		return draw.Place{X: c.X + share*(control.X-c.X), Y: c.Y + share*(control.Y-c.Y)}
	}
	return []draw.Place{border(from, a), control, control, border(to, b)}
}

type key struct {
	stroke
	words string
}

// legendOf explains what the network shows, and returns how large each pair is drawn, from 0 to 1.
func legendOf(r *engine.Result, pairs []boot.Pair) (keys []key, size func(boot.Pair) float64) {
	has := func(test func(boot.Pair) bool) bool { return slices.ContainsFunc(pairs, test) }
	top, low := 0.0, min(r.Threshold(), 0.9)
	for _, p := range pairs {
		top = max(top, math.Abs(p.Weight))
	}
	switch size = func(boot.Pair) float64 { return 0.35 }; {
	case r.Weighted():
		size = func(p boot.Pair) float64 { return max(p.Strength-low, 0) / (1 - low) }
		keys = []key{{strokeOf(0, 0, false), fmt.Sprintf("strength %.2f", low)}, {strokeOf(1, 0, false), "strength 1"}}
	case top > 0:
		size = func(p boot.Pair) float64 { return math.Abs(p.Weight) / top }
		keys = []key{{strokeOf(0.25, 0, false), fmt.Sprintf("weight %.2g", top/4)}, {strokeOf(1, 0, false), fmt.Sprintf("weight %.2g", top)}}
	}
	if top > 0 {
		keys = append(keys, key{strokeOf(0.5, 1, false), "positive"}, key{strokeOf(0.5, -1, false), "negative"})
	}
	if has(func(p boot.Pair) bool { return p.Directed }) {
		keys = append(keys, key{strokeOf(0.35, 0, true), map[bool]string{true: "past to present", false: "direction identified"}[r.Temporal()]})
	}
	if !r.Undirected() && has(func(p boot.Pair) bool { return !p.Directed }) {
		keys = append(keys, key{strokeOf(0.35, 0, false), "direction not identified"})
	}
	return keys, size
}

// networkFigure draws the significant edges, on a layout that the other results would share.
func networkFigure(r *engine.Result, others []*engine.Result) (figure, error) {
	const margin, lineHeight, sample = 10.0, 14.0, 22.0
	l, err := newLayout(append(slices.Clip(others), r))
	if err != nil {
		return figure{}, err
	}
	pairs := slices.DeleteFunc(slices.Clone(r.Pairs), func(p boot.Pair) bool { return !p.Significant(r.Threshold()) })
	keys, size := legendOf(r, pairs)
	if l.omitted > 0 {
		keys = append(keys, key{words: "not shown: " + display.Whole(l.omitted) + " nodes without edges"})
	}
	corners := slices.Concat(append(slices.Collect(maps.Values(l.routes)), l.centres, []draw.Place{{}})...)
	low, high := draw.Bounds(l.centres, l.sizes)
	for _, corner := range corners {
		low, high = draw.Place{X: min(low.X, corner.X), Y: min(low.Y, corner.Y)}, draw.Place{X: max(high.X, corner.X), Y: max(high.Y, corner.Y)}
	}
	if r.Temporal() { // room for loops and bends
		low, high = draw.Place{X: low.X - 15, Y: low.Y - 25}, draw.Place{X: high.X + 15, Y: high.Y + 10}
	}
	width, next := max(high.X-low.X, 220), draw.Place{Y: high.Y - low.Y + 1.5*lineHeight}
	starts := make([]draw.Place, len(keys))
	for i, k := range keys {
		needed := sample + 18 + float64(lettering(text.XLeft).Width(k.words))
		if next.X > 0 && next.X+needed > width+14 {
			next = draw.Place{Y: next.Y + lineHeight}
		}
		starts[i], next.X = next, next.X+needed
	}
	f := figure{width: vg.Length(width + 2*margin), height: vg.Length(next.Y + lineHeight/2 + 2*margin)}
	onPage := func(p draw.Place) vg.Point {
		return vg.Point{X: vg.Length(p.X + margin), Y: f.height - vg.Length(p.Y+margin)}
	}
	placed := func(p draw.Place) vg.Point {
		return onPage(draw.Place{X: p.X - (low.X+high.X-width)/2, Y: p.Y - low.Y})
	}
	f.draw = func(c vgdraw.Canvas) {
		for _, p := range slices.Backward(pairs) { // the strongest on top
			source, lag := r.Nodes[p.From], 0
			if r.Temporal() {
				source, lag = graph.SplitLag(source)
			}
			from, _ := slices.BinarySearch(l.nodes, source)
			to, _ := slices.BinarySearch(l.nodes, r.Nodes[p.To])
			var points []vg.Point
			for _, place := range l.curves(from, to, lag) {
				points = append(points, placed(place))
			}
			strokeOf(size(p), p.Weight, p.Directed).trace(c, points)
		}
		for v, name := range l.nodes {
			if _, own := slices.BinarySearch(r.Nodes, name); own {
				drawNode(c, placed(l.centres[v]), l.sizes[v], label(name))
			}
		}
		for i, k := range keys {
			start := onPage(starts[i])
			if along := func(share vg.Length) vg.Point { return start.Add(vg.Point{X: share * sample}) }; k.Width > 0 {
				k.trace(c, []vg.Point{start, along(0.3), along(0.6), along(1)})
				start = along(1.2)
			}
			c.FillText(lettering(text.XLeft), start, k.words)
		}
	}
	return f, nil
}

func drawNode(c vgdraw.Canvas, centre vg.Point, size draw.Place, name string) {
	half := vg.Point{X: vg.Length(size.X / 2), Y: vg.Length(size.Y / 2)}
	box := vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}.Path()
	c.SetColor(color.Gray{0xf6})
	c.Fill(box)
	c.SetLineStyle(vgdraw.LineStyle{Color: ink, Width: 0.5})
	c.Stroke(box)
	c.FillText(lettering(text.XCenter), centre.Add(vg.Point{Y: 0.5}), name)
}
