package stats

import (
	"math"
	"slices"
)

const (
	// MaxCells bounds one contingency table, after its empty strata are dropped.
	MaxCells = 1 << 25
	// Past this many strata, only those that occur are numbered.
	maxDenseStrata = 2048
	// Past this many 16-bit counts, a batch would not stay in cache.
	maxBatchLanes = 1 << 20
)

// Table is a contingency table of a variable against strata: one row of Width
// counts a stratum. Empty strata may be left out. Counts is nil if the table
// would pass MaxCells.
type Table struct {
	Counts []int32
	Width  int
}

// weightedRow is laid out for the assembly kernel.
type weightedRow struct{ row, weight uint32 }

// Counter counts one weighting of a table. Focus picks a variable and what it
// is conditioned on; With and Without then give the neighbouring tables
// cheaply. It is for one goroutine, and each table that it returns lasts until
// the next call.
type Counter struct {
	Total int // the sum of the weights

	data   *Discrete
	merged []int32
	rows   []weightedRow // those of positive weight
	spans  []int         // ends of runs of rows whose weights sum to at most 65535

	target  int
	given   []int
	cell    []uint32 // stratum × width + level, by distinct row
	dense   bool     // strata number the configurations of given in mixed radix
	base    []int32
	batched bool
	live    []int // the cells of nonempty strata
	narrow  []uint16
	wide    []int32
	scratch []int32
	spare   *Counter
	joints  joints

	memo       *memo  // nil unless the sample is shared
	remembered *batch // the focus, if the memo has it
}

// Reset points the counter at a table and a weight for each original row,
// keeping its buffers. Nil weights are all 1.
func (c *Counter) Reset(data *Discrete, weights []int32) {
	c.data, c.merged = data, zeroed(c.merged, data.distinct)
	for row, distinct := range data.rowOf {
		if weights == nil {
			c.merged[distinct]++
		} else {
			c.merged[distinct] += weights[row]
		}
	}
	c.rows, c.spans, c.Total = resize(c.rows, data.distinct), c.spans[:0], 0
	kept := 0
	for row, weight := range c.merged {
		c.rows[kept] = weightedRow{uint32(row), uint32(weight)}
		kept += int(min(weight, 1)) // no branch to mispredict
		c.Total += int(weight)
	}
	c.rows = c.rows[:kept]
	if c.Total > math.MaxUint16 {
		c.splitSpans()
	}
	c.spans = append(c.spans, len(c.rows))
	c.joints.forget(len(data.Levels))
}

// splitSpans cuts the rows so that no 16-bit count can overflow within a span.
func (c *Counter) splitSpans() {
	sum := uint32(0)
	for i := 0; i < len(c.rows); i++ {
		if r := c.rows[i]; r.weight > math.MaxUint16 {
			c.rows = append(c.rows, weightedRow{r.row, r.weight - math.MaxUint16})
			c.rows[i].weight = math.MaxUint16
		}
		if sum += c.rows[i].weight; sum > math.MaxUint16 {
			c.spans, sum = append(c.spans, i), c.rows[i].weight
		}
	}
}

// Levels gives each variable's number of levels in the whole table.
func (c *Counter) Levels() []int { return c.data.Levels }

// Focus returns the table of target against the configurations of given.
// Extensions is how many calls of With will follow; when they are many, one
// pass over the one-hot rows counts them all.
func (c *Counter) Focus(target int, given []int, extensions int) Table {
	c.target, c.given = target, append(c.given[:0], given...)
	width := c.data.Levels[target]
	if c.remembered != nil { // the buffers are the memo's
		c.base, c.live, c.narrow, c.remembered = nil, nil, nil, nil
	}
	if c.memo != nil {
		if b := c.memo.recall(c); b != nil {
			c.dense, c.batched, c.base, c.live, c.narrow, c.remembered = b.dense, true, b.base, b.live, b.narrow, b
			return Table{c.base, width}
		}
	}
	// A difference takes about a third of the rows.
	if 3*extensions*blocksPerColumn >= c.data.blocks && c.focusByDifference() {
		c.dense, c.batched = true, true
	} else if !c.focusByPass(extensions) {
		c.base = nil
		return Table{}
	}
	if c.batched {
		c.readBase()
	}
	if c.memo != nil {
		c.remembered = c.memo.keep(c)
	}
	return Table{c.base, width}
}

// focusByPass counts every row, unless the table would pass MaxCells.
func (c *Counter) focusByPass(extensions int) bool {
	width := c.data.Levels[c.target]
	cells := c.stratify() * width
	if cells > MaxCells {
		return false
	}
	foldColumn(c.cell, c.data.codes[c.target], uint32(width))
	c.base = zeroed(c.base, cells)
	if c.batched = extensions*blocksPerColumn >= c.data.blocks && cells*c.data.blocks*blockLanes <= maxBatchLanes; c.batched {
		c.countBatch()
		return true
	}
	for _, r := range c.rows {
		c.base[c.cell[r.row]] += int32(r.weight)
	}
	return true
}

// stratify numbers each row's configuration of the given variables, and returns how many numbers there are.
func (c *Counter) stratify() int {
	c.cell, c.dense = zeroed(c.cell, c.data.padded()), true
	strata := 1
	for _, v := range c.given {
		foldColumn(c.cell, c.data.codes[v], uint32(c.data.Levels[v]))
		if strata *= c.data.Levels[v]; strata > min(maxDenseStrata, 4*len(c.rows)) {
			strata, c.dense = c.renumber(strata), false
		}
	}
	return strata
}

// renumber gives consecutive numbers to the strata that occur.
func (c *Counter) renumber(strata int) int {
	stratumOf := resize(c.merged, len(c.rows)) // apart from cell, as a heavy row is listed twice
	found := int32(0)
	if strata <= MaxCells {
		c.scratch = zeroed(c.scratch, strata)
		for i, r := range c.rows {
			number := &c.scratch[c.cell[r.row]]
			if *number == 0 {
				found++
				*number = found
			}
			stratumOf[i] = *number
		}
	} else {
		numbers := make(map[uint32]int32, len(c.rows))
		for i, r := range c.rows {
			if stratumOf[i] = numbers[c.cell[r.row]]; stratumOf[i] == 0 {
				found++
				numbers[c.cell[r.row]], stratumOf[i] = found, found
			}
		}
	}
	for i, r := range c.rows {
		c.cell[r.row] = uint32(stratumOf[i] - 1)
	}
	return int(found)
}

// countBatch adds each weighted one-hot row to the lanes of its cell.
func (c *Counter) countBatch() {
	size, start := len(c.base)*c.data.blocks*blockLanes, 0
	if len(c.spans) > 1 {
		c.wide = zeroed(c.wide, size)
	}
	for _, end := range c.spans {
		c.narrow = zeroed(c.narrow, size)
		accumulate(c.narrow, c.data.oneHot, c.data.blocks, c.cell, c.rows[start:end])
		start = end
		if len(c.spans) > 1 {
			for i, count := range c.narrow {
				c.wide[i] += int32(count)
			}
		}
	}
}

// readBase takes the focused table from a batch's first lane, and lists the cells of its nonempty strata.
func (c *Counter) readBase() {
	lanes, width := c.data.blocks*blockLanes, c.data.Levels[c.target]
	c.live = c.live[:0]
	for first := 0; first < len(c.base); first += width {
		total := int32(0)
		for cell := first; cell < first+width; cell++ {
			if c.base[cell] = int32(c.narrow[cell*lanes]); len(c.spans) > 1 {
				c.base[cell] = c.wide[cell*lanes]
			}
			total += c.base[cell]
		}
		for cell := first; total > 0 && cell < first+width; cell++ {
			c.live = append(c.live, cell)
		}
	}
}

// With returns the focused table split further by the variable v: one block of
// the same strata for each level of v.
func (c *Counter) With(v int) Table {
	levels, width := c.data.Levels[v], c.data.Levels[c.target]
	switch {
	case c.base == nil || len(c.base)*levels > MaxCells:
		return Table{}
	case !c.batched || c.data.firstLane[v] == 0:
		counts, codes, cells := zeroed(c.scratch, len(c.base)*levels), c.data.codes[v], len(c.base)
		for _, r := range c.rows {
			counts[int(codes[r.row])*cells+int(c.cell[r.row])] += int32(r.weight)
		}
		c.scratch = counts
	case len(c.spans) > 1:
		readLanes(c, c.wide, v)
	default:
		readLanes(c, c.narrow, v)
	}
	return Table{c.scratch, width}
}

// readLanes copies v's counts out of a batch; its first level is the remainder.
func readLanes[Count uint16 | int32](c *Counter, batch []Count, v int) {
	lanes, first, levels := c.data.blocks*blockLanes, c.data.firstLane[v], c.data.Levels[v]
	counts, live := resize(c.scratch, len(c.live)*levels), c.live
	remainder := counts[:len(live)]
	for i, cell := range live {
		remainder[i] = c.base[cell]
	}
	for level := 1; level < levels; level++ {
		block, lane := counts[level*len(live):][:len(live)], batch[first+level-1:]
		for i, cell := range live {
			count := int32(lane[cell*lanes])
			block[i] = count
			remainder[i] -= count
		}
	}
	c.scratch = counts
}

// Without returns the focused table with the i-th given variable summed out.
func (c *Counter) Without(i int) Table {
	if !c.dense || c.base == nil {
		if c.spare == nil {
			c.spare = new(Counter)
		}
		c.spare.data, c.spare.rows, c.spare.merged = c.data, c.rows, c.merged
		return c.spare.Focus(c.target, slices.Concat(c.given[:i], c.given[i+1:]), 0)
	}
	width := c.data.Levels[c.target]
	inner, levels := width, c.data.Levels[c.given[i]]
	for _, v := range c.given[i+1:] {
		inner *= c.data.Levels[v]
	}
	c.scratch = zeroed(c.scratch, len(c.base)/levels)
	for block := 0; block*inner < len(c.base); block++ {
		sums := c.scratch[block/levels*inner:][:inner]
		for j, count := range c.base[block*inner:][:inner] {
			sums[j] += count
		}
	}
	return Table{c.scratch, width}
}
