package bn

import (
	"context"
	"math/rand/v2"
	"slices"

	"edgewise/core/graph"
	"edgewise/core/infer"
	"edgewise/core/model"
	"edgewise/core/stats"
)

var smoothing = Estimator{"bayes", 1}

// Completion is a sample whose missing cells hold draws from a network fitted to it.
type Completion struct {
	original *stats.Sample
	table    *stats.Data
	holes    [][]int32 // by variable, in the rows that count
	network  *infer.Network
	words    *rand.PCG
}

// latents lists the variables that no row shows.
func latents(d *stats.Data) []int {
	unseen := slices.DeleteFunc(stats.Sequence(0, len(d.Levels)), func(v int) bool {
		for row := range int32(d.Rows) {
			if !d.Missing(v, row) {
				return true
			}
		}
		return false
	})
	return append([]int(nil), unseen...)
}

// newCompletion starts each missing cell as another row's value. A latent variable
// starts as a noisy function of one of its neighbours, so that its levels differ from the first.
func newCompletion(sample *stats.Sample, dag *graph.Graph, words *rand.PCG) *Completion {
	c, hidden := &Completion{original: sample, table: sample.Clone(), holes: make([][]int32, len(sample.Levels)), words: words}, latents(sample.Data)
	c.table.Rule = stats.Complete
	for v := range sample.Levels {
		var missing []int32
		for row := range int32(sample.Rows) {
			if !sample.Missing(v, row) {
				continue
			}
			if missing = append(missing, row); sample.Weights == nil || sample.Weights[row] > 0 {
				c.holes[v] = append(c.holes[v], row)
			}
		}
		if !slices.Contains(hidden, v) {
			c.borrow(c.table, v, missing)
		}
	}
	random := rand.New(words)
	for _, v := range hidden {
		scores := make([]float64, sample.Rows)
		if shown := slices.DeleteFunc(dag.Adjacents(v), func(u int) bool { return slices.Contains(hidden, u) }); len(shown) > 0 {
			u := shown[random.IntN(len(shown))]
			for row := range scores {
				scores[row] = c.table.Cell(u, int32(row))
			}
		}
		for row, quantile := range stats.Quantiles(scores) {
			scores[row] = quantile + 0.15*random.NormFloat64()
		}
		for row, quantile := range stats.Quantiles(scores) {
			if levels := sample.Levels[v]; levels > 0 {
				c.table.Codes[v][row] = uint8(quantile * float64(levels))
			} else {
				c.table.Values[v][row] = 3.5 * (quantile - 0.5) // a deviation of about 1
			}
		}
	}
	return c
}

// borrow gives some cells the values of rows drawn at random.
func (c *Completion) borrow(into *stats.Data, v int, rows []int32) {
	random := rand.New(c.words)
	for _, row := range rows {
		other := random.Int32N(int32(into.Rows))
		for c.original.Missing(v, other) {
			other = random.Int32N(int32(into.Rows))
		}
		into.Set(v, row, c.original.Cell(v, other))
	}
}

// Sample is the sample as completed now.
func (c *Completion) Sample() *stats.Sample { return c.table.Shallow().Weigh(c.original.Weights) }

// Unnamed gives variables with only their number of levels.
func Unnamed(d *stats.Data) []model.Variable {
	variables := make([]model.Variable, len(d.Levels))
	for v, levels := range d.Levels {
		if variables[v].Name = "a node"; levels > 0 {
			variables[v].Levels = make([]string, levels)
		}
	}
	return variables
}

// FitComplete fits a DAG to complete data, so that no row is impossible.
func FitComplete(sample *stats.Sample, dag *graph.Graph) (*infer.Network, error) {
	shape, err := Shape(Unnamed(sample.Data), dag)
	if err != nil {
		return nil, err
	}
	return infer.NewNetwork(smoothing.estimate(shape, observe(shape, sample))), nil
}

// settle takes steps of stochastic EM (Celeux and Diebolt 1985): it fits, and draws each missing cell given the rest of its row.
func (c *Completion) settle(ctx context.Context, dag *graph.Graph, steps int) (err error) {
	for step := 0; step < steps && ctx.Err() == nil; step++ {
		if c.network, err = FitComplete(c.Sample(), dag); err != nil {
			return err
		}
		if c.table.Kind() == stats.AllDiscrete {
			c.network.Redraw(c.table, c.holes, c.words)
		} else { // tight regressions would hold cells drawn one at a time where they are
			c.network.DrawGaps(ctx, c.original.Data, c.table, c.original.Selected().Index, c.words)
		}
		c.network.Redraw(c.table, c.holes, c.words)
	}
	return ctx.Err()
}

// Complete is structural EM (Friedman 1997) with a stochastic E step: it learns a DAG from the
// completed table, and completes the table from the DAG, in turn. A latent variable starts as a parent of all that it may be.
func Complete(ctx context.Context, sample *stats.Sample, knowledge *Knowledge, learn func(*stats.Sample) *graph.Graph, words *rand.PCG) (*Completion, error) {
	const rounds, steps, latentSteps = 4, 3, 40
	dag, hidden := graph.New(len(sample.Levels)), latents(sample.Data)
	for _, v := range hidden {
		for u := range sample.Levels {
			if u != v && !slices.Contains(hidden, u) && knowledge.Allows(v, u) {
				dag.AddArc(v, u)
			}
		}
	}
	c := newCompletion(sample, dag, words)
	err := c.settle(ctx, dag, min(len(hidden), 1)*latentSteps)
	for round := 0; round < rounds && err == nil; round++ {
		dag = learn(c.Sample())
		err = c.settle(ctx, dag, steps)
	}
	return c, err
}

// WithLeftOut returns the completed sample with the rows of weight 0 completed from the same network.
// One variable, unless −1, counts as missing in those, so that no draw gives it away.
func (c *Completion) WithLeftOut(hidden int) *stats.Sample {
	const sweeps = 10
	d, holes, leftOut := c.table.Clone(), make([][]int32, len(c.holes)), c.original.LeftOut()
	for v := range holes {
		holes[v] = slices.DeleteFunc(slices.Clone(leftOut), func(row int32) bool {
			return !c.original.Missing(v, row) && (v != hidden || d.Intervened != nil && int(d.Intervened[row]) == v)
		})
	}
	if hidden >= 0 {
		c.borrow(d, hidden, holes[hidden])
	}
	for range sweeps {
		c.network.Redraw(d, holes, c.words)
	}
	return d.Weigh(c.original.Weights)
}
