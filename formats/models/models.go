// Package models parses and writes model files: our own TOML, and those of other tools.
package models

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"edgewise/core/model"
)

type format struct {
	parse func(text []byte, d *draft) error
	write func(text *bytes.Buffer, m *model.Model)
	// remark wraps a line as a comment. It is empty for our own format, which can hold any name.
	remark string
}

var formats = map[string]format{
	".toml":   {parseTOML, writeTOML, ""},
	".bif":    {parseBIF, writeBIF, "// %s\n"},
	".dsc":    {parseDSC, writeDSC, "// %s\n"},
	".net":    {parseHugin, writeHugin, "%% %s\n"},
	".xmlbif": {parseXMLBIF, writeXMLBIF, "<!-- %s -->\n"},
	".bifxml": {parseXMLBIF, writeXMLBIF, "<!-- %s -->\n"},
	".xdsl":   {parseXDSL, writeXDSL, "<!-- %s -->\n"},
}

// Endings lists the formats.
var Endings = []string{".toml", ".bif", ".xmlbif", ".bifxml", ".net", ".dsc", ".xdsl"}

// Parse reads a model in the format of one of the Endings.
func Parse(text []byte, ending string) (*model.Model, error) {
	d, f := &draft{ids: map[string]int{}}, formats[ending]
	if err := f.parse(text, d); err != nil {
		return nil, err
	}
	if f.remark != "" {
		restoreNames(text, d)
	}
	return &d.Model, d.Check()
}

// Write writes a model in the format of one of the Endings. Other tools' formats hold only discrete Bayesian networks.
func Write(m *model.Model, ending string) ([]byte, error) {
	var text bytes.Buffer
	f := formats[ending]
	if f.remark == "" {
		f.write(&text, m)
		return text.Bytes(), nil
	}
	if at := slices.IndexFunc(m.Nodes, func(n model.Node) bool { return !n.Discrete() }); at >= 0 {
		return nil, fmt.Errorf("a %s file holds only discrete nodes, and %s is continuous; write a .toml model, or fit with --discretise", ending, m.Nodes[at].Name)
	}
	legal, remarks := withIdentifiers(m, ending == ".xdsl")
	f.write(&text, legal)
	var notes []byte
	for _, remark := range remarks {
		notes = fmt.Appendf(notes, f.remark, remark)
	}
	if text.Bytes()[0] == '<' { // the XML declaration must come first
		return append(text.Bytes(), notes...), nil
	}
	return append(notes, text.Bytes()...), nil
}

// writeNumbers writes each so that it reads back the same.
func writeNumbers(text *bytes.Buffer, numbers []float64, separator string) {
	for i, x := range numbers {
		if i > 0 {
			text.WriteString(separator)
		}
		text.Write(strconv.AppendFloat(text.AvailableBuffer(), x, 'g', -1, 64))
	}
}
