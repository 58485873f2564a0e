package citest

import (
	"context"
	"math"
	"math/rand/v2"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"edgewise/core/stats"
)

// contingency tests discrete variables on their table, stratum by stratum.
type contingency struct {
	ctx               context.Context
	options           Options
	counter           *stats.Counter
	xLogX             stats.XLogX
	pearson, adjusted bool
	xTotals, yTotals  []int32 // of the stratum in hand
}

func newContingency(ctx context.Context, sample *stats.Sample, options Options) *contingency {
	return &contingency{
		ctx: ctx, options: options, counter: sample.NewCounter(), xLogX: stats.NewXLogX(),
		pearson:  strings.HasPrefix(options.Name, "x2"),
		adjusted: options.Name != "g2" && options.Name != "x2",
		xTotals:  make([]int32, 256), yTotals: make([]int32, 256),
	}
}

func (c *contingency) Test(x int, given, candidates []int, out []Outcome) {
	levels := c.counter.Levels()
	full := float64(levels[x] - 1)
	for _, z := range given {
		full *= float64(levels[z])
	}
	c.counter.Focus(x, given, len(candidates))
	for i, y := range candidates {
		table := c.counter.With(y)
		statistic, df := c.measure(table, levels[y])
		if !c.adjusted && table.Width > 0 {
			df = full * float64(levels[y]-1)
		}
		if c.options.Permutations == 0 || df == 0 {
			out[i] = chiSquared(statistic, df)
			continue
		}
		out[i] = Outcome{statistic, df, permutationP(c.ctx, c.options, x, y, given, statistic, func(random *rand.Rand) float64 {
			c.shuffle(table, levels[y], random)
			shuffled, _ := c.measure(table, levels[y])
			return shuffled
		})}
	}
}

// margins totals the stratum that starts at a cell, in a table of one block for each level of y.
func (c *contingency) margins(t stats.Table, levels, start int) (xTotals, yTotals []int32, total int32) {
	xTotals, yTotals, block := c.xTotals[:t.Width], c.yTotals[:levels], len(t.Counts)/levels
	clear(xTotals)
	for y := range yTotals {
		sum := int32(0)
		for x, n := range t.Counts[y*block+start:][:t.Width] {
			xTotals[x] += n
			sum += n
		}
		yTotals[y] = sum
		total += sum
	}
	return xTotals, yTotals, total
}

// measure returns G² or X², and the degrees of freedom of the rows and columns that are not empty.
func (c *contingency) measure(t stats.Table, levels int) (statistic, df float64) {
	block := len(t.Counts) / levels
	for start := 0; start < block; start += t.Width {
		xTotals, yTotals, total := c.margins(t, levels, start)
		rows, columns := filled(xTotals), filled(yTotals)
		if rows < 2 || columns < 2 {
			continue
		}
		df += float64((rows - 1) * (columns - 1))
		sum := 0.0
		for y, yTotal := range yTotals {
			for x, n := range t.Counts[y*block+start:][:t.Width] {
				if !c.pearson {
					sum += c.xLogX.Of(n)
				} else if n > 0 {
					sum += float64(n) * float64(n) / (float64(xTotals[x]) * float64(yTotal))
				}
			}
		}
		if c.pearson {
			statistic += float64(total) * (sum - 1)
			continue
		}
		for _, totals := range [][]int32{xTotals, yTotals} {
			for _, n := range totals {
				sum -= c.xLogX.Of(n)
			}
		}
		statistic += 2 * (sum + c.xLogX.Of(total))
	}
	return statistic, df
}

func filled(totals []int32) (count int32) {
	for _, n := range totals {
		count += min(n, 1)
	}
	return count
}

// shuffle redraws each stratum with its margins fixed, as permuting y within it would (Patefield 1981).
func (c *contingency) shuffle(t stats.Table, levels int, random *rand.Rand) {
	block := len(t.Counts) / levels
	for start := 0; start < block; start += t.Width {
		xLeft, yTotals, total := c.margins(t, levels, start)
		for y, draws := range yTotals {
			row, pool := t.Counts[y*block+start:][:t.Width], total
			total -= draws
			for x, marked := range xLeft {
				row[x] = hypergeometric(random, pool, marked, draws)
				pool, draws, xLeft[x] = pool-marked, draws-row[x], marked-row[x]
			}
		}
	}
}

// hypergeometric counts the marked items among draws from a pool, by inversion outwards from the mode.
func hypergeometric(random *rand.Rand, pool, marked, draws int32) int32 {
	least, most := max(0, draws+marked-pool), min(draws, marked)
	if least == most {
		return least
	}
	n, m, d := float64(pool), float64(marked), float64(draws)
	mode := math.Floor((d + 1) * (m + 1) / (n + 2))
	up := math.Exp(combin.LogGeneralizedBinomial(m, mode) + combin.LogGeneralizedBinomial(n-m, d-mode) - combin.LogGeneralizedBinomial(n, d))
	down, left := up, random.Float64()-up
	for low, high := mode, mode; left > 0 && up+down > 0; low-- {
		up *= (m - high) * (d - high) / ((high + 1) * (n - m - d + high + 1))
		if high, left = high+1, left-up; left <= 0 {
			return int32(high)
		}
		down *= low * (n - m - d + low) / ((m - low + 1) * (d - low + 1))
		if left -= down; left <= 0 {
			return int32(low - 1)
		}
	}
	return int32(mode)
}
