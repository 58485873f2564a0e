package formats

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"edgewise/core/data"
	"edgewise/core/engine"
)

var (
	dotEscaper   = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	dotUnescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`)
)

func dotID(name string) string { return `"` + dotEscaper.Replace(name) + `"` }

func writeDOT(w io.Writer, r *engine.Result) error {
	var text strings.Builder
	text.WriteString("digraph network {\n")
	for _, name := range variables(r) {
		fmt.Fprintf(&text, "  %s;\n", dotID(name))
	}
	edges := resultEdges(r)
	for i, p := range r.Oriented() {
		if !p.Significant(r.Threshold()) {
			continue
		}
		var attributes []string
		if lag := edges[i].Lag; lag != nil {
			attributes = append(attributes, fmt.Sprint("lag=", *lag))
		}
		if !p.Directed {
			attributes = append(attributes, "dir=none")
		}
		if r.Weighted() {
			attributes = append(attributes, fmt.Sprintf(`label="%.2f", penwidth=%.2f`, p.Strength, 0.5+2.5*p.Strength))
		}
		if p.Weight != 0 && !r.Weighted() {
			attributes = append(attributes, fmt.Sprintf(`label="%+.2f"`, p.Weight))
		}
		if p.Weight < 0 {
			attributes = append(attributes, `color="#d55e00"`)
		}
		if p.Assumed || p.Weight < 0 {
			attributes = append(attributes, "style=dashed")
		}
		text.WriteString(strings.TrimSuffix(fmt.Sprintf("  %s -> %s [%s]", dotID(edges[i].From), dotID(edges[i].To), strings.Join(attributes, ", ")), " []") + ";\n")
	}
	_, err := io.WriteString(w, text.String()+"}\n")
	return err
}

func parseDOT(text []byte, visit edgeVisitor) error {
	file, err := dot.ParseBytes(text)
	if err != nil {
		return fmt.Errorf("it is not a DOT graph: %w", err)
	}
	if len(file.Graphs) != 1 {
		return fmt.Errorf("it holds %d graphs, not one", len(file.Graphs))
	}
	reader := dotReader{visit: visit}
	direction := "none"
	if file.Graphs[0].Directed {
		direction = "forward"
	}
	reader.statements(file.Graphs[0].Stmts, direction)
	return reader.err
}

type dotReader struct {
	visit edgeVisitor
	err   error
}

func dotName(id string) string {
	if len(id) > 1 && id[0] == '"' {
		id = dotUnescaper.Replace(id[1 : len(id)-1])
	}
	return data.Tidy(id)
}

func dotAttribute(attributes []*ast.Attr, key, value string) string {
	for _, attribute := range attributes {
		if dotName(attribute.Key) == key {
			value = dotName(attribute.Val)
		}
	}
	return value
}

// statements visits the edges of a graph or subgraph, and returns its nodes.
func (r *dotReader) statements(statements []ast.Stmt, direction string) (nodes []string) {
	for _, statement := range statements {
		switch s := statement.(type) {
		case *ast.AttrStmt:
			if s.Kind == ast.EdgeKind {
				direction = dotAttribute(s.Attrs, "dir", direction)
			}
		case *ast.NodeStmt:
			nodes = append(nodes, r.vertex(s.Node, direction)...)
		case *ast.Subgraph:
			nodes = append(nodes, r.vertex(s, direction)...)
		case *ast.EdgeStmt:
			tails := r.vertex(s.From, direction)
			for next := s.To; next != nil; next = next.To {
				heads := r.vertex(next.Vertex, direction)
				r.join(tails, heads, dotAttribute(s.Attrs, "dir", direction), dotAttribute(s.Attrs, "lag", ""))
				nodes, tails = append(nodes, tails...), heads
			}
			nodes = append(nodes, tails...)
		}
	}
	return nodes
}

func (r *dotReader) vertex(vertex ast.Vertex, direction string) []string {
	if subgraph, ok := vertex.(*ast.Subgraph); ok {
		return r.statements(subgraph.Stmts, direction)
	}
	name := dotName(vertex.(*ast.Node).ID)
	if name == "" && r.err == nil {
		r.err = errors.New("a node has an empty name")
	}
	r.join([]string{name}, []string{""}, "none", "")
	return []string{name}
}

func (r *dotReader) join(tails, heads []string, direction, lagText string) {
	lag, err := parseLag(lagText)
	r.err = cmp.Or(r.err, err)
	if direction == "back" {
		tails, heads = heads, tails
	}
	for _, from := range tails {
		for _, to := range heads {
			if r.err == nil {
				r.err = r.visit.lagged(from, to, direction == "forward" || direction == "back", lag)
			}
		}
	}
}
