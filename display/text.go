// Package display puts results into words, tables and bars, for the command line and the workbench alike.
package display

import (
	"fmt"
	"math"
	"runtime/debug"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"
)

// Clean makes a user's text safe for a terminal: control characters, and those
// that reorder text, become the replacement character.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case ' ' <= r && r <= '~': // spares most text the Unicode tables
			return r
		case r == '\t' || r == '\n' || r == '\r':
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// CleanLines is Clean that keeps line ends.
func CleanLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Clean(line)
	}
	return strings.Join(lines, "\n")
}

// Clip shortens text to a width in cells.
func Clip(text string, width int) string { return ansi.Truncate(text, max(width, 0), "…") }

// cells is the width of text. Plain ASCII skips the search for grapheme clusters, which is most of a long table's time.
func cells(text string) int {
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return ansi.StringWidth(text)
	}
	return len(text)
}

// Fit clips or pads text to a width in cells.
func Fit(text string, width int) string {
	used := cells(text)
	if used > width {
		text = Clip(text, width)
		used = ansi.StringWidth(text)
	}
	return text + strings.Repeat(" ", max(width-used, 0))
}

// FitName cleans a name and fits it to a width. It clips the middle, as names often differ only at the end.
func FitName(name string, width int) string {
	name = Clean(name)
	if used, tail := ansi.StringWidth(name), (width-1)/3; used > width && tail > 0 {
		name = Clip(name, width-tail) + ansi.TruncateLeft(name, used-tail, "")
	}
	return Fit(name, width)
}

// Wrap cleans text and breaks it into lines at spaces. The library would also break at the hyphens of flags and numbers.
func Wrap(text string, width int) []string {
	const unbreakable = "\u2011"
	wrapped := ansi.Wrap(strings.ReplaceAll(CleanLines(text), "-", unbreakable), max(width, 1), "")
	return strings.Split(strings.ReplaceAll(wrapped, unbreakable, "-"), "\n")
}

// Table aligns rows of cells, which it cleans, in columns.
func Table(rows [][]string) []string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], cells(Clean(cell)))
		}
	}
	lines := make([]string, len(rows))
	for at, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(Fit(Clean(cell), widths[i]+2))
		}
		lines[at] = strings.TrimRight(line.String(), " ")
	}
	return lines
}

// Bar draws a share of a width, to an eighth of a cell.
func Bar(share float64, width int) string {
	eighths := int(math.Round(min(max(share, 0), 1) * float64(8*width)))
	return Fit(strings.Repeat("█", eighths/8)+[]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8], width)
}

// Sparkline draws counts as one cell each.
func Sparkline(counts []int) string {
	most := 1
	for _, count := range counts {
		most = max(most, count)
	}
	line := make([]rune, len(counts))
	for i, count := range counts {
		line[i] = []rune(" ▁▂▃▄▅▆▇")[(7*count+most-1)/most]
	}
	return string(line)
}

// version is set when a release is built.
var version string

// Version is the release's, or else what Go recorded of the source.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// Whole writes a count with thousands marked.
func Whole(n int) string { return humanize.Comma(int64(n)) }

// Duration writes a time to about two digits.
func Duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < 100*time.Second:
		return fmt.Sprintf("%.0f s", d.Seconds())
	case d < 100*time.Minute:
		return fmt.Sprintf("%.0f min", d.Minutes())
	}
	return fmt.Sprintf("%.1f h", d.Hours())
}

// Progress draws a run's progress, with the time left at the pace since it began with some steps done.
func Progress(done, total, atStart int, elapsed time.Duration) string {
	if total == 0 {
		return "learning · " + Duration(elapsed.Truncate(time.Second))
	}
	const width = 10
	filled := width * done / total
	text := fmt.Sprintf("%s%s %d/%d", strings.Repeat("█", filled), strings.Repeat("░", width-filled), done, total)
	if done > atStart && done < total {
		text += " · " + Duration(max(time.Second, elapsed/time.Duration(done-atStart)*time.Duration(total-done))) + " left"
	}
	return text
}
