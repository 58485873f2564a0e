package tui

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"edgewise/display"
)

// Only the terminal's own 16 colours and background are used, so that light and dark themes both read.
var (
	accent   = lipgloss.NewStyle().Foreground(lipgloss.Cyan).Render
	strong   = lipgloss.NewStyle().Bold(true).Render
	focused  = lipgloss.NewStyle().Bold(true).Foreground(lipgloss.Cyan).Render
	faint    = lipgloss.NewStyle().Faint(true).Render
	alarm    = lipgloss.NewStyle().Foreground(lipgloss.Red).Render
	caution  = lipgloss.NewStyle().Foreground(lipgloss.Magenta).Render
	inverted = lipgloss.NewStyle().Reverse(true).Bold(true).Render
)

// toASCII replaces each of the workbench's own glyphs by one of the same width.
var toASCII = func() *strings.Replacer {
	var pairs []string
	for plain, fancy := range map[string]string{
		"-": "─—−", "|": "↕│▏▎▍", "+": "╭╮╰╯┏┓┗┛✓±", "=": "━▌▋▊▉", "I": "┃", "%": "▓", "#": "█═║╔╗╚╝▇", ":": "▒╎▃▄", ".": "╌┄·░▁▂", "v": "▼↓",
		">": "→›»", "<": "←‹«", "^": "↑▲", "@": "↻", "x": "×✗", "~": "…", "*": "●", "o": "▅▆ö", "n": "ñ", "a": "ä", "?": "\uFFFD",
	} {
		for _, glyph := range fancy {
			pairs = append(pairs, string(glyph), plain)
		}
	}
	return strings.NewReplacer(pairs...)
}()

func styled(style func(...string) string, lines []string) []string {
	for i, line := range lines {
		lines[i] = style(line)
	}
	return lines
}

// frame boxes lines in a rectangle. The focused one has heavy lines, and so shows without colour.
func frame(title string, lines []string, width, height int, hasFocus bool) []string {
	parts, paint := []string{"╭", "╮", "╰", "╯", "─", "│"}, faint
	if hasFocus {
		parts, paint = []string{"┏", "┓", "┗", "┛", "━", "┃"}, accent
	}
	inner := max(width-2, 0)
	title = display.Clip(title, inner)
	boxed, side := []string{paint(parts[0]) + title + paint(strings.Repeat(parts[4], inner-ansi.StringWidth(title))+parts[1])}, paint(parts[5])
	for row := range height - 2 {
		line := ""
		if row < len(lines) {
			line = lines[row]
		}
		boxed = append(boxed, side+display.Fit(line, inner)+side)
	}
	return append(boxed, paint(parts[2]+strings.Repeat(parts[4], inner)+parts[3]))
}

// cursor is a place in a list, and the part of the list in view.
type cursor struct{ at, top int }

func (c *cursor) step(by, count int) { c.at = max(0, min(c.at+by, count-1)) }

// rows renders the visible rows, with a mark before the current one.
func (c *cursor) rows(count, height int, row func(i int) string) (lines []string) {
	c.step(0, count)
	margin := min(1, (height-1)/2)
	c.top = max(0, min(max(min(c.top, c.at-margin), c.at+margin-height+1), count-height))
	for i := c.top; i < min(count, c.top+height); i++ {
		switch {
		case i == c.at:
			lines = append(lines, focused("›")+row(i))
		case i == c.top && i > 0:
			lines = append(lines, faint("↑")+row(i))
		case i == c.top+height-1 && i < count-1:
			lines = append(lines, faint("↓")+row(i))
		default:
			lines = append(lines, " "+row(i))
		}
	}
	return lines
}

func matches(name, filter string) bool {
	return filter == "" || strings.Contains(strings.ToLower(name), strings.ToLower(filter))
}
