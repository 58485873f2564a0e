package graph

import "math"

// ArcMoments describes the arcs, coded +1, 0 and −1, of a DAG drawn uniformly
// from all those on n ≥ 2 nodes: each pair's variance (also the chance that it
// is joined), and the size of the covariance of two pairs that share a node.
//
// It extends Robinson's (1973) count by inclusion and exclusion over the s
// parentless nodes; terms past s = 20 are below rounding.
func ArcMoments(n int) (variance, covariance float64) {
	count, arcs, squares := make([]float64, n+1), make([]float64, n+1), make([]float64, n+1)
	count[0] = 1
	for size := 1; size <= n; size++ {
		factor := -1.0
		for s := 1; s <= min(size, 20); s++ {
			factor *= -1.488 / float64(s) / math.Exp2(float64(s-1)) // 1.488 only prevents underflow
			rest := size - s
			weight, free := factor*count[rest], float64(s*rest)
			count[size] += weight
			arcs[size] += weight * (arcs[rest] + free/2)
			squares[size] += weight * (squares[rest] + free*float64(size+2)/4)
		}
		arcs[size] /= count[size]
		squares[size] /= count[size]
	}
	nodes := float64(n)
	variance = arcs[n] / (nodes * (nodes - 1) / 2)
	if n > 2 {
		covariance = (squares[n]/nodes - (nodes-1)*variance) / ((nodes - 1) * (nodes - 2))
	}
	return variance, covariance
}
