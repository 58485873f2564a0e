package bn

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/graph"
	"edgewise/core/infer"
	"edgewise/core/model"
	"edgewise/core/stats"
)

// tally is what the data show of a node and its parents.
type tally struct {
	counts  []float64    // of a discrete node, by row of its table and then level
	columns [][]float64  // of a continuous node, and then its regressors
	strata  []stats.Rows // of those columns, by row of its table
}

// Shape gives variables the parents of a DAG, and no parameters. It refuses a table that would be too large.
func Shape(variables []model.Variable, dag *graph.Graph) (*model.Model, error) {
	m := &model.Model{Nodes: make([]model.Node, len(variables))}
	for v, x := range variables {
		m.Nodes[v].Variable = x
	}
	for v, parents := range dag.Parents {
		n := &m.Nodes[v]
		for _, u := range parents {
			if variables[u].Discrete() {
				n.Parents = append(n.Parents, u)
			} else {
				n.Regressors = append(n.Regressors, u)
			}
		}
		if err := m.CheckParents(v); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// observe gathers each family from the rows that have all of it, and do not intervene on its node.
func observe(m *model.Model, sample *stats.Sample) []tally {
	tallies := make([]tally, len(m.Nodes))
	for v := range m.Nodes {
		n, f, rows := &m.Nodes[v], &tallies[v], sample.Observed(v)
		if members := append(n.Family(), v); sample.Rule != stats.Complete {
			rows = rows.Where(func(row int32) bool {
				return !slices.ContainsFunc(members, func(u int) bool { return sample.Missing(u, row) })
			})
		}
		*f = newTally(sample.Data, v, n.Regressors, rows, strataOf(sample.Data, n.Parents, rows.Index, false), int(m.Cells(n.Parents)))
	}
	return tallies
}

func newTally(d *stats.Data, v int, regressors []int, rows stats.Rows, strata []uint64, count int) (f tally) {
	if levels := d.Levels[v]; levels > 0 {
		f.counts = make([]float64, count*levels)
		for i, row := range rows.Index {
			f.counts[int(strata[i])*levels+int(d.Codes[v][row])] += rows.Weight[i]
		}
		return f
	}
	f.columns, f.strata = d.Columns(slices.Concat([]int{v}, regressors)...), make([]stats.Rows, count)
	for i, row := range rows.Index {
		f.strata[strata[i]].Add(row, rows.Weight[i])
	}
	return f
}

// clone returns a copy that can be added to.
func (f tally) clone() tally {
	f.counts, f.columns, f.strata = slices.Clone(f.counts), slices.Clone(f.columns), slices.Clone(f.strata)
	for j := range f.columns {
		f.columns[j] = slices.Clip(f.columns[j])
	}
	for at, rows := range f.strata {
		f.strata[at] = stats.Rows{Index: slices.Clip(rows.Index), Weight: slices.Clip(rows.Weight)}
	}
	return f
}

// add counts a completion of a row.
func (f *tally) add(m *model.Model, v int, values []float64, weight float64) {
	n, stratum := &m.Nodes[v], m.Place(values, m.Nodes[v].Parents)
	if n.Discrete() {
		f.counts[stratum*len(n.Levels)+int(values[v])] += weight
	} else if weight > 1e-12 {
		f.strata[stratum].Add(int32(len(f.columns[0])), weight)
		f.columns[0] = append(f.columns[0], values[v])
		for j, u := range n.Regressors {
			f.columns[j+1] = append(f.columns[j+1], values[u])
		}
	}
}

func (f *tally) logLikelihood(n *model.Node) (sum float64) {
	for cell, count := range f.counts {
		if count > 0 {
			sum += count * math.Log(n.Table[cell])
		}
	}
	for at, rows := range f.strata {
		for i, row := range rows.Index {
			sum += rows.Weight[i] * n.Lines[at].LogDensity(f.columns[0][row]-n.Lines[at].Expect(func(j int) float64 { return f.columns[j+1][row] }))
		}
	}
	return sum
}

// estimate is EM's M step, and with complete data all there is to do.
func (e Estimator) estimate(shape *model.Model, tallies []tally) *model.Model {
	m := &model.Model{Nodes: slices.Clone(shape.Nodes)}
	for v, f := range tallies {
		n := &m.Nodes[v]
		if n.Rows = nil; n.Discrete() {
			n.Table = e.Table(f.counts, len(n.Levels))
			for row := range slices.Chunk(f.counts, len(n.Levels)) {
				n.Rows = append(n.Rows, floats.Sum(row))
			}
			continue
		}
		n.Lines = e.lines(f.columns, f.strata)
		for _, rows := range f.strata {
			n.Rows = append(n.Rows, floats.Sum(rows.Weight))
		}
	}
	return m
}

// Fitted is a model with its log-likelihood at each step of EM, or once for complete data.
type Fitted struct {
	*model.Model
	LogLikelihoods []float64
}

// MostSteps is where EM gives up.
const MostSteps = 500

// LogLikelihood is that of the cells observed.
func (f Fitted) LogLikelihood() float64 { return f.LogLikelihoods[len(f.LogLikelihoods)-1] }

// Fit estimates the parameters of a shape, by EM where cells are missing (Lauritzen 1995).
// With a latent variable the likelihood has several peaks, so EM goes on from the best of some short runs.
func (e Estimator) Fit(ctx context.Context, sample *stats.Sample, shape *model.Model, words *rand.PCG) (Fitted, error) {
	run := em{ctx, e, sample, observe(shape, sample), nil}
	if sample.Rule == stats.Complete {
		return run.climb(e.estimate(shape, run.complete), 0)
	}
	starts, dag := 1, shape.Graph()
	if latents(sample.Data) != nil {
		starts = 6
	}
	var best Fitted
	for start := range starts {
		c := newCompletion(sample, dag, words)
		if err := c.settle(ctx, dag, min(starts*starts, 30)); err != nil {
			return best, err
		}
		first := smoothing.estimate(shape, observe(shape, c.Sample()))
		if run.gaps == nil {
			run.gaps = infer.NewNetwork(first).Gaps(sample)
		}
		if tried, err := run.climb(first, 2); err != nil {
			return best, err
		} else if start == 0 || tried.LogLikelihood() > best.LogLikelihood() {
			best = tried
		}
	}
	return run.climb(best.Model, MostSteps)
}

type em struct {
	ctx context.Context
	Estimator
	sample   *stats.Sample
	complete []tally
	gaps     []infer.Gap
}

// climb takes steps of EM until one gains next to nothing.
func (r *em) climb(m *model.Model, steps int) (Fitted, error) {
	f, tolerance := Fitted{Model: m}, 1e-8*floats.Sum(r.sample.Selected().Weight)
	for step := 0; ; step++ {
		tallies, sum := make([]tally, len(m.Nodes)), 0.0
		for v, complete := range r.complete {
			tallies[v], sum = complete.clone(), sum+complete.logLikelihood(&f.Nodes[v])
		}
		rest, err := infer.NewNetwork(f.Model).Expect(r.ctx, r.sample.Data, r.gaps, func(v int, values []float64, weight float64) { tallies[v].add(m, v, values, weight) })
		f.LogLikelihoods = append(f.LogLikelihoods, sum+rest)
		if err != nil || step == steps || step > 0 && math.Abs(sum+rest-f.LogLikelihoods[step-1]) < tolerance {
			return f, err
		}
		f.Model = r.estimate(m, tallies)
	}
}
