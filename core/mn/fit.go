package mn

import (
	"math"
	"slices"

	"edgewise/core/graph"
	"edgewise/core/stats"
)

// mostJointCells bounds the table of one component in iterative proportional fitting.
const mostJointCells = 1 << 18

// LogLikelihood is the maximum for a discrete Markov network, with a factor on each clique. A decomposable component
// has it in closed form, from its cliques and separators; any other gets iterative proportional fitting (Deming
// and Stephan 1940). It reports false if such a component's joint table is too large.
func LogLikelihood(sample *stats.Sample, edges []graph.Edge) (total float64, fitted bool) {
	whole, counter := graph.New(len(sample.Levels), edges...), sample.NewCounter()
	for _, nodes := range whole.Components() {
		g := graph.New(len(nodes))
		for i, v := range nodes {
			for _, u := range whole.Neighbours[v] {
				g.AddUndirected(i, slices.Index(nodes, u))
			}
		}
		cliques, chordal := g.Cliques()
		for _, c := range cliques { // P(clique | separator), a node at a time
			given := pick(nodes, c.Separator)
			for _, v := range pick(nodes, c.Nodes) {
				if !slices.Contains(given, v) {
					total += stats.NewXLogX().LogLikelihood(counter.Focus(v, given, 0))
					given = append(given, v)
				}
			}
		}
		if !chordal {
			total += scaleToMargins(sample, nodes, g)
		}
	}
	return total, !math.IsInf(total, 0)
}

func pick(nodes, positions []int) []int {
	picked := make([]int, len(positions))
	for i, at := range positions {
		picked[i] = nodes[at]
	}
	return picked
}

// scaleToMargins scales a joint table to each clique's observed margin in turn, until the likelihood stands.
func scaleToMargins(sample *stats.Sample, nodes []int, g *graph.Graph) (logLikelihood float64) {
	strides, cells := make([]int, len(nodes)), 1
	for i, v := range nodes {
		if strides[i], cells = cells, cells*sample.Levels[v]; cells > mostJointCells {
			return math.Inf(-1)
		}
	}
	counts, rows := make([]float64, cells), sample.Selected()
	for i, row := range rows.Index {
		cell := 0
		for j, v := range nodes {
			cell += strides[j] * int(sample.Codes[v][row])
		}
		counts[cell] += rows.Weight[i]
	}
	var margins [][]int32 // by clique, each cell's place in its margin
	for _, clique := range g.MaximalCliques() {
		places := make([]int32, cells)
		for _, j := range clique {
			levels := sample.Levels[nodes[j]]
			for cell := range places {
				places[cell] = places[cell]*int32(levels) + int32(cell/strides[j]%levels)
			}
		}
		margins = append(margins, places)
	}
	joint, observed, current := slices.Repeat([]float64{1}, cells), make([]float64, cells), make([]float64, cells)
	for round, last := 0, math.Inf(-1); round < 100 && (round == 0 || logLikelihood-last > 1e-8); round++ {
		for _, places := range margins {
			clear(observed)
			clear(current)
			for cell, place := range places {
				observed[place], current[place] = observed[place]+counts[cell], current[place]+joint[cell]
			}
			for cell, place := range places {
				joint[cell] *= observed[place] / max(current[place], 1e-300)
			}
		}
		if round > 0 {
			last = logLikelihood
		}
		total := 0.0
		logLikelihood = 0
		for cell, count := range counts {
			if total += count; count > 0 {
				logLikelihood += count * math.Log(joint[cell])
			}
		}
		logLikelihood -= total * math.Log(total)
	}
	return logLikelihood
}
