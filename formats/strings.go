package formats

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/core/graph"
)

var (
	// A model string has no brackets to spare for a lag.
	lagInBrackets, lagPlain = regexp.MustCompile(`\[t-(\d+)\]$`), regexp.MustCompile(`_t-(\d+)$`)
	family                  = regexp.MustCompile(`^\s*\[([^\[\]|]+)(?:\|([^\[\]|]+))?\]`)
)

// writeModelString writes one DAG of the class as bnlearn's [A][B|A][C|A:B].
func writeModelString(w io.Writer, r *engine.Result) error {
	if r.Undirected() {
		return errors.New("a model string holds a DAG, and this network is undirected")
	}
	names, dag := make([]string, len(r.Nodes)), graph.Member(len(r.Nodes), r.Network().Edges)
	for v, name := range r.Nodes {
		if names[v] = lagInBrackets.ReplaceAllString(name, "_t-$1"); strings.ContainsAny(names[v], "[]|:") {
			return fmt.Errorf("a model string cannot hold the name %s, as it has a square bracket, a bar or a colon", data.Quote(name))
		}
	}
	order, _ := dag.Order()
	var text strings.Builder
	for _, v := range order {
		text.WriteString("[" + strings.TrimSuffix(names[v]+"|"+strings.Join(graph.Named{Nodes: names}.Names(dag.Parents[v]), ":"), "|") + "]")
	}
	_, err := fmt.Fprintln(w, text.String())
	return err
}

func parseModelString(text []byte, visit edgeVisitor) (err error) {
	name := func(text string) string { return lagPlain.ReplaceAllString(data.Tidy(text), "[t-$1]") }
	rest := strings.Trim(string(text), "\" \t\r\n")
	for first := true; err == nil && (rest != "" || first); first = false {
		parts := family.FindStringSubmatch(rest)
		if parts == nil {
			return fmt.Errorf("expected [NODE|PARENT:PARENT], and found %s", data.Quote(rest))
		}
		rest, err = rest[len(parts[0]):], visit(name(parts[1]), "", false)
		for _, parent := range strings.FieldsFunc(parts[2], func(r rune) bool { return r == ':' }) {
			err = cmp.Or(err, visit(name(parent), name(parts[1]), true))
		}
	}
	return err
}

// writeDagitty writes a DAG, or a partly directed one.
func writeDagitty(w io.Writer, r *engine.Result) error {
	g, kind := r.Network(), "dag"
	var text strings.Builder
	for _, name := range g.Nodes {
		text.WriteString(dotID(name) + "\n")
	}
	for _, e := range g.Edges {
		arrow := "->"
		if !e.Directed {
			arrow, kind = "--", "pdag"
		}
		fmt.Fprintf(&text, "%s %s %s\n", dotID(g.Nodes[e.From]), arrow, dotID(g.Nodes[e.To]))
	}
	_, err := fmt.Fprintf(w, "%s {\n%s}\n", kind, text.String())
	return err
}

var (
	dagittyFrame = regexp.MustCompile(`(?s)^\s*(?:p?dag|graph)\s*\{(.*)\}\s*$`)
	// dagittyToken is a setting, a list of attributes, a name, an arrow or any other mark.
	dagittyToken = regexp.MustCompile(`(?s)\w+\s*=\s*"[^"]*"|\[[^\]]*\]|("(?:[^"\\]|\\.)*"|[\pL\pN_.]+)|(<->|->|<-|--)|([^\s;,])`)
)

// parseDagitty reads nodes, and chains of the edges ->, <- and --.
func parseDagitty(text []byte, visit edgeVisitor) (err error) {
	body := dagittyFrame.FindSubmatch(text)
	if body == nil {
		return errors.New("it is not dagitty text, which is dag { … }")
	}
	last, arrow := "", ""
	for _, token := range dagittyToken.FindAllStringSubmatch(string(body[1]), -1) {
		switch name := dotName(token[1]); {
		case token[3] != "" || token[2] == "<->" || token[2] != "" && (last == "" || arrow != ""):
			return fmt.Errorf("%s is not supported here: only nodes, and the edges ->, <- and --", data.Quote(token[0]))
		case token[2] != "":
			arrow = token[2]
		case name == "":
		case arrow == "<-":
			last, arrow, err = name, "", cmp.Or(err, visit(name, last, true))
		case arrow != "":
			last, arrow, err = name, "", cmp.Or(err, visit(last, name, arrow == "->"))
		default:
			last, err = name, cmp.Or(err, visit(name, "", false))
		}
	}
	if arrow != "" {
		return fmt.Errorf("the edge from %s has no end", data.Quote(last))
	}
	return err
}
