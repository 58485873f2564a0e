package prepare

import (
	"context"
	"fmt"
	"math"
	"slices"

	"edgewise/core/stats"
)

// maxHartemink bounds the columns, as every round counts every pair of them.
const maxHartemink = 2000

// mergeBins is Hartemink's (2001) method: from fine quantile bins, each column
// merges the two neighbouring bins whose merging loses least mutual information
// with all other columns. The columns merge in step, so their order does not matter.
func (p *Prepared) mergeBins(ctx context.Context, columns []*Column) error {
	all := p.used(every)
	if len(all) > maxHartemink {
		return fmt.Errorf("--discretise hartemink takes at most %d columns, not %d; use --top or quantile", maxHartemink, len(all))
	}
	weights := make([]int32, p.rows)
	for row := range weights {
		if p.trains(row) {
			weights[row] = 1
		}
	}
	fine := func(c *Column) bool { return len(c.Cuts) >= p.options.Bins && !c.cutByUser }
	for slices.ContainsFunc(columns, fine) {
		binned := &stats.Data{Rows: p.rows}
		for _, c := range all {
			codes, levels := slices.Clone(c.codes), c.levels
			if continuous(c) {
				codes, levels = bin(c.values, c.Cuts), len(c.Cuts)+1
			}
			for row, code := range codes {
				codes[row] = uint8(min(int(code), levels)) // missing comes last
			}
			binned.Codes, binned.Levels = append(binned.Codes, codes), append(binned.Levels, levels+1)
		}
		counter := binned.Weigh(weights).NewCounter()
		for v, c := range all {
			if err := ctx.Err(); err != nil {
				return err
			}
			if fine(c) {
				cut := cheapestCut(counter, v, len(c.Cuts))
				c.Cuts = slices.Delete(c.Cuts, cut, cut+1)
			}
		}
	}
	return nil
}

// cheapestCut finds the cut of v whose removal loses least N × mutual information.
func cheapestCut(counter *stats.Counter, v, cuts int) int {
	xLogX, others := stats.NewXLogX(), len(counter.Levels())-1
	loss := make([]float64, cuts)
	addEntropyLost := func(t stats.Table, weight float64) {
		for row := range slices.Chunk(t.Counts, t.Width) {
			for cut := range loss {
				loss[cut] += weight * (xLogX.Of(row[cut]+row[cut+1]) - xLogX.Of(row[cut]) - xLogX.Of(row[cut+1]))
			}
		}
	}
	addEntropyLost(counter.Focus(v, nil, others), float64(others))
	for w := range others + 1 {
		if w != v {
			addEntropyLost(counter.With(w), -1)
		}
	}
	least := slices.Min(loss)
	return slices.IndexFunc(loss, func(x float64) bool { return x <= least+1e-9*math.Abs(least)+1e-9 })
}
