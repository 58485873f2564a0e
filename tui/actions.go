package tui

import (
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"edgewise/core/engine"
	"edgewise/sessions"
)

// action is something that a key or the palette does. This one table feeds
// dispatch, the footer, the help, the palette and docs/keys.md.
type action struct {
	area  area
	keys  []string
	name  string
	hint  string              // for the footer; empty to stay out of it
	needs func(*model) string // why it is unavailable, or ""
	do    func(*model)
}

func (a action) key() string {
	if len(a.keys) == 0 {
		return ""
	}
	return a.keys[0]
}

func (a action) obstacle(m *model) string {
	if a.needs == nil {
		return ""
	}
	return a.needs(m)
}

func unless(ready func(*model) bool, why string) func(*model) string {
	return func(m *model) string {
		if ready(m) {
			return ""
		}
		return why
	}
}

var (
	aResult    = unless(func(m *model) bool { return m.work.shown != nil }, "there is no result yet; r learns one")
	strengths  = unless(func(m *model) bool { return m.work.shown != nil && m.work.shown.Weighted() }, "only a bootstrap has strengths; b runs one")
	aBootstrap = unless(func(m *model) bool { return m.work.shown != nil && m.work.shown.Spec.Resamples() }, "the result shown is not a bootstrap; b runs one")
	aSweep     = unless(func(m *model) bool { return m.sweep.grid() != nil }, "the result shown is not a sweep")
	aSeries    = unless(func(m *model) bool { return m.work.shown != nil && m.work.shown.Temporal() }, "the result shown is not of a time series; T in the Dataset pane names the time")
	aColumn    = unless(func(m *model) bool { return m.dataset.column() != nil }, "no column is selected")
	anEdge     = unless(func(m *model) bool { return m.work.shown != nil && len(m.edges.rows) > 0 }, "no edge is selected")
	aNode      = unless(func(m *model) bool { return m.tab == inQuery && m.query.ready() }, "no node is selected in the Query tab")
	someData   = unless(func(m *model) bool { return !m.work.isModel }, "a model file has no data to learn from; o opens a table")
	aRun       = unless(func(m *model) bool { return len(m.runs.list()) > 0 }, "there are no runs yet")
	unfinished = unless(func(m *model) bool {
		return !m.work.busy() && slices.ContainsFunc(m.work.session.Runs(), sessions.Run.Pending)
	}, "no run is waiting to be finished")
	aList = unless(func(m *model) bool { _, ok := m.panes[m.focus].(filterable); return ok }, "there is nothing to filter here")
)

func keys(names ...string) []string { return names }

func moving(across, down int) func(*model) {
	return func(m *model) {
		if m.focus < inGraph || m.focus == inRuns || m.work.shown != nil {
			m.panes[m.focus].move(across, down)
		}
	}
}

func actionTable() []action {
	const far = 1 << 30
	return []action{
		{everywhere, keys("b"), "Bootstrap the settings in the form, or sweep them if any vary", "bootstrap", someData, func(m *model) { m.work.run(m.work.resampling()) }},
		{everywhere, keys("u"), "Finish the unfinished runs", "finish", unfinished, func(m *model) { m.work.resume() }},
		{everywhere, keys("o", "ctrl+o"), "Open a table, a model, an example or a recent session", "open", nil, (*model).pickFile},
		{everywhere, keys(":", "ctrl+p"), "Find a command by name", "commands", nil, (*model).openPalette},
		{everywhere, keys("]"), "Next tab of the results", "next tab", nil, func(m *model) { m.cycleTab(1) }},
		{everywhere, keys("r"), "Learn one network", "learn", someData, func(m *model) { m.work.run(engine.Learn) }},
		{everywhere, keys("B"), "Run the bootstrap or the sweep on Slurm", "", slurmObstacle, (*model).pickSlurm},
		{everywhere, keys("V"), "Cross-validate the settings in the form", "", someData, func(m *model) { m.work.run(engine.Validate) }},
		{everywhere, keys("N"), "Set the threshold to what shuffled data reach", "", aBootstrap, func(m *model) { m.work.setThreshold("noise") }},
		{everywhere, keys("a"), "Add replicates to the bootstrap shown", "add replicates", aBootstrap, func(m *model) { m.work.extend() }},
		{everywhere, keys(">", "."), "Raise the threshold", "", strengths, func(m *model) { m.nudgeThreshold(1) }},
		{everywhere, keys("<", ","), "Lower the threshold", "", strengths, func(m *model) { m.nudgeThreshold(-1) }},
		{everywhere, keys("s", "ctrl+s"), "Save the session under a name", "save", nil, (*model).pickSessionName},
		{everywhere, keys("x"), "Export a figure, a table, the graph, the fitted model or the current view", "export", aResult, (*model).pickExport},
		{everywhere, keys("y"), "Copy this run as a command line", "", aResult, (*model).copyCommand},
		{everywhere, keys("C"), "Compare the result with a reference graph", "", aResult, (*model).pickReference},
		{everywhere, keys("i"), "List the notices and problems", "", nil, (*model).showNotices},
		{everywhere, keys("/"), "Filter the list, or find a node", "filter", aList, (*model).startFilter},
		{everywhere, keys("tab"), "Next pane", "", nil, func(m *model) { m.cyclePane(1) }},
		{everywhere, keys("shift+tab"), "Previous pane", "", nil, func(m *model) { m.cyclePane(-1) }},
		{everywhere, keys("1"), "Go to Dataset", "", nil, func(m *model) { m.focusOn(inDataset) }},
		{everywhere, keys("2"), "Go to Algorithm", "", nil, func(m *model) { m.focusOn(inAlgorithm) }},
		{everywhere, keys("3"), "Go to Parameters", "", nil, func(m *model) { m.focusOn(inParameters) }},
		{everywhere, keys("4"), "Go to Results", "", nil, func(m *model) { m.focusOn(m.tab) }},
		{everywhere, keys("["), "Previous tab of the results", "", nil, func(m *model) { m.cycleTab(-1) }},
		{everywhere, keys("g"), "Show the Graph tab", "", nil, func(m *model) { m.showTab(inGraph) }},
		{everywhere, keys("e"), "Show the Edges tab", "", nil, func(m *model) { m.showTab(inEdges) }},
		{everywhere, keys("v"), "Show the Variability tab", "", nil, func(m *model) { m.showTab(inVariability) }},
		{everywhere, keys("w"), "Show the Sweep tab", "", nil, func(m *model) { m.showTab(inSweep) }},
		{everywhere, keys("Q"), "Show the Query tab", "", nil, func(m *model) { m.showTab(inQuery) }},
		{everywhere, keys("R"), "Show the Runs tab", "", nil, func(m *model) { m.showTab(inRuns) }},
		{everywhere, keys("+"), "Enlarge the pane, or restore it", "enlarge", nil, func(m *model) { m.zoomed = !m.zoomed }},
		{everywhere, keys("down", "j"), "Move down", "", nil, moving(0, 1)},
		{everywhere, keys("up", "k"), "Move up", "", nil, moving(0, -1)},
		{everywhere, keys("left", "h"), "Move left, or step a value down", "", nil, moving(-1, 0)},
		{everywhere, keys("right", "l"), "Move right, or step a value up", "", nil, moving(1, 0)},
		{everywhere, keys("pgdown", "ctrl+d"), "Move a page down", "", nil, func(m *model) { moving(0, max(1, m.height/2))(m) }},
		{everywhere, keys("pgup", "ctrl+u"), "Move a page up", "", nil, func(m *model) { moving(0, -max(1, m.height/2))(m) }},
		{everywhere, keys("home"), "Move to the top", "", nil, moving(0, -far)},
		{everywhere, keys("end", "G"), "Move to the bottom", "", nil, moving(0, far)},
		{everywhere, keys("X"), "Write the report, with the methods, figures and tables", "", aResult, func(m *model) { m.pickExportAs("-report.html") }},
		{everywhere, nil, "Show the hubs, with their degree and centrality", "", aResult, func(m *model) {
			m.showTab(inGraph)
			m.graph.setMode(summary)
		}},
		{everywhere, nil, "Take the sweep's recommendation", "", aSweep, func(m *model) { m.sweep.openRecommended() }},
		{everywhere, nil, "Switch on or off one layout for the figures of all the runs", "", nil, func(m *model) {
			m.shareLayout = !m.shareLayout
			m.tell("Figures now have %s.", map[bool]string{true: "one layout for all this session's runs", false: "a layout each"}[m.shareLayout])
		}},
		{everywhere, nil, "Switch the mouse on or off", "", nil, func(m *model) { m.options.Mouse = !m.options.Mouse }},
		{everywhere, nil, "Switch ASCII drawing on or off", "", nil, func(m *model) { m.options.ASCII = !m.options.ASCII }},
		{everywhere, keys("esc"), "Back out, or cancel the run", "", nil, (*model).back},
		{everywhere, keys("ctrl+c"), "Cancel the run, or else quit", "", nil, (*model).interrupt},
		{everywhere, keys("?"), "List the keys", "", nil, (*model).showHelp},
		{everywhere, keys("q"), "Save and quit", "", nil, func(m *model) { m.start(tea.Quit) }},

		{inDataset, keys("space"), "Include or exclude the column", "use", aColumn, func(m *model) { m.dataset.toggle() }},
		{inDataset, keys("t"), "Change the column's type", "type", aColumn, func(m *model) { m.dataset.pickType() }},
		{inDataset, keys("p"), "Switch between the columns and the settings for reading and preparing", "prepare", nil, func(m *model) { m.dataset.preparing = !m.dataset.preparing }},
		{inDataset, keys("enter"), "Preview the rows, or edit the setting", "view", nil, func(m *model) { m.dataset.enter() }},
		{inDataset, keys("backspace", "delete"), "Restore the setting's default", "", nil, func(m *model) { m.dataset.reset() }},
		{inDataset, keys("T"), "Make the column the time, or no longer", "time", aColumn, func(m *model) { m.dataset.cast("time") }},
		{inDataset, keys("S"), "Make the column the subject, or no longer", "subject", aColumn, func(m *model) { m.dataset.cast("subject") }},
		{inDataset, keys("I"), "Make the column name the interventions, or no longer", "", aColumn, func(m *model) { m.dataset.cast("interventions") }},
		{inDataset, keys("c"), "Bin the column at given points", "", aColumn, func(m *model) { m.dataset.askCuts() }},

		{inAlgorithm, keys("space"), "Mark the algorithm for a sweep", "mark", nil, func(m *model) { m.panes[inAlgorithm].(*algorithmPane).mark() }},
		{inAlgorithm, keys("enter"), "Learn with the algorithm", "", someData, func(m *model) { m.work.run(engine.Learn) }},

		{inParameters, keys("enter", "space"), "Edit the parameter", "edit", nil, func(m *model) { m.panes[inParameters].(*form).edit() }},
		{inParameters, keys("backspace", "delete"), "Restore the parameter's default", "", nil, func(m *model) { m.panes[inParameters].(*form).reset() }},

		{inGraph, keys("n"), "Next view: drawing, neighbourhood, Markov blanket, summary, heat map, trajectories", "view", aResult, func(m *model) { m.graph.nextView() }},
		{inGraph, keys("f"), "Switch a time series between its folded graph and its time slices", "fold", aSeries, func(m *model) { m.graph.unfold() }},
		{inGraph, keys("T"), "Show a time series' trajectories", "trajectories", aSeries, func(m *model) { m.graph.setMode(trajectory) }},
		{inGraph, keys("enter"), "Walk to the node's neighbourhood", "walk", aResult, func(m *model) { m.graph.walk() }},
		{inGraph, keys("backspace"), "Walk back", "", aResult, func(m *model) { m.graph.walkBack() }},
		{inGraph, keys("m", "space"), "Mark the node: are the first two separated, given the rest?", "mark", aResult, func(m *model) { m.graph.mark() }},
		{inGraph, keys("H", "shift+left"), "Pan left", "", aResult, func(m *model) { m.graph.pan(-8, 0) }},
		{inGraph, keys("L", "shift+right"), "Pan right", "", aResult, func(m *model) { m.graph.pan(8, 0) }},
		{inGraph, keys("K", "shift+up"), "Pan up", "", aResult, func(m *model) { m.graph.pan(0, -4) }},
		{inGraph, keys("J", "shift+down"), "Pan down", "", aResult, func(m *model) { m.graph.pan(0, 4) }},

		{inEdges, keys("t"), "Type a threshold", "threshold (< >)", strengths, (*model).askThreshold},
		{inEdges, keys("S"), "Sort by strength, name or doubt about the direction", "sort", aResult, func(m *model) { m.edges.nextOrder() }},
		{inEdges, keys("enter"), "Show the edge in the graph", "", anEdge, func(m *model) { m.edges.locate() }},
		{inEdges, keys("="), "Require the arc, or stop requiring it", "", anEdge, func(m *model) { m.edges.assert("require") }},
		{inEdges, keys("!"), "Forbid the edge, or stop forbidding it", "", anEdge, func(m *model) { m.edges.assert("forbid") }},

		{inVariability, keys("t"), "Show or hide the published tests, which miss their level", "tests", aBootstrap, func(m *model) { m.panes[inVariability].(*variabilityTab).toggleTests() }},

		{inSweep, keys("enter"), "Open the cell as a result", "open", aSweep, func(m *model) { m.sweep.open() }},
		{inSweep, keys("n"), "Next view: table, line chart, heat map, edges by setting", "view", aSweep, func(m *model) { m.sweep.mode = (m.sweep.mode + 1) % sweepViews }},
		{inSweep, keys("m"), "Next figure to chart or sort by", "figure", aSweep, func(m *model) { m.sweep.metric++ }},
		{inSweep, keys("S"), "Sort the table by that figure, or as the grid runs", "sort", aSweep, func(m *model) { m.sweep.sorted = !m.sweep.sorted }},

		{inQuery, keys("enter", "space"), "Observe the level or a number, or take that back", "observe", aNode, func(m *model) { m.query.set("given") }},
		{inQuery, keys("d"), "Set the node by force, as an intervention", "do", aNode, func(m *model) { m.query.set("do") }},
		{inQuery, keys("t"), "Show the node's table or regression", "table", aNode, func(m *model) { m.query.showParameters() }},
		{inQuery, keys("c", "backspace"), "Clear all the evidence", "clear", nil, func(m *model) { m.query.clear() }},
		{inQuery, keys("L"), "Give the node's levels likelihoods", "", aNode, func(m *model) { m.query.set("soft") }},
		{inQuery, keys("T"), "Give the node a revised table", "", aNode, func(m *model) { m.query.set("revise") }},
		{inQuery, keys("m"), "Show the most probable explanation", "explain", aNode, func(m *model) { m.query.explain() }},
		{inQuery, keys("J"), "Show the node's joint distribution with others", "", aNode, func(m *model) { m.query.askJoint() }},
		{inQuery, keys("p"), "Choose the query method or the estimator", "settings", nil, func(m *model) { m.query.pickSetting() }},
		{inQuery, keys("P"), "Predict the node in each row of a file", "predict", aNode, func(m *model) { m.query.pickPrediction() }},
		{inQuery, keys("D"), "Draw a sample into a file", "", aNode, func(m *model) { m.query.askSample() }},

		{inRuns, keys("enter"), "Reopen the run, with its settings", "open", aRun, func(m *model) { m.runs.reopen() }},
		{inRuns, keys("c"), "Compare the run with the one shown", "compare", aRun, func(m *model) { m.runs.compare() }},
		{inRuns, keys("n"), "Name the run", "name", aRun, func(m *model) { m.runs.rename() }},
		{inRuns, keys("d", "delete"), "Delete the run", "delete", aRun, func(m *model) { m.runs.remove() }},
	}
}

func (m *model) actionsIn(a area) []action {
	return slices.DeleteFunc(slices.Clone(m.actions), func(other action) bool { return other.area != a })
}

func (m *model) dispatch(key string) {
	for _, a := range slices.Concat(m.actionsIn(m.focus), m.actionsIn(everywhere)) {
		if slices.Contains(a.keys, key) {
			m.perform(a)
			return
		}
	}
}

func (m *model) perform(a action) {
	if why := a.obstacle(m); why != "" {
		m.warn(errors.New(why))
		return
	}
	if a.area != everywhere {
		m.focusOn(a.area)
	}
	a.do(m)
}

func (m *model) interrupt() {
	if m.work.busy() {
		m.cancelRun()
	} else {
		m.start(tea.Quit)
	}
}
