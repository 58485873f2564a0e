package mn

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/graph"
	"edgewise/core/infer"
	"edgewise/core/model"
	"edgewise/core/stats"
)

// Smoothing gives the share of the uniform distribution that is mixed into the margins, from their counts.
// One share for all keeps the margins those of one distribution.
type Smoothing func(margins [][]float64) float64

// Fit puts a factor on each maximal clique, so that the cliques get their observed margins. That is the
// maximum likelihood, which it also returns. A component that is not decomposable takes iterative
// proportional fitting on its junction tree (Jiroušek and Přeučil 1995), within a budget of cells for a round.
func Fit(ctx context.Context, sample *stats.Sample, edges []graph.Edge, smooth Smoothing, budget float64) (factors []model.Factor, logLikelihood float64, err error) {
	whole := graph.Undirected(len(sample.Levels), edges)
	for _, nodes := range whole.Components() {
		c := component{sample: sample}
		if err := c.count(whole, nodes); err != nil {
			return nil, 0, err
		}
		c.smooth(smooth(c.counts))
		logTotal := 0.0
		if c.separators != nil {
			c.divide()
		} else if logTotal, err = c.scale(ctx, budget); err != nil {
			return nil, 0, err
		}
		logLikelihood -= logTotal * floats.Sum(c.counts[0])
		for i, f := range c.factors {
			for cell, count := range c.counts[i] {
				if count > 0 {
					logLikelihood += count * math.Log(f.Values[cell])
				}
			}
		}
		factors = append(factors, c.factors...)
	}
	return factors, logLikelihood, nil
}

// component is a connected part of a Markov network.
type component struct {
	sample     *stats.Sample
	factors    []model.Factor
	counts     [][]float64
	separators []int // how many of each factor's first nodes those before it hold; nil unless it is decomposable
}

func (c *component) count(whole *graph.Graph, nodes []int) error {
	slices.Sort(nodes)
	g := graph.New(len(nodes))
	for i, v := range nodes {
		for _, u := range whole.Neighbours[v] {
			at, _ := slices.BinarySearch(nodes, u)
			g.AddUndirected(i, at)
		}
	}
	perfect, chordal := g.Cliques()
	var cliques [][]int
	for _, clique := range perfect {
		own := slices.DeleteFunc(slices.Clone(clique.Nodes), func(v int) bool { return slices.Contains(clique.Separator, v) })
		cliques, c.separators = append(cliques, slices.Concat(clique.Separator, own)), append(c.separators, len(clique.Separator))
	}
	if !chordal {
		if len(g.Edges()) > 15*len(nodes) { // its cliques could be too many even to list
			return fmt.Errorf("a part of this Markov network, with %d edges on %d nodes, is too dense to fit", len(g.Edges()), len(nodes))
		}
		cliques = g.MaximalCliques()
	}
	rows := c.sample.Selected()
	for _, clique := range cliques {
		cells, places := 1, make([]int, len(rows.Index))
		for i, at := range clique {
			clique[i] = nodes[at]
			levels := c.sample.Levels[nodes[at]]
			if cells *= levels; cells > model.MaxCells {
				return fmt.Errorf("a clique of %d nodes needs a table of over %d cells, the most that one can have", len(clique), model.MaxCells)
			}
			for j, row := range rows.Index {
				places[j] = places[j]*levels + int(c.sample.Codes[nodes[at]][row])
			}
		}
		counts := make([]float64, cells)
		for j, place := range places {
			counts[place] += rows.Weight[j]
		}
		c.factors, c.counts = append(c.factors, model.Factor{Nodes: clique}), append(c.counts, counts)
	}
	return nil
}

// smooth makes each factor its clique's margin.
func (c *component) smooth(uniform float64) {
	for i, counts := range c.counts {
		c.factors[i].Values = floats.ScaleTo(make([]float64, len(counts)), (1-uniform)/floats.Sum(counts), counts)
		floats.AddConst(uniform/float64(len(counts)), c.factors[i].Values)
	}
}

// divide makes each factor P(clique | separator).
func (c *component) divide() {
	for i, f := range c.factors {
		width := 1
		for _, v := range f.Nodes[c.separators[i]:] {
			width *= c.sample.Levels[v]
		}
		for row := range slices.Chunk(f.Values, width) {
			floats.Scale(1/max(floats.Sum(row), 1e-300), row)
		}
	}
}

// scale starts the factors at 1, and scales each to its margin in turn. It returns the log of the normalising constant.
func (c *component) scale(ctx context.Context, budget float64) (float64, error) {
	const mostRounds, tolerance = 200, 1e-7
	margins := make([][]float64, len(c.factors))
	for i, f := range c.factors {
		margins[i], c.factors[i].Values = f.Values, slices.Repeat([]float64{1}, len(f.Values))
	}
	field := infer.NewField(func(v int) int { return c.sample.Levels[v] }, c.factors)
	if field.Cells()*float64(len(c.factors)) > budget {
		return 0, fmt.Errorf("this Markov network is too dense to fit: its junction tree has %.3g cells; learn one with fewer edges, or use chordal", field.Cells())
	}
	for round, worst := 0, 1.0; round < mostRounds && worst > tolerance; round++ {
		worst = 0
		for i, f := range c.factors {
			now, err := field.Margin(ctx, i)
			if err != nil {
				return 0, err
			}
			worst = max(worst, floats.Distance(now, margins[i], math.Inf(1)))
			for cell, wanted := range margins[i] {
				f.Values[cell] *= wanted / max(now[cell], 1e-300)
			}
			floats.Scale(1/floats.Max(f.Values), f.Values)
		}
	}
	return field.LogTotal(ctx)
}
