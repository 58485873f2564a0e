//go:build !amd64 && !arm64

package stats

// blocksPerColumn is how many blocks of lanes cost as much as counting one column alone.
const blocksPerColumn = 1

var (
	foldColumn      = foldColumnPortable
	accumulate      = accumulatePortable
	multiplyTile    = multiplyTilePortable
	eliminate       = eliminatePortable
	subtractSquares = subtractSquaresPortable
	addScaled       = addScaledPortable
)
