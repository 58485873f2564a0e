package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"edgewise/core/citest"
	"edgewise/core/prepare"
	"edgewise/core/score"
	"edgewise/core/stats"
)

var usualTests = map[stats.Kind]string{stats.AllDiscrete: "x2-adf", stats.AllContinuous: "t", stats.Mixed: "lr"}

// displaces names, for some parameters, the one that makes them needless.
var displaces = map[string]string{"select": "lambda", "gamma": "lambda", "alpha": "cutoff", "probability": "edges"}

// Offers reports whether a task has a parameter under any settings.
func (t Task) Offers(p *Param) bool {
	switch {
	case p.Group == Running:
		return true
	case t == Query || t == Predict || t == Sample:
		return t.offersOfModels(p)
	case p.Group == Fitting || p.Group == Querying || t == Fit && p.Name == "iss":
		return t == Fit && p.Group != Querying
	case p.Name == "lags" && t != Measure:
		return t != Test
	case p.Name == "latent":
		return t == Inspect || t == Learn || t == Boot || t == Fit
	case t == Measure || p.Group == Measuring:
		return p.Group == Measuring && (t == Measure || t == Boot || t == Sweep && p.Name == "at")
	case p.Group == Reading || p.Group == Preparing:
		return t != Test || !slices.Contains([]string{"interventions", "subject", "strata", "time", "centre"}, p.Name)
	case p.Group == Sweeping || p.Group == Validating:
		return p.Group == Sweeping && t == Sweep || p.Group == Validating && t == Validate
	case p.Name == "case-dropping":
		return t == Boot
	case t == Score:
		return p.Name == "score" || p.Name == "sparsity" || scoreReading(p.Name) != ""
	case t == Test:
		return p.Name == "test" || p.Name == "permutations" || p.Name == "alpha"
	case t == Learn || t == Validate:
		return p.Group != Resampling || p.Name == "threshold"
	}
	return t != Inspect && t != Fit
}

// offersOfModels includes the estimator's settings, as a session's network is fitted when it is asked.
func (t Task) offersOfModels(p *Param) bool {
	if p.Group == Fitting || p.Name == "iss" {
		return true
	}
	return map[Task]bool{Query: p.Group == Querying || p.Name == "target", Predict: p.Group == Reading || slices.Contains([]string{"target", "time", "subject"}, p.Name), Sample: p.Name == "do"}[t]
}

// scoreReading returns the first score that reads a parameter, if any does.
func scoreReading(name string) string {
	if at := slices.IndexFunc(score.All, func(i score.Info) bool { return i.Parameter == name }); at >= 0 {
		return score.All[at].Name
	}
	return ""
}

// Lacks says why a parameter plays no part in the spec, or returns nil if it does.
func (s Spec) Lacks(p *Param) error {
	method := MethodOf(s.Settings)
	switch scored := s.Task == Score || method.Takes("score"); {
	case !s.Task.Offers(p):
		return fmt.Errorf("%s has no setting %s", s.Task, p.Name)
	case p.Name == "iss" && s.Task.Offers(MustParam("estimator")):
		if estimator := valueOf[string](s.Settings, "estimator"); estimator != "bayes" {
			return fmt.Errorf("the estimator %s has no parameter iss; bayes has", estimator)
		}
	case p.Name == "sampler" && !s.Settings.Has("draws"):
		return fmt.Errorf("sampler applies only with draws")
	case (p.Name == "folds" || p.Name == "repeats") && s.Settings.Has("test-data"):
		return fmt.Errorf("%s does not apply with test-data", p.Name)
	case s.Task == Sweep: // its cells decide
	case s.Settings.Has(displaces[p.Name]) && (p.Name != "probability" || strings.HasSuffix(method.Name, "shrink")) && method.Takes(displaces[p.Name]):
		return fmt.Errorf("%s does not apply with %s", p.Name, displaces[p.Name])
	case p.Name == "gamma" && method.Takes("select") && cmp.Or(s.Settings.Text("select"), "ebic") != "ebic":
		return fmt.Errorf("gamma applies only with select ebic")
	case (p.Name == "tiers" || p.Name == "prior" || p.Name == "latent") && method.join != nil, (p.Name == "latent" || p.Name == "lags") && method.Temporal() == (p.Name == "latent"), p.Name == "case-dropping" && !method.Undirected():
		return fmt.Errorf("the algorithm %s takes no %s", method.Name, p.Name)
	case p.Name == "bins" && !s.Settings.Has("discretise"):
		return fmt.Errorf("bins applies only with discretise")
	case scoreReading(p.Name) != "" && scored:
		if chosen := s.Settings.Text("score"); chosen != "" && score.Find(chosen).Parameter != p.Name {
			return fmt.Errorf("the score %s has no parameter %s; %s has", chosen, p.Name, scoreReading(p.Name))
		}
	case s.Task == Score || s.Task == Test || p.Name == "algorithm" || method.Takes(p.Name):
	case p.Group == Learning || p.Group == Resampling && s.Task != Boot:
		return fmt.Errorf("the algorithm %s has no parameter %s; `edgewise methods %[1]s` lists those it has", method.Name, p.Name)
	}
	return nil
}

// Check refuses settings that play no part, before any data are read.
func (s Spec) Check() error {
	for _, p := range Params {
		if err := s.Lacks(p); err != nil && s.Settings.Has(p.Name) {
			return UsageError{err}
		}
	}
	return nil
}

// Resolve fills in every default. Giving a score's parameter, and no score, picks that score.
func (s Spec) Resolve(data *stats.Data) Spec {
	defaults, method := Settings{"test": usualTests[data.Kind()]}, MethodOf(s.Settings)
	if s.Task.Offers(MustParam("algorithm")) {
		maps.Copy(defaults, method.fixed)
		if method.defaults != nil {
			maps.Copy(defaults, method.defaults(data))
		}
	}
	if s.Settings.Has("score") {
		defaults["penalty"], defaults["sparsity"] = nil, nil // whoever names a score gets the textbook one
	}
	if data.Lossy && s.Task != Test || s.Settings.Has("latent") {
		defaults["missing"] = "em"
	}
	if defaults["algorithm"] = method.Name; s.Settings.Has("subject") || method.Temporal() {
		defaults["resampling"] = "cluster"
	} else if s.Settings.Has("strata") {
		defaults["resampling"] = "stratified"
	}
	resolved := Spec{s.Task, Settings{}}
	for _, p := range Params {
		if implied := scoreReading(p.Name); implied != "" && s.Settings.Has(p.Name) && score.Find(cmp.Or(defaults.Text("score"), "bic")).Parameter != p.Name {
			defaults["score"] = implied
		}
	}
	for _, p := range Params { // each comes after those that decide whether it applies
		optional := s.Task == Test && p.Name == "alpha" || s.Task == Sweep && (p.Sweeps() || p.Group == Learning)
		if resolved.Lacks(p) != nil || optional && !s.Settings.Has(p.Name) {
			continue
		}
		for _, value := range []any{p.Default, defaults[p.Name], s.Settings[p.Name]} {
			if value != nil {
				resolved.Settings[p.Name] = value
			}
		}
	}
	return resolved
}

// Brief leaves out the settings that Resolve would fill in alike.
func (s Spec) Brief(data *stats.Data) Spec {
	brief, key := s, s.Resolve(data).Key()
	for _, p := range Params {
		if shorter := brief.With(p.Name, nil); s.Settings.Has(p.Name) && p.Name != "algorithm" && shorter.Resolve(data).Key() == key {
			brief = shorter
		}
	}
	return brief
}

// Suits returns an error if the score or the test of that name cannot work on a
// table, even with its levels read as numbers.
func Suits(setting, name string, p *prepare.Prepared) error {
	only, kind := needs(setting, name), p.Data.Kind()
	if canBe(only, p) {
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(MustParam(setting).Choices), func(other string) bool { return !slices.Contains([]stats.Kind{"", kind}, needs(setting, other)) })
	return Usagef("%s needs %s data, and these are %s; choose from %s", name, only, kind, strings.Join(others, ", "))
}

func canBe(kind stats.Kind, p *prepare.Prepared) bool {
	return kind == "" || kind == p.Data.Kind() || kind == stats.AllContinuous && p.AllNumbers() || kind == stats.AllDiscrete && p.AllLevels()
}

// needs is the only kind of data that a score or a test takes, or "".
func needs(setting, name string) stats.Kind {
	switch {
	case name == "":
		return ""
	case setting == "score":
		return score.Find(name).Only
	}
	return citest.Find(name).Only
}

// suits checks a resolved spec against the data.
func (s Spec) suits(p *prepare.Prepared) error {
	data, name := p.Data, s.Settings.Text("test")
	if err := cmp.Or(Suits("score", s.Settings.Text("score"), p), Suits("test", name, p)); err != nil {
		return err
	}
	permutations := s.Settings.Int("permutations")
	switch {
	case s.Settings.Text("threshold") == "noise" && (s.Task != Boot || MethodOf(s.Settings).runs("posterior")):
		return Usagef("the noise threshold is for the bootstrap of a learner that gives one graph")
	case s.Task == Test && data.Rule == stats.EM:
		return Usagef("one test needs no EM, as it keeps every row that has its own variables; use --missing drop")
	case data.Rule == stats.Pairwise && (name == "kernel" || permutations > 0):
		return Usagef("the kernel test and permutations need complete rows; use --missing em or drop")
	case permutations > 0 && s.Settings.Has("alpha") && float64(permutations+1)*s.Settings.Number("alpha") < 1:
		return Usagef("%d permutations can give no p-value as small as alpha, %g; raise one of them", permutations, s.Settings.Number("alpha"))
	case s.Settings.Has("algorithm"):
		return MethodOf(s.Settings).Refuses(p, s.Settings)
	}
	return nil
}
