package models

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"edgewise/core/model"
)

// parseHugin reads Hugin's NET language: a plain network, or one class without instances.
func parseHugin(text []byte, d *draft) error {
	l := newLexer(text, "{}();|=", "%")
	for inClass := false; !l.done(); {
		switch l.blamed = l.start; {
		case l.accept("net"):
			l.skipBlock()
		case !inClass && l.accept("class"):
			l.name()
			l.expect("{")
			inClass = true
		case l.accept("discrete"), inClass && l.accept("}"):
		case l.accept("node"):
			readHuginNode(l, d)
		case l.accept("potential"):
			readPotential(l, d)
		case slices.ContainsFunc([]string{"continuous", "decision", "utility", "function", "instance", "temporal"}, l.at):
			kind := l.next()
			l.accept("node")
			l.check(unsupported(l.token, kind))
		case inClass:
			l.skipStatement()
		default:
			l.unexpected("net, node or potential")
		}
	}
	return l.err
}

func readHuginNode(l *lexer, d *draft) {
	name := l.name()
	var levels, values []string
	for l.expect("{"); l.until("}"); l.skipStatement() {
		if l.accept("states") {
			l.expect("=", "(")
			levels = l.names(nil, ")")
		} else if l.accept("state_values") {
			l.expect("=", "(")
			values = l.names(nil, ")")
		}
	}
	for i, level := range levels { // numbered and interval nodes may have no labels
		switch {
		case level != "":
		case len(values) == len(levels):
			levels[i] = values[i]
		case len(values) == len(levels)+1:
			levels[i] = values[i] + ".." + values[i+1]
		default:
			levels[i] = strconv.Itoa(i)
		}
	}
	l.check(d.declareDiscrete(name, levels, ""))
}

func readPotential(l *lexer, d *draft) {
	l.expect("(")
	t, err := d.define(l.names(nil, ")"))
	l.check(err)
	expression := false
	for l.expect("{"); l.until("}"); {
		switch {
		case l.accept("data"):
			l.expect("=")
			t.weights = true
			l.check(t.setAll(l.numbers(nil)))
		case l.accept("experience"):
			l.expect("=")
			if counts := l.numbers(nil); len(counts) == len(t.filled) && slices.Min(counts) >= 0 && slices.Max(counts) < 1e150 {
				t.Rows = counts
			}
		default:
			expression = expression || l.at("model_data")
			l.skipStatement()
		}
	}
	if l.err == nil && expression && !t.filled[0] {
		l.check(unsupported(t.Name, "formula"))
	} else if l.err == nil {
		l.check(t.finish(nil))
	}
}

func writeHugin(text *bytes.Buffer, m *model.Model) {
	text.WriteString("net\n{\n}\n")
	for _, n := range m.Nodes {
		fmt.Fprintf(text, "node %s\n{\n  states = ( \"%s\" );\n}\n", n.Name, strings.Join(n.Levels, `" "`))
	}
	var nest func(numbers []float64, parents []int)
	nest = func(numbers []float64, parents []int) {
		if text.WriteByte('('); len(parents) == 0 {
			writeNumbers(text, numbers, " ")
		} else {
			for part := range slices.Chunk(numbers, len(numbers)/len(m.Nodes[parents[0]].Levels)) {
				nest(part, parents[1:])
			}
		}
		text.WriteByte(')')
	}
	for v, n := range m.Nodes {
		fmt.Fprintf(text, "potential ( %s )\n{\n  data = ", heading(m, v, " "))
		nest(n.Table, n.Parents)
		text.WriteString(";\n}\n")
	}
}
