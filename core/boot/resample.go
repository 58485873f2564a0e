package boot

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

// Stream returns the random numbers of one purpose in one replicate.
func Stream(seed uint64, purpose string, index int) *rand.PCG {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(index))
	copy(key[16:], purpose)
	scrambled := rand.NewChaCha8(key)
	return rand.NewPCG(scrambled.Uint64(), scrambled.Uint64())
}

// Resample draws as many rows as there are, with replacement, and returns how often each came up.
func Resample(rows int, random *rand.PCG) []int32 {
	weights := make([]int32, rows)
	for range rows {
		row, _ := bits.Mul64(random.Uint64(), uint64(rows))
		weights[row]++
	}
	return weights
}
