package ggm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"edgewise/core/graph"
	"edgewise/core/stats"
)

const (
	mostEdges = 2_000_000
	// FewestPairs is how many it takes to fit a null to.
	FewestPairs = 200
)

// pairs visits each node with its figures for the nodes before it.
type pairs func(visit func(worker, v int, earlier []float64))

func (p *Problem) productsOf(vectors [][]float64) pairs {
	products := stats.NewProducts(vectors)
	return func(visit func(int, int, []float64)) { _ = products.Each(p.Context, p.Workers, visit) } // the caller sees the context
}

func (p *Problem) entriesOf(m stats.Matrix) pairs {
	return func(visit func(int, int, []float64)) {
		p.Each(m.Size, func(worker, v int) { visit(worker, v, m.Row(v)[:v]) })
	}
}

func (p *Problem) count(all pairs) *sizes {
	counts := make([]int, max(p.Workers, 1)*binCount)
	all(func(worker, _ int, earlier []float64) {
		own := counts[worker*binCount:]
		for _, r := range earlier {
			own[binOf(r)]++
		}
	})
	for at := binCount; at < len(counts); at++ {
		counts[at%binCount] += counts[at]
	}
	return newSizes(counts[:binCount])
}

// collect lists the required pairs and those from a bin on, largest first.
func (p *Problem) collect(all pairs, s *sizes, from int) ([]graph.Weighted, error) {
	if at, _ := slices.BinarySearch(s.bins, from); (1-s.below(at))*s.pairs > mostEdges {
		return nil, fmt.Errorf("over %d pairs pass; ask for fewer edges", mostEdges)
	}
	byNode := make([][]graph.Weighted, p.Len())
	all(func(_, v int, earlier []float64) {
		for u, r := range earlier {
			if binOf(r) < from && (len(p.Rules) == 0 || !p.Rules.Requires(u, v)) || r == 0 || !p.Rules.Allows(u, v) {
				continue
			}
			e := graph.Join(u, v, r)
			e.Figures = s.figures(r)
			byNode[v] = append(byNode[v], e)
		}
	})
	edges := slices.Concat(byNode...)
	slices.SortStableFunc(edges, func(a, b graph.Weighted) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	return edges, nil
}

// Relevance joins the pairs whose correlation is at least a cutoff in size or, with no cutoff, significant at a false discovery rate.
func (p *Problem) Relevance(cutoff, rate float64) (Result, error) {
	var all pairs
	if vectors := p.Vectors(); vectors != nil {
		all = p.productsOf(vectors)
	} else {
		all = p.entriesOf(p.Moments().Correlation)
	}
	s := p.count(all)
	if p.Context.Err() != nil {
		return Result{}, nil
	}
	s.kappa, s.nulls = max(p.Rows()-1, 2), 1
	s.rate(false)
	from := binOf(cutoff)
	if cutoff == 0 {
		from = s.from(func(i int) bool { return s.q[i] <= rate })
	}
	edges, err := p.collect(all, s, from)
	weak := func(e graph.Weighted) bool { return math.Abs(e.Weight) < cutoff && !p.Rules.Requires(e.From, e.To) }
	return Result{Edges: slices.DeleteFunc(edges, weak)}, err
}

// shrunken is Schäfer and Strimmer's (2005) estimate: the correlations, drawn towards 0 by the intensity of least expected error.
type shrunken struct {
	partial   pairs
	intensity float64
	variances []float64 // of each node given all others, as a share of its own
}

var errSingular = errors.New("the shrunken correlations cannot be inverted")

func (p *Problem) shrink() (shrunken, error) {
	vectors, n := p.Vectors(), p.Len()
	if vectors != nil && len(vectors[0]) < n {
		return p.shrinkWide(vectors)
	}
	m := p.Moments()
	s := shrunken{intensity: p.Intensity(m, vectors), variances: make([]float64, n)}
	matrix := m.Correlation.Shrunken(s.intensity).Symmetric()
	if !stats.Invert(matrix) {
		return s, errSingular
	}
	partial := stats.NewMatrix(n)
	for v := range n {
		s.variances[v] = 1 / matrix.At(v, v)
		for u := range v {
			partial.Row(v)[u] = -matrix.At(u, v) * math.Sqrt(s.variances[u]*s.variances[v])
		}
	}
	s.partial = p.entriesOf(partial)
	return s, nil
}

// Intensity is the shrinkage of the correlations. Without their vectors it is that for a normal sample.
func (p *Problem) Intensity(m *stats.Moments, vectors [][]float64) float64 {
	spread, squares := m.Squares()
	if vectors != nil {
		spread = p.fourthMoments(vectors) - squares
	}
	return stats.Intensity(spread, squares, m.N)
}

// WideIntensity is the same from the rows × rows products, without the correlations themselves.
func (p *Problem) WideIntensity(vectors [][]float64) float64 {
	var gram mat.SymDense
	gram.SymOuterK(1, mat.NewDense(len(vectors), len(vectors[0]), slices.Concat(vectors...)).T())
	squares := math.Pow(mat.Norm(&gram, 2), 2) - gram.Trace() // a column has length 1, or 0 if constant
	return min(stats.Intensity(p.fourthMoments(vectors)-squares, squares, p.Rows()), 1-1e-9)
}

// Whitening returns L⁻ᵀ, where LLᵀ = ZᵀZ + λ/(1 − λ)·I and Z has a vector in each row.
func Whitening(z *mat.Dense, intensity float64) (*mat.TriDense, error) {
	var gram mat.SymDense
	gram.SymOuterK(1, z.T())
	for i := range gram.SymmetricDim() {
		gram.SetSym(i, i, gram.At(i, i)+intensity/(1-intensity))
	}
	var factor mat.Cholesky
	inverse := new(mat.TriDense)
	if !factor.Factorize(&gram) || inverse.InverseTri(factor.RawU()) != nil {
		return nil, errSingular
	}
	return inverse, nil
}

// fourthMoments sums, over ordered pairs of standardised columns, the mean square of their product.
func (p *Problem) fourthMoments(vectors [][]float64) (sum float64) {
	weights, rows := p.Sample.Selected().Weight, p.Rows()
	squares, fourths := make([]float64, len(weights)), make([]float64, len(weights))
	for _, vector := range vectors {
		for i, x := range vector {
			squares[i], fourths[i] = squares[i]+x*x, fourths[i]+x*x*x*x
		}
	}
	for i, weight := range weights {
		sum += (squares[i]*squares[i] - fourths[i]) * rows / weight
	}
	return sum
}

// shrinkWide inverts through the rows × rows problem (Woodbury). With U the whitened vectors,
// the inverse is (I − UᵀU)/λ, so partial correlations are products of rescaled columns of U.
func (p *Problem) shrinkWide(vectors [][]float64) (shrunken, error) {
	z := mat.NewDense(len(vectors), len(vectors[0]), slices.Concat(vectors...))
	s := shrunken{intensity: p.WideIntensity(vectors), variances: make([]float64, len(vectors))}
	whitening, err := Whitening(z, s.intensity)
	if err != nil {
		return s, err
	}
	var u mat.Dense
	u.Mul(z, whitening)
	for v := range vectors {
		vectors[v] = u.RawRowView(v)
		left := max(1-floats.Dot(vectors[v], vectors[v]), 1e-12)
		floats.Scale(1/math.Sqrt(left), vectors[v])
		s.variances[v] = s.intensity / left
	}
	s.partial = p.productsOf(vectors)
	return s, nil
}

// Shrink keeps the top pairs by shrunken partial correlation or, for a top of 0, those at least so probably real.
// With rows to spare, or too few pairs to fit one to, the null is the exact one. A chain also directs the edges whose
// ends differ beyond chance in partial variance, from the larger (Opgen-Rhein and Strimmer 2007).
func (p *Problem) Shrink(probability float64, top int, chain bool) (Result, error) {
	estimate, err := p.shrink()
	if err != nil {
		return Result{}, err
	}
	s, nodes := p.count(estimate.partial), float64(p.Len())
	if p.Context.Err() != nil {
		return Result{}, nil
	}
	fitted := s.pairs >= FewestPairs && p.Rows() < 2*nodes && len(s.bins) > 1
	if s.kappa, s.nulls = max(p.Rows()-nodes+1, 3), 1; fitted {
		s.fitNull()
	}
	s.rate(fitted)
	from := s.from(func(i int) bool { return s.local[i] < 1-probability })
	if top > 0 {
		from = s.from(func(i int) bool { return (1-s.share[i])*s.pairs < float64(top+len(p.Rules))-0.5 })
	}
	edges, err := p.collect(estimate.partial, s, from)
	if top > 0 && len(edges) > top {
		edges = append(edges[:top], slices.DeleteFunc(edges[top:], func(e graph.Weighted) bool { return !p.Rules.Requires(e.From, e.To) })...)
	}
	if chain && p.Context.Err() == nil {
		p.direct(edges, estimate.variances, probability)
	}
	return Result{edges, map[string]float64{"shrinkage": estimate.intensity, "kappa": s.kappa, "null_share": s.nulls}}, err
}

// direct fits a null to the log ratios of the partial variances. They are scaled down to where the null of a correlation is normal.
func (p *Problem) direct(edges []graph.Weighted, variances []float64, probability float64) {
	logs := make([]float64, len(variances))
	for v, variance := range variances {
		logs[v] = math.Log(variance) / 200
	}
	s := p.count(func(visit func(int, int, []float64)) {
		differences := make([]float64, len(logs))
		for v := range logs {
			copy(differences, logs[:v])
			floats.AddConst(-logs[v], differences[:v])
			visit(0, v, differences[:v])
		}
	})
	if s.pairs < FewestPairs || len(s.bins) < 2 {
		return
	}
	s.fitNull()
	s.rate(true)
	from := s.from(func(i int) bool { return s.local[i] < 1-probability })
	for i, e := range edges {
		if edges[i].Directed = binOf(logs[e.From]-logs[e.To]) >= from; edges[i].Directed && logs[e.From] < logs[e.To] {
			edges[i].From, edges[i].To = e.To, e.From
		}
	}
}
