package infer

import (
	"context"
	"math"
	"slices"

	"edgewise/core/model"
)

// block is some continuous nodes that unknown continuous values tie together. For each
// configuration of their unknown discrete parents, those values are jointly normal.
type block struct {
	nodes    []int // parents first
	switches []int // the unknown discrete parents
	*pattern       // of the unknown continuous nodes
	normals  []*normal
}

// blocksOf groups continuous nodes. The tied ones, which are unknown, get a covariance.
func (n *Network) blocksOf(nodes []int, e *evidence, tied []int) (blocks []*block) {
	sets := make([][]int, len(nodes), len(nodes)+1)
	for i, v := range nodes {
		sets[i] = slices.DeleteFunc(append(slices.Clone(n.Nodes[v].Regressors), v), e.knows)
	}
	if len(tied) > 0 {
		sets = append(sets, tied)
	}
	for _, members := range linked(sets) {
		b := new(block)
		var own [][]int
		for _, i := range members {
			if own = append(own, sets[i]); i < len(nodes) {
				b.nodes, b.switches = append(b.nodes, nodes[i]), append(b.switches, n.Nodes[nodes[i]].Parents...)
			}
		}
		slices.Sort(b.switches)
		b.switches, b.pattern = slices.DeleteFunc(slices.Compact(b.switches), e.knows), newPattern(own)
		blocks = append(blocks, b)
	}
	return blocks
}

// linked groups the positions of sets that shared members link, each group rising.
func linked(sets [][]int) (groups [][]int) {
	holders := map[int][]int{}
	for i, set := range sets {
		for _, v := range set {
			holders[v] = append(holders[v], i)
		}
	}
	seen := make([]bool, len(sets))
	for start := range sets {
		if seen[start] {
			continue
		}
		group := []int{start}
		seen[start] = true
		for next := 0; next < len(group); next++ {
			for _, v := range sets[group[next]] {
				for _, i := range holders[v] {
					if !seen[i] {
						seen[i], group = true, append(group, i)
					}
				}
				delete(holders, v)
			}
		}
		slices.Sort(group)
		groups = append(groups, group)
	}
	return groups
}

// configure writes into values the levels of some nodes at a place in their table.
func (n *Network) configure(values []float64, nodes []int, place int) {
	for _, v := range slices.Backward(nodes) {
		values[v], place = float64(place%n.levels(v)), place/n.levels(v)
	}
}

// lineAt gives a continuous node's line, and its mean, where its parents have some values.
func (n *Network) lineAt(values []float64, v int) (*model.Line, float64) {
	node := &n.Nodes[v]
	line := &node.Lines[n.Place(values, node.Parents)]
	return line, line.Expect(func(j int) float64 { return values[node.Regressors[j]] })
}

// likelihood conditions the block in each configuration, and returns the log density of its known nodes as a factor on the switches.
func (n *Network) likelihood(ctx context.Context, b *block, e *evidence, scratch []float64) (factor, error) {
	f := dense(b.switches, n.levels, make([]float64, int(n.Cells(b.switches))), 0)
	f.logs, b.normals = true, make([]*normal, len(f.values))
	for place := range f.values {
		n.configure(scratch, b.switches, place)
		var err error
		if b.normals[place], f.values[place], err = n.condition(b, e, scratch); err != nil {
			return f, err
		}
		if place%256 == 255 && ctx.Err() != nil {
			return f, ctx.Err()
		}
	}
	return f, nil
}

// departures gives the block's unknown nodes the means that their parents alone suggest, and returns
// the distribution of their departures from those. That keeps large means from costing digits.
func (n *Network) departures(b *block, e *evidence, values []float64) *normal {
	g := b.newNormal()
	var turns []int
	var weights []float64
	for _, v := range b.nodes {
		line, mean := n.lineAt(values, v)
		if turns, weights = turns[:0], weights[:0]; !e.knows(v) {
			values[v], turns, weights = mean, append(turns, b.turn[v]), append(weights, -1/line.SD)
		}
		for j, u := range n.Nodes[v].Regressors {
			if !e.knows(u) {
				turns, weights = append(turns, b.turn[u]), append(weights, line.Slopes[j]/line.SD)
			}
		}
		for a, i := range turns {
			g.vector[i] += weights[a] * (values[v] - mean) / line.SD
			for c, j := range turns[:a+1] {
				*g.at(i, j) += weights[a] * weights[c]
			}
		}
	}
	return g
}

// drawBlock draws the block's unknown nodes, where the values hold its switches.
func (n *Network) drawBlock(b *block, e *evidence, values []float64, r random) {
	g := n.departures(b, e, values)
	_, _ = g.factorise() // it has been before
	for i, later := range slices.Backward(g.later) {
		g.vector[i] += r.NormFloat64() / math.Sqrt(g.diagonal[i])
		for a, j := range later {
			g.vector[i] += g.off[i][a] * g.vector[j]
		}
		values[g.variables[i]] += g.vector[i]
	}
}

func (n *Network) condition(b *block, e *evidence, values []float64) (g *normal, logDensity float64, err error) {
	g = n.departures(b, e, values)
	logDet, err := g.factorise()
	if err != nil {
		return nil, 0, err
	}
	g.toMoments()
	for i, v := range b.variables {
		values[v] += g.vector[i]
		g.vector[i] = values[v]
	}
	// p(known) = p(known, x) / p(x | known) at any x, and here at the mean.
	logDensity = model.HalfLogTwoPi*float64(len(b.variables)) - logDet/2
	for _, v := range b.nodes {
		line, mean := n.lineAt(values, v)
		logDensity += line.LogDensity(values[v] - mean)
	}
	return g, logDensity, nil
}

// moments gives the means and the covariance of some of the block's unknown nodes, where its configurations have some weights.
func (b *block) moments(weights []float64, u, v int) (meanU, covariance float64) {
	i, j, meanV := b.turn[u], b.turn[v], 0.0
	for place, g := range b.normals {
		meanU, meanV = meanU+weights[place]*g.vector[i], meanV+weights[place]*g.vector[j]
	}
	for place, g := range b.normals {
		covariance += weights[place] * (*g.at(i, j) + (g.vector[i]-meanU)*(g.vector[j]-meanV))
	}
	return meanU, covariance
}
