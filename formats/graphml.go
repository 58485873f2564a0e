package formats

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"

	"edgewise/core/data"
	"edgewise/core/engine"
)

type graphML struct {
	XMLName   xml.Name `xml:"graphml"`
	Namespace string   `xml:"xmlns,attr"`
	Keys      []mlKey  `xml:"key"`
	Graph     struct {
		Default string      `xml:"edgedefault,attr"`
		Nodes   []mlElement `xml:"node"`
		Edges   []mlElement `xml:"edge"`
	} `xml:"graph"`
}

type mlKey struct {
	ID   string `xml:"id,attr"`
	For  string `xml:"for,attr"`
	Name string `xml:"attr.name,attr"`
	Type string `xml:"attr.type,attr"`
}

// mlElement is a node or an edge.
type mlElement struct {
	ID       string    `xml:"id,attr,omitempty"`
	Source   string    `xml:"source,attr,omitempty"`
	Target   string    `xml:"target,attr,omitempty"`
	Directed string    `xml:"directed,attr,omitempty"`
	Data     []mlDatum `xml:"data"`
}

type mlDatum struct {
	Key   string `xml:"key,attr"`
	Value string `xml:",chardata"`
}

// data declares a table's columns as attributes of nodes or edges, and returns a function that gives a row's.
func (g *graphML) data(of string, header []string) func(row []string) []mlDatum {
	for _, name := range header {
		g.Keys = append(g.Keys, mlKey{of + "_" + name, of, name, cmp.Or(map[string]string{"name": "string", "directed": "boolean", "significant": "boolean", "lag": "int"}[name], "double")})
	}
	return func(row []string) (data []mlDatum) {
		for i, cell := range row {
			data = append(data, mlDatum{of + "_" + header[i], cell})
		}
		return data
	}
}

// writeGraphML writes the significant edges with the columns of the edge and node tables. As readers differ on
// mixed graphs, an edge whose direction is not identified says so in its attribute directed.
func writeGraphML(w io.Writer, r *engine.Result) error {
	g, nodes, names := &graphML{Namespace: "http://graphml.graphdrawing.org/xmlns"}, NodeTable(r), variables(r)
	g.Graph.Default, nodes[0][0] = map[bool]string{true: "undirected", false: "directed"}[r.Undirected()], "name"
	ofNode, ids := g.data("node", nodes[0]), map[string]string{}
	for _, row := range nodes[1:] {
		if _, shown := slices.BinarySearch(names, row[0]); shown {
			ids[row[0]] = fmt.Sprint("n", len(ids))
			g.Graph.Nodes = append(g.Graph.Nodes, mlElement{ID: ids[row[0]], Data: ofNode(row)})
		}
	}
	edges := EdgeTable(nil, slices.DeleteFunc(resultEdges(r), func(e Edge) bool { return e.Significant != nil && !*e.Significant }))
	ofEdge := g.data("edge", edges[0][2:])
	for _, row := range edges[1:] {
		g.Graph.Edges = append(g.Graph.Edges, mlElement{Source: ids[row[0]], Target: ids[row[1]], Data: ofEdge(row[2:])})
	}
	text, err := xml.MarshalIndent(g, "", " ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func parseGraphML(text []byte, visit edgeVisitor) error {
	var g graphML
	if err := xml.Unmarshal(text, &g); err != nil {
		return fmt.Errorf("it is not GraphML: %w", err)
	}
	attributes, names := map[string]string{}, map[string]string{}
	for _, key := range g.Keys {
		attributes[key.ID] = key.Name
	}
	value := func(e mlElement, name string) string {
		if at := slices.IndexFunc(e.Data, func(d mlDatum) bool { return attributes[d.Key] == name }); at >= 0 {
			return data.Tidy(e.Data[at].Value)
		}
		return ""
	}
	for _, node := range g.Graph.Nodes {
		names[node.ID] = cmp.Or(value(node, "name"), data.Tidy(node.ID))
		if err := visit(names[node.ID], "", false); err != nil {
			return err
		}
	}
	for _, e := range g.Graph.Edges {
		directed, err := truth(cmp.Or(value(e, "directed"), e.Directed, fmt.Sprint(g.Graph.Default != "undirected")), "directed")
		lag, lagErr := parseLag(value(e, "lag"))
		if names[e.Source] == "" || names[e.Target] == "" {
			err = errors.New("an edge ends at a node that is not declared")
		}
		if err := cmp.Or(err, lagErr, visit.lagged(names[e.Source], names[e.Target], directed, lag)); err != nil {
			return err
		}
	}
	return nil
}
