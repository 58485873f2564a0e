// Package infer answers questions of fitted models, exactly or by sampling.
package infer

import (
	"context"
	"math"
	"slices"
	"sync"

	"edgewise/core/graph"
	"edgewise/core/model"
)

// Network is a model made ready for questions. An undirected one is held as a
// directed one with the same distribution. Goroutines may share it.
type Network struct {
	*model.Model
	Source *model.Model // as it was given

	dag   *graph.Graph
	order []int     // parents first
	least []float64 // each table's least positive entry

	logTables func() [][]float64
	dice      func() []dice
}

// Compile readies a model that has passed its checks.
func Compile(ctx context.Context, m *model.Model) (*Network, error) {
	if !m.Undirected {
		return NewNetwork(m), nil
	}
	directed, err := direct(ctx, m)
	if err != nil {
		return nil, err
	}
	n := NewNetwork(directed)
	n.Source = m
	return n, nil
}

// NewNetwork readies a directed model.
func NewNetwork(m *model.Model) *Network {
	n := &Network{Model: m, Source: m, dag: m.Graph(), least: make([]float64, len(m.Nodes))}
	n.order, _ = n.dag.Order()
	for v := range m.Nodes {
		n.least[v] = leastPositive(m.Nodes[v].Table)
	}
	n.logTables = sync.OnceValue(func() [][]float64 {
		return eachTable(n.tables(), func(_ int, t []float64) []float64 { return logsOf(t) })
	})
	n.dice = sync.OnceValue(func() []dice { return eachTable(n.tables(), n.newDice) })
	return n
}

func (n *Network) tables() [][]float64 {
	tables := make([][]float64, len(n.Nodes))
	for v := range tables {
		tables[v] = n.Nodes[v].Table
	}
	return tables
}

func eachTable[T any](tables [][]float64, convert func(v int, table []float64) T) []T {
	converted := make([]T, len(tables))
	for v, table := range tables {
		if table != nil {
			converted[v] = convert(v, table)
		}
	}
	return converted
}

func (n *Network) levels(v int) int { return len(n.Nodes[v].Levels) }

func leastPositive(values []float64) float64 {
	least := 1.0
	for _, x := range values {
		if x < least && x > 0 {
			least = x
		}
	}
	return least
}

func logsOf(values []float64) []float64 {
	logs := make([]float64, len(values))
	for i, x := range values {
		logs[i] = math.Log(x)
	}
	return logs
}

var impossible = math.Inf(-1)

// evidence is what is known of the nodes.
type evidence struct {
	values []float64 // a level's position or a number; NaN if unknown
	forced map[int]float64
	soft   map[int][]float64 // likelihoods
}

func (e *evidence) knows(v int) bool { return !math.IsNaN(e.values[v]) }

func (e *evidence) forces(v int) bool {
	_, forced := e.forced[v]
	return forced
}

// observed lists the nodes whose evidence has a probability.
func (e *evidence) observed() (nodes []int) {
	for v := range e.values {
		if e.knows(v) && !e.forces(v) || e.soft[v] != nil {
			nodes = append(nodes, v)
		}
	}
	return nodes
}

// ancestors lists some nodes and theirs, parents first. All others are barren, and sum to 1.
// A node set by force has no distribution, and is left out.
func (n *Network) ancestors(e *evidence, from ...[]int) []int {
	marked := graph.NewBits(len(n.Nodes))
	for stack := slices.Concat(from...); len(stack) > 0; {
		v := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !marked.Has(v) && !e.forces(v) {
			marked.Add(v)
			stack = append(stack, n.dag.Parents[v]...)
		}
	}
	return slices.DeleteFunc(slices.Clone(n.order), func(v int) bool { return !marked.Has(v) })
}
