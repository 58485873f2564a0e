package formats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"edgewise/core/boot"
	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/core/graph"
	"edgewise/core/measures"
)

// NodeTable gives each node's edges and component, and where they apply its centralities and how much graphs differ there.
func NodeTable(r *engine.Result) [][]string {
	g, rows := graph.New(len(r.Nodes), r.Network().Edges...), make([][]string, 1+len(r.Nodes))
	column := func(name string, value func(v int) float64) {
		rows[0] = append(rows[0], name)
		for v := range r.Nodes {
			rows[1+v] = append(rows[1+v], data.FormatNumber(value(v)))
		}
	}
	for at, name := range append([]string{"node"}, r.Nodes...) {
		rows[at] = []string{name}
	}
	if column("degree", func(v int) float64 { return float64(g.Degree(v)) }); r.Undirected() {
		for index, values := range r.Centrality(measures.Thorough) {
			if values != nil && measures.Centralities[index] != "degree" {
				column(measures.Centralities[index], func(v int) float64 { return values[v] })
			}
		}
	} else {
		column("parents", func(v int) float64 { return float64(len(g.Parents[v])) })
		column("children", func(v int) float64 { return float64(len(g.Children[v])) })
	}
	figures := make([]float64, len(r.Nodes))
	for number, component := range g.Components() {
		for _, v := range component {
			figures[v] = float64(number + 1)
		}
	}
	if column("component", func(v int) float64 { return figures[v] }); r.Weighted() {
		for _, at := range boot.Unrest(len(r.Nodes), r.Pairs) {
			figures[at.Node] = at.Edges
		}
		column("differing_edges", func(v int) float64 { return figures[v] })
	}
	return rows
}

const mostAdjacent = 5000

// WriteAdjacency writes the network as a matrix, with a row for each source. An edge is its weight, or else its strength; an undirected one is there both ways.
func WriteAdjacency(path string, r *engine.Result) error {
	if len(r.Nodes) > mostAdjacent {
		return fmt.Errorf("%s: a matrix can have %d nodes, and this network has %d; write its edges", path, mostAdjacent, len(r.Nodes))
	}
	rows := [][]string{append([]string{""}, r.Nodes...)}
	for _, name := range r.Nodes {
		rows = append(rows, append([]string{name}, slices.Repeat([]string{"0"}, len(r.Nodes))...))
	}
	for _, p := range r.Pairs {
		if cell := data.FormatNumber(cmp.Or(p.Weight, p.Strength, 1)); p.Significant(r.Threshold()) {
			if rows[1+p.From][1+p.To] = cell; !p.Directed {
				rows[1+p.To][1+p.From] = cell
			}
		}
	}
	return WriteTable(path, rows)
}

var errNoMatrix = errors.New("it is not an adjacency matrix")

// readAdjacency reads a table whose rows are named as its columns are, and in the same order.
func readAdjacency(ctx context.Context, path string, visit edgeVisitor) error {
	source, err := data.Open(ctx, path)
	if err != nil {
		return errNoMatrix
	}
	defer source.Close()
	grid, err := data.NewGrid(source, data.Options{Header: "1"})
	if err != nil || len(grid.Header) < 3 {
		return errNoMatrix
	}
	name := func(cell string) string { return data.Restore(data.Tidy(cell)) }
	for row := 1; ; row++ {
		cells, line, err := grid.Next()
		switch {
		case errors.Is(err, io.EOF) && row == len(grid.Header):
			return nil
		case row == 1 && (err != nil || name(cells[0]) != name(grid.Header[1])):
			return errNoMatrix
		case err != nil || row >= len(grid.Header) || name(cells[0]) != name(grid.Header[row]):
			return source.Blame(fmt.Errorf("row %d of the matrix does not match column %[1]d", row))
		}
		err = visit(name(cells[0]), "", false)
		for column, cell := range cells[1:] {
			if number, notNumber := strconv.ParseFloat(cmp.Or(strings.Replace(data.Tidy(cell), ",", ".", 1), "0"), 64); notNumber != nil || math.IsNaN(number) {
				err = cmp.Or(err, fmt.Errorf("%s is not a number", data.Quote(cell)))
			} else if number != 0 {
				err = cmp.Or(err, visit(name(cells[0]), name(grid.Header[column+1]), true))
			}
		}
		if err != nil {
			return source.Blame(fmt.Errorf("line %d: %w", line, err))
		}
	}
}
