package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/data"
	"edgewise/core/graph"
	"edgewise/core/infer"
	"edgewise/core/model"
	"edgewise/core/prepare"
	"edgewise/core/stats"
)

// Prediction is a node's posterior in each row of a table.
type Prediction struct {
	Target     *model.Variable
	Identifier *data.Column // the table's first; nil if it has none
	Posteriors []infer.Posterior
	Judged     int     // the rows that have a value of their own
	Loss       float64 // in those, the share predicted wrongly, or the root mean square error
	Notices    []string

	means []float64 // by row, the subject's, if the target is centred
}

// inUnits takes a continuous prediction for a row to the data's units.
func (p *Prediction) inUnits(row int, value float64) float64 {
	if p.means == nil {
		return p.Target.InUnits(value)
	}
	return p.Target.Shift(p.Target.InUnits(value), p.means[row])
}

func (p *Prediction) format(row int, value float64) string {
	if p.Target.Discrete() {
		return p.Target.Format(value)
	} else if value = p.inUnits(row, value); math.IsNaN(value) { // the subject has no mean
		return ""
	}
	return strconv.FormatFloat(value, 'g', 10, 64)
}

// Best is the likeliest level in a row, or the mean.
func (p *Prediction) Best(row int) float64 {
	if p.Target.Discrete() {
		return float64(floats.MaxIdx(p.Posteriors[row].Probabilities))
	}
	return p.Posteriors[row].Mean
}

// Table lays out the first so many rows, by identifier or numbered from 1. A continuous prediction has its 95% interval, in the data's units.
func (p *Prediction) Table(count int, probability func(float64) string) [][]string {
	const normalPoint = 1.959964
	header := []string{"row", p.Target.Name}
	if p.Identifier != nil {
		header[0] = p.Identifier.Name
	}
	for _, level := range p.Target.Levels {
		header = append(header, "P("+level+")")
	}
	if !p.Target.Discrete() {
		header = append(header, "low", "high")
	}
	rows := [][]string{header}
	for row, posterior := range p.Posteriors[:min(count, len(p.Posteriors))] {
		cells := append(make([]string, 0, len(header)), strconv.Itoa(row+1), p.format(row, p.Best(row)))
		if p.Identifier != nil {
			cells[0] = p.Identifier.Cell(row)
		}
		for _, x := range posterior.Probabilities {
			cells = append(cells, probability(x))
		}
		if !p.Target.Discrete() {
			cells = append(cells, p.format(row, posterior.Mean-normalPoint*posterior.SD), p.format(row, posterior.Mean+normalPoint*posterior.SD))
		}
		rows = append(rows, cells)
	}
	return rows
}

// Predict reads a table against a model. With no target named, it predicts the one node that has no column.
func (d *Dataset) Predict(ctx context.Context, n *infer.Network, s Settings) (*Prediction, error) {
	options := readingOptions(s)
	for _, node := range n.Nodes {
		options.Exact = append(options.Exact, node.Levels...)
	}
	table, err := data.Read(ctx, d.Path, options)
	if err != nil {
		return nil, err
	}
	panel, err := readPanel(n.Model, table, d.WithRoles(s))
	if err != nil {
		return nil, err
	}
	cells, means, absent, err := readAgainst(n, table, panel)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", table.Name, err)
	}
	targets := s.List("target")
	if targets == nil && len(absent) == 1 {
		targets = absent
	}
	if len(targets) != 1 {
		return nil, Usagef("name one node to predict, with --target")
	}
	v, err := n.Find(targets[0])
	if err != nil {
		return nil, Usagef("--target: %w", err)
	}
	p := &Prediction{Target: &n.Nodes[v].Variable, Notices: slices.Clone(table.Notices), means: means[v]}
	if p.Target.Centred && p.means == nil && !p.Target.Discrete() {
		p.Notices = append(p.Notices, "without a column of "+p.Target.Name+", the predictions are departures from each subject's mean")
	}
	if absent = slices.DeleteFunc(absent, func(name string) bool { return name == p.Target.Name }); len(absent) == len(n.Nodes)-1 && len(absent) > 0 {
		return nil, fmt.Errorf("%s has no column to predict from; the model's nodes are %s", table.Name, data.List(n.Names()))
	} else if len(absent) > 0 {
		p.Notices = append(p.Notices, "these nodes have no column, and count as unknown: "+data.List(absent))
	}
	if at := slices.IndexFunc(table.Columns, func(c *data.Column) bool { return c.Kind == data.Identifier && !slices.Contains(n.Names(), c.Name) }); at >= 0 {
		p.Identifier = table.Columns[at]
	}
	p.Posteriors, err = n.Predict(ctx, cells, v)
	if row, is := errors.AsType[infer.ImpossibleRowError](err); is {
		return nil, fmt.Errorf("%s: the model gives the values of %s no chance together; correct that row, or empty a cell of it", table.Name, table.Place(row.Row))
	} else if err != nil {
		return nil, err
	}
	for row := range p.Posteriors {
		if miss := p.Best(row) - cells.Cell(v, int32(row)); p.Target.Discrete() && !math.IsNaN(miss) {
			p.Judged, p.Loss = p.Judged+1, p.Loss+min(math.Abs(miss), 1)
		} else if !math.IsNaN(miss) {
			miss = p.inUnits(row, p.Best(row)) - p.inUnits(row, cells.Cell(v, int32(row)))
			p.Judged, p.Loss = p.Judged+1, p.Loss+miss*miss
		}
	}
	if p.Loss /= float64(max(p.Judged, 1)); !p.Target.Discrete() {
		p.Loss = math.Sqrt(p.Loss)
	}
	return p, nil
}

// readAgainst gives each node the column of its name, or of its variable at an earlier row, and lists those that have none.
func readAgainst(n *infer.Network, table *data.Table, panel panel) (cells *stats.Data, means [][]float64, absent []string, err error) {
	cells, means = n.NewTable(table.Rows), make([][]float64, len(n.Nodes))
	exact, folded := map[string]*data.Column{}, map[string]*data.Column{}
	for _, c := range table.Columns {
		if exact[c.Name] = c; !slices.ContainsFunc(n.Nodes, func(node model.Node) bool { return node.Name == c.Name }) {
			folded[data.Fold(c.Name)] = c
		}
	}
	for v := range n.Nodes {
		x := &n.Nodes[v].Variable
		c, lag := cmp.Or(exact[x.Name], folded[data.Fold(x.Name)]), 0
		if variable, steps := graph.SplitLag(x.Name); c == nil && panel.earlier != nil {
			c, lag = cmp.Or(exact[variable], folded[data.Fold(variable)]), steps
		}
		if c == nil {
			absent = append(absent, x.Name)
		} else if c.Doubt != "" {
			return nil, nil, nil, fmt.Errorf("column %s: %s", c.Name, c.Doubt)
		} else if row := prepare.MissingCode(c.Values); row >= 0 {
			return nil, nil, nil, fmt.Errorf("%s, column %s: %s lies far from all else, like a code for a missing value; if it is one, use --na %[3]s", table.Place(row), c.Name, c.Cell(row))
		}
		known := map[string]float64{}
		means[v] = panel.means(x, c)
		for row := range table.Rows {
			source := panel.back(row, lag)
			value, err := readCell(x, c, source, means[v], known)
			if err != nil {
				return nil, nil, nil, fmt.Errorf("%s, column %s: %w", table.Place(source), c.Name, err)
			}
			cells.Set(v, int32(row), value)
		}
	}
	return cells, means, absent, nil
}

func readCell(x *model.Variable, c *data.Column, row int, means []float64, known map[string]float64) (value float64, err error) {
	centred := func(number float64) (float64, error) {
		if means != nil {
			number = x.Shift(number, -means[row])
		}
		return x.Value(number)
	}
	switch numeric := !x.Discrete() || x.Cuts != nil; {
	case c == nil || row < 0:
		return math.NaN(), nil
	case numeric && c.Values != nil && !math.IsNaN(c.Values[row]):
		return centred(c.Values[row])
	case numeric && c.Numbers != nil && !c.IsMissing(row):
		return centred(c.Numbers[c.Codes[row]])
	}
	text := c.Cell(row)
	value, seen := known[text]
	switch level := slices.Index(x.Levels, model.MissingLevel); {
	case seen:
		return value, nil
	case !data.UsuallyMissing(text) || text != "" && slices.Contains(x.Levels, text):
		value, err = x.Parse(data.Restore(text))
	case level >= 0:
		value = float64(level)
	default:
		value = math.NaN()
	}
	known[text] = value
	return value, err
}
