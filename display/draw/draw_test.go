package draw

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"edgewise/core/graph"
	"edgewise/core/stats"
)

// letters draws each node as a run of its own letter.
type letters struct {
	layout *Layout
	lines  []Line
}

func (p letters) Line(edge int) (Line, Heads) {
	return p.lines[edge], Heads{Down: p.layout.Edges[edge].Directed}
}
func (letters) Label(node, width int) string { return strings.Repeat(string(rune('A'+node)), width) }
func (letters) Highlight(text string) string { return text }

// follow walks a line down from a cell as a reader would, straight over crossings, and says where it ends.
func follow(grid [][]rune, x, y int) (node int, directed bool, err error) {
	for dx := 0; y < len(grid) && x >= 0 && x < len(grid[y]); {
		switch glyph := grid[y][x]; {
		case glyph >= 'A' && glyph <= 'Z' && dx == 0:
			return int(glyph - 'A'), grid[y-1][x] == '▼', nil
		case strings.ContainsRune("╌─━═╎│┃║", glyph), glyph == '▼' && dx == 0:
		case strings.ContainsRune("╰┗╚", glyph) && dx == 0:
			dx = 1
		case strings.ContainsRune("╯┛╝", glyph) && dx == 0:
			dx = -1
		case strings.ContainsRune("╮┓╗", glyph) && dx > 0, strings.ContainsRune("╭┏╔", glyph) && dx < 0:
			dx = 0
		default:
			return 0, false, fmt.Errorf("the line breaks at %d, %d", x, y)
		}
		if x += dx; dx == 0 {
			y++
		}
	}
	return 0, false, fmt.Errorf("the line leaves the drawing at %d, %d", x, y)
}

func randomGraph(t *rapid.T, n int) *graph.Graph {
	g, order := graph.New(n), rapid.Permutation(stats.Sequence(0, n)).Draw(t, "order")
	for _, code := range rapid.SliceOfN(rapid.IntRange(0, 2*n*n-1), n, 4*n).Draw(t, "edges") {
		if a, b := code/2/n, code/2%n; a != b && code%2 == 0 {
			g.AddArc(order[min(a, b)], order[max(a, b)])
		} else if a != b {
			g.AddUndirected(order[a], order[b])
		}
	}
	return g
}

func TestTheDrawingConnectsExactlyTheRightNodes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		widths := rapid.SliceOfN(rapid.IntRange(3, 12), 1, 20).Draw(t, "widths")
		n := len(widths)
		g := randomGraph(t, n)
		layout, err := New(widths, g.Edges())
		if err != nil {
			t.Fatal(err)
		}
		painter := letters{layout, make([]Line, len(layout.Edges))}
		for i, e := range layout.Edges {
			if painter.lines[i] = Line(rapid.IntRange(0, int(Double)).Draw(t, "line")); painter.lines[i] == Hidden {
				g.Remove(e.From, e.To)
			}
		}
		rows := layout.Render(Window{Width: layout.Width, Height: layout.Height + 1}, painter)
		grid, seen, count := make([][]rune, len(rows)), graph.New(n), 0
		for y, row := range rows {
			grid[y] = []rune(row)
		}
		for v, box := range layout.Boxes {
			for x := box.X; x < box.X+box.Width; x++ {
				if grid[box.Y][x] != rune('A'+v) {
					t.Fatalf("node %d is overdrawn:\n%s", v, strings.Join(rows, "\n"))
				}
				if !strings.ContainsRune("╎│┃║╰┗╚╯┛╝", grid[box.Y+1][x]) {
					continue
				}
				end, directed, err := follow(grid, x, box.Y+1)
				if count++; err != nil {
					t.Fatalf("%v:\n%s", err, strings.Join(rows, "\n"))
				} else if directed {
					seen.AddArc(v, end)
				} else {
					seen.AddUndirected(v, end)
				}
			}
		}
		if !slices.Equal(seen.Edges(), g.Edges()) || count != len(g.Edges()) {
			t.Fatalf("it shows %v, want %v:\n%s", seen.Edges(), g.Edges(), strings.Join(rows, "\n"))
		}

		window := Window{rapid.IntRange(0, layout.Width-1).Draw(t, "x"), rapid.IntRange(0, layout.Height-1).Draw(t, "y"), 9, 1}
		if got, want := layout.Render(window, painter)[0], ansi.Cut(rows[window.Y]+strings.Repeat(" ", 9), window.X, window.X+9); got != want {
			t.Fatalf("the window shows %q, want %q", got, want)
		}
	})
}

func TestATreeIsDrawnWithoutCrossings(t *testing.T) {
	parents := make([][]int, 15)
	for v := 1; v < 15; v++ {
		parents[v*7%15] = []int{(v - 1) / 2 * 7 % 15}
	}
	layout, _ := New(slices.Repeat([]int{5}, 15), graph.FromParents(parents).Edges())
	text := strings.Join(layout.Render(Window{Width: layout.Width, Height: layout.Height}, letters{layout, slices.Repeat([]Line{Light}, 14)}), "\n")
	if strings.Contains(text, "─│") {
		t.Error("\n" + text)
	}
}
