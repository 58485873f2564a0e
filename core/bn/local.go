package bn

import (
	"math"
	"slices"

	"edgewise/core/graph"
	"edgewise/core/model"
	"edgewise/core/stats"
)

// denseStrata is the most configurations of discrete parents that are all given a row.
const denseStrata = 1 << 12

// Local is a node's distribution given its parents, for judging rows that it has not seen. Unlike a model's
// node it can have any number of parents, as only the configurations that occur get a row. Each is smoothed by one imaginary row.
type Local struct {
	node                int
	factors, regressors []int
	sparse              bool
	seen                map[uint64]uint64 // numbers the configurations that occur, from 1; nil if all have their own number
	logTable            []float64         // by stratum, then level
	lines               []model.Line      // by stratum
}

// FitLocal fits one node, on the rows that do not intervene on it.
func FitLocal(sample *stats.Sample, v int, parents []int) *Local {
	l := &Local{node: v}
	l.factors, l.regressors = sample.Split(parents)
	count := 1
	for _, u := range l.factors {
		count = min(count*sample.Levels[u], denseStrata+1)
	}
	var f tally
	if l.sparse = count > denseStrata; !l.sparse {
		f.counts = sample.Tabulate(v, l.factors)
	}
	if f.counts == nil {
		f, count = l.tally(sample, count)
	}
	if sample.Levels[v] == 0 {
		l.lines = smoothing.lines(f.columns, f.strata)
		return l
	}
	l.logTable = Estimator{"bayes", float64(count)}.Table(f.counts, sample.Levels[v])
	for cell, p := range l.logTable {
		l.logTable[cell] = math.Log(p)
	}
	return l
}

// tally goes through the rows. It returns the number of strata, which is count unless they are sparse.
func (l *Local) tally(sample *stats.Sample, count int) (tally, int) {
	rows := sample.Observed(l.node)
	strata := strataOf(sample.Data, l.factors, rows.Index, l.sparse)
	if l.sparse {
		l.seen = map[uint64]uint64{}
		for i, key := range strata {
			if l.seen[key] == 0 {
				l.seen[key] = uint64(len(l.seen) + 1)
			}
			strata[i] = l.seen[key]
		}
		count = len(l.seen) + 1
	}
	return newTally(sample.Data, l.node, l.regressors, rows, strata, count), count
}

// strataOf numbers the configurations of some variables in some rows. Where they may be too many for a word, it hashes them.
func strataOf(d *stats.Data, factors []int, rows []int32, hashed bool) []uint64 {
	strata := make([]uint64, len(rows))
	for _, u := range factors {
		codes, radix := d.Codes[u], uint64(d.Levels[u])
		if hashed {
			radix |= 1 // so that no digit is shifted out of the word
		}
		for i, row := range rows {
			strata[i] = strata[i]*radix + uint64(codes[row])
		}
	}
	return strata
}

// addLogDensities adds the node's log density in each row to that row's sum, unless the row intervenes on it.
func (l *Local) addLogDensities(sums []float64, d *stats.Data, rows []int32) {
	levels, codes := uint64(d.Levels[l.node]), d.Codes[l.node]
	for i, stratum := range strataOf(d, l.factors, rows, l.sparse) {
		if l.sparse {
			stratum = l.seen[stratum]
		}
		switch row := rows[i]; {
		case d.Intervened != nil && int(d.Intervened[row]) == l.node:
		case levels > 0:
			sums[i] += l.logTable[stratum*levels+uint64(codes[row])]
		default:
			line := &l.lines[stratum]
			sums[i] += line.LogDensity(d.Values[l.node][row] - line.Expect(func(j int) float64 { return d.Values[l.regressors[j]][row] }))
		}
	}
}

// LogLikelihood sums the node's log density over some rows.
func (l *Local) LogLikelihood(d *stats.Data, rows []int32) (total float64) {
	sums := make([]float64, len(rows))
	l.addLogDensities(sums, d, rows)
	for _, x := range sums {
		total += x
	}
	return total
}

// Predict fits a node and its children, and gives its likeliest level, or its mean, in some rows, from all the other variables there.
func Predict(sample *stats.Sample, families *graph.Graph, v int, rows []int32) []float64 {
	d, locals := sample.Shallow(), []*Local{FitLocal(sample, v, families.Parents[v])}
	for _, child := range families.Children[v] {
		locals = append(locals, FitLocal(sample, child, families.Parents[child]))
	}
	blanket := func() []float64 {
		sums := make([]float64, len(rows))
		for _, l := range locals {
			l.addLogDensities(sums, d, rows)
		}
		return sums
	}
	predictions, best := make([]float64, len(rows)), slices.Repeat([]float64{impossible}, len(rows))
	for level := range d.Levels[v] {
		d.Codes[v] = slices.Repeat([]uint8{uint8(level)}, d.Rows)
		for i, density := range blanket() {
			if density > best[i] {
				predictions[i], best[i] = float64(level), density
			}
		}
	}
	if d.Levels[v] > 0 {
		return predictions
	}
	// The log density is a parabola in the node, so three points give its top.
	var at [3][]float64
	centre, step := stats.Mean(d.Values[v], sample.Selected()), locals[0].lines[0].SD
	for j := range at {
		d.Values[v] = slices.Repeat([]float64{centre + float64(j-1)*step}, d.Rows)
		at[j] = blanket()
	}
	for i := range predictions {
		predictions[i] = centre + step*(at[0][i]-at[2][i])/(2*(at[0][i]-2*at[1][i]+at[2][i]))
	}
	return predictions
}

// Forecast replaces some nodes' values in some rows by their likeliest level or their mean, parents first.
func Forecast(sample *stats.Sample, dag *graph.Graph, nodes []int, rows []int32) *stats.Data {
	d := sample.Clone()
	order, _ := dag.Order()
	for _, v := range order {
		if _, wanted := slices.BinarySearch(nodes, v); !wanted {
			continue
		}
		alone := graph.New(dag.Len())
		alone.Parents[v] = dag.Parents[v]
		for i, value := range Predict(d.Weigh(sample.Weights), alone, v, rows) {
			d.Set(v, rows[i], value)
		}
	}
	return d
}
