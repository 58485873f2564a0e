package stats

import "math"

// FoldColumn appends a digit to each row's number: cell·levels + code.
func FoldColumn(cell []uint32, codes []uint8, levels uint32) {
	vectors := len(cell) &^ 7
	foldColumn(cell[:vectors], codes, levels)
	foldColumnPortable(cell[vectors:], codes[vectors:], levels)
}

// The portable kernels. Each has a twin in assembly that gives the same bits.

// foldColumnPortable is FoldColumn for whole vectors of 8.
func foldColumnPortable(cell []uint32, codes []uint8, levels uint32) {
	for i, code := range codes[:len(cell)] {
		cell[i] = cell[i]*levels + uint32(code)
	}
}

// accumulatePortable adds, for each row, its weight to those lanes of its cell
// whose bits are set in its one-hot form.
func accumulatePortable(counts, oneHot []uint16, blocks int, cell []uint32, rows []weightedRow) {
	for _, r := range rows {
		lanes := laneWords(counts[int(cell[r.row])*blocks*blockLanes:][:blocks*blockLanes])
		weight := uint64(r.weight)
		for block, set := range oneHot[int(r.row)*blocks:][:blocks] {
			words := (*[4]uint64)(lanes[4*block:])
			words[0] += spread[set&15] * weight
			words[1] += spread[set>>4&15] * weight
			words[2] += spread[set>>8&15] * weight
			words[3] += spread[set>>12] * weight
		}
	}
}

// spread puts each of four bits in a 16-bit lane of its own, in the machine's byte order.
var spread = func() (words [16]uint64) {
	for nibble := range words {
		lanes := make([]uint16, 8)
		for bit := range 4 {
			lanes[bit] = uint16(nibble >> bit & 1)
		}
		words[nibble] = laneWords(lanes)[0]
	}
	return words
}()

// multiplyTilePortable adds aᵀb to a tile of 4 × 8 sums, whose rows lie stride
// apart. A and b hold 8 numbers a row, of which a's first 4 count. Fused
// multiply-adds in row order make the result the same on every machine.
func multiplyTilePortable(tile []float64, stride int, a, b []float64, rows int) {
	for i := range 4 {
		t := (*[panelWidth]float64)(tile[i*stride:])
		s0, s1, s2, s3, s4, s5, s6, s7 := t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7]
		for row := range rows {
			x, y := a[row*panelWidth+i], (*[panelWidth]float64)(b[row*panelWidth:])
			s0, s1, s2, s3 = math.FMA(x, y[0], s0), math.FMA(x, y[1], s1), math.FMA(x, y[2], s2), math.FMA(x, y[3], s3)
			s4, s5, s6, s7 = math.FMA(x, y[4], s4), math.FMA(x, y[5], s5), math.FMA(x, y[6], s6), math.FMA(x, y[7], s7)
		}
		*t = [panelWidth]float64{s0, s1, s2, s3, s4, s5, s6, s7}
	}
}

// eliminatePortable sets row to (row − Σ earlier[j][pivot]·earlier[j])·scale,
// where earlier holds count rows of the same length, a multiple of 8.
func eliminatePortable(row, earlier []float64, count, pivot int, scale float64) {
	for j := range count {
		other := earlier[j*len(row):][:len(row)]
		factor := -other[pivot]
		for i, x := range other {
			row[i] = math.FMA(factor, x, row[i])
		}
	}
	for i := range row {
		row[i] *= scale
	}
}

// subtractSquaresPortable takes each entry's square from sums, whose length is a multiple of 8.
func subtractSquaresPortable(sums, entries []float64) {
	for i, x := range entries[:len(sums)] {
		sums[i] = math.FMA(-x, x, sums[i])
	}
}

// addScaledPortable adds a multiple of entries to sums, whose length is a multiple of 8.
func addScaledPortable(sums, entries []float64, factor float64) {
	for i, x := range entries[:len(sums)] {
		sums[i] = math.FMA(factor, x, sums[i])
	}
}
