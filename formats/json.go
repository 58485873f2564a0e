package formats

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"edgewise/core/boot"
	"edgewise/core/engine"
	"edgewise/core/graph"
	"edgewise/core/measures"
	"edgewise/core/stats"
)

// Object is a JSON object.
type Object = map[string]any

// Edge is an edge as JSON has it. The figures are there only where edges have strengths.
type Edge struct {
	From        string      `json:"from"`
	To          string      `json:"to"`
	Directed    bool        `json:"directed"`
	Lag         *int        `json:"lag,omitempty"` // in a time series
	Strength    *float64    `json:"strength,omitempty"`
	Error       *float64    `json:"strength_se,omitempty"`
	Direction   *float64    `json:"direction,omitempty"`
	Significant *bool       `json:"significant,omitempty"`
	Assumed     bool        `json:"assumed,omitempty"`
	Weight      *float64    `json:"weight,omitempty"`
	Interval    *[2]float64 `json:"weight_interval,omitempty"`
	P           *float64    `json:"p,omitempty"`
	Q           *float64    `json:"q,omitempty"`
	LocalFDR    *float64    `json:"local_fdr,omitempty"`
	Cycle       string      `json:"cycle,omitempty"`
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
	weighed, tested := slices.ContainsFunc(pairs, func(p boot.Pair) bool { return p.Weight != 0 }), slices.ContainsFunc(pairs, func(p boot.Pair) bool { return p.P != 0 })
	for i := range pairs {
		p := &pairs[i]
		named[i] = Edge{From: nodes[p.From], To: nodes[p.To], Directed: p.Directed, Strength: &p.Strength, Direction: &p.Direction, Significant: new(p.Significant(threshold)), Assumed: p.Assumed, Cycle: p.Cycle}
		if weighed {
			named[i].Weight = &p.Weight
		}
		if weighed && graphs > 0 {
			named[i].Interval = &[2]float64{p.Low, p.High}
		}
		if tested {
			named[i].P, named[i].Q, named[i].LocalFDR = &p.P, &p.Q, &p.LocalFDR
		}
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
	if r.Temporal() {
		foldLags(edges)
	}
	return edges
}

// foldLags moves the lag from the name of each edge's source to a field of its own.
func foldLags(edges []Edge) {
	for i, e := range edges {
		edges[i].Lag = new(int)
		edges[i].From, *edges[i].Lag = graph.SplitLag(e.From)
	}
}

// variables lists a result's nodes, without the past ones of a time series.
func variables(r *engine.Result) []string {
	if r.Temporal() {
		return stats.Pick(r.Nodes, graph.SlicesOf(r.Nodes).Present)
	}
	return r.Nodes
}

// ResultObject lays out a result for scripts.
func ResultObject(r *engine.Result) Object {
	object := Object{"rows": r.Rows, "nodes": variables(r), "settings": r.Spec.Settings, "edges": resultEdges(r), "notices": append([]string{}, r.AllNotices()...)}
	if r.Score != nil {
		object["score"] = *r.Score
	}
	if r.Undirected() {
		addAnatomy(object, r)
	} else if r.Estimates != nil {
		object["estimates"] = r.Estimates
	}
	if r.Cuts != nil {
		object["cuts"] = r.Cuts
	}
	if r.Weighted() {
		object["threshold"] = r.Threshold()
	}
	if r.Spec.Resamples() {
		object["replicates"], object["failed"] = r.Replicates, r.Failed
		AddVariability(object, r.Nodes, r.Pairs, r.Variability)
	}
	if len(r.Shuffled) > 0 {
		object["noise_check"] = Object{"edges": r.Shuffled[0], "shuffled_edges": r.Shuffled[1:]}
	}
	if r.Noise != nil {
		object["noise"] = r.Noise
	}
	if r.Grid != nil {
		object["cells"], object["recommended"], object["reason"] = cellObjects(r.Grid), r.Grid.Recommended, r.Grid.Reason
	}
	if v := r.Validation; v != nil {
		object["heldout_rows"], object["log_loss"], object["log_loss_se"] = v.Rows, v.LogLoss, v.LogLossError
		for name, loss := range map[string]*float64{"misclassification": v.Misclassified, "rss": v.RSS, "forecast_error": v.Forecast, "no_change_error": v.NoChange} {
			if loss != nil {
				object[name] = *loss
			}
		}
	}
	return object
}

func addAnatomy(object Object, r *engine.Result) {
	network, centrality, components, cliques := r.Network(), map[string]map[string]float64{}, [][]string{}, [][]string{}
	for index, values := range r.Centrality(measures.Thorough) {
		byNode := map[string]float64{}
		for v, value := range values {
			byNode[r.Nodes[v]] = value
		}
		centrality[measures.Centralities[index]] = byNode
	}
	for _, component := range graph.New(len(r.Nodes), network.Edges...).Components() {
		components = append(components, network.Names(component))
	}
	for _, clique := range r.Cliques() {
		cliques = append(cliques, network.Names(clique))
	}
	object["centrality"], object["components"], object["estimates"] = centrality, components, r.Estimates
	if len(cliques) > 0 {
		object["cliques"] = cliques
	}
	if r.Estimates == nil {
		object["estimates"] = Object{}
	}
	if r.CentralityStability != nil {
		object["centrality_stability"] = r.CentralityStability
	}
}

func cellObjects(g *engine.Grid) (cells []Object) {
	for _, c := range g.Cells {
		cell := Object{
			"settings": c.Settings, "failed": c.Failed, "edge_count": c.EdgeCount, "heldout": c.Heldout, "heldout_se": c.HeldoutError, "seconds": c.Seconds,
			"variability": c.Variability, "stability": nil,
		}
		if c.Variability != nil {
			cell["stability"] = c.Variability.Stability
		}
		if c.SHD != nil {
			cell["shd"] = *c.SHD
		}
		cells = append(cells, cell)
	}
	return cells
}

// AddVariability adds the measures, which are null where there are none, and where the graphs differ.
func AddVariability(object Object, nodes []string, pairs []boot.Pair, v *measures.Variability) {
	if object["variability"], object["stability"] = v, nil; v == nil {
		return
	}
	unrest, links, names := map[string]float64{}, []Object{}, graph.Named{Nodes: nodes}
	for _, at := range boot.Unrest(len(nodes), pairs) {
		unrest[nodes[at.Node]] = at.Edges
	}
	for _, link := range v.Links {
		links = append(links, Object{"first": names.Names(link.First[:]), "second": names.Names(link.Second[:]), "correlation": link.Correlation})
	}
	object["stability"], object["differing_edges"], object["links"] = v.Stability, unrest, links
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
			if err := visit.lagged(e.From, e.To, e.Directed, *cmp.Or(e.Lag, new(int))); err != nil {
				return err
			}
		}
	}
	return nil
}
