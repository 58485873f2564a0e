package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"edgewise/core/boot"
	"edgewise/core/engine"
	"edgewise/core/measures"
	"edgewise/display"
	"edgewise/formats"
)

func (a *app) printResult(r *engine.Result, notices []string, o outputs) error {
	return a.answer(slices.Concat(r.AllNotices(), notices), func() formats.Object {
		object := formats.ResultObject(r)
		if o.answerObject != nil {
			object["query"] = o.answerObject()
		}
		return object
	}, func() []string {
		if o.answerLines != nil {
			return slices.Concat(a.resultLines(r), []string{""}, o.answerLines())
		}
		return a.resultLines(r)
	})
}

func (a *app) resultLines(r *engine.Result) []string {
	lines := []string{display.Size(r) + " · " + display.Settings(r.Spec), display.Outcome(r)}
	for _, cuts := range r.Cuts {
		lines = append(lines, "--cuts "+cuts)
	}
	if r.Estimates != nil {
		lines = append(lines, display.Figures(r.Estimates))
	}
	switch {
	case r.Validation != nil:
		return lines
	case r.Grid != nil:
		return slices.Concat(lines, []string{""}, display.Table(display.Cells(r)), paragraph(r.Grid.Reason))
	case r.Weighted():
		return slices.Concat(lines, strengthLines(r.Nodes, r.Oriented(), r.Threshold(), r.Replicates-r.Failed), display.Anatomy(r),
			a.variabilityLines(r.Nodes, r.Pairs, r.Variability), paragraph(display.Noise(r)...))
	}
	var rows [][]string
	for _, p := range r.Oriented() {
		rows = append(rows, []string{r.Nodes[p.From], display.Arrow(p.Edge), r.Nodes[p.To], strings.TrimSpace(display.Weight(p) + " " + display.Remark(p))})
	}
	return slices.Concat(lines, []string{""}, display.Table(rows), display.Anatomy(r))
}

// paragraph wraps lines, after an empty one if there are any.
func paragraph(lines ...string) []string {
	if len(lines) == 0 {
		return nil
	}
	return display.Wrap("\n"+strings.Join(lines, "\n"), 80)
}

func (a *app) variabilityLines(nodes []string, pairs []boot.Pair, v *measures.Variability) []string {
	if v == nil {
		return nil
	}
	lines := append([]string{""}, display.Table(display.Measures(v))...)
	if tests := display.Tests(v, a.published); len(tests) > 2 {
		lines = slices.Concat(lines, []string{""}, display.Table(tests))
	}
	return slices.Concat(lines, paragraph(display.Verdict(pairs, v)+" "+display.Entropy(v)), paragraph(display.Whereabouts(nodes, pairs, v)...))
}

// strengthLines lists the significant pairs, and below the threshold those worth a look.
func strengthLines(nodes []string, pairs []boot.Pair, threshold float64, graphs int) []string {
	const faint, mostBelow = 0.05, 20
	rows, above := [][]string{{"from", "", "to", "strength", "", "direction"}}, 0
	for _, p := range pairs {
		if p.Weight != 0 {
			rows[0][5] = "weight [95% interval]"
		}
		if p.Passes(threshold) {
			above++
		} else if p.Strength < faint || len(rows) > above+mostBelow {
			break
		}
		strength := fmt.Sprintf("%.3f", p.Strength)
		if graphs > 0 {
			strength += fmt.Sprintf(" ±%.3f", p.StandardError(graphs))
		}
		rows = append(rows, []string{nodes[p.From], display.Arrow(p.Edge), nodes[p.To], strength, display.Bar(p.Strength, 10), cmp.Or(display.Weight(p), fmt.Sprintf("%.2f", p.Direction)), display.Remark(p)})
	}
	lines := slices.Insert(display.Table(rows), 1+above, "┄┄┄┄┄┄ threshold "+strconv.FormatFloat(threshold, 'g', 4, 64)+" ┄┄┄┄┄┄")
	if hidden := len(pairs) + 1 - len(rows); hidden > 0 {
		lines = append(lines, fmt.Sprintf("weaker pairs: %d, which --json and -o list", hidden))
	}
	return append([]string{""}, lines...)
}
