package models

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"edgewise/core/data"
	"edgewise/core/limits"
	"edgewise/core/model"
)

// draft is a model being read.
type draft struct {
	model.Model
	ids   map[string]int
	cells float64
}

func (d *draft) declare(x model.Variable) error {
	if _, twice := d.ids[x.Name]; twice {
		return fmt.Errorf("the node %s is declared twice", x.Name)
	}
	if len(d.Nodes) == model.MaxNodes {
		return fmt.Errorf("a model can have at most %d nodes", model.MaxNodes)
	}
	if !utf8.ValidString(x.Name + strings.Join(x.Levels, "")) {
		return fmt.Errorf("the name or a level of %s is not UTF-8 text; save the file as UTF-8", data.Quote(x.Name))
	}
	d.ids[x.Name], d.Nodes = len(d.Nodes), append(d.Nodes, model.Node{Variable: x})
	return x.Check()
}

// declareDiscrete also checks the number of levels, where the file states one.
func (d *draft) declareDiscrete(name string, levels []string, stated string) error {
	if count, err := strconv.Atoi(stated); err == nil && count != len(levels) {
		return fmt.Errorf("%s is said to have %d levels, and lists %d", name, count, len(levels))
	}
	return d.declare(model.Variable{Name: name, Levels: append([]string{}, levels...)})
}

func (d *draft) find(names ...string) ([]int, error) {
	nodes := make([]int, len(names))
	for i, name := range names {
		var known bool
		if nodes[i], known = d.ids[name]; !known {
			return nil, fmt.Errorf("no node %s is declared", data.Quote(name))
		}
	}
	return nodes, nil
}

func unsupported(name, kind string) error {
	return fmt.Errorf("%s is a %s node, which is not supported: only discrete chance nodes with full tables are", data.Quote(name), kind)
}

// table is a node's rows being read.
type table struct {
	*draft
	*model.Node
	v       int
	filled  []bool
	weights bool // rows need not sum to 1
}

// define sizes the table of a node, which the list names first, given the others.
func (d *draft) define(names []string) (*table, error) {
	nodes, err := d.find(names...)
	if err != nil || len(nodes) == 0 {
		return nil, fmt.Errorf("a table needs declared nodes: %w", cmp.Or(err, errors.New("it names none")))
	}
	t := &table{draft: d, Node: &d.Nodes[nodes[0]], v: nodes[0]}
	if t.Table != nil || t.Lines != nil {
		return nil, fmt.Errorf("%s has two tables", t.Name)
	}
	for _, u := range nodes[1:] {
		if d.Nodes[u].Discrete() {
			t.Parents = append(t.Parents, u)
		} else {
			t.Regressors = append(t.Regressors, u)
		}
	}
	if err := d.CheckParents(t.v); err != nil {
		return nil, err
	}
	rows := int(d.Cells(t.Parents))
	d.cells += float64(rows * max(len(t.Levels), 6))
	if err := limits.Check(24*d.cells, "the model", "its tables are too large"); err != nil {
		return nil, err
	}
	if t.filled = make([]bool, rows); t.Discrete() {
		t.Table = make([]float64, rows*len(t.Levels))
	} else {
		t.Lines = make([]model.Line, rows)
	}
	return t, nil
}

// rowOf finds a row by its parents' levels or, where the format numbers them, their positions.
func (t *table) rowOf(labels []string, numbered bool) (row int, err error) {
	if len(labels) != len(t.Parents) {
		return 0, fmt.Errorf("a row of %s names %d levels, for %d parents", t.Name, len(labels), len(t.Parents))
	}
	for i, label := range labels {
		parent := &t.Nodes[t.Parents[i]]
		level := slices.Index(parent.Levels, label)
		if numbered {
			if position, err := strconv.Atoi(label); err == nil {
				level = position
			}
		}
		if level < 0 || level >= len(parent.Levels) {
			return 0, fmt.Errorf("%s, a parent of %s, has no level %s", parent.Name, t.Name, data.Quote(label))
		}
		row = row*len(parent.Levels) + level
	}
	return row, nil
}

// claim marks a row as read.
func (t *table) claim(row int) error {
	if t.filled[row] {
		return fmt.Errorf("%s is given twice", t.RowName(t.v, row))
	}
	t.filled[row] = true
	return nil
}

func (t *table) setRow(row int, numbers []float64) error {
	if len(numbers) != len(t.Levels) {
		return fmt.Errorf("%s has %d numbers, for %d levels", t.RowName(t.v, row), len(numbers), len(t.Levels))
	}
	own := t.Table[row*len(numbers):][:len(numbers)]
	copy(own, numbers)
	if err := model.Normalise(own, t.weights); err != nil {
		return fmt.Errorf("%s %w", t.RowName(t.v, row), err)
	}
	return t.claim(row)
}

// setAll takes the rows in order.
func (t *table) setAll(numbers []float64) error {
	if len(numbers) != len(t.Table) {
		return fmt.Errorf("the table of %s has %d numbers, and needs %d", t.Name, len(numbers), len(t.Table))
	}
	for row := range t.filled {
		if err := t.setRow(row, numbers[row*len(t.Levels):][:len(t.Levels)]); err != nil {
			return err
		}
	}
	return nil
}

// finish gives the rows left a default, if there is one.
func (t *table) finish(fallback []float64) error {
	for row, filled := range t.filled {
		if !filled && fallback == nil {
			return fmt.Errorf("%s is missing", t.RowName(t.v, row))
		} else if !filled {
			if err := t.setRow(row, fallback); err != nil {
				return err
			}
		}
	}
	return nil
}
