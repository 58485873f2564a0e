// Package measures describes ensembles of graphs, and the distance between two graphs.
package measures

import (
	"cmp"
	"context"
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
	Chosen    int      `json:"chosen_pairs,omitempty" toml:"chosen_pairs,omitzero"` // the pairs measured, if not all
	Links     []Link   `json:"-" toml:"links,omitempty"`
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

	Uniform *Uniform        `json:"uniform_dag,omitempty" toml:"uniform_dag,omitempty"` // for arcs
	Tests   map[string]Test `json:"tests,omitempty" toml:"tests,omitempty"`
}

// Uniform holds the normalised measures of DAGs drawn uniformly, which cannot reach 1.
type Uniform struct {
	TotalNorm     float64 `json:"total_norm"     toml:"total_norm"`
	FrobeniusNorm float64 `json:"frobenius_norm" toml:"frobenius_norm"`
}

// Options narrow and extend the measures. The zero value suits most.
type Options struct {
	Pairs   map[[2]int]bool // the only pairs to measure, smaller node first; nil for all
	Draws   int             // of the Monte Carlo tests; 0 for none
	Sampler string          // one of Samplers
	Classes bool            // the graphs are equivalence classes, even if all their edges are directed
	Ordered int             // the possible arcs of a time series, where each is a pair of its own with no direction to vary; otherwise 0
	Seed    uint64
	Workers int
}

func (o Options) within(graphs [][]graph.Edge) [][]graph.Edge {
	if o.Pairs == nil {
		return graphs
	}
	narrow := make([][]graph.Edge, len(graphs))
	for i, edges := range graphs {
		narrow[i] = slices.DeleteFunc(slices.Clone(edges), func(e graph.Edge) bool { return !o.Pairs[e.Pair()] })
	}
	return narrow
}

// Measure describes at least two graphs on at least two nodes.
func Measure(ctx context.Context, nodes int, all [][]graph.Edge, o Options) (*Variability, error) {
	graphs, pairs, edges, directed := o.within(all), cmp.Or(o.Ordered, nodes*(nodes-1)/2), 0, false
	if o.Pairs != nil {
		pairs = len(o.Pairs)
	}
	for i, g := range all {
		edges += len(graphs[i])
		directed = directed || o.Ordered == 0 && slices.ContainsFunc(g, func(e graph.Edge) bool { return e.Directed })
	}
	n, m, k := float64(nodes), float64(len(graphs)), float64(pairs)
	size := min(m, k, float64(edges))
	if o.Draws > 0 {
		size = max(size, math.Sqrt(float64(o.Workers)*(min(m, k)*min(m, k)+2*m*n*n)))
	}
	if err := limits.Check(24*size*size, "measuring variability", "use fewer replicates, or no --draws"); err != nil {
		return nil, err
	}
	skeleton := encode(graphs, bernoulli, false).spectrum(pairs, bernoulli.variance)
	v := &Variability{Skeleton: skeleton.spread(bernoulli.variance, k), Chosen: len(o.Pairs), Links: links(graphs)}
	v.Skeleton.Tests = asymptoticTests(skeleton, m, k)
	if density := float64(edges) / (m * k); density > 0 && density < 1 {
		v.Stability = new(1 - m/(m-1)*skeleton.trace/(k*density*(1-density)))
	}
	if directed {
		v.Arcs = new(encode(graphs, trinomial, false).spectrum(pairs, trinomial.variance).spread(trinomial.variance, k))
		variance, covariance := graph.ArcMoments(nodes)
		v.Arcs.Uniform = &Uniform{variance, frobeniusNorm(k*variance, k*variance*variance+o.touching(n)*covariance*covariance, 1, k)}
	}
	if o.Draws == 0 {
		return v, nil
	}
	err := o.testSkeleton(ctx, v.Skeleton.Tests, skeleton, len(graphs), pairs)
	if directed && err == nil {
		v.Arcs.Tests, err = o.testArcs(ctx, nodes, all, pairs)
	}
	return v, err
}

// touching counts the ordered couples of pairs that share a node.
func (o Options) touching(n float64) (count float64) {
	if o.Pairs == nil {
		return n * (n - 1) * (n - 2)
	}
	degrees := map[int]float64{}
	for pair := range o.Pairs {
		for _, v := range pair {
			count += 2 * degrees[v]
			degrees[v]++
		}
	}
	return count
}

// frobeniusNorm is written so that nothing cancels when k is large.
func frobeniusNorm(trace, squares, u, k float64) float64 {
	return (2*u*k*trace - squares) / (u * u * k * (2*k - 1))
}

// spectrum sums up the eigenvalues λ of Σ.
type spectrum struct {
	trace, squares float64 // Σλ and Σλ²
	rank           int
	logDet         float64 // −Inf if the rank is under the number of pairs
	regularised    float64 // Σ ln(1 + λ/u)
}

// spectrum describes so many pairs. With a u of 0 it leaves out what no test needs.
func (x *coded) spectrum(pairs int, u float64) spectrum {
	s, size := spectrum{logDet: math.Inf(-1)}, len(x.vectors)
	if size == 0 {
		return s
	}
	entries := x.gram()
	s.trace, s.squares = mat.NewDense(size, size, entries).Trace(), floats.Dot(entries, entries)
	if u > 0 || pairs < x.graphs {
		var logDet float64
		if s.rank, logDet = factorise(slices.Clone(entries), size); s.rank == pairs {
			s.logDet = logDet
		}
	}
	if u > 0 {
		floats.Scale(1/u, entries)
		for i := range size {
			entries[i*size+i]++
		}
		_, s.regularised = factorise(entries, size)
	}
	return s
}

// spread normalises for k pairs, each of variance u at most.
func (s spectrum) spread(u, k float64) Spread {
	return Spread{
		Total: s.trace, TotalNorm: s.trace / (u * k), Generalised: math.Exp(s.logDet), GeneralisedNorm: math.Exp(s.logDet - k*math.Log(u)),
		Frobenius: s.squares - 2*u*k*s.trace + u*u*k*k*k, FrobeniusNorm: frobeniusNorm(s.trace, s.squares, u, k),
		Rank: s.rank, EffectiveRank: s.trace * s.trace / max(s.squares, math.SmallestNonzeroFloat64), RegularisedNorm: s.regularised / (k * math.Ln2),
	}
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
