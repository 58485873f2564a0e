package engine

import (
	"fmt"
	"math"
	"slices"

	"edgewise/core/data"
	"edgewise/core/graph"
	"edgewise/core/model"
	"edgewise/core/prepare"
)

// panel reads a table as a model of subjects or of a time series needs it.
type panel struct {
	earlier  []int32 // by row, the one a step before, or −1; nil without times
	subjects []int32
}

func readPanel(m *model.Model, table *data.Table, s Settings) (p panel, err error) {
	has := func(name string) bool {
		return slices.ContainsFunc(table.Columns, func(c *data.Column) bool { return data.Fold(c.Name) == data.Fold(name) })
	}
	for _, node := range m.Nodes {
		if _, lag := graph.SplitLag(node.Name); lag > 0 && !has(node.Name) && !s.Has("time") {
			return p, Usagef("this model forecasts from the past, as in %s; name the table's columns with --time and --subject", node.Name)
		} else if node.Centred && !s.Has("subject") {
			return p, Usagef("this model takes each subject's mean from %s; name the table's column with --subject", node.Name)
		}
	}
	if p.earlier, p.subjects, err = prepare.Panel(table, s.Text("time"), s.Text("subject")); err != nil {
		return p, fmt.Errorf("%s: %w", table.Name, err)
	}
	return p, nil
}

// back finds the row so many steps before another, or −1.
func (p panel) back(row, lag int) int {
	for ; lag > 0 && row >= 0; lag-- {
		row = int(p.earlier[row])
	}
	return row
}

// means gives, by row, the mean that its subject has in a centred variable: of the logarithms, if it takes them.
func (p panel) means(x *model.Variable, c *data.Column) []float64 {
	if !x.Centred || c == nil {
		return nil
	}
	numbers, _ := c.As(data.Continuous) // only levels can be too many
	values := slices.Clone(numbers.Values)
	for row := 0; x.Log && row < len(values); row++ {
		values[row] = math.Log(values[row])
	}
	return prepare.SubjectMeans(values, p.subjects, nil)
}
