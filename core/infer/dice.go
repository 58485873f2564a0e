package infer

import "math/rand/v2"

// dice draws levels from the rows of one table.
type dice struct {
	levels     int
	thresholds []uint64 // each row's running sums, in units of 2⁻⁶³
	guide      []uint8  // by row and a word's top byte, the level, unless it takes the whole word; nil for a large table
}

const (
	undecided      = 255
	mostGuidedRows = 512
)

// newDice can draw no level of probability 0, whatever the rounding.
func (n *Network) newDice(v int, table []float64) dice {
	d := dice{levels: n.levels(v), thresholds: make([]uint64, len(table))}
	for start := 0; start < len(table); start += d.levels {
		sum, last := 0.0, 0
		for level, p := range table[start : start+d.levels] {
			if sum += p; p > 0 {
				last = level
			}
			d.thresholds[start+level] = uint64(min(sum, 1) * (1 << 63))
		}
		for level := last; level < d.levels; level++ {
			d.thresholds[start+level] = 1 << 63
		}
	}
	if rows := len(table) / d.levels; rows <= mostGuidedRows {
		d.guide = make([]uint8, rows<<8)
	}
	for cell, level := 0, 0; cell < len(d.guide); cell++ {
		thresholds, top := d.thresholds[cell>>8*d.levels:], uint64(cell&255)
		if top == 0 {
			level = 0
		}
		for thresholds[level] <= top<<55 {
			level++
		}
		if d.guide[cell] = uint8(level); thresholds[level] < (top+1)<<55 {
			d.guide[cell] = undecided
		}
	}
	return d
}

// level is the one that a 63-bit word picks in a row.
func (d *dice) level(row uint32, word uint64) uint8 {
	level := uint64(0)
	for _, threshold := range d.thresholds[int(row)*d.levels:][:d.levels-1] {
		level += (threshold - word - 1) >> 63
	}
	return uint8(level)
}

// roll draws a level from each of some rows. With a guide, one random word mostly serves eight.
func (d *dice) roll(codes []uint8, rows []uint32, words *rand.PCG) {
	at := 0
	for guide := d.guide; guide != nil && at+8 <= len(rows); at += 8 {
		word, eight := words.Uint64(), (*[8]uint8)(codes[at:])
		for i, row := range (*[8]uint32)(rows[at:]) {
			level := guide[row<<8|uint32(word&255)]
			if level == undecided {
				level = d.level(row, word&255<<55|words.Uint64()>>9)
			}
			eight[i], word = level, word>>8
		}
	}
	for ; at < len(rows); at++ {
		codes[at] = d.level(rows[at], words.Uint64()>>1)
	}
}
