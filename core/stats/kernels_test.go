package stats

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func filledWith[T any](n int, value func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = value()
	}
	return values
}

func agree[T comparable](t *testing.T, name string, start []T, fast, portable func([]T)) {
	t.Helper()
	a, b := slices.Clone(start), slices.Clone(start)
	fast(a)
	if portable(b); !slices.Equal(a, b) {
		t.Errorf("%s differs from its portable twin", name)
	}
}

func TestKernelsGiveTheSameBitsAsTheirPortableTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 50 {
		n, blocks, count := 8*(1+random.IntN(12)), 1+random.IntN(9), random.IntN(6)
		cell, codes := filledWith(n, func() uint32 { return random.Uint32N(5) }), filledWith(n, func() uint8 { return uint8(random.Uint32()) })
		agree(t, "foldColumn", cell, func(c []uint32) { foldColumn(c, codes, 256) }, func(c []uint32) { foldColumnPortable(c, codes, 256) })

		oneHot := filledWith(n*blocks, func() uint16 { return uint16(random.Uint32()) })
		rows := filledWith(random.IntN(n), func() weightedRow { return weightedRow{random.Uint32N(uint32(n)), random.Uint32N(600)} })
		agree(t, "accumulate", make([]uint16, 5*blocks*blockLanes),
			func(c []uint16) { accumulate(c, oneHot, blocks, cell, rows) }, func(c []uint16) { accumulatePortable(c, oneHot, blocks, cell, rows) })

		row, a, b := filledWith(n, random.NormFloat64), filledWith(8*n, random.NormFloat64), filledWith(8*n, random.NormFloat64)
		agree(t, "multiplyTile", a, func(s []float64) { multiplyTile(s, n, a, b, n-1) }, func(s []float64) { multiplyTilePortable(s, n, a, b, n-1) })
		agree(t, "eliminate", row, func(r []float64) { eliminate(r, a, count, 3, 0.7) }, func(r []float64) { eliminatePortable(r, a, count, 3, 0.7) })
		agree(t, "addScaled", row, func(r []float64) { addScaled(r, a, 0.3) }, func(r []float64) { addScaledPortable(r, a, 0.3) })
		agree(t, "subtractSquares", row, func(r []float64) { subtractSquares(r, a) }, func(r []float64) { subtractSquaresPortable(r, a) })
	}
}
