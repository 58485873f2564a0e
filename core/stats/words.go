package stats

import "unsafe"

// laneWords views 16-bit counts four to a word. The slice must start a
// multiple of four counts into an allocation of at least 16 bytes.
func laneWords(lanes []uint16) []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(lanes))), len(lanes)/4)
}
