package stats_test

import (
	"fmt"

	"edgewise/core/stats"
)

// A resample is a weight for each row of one table.
func ExampleCounter() {
	table := &stats.Data{Rows: 4, Levels: []int{2, 2}, Codes: [][]uint8{{0, 0, 1, 1}, {0, 1, 1, 1}}, Values: make([][]float64, 2)}
	counter := table.Weigh([]int32{3, 0, 1, 2}).NewCounter()
	fmt.Println(counter.Focus(1, []int{0}, 0).Counts)
	// Output: [3 0 0 3]
}
