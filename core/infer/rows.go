package infer

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"edgewise/core/graph"
	"edgewise/core/stats"
)

// Gap is missing cells of one row that share families, and so must be inferred together.
type Gap struct {
	Row    int32
	Weight float64 // of all the rows with the same gap
	nodes  []int   // whose families hold a missing cell, parents first
}

// gapFinder finds the gaps of a table's rows.
type gapFinder struct {
	*Network
	d    *stats.Data
	rank []int // in the order
	seen graph.Bits
}

func (n *Network) newGapFinder(d *stats.Data) *gapFinder {
	f := &gapFinder{n, d, make([]int, len(n.Nodes)), graph.NewBits(len(n.Nodes))}
	for at, v := range n.order {
		f.rank[v] = at
	}
	return f
}

// around lists the nodes of the gap that holds one node, which counts as missing, and marks them as seen.
func (f *gapFinder) around(v int, row int32) []int {
	nodes := []int{v}
	f.seen.Add(v)
	reach := func(u int) {
		if !f.seen.Has(u) && (f.d.Missing(u, row) || f.d.Intervened == nil || int(f.d.Intervened[row]) != u) {
			f.seen.Add(u)
			nodes = append(nodes, u)
		}
	}
	for next := 0; next < len(nodes); next++ {
		u := nodes[next]
		for _, parent := range f.dag.Parents[u] {
			if f.d.Missing(parent, row) {
				reach(parent)
			}
		}
		for i := 0; (u == v || f.d.Missing(u, row)) && i < len(f.dag.Children[u]); i++ {
			reach(f.dag.Children[u][i])
		}
	}
	slices.SortFunc(nodes, func(a, b int) int { return f.rank[a] - f.rank[b] })
	return nodes
}

// load puts the row's values of some nodes, and of their parents, in the evidence.
func (n *Network) load(e *evidence, d *stats.Data, nodes []int, row int32) {
	for _, v := range nodes {
		e.values[v] = d.Cell(v, row)
		for _, u := range n.dag.Parents[v] {
			e.values[u] = d.Cell(u, row)
		}
	}
}

// each visits the nodes of every gap in a row.
func (f *gapFinder) each(row int32, visit func(nodes []int)) {
	clear(f.seen)
	for v := range f.Nodes {
		if f.d.Missing(v, row) && !f.seen.Has(v) {
			visit(f.around(v, row))
		}
	}
}

// DrawGaps draws each gap of several cells in some rows from its exact posterior, into a completed copy
// of the table. One that is too large to solve quickly stays as it is.
func (n *Network) DrawGaps(ctx context.Context, d, completed *stats.Data, rows []int32, words *rand.PCG) {
	const mostCost = 1e5
	f, e, r, values := n.newGapFinder(d), n.newEvidence(nil), newRandom(words), make([]float64, len(n.Nodes))
	for _, row := range rows {
		f.each(row, func(nodes []int) {
			missing := slices.DeleteFunc(slices.Clone(nodes), func(v int) bool { return !d.Missing(v, row) })
			if len(missing) == 1 || ctx.Err() != nil {
				return
			}
			n.load(e, d, nodes, row)
			s := n.newSystem(nodes, e, nil, false)
			if s.cost > mostCost {
				return
			}
			if _, err := s.weigh(ctx, plainSums); err != nil {
				return
			}
			copy(values, e.values)
			s.traceBack(values, r.pick)
			for _, b := range s.blocks {
				n.drawBlock(b, e, values, r)
			}
			for _, v := range missing {
				completed.Set(v, row, values[v])
			}
		})
	}
}

// Gaps lists those of a sample, with equal ones merged. They depend on the graph alone.
func (n *Network) Gaps(sample *stats.Sample) (gaps []Gap) {
	f, known, rows := n.newGapFinder(sample.Data), map[string]int{}, sample.Selected()
	var key []byte
	for i, row := range rows.Index {
		f.each(row, func(nodes []int) {
			key = key[:0]
			for _, u := range nodes {
				key = binary.AppendUvarint(key, uint64(u))
				for _, w := range append(slices.Clip(n.dag.Parents[u]), u) {
					key = binary.AppendUvarint(key, bits.Reverse64(math.Float64bits(sample.Cell(w, row))))
				}
			}
			at, met := known[string(key)]
			if !met {
				at, known[string(key)], gaps = len(gaps), len(gaps), append(gaps, Gap{Row: row, nodes: nodes})
			}
			gaps[at].Weight += rows.Weight[i]
		})
	}
	return gaps
}

// Expect is EM's E step for one gap. For each node, it visits weighted completions of its family that have the
// posterior's probabilities, means and covariances. It returns the log probability of what the families show.
func (n *Network) Expect(ctx context.Context, d *stats.Data, gaps []Gap, visit func(v int, values []float64, weight float64)) (logLikelihood float64, err error) {
	e, values := n.newEvidence(nil), make([]float64, len(n.Nodes))
	var shares, spare []float64
	for _, gap := range gaps {
		n.load(e, d, gap.nodes, gap.Row)
		s := n.newSystem(gap.nodes, e, nil, false)
		s.spare = spare
		logEvidence, err := s.solve(ctx)
		if err != nil {
			return 0, err
		}
		logLikelihood, spare = logLikelihood+gap.Weight*logEvidence, s.spare
		for _, v := range gap.nodes {
			family := append(slices.Clone(n.dag.Parents[v]), v)
			for _, u := range family {
				values[u] = e.values[u]
			}
			family = slices.DeleteFunc(family, e.knows)
			if n.Nodes[v].Discrete() {
				shares = s.marginal(shares, family)
				for place, share := range shares {
					n.configure(values, family, place)
					visit(v, values, gap.Weight*share)
				}
				continue
			}
			b := s.blockOf[v]
			shares, family = s.marginal(shares, b.switches), slices.DeleteFunc(family, func(u int) bool { return n.Nodes[u].Discrete() })
			for place, share := range shares {
				n.configure(values, b.switches, place)
				b.normals[place].sigmaPoints(family, values, func(part float64) { visit(v, values, gap.Weight*share*part) })
			}
		}
	}
	return logLikelihood, nil
}

// sigmaPoints visits 2k equally weighted points that have the mean and the covariance of k nodes (Julier and Uhlmann 1997).
func (g *normal) sigmaPoints(nodes []int, values []float64, visit func(weight float64)) {
	k := len(nodes)
	if k == 0 {
		visit(1)
		return
	}
	covariance := mat.NewSymDense(k, nil)
	for a, u := range nodes {
		for b, v := range nodes[:a+1] {
			covariance.SetSym(a, b, *g.at(g.turn[u], g.turn[v]))
		}
	}
	root, _ := lapack64.Potrf(covariance.RawSymmetric()) // where rounding stops it, the rest is as small as that
	for point := range 2 * k {
		for a, v := range nodes {
			if values[v] = g.vector[g.turn[v]]; a >= point/2 {
				values[v] += float64(1-point%2*2) * math.Sqrt(float64(k)) * root.Data[point/2*root.Stride+a]
			}
		}
		visit(0.5 / float64(k))
	}
}

// ImpossibleRowError is a row to which the model gives no chance.
type ImpossibleRowError struct{ Row int }

func (e ImpossibleRowError) Error() string {
	return fmt.Sprintf("the model gives row %d no chance", e.Row+1)
}

// Predict gives a node's posterior in each row of a table, from all the other cells that the row has.
func (n *Network) Predict(ctx context.Context, d *stats.Data, v int) ([]Posterior, error) {
	d = d.Shallow()
	d.Codes[v], d.Values[v] = slices.Clone(d.Codes[v]), slices.Clone(d.Values[v])
	fill(d, v, 0)
	predictions, blanketed, members := make([]Posterior, d.Rows), []int32{}, n.dag.Blanket(v)
	f, e := n.newGapFinder(d), n.newEvidence(nil)
	for row := range int32(d.Rows) {
		if !slices.ContainsFunc(members, func(u int) bool { return d.Missing(u, row) }) {
			blanketed = append(blanketed, row)
			continue
		}
		clear(f.seen)
		nodes := f.withoutBarren(f.around(v, row), v, row)
		n.load(e, d, nodes, row)
		e.values[v] = math.NaN()
		s := n.newSystem(nodes, e, nil, false)
		if logEvidence, err := s.solve(ctx); err != nil {
			return nil, err
		} else if logEvidence == impossible {
			return nil, ImpossibleRowError{int(row)}
		}
		predictions[row] = s.posterior(v)
	}
	b, levels := &blanket{Network: n, d: d, e: e}, n.levels(v)
	b.compute(v, blanketed)
	for at, row := range blanketed {
		if levels == 0 {
			predictions[row] = Posterior{Node: v, Mean: b.means[at], SD: 1 / math.Sqrt(b.weights[at])}
		} else if predictions[row] = (Posterior{Node: v, Probabilities: b.logs[at*levels:][:levels:levels]}); fromLogs(predictions[row].Probabilities) == impossible {
			return nil, ImpossibleRowError{int(row)}
		}
	}
	return predictions, nil
}

// withoutBarren keeps, of a gap's nodes, the target, those observed, and their ancestors.
func (f *gapFinder) withoutBarren(nodes []int, target int, row int32) []int {
	for _, u := range slices.Backward(nodes) {
		if u != target && f.d.Missing(u, row) && !slices.ContainsFunc(f.dag.Children[u], f.seen.Has) {
			f.seen.Remove(u)
		}
	}
	return slices.DeleteFunc(nodes, func(u int) bool { return !f.seen.Has(u) })
}
