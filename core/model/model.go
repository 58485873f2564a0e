// Package model holds fitted networks as plain values: what files store, and what inference reads.
package model

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"edgewise/core/data"
	"edgewise/core/graph"
)

// The limits of a model.
const (
	MaxNodes = 30_000
	MaxCells = 1 << 24 // in one table
)

// Model is a Bayesian network, a discrete Markov network or a Gaussian graphical model.
type Model struct {
	Nodes []Node
	// In an undirected model, discrete nodes have no table and the factors stand for them.
	// A continuous node has one line, on all its neighbours.
	Undirected bool
	Factors    []Factor
}

// Node is a variable with its distribution given its parents.
type Node struct {
	Variable
	Parents    []int     // the discrete ones, which pick a row; the last changes fastest
	Regressors []int     // the continuous ones
	Table      []float64 // of a discrete node, by row and then level
	Lines      []Line    // of a continuous node, by row
	Rows       []float64 // the rows of data behind each; nil if unknown
	Unoriented bool      // the direction of some edge here was an arbitrary choice
}

// Line is a linear regression.
type Line struct {
	Intercept, SD float64
	Slopes        []float64
}

// Factor is a table over some nodes, of which the last changes fastest.
type Factor struct {
	Nodes  []int
	Values []float64
}

// Expect is the line's mean, where value gives each regressor's.
func (l *Line) Expect(value func(j int) float64) float64 {
	mean := l.Intercept
	for j, slope := range l.Slopes {
		mean += slope * value(j)
	}
	return mean
}

// LogDensity is that of a residual.
func (l *Line) LogDensity(residual float64) float64 {
	z := residual / l.SD
	return -z*z/2 - math.Log(l.SD) - HalfLogTwoPi
}

// HalfLogTwoPi is the constant of the normal log density.
const HalfLogTwoPi = 0.9189385332046727

// Family lists a node's parents of both sorts.
func (n *Node) Family() []int { return slices.Concat(n.Parents, n.Regressors) }

// Names lists the nodes' names, in the model's order.
func (m *Model) Names() []string {
	names := make([]string, len(m.Nodes))
	for v := range m.Nodes {
		names[v] = m.Nodes[v].Name
	}
	return names
}

// NamesOf names some nodes.
func (m *Model) NamesOf(nodes []int) []string {
	names := make([]string, len(nodes))
	for i, v := range nodes {
		names[i] = m.Nodes[v].Name
	}
	return names
}

// Cells counts the configurations of some discrete nodes, in floating point so that it cannot overflow.
func (m *Model) Cells(nodes []int) float64 {
	cells := 1.0
	for _, v := range nodes {
		cells *= float64(len(m.Nodes[v].Levels))
	}
	return cells
}

// Configuration gives the levels of some nodes at a place in their table.
func (m *Model) Configuration(nodes []int, place int) []string {
	levels := make([]string, len(nodes))
	for i, v := range slices.Backward(nodes) {
		own := m.Nodes[v].Levels
		levels[i], place = own[place%len(own)], place/len(own)
	}
	return levels
}

// Place is where some nodes' levels lie in their table. The values are by node.
func (m *Model) Place(values []float64, nodes []int) (place int) {
	for _, v := range nodes {
		place = place*len(m.Nodes[v].Levels) + int(values[v])
	}
	return place
}

// Size gives the rows of a node's table, or refuses one that is too large.
func (m *Model) Size(v int) (rows int, err error) {
	n := &m.Nodes[v]
	count := m.Cells(n.Parents)
	if cells := count * float64(max(len(n.Levels), len(n.Regressors)+2)); cells > MaxCells {
		return 0, fmt.Errorf("the table of %s, with its %d discrete parents, would have %.3g cells, and the most is %d; give it fewer parents or levels",
			n.Name, len(n.Parents), cells, MaxCells)
	}
	return int(count), nil
}

// Parameters counts the numbers in the model's tables and lines.
func (m *Model) Parameters() (count int) {
	for _, n := range m.Nodes {
		count += len(n.Table) + len(n.Lines)*(len(n.Regressors)+2)
	}
	for _, f := range m.Factors {
		count += len(f.Values)
	}
	return count
}

// Kind names the family of the model.
func (m *Model) Kind() string {
	discrete := slices.ContainsFunc(m.Nodes, func(n Node) bool { return n.Discrete() })
	continuous := slices.ContainsFunc(m.Nodes, func(n Node) bool { return !n.Discrete() })
	switch {
	case m.Undirected && continuous:
		return "Gaussian graphical model"
	case m.Undirected:
		return "Markov network"
	case discrete && continuous:
		return "conditional Gaussian network"
	case continuous:
		return "Gaussian network"
	}
	return "discrete network"
}

// Graph is the model's graph, on its own numbers.
func (m *Model) Graph() *graph.Graph {
	g := graph.New(len(m.Nodes))
	add := map[bool]func(u, v int){false: g.AddArc, true: g.AddUndirected}[m.Undirected]
	for v := range m.Nodes {
		for _, u := range m.Nodes[v].Family() {
			add(u, v)
		}
	}
	for _, f := range m.Factors {
		for pair := range graph.Subsets(f.Nodes, 2) {
			add(pair[0], pair[1])
		}
	}
	return g
}

// Named is the graph on sorted names.
func (m *Model) Named() graph.Named {
	named := graph.Named{Nodes: slices.Sorted(slices.Values(m.Names()))}
	named.Edges, _ = graph.Named{Nodes: m.Names(), Edges: m.Graph().Edges()}.Over(named.Nodes) // the same names
	graph.SortEdges(named.Edges)
	return named
}

// Find returns the node that a user named.
func (m *Model) Find(name string) (int, error) { return data.Find(m.Names(), name, "node") }

// RowName says which row of a node's table is meant, as in "the row (yes, no) of X".
func (m *Model) RowName(v, row int) string {
	if n := &m.Nodes[v]; len(n.Parents) > 0 {
		return fmt.Sprintf("the row (%s) of %s", strings.Join(m.Configuration(n.Parents, row), ", "), n.Name)
	}
	return "the table of " + m.Nodes[v].Name
}
