package infer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/model"
)

// Field is a discrete Markov network's junction tree, for factors whose values may change.
type Field struct {
	*tree
	factors []factor
}

// NewField plans the tree of some factors, given each variable's levels.
func NewField(levels func(v int) int, factors []model.Factor) *Field {
	f, sets := new(Field), [][]int{}
	for _, given := range factors {
		f.factors, sets = append(f.factors, dense(given.Nodes, levels, given.Values, 0)), append(sets, given.Nodes)
	}
	f.tree = newTree(levels, sets, nil)
	return f
}

// Cells is the size of the tree, which one propagation's time follows.
func (f *Field) Cells() float64 { return f.cells }

// LogTotal is the log of the normalising constant.
func (f *Field) LogTotal(ctx context.Context) (float64, error) {
	for i, own := range f.factors {
		if f.factors[i].least = leastPositive(own.values); floats.Max(own.values) > 1e10 {
			return f.collect(ctx, f.factors, logSums)
		}
	}
	return f.collect(ctx, f.factors, plainSums)
}

// Margin is the distribution of one factor's nodes, under the values as they are now.
func (f *Field) Margin(ctx context.Context, index int) ([]float64, error) {
	scope := f.factors[index].scope
	if _, err := f.LogTotal(ctx); err != nil {
		return nil, err
	}
	err := f.distribute(ctx, f.home(scope))
	return f.marginal(nil, scope), err
}

// direct eliminates the nodes of an undirected model. Each then has as parents its neighbours at that time.
func direct(ctx context.Context, m *model.Model) (*model.Model, error) {
	directed := &model.Model{Nodes: make([]model.Node, len(m.Nodes))}
	for v, n := range m.Nodes {
		directed.Nodes[v].Variable = n.Variable
	}
	if m.Nodes[0].Discrete() {
		return directed, directTables(ctx, m, directed.Nodes)
	}
	return directed, directLines(m, directed.Nodes)
}

func directTables(ctx context.Context, m *model.Model, nodes []model.Node) error {
	factors := slices.Clone(m.Factors)
	for v, n := range nodes { // so that a node in no factor is in the tree too
		factors = append(factors, model.Factor{Nodes: []int{v}, Values: slices.Repeat([]float64{1}, len(n.Levels))})
	}
	field := NewField(func(v int) int { return len(nodes[v].Levels) }, factors)
	if checkCells(2*field.cells) != nil {
		return fmt.Errorf("this Markov network is too dense to query: its junction tree has %.3g cells", field.cells)
	}
	if total, err := field.LogTotal(ctx); err != nil {
		return err
	} else if !(total > impossible) {
		return errors.New("the factors give every configuration a weight of 0")
	}
	for _, c := range field.cliques {
		n := &nodes[c.scope[0]]
		n.Parents, n.Table = c.scope[1:], make([]float64, 0, len(c.table))
		for row := range c.message {
			for level := range n.Levels {
				n.Table = append(n.Table, c.table[level*len(c.message)+row])
			}
			if own := n.Table[row*len(n.Levels):]; model.Normalise(own, true) != nil { // the row cannot occur
				copy(own, slices.Repeat([]float64{1 / float64(len(own))}, len(own)))
			}
		}
	}
	return nil
}

func directLines(m *model.Model, nodes []model.Node) error {
	var sets [][]int
	for v, n := range m.Nodes {
		sets = append(sets, []int{v})
		for _, u := range n.Regressors {
			sets = append(sets, []int{u, v})
		}
	}
	g := newPattern(sets).newNormal()
	for v, n := range m.Nodes {
		line, i := n.Lines[0], g.turn[v]
		precision := 1 / (line.SD * line.SD)
		g.diagonal[i], g.vector[i] = precision, precision*line.Intercept
		for j, u := range n.Regressors {
			*g.at(i, g.turn[u]) -= precision * line.Slopes[j] / 2 // and the other half from u's line
		}
	}
	if _, err := g.factorise(); err != nil {
		return errors.New("the nodes' lines do not make one normal distribution")
	}
	for i, v := range g.variables {
		nodes[v].Lines = []model.Line{{Intercept: g.vector[i], SD: 1 / math.Sqrt(g.diagonal[i]), Slopes: g.off[i]}}
		for _, j := range g.later[i] {
			nodes[v].Regressors = append(nodes[v].Regressors, g.variables[j])
		}
	}
	return nil
}
