package draw

import (
	"cmp"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Line is how an edge is drawn.
type Line uint8

// The lines. Where two cross, the upright one passes over.
const (
	Hidden Line = iota
	Dashed
	Light
	Heavy
	Double
)

// glyphs holds, for each line: across, down, and the corners that join down-right, down-left, up-right and up-left.
var glyphs = [...][]rune{Dashed: []rune("╌╎╭╮╰╯"), Light: []rune("─│╭╮╰╯"), Heavy: []rune("━┃┏┓┗┛"), Double: []rune("═║╔╗╚╝")}

// Heads says which ends of an edge have an arrowhead.
type Heads struct{ Down, Up bool }

// Window is the part of a layout to show.
type Window struct{ X, Y, Width, Height int }

// Painter dresses a drawing.
type Painter interface {
	Line(edge int) (Line, Heads)
	// Label returns a node's text, exactly so many cells wide.
	Label(node, width int) string
	// Highlight styles a stretch of Double lines.
	Highlight(text string) string
}

type cell struct {
	glyph rune
	line  Line
	node  int32 // plus one
}

type canvas struct {
	Window
	cells []cell
}

// Render draws the visible rows.
func (l *Layout) Render(w Window, painter Painter) []string {
	c := canvas{w, make([]cell, max(w.Width*w.Height, 0))}
	for edge, path := range l.paths {
		if path[0].y >= w.Y+w.Height || path[len(path)-1].y < w.Y {
			continue
		}
		if line, heads := painter.Line(edge); line != Hidden {
			c.trace(path, line, heads)
		}
	}
	for v, box := range l.Boxes {
		if x := max(box.X, w.X); x < box.X+box.Width && c.at(x, box.Y) != nil {
			c.at(x, box.Y).node = int32(v + 1)
		}
	}
	rows := make([]string, max(w.Height, 0))
	for y := range rows {
		rows[y] = c.row(y, l.Boxes, painter)
	}
	return rows
}

func (c *canvas) at(x, y int) *cell {
	if x, y = x-c.X, y-c.Y; x < 0 || y < 0 || x >= c.Width || y >= c.Height {
		return nil
	}
	return &c.cells[y*c.Width+x]
}

func (c *canvas) put(x, y int, glyph rune, line Line, over bool) {
	if old := c.at(x, y); old != nil && (over || old.line == Hidden) {
		*old = cell{glyph: glyph, line: line}
	}
}

// trace draws a path whose stretches go down and across in turn.
func (c *canvas) trace(path []point, line Line, heads Heads) {
	set := glyphs[line]
	for i, to := range path[1:] {
		from := path[i]
		if i%2 == 0 {
			for y := max(from.y+1, c.Y); y < min(to.y, c.Y+c.Height); y++ {
				c.put(to.x, y, set[1], line, true)
			}
			continue
		}
		for x := max(min(from.x, to.x)+1, c.X); x < min(max(from.x, to.x), c.X+c.Width) && c.at(x, to.y) != nil; x++ {
			c.put(x, to.y, set[0], line, false)
		}
		leftwards := (1 - cmp.Compare(to.x, from.x)) / 2
		c.put(from.x, from.y, set[4+leftwards], line, true)
		c.put(to.x, to.y, set[3-leftwards], line, true)
	}
	start, end := path[0], path[len(path)-1]
	if heads.Down {
		c.put(end.x, end.y-1, '▼', line, true)
	}
	if heads.Up {
		c.put(start.x, start.y+1, map[bool]rune{true: '↕', false: '▲'}[heads.Down && end.x == start.x && end.y == start.y+2], line, true)
	}
}

func (c *canvas) row(y int, boxes []Box, painter Painter) string {
	var text strings.Builder
	cells := c.cells[y*c.Width:][:c.Width]
	for x := 0; x < len(cells); {
		if v := int(cells[x].node) - 1; v >= 0 {
			start := c.X + x - boxes[v].X
			shown := min(boxes[v].Width-start, len(cells)-x)
			label := ansi.Cut(painter.Label(v, boxes[v].Width), start, start+shown)
			label = ansi.Truncate(label, shown, "") // half of a wide character cannot be shown
			text.WriteString(label + strings.Repeat(" ", shown-ansi.StringWidth(label)))
			x += shown
			continue
		}
		var stretch []rune
		double := cells[x].line == Double
		for ; x < len(cells) && cells[x].node == 0 && (cells[x].line == Double) == double; x++ {
			stretch = append(stretch, max(cells[x].glyph, ' '))
		}
		if double {
			text.WriteString(painter.Highlight(string(stretch)))
		} else {
			text.WriteString(string(stretch))
		}
	}
	return text.String()
}
