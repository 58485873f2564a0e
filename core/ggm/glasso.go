package ggm

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"edgewise/core/graph"
	"edgewise/core/stats"
)

const (
	tolerance   = 1e-4 // on the entries of the fitted correlations
	pathLength  = 50
	patience    = 12 // penalties past the best before a path is given up
	subsamples  = 20
	instability = 0.05
	folds       = 5
)

// Selections lists the ways to choose the graphical lasso's penalty.
var Selections = []string{"ebic", "stars", "cv"}

// glasso maximises ln det Θ − tr SΘ − λ Σ|θᵢⱼ| off the diagonal, a column at a time (Friedman, Hastie and Tibshirani 2008).
type glasso struct {
	*Problem
	s, w, beta stats.Matrix // w is Θ⁻¹; row v of beta regresses v on the others
	lambda     float64
	penalties  func(v int, lambda float64, into []float64) []float64
	lasso      stats.Lasso
}

// newGlasso starts at the least penalty that leaves no edge.
func (p *Problem) newGlasso(s stats.Matrix) *glasso {
	g := &glasso{Problem: p, s: s, w: stats.NewMatrix(s.Size), beta: stats.NewMatrix(s.Size), lambda: 1e-6, penalties: p.Penalties}
	for v := range s.Size {
		g.w.Row(v)[v] = 1
		for _, r := range s.Row(v)[:v] {
			g.lambda = max(g.lambda, math.Abs(r))
		}
	}
	return g
}

// solve moves on to a smaller penalty. Drawing w towards S in proportion keeps it feasible and positive definite.
func (g *glasso) solve(lambda, tolerance float64) {
	if lambda < g.lambda {
		for i, r := range g.s.Values {
			g.w.Values[i] = r + lambda/g.lambda*(g.w.Values[i]-r)
		}
		g.lambda = lambda
	}
	var penalties []float64
	for sweep, moved := 0, 1.0; moved > tolerance && sweep < 500 && g.Context.Err() == nil; sweep++ {
		inner := max(min(moved/30, lambda/3), tolerance/3) // rough while the others move, but only the penalty's slack keeps w positive definite
		moved = 0
		for v := range g.s.Size {
			penalties = g.penalties(v, lambda, penalties)
			g.lasso.Solve(g.w, g.s.Row(v), penalties, g.beta.Row(v), inner)
			row := g.w.Row(v)
			g.lasso.Fitted[v] = 1
			for u, x := range g.lasso.Fitted[:len(row)] {
				if step := math.Abs(x - row[u]); step > 0 {
					if row[u], g.w.Values[u*g.w.Stride+v] = x, x; step > moved {
						moved = step
					}
				}
			}
		}
		moved = max(moved, 3*inner*0.999)
	}
}

// left is 1 − βᵀm for one node: with w, its residual variance.
func (g *glasso) left(v int, m stats.Matrix) float64 {
	sum, row := 1.0, m.Row(v)
	for u, b := range g.beta.Row(v) {
		sum -= b * row[u]
	}
	return sum
}

// fit is ln det Θ − tr SΘ, for the S of any sample.
func (g *glasso) fit(s stats.Matrix) float64 {
	var regression stats.Regression
	regression.Fit(g.w, 0, stats.Sequence(0, s.Size), nil)
	total := -regression.LogDet
	for v := range s.Size {
		total -= g.left(v, s) / max(g.left(v, g.w), stats.Redundant)
	}
	return total
}

// edges are weighed by partial correlation.
func (g *glasso) edges() []graph.Weighted {
	rows := make([][]float64, g.s.Size)
	for v := range rows {
		rows[v] = g.beta.Row(v)
	}
	return g.Agreed(rows)
}

// Glasso solves at one penalty.
func (p *Problem) Glasso(lambda float64) (Result, error) {
	m := p.Moments()
	if lambda == 0 && m.Distinct <= p.Len() {
		return Result{}, errors.New("with no more distinct rows than variables, glasso needs a lambda above 0; or use shrink")
	}
	g := p.newGlasso(m.Correlation)
	g.solve(lambda, tolerance)
	return Result{g.edges(), map[string]float64{"lambda": lambda}}, nil
}

// GlassoPath chooses the penalty along a path: by EBIC (Foygel and Drton 2010), by
// the stability of subsamples (Liu, Roeder and Wasserman 2010), or by cross-validation.
func (p *Problem) GlassoPath(selection string, gamma float64) Result {
	m := p.Moments()
	g, share := p.newGlasso(m.Correlation), 0.01
	if m.Distinct <= p.Len() {
		share = 0.1
	}
	path := Path(g.lambda, share, pathLength)
	merit := func(lambda float64) float64 {
		g.solve(lambda, 10*tolerance)
		return m.N*g.fit(g.s) - float64(len(g.edges()))*(math.Log(m.N)+4*gamma*math.Log(float64(p.Len())))
	}
	if selection != "ebic" {
		merit = p.resampledMerit(selection == "stars")
	}
	best, top := 0, math.Inf(-1)
	for i := 0; i < len(path) && i <= best+patience && p.Context.Err() == nil; i++ {
		value := merit(path[i])
		if math.IsInf(value, -1) {
			break
		} else if value > top {
			best, top = i, value
		}
	}
	g = p.newGlasso(m.Correlation)
	g.solve(path[best], tolerance)
	return Result{g.edges(), map[string]float64{"lambda": path[best]}}
}

// resampledMerit judges falling penalties on parts of the rows. All copies of a row go together.
func (p *Problem) resampledMerit(stars bool) func(lambda float64) float64 {
	rows, random := p.Sample.Selected(), rand.New(rand.NewPCG(p.Seed, 1))
	n := len(rows.Index)
	correlate := func(chosen []int) stats.Matrix {
		weights, part := make([]int32, p.Sample.Rows), *p
		for _, i := range chosen {
			weights[rows.Index[i]] = int32(rows.Weight[i])
		}
		part.Sample = p.Sample.Weigh(weights)
		return part.Moments().Correlation
	}
	var solvers []*glasso
	var heldout []stats.Matrix
	for order := random.Perm(n); !stars && len(solvers) < min(folds, max(n/3, 2)); {
		count := min(folds, max(n/3, 2))
		from, to := len(solvers)*n/count, (len(solvers)+1)*n/count
		solvers, heldout = append(solvers, p.newGlasso(correlate(slices.Concat(order[:from], order[to:])))), append(heldout, correlate(order[from:to]))
	}
	for stars && len(solvers) < subsamples {
		solvers = append(solvers, p.newGlasso(correlate(random.Perm(n)[:int(min(0.8*float64(n), 10*math.Sqrt(float64(n))))])))
	}
	return func(lambda float64) (merit float64) {
		p.Each(len(solvers), func(_, i int) { solvers[i].solve(lambda, 10*tolerance) })
		for i, s := range heldout {
			merit += solvers[i].fit(s)
		}
		if !stars {
			return merit
		}
		counts, disagreements := map[graph.Edge]int{}, 0
		for _, g := range solvers {
			for _, e := range g.edges() {
				counts[e.Edge]++
			}
		}
		for _, count := range counts {
			disagreements += 2 * count * (subsamples - count)
		}
		if float64(disagreements)/(subsamples*subsamples) > instability*float64(p.Len()*(p.Len()-1)/2) {
			return math.Inf(-1)
		}
		return -lambda
	}
}

// Select weighs a graph's edges by the partial correlations of greatest likelihood among
// those that are 0 elsewhere (Dempster 1972). Without rows to spare, it first shrinks the correlations by a twentieth.
func (p *Problem) Select(edges []graph.Edge) []graph.Weighted {
	m, joined := p.Moments(), graph.New(p.Len(), edges...)
	s := stats.NewMatrix(p.Len())
	copy(s.Values, m.Correlation.Values)
	for v := 0; m.Distinct <= p.Len()+1 && v < s.Size; v++ {
		for u := range s.Row(v) {
			s.Row(v)[u] *= 0.95
		}
		s.Row(v)[v] = 1
	}
	g := p.newGlasso(s)
	g.penalties = func(v int, _ float64, into []float64) []float64 {
		into = append(into[:0], slices.Repeat([]float64{math.Inf(1)}, s.Size)...)
		for _, u := range joined.Neighbours[v] {
			into[u] = 0
		}
		return into
	}
	g.solve(0, tolerance/100)
	weighted := make([]graph.Weighted, len(edges))
	for i, e := range edges {
		b := g.beta.At(e.From, e.To)
		weighted[i] = graph.Join(e.From, e.To, math.Copysign(math.Sqrt(math.Abs(b*g.beta.At(e.To, e.From))), b))
	}
	return weighted
}
