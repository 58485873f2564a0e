package measures

import (
	"container/heap"
	"math"

	"edgewise/core/graph"
)

// Centralities names the indices of a node's place in a network.
var Centralities = [...]string{"strength", "expected_influence", "degree", "betweenness"}

// mostPathWork bounds nodes × edges, past which betweenness is left out.
const mostPathWork = 5e5

// Centrality gives each index, by node: the sums of the sizes of its weights, of its signed weights and of its edges, and the
// shortest paths through it, an edge being 1/|weight| long. Edges with no weight count 1. Betweenness is nil on large networks.
func Centrality(nodes int, edges []graph.Weighted) (indices [len(Centralities)][]float64) {
	for i := range indices {
		indices[i] = make([]float64, nodes)
	}
	around := make([][]stop, nodes)
	for _, e := range edges {
		if e.Weight == 0 {
			e.Weight = 1
		}
		for _, ends := range [][2]int{{e.From, e.To}, {e.To, e.From}} {
			v := ends[0]
			indices[0][v], indices[1][v], indices[2][v] = indices[0][v]+math.Abs(e.Weight), indices[1][v]+e.Weight, indices[2][v]+1
			around[v] = append(around[v], stop{ends[1], 1 / math.Abs(e.Weight)})
		}
	}
	if float64(min(nodes, 2*len(edges)))*float64(len(edges)) > mostPathWork {
		indices[3] = nil
		return indices
	}
	for source := range around {
		if around[source] != nil {
			addPaths(indices[3], around, source)
		}
	}
	return indices
}

type stop struct {
	node     int
	distance float64
}

type frontier []stop

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].distance < f[j].distance }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(s any)        { *f = append(*f, s.(stop)) }

func (f *frontier) Pop() any {
	*f = (*f)[:len(*f)-1]
	return nil
}

// addPaths is one round of Brandes's (2001) algorithm. gonum's holds all pairs' paths at once.
func addPaths(betweenness []float64, around [][]stop, source int) {
	distance, paths, owed := make([]float64, len(around)), make([]float64, len(around)), make([]float64, len(around))
	leads := func(from int, next stop) bool {
		return paths[next.node] > 0 && math.Abs(distance[next.node]+next.distance-distance[from]) <= 1e-12*distance[from]
	}
	var order []int
	for queue := (frontier{{source, 0}}); len(queue) > 0; {
		here := queue[0]
		if heap.Pop(&queue); paths[here.node] > 0 {
			continue
		}
		v, count := here.node, 0.0
		distance[v], order = here.distance, append(order, v)
		for _, next := range around[v] {
			if leads(v, next) {
				count += paths[next.node]
			} else if further := here.distance + next.distance; paths[next.node] == 0 && (distance[next.node] == 0 || further < distance[next.node]) {
				distance[next.node] = further
				heap.Push(&queue, stop{next.node, further})
			}
		}
		paths[v] = max(count, 1)
	}
	for i := len(order) - 1; i > 0; i-- {
		v := order[i]
		for _, next := range around[v] {
			if leads(v, next) {
				owed[next.node] += paths[next.node] / paths[v] * (1 + owed[v])
			}
		}
		betweenness[v] += owed[v] / 2 // each path is met from both ends
	}
}
