package model

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/data"
	"edgewise/core/graph"
)

func repeated[T comparable](items []T) (item T, found bool) {
	seen := make(map[T]bool, len(items))
	for _, item := range items {
		if seen[item] {
			return item, true
		}
		seen[item] = true
	}
	return item, false
}

func finite(numbers ...float64) bool {
	return !slices.ContainsFunc(numbers, func(x float64) bool { return !(math.Abs(x) < 1e150) })
}

// Check refuses a variable that a file describes unsoundly.
func (x *Variable) Check() error {
	level, twice := repeated(x.Levels)
	rising := finite(x.Cuts...) && slices.IsSorted(x.Cuts)
	for i, knot := range x.Knots {
		rising = rising && finite(knot[:]...) && (i == 0 || knot[0] > x.Knots[i-1][0] && knot[1] > x.Knots[i-1][1])
	}
	switch {
	case x.Name == "":
		return errors.New("a node has no name")
	case x.Discrete() && (len(x.Levels) == 0 || len(x.Levels) > data.MaxLevels):
		return fmt.Errorf("%s has %d levels, and a node can have 1 to %d", x.Name, len(x.Levels), data.MaxLevels)
	case twice:
		return fmt.Errorf("%s has the level %s twice", x.Name, data.Quote(level))
	case !rising || x.Cuts != nil && len(x.Cuts) >= len(x.Levels):
		return fmt.Errorf("the cuts and knots of %s must rise, with a level for each bin", x.Name)
	}
	return nil
}

// Normalise makes a row of probabilities sum to 1. Unless they are weights, they may be off only by rounding to two decimals.
func Normalise(row []float64, weights bool) error {
	sum := floats.Sum(row)
	switch {
	case !finite(sum) || slices.Min(row) < 0:
		return errors.New("has a negative or infinite number")
	case sum < 1e-300 || !weights && math.Abs(sum-1) > min(0.005*float64(len(row)), 0.05)+1e-9:
		return fmt.Errorf("sums to %.6g, not 1", sum)
	case math.Abs(sum-1) > 1e-14: // so that a sound file comes back bit for bit
		for i := range row {
			row[i] /= sum
		}
	}
	return nil
}

// CheckParents refuses parents that a node cannot have.
func (m *Model) CheckParents(v int) error {
	n := &m.Nodes[v]
	if u, twice := repeated(append(n.Family(), v)); twice {
		return fmt.Errorf("%s is twice among %s and its parents", m.Nodes[u].Name, n.Name)
	}
	if n.Discrete() && n.Regressors != nil {
		return fmt.Errorf("%s is discrete, and so cannot have the continuous parent %s; --discretise lifts that", n.Name, m.Nodes[n.Regressors[0]].Name)
	}
	_, err := m.Size(v)
	return err
}

// Check refuses a model whose parts do not make a distribution. The nodes' own rows are the reader's to check.
func (m *Model) Check() error {
	if len(m.Nodes) == 0 || len(m.Nodes) > MaxNodes {
		return fmt.Errorf("it has %d nodes, and a model can have 1 to %d", len(m.Nodes), MaxNodes)
	}
	if m.Undirected {
		return m.checkUndirected()
	}
	var arcs []graph.Edge
	for v, n := range m.Nodes {
		if n.Table == nil && n.Lines == nil {
			return fmt.Errorf("%s has no table", n.Name)
		}
		for _, u := range n.Family() {
			if arcs = append(arcs, graph.Edge{From: u, To: v, Directed: true}); slices.Contains(m.Nodes[u].Parents, v) || slices.Contains(m.Nodes[u].Regressors, v) {
				return fmt.Errorf("the arcs form a cycle: %s -> %s -> %[1]s", n.Name, m.Nodes[u].Name)
			}
		}
	}
	if m.Factors != nil {
		return errors.New("only an undirected model has factors")
	}
	return graph.Named{Nodes: m.Names(), Edges: arcs}.CheckAcyclic()
}

func (m *Model) checkUndirected() error {
	for v, n := range m.Nodes {
		if n.Discrete() != m.Nodes[0].Discrete() || n.Table != nil || n.Parents != nil || !n.Discrete() && len(n.Lines) != 1 {
			return fmt.Errorf("%s does not fit an undirected model, whose nodes are all discrete with no table, or all continuous with one line", n.Name)
		}
		for j, u := range n.Regressors {
			if other := m.Nodes[u]; !slices.Contains(other.Regressors, v) || len(other.Lines) != 1 || !agree(n.Lines[0], j, other.Lines[0], slices.Index(other.Regressors, v)) {
				return fmt.Errorf("the lines of %s and %s give different partial correlations", n.Name, other.Name)
			}
		}
	}
	for at, f := range m.Factors {
		_, twice := repeated(f.Nodes)
		if twice || len(f.Nodes) == 0 || len(f.Values) == 0 || m.Cells(f.Nodes) != float64(len(f.Values)) || !finite(f.Values...) || slices.Min(f.Values) < 0 {
			return fmt.Errorf("factor %d needs different discrete nodes, and a number of 0 or more for each of their configurations", at+1)
		}
	}
	return nil
}

// agree compares the partial correlation, slope × the other's sd / one's own, as two lines give it.
func agree(a Line, i int, b Line, j int) bool {
	return math.Abs(a.Slopes[i]*b.SD/a.SD-b.Slopes[j]*a.SD/b.SD) < 1e-3
}

// Check refuses a line that is not on so many regressors, or has no spread.
func (l *Line) Check(regressors int) error {
	if len(l.Slopes) != regressors || !finite(l.Slopes...) || !finite(l.Intercept, l.SD, 1/l.SD) || l.SD < 0 {
		return fmt.Errorf("needs an intercept, %s and a positive sd", data.Count(regressors, "slope"))
	}
	return nil
}
