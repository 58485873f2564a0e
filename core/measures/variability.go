// Package measures describes ensembles of graphs, and the distance between two graphs.
package measures

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"edgewise/core/graph"
	"edgewise/core/limits"
)

// Variability is Scutari's (2013) description of an ensemble.
type Variability struct {
	Skeleton Spread  `json:"skeleton"       toml:"skeleton"`
	Arcs     *Spread `json:"arcs,omitempty" toml:"arcs,omitempty"` // nil if no graph has an arc
	// Stability is Nogueira's (2018) agreement beyond chance; nil if the graphs are all empty or all complete.
	Stability *float64 `json:"-" toml:"stability,omitempty"`
}

// Spread sums up the covariance matrix Σ of the pairs of nodes. The normalised
// forms run from 0, for identical graphs, to 1 at maximum entropy.
type Spread struct {
	Total           float64 `json:"total"                toml:"total"`
	TotalNorm       float64 `json:"total_norm"           toml:"total_norm"`
	Generalised     float64 `json:"generalised"          toml:"generalised"`
	GeneralisedNorm float64 `json:"generalised_norm"     toml:"generalised_norm"`
	Frobenius       float64 `json:"frobenius"            toml:"frobenius"`
	FrobeniusNorm   float64 `json:"frobenius_norm"       toml:"frobenius_norm"`
	Rank            int     `json:"rank"                 toml:"rank"`
	EffectiveRank   float64 `json:"effective_rank"       toml:"effective_rank"`
	RegularisedNorm float64 `json:"regularised_det_norm" toml:"regularised_det_norm"`

	Uniform *Uniform `json:"uniform_dag,omitempty" toml:"uniform_dag,omitempty"` // for arcs
}

// Uniform holds the normalised measures of DAGs drawn uniformly, which cannot reach 1.
type Uniform struct {
	TotalNorm     float64 `json:"total_norm"     toml:"total_norm"`
	FrobeniusNorm float64 `json:"frobenius_norm" toml:"frobenius_norm"`
}

// Measure describes at least two graphs on at least two nodes.
func Measure(nodes int, graphs [][]graph.Edge) (*Variability, error) {
	n, m := float64(nodes), float64(len(graphs))
	k, edges, directed := n*(n-1)/2, 0, false
	for _, g := range graphs {
		edges += len(g)
		directed = directed || slices.ContainsFunc(g, func(e graph.Edge) bool { return e.Directed })
	}
	skeleton, err := spreadOf(graphs, bernoulli, k)
	if err != nil {
		return nil, err
	}
	v := &Variability{Skeleton: skeleton}
	if density := float64(edges) / (m * k); density > 0 && density < 1 {
		v.Stability = new(1 - m/(m-1)*skeleton.Total/(k*density*(1-density)))
	}
	if !directed {
		return v, nil
	}
	arcs, err := spreadOf(graphs, trinomial, k)
	variance, covariance := graph.ArcMoments(nodes)
	arcs.Uniform = &Uniform{variance, frobeniusNorm(k*variance, k*variance*variance+n*(n-1)*(n-2)*covariance*covariance, 1, k)}
	v.Arcs = &arcs
	return v, err
}

// frobeniusNorm is written so that nothing cancels when k is large.
func frobeniusNorm(trace, squares, u, k float64) float64 {
	return (2*u*k*trace - squares) / (u * u * k * (2*k - 1))
}

func spreadOf(graphs [][]graph.Edge, c coding, k float64) (Spread, error) {
	x, u := encode(graphs, c, false), c.variance
	size := len(x.vectors)
	if err := limits.Check(24*float64(size)*float64(size), "measuring variability", "use fewer replicates"); err != nil {
		return Spread{}, err
	}
	s := Spread{Frobenius: u * u * k * k * k}
	if size == 0 {
		return s, nil
	}
	entries := x.gram()
	s.Total = mat.NewDense(size, size, entries).Trace()
	squares := floats.Dot(entries, entries)
	s.TotalNorm, s.EffectiveRank = s.Total/(u*k), s.Total*s.Total/squares
	s.Frobenius, s.FrobeniusNorm = s.Frobenius+squares-2*u*k*s.Total, frobeniusNorm(s.Total, squares, u, k)

	var logDet float64
	if s.Rank, logDet = factorise(slices.Clone(entries), size); float64(s.Rank) == k {
		s.Generalised, s.GeneralisedNorm = math.Exp(logDet), math.Exp(logDet-k*math.Log(u))
	}
	floats.Scale(1/u, entries)
	for i := range size {
		entries[i*size+i]++
	}
	_, logDet = factorise(entries, size)
	s.RegularisedNorm = logDet / (k * math.Ln2)
	return s, nil
}

// factorise finds the rank of a positive semidefinite matrix, which it
// overwrites, and the log determinant of its independent rows.
func factorise(entries []float64, size int) (rank int, logDet float64) {
	matrix := blas64.Symmetric{N: size, Stride: size, Data: entries, Uplo: blas.Upper}
	_, rank, _ = lapack64.Pstrf(matrix, make([]int, size), 1e-10*floats.Max(entries), make([]float64, 2*size))
	for i := range rank {
		logDet += 2 * math.Log(entries[i*size+i])
	}
	return rank, logDet
}
