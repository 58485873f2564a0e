package models

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"edgewise/core/data"
	"edgewise/core/model"
)

// element is one of an XML file. Names of elements and attributes are in lower case.
type element struct {
	name       string
	attributes map[string]string
	text       []byte
	children   []*element
	line       int
}

// parseXML returns the one child of a name under the root of another.
func parseXML(text []byte, root, child string) (*element, error) {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") { // its byte-order mark has had it decoded
			return input, nil
		}
		return data.Decode(input, label)
	}
	open := []*element{{}}
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		switch inner := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			e := &element{name: strings.ToLower(token.Name.Local), attributes: map[string]string{}}
			e.line, _ = decoder.InputPos()
			for _, attribute := range token.Attr {
				e.attributes[strings.ToLower(attribute.Name.Local)] = attribute.Value
			}
			inner.children, open = append(inner.children, e), append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			inner.text = append(inner.text, token...)
		}
	}
	if tops := open[0].all(root); len(tops) == 1 && len(tops[0].all(child)) == 1 {
		return tops[0].all(child)[0], nil
	}
	return nil, fmt.Errorf("it needs one <%s> element with one <%s> in it", root, child)
}

func (e *element) all(names ...string) []*element {
	return slices.DeleteFunc(slices.Clone(e.children), func(child *element) bool { return !slices.Contains(names, child.name) })
}

func (e *element) texts(names ...string) (texts []string) {
	for _, child := range e.all(names...) {
		texts = append(texts, strings.TrimSpace(string(child.text)))
	}
	return texts
}

func (e *element) words(name string) []string {
	return strings.Fields(strings.Join(e.texts(name), " "))
}

func (e *element) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", e.line, err)
}

// fill defines a table from numbers in which the node's own level changes fastest, and then the last parent's.
func (d *draft) fill(names, words []string) error {
	t, err := d.define(names)
	if err != nil {
		return err
	}
	numbers := make([]float64, len(words))
	for i, word := range words {
		if numbers[i], err = strconv.ParseFloat(word, 64); err != nil {
			return fmt.Errorf("%s, in the table of %s, is not a number", data.Quote(word), t.Name)
		}
	}
	return t.setAll(numbers)
}

// parseXMLBIF reads version 0.3 (Cozman 1998).
func parseXMLBIF(text []byte, d *draft) error {
	network, err := parseXML(text, "bif", "network")
	if err != nil {
		return err
	}
	for _, e := range network.all("variable") {
		name := strings.Join(e.texts("name"), "")
		if kind := strings.ToLower(cmp.Or(e.attributes["type"], "nature")); kind != "nature" && kind != "chance" && kind != "discrete" {
			return e.blame(unsupported(name, kind))
		}
		if err := d.declareDiscrete(name, e.texts("outcome"), ""); err != nil {
			return e.blame(err)
		}
	}
	for _, e := range network.all("definition", "probability") {
		if err := d.fill(append([]string{strings.Join(e.texts("for"), "")}, e.texts("given")...), e.words("table")); err != nil {
			return e.blame(err)
		}
	}
	return nil
}

func writeXMLBIF(text *bytes.Buffer, m *model.Model) {
	text.WriteString(xml.Header + "<BIF VERSION=\"0.3\">\n<NETWORK>\n<NAME>unknown</NAME>\n")
	for _, n := range m.Nodes {
		fmt.Fprintf(text, "<VARIABLE TYPE=\"nature\">\n  <NAME>%s</NAME>\n  <OUTCOME>%s</OUTCOME>\n</VARIABLE>\n", n.Name, strings.Join(n.Levels, "</OUTCOME>\n  <OUTCOME>"))
	}
	for _, n := range m.Nodes {
		fmt.Fprintf(text, "<DEFINITION>\n  <FOR>%s</FOR>\n", n.Name)
		for _, parent := range m.NamesOf(n.Parents) {
			fmt.Fprintf(text, "  <GIVEN>%s</GIVEN>\n", parent)
		}
		text.WriteString("  <TABLE>")
		writeNumbers(text, n.Table, " ")
		text.WriteString("</TABLE>\n</DEFINITION>\n")
	}
	text.WriteString("</NETWORK>\n</BIF>\n")
}
