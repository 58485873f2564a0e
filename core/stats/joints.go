package stats

import "slices"

const (
	// jointBytes bounds what one counter keeps of its joint tables and rare rows.
	jointBytes = 7 << 20
	// A joint table pays only where the rows outnumber its cells this many times.
	rowsPerJointCell = 6
)

// variableSet lists up to 8 variables in rising order, and is a map's key.
type variableSet struct {
	size    int32
	members [8]int32
}

func (s variableSet) without(i int) variableSet {
	s.size = int32(len(slices.Delete(s.members[:s.size], i, i+1))) // Delete clears the last
	return s
}

// joints holds, for sets of variables, each configuration's sum of one-hot rows.
// Only the rows where one member is off its commonest level are counted. The
// rest is the difference from the set without that member (Moore and Lee 1998).
type joints struct {
	tables map[variableSet][]uint16
	rare   [][]weightedRow // by variable; nil until asked for
	counts []uint16        // the tables are cut from this
	rows   []weightedRow   // and the rare rows from this
	bytes  int
}

func (j *joints) forget(variables int) {
	if j.tables == nil {
		j.tables = map[variableSet][]uint16{}
	}
	clear(j.tables)
	j.rare, j.counts, j.rows, j.bytes = zeroed(j.rare, variables), j.counts[:0], j.rows[:0], 0
}

// cut takes room from the end of a slab, which it replaces with a larger one when full.
func cut[T any](slab *[]T, length int) []T {
	if cap(*slab)-len(*slab) < length {
		*slab = make([]T, 0, 2*cap(*slab)+length)
	}
	*slab = (*slab)[:len(*slab)+length]
	return (*slab)[len(*slab)-length:]
}

// focusByDifference fills the batch from a joint table, and reports whether the focus suits one.
func (c *Counter) focusByDifference() bool {
	set, levels, lanes := variableSet{size: int32(len(c.given) + 1)}, c.data.Levels, c.data.blocks*blockLanes
	if len(c.spans) > 1 || len(c.given) >= len(set.members) || !c.data.allHaveLanes {
		return false
	}
	cells := levels[c.target]
	set.members[len(c.given)] = int32(c.target)
	for i, v := range c.given {
		set.members[i], cells = int32(v), min(cells*levels[v], MaxCells)
	}
	if cells*rowsPerJointCell > len(c.rows) || cells > maxDenseStrata || cells*lanes > maxBatchLanes {
		return false
	}
	if c.joints.bytes > jointBytes {
		c.joints.forget(len(levels))
	}
	focus := set
	slices.Sort(set.members[:set.size])
	table := c.joint(set)

	// The joint table's cells, in the order of the focus.
	c.live = append(c.live[:0], 0)
	for _, v := range slices.Backward(focus.members[:focus.size]) {
		stride, inner := c.cellsAfter(set, v), len(c.live)
		for i := range inner * (levels[v] - 1) {
			c.live = append(c.live, c.live[i]+stride)
		}
	}
	c.narrow, c.base = resize(c.narrow, len(table)), resize(c.base, cells)
	for cell, from := range c.live {
		copy(c.narrow[cell*lanes:][:lanes], table[from*lanes:])
	}
	return true
}

// cellsAfter counts the configurations of a set's members that come after v.
func (c *Counter) cellsAfter(set variableSet, v int32) int {
	cells := 1
	for _, member := range set.members[:set.size] {
		if member > v {
			cells *= c.data.Levels[member]
		}
	}
	return cells
}

func (c *Counter) joint(set variableSet) []uint16 {
	if table := c.joints.tables[set]; table != nil {
		return table
	}
	lanes := c.data.blocks * blockLanes
	table := cut(&c.joints.counts, c.cellsAfter(set, -1)*lanes)
	clear(table)
	c.joints.tables[set], c.joints.bytes = table, c.joints.bytes+2*len(table)
	if set.size == 0 {
		c.addRows(table, set, c.rows)
		return table
	}
	i := c.cheapestMember(set)
	v, coarse := set.members[i], laneWords(c.joint(set.without(i)))
	c.addRows(table, set, c.rareRows(v))

	// No lane can borrow from the next, so four are subtracted at once.
	words, run, levels, common := laneWords(table), c.cellsAfter(set, v)*lanes/4, c.data.Levels[v], int(c.data.commonest[v])
	for ; len(coarse) > 0; coarse, words = coarse[run:], words[levels*run:] {
		rest := words[common*run:][:run]
		copy(rest, coarse)
		for level := range levels {
			if level != common {
				for k, word := range words[level*run:][:run] {
					rest[k] -= word
				}
			}
		}
	}
	return table
}

func (c *Counter) addRows(table []uint16, set variableSet, rows []weightedRow) {
	c.cell = zeroed(c.cell, c.data.padded())
	for _, v := range set.members[:set.size] {
		foldColumn(c.cell, c.data.codes[v], uint32(c.data.Levels[v]))
	}
	accumulate(table, c.data.oneHot, c.data.blocks, c.cell, rows)
}

// cheapestMember finds the one with the fewest rare rows, allowing for a coarser table that is yet to be counted.
func (c *Counter) cheapestMember(set variableSet) (best int) {
	least := 2 * c.data.distinct
	for i, v := range set.members[:set.size] {
		cost := c.data.rareRows[v]
		if cost < least && c.joints.tables[set.without(i)] == nil {
			cost += c.data.distinct / 3
		}
		if cost < least {
			best, least = i, cost
		}
	}
	return best
}

// rareRows lists the rows in which v is off its commonest level.
func (c *Counter) rareRows(v int32) []weightedRow {
	if c.joints.rare[v] == nil {
		room, codes, common, kept := cut(&c.joints.rows, c.data.rareRows[v]+1), c.data.codes[v], c.data.commonest[v], 0
		for _, r := range c.rows {
			room[kept] = r
			kept += (int(codes[r.row]^common) + 255) >> 8 // no branch to mispredict
		}
		c.joints.rare[v], c.joints.bytes = room[:kept], c.joints.bytes+8*len(room)
	}
	return c.joints.rare[v]
}
