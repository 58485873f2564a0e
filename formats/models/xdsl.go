package models

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"edgewise/core/model"
)

// parseXDSL reads GeNIe's chance and deterministic nodes.
func parseXDSL(text []byte, d *draft) error {
	nodes, err := parseXML(text, "smile", "nodes")
	if err != nil {
		return err
	}
	for _, e := range nodes.children {
		var levels []string
		for _, state := range e.all("state") {
			levels = append(levels, state.attributes["id"])
		}
		switch name := e.attributes["id"]; {
		case e.attributes["dynamic"] != "":
			err = unsupported(name, "dynamic")
		case e.name != "cpt" && e.name != "deterministic":
			err = unsupported(name, e.name)
		default:
			err = d.declareDiscrete(name, levels, "")
		}
		if err != nil {
			return e.blame(err)
		}
	}
	for v, e := range nodes.children {
		words, n := e.words("probabilities"), d.Nodes[v]
		for _, result := range e.words("resultingstates") {
			level := slices.Index(n.Levels, result)
			if level < 0 {
				return e.blame(fmt.Errorf("%s has no level %q", n.Name, result))
			}
			words = append(words, slices.Repeat([]string{"0"}, len(n.Levels))...)
			words[len(words)-len(n.Levels)+level] = "1"
		}
		if err := d.fill(append([]string{n.Name}, e.words("parents")...), words); err != nil {
			return e.blame(err)
		}
	}
	return nil
}

// writeXDSL puts parents first, as GeNIe needs, and lays the nodes out by their depth.
func writeXDSL(text *bytes.Buffer, m *model.Model) {
	order, _ := m.Graph().Order()
	text.WriteString(xml.Header + "<smile version=\"1.0\" id=\"Network1\" numsamples=\"10000\">\n  <nodes>\n")
	for _, v := range order {
		n := m.Nodes[v]
		fmt.Fprintf(text, "    <cpt id=\"%s\">\n      <state id=\"%s\" />\n", n.Name, strings.Join(n.Levels, "\" />\n      <state id=\""))
		if len(n.Parents) > 0 {
			fmt.Fprintf(text, "      <parents>%s</parents>\n", strings.Join(m.NamesOf(n.Parents), " "))
		}
		text.WriteString("      <probabilities>")
		writeNumbers(text, n.Table, " ")
		text.WriteString("</probabilities>\n    </cpt>\n")
	}
	text.WriteString("  </nodes>\n  <extensions>\n    <genie version=\"1.0\" app=\"edgewise\" name=\"Network1\">\n")
	depths, across := make([]int, len(order)), map[int]int{}
	for _, v := range order {
		for _, u := range m.Nodes[v].Parents {
			depths[v] = max(depths[v], depths[u]+1)
		}
		x, y := 20+140*across[depths[v]], 20+100*depths[v]
		across[depths[v]]++
		fmt.Fprintf(text, `      <node id="%s"><name>%[1]s</name><interior color="e5f6f7" /><outline color="000080" /><font color="000000" name="Arial" size="8" /><position>%d %d %d %d</position></node>`+"\n",
			m.Nodes[v].Name, x, y, x+110, y+40)
	}
	text.WriteString("    </genie>\n  </extensions>\n</smile>\n")
}
