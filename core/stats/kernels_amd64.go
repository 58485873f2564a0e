package stats

import "golang.org/x/sys/cpu"

// blocksPerColumn is how many blocks of lanes cost as much as counting one column alone.
const blocksPerColumn = 3

var (
	foldColumn      = fastest(foldColumnAVX2, foldColumnPortable)
	accumulate      = fastest(accumulateAVX2, accumulatePortable)
	multiplyTile    = fastest(multiplyTileAVX2, multiplyTilePortable)
	eliminate       = fastest(eliminateAVX2, eliminatePortable)
	subtractSquares = fastest(subtractSquaresAVX2, subtractSquaresPortable)
	addScaled       = fastest(addScaledAVX2, addScaledPortable)
)

func fastest[Kernel any](avx2, portable Kernel) Kernel {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		return avx2
	}
	return portable
}

//go:noescape
func foldColumnAVX2(cell []uint32, codes []uint8, levels uint32)

//go:noescape
func accumulateAVX2(counts, oneHot []uint16, blocks int, cell []uint32, rows []weightedRow)

//go:noescape
func multiplyTileAVX2(tile []float64, stride int, a, b []float64, rows int)

//go:noescape
func eliminateAVX2(row, earlier []float64, count, pivot int, scale float64)

//go:noescape
func subtractSquaresAVX2(sums, entries []float64)

//go:noescape
func addScaledAVX2(sums, entries []float64, factor float64)
