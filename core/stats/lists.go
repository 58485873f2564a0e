package stats

// Pick gathers some entries of a list. It gives nil for nil.
func Pick[T any, Index int | int32](list []T, indexes []Index) []T {
	if list == nil {
		return nil
	}
	picked := make([]T, len(indexes))
	for i, at := range indexes {
		picked[i] = list[at]
	}
	return picked
}

// Sequence lists from, from+1, …, to−1.
func Sequence(from, to int) []int {
	numbers := make([]int, to-from)
	for i := range numbers {
		numbers[i] = from + i
	}
	return numbers
}
