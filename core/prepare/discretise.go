package prepare

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"edgewise/core/data"
	"edgewise/core/stats"
)

// discretise bins continuous columns. A value equal to a cut point goes below it.
func (p *Prepared) discretise(ctx context.Context) error {
	for _, entry := range p.options.Cuts {
		if err := p.readCuts(entry); err != nil {
			return fmt.Errorf("--cuts %s: %w", data.Quote(entry), err)
		}
	}
	if p.Problems != nil {
		return nil
	}
	if p.options.Discretise != "" {
		if err := p.chooseCuts(ctx, p.used(func(c *Column) bool { return continuous(c) && c.Cuts == nil })); err != nil {
			return err
		}
	}
	var short []string
	for _, c := range p.used(func(c *Column) bool { return continuous(c) && c.Cuts != nil }) {
		c.codes, c.levels = bin(c.values, c.Cuts), len(c.Cuts)+1
		c.logWidths, c.values = logWidths(c), nil
		filled := 0
		for code := range c.levels {
			if slices.Contains(c.codes, uint8(code)) {
				filled++
			}
		}
		if filled == 1 && c.cutByUser && (c.logged || c.knots != nil) {
			return fmt.Errorf("--cuts leaves all of %s in one bin; cut points are on the transformed scale", c.Name)
		}
		if filled < c.levels || filled < p.options.Bins && !c.cutByUser {
			short = append(short, fmt.Sprintf("%s (%d)", c.Name, filled))
		}
	}
	if short != nil {
		p.notice("tied values or empty ranges leave fewer bins in %s", data.List(short))
	}
	return nil
}

// FormatCuts writes a column's cut points as --cuts takes them.
func FormatCuts(name string, cuts []float64) string {
	numbers := make([]string, len(cuts))
	for i, cut := range cuts {
		numbers[i] = data.FormatNumber(cut)
	}
	return name + "=" + strings.Join(numbers, ",")
}

func (p *Prepared) readCuts(entry string) error {
	at := strings.LastIndexByte(entry, '=')
	if at < 0 {
		return fmt.Errorf("write COLUMN=CUT,CUT,…")
	}
	c, err := p.numericColumn(entry[:at])
	if err != nil {
		return err
	}
	c.Cuts, c.cutByUser = nil, true
	for text := range strings.SplitSeq(entry[at+1:], ",") {
		cut, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || math.IsNaN(cut) || math.IsInf(cut, 0) || c.Cuts != nil && cut <= c.Cuts[len(c.Cuts)-1] {
			return fmt.Errorf("cut points are numbers in rising order, and %s is not", data.Quote(text))
		}
		if c.Cuts = append(c.Cuts, cut); len(c.Cuts) >= data.MaxLevels {
			return fmt.Errorf("there can be at most %d bins", data.MaxLevels)
		}
	}
	return nil
}

func (p *Prepared) chooseCuts(ctx context.Context, columns []*Column) error {
	if len(columns) == 0 && p.options.Cuts == nil {
		p.notice("--discretise changes nothing: no column is continuous")
	}
	bins := p.options.Bins
	if p.options.Discretise == "hartemink" {
		bins = min(max(2*bins, min(20, p.rows/5)), data.MaxLevels)
	}
	for _, c := range columns {
		sorted := p.training(c.values)
		if slices.Sort(sorted); len(sorted) == 0 {
			return fmt.Errorf("%s has no value in the training rows", c.Name)
		}
		if p.options.Discretise == "interval" {
			c.Cuts = intervalCuts(sorted[0], sorted[len(sorted)-1], bins)
		} else {
			c.Cuts = quantileCuts(sorted, bins)
		}
	}
	if p.options.Discretise == "hartemink" {
		return p.mergeBins(ctx, columns)
	}
	return nil
}

// intervalCuts trims each cut to 14 digits, so that rounding, which differs with
// the units, does not decide the bin of a value that lies on it.
func intervalCuts(low, high float64, bins int) (cuts []float64) {
	width := high/float64(bins) - low/float64(bins)
	for i := 1; i < bins; i++ {
		cut := low + width*float64(i)
		short, _ := strconv.ParseFloat(strconv.FormatFloat(cut, 'g', 14, 64), 64)
		if math.Abs(short-cut) > 1e-9*width {
			short = cut
		}
		cuts = append(cuts, short)
	}
	return cuts
}

// quantileCuts puts each cut in the gap between different values that is nearest its quantile.
func quantileCuts(sorted []float64, bins int) (cuts []float64) {
	for i := 1; i < bins; i++ {
		wanted := float64(i*len(sorted)) / float64(bins)
		value := sorted[int(math.Ceil(wanted))-1]
		below := sort.SearchFloat64s(sorted, value)
		gap := sort.Search(len(sorted), func(j int) bool { return sorted[j] > value })
		if gap == len(sorted) || below > 0 && wanted-float64(below) < float64(gap)-wanted {
			gap = below
		}
		cuts = append(cuts, sorted[gap-1])
	}
	return slices.Compact(cuts)
}

// logWidths gives each row the width of its bin, in the gaps between the values
// that occur, so that a bin of tied values has a width too.
func logWidths(c *Column) []float64 {
	low, high := slices.Repeat([]float64{math.Inf(1)}, 256), slices.Repeat([]float64{math.Inf(-1)}, 256)
	for row, code := range c.codes {
		low[code], high[code] = min(low[code], c.values[row]), max(high[code], c.values[row])
	}
	filled := slices.DeleteFunc(stats.Sequence(0, c.levels), func(code int) bool { return low[code] > high[code] })
	var byCode [256]float64
	for i, code := range filled {
		from, to := low[code], high[code]
		if i > 0 {
			from -= (from - high[filled[i-1]]) / 2
		}
		if i < len(filled)-1 {
			to += (low[filled[i+1]] - to) / 2
		}
		if to > from {
			byCode[code] = math.Log(to - from)
		}
	}
	widths := make([]float64, len(c.codes))
	for row, code := range c.codes {
		widths[row] = byCode[code]
	}
	return widths
}

func bin(values, cuts []float64) []uint8 {
	codes := make([]uint8, len(values))
	for row, x := range values {
		if codes[row] = data.Missing; !math.IsNaN(x) {
			codes[row] = uint8(sort.SearchFloat64s(cuts, x))
		}
	}
	return codes
}
