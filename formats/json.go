package formats

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"edgewise/core/boot"
	"edgewise/core/engine"
	"edgewise/core/graph"
	"edgewise/core/measures"
)

// Object is a JSON object.
type Object = map[string]any

// Edge is an edge as JSON has it. The figures are there only where edges have strengths.
type Edge struct {
	From        string   `json:"from"`
	To          string   `json:"to"`
	Directed    bool     `json:"directed"`
	Strength    *float64 `json:"strength,omitempty"`
	Error       *float64 `json:"strength_se,omitempty"`
	Direction   *float64 `json:"direction,omitempty"`
	Significant *bool    `json:"significant,omitempty"`
	Assumed     bool     `json:"assumed,omitempty"`
	Cycle       string   `json:"cycle,omitempty"`
}

// Edges names plain edges.
func Edges(nodes []string, edges []graph.Edge) []Edge {
	named := make([]Edge, len(edges))
	for i, e := range edges {
		named[i] = Edge{From: nodes[e.From], To: nodes[e.To], Directed: e.Directed}
	}
	return named
}

// Pairs names pairs with their strengths, from so many graphs; 0 if the strengths are exact.
func Pairs(nodes []string, pairs []boot.Pair, threshold float64, graphs int) []Edge {
	named := make([]Edge, len(pairs))
	for i, p := range pairs {
		named[i] = Edge{nodes[p.From], nodes[p.To], p.Directed, &p.Strength, nil, &p.Direction, new(p.Significant(threshold)), p.Assumed, p.Cycle}
		if graphs > 0 {
			named[i].Error = new(p.StandardError(graphs))
		}
	}
	return named
}

func resultEdges(r *engine.Result) []Edge {
	edges := Pairs(r.Nodes, r.Oriented(), r.Threshold(), r.Replicates-r.Failed)
	for i := 0; !r.Weighted() && i < len(edges); i++ {
		edges[i].Strength, edges[i].Direction, edges[i].Significant = nil, nil, nil
	}
	return edges
}

// ResultObject lays out a result for scripts.
func ResultObject(r *engine.Result) Object {
	object := Object{"rows": r.Rows, "nodes": r.Nodes, "settings": r.Spec.Settings, "edges": resultEdges(r), "notices": append([]string{}, r.AllNotices()...)}
	if r.Score != nil {
		object["score"] = *r.Score
	}
	if r.Cuts != nil {
		object["cuts"] = r.Cuts
	}
	if r.Weighted() {
		object["threshold"] = r.Threshold()
	}
	if r.Spec.Task == engine.Boot {
		object["replicates"], object["failed"] = r.Replicates, r.Failed
		AddVariability(object, r.Variability)
	}
	return object
}

// AddVariability adds the measures, which are null where there are none.
func AddVariability(object Object, v *measures.Variability) {
	if object["variability"], object["stability"] = v, nil; v != nil {
		object["stability"] = v.Stability
	}
}

// WriteJSON writes one indented value.
func WriteJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func parseJSON(text []byte, visit edgeVisitor) error {
	var result struct {
		Nodes []string
		Edges []Edge
	}
	if err := json.Unmarshal(text, &result); err != nil {
		return fmt.Errorf("it is not a result in JSON: %w", err)
	}
	if result.Edges == nil {
		return errors.New("it has no list of edges")
	}
	for _, name := range result.Nodes {
		result.Edges = append(result.Edges, Edge{From: name})
	}
	for _, e := range result.Edges {
		if e.Significant == nil || *e.Significant {
			if err := visit(e.From, e.To, e.Directed); err != nil {
				return err
			}
		}
	}
	return nil
}
