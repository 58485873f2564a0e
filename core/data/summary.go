package data

import "math"

// Range returns a numeric column's least and greatest values. With none, the least is the greater.
func (c *Column) Range() (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, x := range c.Values {
		if !math.IsNaN(x) {
			low, high = min(low, x), max(high, x)
		}
	}
	return low, high
}

// Histogram counts each level, or the numbers in equal ranges, in at most so many bars.
func (c *Column) Histogram(bars int) []int {
	if c.Codes != nil {
		counts, byCode := make([]int, min(bars, len(c.Levels))), tally(c.Codes)
		for code := range c.Levels {
			counts[code*len(counts)/len(c.Levels)] += byCode[code]
		}
		return counts
	}
	low, high := c.Range()
	if !(low < high) {
		return nil
	}
	counts := make([]int, bars)
	for _, x := range c.Values {
		if !math.IsNaN(x) {
			counts[max(0, min(bars-1, int((x/2-low/2)/(high/2-low/2)*float64(bars))))]++
		}
	}
	return counts
}
