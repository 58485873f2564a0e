package models

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/BurntSushi/toml"

	"edgewise/core/model"
)

// version is that of our own format's layout.
const version = 1

var ourMark = regexp.MustCompile(`(?m)^\W*model_format\W*=`)

// IsTOML reports whether the start of a TOML file is that of a model, and not of a session.
func IsTOML(start []byte) bool { return ourMark.Match(start) }

type modelRecord struct {
	Version    int `toml:"model_format"`
	Undirected bool
	Node       []nodeRecord
	Factor     []struct {
		Nodes  []string
		Values []float64
	}
}

type nodeRecord struct {
	Name                     string
	Levels, Parents          []string
	Cuts                     []float64
	Log, Centred, Unoriented bool
	Knots                    [][2]float64
	Rows                     []struct {
		Given         []string
		P, Slopes     []float64
		Intercept, SD float64
		N             *float64
	}
}

func parseTOML(text []byte, d *draft) error {
	var record modelRecord
	meta, err := toml.Decode(string(text), &record)
	switch {
	case record.Version > version:
		return errors.New("it is in a newer format than this edgewise knows; upgrade edgewise")
	case err != nil:
		return err
	case record.Version < 1:
		return fmt.Errorf("it is not an edgewise model, which starts with model_format = %d", version)
	case len(meta.Undecoded()) > 0:
		return fmt.Errorf("the key %s is unknown", meta.Undecoded()[0])
	}
	d.Undirected = record.Undirected
	for _, n := range record.Node {
		if err := d.declare(model.Variable{Name: n.Name, Levels: n.Levels, Cuts: n.Cuts, Log: n.Log, Centred: n.Centred, Knots: n.Knots}); err != nil {
			return err
		}
	}
	for _, n := range record.Node {
		if d.Undirected && n.Levels != nil && n.Rows == nil && n.Parents == nil {
			continue
		}
		if err := n.define(d); err != nil {
			return err
		}
	}
	for _, f := range record.Factor {
		nodes, err := d.find(f.Nodes...)
		if d.Factors = append(d.Factors, model.Factor{Nodes: nodes, Values: f.Values}); err != nil {
			return err
		}
	}
	return nil
}

func (n nodeRecord) define(d *draft) error {
	t, err := d.define(append([]string{n.Name}, n.Parents...))
	if err != nil {
		return err
	}
	t.Unoriented = n.Unoriented
	for _, given := range n.Rows {
		row, err := t.rowOf(given.Given, false)
		if err == nil && t.Discrete() {
			err = t.setRow(row, given.P)
		} else if err == nil {
			t.Lines[row] = model.Line{Intercept: given.Intercept, SD: given.SD, Slopes: append([]float64{}, given.Slopes...)}
			if err = t.Lines[row].Check(len(t.Regressors)); err != nil {
				err = fmt.Errorf("%s %w", d.RowName(t.v, row), err)
			}
			err = cmp.Or(err, t.claim(row))
		}
		if err != nil {
			return err
		}
		if given.N != nil && *given.N >= 0 && !math.IsInf(*given.N, 0) {
			if t.Rows == nil {
				t.Rows = make([]float64, len(t.filled))
			}
			t.Rows[row] = *given.N
		}
	}
	return t.finish(nil)
}

// tomlWriter writes a line for each row, where the encoder would write a table.
type tomlWriter struct {
	*bytes.Buffer
	quoted map[string][]byte
}

func (w tomlWriter) text(text string) {
	if w.quoted[text] == nil {
		w.quoted[text], _ = toml.Marshal(text) // any string can be written
	}
	w.Write(w.quoted[text])
}

func (w tomlWriter) texts(before string, texts []string, after string) {
	if len(texts) == 0 {
		return
	}
	for i, text := range texts {
		w.WriteString(map[bool]string{true: before + " = [", false: ", "}[i == 0])
		w.text(text)
	}
	w.WriteString("]" + after)
}

func (w tomlWriter) numbers(before string, numbers []float64, after string) {
	w.WriteString(before)
	writeNumbers(w.Buffer, numbers, ", ")
	w.WriteString(after)
}

func writeTOML(text *bytes.Buffer, m *model.Model) {
	w := tomlWriter{text, map[string][]byte{}}
	fmt.Fprintf(text, "# A %s, for `edgewise query`.\nmodel_format = %d\n", m.Kind(), version)
	if m.Undirected {
		w.WriteString("undirected = true\n")
	}
	for _, n := range m.Nodes {
		w.variable(n.Variable)
		if w.texts("parents", m.NamesOf(n.Family()), "\n"); n.Unoriented {
			w.WriteString("unoriented = true\n")
		}
		if n.Table != nil || n.Lines != nil {
			w.rows(m, n)
		}
	}
	for _, f := range m.Factors {
		w.texts("\n[[factor]]\nnodes", m.NamesOf(f.Nodes), "\nvalues = [\n")
		for row := range slices.Chunk(f.Values, len(m.Nodes[f.Nodes[len(f.Nodes)-1]].Levels)) {
			w.numbers("  ", row, ",\n")
		}
		w.WriteString("]\n")
	}
}

func (w tomlWriter) variable(x model.Variable) {
	w.WriteString("\n[[node]]\nname = ")
	w.text(x.Name)
	w.WriteString("\n")
	if w.texts("levels", x.Levels, "\n"); x.Log {
		w.WriteString("log = true\n")
	}
	if x.Centred {
		w.WriteString("centred = true\n")
	}
	if x.Knots != nil {
		w.WriteString("knots = [")
		for _, knot := range x.Knots {
			w.numbers("[", knot[:], "],")
		}
		w.WriteString("]\n")
	}
	if x.Cuts != nil {
		w.numbers("cuts = [", x.Cuts, "]\n")
	}
}

func (w tomlWriter) rows(m *model.Model, n model.Node) {
	w.WriteString("rows = [\n")
	for row := range int(m.Cells(n.Parents)) {
		w.WriteString("  { ")
		if w.texts("given", m.Configuration(n.Parents, row), ", "); n.Discrete() {
			w.numbers("p = [", n.Table[row*len(n.Levels):][:len(n.Levels)], "]")
		} else {
			w.numbers("intercept = ", []float64{n.Lines[row].Intercept}, "")
			w.numbers(", slopes = [", n.Lines[row].Slopes, "]")
			w.numbers(", sd = ", []float64{n.Lines[row].SD}, "")
		}
		if n.Rows != nil {
			w.numbers(", n = ", n.Rows[row:row+1], "")
		}
		w.WriteString(" },\n")
	}
	w.WriteString("]\n")
}
