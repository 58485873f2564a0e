package infer

import (
	"errors"
	"math"
	"slices"

	"edgewise/core/graph"
)

// pattern is where the Cholesky factor of a sparse precision matrix is not zero.
type pattern struct {
	variables []int       // in the order of elimination
	turn      map[int]int // each one's place in that order
	later     [][]int     // by turn, the later turns that it is joined to, rising
	entries   float64
}

// newPattern eliminates by least degree, where each of some sets of variables is complete.
func newPattern(sets [][]int) *pattern {
	variables := slices.Compact(slices.Sorted(slices.Values(slices.Concat(sets...))))
	numbered := make([][]int, len(sets))
	for i, set := range sets {
		for _, v := range set {
			at, _ := slices.BinarySearch(variables, v)
			numbered[i] = append(numbered[i], at)
		}
	}
	p, rest := &pattern{turn: map[int]int{}}, graph.NeighbourSets(len(variables), numbered)
	graph.Eliminate(rest, func(v int) float64 { return float64(rest[v].Count()) }, func(v int, neighbours graph.Bits) {
		p.turn[variables[v]], p.variables, p.later = len(p.variables), append(p.variables, variables[v]), append(p.later, slices.Collect(neighbours.All()))
	})
	for _, later := range p.later {
		for i, v := range later {
			later[i] = p.turn[variables[v]]
		}
		slices.Sort(later)
		p.entries += float64(len(later) + 3)
	}
	return p
}

// normal is a multivariate normal distribution on a pattern. It goes through three forms:
//
//	built:      log density = −½ xᵀΛx + vectorᵀx, with Λ in diagonal and off
//	factorised: xᵢ = vectorᵢ + offᵢ·(later x) + noise of variance 1/diagonalᵢ
//	moments:    the mean in vector, and the covariance in diagonal and off
type normal struct {
	*pattern
	diagonal, vector []float64
	off              [][]float64
}

func (p *pattern) newNormal() *normal {
	g := &normal{p, make([]float64, len(p.later)), make([]float64, len(p.later)), make([][]float64, len(p.later))}
	for i, later := range p.later {
		g.off[i] = make([]float64, len(later))
	}
	return g
}

// at is the entry of two turns that the pattern joins.
func (g *normal) at(i, j int) *float64 {
	if i == j {
		return &g.diagonal[i]
	}
	place, _ := slices.BinarySearch(g.later[min(i, j)], max(i, j))
	return &g.off[min(i, j)][place]
}

var errSingular = errors.New("the continuous nodes are tied so closely that their joint distribution cannot be computed")

// factorise returns the log determinant of the precision.
func (g *normal) factorise() (logDet float64, err error) {
	for i, later := range g.later {
		pivot, row := g.diagonal[i], g.off[i]
		if !(pivot > 0) || math.IsInf(pivot, 0) {
			return 0, errSingular
		}
		for a, j := range later {
			slope, place := -row[a]/pivot, 0
			g.diagonal[j] += slope * row[a]
			g.vector[j] += slope * g.vector[i]
			for b := a + 1; b < len(later); b++ {
				for g.later[j][place] != later[b] {
					place++
				}
				g.off[j][place] += slope * row[b]
			}
			row[a] = slope
		}
		g.vector[i] /= pivot
		logDet += math.Log(pivot)
	}
	return logDet, nil
}

// toMoments uses the recursion of Takahashi, Fagan and Chen (1973), which needs no entry off the pattern.
func (g *normal) toMoments() {
	var slopes []float64
	for i, later := range slices.Backward(g.later) {
		row := g.off[i]
		slopes = append(slopes[:0], row...)
		clear(row)
		g.diagonal[i] = 1 / g.diagonal[i]
		for a, j := range later {
			row[a] += slopes[a] * g.diagonal[j]
			for b, place := a+1, 0; b < len(later); b++ {
				for g.later[j][place] != later[b] {
					place++
				}
				row[a] += slopes[b] * g.off[j][place]
				row[b] += slopes[a] * g.off[j][place]
			}
			g.diagonal[i] += slopes[a] * row[a]
			g.vector[i] += slopes[a] * g.vector[j]
		}
	}
}
