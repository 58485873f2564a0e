package models

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"edgewise/core/model"
)

// parseBIF reads the Bayesian Interchange Format 0.15 (Cozman 1998).
func parseBIF(text []byte, d *draft) error {
	l := newLexer(text, "{}()[];|", "//")
	for !l.done() {
		switch l.blamed = l.start; {
		case l.accept("network"):
			l.skipBlock()
		case l.accept("variable"):
			readVariable(l, d, func() (stated string) {
				l.expect("[")
				stated = l.name()
				l.expect("]")
				return stated
			})
		case l.accept("probability"):
			readProbability(l, d, false)
		default:
			l.unexpected("network, variable or probability")
		}
	}
	return l.err
}

// readVariable reads NAME { type discrete …{ LEVELS }; }, where between reads the part that differs between BIF and DSC.
func readVariable(l *lexer, d *draft, between func() (stated string)) {
	name, stated := l.name(), ""
	var levels []string
	for l.expect("{"); l.until("}"); {
		if !l.accept("type") {
			l.skipStatement()
			continue
		}
		if _ = l.accept(":") || l.accept("="); !l.accept("discrete") {
			l.check(unsupported(name, l.token))
		}
		stated = between()
		l.expect("{")
		levels = l.names(nil, "}")
		l.accept(";")
	}
	l.check(d.declareDiscrete(name, levels, stated))
}

// readProbability reads ( NODE | PARENTS ) { ROWS }. In DSC, rows are numbered and a colon follows their labels.
func readProbability(l *lexer, d *draft, numbered bool) {
	l.expect("(")
	t, err := d.define(l.names(nil, ")"))
	l.check(err)
	var labels []string
	var numbers, fallback []float64
	start := l.blamed
	for l.expect("{"); l.until("}"); {
		switch l.blamed = l.start; {
		case l.accept("("):
			labels = l.names(labels, ")")
			row, err := t.rowOf(labels, numbered)
			l.check(err)
			l.accept(":")
			if numbers = l.numbers(numbers); l.err == nil {
				l.check(t.setRow(row, numbers))
			}
		case l.accept("default"):
			l.accept(":")
			fallback = l.numbers(nil)
		case l.accept("property"):
			l.skipStatement()
		case l.accept("function"):
			l.accept(":")
			l.check(unsupported(t.Name, "function ("+l.token+")"))
		case l.accept("table"):
			l.check(t.setAll(byRows(l.numbers(nil), len(t.Levels))))
		default:
			l.check(t.setAll(l.numbers(nil)))
		}
	}
	if l.err == nil {
		l.failAt(start, t.finish(fallback))
	}
}

// byRows reorders a BIF table, in which the node's own level changes slowest.
func byRows(numbers []float64, levels int) []float64 {
	reordered, rows := slices.Clone(numbers), len(numbers)/levels
	for cell := range rows * levels {
		reordered[cell] = numbers[cell%levels*rows+cell/levels]
	}
	return reordered
}

// heading is NODE | PARENTS.
func heading(m *model.Model, v int, separator string) string {
	return strings.TrimSuffix(m.Nodes[v].Name+" | "+strings.Join(m.NamesOf(m.Nodes[v].Parents), separator), " | ")
}

// writeProbabilities lists each table's rows with the first parent changing fastest, as bnlearn needs.
func writeProbabilities(text *bytes.Buffer, m *model.Model, alone string, label func(levels []string, positions []int) string) {
	for v, n := range m.Nodes {
		fmt.Fprintf(text, "probability ( %s ) {\n", heading(m, v, ", "))
		positions, levels := make([]int, len(n.Parents)), make([]string, len(n.Parents))
		for turn := range len(n.Table) / len(n.Levels) {
			row := 0
			for i, u := range n.Parents {
				own := m.Nodes[u].Levels
				positions[i], turn = turn%len(own), turn/len(own)
				levels[i], row = own[positions[i]], row*len(own)+positions[i]
			}
			if len(n.Parents) == 0 {
				text.WriteString(alone)
			} else {
				text.WriteString(label(levels, positions))
			}
			writeNumbers(text, n.Table[row*len(n.Levels):][:len(n.Levels)], ", ")
			text.WriteString(";\n")
		}
		text.WriteString("}\n")
	}
}

func writeBIF(text *bytes.Buffer, m *model.Model) {
	text.WriteString("network unknown {\n}\n")
	for _, n := range m.Nodes {
		fmt.Fprintf(text, "variable %s {\n  type discrete [ %d ] { %s };\n}\n", n.Name, len(n.Levels), strings.Join(n.Levels, ", "))
	}
	writeProbabilities(text, m, "  table ", func(levels []string, _ []int) string { return "  (" + strings.Join(levels, ", ") + ") " })
}
