package infer

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/stats"
)

const (
	// Samples fall into so many independent groups, or chains, whose spread gives the standard errors.
	groups = 100
	// With fewer effective samples, the standard errors themselves mean nothing.
	fewestEffective = 200
	fewEffective    = 1000
)

var errNoSample = errors.New("no sample agrees with the evidence")

// tally sums weighted samples by group. Row i of a table belongs to group i mod groups.
type tally struct {
	*query
	network *Network
	top     float64 // the log weight that counts as 1
	count   int
	squares float64
	totals  [groups]float64
	sums    [][][groups]float64 // by target and then the joint; by level, or the first two moments
	centres []float64           // from which continuous nodes are measured

	weights []float64
	cells   []uint32
}

func (n *Network) newTally(q *query) *tally {
	t := &tally{query: q, network: n, top: impossible}
	for _, v := range q.unknown {
		t.sums = append(t.sums, make([][groups]float64, max(n.levels(v), 2)))
	}
	if q.tied != nil {
		t.sums = append(t.sums, make([][groups]float64, max(int(n.Cells(q.tied)), len(q.tied)*len(q.tied))))
	}
	return t
}

func (t *tally) rescale(top float64) {
	scale := math.Exp(t.top - top)
	t.top, t.squares = top, t.squares*scale*scale
	floats.Scale(scale, t.totals[:])
	for _, sums := range t.sums {
		for i := range sums {
			floats.Scale(scale, sums[i][:])
		}
	}
}

func (t *tally) add(d *stats.Data, logWeights []float64) {
	t.count += len(logWeights)
	if top := floats.Max(logWeights); top == impossible {
		return
	} else if top > t.top {
		t.rescale(top)
	}
	t.weights = t.weights[:0]
	for row, x := range logWeights {
		weight := math.Exp(x - t.top)
		t.weights, t.squares = append(t.weights, weight), t.squares+weight*weight
		t.totals[row%groups] += weight
	}
	for i := len(t.centres); i < len(t.unknown); i++ {
		if t.centres = append(t.centres, 0); d.Levels[t.unknown[i]] == 0 {
			t.centres[i] = d.Values[t.unknown[i]][floats.MaxIdx(logWeights)]
		}
	}
	for i, v := range t.unknown {
		if d.Levels[v] > 0 {
			t.addCells(t.sums[i], d, []int{v})
		} else {
			t.addProducts(&t.sums[i][0], d, i)
			t.addProducts(&t.sums[i][1], d, i, i)
		}
	}
	if k := len(t.tied); k > 0 && d.Levels[t.tied[0]] > 0 {
		t.addCells(t.sums[k], d, t.tied)
	} else {
		for cell := range k * k {
			t.addProducts(&t.sums[k][cell], d, cell/k, cell%k)
		}
	}
}

func (t *tally) addCells(sums [][groups]float64, d *stats.Data, nodes []int) {
	t.cells = Places(t.cells, d, nodes)
	for start := 0; start < len(t.weights); start += groups {
		for group, weight := range t.weights[start:][:groups] {
			sums[t.cells[start+group]][group] += weight
		}
	}
}

func (t *tally) addProducts(sums *[groups]float64, d *stats.Data, targets ...int) {
	for row, product := range t.weights {
		for _, i := range targets {
			product *= d.Values[t.unknown[i]][row] - t.centres[i]
		}
		sums[row%groups] += product
	}
}

// ratio is a weighted mean, and its standard error between the groups.
func (t *tally) ratio(sums *[groups]float64) (mean, standardError float64) {
	total := floats.Sum(t.totals[:])
	mean = floats.Sum(sums[:]) / total
	for group, sum := range sums {
		standardError += (sum - mean*t.totals[group]) * (sum - mean*t.totals[group])
	}
	return mean, math.Sqrt(standardError*groups/(groups-1)) / total
}

// shares gives a level that was never drawn the error of one effective sample, and not 0.
func (t *tally) shares(sums [][groups]float64) (shares, errors []float64) {
	for i := range sums {
		share, standardError := t.ratio(&sums[i])
		shares, errors = append(shares, share), append(errors, max(standardError, 1/t.Effective))
	}
	return shares, errors
}

// finish writes the answer.
func (t *tally) finish() error {
	total := floats.Sum(t.totals[:])
	if total == 0 {
		return errNoSample
	}
	t.Samples, t.Effective, t.LogEvidence = t.count, total*total/t.squares, t.top+math.Log(total/float64(t.count))
	if t.Effective < fewEffective && t.Effective < float64(t.count)/2 {
		t.Notices = append(t.Notices, "the samples are worth so few that their standard errors may be too small; use more, or an exact method")
	}
	if t.Effective < min(fewestEffective, float64(t.count)/2) {
		return fmt.Errorf("the %d samples of %s are worth only %.0f under this evidence, too few to answer; try another method, or more samples", t.count, t.Method, t.Effective)
	}
	for i, v := range t.unknown {
		p := Posterior{Node: v}
		if levels := t.network.levels(v); levels > 0 {
			p.Probabilities, p.Errors = t.shares(t.sums[i][:levels])
		} else {
			mean, standardError := t.ratio(&t.sums[i][0])
			square, _ := t.ratio(&t.sums[i][1])
			p.Mean, p.SD, p.Errors = t.centres[i]+mean, math.Sqrt(max(square-mean*mean, 0)), []float64{standardError}
		}
		t.found[v] = p
	}
	k := len(t.tied)
	if k > 0 && t.network.levels(t.tied[0]) > 0 {
		t.Joint, t.JointErrors = t.shares(t.sums[k][:int(t.network.Cells(t.tied))])
		return nil
	}
	for cell := range k * k {
		i, j := cell/k, cell%k
		product, _ := t.ratio(&t.sums[k][cell])
		t.Joint = append(t.Joint, product-(t.found[t.tied[i]].Mean-t.centres[i])*(t.found[t.tied[j]].Mean-t.centres[j]))
	}
	return nil
}
