package display

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"edgewise/core/data"
	"edgewise/core/infer"
	"edgewise/core/model"
)

// FromLog writes a positive number from its logarithm, even one that is too small or large for floating point.
func FromLog(log float64, digits int) string {
	if math.Abs(log) < 700 {
		return strconv.FormatFloat(math.Exp(log), 'g', digits, 64)
	}
	exponent := math.Floor(log / math.Ln10)
	return fmt.Sprintf("%.*fe%+.0f", min(digits, 10)-1, math.Pow(10, log/math.Ln10-exponent), exponent)
}

// Probability writes four decimals, but never rounds to 0 or 1 what is not.
func Probability(p float64) string {
	if p > 0 && p < 0.00005 {
		return strconv.FormatFloat(p, 'e', 0, 64)
	} else if p < 1-1e-12 {
		p = min(p, 0.9999)
	}
	return fmt.Sprintf("%.4f", p)
}

// Model sums up a model.
func Model(m *model.Model) string {
	return fmt.Sprintf("%s · %s · %s", m.Kind(), data.Count(len(m.Nodes), "node"), data.Count(len(m.Graph().Edges()), "edge"))
}

// Evidence says how an answer was found, and how likely its evidence is.
func Evidence(a *infer.Answer) string {
	text, digits := "exact, by "+a.Method, 4
	if a.Samples > 0 {
		text, digits = fmt.Sprintf("%s · %s samples, worth %s", a.Method, Whole(a.Samples), Whole(int(a.Effective))), 2
	}
	if a.Unweighed {
		return text
	}
	return text + map[bool]string{true: " · evidence density ", false: " · P(evidence) "}[a.Density] + FromLog(a.LogEvidence, digits)
}

// Mean writes a mean to at least so many digits, and to more where its deviation is far smaller.
func Mean(p infer.Posterior, digits int) string {
	if p.SD > 0 {
		digits = max(digits, min(int(math.Log10(math.Abs(p.Mean)/p.SD+1))+3, 15))
	}
	return strconv.FormatFloat(p.Mean, 'g', digits, 64)
}

// Answer lays out the posteriors, and any joint distribution and explanation.
func Answer(m *model.Model, a *infer.Answer) []string {
	var rows [][]string
	var targets []int
	for _, p := range a.Posteriors {
		n, name := &m.Nodes[p.Node], m.Nodes[p.Node].Name
		if targets = append(targets, p.Node); !n.Discrete() {
			rows = append(rows, []string{name, "mean", Mean(p, 6) + plusMinus(p.Errors, 0, "%.2g"), fmt.Sprintf("sd %.6g", p.SD)})
		}
		for level, x := range p.Probabilities {
			rows, name = append(rows, []string{name, n.Levels[level], Probability(x) + plusMinus(p.Errors, level, "%.4f"), Bar(x, 20)}), ""
		}
	}
	lines := append([]string{Evidence(a), ""}, Table(rows)...)
	if a.Joint != nil {
		lines = slices.Concat(lines, []string{""}, Table(joint(m, a, targets)))
	}
	if a.Explanation != nil {
		lines = slices.Concat(lines, []string{""}, Explanation(m, a))
	}
	return lines
}

// Explanation lists each node's value in the most probable one.
func Explanation(m *model.Model, a *infer.Answer) []string {
	var rows [][]string
	for v, value := range a.Explanation {
		rows = append(rows, []string{m.Nodes[v].Name, m.Nodes[v].Format(value)})
	}
	return append([]string{"most probable explanation · probability " + FromLog(a.LogExplanation, 4) + ", given the evidence"}, Table(rows)...)
}

func plusMinus(errors []float64, at int, format string) string {
	if errors == nil {
		return ""
	}
	return " ±" + fmt.Sprintf(format, errors[at])
}

func joint(m *model.Model, a *infer.Answer, targets []int) (rows [][]string) {
	names := m.NamesOf(targets)
	if !m.Nodes[targets[0]].Discrete() {
		rows = append(rows, append([]string{"covariance"}, names...))
		for i, name := range names {
			rows = append(rows, append([]string{name}, formatted(a.Joint[i*len(names):][:len(names)])...))
		}
		return rows
	}
	rows = append(rows, append(names, "joint"))
	for place, p := range a.Joint {
		rows = append(rows, append(m.Configuration(targets, place), Probability(p)+plusMinus(a.JointErrors, place, "%.4f")))
	}
	return rows
}

func formatted(numbers []float64) []string {
	texts := make([]string, len(numbers))
	for i, x := range numbers {
		texts[i] = fmt.Sprintf("%.5g", x)
	}
	return texts
}

// mostShown bounds the rows of a table that are laid out.
const mostShown = 5000

// Parameters lays out a node's table or regressions with the rows of data behind each, or the factors that it is in.
func Parameters(m *model.Model, v int) (lines []string) {
	n := &m.Nodes[v]
	for _, f := range m.Factors {
		if slices.Contains(f.Nodes, v) {
			rows := [][]string{append(m.NamesOf(f.Nodes), "factor")}
			for place := range f.Values[:min(len(f.Values), mostShown)] {
				rows = append(rows, append(m.Configuration(f.Nodes, place), formatted(f.Values[place:place+1])...))
			}
			lines = slices.Concat(lines, Table(rows), []string{""})
		}
	}
	if m.Undirected && n.Discrete() {
		return lines
	}
	header, count := slices.Concat(m.NamesOf(n.Parents), []string{"│"}, n.Levels), int(m.Cells(n.Parents))
	if !n.Discrete() {
		header = slices.Concat(header, []string{"intercept"}, m.NamesOf(n.Regressors), []string{"sd"})
	}
	rows := [][]string{append(header, strings.Repeat("│ rows", min(len(n.Rows), 1)))}
	for row := range min(count, mostShown) {
		cells := append(m.Configuration(n.Parents, row), "│")
		for level := range n.Levels {
			cells = append(cells, Probability(n.Table[row*len(n.Levels)+level]))
		}
		if !n.Discrete() {
			cells = append(cells, formatted(slices.Concat([]float64{n.Lines[row].Intercept}, n.Lines[row].Slopes, []float64{n.Lines[row].SD}))...)
		}
		if n.Rows != nil {
			cells = append(cells, "│ "+strings.TrimSuffix(fmt.Sprintf("%.1f", n.Rows[row]), ".0"))
		}
		rows = append(rows, cells)
	}
	if lines = Table(rows); count > mostShown {
		lines = append(lines, fmt.Sprintf("and %s more rows, which a model file holds", Whole(count-mostShown)))
	}
	return lines
}
