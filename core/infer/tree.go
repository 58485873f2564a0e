package infer

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/limits"
)

// tree is a junction tree with a clique for each variable: the variable, and its neighbours
// when it is eliminated (Dechter 1999). Collecting towards the roots is variable elimination.
type tree struct {
	cliques []clique    // in the order of elimination
	turn    map[int]int // each variable's clique
	cells   float64
	walk    walk
	spare   []float64 // memory that is not yet given out
}

type clique struct {
	scope, sizes []int // its own variable first, and so slowest; then the separator, in order of elimination
	table        []float64
	message      []float64 // the table summed over its own variable
}

// newTree plans a tree in which each of some sets of variables lies within a clique.
func newTree(size func(v int) int, sets [][]int, late []int) *tree {
	t := &tree{turn: map[int]int{}}
	var variables, sizes []int
	number := func(set []int) []int {
		numbers := make([]int, len(set))
		for i, v := range set {
			at, seen := t.turn[v]
			if !seen {
				at, t.turn[v], variables, sizes = len(variables), len(variables), append(variables, v), append(sizes, size(v))
			}
			numbers[i] = at
		}
		return numbers
	}
	numbered := make([][]int, len(sets))
	for i, set := range sets {
		numbered[i] = number(set)
	}
	late = number(late)
	e, turns := triangulate(sizes, numbered, late), make([]int, len(variables))
	for turn, v := range e.order {
		t.turn[variables[v]], turns[v] = turn, turn
	}
	t.cells, t.cliques = e.cells, make([]clique, len(variables))
	for turn, later := range e.later {
		slices.SortFunc(later, func(a, b int) int { return turns[a] - turns[b] })
		c := clique{scope: slices.Insert(later, 0, e.order[turn]), sizes: make([]int, len(later)+1)}
		for i, v := range c.scope {
			c.scope[i], c.sizes[i] = variables[v], sizes[v]
		}
		t.cliques[turn] = c
	}
	return t
}

// TooLargeError says that an exact answer would not fit in memory.
type TooLargeError struct{ error }

func checkCells(cells float64) error {
	const addressable = 1 << 31 // a walk's places are 32-bit
	bytes := 14 * cells
	if cells >= addressable {
		bytes = max(bytes, limits.Memory())
	}
	if err := limits.Check(bytes, "exact inference", "a sampling --method needs little"); err != nil {
		return TooLargeError{err}
	}
	return nil
}

// home is the clique of a set's first variable to go, which holds the whole set.
func (t *tree) home(set []int) int {
	first := len(t.cliques)
	for _, v := range set {
		first = min(first, t.turn[v])
	}
	return first
}

// separator views values over the clique without its own variable.
func (c *clique) separator(values []float64, least float64) factor {
	return dense(c.scope[1:], func(v int) int { return c.sizes[slices.Index(c.scope, v)] }, values, least)
}

// allot gives each clique its table and message, from memory that an earlier tree may have left.
func (t *tree) allot() {
	total := 0
	for _, c := range t.cliques {
		total += product(c.sizes) + product(c.sizes[1:])
	}
	if len(t.spare) < total {
		t.spare = make([]float64, total)
	}
	free := t.spare
	for i := range t.cliques {
		c := &t.cliques[i]
		cells, separator := product(c.sizes), product(c.sizes[1:])
		c.table, c.message, free = free[:cells], free[cells:cells+separator], free[cells+separator:]
	}
}

func product(sizes []int) int {
	cells := 1
	for _, size := range sizes {
		cells *= size
	}
	return cells
}

// arithmetic is how a tree combines numbers.
type arithmetic int

const (
	plainSums arithmetic = iota
	logSums              // slower, but nothing underflows
	logMaxima            // for the most probable explanation
)

// collect eliminates every variable, and returns the log of the factors' total, or of their greatest product.
// Plain sums start again in logarithms as soon as a product could underflow.
func (t *tree) collect(ctx context.Context, factors []factor, how arithmetic) (logTotal float64, err error) {
	if err := checkCells(t.cells); err != nil {
		return 0, err
	}
	t.allot()
	inbox := make([][]factor, len(t.cliques)+1) // the last is for constants
	for _, f := range factors {
		if how == plainSums && f.logs {
			return t.collect(ctx, factors, logSums)
		}
		inbox[t.home(f.scope)] = append(inbox[t.home(f.scope)], f)
	}
	for turn := range t.cliques {
		if turn%64 == 63 || t.cells > 1e6 {
			if err := ctx.Err(); err != nil {
				return 0, err
			}
		}
		c := &t.cliques[turn]
		if least := t.gather(c, inbox[turn], how); how == plainSums && least < 1e-280 {
			return t.collect(ctx, factors, logSums)
		}
		message := c.sumOut(how)
		if how == plainSums && floats.Max(message.values) > 1e100 { // a Markov network's can grow
			return t.collect(ctx, factors, logSums)
		}
		inbox[t.home(message.scope)] = append(inbox[t.home(message.scope)], message)
	}
	for _, f := range inbox[len(t.cliques)] {
		if f.logs {
			logTotal += f.values[0]
		} else {
			logTotal += math.Log(f.values[0])
		}
	}
	return logTotal, nil
}

// gather fills a clique's table with the product of some factors, and bounds its positive entries from below.
func (t *tree) gather(c *clique, factors []factor, how arithmetic) (least float64) {
	least, combine := 1.0, spread
	if factors == nil {
		factors = []factor{{values: []float64{1}, least: 1}}
	}
	for _, f := range factors {
		if how != plainSums && !f.logs {
			f.values = logsOf(f.values)
		}
		t.walk.plan(c.scope, c.sizes, f)
		t.walk.run(c.table, f.values, combine)
		if least, combine = least*f.least, multiply; how != plainSums {
			combine = add
		}
	}
	return least
}

// sumOut makes the clique's message. In log sums it leaves the table as plain shares, and the message as 1.
func (c *clique) sumOut(how arithmetic) factor {
	width := len(c.message)
	if how == plainSums {
		copy(c.message, c.table)
		for slice := range slices.Chunk(c.table[width:], width) {
			floats.Add(c.message, slice)
		}
		return c.separator(c.message, leastPositive(c.message))
	}
	message, column := c.separator(make([]float64, width), 0), make([]float64, c.sizes[0])
	for i := range width {
		for level := range column {
			column[level] = c.table[level*width+i]
		}
		if how == logMaxima {
			message.values[i] = slices.Max(column)
			continue
		}
		message.values[i], c.message[i] = fromLogs(column), 1
		for level, share := range column {
			c.table[level*width+i] = share
		}
	}
	message.logs = true
	return message
}

// distribute turns the tables, from one clique on, into posterior distributions.
func (t *tree) distribute(ctx context.Context, from int) error {
	var shares []float64
	for turn := len(t.cliques) - 1; turn >= from && (t.cells < 1e6 || ctx.Err() == nil); turn-- {
		c := &t.cliques[turn]
		shares = t.marginal(shares, c.scope[1:])
		for i, sum := range c.message {
			if sum > 0 {
				shares[i] /= sum
			}
		}
		for slice := range slices.Chunk(c.table, len(shares)) {
			floats.Mul(slice, shares)
		}
	}
	return ctx.Err()
}

// marginal sums a distributed clique down to a set of variables that lies within one. The last changes fastest.
func (t *tree) marginal(into []float64, set []int) []float64 {
	if len(set) == 0 {
		return append(into[:0], 1)
	}
	c := &t.cliques[t.home(set)]
	f := dense(set, func(v int) int { return c.sizes[slices.Index(c.scope, v)] }, nil, 0)
	cells := f.strides[0] * c.sizes[slices.Index(c.scope, set[0])]
	into = slices.Grow(into[:0], cells)[:cells]
	switch {
	case slices.Equal(set, c.scope):
		copy(into, c.table)
	case len(set) == 1:
		for level := range into {
			into[level] = floats.Sum(c.table[level*len(c.message):][:len(c.message)])
		}
	default:
		clear(into)
		t.walk.plan(c.scope, c.sizes, f)
		t.walk.run(c.table, into, project)
	}
	return into
}

// traceBack goes from the roots after collecting, and has choose pick each variable's level from its entries given those picked before.
func (t *tree) traceBack(values []float64, choose func(entries []float64) int) {
	var entries []float64
	for _, c := range slices.Backward(t.cliques) {
		place := 0
		for i, v := range c.scope[1:] {
			place = place*c.sizes[i+1] + int(values[v])
		}
		for entries = entries[:0]; place < len(c.table); place += len(c.message) {
			entries = append(entries, c.table[place])
		}
		values[c.scope[0]] = float64(choose(entries))
	}
}
