package display

import (
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"edgewise/core/boot"
	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/core/graph"
	"edgewise/core/measures"
	"edgewise/core/prepare"
)

// Arrow is the sign between an edge's ends.
func Arrow(e graph.Edge) string {
	if e.Directed {
		return "→"
	}
	return "—"
}

// Edge writes an edge with its ends' names.
func Edge(nodes []string, e graph.Edge) string {
	return Clean(nodes[e.From]) + " " + Arrow(e) + " " + Clean(nodes[e.To])
}

// Remark is what else there is to know of a pair.
func Remark(p boot.Pair) string {
	if p.Assumed {
		return "assumed"
	}
	return p.Cycle
}

// Settings names a spec's algorithm, and whatever is not a plain default. What the data may have decided comes last.
func Settings(spec engine.Spec) string {
	var parts, later []string
	method := engine.MethodOf(spec.Settings)
	for _, p := range engine.Params {
		value := spec.Settings[p.Name]
		text := p.Name + " " + engine.Format(value)
		switch list := engine.Texts(value); {
		case value == nil || p.Name == "time" || p.Name == "subject" && method.Temporal() || p.Name == "replicates" || p.Name == "threshold":
		case p.Name == "vary":
			parts = append(parts, strings.ReplaceAll(strings.Join(list, " × "), "=", " "))
		case p.Name == "algorithm":
			parts = slices.Insert(parts, 0, list[0])
		case p.Name == "score" || p.Name == "test":
			later = append(later, list[0])
		case p.Name == "alpha" || p.Name == "penalty" && spec.Task == engine.Score:
			later = append(later, text)
		case engine.Format(value) == engine.Format(p.Default):
		case len(list) > 2:
			parts = append(parts, fmt.Sprintf("%s ×%d", p.Name, len(list)))
		case p.Group == engine.Learning && (method.Usual(p) != p.Usual() || p.Name == "penalty" || p.Name == "iss" || p.Name == "gamma"):
			later = append(later, text)
		default:
			parts = append(parts, text)
		}
	}
	return Clean(strings.Join(append(parts, later...), " · "))
}

// Size says what a result was learned from.
func Size(r *engine.Result) string {
	if r.Temporal() {
		return fmt.Sprintf("%s transitions × %s variables", Whole(r.Rows), Whole(len(graph.SlicesOf(r.Nodes).Present)))
	}
	return fmt.Sprintf("%s rows × %s variables", Whole(r.Rows), Whole(len(r.Nodes)))
}

// Outcome sums up a result in a few words.
func Outcome(r *engine.Result) string {
	edges := data.Count(r.EdgeCount(), "edge")
	if r.Weighted() {
		edges = data.Count(r.EdgeCount(), "significant edge")
	}
	switch {
	case r.Validation != nil:
		return Validation(r)
	case r.Grid != nil:
		return fmt.Sprintf("%d cells × %d replicates · recommended: %s", len(r.Grid.Cells), r.Replicates, data.Count(r.EdgeCount(), "edge"))
	case r.Spec.Task == engine.Boot && r.Replicates != r.Spec.Settings.Int("replicates"):
		return fmt.Sprintf("%d of %d replicates · %s", r.Replicates, r.Spec.Settings.Int("replicates"), edges)
	case r.Spec.Task == engine.Boot:
		return fmt.Sprintf("%d replicates · %s", r.Replicates, edges)
	case r.Score != nil:
		return fmt.Sprintf("%s · score %.2f", edges, *r.Score)
	}
	return edges
}

// Command writes the shell command that repeats a spec.
func Command(dataPath string, spec engine.Spec) string {
	if strings.HasPrefix(dataPath, "-") && dataPath != "-" {
		dataPath = "./" + dataPath
	}
	words := []string{"edgewise", string(spec.Task), dataPath}
	for _, p := range engine.Params {
		for _, text := range engine.Texts(spec.Settings[p.Name]) {
			if p.Type == engine.Switch {
				words = append(words, "--"+p.Name+"="+text)
			} else {
				words = append(words, "--"+p.Name, text)
			}
		}
	}
	return shellescape.QuoteCommand(words)
}

// Measures lays out variability with a column for the skeleton and one for the arcs.
func Measures(v *measures.Variability) [][]string {
	rows := [][]string{{"variability"}, {"total variance"}, {"generalised variance"}, {"squared Frobenius norm"}, {"regularised determinant"}, {"rank"}, {"effective rank"}}
	add := func(name string, s *measures.Spread) {
		for i, cells := range [][]string{
			{name, "normalised"},
			{fmt.Sprintf("%.6g", s.Total), fmt.Sprintf("%.4f", s.TotalNorm)},
			{fmt.Sprintf("%.6g", s.Generalised), fmt.Sprintf("%.4f", s.GeneralisedNorm)},
			{fmt.Sprintf("%.6g", s.Frobenius), fmt.Sprintf("%.4f", s.FrobeniusNorm)},
			{"", fmt.Sprintf("%.4f", s.RegularisedNorm)},
			{fmt.Sprint(s.Rank), ""},
			{fmt.Sprintf("%.1f", s.EffectiveRank), ""},
		} {
			rows[i] = append(rows[i], cells...)
		}
	}
	if add("skeleton", &v.Skeleton); v.Arcs != nil {
		add("arcs", v.Arcs)
		rows[0], rows[1], rows[3] = append(rows[0], "uniform DAGs"), append(rows[1], fmt.Sprintf("%.4f", v.Arcs.Uniform.TotalNorm)),
			append(rows[3], fmt.Sprintf("%.4f", v.Arcs.Uniform.FrobeniusNorm))
	}
	return rows
}

// Verdict says in plain words what the variability of an ensemble means.
func Verdict(pairs []boot.Pair, v *measures.Variability) string {
	edges, firm, doubtful := 0.0, 0, 0
	for _, p := range pairs {
		if edges += p.Strength; p.Strength >= 0.85 {
			firm++
		} else if p.Strength > 0.15 {
			doubtful++
		}
	}
	// Two independent graphs differ in 2p(1−p) of each pair, which sums to twice the total variance.
	differing := 2 * v.Skeleton.Total
	if v.Chosen > 0 { // a few pairs are too few to say what chance would do
		return fmt.Sprintf("In the %s chosen, two graphs differ in about %.2f edges; coin tosses would in %.1f.", data.Count(v.Chosen, "pair"), differing, float64(v.Chosen)/2)
	}
	if v.Stability == nil {
		return "Every graph is empty, or every one is complete, so their agreement says nothing about the data."
	}
	word := "unstable"
	switch {
	case *v.Stability >= 0.9:
		word = "very stable"
	case *v.Stability >= 0.75:
		word = "stable"
	case *v.Stability >= 0.4:
		word = "only partly stable"
	}
	return fmt.Sprintf("The structure is %s (stability %.2f): a graph has about %.0f edges, and two graphs differ in about %.1f. Firm edges, in at least 85%% of graphs: %d. In doubt, between 15%% and 85%%: %d.",
		word, *v.Stability, edges, differing, firm, doubtful)
}

// Difference sums up a comparison.
func Difference(c measures.Comparison) string {
	return fmt.Sprintf("SHD %d · %d shared · %d extra · %d missing · %d reversed · skeleton F1 %.2f",
		c.SHD(), len(c.Shared), len(c.Extra), len(c.Missing), len(c.Reversed), c.F1())
}

// Contents describes a column's values: its levels, cut points or range.
func Contents(c *prepare.Column) string {
	switch {
	case c.Cuts != nil:
		return "cut at " + strings.ReplaceAll(prepare.FormatCuts("", c.Cuts)[1:], ",", ", ")
	case c.Codes != nil:
		return data.List(c.Levels)
	case c.Summary.Low <= c.Summary.High:
		return fmt.Sprintf("%.6g to %.6g", c.Summary.Low, c.Summary.High)
	}
	return ""
}

// Separation answers whether some nodes separate two others.
func Separation(g graph.Named, x, y int, given, path []int) string {
	condition := ""
	if len(given) > 0 {
		condition = " given " + strings.Join(g.Names(given), ", ")
	}
	if path == nil {
		return Clean(fmt.Sprintf("%s and %s are separated%s", g.Nodes[x], g.Nodes[y], condition))
	}
	return Clean(fmt.Sprintf("%s and %s are not separated%s: %s", g.Nodes[x], g.Nodes[y], condition, strings.Join(g.Names(path), " — ")))
}

// Differences lists the edges in which two graphs differ.
func Differences(c measures.Comparison) (rows [][]string) {
	for i, edges := range [][]graph.Edge{c.Extra, c.Missing, c.Reversed} {
		for _, e := range edges {
			rows = append(rows, []string{[]string{"extra", "missing", "reversed"}[i], c.Nodes[e.From], Arrow(e), c.Nodes[e.To]})
		}
	}
	return rows
}
