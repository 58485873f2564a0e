package models

import (
	"bytes"
	"fmt"
	"strings"

	"edgewise/core/model"
)

// parseDSC reads Microsoft's belief network format.
func parseDSC(text []byte, d *draft) error {
	l := newLexer(text, "{}()[];|:=", "//")
	for !l.done() {
		switch l.blamed = l.start; {
		case l.accept("belief"):
		case l.accept("network"):
			if l.atName() && !l.at("node") {
				l.next()
			}
			if l.at("{") {
				l.skipBlock()
			}
		case l.accept("properties"):
			l.skipBlock()
		case l.accept("node"):
			readVariable(l, d, func() (stated string) {
				if l.accept("[") {
					stated = l.name()
					l.expect("]")
				}
				_ = l.accept("=") || l.accept("choice") && l.accept("of")
				return stated
			})
		case l.accept("probability"):
			readProbability(l, d, true)
		default:
			l.unexpected("belief network, node or probability")
		}
	}
	return l.err
}

func writeDSC(text *bytes.Buffer, m *model.Model) {
	text.WriteString("belief network \"unknown\"\n")
	for _, n := range m.Nodes {
		fmt.Fprintf(text, "node %s {\n  type : discrete [ %d ] = { \"%s\" };\n}\n", n.Name, len(n.Levels), strings.Join(n.Levels, `", "`))
	}
	writeProbabilities(text, m, "   ", func(_ []string, positions []int) string {
		return "  (" + strings.ReplaceAll(strings.Trim(fmt.Sprint(positions), "[]"), " ", ", ") + ") : "
	})
}
