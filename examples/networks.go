package examples

import (
	"math/rand/v2"
	"strings"
)

// node is a yes/no variable. Its chances of yes are indexed by its parents'
// values as binary digits, the first parent highest.
type node struct {
	name    string
	parents []int
	yes     []float64
}

var asia = []node{
	{"asia", nil, []float64{0.01}},
	{"smoker", nil, []float64{0.5}},
	{"tuberculosis", []int{0}, []float64{0.01, 0.05}},
	{"cancer", []int{1}, []float64{0.01, 0.1}},
	{"bronchitis", []int{1}, []float64{0.3, 0.6}},
	{"either", []int{2, 3}, []float64{0, 1, 1, 1}},
	{"xray", []int{5}, []float64{0.05, 0.98}},
	{"dyspnoea", []int{5, 4}, []float64{0.1, 0.8, 0.7, 0.9}},
}

var lawn = []node{
	{"rain", nil, []float64{0.2}},
	{"sprinkler", nil, []float64{0.1}},
	{"watson", []int{0}, []float64{0.2, 1}},
	{"holmes", []int{0, 1}, []float64{0, 0.9, 1, 1}},
}

// sample writes rows drawn from a network, the same ones every time: sessions hold their checksum.
func sample(network []node, rows int) string {
	random := rand.NewPCG(1988, 1)
	cells, values := make([]string, len(network)), make([]int, len(network))
	for v, n := range network {
		cells[v] = n.name
	}
	var text strings.Builder
	text.WriteString(strings.Join(cells, ",") + "\n")
	for range rows {
		for v, n := range network {
			configuration := 0
			for _, parent := range n.parents {
				configuration = 2*configuration + values[parent]
			}
			cells[v], values[v] = "no", 0
			if float64(random.Uint64()>>11)/(1<<53) < n.yes[configuration] {
				cells[v], values[v] = "yes", 1
			}
		}
		text.WriteString(strings.Join(cells, ",") + "\n")
	}
	return text.String()
}
