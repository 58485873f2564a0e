package stats

// blocksPerColumn is how many blocks of lanes cost as much as counting one column alone.
const blocksPerColumn = 2

// Every arm64 processor has NEON, so nothing is chosen at run time.

//go:noescape
func foldColumn(cell []uint32, codes []uint8, levels uint32)

//go:noescape
func accumulate(counts, oneHot []uint16, blocks int, cell []uint32, rows []weightedRow)

//go:noescape
func multiplyTile(tile []float64, stride int, a, b []float64, rows int)

//go:noescape
func eliminate(row, earlier []float64, count, pivot int, scale float64)

//go:noescape
func subtractSquares(sums, entries []float64)

//go:noescape
func addScaled(sums, entries []float64, factor float64)
