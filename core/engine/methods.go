package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"edgewise/core/bn"
	"edgewise/core/ggm"
	"edgewise/core/prepare"
	"edgewise/core/stats"
)

// Method is an entry of the table of algorithms.
type Method struct {
	Name, Family, Summary, Citation string
	Params                          []string // besides those of its score or test

	Only stats.Kind // empty if it suits any data

	wide      bool                              // it copes with more variables than rows
	needsRows bool                              // correlations do not suffice
	learner   string                            // the algorithm that dbn runs
	streams   bool                              // and then holds no matrix of all pairs
	join      func(joining) (ggm.Result, error) // in place of learn, for an undirected graph or an autoregression
	fixed     Settings                          // defaults that differ from the parameters' own
	defaults  func(*stats.Data) Settings        // those that depend on the data
	usual     map[string]string                 // the latter, in words
	refuses   func(*stats.Data, Settings) error // what is past its limits
	learn     func(*bn.Problem, Settings) (bn.Result, error)
}

const (
	scoreBased      = "Score-based"
	constraintBased = "Constraint-based"
	hybrid          = "Hybrid"
)

var (
	searching = []string{"score", "sparsity", "max-parents"}
	testing   = []string{"test", "alpha", "permutations", "max-given"}
)

func sure(learn func(*bn.Problem, Settings) bn.Result) func(*bn.Problem, Settings) (bn.Result, error) {
	return func(p *bn.Problem, s Settings) (bn.Result, error) { return learn(p, s), nil }
}

// Methods lists the algorithms, by family.
var Methods = slices.Concat(bayesianMethods, undirectedMethods, temporalMethods)

var bayesianMethods = []*Method{
	{
		Name: "order", Family: scoreBased, Summary: "search over node orders; the most accurate", Citation: "Andrews et al. (2023); Wienöbst et al. (2025)",
		Params: append(searching, "restarts"), defaults: orderDefaults, usual: orderUsual,
		learn: sure(func(p *bn.Problem, s Settings) bn.Result { return p.Order(s.Int("restarts")) }),
	},
	{
		Name: "hc", Family: scoreBased, Summary: "hill climbing, an arc at a time; the fastest", Citation: "Heckerman, Geiger and Chickering (1995)",
		Params: append(searching, "restarts", "perturb"),
		learn:  sure(func(p *bn.Problem, s Settings) bn.Result { return p.HillClimb(s.Int("restarts"), s.Int("perturb")) }),
	},
	{
		Name: "tabu", Family: scoreBased, Summary: "hill climbing that walks on past a peak", Citation: "Glover (1989)",
		Params: append(searching, "patience"),
		learn:  sure(func(p *bn.Problem, s Settings) bn.Result { return p.Tabu(s.Int("patience")) }),
	},
	{
		Name: "ges", Family: scoreBased, Summary: "greedy search over equivalence classes", Citation: "Chickering (2002)",
		Params: searching,
		learn:  sure(func(p *bn.Problem, _ Settings) bn.Result { return p.GES() }),
	},
	{
		Name: "genetic", Family: scoreBased, Summary: "breeds a population of node orders", Citation: "Larrañaga et al. (1996)",
		Params: append(searching, "population", "generations"),
		learn:  sure(func(p *bn.Problem, s Settings) bn.Result { return p.Genetic(s.Int("population"), s.Int("generations")) }),
	},
	{
		Name: "chow-liu", Family: scoreBased, Summary: "the best tree: one parent at most", Citation: "Chow and Liu (1968)",
		Params: []string{"score"}, fixed: Settings{"score": "loglik"},
		learn: sure(func(p *bn.Problem, _ Settings) bn.Result { return p.ChowLiu() }),
	},
	{
		Name: "exact", Family: scoreBased, Summary: fmt.Sprintf("the best of all graphs, to %d nodes", bn.MaxExact), Citation: "Silander and Myllymäki (2006)",
		Params: searching, defaults: affordableParents, usual: affordableUsual, refuses: beyond(bn.MaxExact, 2),
		learn: sure(func(p *bn.Problem, _ Settings) bn.Result { return p.Exact() }),
	},
	{
		Name: "posterior", Family: scoreBased, Summary: fmt.Sprintf("exact edge probabilities, to %d nodes", bn.MaxPosterior), Citation: "Tian and He (2009)",
		Params: append(searching, "threshold"), defaults: affordableParents, usual: affordableUsual, refuses: beyond(bn.MaxPosterior, 3),
		learn: func(p *bn.Problem, _ Settings) (bn.Result, error) { return p.Posterior() },
	},
	{
		Name: "pc", Family: constraintBased, Summary: "removes the edges that tests can explain away", Citation: "Colombo and Maathuis (2014)",
		Params: testing,
		learn:  sure(func(p *bn.Problem, _ Settings) bn.Result { return p.PC() }),
	},
	{
		Name: "gs", Family: constraintBased, Summary: "grows and shrinks each Markov blanket", Citation: "Margaritis (2003)",
		Params: testing,
		learn:  sure(func(p *bn.Problem, _ Settings) bn.Result { return p.GrowShrink() }),
	},
	{
		Name: "iamb", Family: constraintBased, Summary: "grows each blanket, strongest first", Citation: "Tsamardinos, Aliferis and Statnikov (2003)",
		Params: testing,
		learn:  sure(func(p *bn.Problem, _ Settings) bn.Result { return p.IAMB(false) }),
	},
	{
		Name: "inter-iamb", Family: constraintBased, Summary: "iamb that shrinks after each step", Citation: "Tsamardinos, Aliferis and Statnikov (2003)",
		Params: testing,
		learn:  sure(func(p *bn.Problem, _ Settings) bn.Result { return p.IAMB(true) }),
	},
	{
		Name: "iamb-fdr", Family: constraintBased, Summary: "iamb with a bound on false discoveries", Citation: "Peña (2008)",
		Params: testing,
		learn:  sure(func(p *bn.Problem, _ Settings) bn.Result { return p.IAMBFDR() }),
	},
	{
		Name: "mmhc", Family: hybrid, Summary: "tests find the skeleton, a search directs it", Citation: "Tsamardinos, Brown and Aliferis (2006)",
		Params: slices.Concat(testing, searching, []string{"patience"}), fixed: Settings{"alpha": 0.05, "max-given": 4},
		learn: sure(func(p *bn.Problem, s Settings) bn.Result { return p.MMHC(s.Int("patience")) }),
	},
	{
		Name: "sparse-candidate", Family: hybrid, Summary: "searches among a few likely parents, in rounds", Citation: "Friedman, Nachman and Pe'er (1999)",
		Params: append(searching, "candidates", "patience"),
		learn: sure(func(p *bn.Problem, s Settings) bn.Result {
			return p.SparseCandidate(s.Int("candidates"), s.Int("patience"))
		}),
	},
}

// MethodOf returns the algorithm that settings name, or the default one.
func MethodOf(s Settings) *Method {
	name := s.Text("algorithm")
	if name == "dbn" || name == "" && s.Has("time") {
		return cmp.Or(dynamic[s.Text("learner")], temporalMethods[0])
	}
	return Methods[max(0, slices.IndexFunc(Methods, func(m *Method) bool { return m.Name == name }))]
}

// Undirected reports whether the algorithm learns a Markov network or a Gaussian graphical model.
func (m *Method) Undirected() bool { return m.join != nil && !m.Temporal() }

// Takes reports whether the algorithm has a parameter.
func (m *Method) Takes(name string) bool {
	return slices.Contains(m.Params, name) || name == "lags" && m.Temporal()
}

// runs reports whether the algorithm is of that name, or is dbn with that learner.
func (m *Method) runs(name string) bool { return m.Name == name || m.learner == name }

// Usual says what holds when one of the algorithm's parameters is not given.
func (m *Method) Usual(p *Param) string {
	return cmp.Or(m.usual[p.Name], Format(m.fixed[p.Name]), p.Usual())
}

// Refuses says why the algorithm cannot run on some data, or returns nil.
func (m *Method) Refuses(p *prepare.Prepared, s Settings) error {
	data := p.Data
	switch {
	case m.Temporal() && !s.Has("time"):
		return Usagef("%s needs each row's time: name its column with --time, and that of the subjects or replicates with --subject", m.Name)
	case !canBe(m.Only, p) && m.Temporal():
		return Usagef("%s needs continuous data, and these are %s; dbn takes any", m.Name, data.Kind())
	case !canBe(m.Only, p):
		return Usagef("%s needs %s data, and these are %s; gsmn and chordal take any", m.Name, m.Only, data.Kind())
	case data.Intervened != nil && (!m.Takes("score") || m.join != nil):
		return fmt.Errorf("%s cannot use interventions; choose a score-based or hybrid algorithm", m.Name)
	case data.Rule == stats.Pairwise && m.needsRows:
		return Usagef("%s needs complete rows; use --missing em or drop", m.Name)
	case m.refuses == nil:
		return nil
	}
	if err := m.refuses(data, s); err != nil {
		return fmt.Errorf("%s %w", m.Name, err)
	}
	return nil
}

var orderUsual = map[string]string{
	"penalty": "3 / ln(rows) within 0.4 to 1, unless a score is named", "sparsity": "2 ln(variables/3) / ln(variables), unless a score is named", "restarts": "5 a variable, to 1000, or 5000 for continuous data",
}

// orderDefaults charge less than BIC for a parameter and more for an arc, which
// the accuracy benchmark favours. An arc costs 2 ln(variables/3), as the share of
// pairs that are joined falls with their number. A parameter still costs 1.5, or
// a resample's repeated rows would join variables of many levels.
func orderDefaults(data *stats.Data) Settings {
	nodes, most := float64(len(data.Levels)), 1000
	if data.Kind() == stats.AllContinuous {
		most = 5000
	}
	within := func(x, low, high float64) float64 { return math.Round(100*min(max(x, low), high)) / 100 }
	return Settings{
		"penalty":  within(3/math.Log(float64(data.Rows)), 0.4, 1),
		"sparsity": within(2*math.Log(nodes/3)/math.Log(max(nodes, 3)), 0, 2),
		"restarts": min(5*len(data.Levels), most),
	}
}

// familyBudget is about how many families can be scored in ten seconds.
func familyBudget(data *stats.Data) float64 {
	switch data.Kind() {
	case stats.AllContinuous:
		return 2e7
	case stats.AllDiscrete:
		return 2e10 / float64(data.Rows+5000)
	}
	return 3e8 / float64(data.Rows+500)
}

var affordableUsual = map[string]string{"max-parents": "as many as can be scored in about ten seconds"}

// affordableParents bounds the parents only where scoring every family would take long.
func affordableParents(data *stats.Data) Settings {
	nodes := len(data.Levels)
	for parents := 2; parents < min(nodes-1, bn.MaxExact); parents++ {
		if bn.CountFamilies(nodes, parents+1) > familyBudget(data) {
			return Settings{"max-parents": parents}
		}
	}
	return nil
}

// beyond refuses more nodes than a limit, for a method that takes nodes × base^nodes steps.
func beyond(limit, base int) func(*stats.Data, Settings) error {
	return func(data *stats.Data, s Settings) error {
		nodes := len(data.Levels)
		if nodes > limit {
			return fmt.Errorf("takes at most %d variables: these %d would need %[2]d × %d^%[2]d steps; use order, or fewer columns", limit, nodes, base)
		}
		if families := bn.CountFamilies(nodes, s.Int("max-parents")); families > 200*familyBudget(data) {
			return fmt.Errorf("would score %s parent sets, which takes about %.0f minutes; lower --max-parents",
				humanize.Comma(int64(families)), families/familyBudget(data)/6)
		}
		return nil
	}
}
