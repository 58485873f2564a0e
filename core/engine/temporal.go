package engine

import (
	"fmt"
	"math"
	"slices"

	"edgewise/core/bn"
	"edgewise/core/boot"
	"edgewise/core/dbn"
	"edgewise/core/ggm"
	"edgewise/core/graph"
	"edgewise/core/stats"
)

const timeSeries = "Time series"

func (j joining) lagged() *dbn.Problem {
	return &dbn.Problem{Problem: j.Problem, Slices: j.job.Data.Slices, Continues: j.job.Data.Continues}
}

// dynamic holds dbn as each of its learners makes it.
var dynamic = func() map[string]*Method {
	methods := map[string]*Method{}
	for _, learner := range bayesianMethods {
		m := *learner
		m.Name, m.Family, m.Summary, m.Citation = "dbn", timeSeries, "a Bayesian network from the past to the present", "Friedman, Murphy and Russell (1998)"
		m.learner, m.Params = learner.Name, slices.Concat([]string{"learner", "same-time"}, learner.Params)
		methods[learner.Name] = &m
	}
	return methods
}()

var temporalMethods = []*Method{
	dynamic[bayesianMethods[0].Name],
	{
		Name: "var-shrink", Family: timeSeries, Summary: "a shrunken autoregression; for many genes", Citation: "Opgen-Rhein and Strimmer (2007)",
		Params: []string{"alpha", "edges", "probability"}, Only: stats.AllContinuous, wide: true, streams: true, fixed: Settings{"alpha": 0.05},
		join: func(j joining) (ggm.Result, error) {
			return j.lagged().Shrink(j.Number("alpha"), j.Number("probability"), j.Int("edges"))
		},
	},
	{
		Name: "var-lasso", Family: timeSeries, Summary: "a lasso or elastic net on the past", Citation: "Fujita et al. (2007); Shimamura et al. (2009)",
		Params: []string{"lambda", "mixing", "gamma"}, Only: stats.AllContinuous, wide: true, fixed: Settings{"gamma": 1.5},
		join: func(j joining) (ggm.Result, error) {
			return j.lagged().Lasso(j.lambda(), j.Number("mixing"), j.Number("gamma")), nil
		},
	},
	{
		Name: "state-space", Family: timeSeries, Summary: "a few hidden states drive all the variables", Citation: "Rangel et al. (2004); Hirose et al. (2008)",
		Params: []string{"states", "alpha", "edges"}, Only: stats.AllContinuous, wide: true, streams: true, needsRows: true,
		refuses: func(_ *stats.Data, s Settings) error {
			if s.Int("lags") > 1 {
				return Usagef("takes one lag, as its states hold the past")
			}
			return nil
		},
		join: func(j joining) (ggm.Result, error) {
			return j.lagged().StateSpace(j.Int("states"), j.Number("alpha"), j.Int("edges"))
		},
	},
}

// Temporal reports whether the algorithm learns from time series.
func (m *Method) Temporal() bool { return m.Family == timeSeries }

// barredByTime says why an arc cannot be in a time series' network.
func (j *Job) barredByTime(u, v int) string {
	switch lags := j.Data.Slices.Lags; {
	case lags[v] > 0:
		return "no arc runs into the past"
	case lags[u] == 0 && !get[bool](j.Spec.Settings, "same-time"):
		return "arcs within one time need --algorithm dbn --same-time"
	}
	return ""
}

// modelled lists the nodes that a network explains. The past is taken as given.
func (j *Job) modelled() []int {
	if j.Data.Slices != nil {
		return j.Data.Slices.Present
	}
	return stats.Sequence(0, len(j.Data.Names))
}

// possiblePairs counts those that a network could join. In a time series they are ordered, and have a lag.
func (j *Job) possiblePairs() int {
	present, s := len(j.modelled()), j.Data.Slices
	if s == nil {
		return present * (present - 1) / 2
	} else if get[bool](j.Spec.Settings, "same-time") {
		return present*len(s.Past) + present*(present-1)/2
	}
	return present * len(s.Past)
}

// coefficients weighs the arcs of a dynamic network on continuous data. Any other gets nil.
func (j *Job) coefficients(sample *stats.Sample, edges []graph.Edge) []float64 {
	if j.Data.Slices == nil {
		return nil
	}
	return dbn.Coefficients(sample, edges)
}

// fewestSubjects is how many it takes for resamples of whole ones to vary enough.
const fewestSubjects = 10

// inBlocks cuts each subject's transitions into blocks of about ∛n (Carlstein 1986; Hall, Horowitz and Jing 1995), if the subjects will not do.
func (j *Job) inBlocks(subjects [][]int32) (blocks [][]int32) {
	s, rows := j.Spec.Settings, j.Data.Data.Rows
	needed := max(fewestSubjects, s.Int("folds"))
	if len(subjects) >= needed && s.Text("resampling") != "block" {
		return subjects
	}
	length := max(2, min(int(math.Round(math.Cbrt(float64(rows)))), rows/needed))
	for _, own := range subjects {
		for count := max(len(own)/length, 1); count > 0; count-- {
			blocks, own = append(blocks, own[:len(own)/count]), own[len(own)/count:]
		}
	}
	if j.Spec.Resamples() || j.Spec.Task == Validate {
		j.Notices = append(j.Notices, fmt.Sprintf("resamples and folds take blocks of %d or more transitions, %d in all, and not whole subjects", length, len(blocks)))
	}
	return blocks
}

// forecast sums, over some rows, the mean loss a variable of one-step forecasts, and that of no change.
// A loss is a wrong level, or a squared error as a share of the variable's variance.
func (j *Job) forecast(whole, observed *stats.Sample, families *graph.Graph, h *boot.Heldout) {
	rows, before := observed.LeftOut(), j.Data.Slices.At(1)
	forecasts, all := bn.Forecast(whole, families, j.modelled(), rows), stats.SelectRows(nil, whole.Rows)
	for _, v := range j.modelled() {
		loss := func(miss float64) float64 { return min(math.Abs(miss), 1) }
		if whole.Levels[v] == 0 {
			variance := math.Exp(stats.Correlate(whole.Values[v:v+1], all).LogVariance[0])
			loss = func(miss float64) float64 { return miss * miss / max(variance, 1e-300) }
		}
		for _, row := range rows {
			if now := observed.Cell(v, row); !observed.Missing(v, row) && !observed.Missing(before[v], row) {
				h.Forecasts, h.Forecast, h.NoChange = h.Forecasts+1, h.Forecast+loss(forecasts.Cell(v, row)-now), h.NoChange+loss(observed.Cell(before[v], row)-now)
			}
		}
	}
}

// Temporal reports whether the network is a time series', whose nodes are named as graph.Past does.
func (r *Result) Temporal() bool {
	if r.Spec.Task == "" {
		return graph.SlicesOf(r.Nodes).Past != nil
	}
	return r.method().Temporal()
}

// Fold is a time series' network with one node a variable, in which loops are legitimate.
type Fold struct {
	*Result                   // with one pair for two variables: the strongest of their edges
	Mutual  map[[2]int]bool   // pairs with significant arcs both ways
	Loops   map[int]boot.Pair // each variable's strongest significant arc from its own past
}

// Folded folds a time series' network.
func (r *Result) Folded() Fold {
	folded, s, threshold := *r, graph.SlicesOf(r.Nodes), r.Threshold()
	f, first := Fold{&folded, map[[2]int]bool{}, map[int]boot.Pair{}}, map[[2]int]boot.Pair{}
	f.Nodes, f.Pairs = stats.Pick(r.Nodes, s.Present), nil
	for _, p := range r.Pairs {
		p.From, _ = slices.BinarySearch(s.Present, s.Now[p.From])
		p.To, _ = slices.BinarySearch(s.Present, p.To)
		earlier, seen := first[p.Pair()]
		switch {
		case seen:
			if p.Significant(threshold) && p.Directed && earlier.Directed && p.From != earlier.From {
				f.Mutual[p.Pair()] = true
			}
			continue
		case p.From != p.To:
			f.Pairs = append(f.Pairs, p)
		case p.Significant(threshold):
			f.Loops[p.From] = p
		}
		first[p.Pair()] = p
	}
	return f
}
