package infer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/data"
	"edgewise/core/stats"
)

// Method is a way to answer a question.
type Method struct {
	Name, Summary, Citation string
	Samples                 bool
	run                     func(*Network, *query) error
}

// Methods lists the ways, exact ones first.
var Methods = []Method{
	{"jt", "a junction tree: all posteriors at once", "Lauritzen and Spiegelhalter (1988)", false, (*Network).junctionTree},
	{"ve", "variable elimination, a target at a time", "Zhang and Poole (1994)", false, (*Network).eliminate},
	{"pearl", "message passing, on polytrees", "Kim and Pearl (1983)", false, (*Network).pearl},
	{"logic", "samples, and keeps those that match the evidence", "Henrion (1988)", true, (*Network).logicSampling},
	{"lw", "samples, weighted by the likelihood of the evidence", "Fung and Chang (1990)", true, (*Network).likelihoodWeighting},
	{"importance", "samples from tables that adapt to the evidence", "Cheng and Druzdzel (2000)", true, (*Network).importanceSampling},
	{"gibbs", "100 Markov chains, with jumps past deterministic tables", "Geman and Geman (1984); Tierney (1994)", true, (*Network).gibbs},
}

// FindMethod returns the method of a name, or the first.
func FindMethod(name string) Method {
	return Methods[max(0, slices.IndexFunc(Methods, func(m Method) bool { return m.Name == name }))]
}

// Question is what is known, and what is asked. A value is a number, or a level's position.
type Question struct {
	Given, Do map[int]float64
	Soft      map[int][]float64 // likelihoods
	Revised   map[int][]float64 // distributions that the nodes must end up with (Jeffrey's rule)
	Targets   []int             // nil for all
	Joint     bool              // the targets' joint distribution too
	Explain   bool              // the most probable explanation too
	Method    string            // empty for jt where it fits, and importance elsewhere
	Samples   int
	Seed      uint64
}

// Posterior is a discrete node's probabilities, or a continuous one's mean and deviation.
type Posterior struct {
	Node          int
	Probabilities []float64
	Mean, SD      float64
	Errors        []float64 // a sampler's standard errors, of the probabilities or the mean
}

// Answer is what a method found.
type Answer struct {
	Method      string
	LogEvidence float64
	Density     bool // some evidence is continuous, so that is a log density
	Unweighed   bool // the method could not estimate it
	Posteriors  []Posterior
	Joint       []float64 // the targets' table, the last changing fastest; or their covariance
	JointErrors []float64

	Explanation    []float64 // every node's value
	LogExplanation float64   // its log probability, given the evidence

	Samples   int
	Effective float64 // the independent samples that would be as precise
	Notices   []string
}

// query is a question being answered.
type query struct {
	*evidence
	Answer
	ctx           context.Context
	unknown, tied []int // the targets that are not known; and those again if they are joint
	found         map[int]Posterior
	seed          uint64
}

// mostJointCells is far more than anyone reads.
const mostJointCells = 1 << 16

func (n *Network) newEvidence(forced map[int]float64) *evidence {
	e := &evidence{slices.Repeat([]float64{math.NaN()}, len(n.Nodes)), forced, map[int][]float64{}}
	for v, value := range forced {
		e.values[v] = value
	}
	return e
}

// CheckQuestion refuses one that makes no sense of this model.
func (n *Network) CheckQuestion(q Question) error {
	seen := map[int]bool{}
	for _, v := range slices.Concat(sortedKeys(q.Given), sortedKeys(q.Do), sortedKeys(q.Soft), sortedKeys(q.Revised)) {
		if seen[v] {
			return fmt.Errorf("%s has two kinds of evidence; give it one", n.Nodes[v].Name)
		}
		seen[v] = true
	}
	discrete := len(slices.DeleteFunc(slices.Clone(q.Targets), func(v int) bool { return !n.Nodes[v].Discrete() }))
	switch {
	case n.Source.Undirected && len(q.Do) > 0:
		return fmt.Errorf("a %s has no causal directions, and so cannot say what an intervention does", n.Source.Kind())
	case !q.Joint:
	case len(q.Targets) < 2 || discrete > 0 && discrete < len(q.Targets):
		return errors.New("a joint distribution needs two or more targets, all discrete or all continuous")
	case discrete > 0 && n.Cells(q.Targets) > mostJointCells || len(q.Targets) > 256:
		return fmt.Errorf("the targets' joint table would have over %d cells", mostJointCells)
	case slices.ContainsFunc(q.Targets, func(v int) bool { _, given := q.Given[v]; _, done := q.Do[v]; return given || done }):
		return errors.New("a joint distribution takes only targets whose values are not given")
	}
	return nil
}

func sortedKeys[T any](byNode map[int]T) []int { return slices.Sorted(maps.Keys(byNode)) }

// Ask answers a question. Evidence that cannot hold is an error that names it.
func (n *Network) Ask(ctx context.Context, question Question) (*Answer, error) {
	if err := n.CheckQuestion(question); err != nil {
		return nil, err
	}
	e, targets := n.newEvidence(question.Do), question.Targets
	logScale := 0.0
	for _, v := range sortedKeys(question.Soft) { // at most 1, as the tree needs
		top := slices.Max(question.Soft[v])
		for _, likelihood := range question.Soft[v] {
			e.soft[v] = append(e.soft[v], likelihood/top)
		}
		logScale += math.Log2(top) * math.Ln2
	}
	for v, value := range question.Given {
		e.values[v] = value
	}
	if targets == nil {
		targets = stats.Sequence(0, len(n.Nodes))
	}
	if err := n.revise(ctx, e, question); err != nil {
		return nil, err
	}
	q, err := n.answer(ctx, e, targets, question)
	if err == nil && question.Explain {
		err = n.explain(q)
	}
	if err != nil {
		return nil, err
	}
	q.LogEvidence += logScale
	for _, v := range targets {
		p := q.found[v]
		if e.knows(v) {
			p = n.certain(v, e.values[v])
		}
		q.Posteriors = append(q.Posteriors, p)
	}
	q.Density, q.Notices = slices.ContainsFunc(e.observed(), func(v int) bool { return !n.Nodes[v].Discrete() }), append(q.Notices, n.Cautions(question)...)
	return &q.Answer, nil
}

// Cautions names the interventions whose effects the data do not decide.
func (n *Network) Cautions(question Question) (notices []string) {
	for _, v := range sortedKeys(question.Do) {
		if n.Nodes[v].Unoriented {
			notices = append(notices, fmt.Sprintf("the data did not identify the direction of every edge at %s, so what setting it does rests on an arbitrary choice", n.Nodes[v].Name))
		}
	}
	return notices
}

func (n *Network) certain(v int, value float64) Posterior {
	if !n.Nodes[v].Discrete() {
		return Posterior{Node: v, Mean: value}
	}
	p := Posterior{Node: v, Probabilities: make([]float64, n.levels(v))}
	p.Probabilities[int(value)] = 1
	return p
}

func (n *Network) answer(ctx context.Context, e *evidence, targets []int, question Question) (*query, error) {
	method := FindMethod(question.Method)
	q := &query{evidence: e, ctx: ctx, unknown: slices.DeleteFunc(slices.Clone(targets), e.knows), found: map[int]Posterior{}, seed: question.Seed}
	if q.Method = method.Name; method.Samples {
		q.Samples = max(question.Samples, groups)
	}
	if question.Joint {
		q.tied = targets
	}
	err := method.run(n, q)
	if _, large := errors.AsType[TooLargeError](err); large && question.Method == "" {
		question.Method = "importance"
		if q, err = n.answer(ctx, e, targets, question); err == nil {
			q.Notices = append(q.Notices, "an exact answer would not fit in memory, so this one is by importance sampling")
		}
		return q, err
	}
	if err == nil && q.LogEvidence > impossible {
		if len(e.observed()) == 0 {
			q.LogEvidence = 0 // and not its rounding error
		}
		return q, nil
	}
	if err != nil && !errors.Is(err, errNoSample) {
		return nil, err
	}
	if conflict := n.conflict(ctx, e); conflict != nil || err == nil {
		return nil, fmt.Errorf("the evidence is impossible: the model gives no chance to %s", n.describe(e, conflict))
	}
	return nil, fmt.Errorf("%w: %s is impossible or too rare for %s; try another method, or more samples", err, n.describe(e, e.observed()), method.Name)
}

// describe writes the evidence on some nodes, and the interventions.
func (n *Network) describe(e *evidence, nodes []int) string {
	write := func(nodes []int) string {
		parts := make([]string, len(nodes))
		for i, v := range nodes {
			if parts[i] = "the likelihoods of " + n.Nodes[v].Name; e.knows(v) {
				parts[i] = n.Nodes[v].Name + "=" + n.Nodes[v].Format(e.values[v])
			}
		}
		return strings.Replace(data.List(parts), ", ", " with ", 1)
	}
	if len(e.forced) > 0 {
		return write(nodes) + ", after setting " + write(sortedKeys(e.forced))
	}
	return write(nodes)
}

// revise finds the likelihoods that give some nodes their revised tables, by fitting each in turn (Peng et al. 2010).
func (n *Network) revise(ctx context.Context, e *evidence, question Question) error {
	const mostRounds = 1000
	nodes, settled := sortedKeys(question.Revised), 0
	question.Joint = false
	for step := 0; settled < len(nodes); step++ {
		v := nodes[step%len(nodes)]
		q, err := n.answer(ctx, e, []int{v}, question)
		if err != nil {
			return err
		}
		now, wanted := q.found[v], question.Revised[v]
		tolerance := map[bool]float64{true: 1e-10, false: 1e-3}[step < mostRounds/2*len(nodes)] // tables that only just hold together are reached slowly
		if settled++; floats.Distance(now.Probabilities, wanted, math.Inf(1)) <= max(tolerance, 2*slices.Max(append(now.Errors, 0))) && e.soft[v] != nil {
			continue
		}
		likelihood := slices.Repeat([]float64{1}, len(wanted))
		copy(likelihood, e.soft[v])
		for level, p := range now.Probabilities {
			if p == 0 && wanted[level] > 0 || step >= mostRounds*len(nodes) {
				return fmt.Errorf("the revised table of %s cannot hold with the model and the other evidence", n.Nodes[v].Name)
			}
			likelihood[level] *= wanted[level] / max(p, 1e-300)
		}
		floats.Scale(1/floats.Max(likelihood), likelihood)
		e.soft[v], settled = likelihood, 1
	}
	return nil
}
