package display

import (
	"fmt"
	"slices"
	"strings"

	"edgewise/core/boot"
	"edgewise/core/engine"
	"edgewise/core/graph"
	"edgewise/core/measures"
)

var (
	calibratedTests = []string{"trace_bernoulli", "mc_total", "mc_generalised", "mc_distance"}
	publishedTests  = []string{"trace", "det_normal", "det_gamma", "nagao"}
)

// Entropy reads the calibrated test of maximum entropy.
func Entropy(v *measures.Variability) string {
	test, found := v.Skeleton.Tests[calibratedTests[0]]
	switch {
	case !found:
		return ""
	case test.P > 0.05:
		return fmt.Sprintf("The edges cannot be told from coin tosses (Bernoulli trace test, p = %.2g).", test.P)
	}
	return fmt.Sprintf("The edges are not coin tosses (Bernoulli trace test, p %s). Any sparse learner passes that test, even on noise.", pValue(test.P))
}

func pValue(p float64) string {
	if p < 1e-16 {
		return "< 1e-16"
	}
	return fmt.Sprintf("= %.2g", p)
}

// Tests lays out the tests of maximum entropy that hold their level, and on request the published ones, which do not.
func Tests(v *measures.Variability, published bool) [][]string {
	rows, names := [][]string{{"test of maximum entropy", "statistic", "p", ""}}, calibratedTests
	if published {
		rows[0][3], names = "corrected p", slices.Concat(names, publishedTests)
	}
	for i, spread := range []*measures.Spread{&v.Skeleton, v.Arcs} {
		for _, name := range names {
			if spread == nil || spread.Tests[name] == (measures.Test{}) {
				continue
			}
			test := spread.Tests[name]
			row := []string{[]string{"skeleton ", "arcs "}[i] + name, fmt.Sprintf("%.6g", test.Statistic), fmt.Sprintf("%.3g", test.P)}
			if test.Corrected != nil {
				row = append(row, fmt.Sprintf("%.3g", *test.Corrected))
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// Whereabouts says at which nodes graphs differ most, and which edges replace or accompany each other.
func Whereabouts(nodes []string, pairs []boot.Pair, v *measures.Variability) (lines []string) {
	var unstable []string
	for _, at := range boot.Unrest(len(nodes), pairs) {
		if len(unstable) < 5 && at.Edges >= 0.1 {
			unstable = append(unstable, fmt.Sprintf("%s %.1f", nodes[at.Node], at.Edges))
		}
	}
	if unstable != nil && v.Chosen == 0 {
		lines = append(lines, "Two graphs differ most, in edges, at: "+strings.Join(unstable, ", "))
	}
	edge := func(pair [2]int) string {
		if _, lag := graph.SplitLag(nodes[pair[1]]); lag > 0 {
			pair[0], pair[1] = pair[1], pair[0]
		}
		_, lag := graph.SplitLag(nodes[pair[0]])
		return Edge(nodes, graph.Edge{From: pair[0], To: pair[1], Directed: lag > 0})
	}
	for _, link := range v.Links {
		verb := map[bool]string{true: "replaces", false: "comes with"}[link.Correlation < 0]
		lines = append(lines, fmt.Sprintf("%s %s %s (r = %.2f)", edge(link.First), verb, edge(link.Second), link.Correlation))
	}
	return lines
}

// Noise sets a result against what shuffled data, and fewer rows, give.
func Noise(r *engine.Result) (lines []string) {
	if len(r.Shuffled) > 1 {
		lines = append(lines, fmt.Sprintf("Edges from the whole table: %d. From %d shuffled copies: %d to %d.", r.Shuffled[0], len(r.Shuffled)-1, slices.Min(r.Shuffled[1:]), slices.Max(r.Shuffled[1:])))
	}
	if r.CentralityStability != nil {
		lines = append(lines, "The share of rows that can go with each centrality still in much the same order (0.5 is good): "+Figures(r.CentralityStability))
	}
	if r.Noise != nil {
		lines = append(lines, fmt.Sprintf("Noise floor: %.3f. The published floor, which holds no error rate: %.3f.", r.Noise.Floor, r.Noise.Published))
	}
	return lines
}
