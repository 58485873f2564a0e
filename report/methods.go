package report

import (
	"fmt"
	"slices"
	"strings"

	"edgewise/core/citest"
	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/core/prepare"
	"edgewise/core/score"
	"edgewise/display"
)

// listed writes the settings of some groups as "name = value", but for those that have a sentence of their own.
func listed(s engine.Settings, groups ...engine.Group) string {
	var parts []string
	for _, p := range engine.Params {
		if s.Has(p.Name) && slices.Contains(groups, p.Group) && !slices.Contains([]string{"algorithm", "missing", "replicates", "threshold", "resampling"}, p.Name) {
			parts = append(parts, p.Name+" = "+engine.Format(s[p.Name]))
		}
	}
	return strings.Join(parts, ", ")
}

// methods describes the run as a paper would. The data may be nil.
func methods(r *engine.Result, p *prepare.Prepared, file string) string {
	var text strings.Builder
	say := func(format string, args ...any) { fmt.Fprintf(&text, format+" ", args...) }
	sayIf := func(format, what string) {
		if what != "" {
			say(format, what)
		}
	}
	s := r.Bootstrap().Settings
	method := engine.MethodOf(s)
	kind := map[bool]string{true: "an undirected graphical model", false: "a Bayesian network"}[r.Undirected()]
	if r.Temporal() {
		kind = "a network of lagged dependences"
	}
	if say("We learned %s with edgewise %s from %s of %s.", kind, display.Version(), strings.Replace(display.Size(r), "×", "and", 1), file); p != nil {
		say("The file has %s rows and %s columns.", display.Whole(p.Table.Rows), display.Whole(len(p.Table.Columns)))
	}
	sayIf("It was read and prepared with %s.", listed(s, engine.Reading, engine.Preparing))
	say("%s", missingRule(s.Text("missing"), p))
	say("The algorithm was %s, after %s.", method.Name, method.Citation)
	if s.Has("learner") {
		say("Its learner follows %s.", engine.MethodOf(engine.Settings{"algorithm": s["learner"]}).Citation)
	}
	if sayIf("Its settings were %s.", listed(s, engine.Learning)); s.Has("score") {
		sayIf("The score follows %s.", score.Find(s.Text("score")).Citation)
	}
	if s.Has("test") {
		sayIf("The test follows %s.", citest.Find(s.Text("test")).Citation)
	}
	sayIf("It also estimated %s.", strings.ReplaceAll(display.Figures(r.Estimates), " ·", ","))
	sayIf("Prior knowledge was imposed as %s.", listed(s, engine.Knowing))
	if r.Grid != nil {
		say("We chose those settings among %d (%s): the most stable of those within one standard error of the best log-likelihood of left-out rows.", len(r.Grid.Cells), engine.Format(r.Spec.Settings["vary"]))
	}
	if r.Spec.Resamples() {
		say("An edge's strength is the share of %s %s resamples that have it (Friedman, Goldszmidt and Wyner 1999).", display.Whole(r.Replicates-r.Failed), s.Text("resampling"))
		if sayIf("Resampling and its measures used %s.", listed(s, engine.Resampling, engine.Measuring)); r.Failed > 0 {
			say("Another %d failed, and were left out.", r.Failed)
		}
	}
	if r.Weighted() {
		source := map[string]string{"l1": " (Scutari and Nagarajan 2013)", "noise": ", the greatest that 19 column-wise shuffles of the data reached"}[r.Spec.Settings.Text("threshold")]
		say("We kept the edges of strength above %.3g%s.", r.Threshold(), source)
	}
	if say("The network has %s.", data.Count(r.EdgeCount(), "edge")); r.Variability != nil && r.Variability.Stability != nil {
		say("Its skeleton's normalised total variance (Scutari 2013) is %.3g, and its stability (Nogueira, Sechidis and Brown 2018) is %.2f.", r.Variability.Skeleton.TotalNorm, *r.Variability.Stability)
	}
	if r.Validation != nil {
		say("Validation, with %s, gave %s.", listed(s, engine.Validating), strings.ReplaceAll(display.Validation(r), " ·", ","))
	}
	say("The random seed was %d.", s.Int("seed"))
	return strings.TrimSpace(text.String())
}

func missingRule(rule string, p *prepare.Prepared) string {
	if p != nil && !slices.ContainsFunc(p.Columns, func(c *prepare.Column) bool { return c.Used && c.Missing > 0 }) {
		return "No value was missing."
	}
	return map[string]string{
		"drop": "Rows with missing values were left out.", "pairwise": "Each correlation used the rows that had both its values.", "level": "A missing value counted as a level of its own.",
		"em": "Missing values were taken to be missing at random, and were dealt with by EM (Dempster, Laird and Rubin 1977; Friedman 1997), afresh in any resample.",
	}[rule]
}
