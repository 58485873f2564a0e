package bn

import (
	"math"
	"math/rand/v2"
	"slices"

	"edgewise/core/graph"
	"edgewise/core/stats"
)

// denseStrata is the most configurations of discrete parents that are all given a row.
const denseStrata = 1 << 12

// Local is a node's distribution given its parents: a table, or a regression for
// each configuration of its discrete parents. Each is smoothed by one imaginary
// row, so that no row of data, seen or not, is impossible.
type Local struct {
	node                int
	factors, regressors []int
	sparse              bool
	seen                map[uint64]uint64 // numbers the configurations that occur, from 1; nil if all have their own number
	logTable            []float64         // by stratum, then level
	lines               []*line           // by stratum
}

// line is a linear regression.
type line struct {
	mean, sd        float64
	centres, slopes []float64
}

// FitLocal fits one node, on the rows that do not intervene on it.
func FitLocal(sample *stats.Sample, v int, parents []int) *Local {
	l, rows := &Local{node: v}, sample.Observed(v)
	l.factors, l.regressors = sample.Split(parents)
	count := 1
	for _, u := range l.factors {
		count = min(count*sample.Levels[u], denseStrata+1)
	}
	l.sparse = count > denseStrata
	strata := l.strata(sample.Data, rows.Index)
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
	if sample.Levels[v] > 0 {
		l.fitTable(sample.Data, rows, strata, count)
	} else {
		l.fitLines(sample.Data, rows, strata, count)
	}
	return l
}

func (l *Local) strata(d *stats.Data, rows []int32) []uint64 {
	strata := make([]uint64, len(rows))
	for _, u := range l.factors {
		codes, radix := d.Codes[u], uint64(d.Levels[u])
		if l.sparse {
			radix |= 1 // so that no digit is shifted out of the word
		}
		for i, row := range rows {
			strata[i] = strata[i]*radix + uint64(codes[row])
		}
	}
	for i := 0; l.seen != nil && i < len(strata); i++ {
		strata[i] = l.seen[strata[i]]
	}
	return strata
}

func (l *Local) fitTable(d *stats.Data, rows stats.Rows, strata []uint64, count int) {
	levels, codes := d.Levels[l.node], d.Codes[l.node]
	counts := make([]int, count*levels)
	for i, row := range rows.Index {
		counts[int(strata[i])*levels+int(codes[row])] += int(rows.Weight[i])
	}
	l.logTable = make([]float64, 0, len(counts))
	for stratum := range slices.Chunk(counts, levels) {
		total := 1
		for _, n := range stratum {
			total += n
		}
		for _, n := range stratum {
			l.logTable = append(l.logTable, math.Log((float64(n)+1/float64(levels))/float64(total)))
		}
	}
}

// fitLines gives a stratum too small for a regression that of all the rows.
func (l *Local) fitLines(d *stats.Data, rows stats.Rows, strata []uint64, count int) {
	columns := d.Columns(slices.Concat([]int{l.node}, l.regressors)...)
	l.lines = slices.Repeat([]*line{fitLine(columns, rows, 0)}, count)
	if count == 1 {
		return
	}
	parts, pooled := make([]stats.Rows, count), l.lines[0].sd
	for i, row := range rows.Index {
		part := &parts[strata[i]]
		part.Index, part.Weight = append(part.Index, row), append(part.Weight, rows.Weight[i])
	}
	for stratum, part := range parts {
		if len(part.Index) >= len(columns)+2 {
			l.lines[stratum] = fitLine(columns, part, pooled)
		}
	}
}

// fitLine regresses the first column on the others. The imaginary row lies so
// far from the line, or for 0, as far as the column spreads.
func fitLine(columns [][]float64, rows stats.Rows, imaginary float64) *line {
	m, k := stats.Correlate(columns, rows), len(columns)-1
	var regression stats.Regression
	regression.Fit(m.Correlation, 0, stats.Sequence(1, k+1), nil)
	spread, centres := math.Exp(m.LogVariance[0]/2), make([]float64, k+1)
	for j, column := range columns {
		for i, row := range rows.Index {
			centres[j] += column[row] * (rows.Weight[i] / m.N)
		}
	}
	l := &line{mean: centres[0], centres: centres[1:], slopes: make([]float64, k)}
	for j := range l.slopes {
		if standard, _ := regression.Coefficient(j); !m.Constant(j + 1) {
			l.slopes[j] = standard * math.Exp((m.LogVariance[0]-m.LogVariance[j+1])/2)
		}
	}
	if imaginary == 0 {
		imaginary = spread
	}
	if imaginary == 0 { // constant in these rows, though not in the table
		imaginary = slices.Max(columns[0]) - slices.Min(columns[0])
	}
	l.sd = math.Hypot(spread*math.Sqrt(m.N*max(regression.Variance, 0)), imaginary) / math.Sqrt(max(m.N-float64(k), 1))
	return l
}

func (l *Local) expect(d *stats.Data, stratum uint64, row int32) (mean, sd float64) {
	line := l.lines[stratum]
	mean = line.mean
	for j, u := range l.regressors {
		mean += line.slopes[j] * (d.Values[u][row] - line.centres[j])
	}
	return mean, line.sd
}

// addLogDensities adds the node's log density in each row to that row's sum, unless the row intervenes on it.
func (l *Local) addLogDensities(sums []float64, d *stats.Data, rows []int32) {
	const halfLogTwoPi = 0.9189385332046727
	levels, codes := uint64(d.Levels[l.node]), d.Codes[l.node]
	for i, stratum := range l.strata(d, rows) {
		switch row := rows[i]; {
		case d.Intervened != nil && int(d.Intervened[row]) == l.node:
		case levels > 0:
			sums[i] += l.logTable[stratum*levels+uint64(codes[row])]
		default:
			mean, sd := l.expect(d, stratum, row)
			z := (d.Values[l.node][row] - mean) / sd
			sums[i] -= z*z/2 + math.Log(sd) + halfLogTwoPi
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

// Model is a Bayesian network with its parameters.
type Model struct {
	dag    *graph.Graph
	Locals []*Local
}

// Fit fits every node of a DAG.
func Fit(sample *stats.Sample, dag *graph.Graph) *Model {
	m := &Model{dag: dag}
	for v, parents := range dag.Parents {
		m.Locals = append(m.Locals, FitLocal(sample, v, parents))
	}
	return m
}

// Sample draws a table like another, parents before children. Its rows repeat the other's interventions.
func (m *Model) Sample(like *stats.Data, random *rand.Rand) *stats.Data {
	d, rows := like.Shallow(), stats.AllRows(like.Rows)
	order, _ := m.dag.Order()
	for _, v := range order {
		l, levels := m.Locals[v], d.Levels[v]
		d.Codes[v], d.Values[v] = slices.Clone(d.Codes[v]), slices.Clone(d.Values[v])
		chances := make([]float64, len(l.logTable))
		for i, x := range l.logTable {
			chances[i] = math.Exp(x)
		}
		for row, stratum := range l.strata(d, rows) {
			switch {
			case d.Intervened != nil && int(d.Intervened[row]) == v:
			case levels == 0:
				mean, sd := l.expect(d, stratum, int32(row))
				d.Values[v][row] = mean + sd*random.NormFloat64()
			default:
				level, table := 0, chances[int(stratum)*levels:]
				for left := random.Float64() - table[0]; left >= 0 && level < levels-1; left -= table[level] {
					level++
				}
				d.Codes[v][row] = uint8(level)
			}
		}
	}
	return d
}

// Predict gives a node's likeliest level, or its mean, in some rows, from all the other variables there.
func (m *Model) Predict(like *stats.Data, v int, rows []int32) []float64 {
	d := like.Shallow()
	blanket := func() []float64 {
		sums := make([]float64, len(rows))
		for _, u := range append([]int{v}, m.dag.Children[v]...) {
			m.Locals[u].addLogDensities(sums, d, rows)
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
	centre, step := m.Locals[v].lines[0].mean, m.Locals[v].lines[0].sd
	for j := range at {
		d.Values[v] = slices.Repeat([]float64{centre + float64(j-1)*step}, d.Rows)
		at[j] = blanket()
	}
	for i := range predictions {
		predictions[i] = centre + step*(at[0][i]-at[2][i])/(2*(at[0][i]-2*at[1][i]+at[2][i]))
	}
	return predictions
}
