// Package stats computes the sufficient statistics of weighted rows:
// contingency tables and correlations. These are the program's hot kernels.
package stats

import (
	"math/bits"
	"slices"
)

const (
	blockLanes = 16 // one AVX2 register of 16-bit counts
	// Variables with more levels get no lanes and are counted one at a time,
	// which keeps the one-hot rows under four bytes a cell.
	maxLaneLevels = 32
)

// Discrete is a read-only table of levels, arranged for counting: equal rows
// are merged, and each distinct row is stored both by column and one-hot.
type Discrete struct {
	Levels []int // by variable; 0 for a variable that is not discrete

	codes    [][]uint8 // by variable, then distinct row
	distinct int
	rowOf    []int32 // the distinct row that each original row equals

	commonest []uint8 // by variable: the level of the most distinct rows
	rareRows  []int   // and how many have another

	// Lane 0 is always set, and so counts totals. Levels 1, 2, … of variable v
	// follow from firstLane[v], which is 0 for a variable without lanes.
	firstLane    []int
	blocks       int
	allHaveLanes bool
	oneHot       []uint16 // by distinct row, then block
}

// NewDiscrete arranges columns of level codes. A column with no levels is skipped.
func NewDiscrete(columns [][]uint8, levels []int, rows int) *Discrete {
	d := &Discrete{Levels: levels, codes: make([][]uint8, len(columns)), firstLane: make([]int, len(columns))}
	d.commonest, d.rareRows, d.allHaveLanes = make([]uint8, len(columns)), make([]int, len(columns)), true
	var used [][]uint8
	lanes := 1
	for v, count := range levels {
		if count > 0 {
			used = append(used, columns[v])
		}
		if count > maxLaneLevels {
			d.allHaveLanes = false
		} else if count > 0 {
			d.firstLane[v] = lanes
			lanes += count - 1
		}
	}
	firsts := d.mergeRows(used, rows)
	d.distinct, d.blocks = len(firsts), (lanes+blockLanes-1)/blockLanes
	d.oneHot = make([]uint16, d.distinct*d.blocks)
	for row := range firsts {
		d.oneHot[row*d.blocks] = 1
	}
	for v, count := range levels {
		if count == 0 {
			continue
		}
		d.codes[v] = make([]uint8, d.padded())
		var tally [256]int
		for row, first := range firsts {
			code := columns[v][first]
			d.codes[v][row] = code
			tally[code]++
			if d.firstLane[v] > 0 {
				lane := d.firstLane[v] + int(code) - 1
				d.oneHot[row*d.blocks+lane/blockLanes] |= uint16(min(code, 1)) << (lane % blockLanes)
			}
		}
		most := slices.Max(tally[:count])
		d.commonest[v], d.rareRows[v] = uint8(slices.Index(tally[:], most)), d.distinct-most
	}
	return d
}

// padded is the number of distinct rows, rounded up to whole vectors.
func (d *Discrete) padded() int { return (d.distinct + 7) &^ 7 }

// mergeRows fills rowOf and returns the first original row of each distinct one.
func (d *Discrete) mergeRows(columns [][]uint8, rows int) (firsts []int32) {
	hashes := make([]uint64, rows)
	for _, column := range columns {
		for row, code := range column {
			hashes[row] = (bits.RotateLeft64(hashes[row], 23) + uint64(code) + 1) * 0x9E3779B97F4A7C15
		}
	}
	equal := func(a, b int) bool {
		for _, column := range columns {
			if column[a] != column[b] {
				return false
			}
		}
		return true
	}
	width := bits.Len(uint(rows)) + 1
	slots := make([]int32, 1<<width) // open addressing; a distinct row's index plus one
	d.rowOf = make([]int32, rows)
	for row, hash := range hashes {
		for at := hash >> (64 - width); ; at = (at + 1) & (1<<width - 1) {
			if slots[at] == 0 {
				firsts = append(firsts, int32(row))
				slots[at] = int32(len(firsts))
			} else if first := int(firsts[slots[at]-1]); hashes[first] != hash || !equal(first, row) {
				continue
			}
			d.rowOf[row] = slots[at] - 1
			break
		}
	}
	return firsts
}

// resize returns a slice of the given length, with unspecified contents,
// reusing the buffer where it can.
func resize[T any](buffer []T, length int) []T {
	if cap(buffer) < length {
		return make([]T, length, length+length/4)
	}
	return buffer[:length]
}

func zeroed[T any](buffer []T, length int) []T {
	buffer = resize(buffer, length)
	clear(buffer)
	return buffer
}
