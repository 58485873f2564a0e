package stats

import (
	"context"
	"math"

	"edgewise/core/parallel"
)

// Standardise centres complete columns, weighs each row by the root of its weight, and scales them to
// unit length, so that their products are their correlations. A constant column becomes 0.
func Standardise(columns [][]float64, rows Rows) [][]float64 {
	standard, total := make([][]float64, len(columns)), 0.0
	for _, weight := range rows.Weight {
		total += weight
	}
	for v, column := range columns {
		c, squares := findCentre(column, rows, total), 0.0
		standard[v] = make([]float64, len(rows.Index))
		for i, row := range rows.Index {
			x := (column[row] - c.mean) * c.scale * math.Sqrt(rows.Weight[i])
			standard[v][i], squares = x, squares+float64(x*x)
		}
		for i := 0; squares > 0 && i < len(rows.Index); i++ {
			standard[v][i] /= math.Sqrt(squares)
		}
	}
	return standard
}

// Products holds equally long vectors, and gives their products without ever holding all of those.
type Products struct {
	count, length int
	panels        []float64
}

// NewProducts packs the vectors.
func NewProducts(vectors [][]float64) Products {
	p := Products{count: len(vectors), length: len(vectors[0])}
	p.panels = make([]float64, (p.count+panelWidth)*p.length)
	for v, vector := range vectors {
		for i, x := range vector {
			p.panel(v)[i*panelWidth] = x
		}
	}
	return p
}

func (p Products) panel(v int) []float64 {
	return p.panels[v/panelWidth*panelWidth*p.length+v%panelWidth:]
}

// Each visits every vector, with its products with those before it.
func (p Products) Each(ctx context.Context, workers int, visit func(worker, v int, earlier []float64)) error {
	const height = 32 // rows that share one reading of the panels
	stride := p.count + 2*panelWidth
	buffers := parallel.NewLocal(workers, func() []float64 { return make([]float64, height*stride) })
	return parallel.For(ctx, workers, (p.count+height-1)/height, func(worker, block int) {
		sums, first := buffers[worker](), block*height
		last := min(first+height, p.count)
		for i := range height {
			clear(sums[i*stride:][:last+panelWidth])
		}
		for j := 0; j < last; j += panelWidth {
			for i := first; i < last; i += 4 {
				multiplyTile(sums[(i-first)*stride+j:], stride, p.panel(i), p.panel(j), p.length)
			}
		}
		for v := first; v < last; v++ {
			visit(worker, v, sums[(v-first)*stride:][:v])
		}
	})
}
