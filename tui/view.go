package tui

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"edgewise/core/data"
	"edgewise/display"
)

const (
	fullWidth, fullHeight = 80, 24 // below these, one pane shows at a time
	leastInside           = 10     // cells that a pane may count on; the frame clips the rest
	detailRows            = 2
	headerRows            = 2 // of the Results pane
	resultsTitle          = "4 Results"
)

// rectangles places the panes that show. On the left, the focused one gets the most room.
func (m *model) rectangles() map[area]image.Rectangle {
	height := max(m.height-detailRows-1, 3)
	if m.zoomed || m.width < fullWidth || m.height < fullHeight {
		return map[area]image.Rectangle{m.focus: image.Rect(0, 0, m.width, height)}
	}
	left := min(max(m.width/4, 27), 46)
	shares, placed := []int{3, 2, 3}, map[area]image.Rectangle{m.tab: image.Rect(left, 0, m.width, height)}
	if m.focus < inGraph && height < 40 {
		shares[m.focus] += 2
	} else if height >= 40 {
		shares = []int{3, 4, 3}
	}
	total, sum := shares[0]+shares[1]+shares[2], 0
	for a, share := range shares {
		placed[area(a)] = image.Rect(0, height*sum/total, left, height*(sum+share)/total)
		sum += share
	}
	return placed
}

func (m *model) View() tea.View {
	height := max(m.height-detailRows-1, 3)
	lines := make([]string, height)
	if m.overlay != nil {
		title, content := m.overlay.view(max(m.width-2, leastInside), max(height-2, leastInside/2))
		lines = frame(focused(" "+display.Clean(title)+" "), content, m.width, height, true)
	} else {
		placed := m.rectangles()
		for a := range areas {
			if r, shown := placed[a]; shown {
				for i, line := range frame(m.title(a), m.content(a, max(r.Dx()-2, leastInside), max(r.Dy()-2, leastInside/2)), r.Dx(), r.Dy(), a == m.focus) {
					lines[r.Min.Y+i] += line
				}
			}
		}
	}
	lines = append(append(lines, m.detailLines()...), display.Clip(m.footer(), m.width))
	text := strings.Join(lines[:min(len(lines), m.height)], "\n")
	if m.options.ASCII {
		text = toASCII.Replace(text)
	}
	view := tea.NewView(text)
	if view.AltScreen = true; m.options.Mouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	return view
}

func (m *model) title(a area) string {
	paint := strong
	if a == m.focus {
		paint = focused
	}
	title := paint(fmt.Sprintf("%d %s ", a+1, areaNames[a]))
	if a >= inGraph {
		title = paint(resultsTitle)
		for tab := inGraph; tab < areas; tab++ { // the brackets take the place of spaces, so that all fit in 80 columns
			switch tab {
			case a:
				title += paint("[" + areaNames[tab] + "]")
			case a + 1:
				title += areaNames[tab]
			default:
				title += " " + areaNames[tab]
			}
		}
		if a != areas-1 {
			title += " "
		}
	}
	if m.filters[a] != "" {
		title += caution(" /" + display.Clean(m.filters[a]) + " ")
	}
	return title
}

func (m *model) content(a area, width, height int) []string {
	if a < inGraph || a == inRuns {
		lines := m.panes[a].view(width, height)
		for i := 0; a != m.focus && a != inAlgorithm && i < len(lines); i++ {
			lines[i] = strings.Replace(lines[i], focused("›"), " ", 1)
		}
		return lines
	}
	w := m.work
	if w.shown == nil {
		if w.fault != nil {
			advice := map[bool]string{false: "In the Dataset pane, i lists every problem and p has the settings for reading. "}[w.isModel]
			return append([]string{""}, indent(styled(alarm, display.Wrap(w.fault.Error()+"\n\n"+advice+"o opens another file.", width-2)))...)
		}
		if w.busy() || w.isModel {
			return []string{"", faint(" Working…")}
		}
		return []string{"", " Press r to learn a network, or b to bootstrap."}
	}
	settings, outcome := " "+display.Settings(w.shown.Spec), " "+strong(display.Outcome(w.shown))
	if count := len(w.shown.AllNotices()); count > 0 {
		marker := " · i: " + data.Count(count, "notice")
		outcome = display.Clip(outcome, width-ansi.StringWidth(marker)) + caution(marker)
	}
	if w.isModel {
		settings = " " + display.Clean(filepath.Base(w.session.DataPath))
	}
	if w.stale() {
		settings = caution(" stale") + " ·" + settings
	}
	if w.fault != nil {
		outcome = alarm(" ✗ " + display.Clean(w.fault.Error()))
	}
	return append([]string{settings, outcome}, m.panes[a].view(width, height-headerRows)...)
}

func indent(lines []string) []string {
	for i, line := range lines {
		lines[i] = " " + line
	}
	return lines
}

// detailLines show a message, or else what the focused pane says of its cursor.
func (m *model) detailLines() []string {
	text, paint := m.message, accent
	switch {
	case m.field != nil && m.field.fault != nil && m.overlay == nil:
		text, paint = "✗ "+m.field.fault.Error(), alarm
	case text != "" && m.alarming:
		text, paint = "✗ "+text, alarm
	case text != "":
	case m.overlay == nil && (m.focus < inGraph || m.focus == inRuns || m.work.shown != nil):
		text, paint = m.panes[m.focus].detail(), func(parts ...string) string { return parts[0] }
	}
	lines := append(display.Wrap(text, m.width-2), "")
	if len(lines) > detailRows+1 {
		lines[detailRows-1] = display.Clip(lines[detailRows-1]+" "+lines[detailRows], m.width-3) + "…"
		lines[detailRows-1] = strings.Replace(lines[detailRows-1], "……", "…", 1)
	}
	return indent(styled(paint, lines[:detailRows]))
}

// footer shows progress, then as many of the keys that apply as fit.
func (m *model) footer() string {
	if m.overlay != nil {
		return " " + faint(m.overlay.hint())
	}
	if m.field != nil && m.field.label != "" {
		return " " + m.field.view(m.width-2)
	} else if m.field != nil {
		return faint(" enter accepts · empty restores the default · esc cancels")
	}
	text, always := "", "  "+strong("?")+" help  "+strong("q")+" quit"
	if progress := m.work.progress(); progress != "" {
		text = " " + accent(progress) + "  " + strong("esc") + " cancel "
	}
	for _, a := range slices.Concat(m.actionsIn(everywhere)[:1], m.actionsIn(m.focus), m.actionsIn(everywhere)[1:]) {
		if entry := " " + strong(a.key()) + " " + a.hint + " "; a.hint != "" && a.obstacle(m) == "" && ansi.StringWidth(text+entry+always) < m.width {
			text += entry
		}
	}
	return display.Fit(text, m.width-ansi.StringWidth(always)-1) + always
}

func (m *model) paneAt(x, y int) (area, image.Rectangle, bool) {
	for a, r := range m.rectangles() {
		if image.Pt(x, y).In(r) {
			return a, r, m.overlay == nil && m.field == nil
		}
	}
	return 0, image.Rectangle{}, false
}

func (m *model) click(x, y int) {
	a, r, ok := m.paneAt(x, y)
	if !ok {
		return
	}
	m.focusOn(a)
	if x, y = x-r.Min.X-1, y-r.Min.Y-1; y < 0 && a >= inGraph {
		for tab, left := inGraph, len(resultsTitle); tab < areas && x >= left; tab++ {
			m.showTab(tab)
			left += len(areaNames[tab]) + 1
		}
		return
	}
	if a >= inGraph && a != inRuns {
		if y -= headerRows; m.work.shown == nil {
			return
		}
	}
	if y >= 0 {
		m.panes[a].click(x, y)
	}
}

func (m *model) wheel(mouse tea.Mouse) {
	if a, _, ok := m.paneAt(mouse.X, mouse.Y); ok {
		m.focusOn(a)
	}
	if code, vertical := map[tea.MouseButton]rune{tea.MouseWheelUp: tea.KeyUp, tea.MouseWheelDown: tea.KeyDown}[mouse.Button]; vertical {
		m.input(tea.KeyPressMsg{Code: code})
	}
}
