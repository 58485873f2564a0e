package ggm

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"edgewise/core/graph"
	"edgewise/core/model"
	"edgewise/core/stats"
)

// Fit gives each node its regression on its neighbours, under the normal distribution that has the sample's correlations
// on the edges and no other partial correlation (Dempster 1972), by algorithm 17.1 of Hastie, Tibshirani and Friedman (2009).
// The correlations are first drawn towards 0 by the intensity that shrink gives.
func Fit(ctx context.Context, sample *stats.Sample, edges []graph.Edge, shrink func(*stats.Moments) float64, nodes []model.Node) error {
	g := graph.Undirected(len(nodes), edges)
	work := 0.0
	for v := range nodes {
		work += math.Pow(float64(g.Degree(v)), 3)
	}
	if work > 1e9 { // a second for each of many sweeps
		return fmt.Errorf("with %d edges on %d nodes, this graph is too dense to fit; learn one with fewer edges", len(edges), len(nodes))
	}
	for _, part := range g.Components() {
		m, means := sample.Only(part).MeansAndMoments()
		position, neighbours := map[int]int{}, make([][]int, len(part))
		for i, v := range part {
			position[v] = i
		}
		for i, v := range part {
			for _, u := range g.Neighbours[v] {
				neighbours[i] = append(neighbours[i], position[u])
			}
		}
		slopes, variances, err := selectCovariance(ctx, m.Correlation.Shrunken(shrink(m)), neighbours)
		if err != nil {
			return err
		}
		for i, v := range part {
			line := model.Line{Intercept: means[i], SD: math.Sqrt(variances[i]) * math.Exp(m.LogVariance[i]/2), Slopes: slopes[i]}
			for j, u := range neighbours[i] {
				line.Slopes[j] *= math.Exp((m.LogVariance[i] - m.LogVariance[u]) / 2)
				line.Intercept -= line.Slopes[j] * means[u]
			}
			nodes[v].Regressors, nodes[v].Lines, nodes[v].Rows = g.Neighbours[v], []model.Line{line}, []float64{floats.Sum(sample.Selected().Weight)}
		}
	}
	return nil
}

// selectCovariance replaces each row of the matrix in turn by what the node's regression on its neighbours implies.
func selectCovariance(ctx context.Context, w stats.Matrix, neighbours [][]int) (slopes [][]float64, variances []float64, err error) {
	const mostSweeps, tolerance = 2000, 1e-8
	slopes, variances = make([][]float64, w.Size), make([]float64, w.Size)
	row := make([]float64, w.Size)
	for sweep, moved := 0, 1.0; moved > tolerance; sweep++ {
		if moved = 0; ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		for v, given := range neighbours {
			var block mat.SymDense
			if variances[v] = 1; given == nil {
				continue
			}
			if block.SubsetSym(w.Symmetric(), given); !stats.Invert(&block) || sweep == mostSweeps {
				return nil, nil, errTooFewRows
			}
			slopes[v] = make([]float64, len(given))
			clear(row)
			for a, u := range given {
				for b, other := range given {
					slopes[v][a] += block.At(a, b) * w.At(v, other)
				}
				floats.AddScaled(row, slopes[v][a], w.Row(u))
			}
			if variances[v], row[v] = 1-row[v], 1; variances[v] < stats.Redundant {
				return nil, nil, errTooFewRows
			}
			for u, r := range row {
				moved, w.Row(v)[u], w.Row(u)[v] = max(moved, math.Abs(r-w.At(v, u))), r, r
			}
		}
	}
	return slopes, variances, nil
}

var errTooFewRows = errors.New("the rows are too few for this graph's likelihood to have a maximum; use --estimator shrink")
