package measures

import (
	"math"
	"slices"
)

// tie is the relative gap within which two paths are equally short.
const tie = 1e-12

type stop struct {
	node     int
	distance float64
}

// frontier is a binary heap, nearest first. Through container/heap's interface it took most of the time.
type frontier []stop

func (f frontier) raise(at int, s stop) {
	for ; at > 0 && f[(at-1)/2].distance > s.distance; at = (at - 1) / 2 {
		f[at] = f[(at-1)/2]
	}
	f[at] = s
}

// withoutNearest sinks the hole to a leaf, and raises the last stop from there.
func (f frontier) withoutNearest() frontier {
	last, at := len(f)-1, 0
	for child := 1; child < last; at, child = child, 2*child+1 {
		right := 0
		if f[child+1].distance < f[child].distance {
			right = 1
		}
		child += right
		f[at] = f[child]
	}
	f.raise(at, f[last])
	return f[:last]
}

// betweenness is Brandes's (2001) algorithm; gonum's holds all pairs' paths at once. It thins its argument.
func betweenness(around [][]stop) []float64 {
	n := len(around)
	through, distance, paths, owed := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	for v := range distance {
		distance[v] = math.Inf(1)
	}
	before, order, queue := make([][]int, n), []int(nil), frontier(nil)
	for source := range around {
		distance[source], paths[source], before[source], order = 0, 1, before[source][:0], order[:0]
		for queue = append(queue, stop{source, 0}); len(queue) > 0; {
			here := queue[0]
			if queue = queue.withoutNearest(); here.distance > distance[here.node] {
				continue
			}
			order = append(order, here.node)
			for _, next := range around[here.node] {
				u, further := next.node, here.distance+next.distance
				if further*(1-tie) > distance[u] || distance[u] <= here.distance {
					continue
				}
				if further*(1+tie) < distance[u] {
					distance[u], paths[u], before[u], queue = further, 0, before[u][:0], append(queue, stop{})
					queue.raise(len(queue)-1, stop{u, further})
				}
				paths[u], before[u] = paths[u]+paths[here.node], append(before[u], here.node)
			}
		}
		dropDetours(around, source, distance)
		for _, v := range slices.Backward(order) {
			for _, u := range before[v] {
				owed[u] += paths[u] / paths[v] * (1 + owed[v])
			}
			if v != source {
				through[v] += owed[v] / 2 // each path is met from both ends
			}
			distance[v], owed[v] = math.Inf(1), 0
		}
	}
	return through
}

// dropDetours removes the edges of a node that are longer than some path between their ends: no shortest path takes them.
func dropDetours(around [][]stop, source int, distance []float64) {
	around[source] = slices.DeleteFunc(around[source], func(next stop) bool {
		detour := next.distance*(1-tie) > distance[next.node]
		if detour {
			around[next.node] = slices.DeleteFunc(around[next.node], func(back stop) bool { return back.node == source })
		}
		return detour
	})
}
