package infer

import (
	"math"
	"slices"
)

// factor is a view of a table: fixing a variable only moves its start.
type factor struct {
	scope, strides []int
	values         []float64
	least          float64 // no positive value is less
	logs           bool    // the values are logarithms
}

// dense views a table whose last variable changes fastest.
func dense(scope []int, size func(v int) int, values []float64, least float64) factor {
	f := factor{scope: scope, strides: make([]int, len(scope)), values: values, least: least}
	for i, stride := len(scope)-1, 1; i >= 0; i-- {
		f.strides[i], stride = stride, stride*size(scope[i])
	}
	return f
}

// given fixes the known variables. It changes the factor's own lists.
func (f factor) given(e *evidence) factor {
	kept := 0
	for i, v := range f.scope {
		if e.knows(v) {
			f.values = f.values[int(e.values[v])*f.strides[i]:]
		} else {
			f.scope[kept], f.strides[kept] = v, f.strides[i]
			kept++
		}
	}
	f.scope, f.strides = f.scope[:kept], f.strides[:kept]
	return f
}

// walk says where each cell of a large table lies in a factor on some of its
// variables: cell i·len(inner) + j lies at outer[i] + inner[j].
type walk struct{ outer, inner []int32 }

func (w *walk) plan(scope, sizes []int, f factor) {
	cells, split, block := 1, len(scope), 1
	for _, size := range sizes {
		cells *= size
	}
	for split > 0 && (block < 16 || block*block < cells && block*sizes[split-1] <= 4096) {
		split--
		block *= sizes[split]
	}
	w.outer, w.inner = offsets(w.outer, scope[:split], sizes[:split], f), offsets(w.inner, scope[split:], sizes[split:], f)
}

func offsets(into []int32, scope, sizes []int, f factor) []int32 {
	into = append(into[:0], 0)
	for i, v := range slices.Backward(scope) {
		stride, count := int32(0), len(into)
		if at := slices.Index(f.scope, v); at >= 0 {
			stride = int32(f.strides[at])
		}
		into = slices.Grow(into, count*(sizes[i]-1))[:count*sizes[i]]
		for j, later := 0, into[count:]; j < len(later); j++ {
			later[j] = into[j] + stride
		}
	}
	return into
}

// The ways in which a walk combines a block of the large table with the factor's values.

func spread(block, values []float64, places []int32) {
	for j, at := range places {
		block[j] = values[at]
	}
}

func multiply(block, values []float64, places []int32) {
	for j, at := range places {
		block[j] *= values[at]
	}
}

func add(block, values []float64, places []int32) {
	for j, at := range places {
		block[j] += values[at]
	}
}

func project(block, values []float64, places []int32) {
	for j, at := range places {
		values[at] += block[j]
	}
}

func (w *walk) run(table, values []float64, combine func(block, values []float64, places []int32)) {
	for i, start := range w.outer {
		combine(table[i*len(w.inner):][:len(w.inner)], values[start:], w.inner)
	}
}

// fromLogs turns log weights into shares that sum to 1, and returns the log of their sum.
func fromLogs(weights []float64) float64 {
	top, sum := impossible, 0.0
	for _, x := range weights {
		if x > top {
			top = x
		}
	}
	if top == impossible {
		clear(weights)
		return top
	}
	for i, x := range weights {
		if weights[i] = 1; x < top {
			weights[i] = math.Exp(x - top)
		}
		sum += weights[i]
	}
	for i := range weights {
		weights[i] /= sum
	}
	return top + math.Log(sum)
}
