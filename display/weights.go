package display

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"edgewise/core/boot"
	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/core/graph"
	"edgewise/core/measures"
	"edgewise/core/stats"
)

// Weight writes a pair's weight with its interval or its false discovery rates, where it has them.
func Weight(p boot.Pair) string {
	switch {
	case p.Weight == 0:
		return ""
	case p.Low != 0 || p.High != 0:
		return fmt.Sprintf("%s [%s, %s]", Signed(p.Weight), Signed(p.Low), Signed(p.High))
	case p.P != 0 || p.LocalFDR != 0:
		return fmt.Sprintf("%s  p %.2g  q %.2g  local fdr %.2g", Signed(p.Weight), p.P, p.Q, p.LocalFDR)
	}
	return Signed(p.Weight)
}

// Signed writes a weight to three decimals, unless the data's units make it too small or large for that.
func Signed(x float64) string {
	if size := math.Abs(x); size > 0 && size < 0.0005 || size >= 1000 {
		return fmt.Sprintf("%+.2g", x)
	}
	return fmt.Sprintf("%+.3f", x)
}

// Figures writes named numbers in a line.
func Figures(figures map[string]float64) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(figures)) {
		parts = append(parts, fmt.Sprintf("%s %.6g", name, figures[name]))
	}
	return strings.Join(parts, " · ")
}

// Anatomy describes an undirected network: its components, its cliques and its most central nodes. Any other gets no lines.
func Anatomy(r *engine.Result) (lines []string) {
	const shown = 10
	if !r.Undirected() {
		return nil
	}
	network := r.Network()
	parts := slices.DeleteFunc(graph.New(len(r.Nodes), network.Edges...).Components(), func(part []int) bool { return len(part) == 1 })
	if len(parts) == 0 {
		return nil
	}
	lines = []string{"", fmt.Sprintf("%s, the largest of %d nodes", data.Count(len(parts), "component"), len(parts[0]))}
	if cliques := r.Cliques(); cliques != nil {
		names := make([]string, len(cliques))
		for i, clique := range cliques {
			names[i] = "{" + strings.Join(network.Names(clique), ", ") + "}"
		}
		lines = append(lines, "cliques: "+data.List(names))
	}
	indices, hubs := r.Centrality(measures.Glance), stats.Sequence(0, len(r.Nodes))
	slices.SortStableFunc(hubs, func(a, b int) int { return cmp.Compare(indices[0][b], indices[0][a]) })
	rows := [][]string{{"hubs"}}
	for i, values := range indices {
		if values != nil {
			rows[0] = append(rows[0], measures.Centralities[i])
		}
	}
	for _, v := range hubs[:min(len(hubs), shown)] {
		row := []string{r.Nodes[v]}
		for _, values := range indices {
			if values != nil {
				row = append(row, fmt.Sprintf("%.4g", values[v]))
			}
		}
		rows = append(rows, row)
	}
	return slices.Concat(lines, []string{""}, Table(rows))
}
