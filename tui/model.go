package tui

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"edgewise/cluster"
	"edgewise/core/boot"
)

// area is a pane, or a tab of the Results pane.
type area int

const (
	everywhere area = iota - 1
	inDataset
	inAlgorithm
	inParameters
	inGraph
	inEdges
	inVariability
	inSweep
	inQuery
	inRuns
	areas
)

var areaNames = [areas]string{"Dataset", "Algorithm", "Parameters", "Graph", "Edges", "Variability", "Sweep", "Query", "Runs"}

// pane fills the rectangle that the root gives it.
type pane interface {
	view(width, height int) []string
	// detail explains what is under the cursor.
	detail() string
	move(across, down int)
	click(x, y int)
}

// filterable is a pane that / narrows.
type filterable interface{ filter(text string) }

// overlay takes all keys while it is open.
type overlay interface {
	update(msg tea.Msg)
	view(width, height int) (title string, lines []string)
	hint() string
}

// model routes messages. The workspace holds the work, and each pane its own state.
type model struct {
	ctx     context.Context
	options Options
	actions []action
	work    *workspace
	closing sync.WaitGroup // workspaces that were left, and are still saving

	dataset   *datasetPane
	graph     *graphTab
	edges     *edgesTab
	sweep     *sweepTab
	query     *queryTab
	runs      *runsTab
	panes     [areas]pane
	focus     area
	tab       area
	tabChosen bool
	zoomed    bool
	overlay   overlay
	field     *field // a text being typed in place
	filters   [areas]string

	slurm       cluster.Request // as last asked for
	shareLayout bool            // among the figures of all the runs

	width, height int
	message       string
	alarming      bool
	commands      []tea.Cmd // to start after this update
}

// event is the part of some background work that must run in the interface's goroutine.
type event func()

func newModel(ctx context.Context, options Options) (*model, error) {
	m := &model{ctx: ctx, options: options, actions: actionTable(), width: 80, height: 24, focus: inAlgorithm, tab: inGraph, slurm: cluster.Request{Tasks: 20, CPUs: 1}}
	session, err := openSession(cmp.Or(options.Path, "example:asia"))
	if err != nil {
		return nil, err
	}
	m.enter(session, options.Settings)
	m.work.saveTo = options.Save
	if options.Path == "" {
		m.tell("This is an example. Press b to see how far to trust its network, or o to open your own file.")
		m.offerLastSession()
	}
	return m, nil
}

func (m *model) resetPanes() {
	m.dataset, m.graph, m.edges, m.runs = newDatasetPane(m), &graphTab{m: m}, &edgesTab{m: m}, &runsTab{m: m}
	m.sweep, m.query = &sweepTab{m: m}, &queryTab{m: m}
	m.panes = [areas]pane{m.dataset, &algorithmPane{m: m}, newParametersPane(m), m.graph, m.edges, &variabilityTab{m: m}, m.sweep, m.query, m.runs}
	m.filters = [areas]string{}
}

func (m *model) Init() tea.Cmd { return m.flush() }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case event:
		if msg != nil {
			msg()
		}
	case tea.WindowSizeMsg:
		m.width, m.height = cmp.Or(msg.Width, 80), cmp.Or(msg.Height, 24)
	case tea.KeyPressMsg, tea.PasteMsg:
		m.message = ""
		m.input(msg)
	case tea.MouseClickMsg:
		m.click(msg.X, msg.Y)
	case tea.MouseWheelMsg:
		m.wheel(msg.Mouse())
	}
	m.query.refresh()
	return m, m.flush()
}

func (m *model) input(msg tea.Msg) {
	key, pressed := msg.(tea.KeyPressMsg)
	switch {
	case pressed && key.String() == "ctrl+c" && (m.field != nil || m.overlay != nil):
		m.input(tea.KeyPressMsg{Code: tea.KeyEscape})
	case m.overlay != nil:
		m.overlay.update(msg)
	case m.field != nil:
		if !m.field.update(msg) {
			m.field = nil
		}
	case pressed:
		m.dispatch(key.String())
	}
}

func (m *model) flush() tea.Cmd {
	commands := m.commands
	m.commands = nil
	return tea.Batch(commands...)
}

func (m *model) start(command tea.Cmd) { m.commands = append(m.commands, command) }

// background does work off the interface's goroutine. Its event is dropped if another file has been opened since.
func (m *model) background(work func() event) {
	from := m.work
	m.start(func() tea.Msg {
		var then event
		if err := boot.Guard(func() error { then = work(); return nil }); err != nil {
			then = func() { m.warn(err) }
		}
		return event(func() {
			if then != nil && m.work == from {
				then()
			}
		})
	})
}

func (m *model) after(delay time.Duration, then event) {
	m.background(func() event {
		time.Sleep(delay)
		return then
	})
}

// tell shows a message until the next key.
func (m *model) tell(format string, args ...any) {
	m.message, m.alarming = fmt.Sprintf(format, args...), false
}

func (m *model) warn(err error) {
	if err != nil {
		m.message, m.alarming = err.Error(), true
	}
}

func (m *model) focusOn(a area) {
	if m.focus = a; a >= inGraph {
		m.tab = a
	}
}

// cyclePane moves among the four panes.
func (m *model) cyclePane(step int) {
	next := (min(m.focus, inGraph) + area(step) + 4) % 4
	if next == inGraph {
		next = m.tab
	}
	m.focusOn(next)
}

// setTab changes the tab, and leaves the focus in its pane.
func (m *model) setTab(tab area) {
	if m.tab = tab; m.focus >= inGraph {
		m.focus = tab
	}
}

func (m *model) showTab(tab area) {
	m.tabChosen = true
	m.focusOn(tab)
}

func (m *model) cycleTab(step int) {
	const tabs = areas - inGraph
	m.showTab(inGraph + (m.tab-inGraph+area(step)+tabs)%tabs)
}

// back undoes the innermost thing: a filter, marks, the zoom, or the running work.
func (m *model) back() {
	switch {
	case m.filters[m.focus] != "":
		m.setFilter("")
	case m.focus == inGraph && m.graph.marks != nil:
		m.graph.clearMarks()
	case m.focus == inDataset && m.dataset.preparing:
		m.dataset.preparing = false
	case m.work.busy():
		m.cancelRun()
	default:
		m.zoomed = false
	}
}

// cancelRun asks first if it would end a job on Slurm, which may have waited long for its turn.
func (m *model) cancelRun() {
	if m.work.session.Queue().Job == "" {
		m.work.cancel()
		return
	}
	m.ask("cancel "+m.work.session.Queue().String()+"? y and enter: ", "", func(text string) error {
		if strings.HasPrefix(strings.ToLower(text), "y") && len(m.work.queue) > 0 {
			m.work.cancel()
		}
		return nil
	})
}

func (m *model) setFilter(text string) {
	m.filters[m.focus] = text
	m.panes[m.focus].(filterable).filter(text)
}

func (m *model) startFilter() {
	m.field = newField("/", m.filters[m.focus])
	m.field.changed = m.setFilter
	m.field.cancelled = func() { m.setFilter("") }
}
