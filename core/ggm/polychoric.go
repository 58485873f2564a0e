package ggm

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mathext"

	"edgewise/core/stats"
)

// mostGrades is the most ordered categories of a column; one with more values is cut at its quantiles.
const mostGrades = 12

// graded is a column as ordered categories, which are stretches of a standard normal variable.
type graded struct {
	grades       []int     // by selected row; −1 if missing
	cuts, shares []float64 // between neighbouring grades: the normal value, and the share below it
}

func grade(values []float64, rows stats.Rows) graded {
	quantiles := stats.WeightedQuantiles(values, rows)
	keys := make([]float64, len(rows.Index))
	for i, row := range rows.Index {
		keys[i] = quantiles[row]
	}
	distinct := func() []float64 {
		return slices.Compact(slices.DeleteFunc(slices.Sorted(slices.Values(keys)), math.IsNaN))
	}
	levels := distinct()
	if len(levels) > mostGrades {
		for i := range keys {
			keys[i] = math.Floor(keys[i] * mostGrades)
		}
		levels = distinct()
	}
	g, counts, total := graded{grades: make([]int, len(keys))}, make([]float64, len(levels)), 0.0
	for i, key := range keys {
		if g.grades[i] = slices.Index(levels, key); g.grades[i] >= 0 {
			counts[g.grades[i]], total = counts[g.grades[i]]+rows.Weight[i], total+rows.Weight[i]
		}
	}
	for level, below := 0, 0.0; level < len(levels)-1; level++ {
		below += counts[level]
		g.shares, g.cuts = append(g.shares, below/total), append(g.cuts, mathext.NormalQuantile(below/total))
	}
	return g
}

// polychoric estimates the correlations of normal variables behind ordered categories, in Olsson's (1979) two steps.
func (p *Problem) polychoric() *stats.Moments {
	m, rows, columns := *p.Sample.Moments(), p.Sample.Selected(), make([]graded, p.Len())
	m.Correlation = stats.NewMatrix(p.Len())
	for v, values := range p.Sample.Values {
		columns[v] = grade(values, rows)
	}
	p.Each(p.Len(), func(_, v int) {
		m.Correlation.Row(v)[v] = 1
		for u := 0; u < v && p.Context.Err() == nil; u++ {
			r := latentCorrelation(columns[u], columns[v], rows.Weight)
			m.Correlation.Row(v)[u], m.Correlation.Row(u)[v] = r, r
		}
	})
	stats.Repair(m.Correlation)
	return &m
}

var legendre = sync.OnceValues(func() (nodes, weights []float64) {
	nodes, weights = make([]float64, 10), make([]float64, 10)
	quad.Legendre{}.FixedLocations(nodes, weights, 0, 1)
	return nodes, weights
})

func latentCorrelation(a, b graded, weights []float64) float64 {
	if len(a.cuts) == 0 || len(b.cuts) == 0 {
		return 0
	}
	var counts [mostGrades][mostGrades]float64
	for i, weight := range weights {
		if a.grades[i] >= 0 && b.grades[i] >= 0 {
			counts[a.grades[i]][b.grades[i]] += weight
		}
	}
	nodes, spans := legendre()
	rows, columns := append(slices.Clip(a.shares), 1), append(slices.Clip(b.shares), 1)
	return math.Sin(minimise(func(angle float64) (misfit float64) {
		// Φ₂(h, k; sin θ) = Φ(h)Φ(k) + ∫₀^θ exp(−(h² + k² − 2hk sin t) / (2 cos² t)) dt / 2π
		var below [mostGrades + 1][mostGrades + 1]float64
		for n, node := range nodes {
			sin, cos := math.Sincos(node * angle)
			for i, h := range a.cuts {
				for j, k := range b.cuts {
					below[i+1][j+1] += spans[n] * angle / (2 * math.Pi) * math.Exp(-(h*h+k*k-2*h*k*sin)/(2*cos*cos))
				}
			}
		}
		for i, x := range rows {
			for j, y := range columns {
				below[i+1][j+1] += x * y
				misfit -= counts[i][j] * math.Log(max(below[i+1][j+1]-below[i][j+1]-below[i+1][j]+below[i][j], 1e-12))
			}
		}
		return misfit
	}, -1.45, 1.45, 1e-4))
}
