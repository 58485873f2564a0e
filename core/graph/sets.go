package graph

import (
	"iter"
	"math/bits"
	"slices"
)

// With returns a copy of a sorted set that holds v.
func With(set []int, v int) []int {
	return insert(append(make([]int, 0, len(set)+1), set...), v)
}

// Without returns a copy of a sorted set that lacks v.
func Without(set []int, v int) []int { return remove(slices.Clone(set), v) }

func insert(set []int, v int) []int {
	if i, found := slices.BinarySearch(set, v); !found {
		return slices.Insert(set, i, v)
	}
	return set
}

func remove(set []int, v int) []int {
	if i, found := slices.BinarySearch(set, v); found {
		return slices.Delete(set, i, i+1)
	}
	return set
}

// Bits is a set of small integers.
type Bits []uint64

// NewBits returns an empty set with room for 0…n−1.
func NewBits(n int) Bits { return make(Bits, (n+63)/64) }

// NewBitRows returns the given number of such sets in one allocation.
func NewBitRows(rows, n int) []Bits {
	words := (n + 63) / 64
	all, sets := make(Bits, rows*words), make([]Bits, rows)
	for i := range sets {
		sets[i] = all[i*words : (i+1)*words]
	}
	return sets
}

// Has reports whether i is in the set.
func (b Bits) Has(i int) bool { return b[i>>6]>>(i&63)&1 == 1 }

// Add puts i in the set.
func (b Bits) Add(i int) { b[i>>6] |= 1 << (i & 63) }

// Merge adds every member of other.
func (b Bits) Merge(other Bits) {
	for i, word := range other {
		b[i] |= word
	}
}

// Shared counts the members that are also in other.
func (b Bits) Shared(other Bits) int {
	count := 0
	for i, word := range other {
		count += bits.OnesCount64(b[i] & word)
	}
	return count
}

// Count is the number of members.
func (b Bits) Count() int { return b.Shared(b) }

// Remove takes i out of the set.
func (b Bits) Remove(i int) { b[i>>6] &^= 1 << (i & 63) }

// All yields the members in rising order.
func (b Bits) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(i<<6 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// Subsets yields the subsets of one size. Each lasts until the next.
func Subsets(set []int, size int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		var extend func(chosen, rest []int) bool
		extend = func(chosen, rest []int) bool {
			if len(chosen) == size {
				return yield(chosen)
			}
			for i := 0; len(rest)-i >= size-len(chosen); i++ {
				if !extend(append(chosen, rest[i]), rest[i+1:]) {
					return false
				}
			}
			return true
		}
		extend(make([]int, 0, size), set)
	}
}
