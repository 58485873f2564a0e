package draw

import (
	"math"
	"slices"
)

const relaxations = 24

// position gives one component's pieces and ports their slots, from a left edge on, and returns its right edge.
func position(layers [][]*piece, left int) (right int) {
	for _, layer := range layers {
		for _, p := range layer {
			p.slot = 0
			slices.SortFunc(p.above, func(a, b *link) int { return a.upper.place - b.upper.place })
			slices.SortFunc(p.below, func(a, b *link) int { return a.lower.place - b.lower.place })
		}
	}
	for pass := range relaxations {
		for i := range layers {
			if pass%2 == 1 {
				i = len(layers) - 1 - i
			}
			relax(layers[i])
		}
	}
	straighten(layers)
	least := math.MaxInt
	for _, layer := range layers {
		least = min(least, layer[0].slot)
	}
	for _, layer := range layers {
		for _, p := range layer {
			p.slot += left - least
			right = max(right, p.slot+p.slots)
			for _, l := range p.below {
				l.top, l.bottom = l.top+left-least, l.bottom+left-least
			}
		}
	}
	return right
}

func (p *piece) centre() float64 { return float64(p.slot) + float64(p.cells-1)/4 }

// relax moves a layer's pieces as near the mean of their neighbours as their order allows.
func relax(layer []*piece) {
	wanted, sizes := make([]float64, len(layer)), make([]int, len(layer))
	for i, p := range layer {
		links := slices.Concat(p.above, p.below)
		for _, l := range links {
			wanted[i] += l.other(p).centre() / float64(len(links))
		}
		wanted[i], sizes[i] = wanted[i]-float64(p.cells-1)/4, p.slots
	}
	for i, slot := range spread(wanted, sizes) {
		layer[i].slot = slot
	}
}

// spread finds the starts nearest those wanted, in least squares, at which
// items of some sizes keep their order and do not overlap. It pools adjacent violators.
func spread(wanted []float64, sizes []int) []int {
	type pool struct{ sum, count float64 }
	var pools []pool
	starts, offset := make([]int, len(wanted)), 0
	for i, want := range wanted {
		next := pool{want - float64(offset), 1}
		for last := len(pools) - 1; last >= 0 && pools[last].sum/pools[last].count > next.sum/next.count; last-- {
			next, pools = pool{next.sum + pools[last].sum, next.count + pools[last].count}, pools[:last]
		}
		pools, starts[i], offset = append(pools, next), offset, offset+sizes[i]
	}
	i := 0
	for _, p := range pools {
		for range int(p.count) {
			starts[i] += int(math.Round(p.sum / p.count))
			i++
		}
	}
	return starts
}

// ports spreads links over a piece's slots, each as near as can be to where it wants to go.
func (p *piece) ports(links []*link, want func(*link) float64) []int {
	wanted, end := make([]float64, len(links)), p.slot+(p.cells+1)/2
	for i, l := range links {
		wanted[i] = min(max(want(l), float64(p.slot)), float64(end-1))
	}
	slots := spread(wanted, slices.Repeat([]int{1}, len(links)))
	for i := range slots {
		slots[i] = min(max(slots[i], p.slot+i), end-len(links)+i)
	}
	return slots
}

// straighten picks the ports, and pulls each placeholder under the port above it where there is room.
func straighten(layers [][]*piece) {
	for r, layer := range layers[1:] {
		aim := func(want func(*link) float64) {
			for _, p := range layers[r] {
				for i, slot := range p.ports(p.below, want) {
					p.below[i].top = slot
				}
			}
		}
		aim(func(l *link) float64 { return l.lower.centre() })
		for pass := range 2 * len(layer) {
			i := min(pass, 2*len(layer)-1-pass) // there and back, as each may make room for the next
			if p := layer[i]; p.node < 0 {
				slot := p.above[0].top
				if (i == 0 || slot >= layer[i-1].slot+layer[i-1].slots) && (i == len(layer)-1 || slot < layer[i+1].slot) {
					p.slot = slot
				}
			}
		}
		for _, p := range layer {
			for i, slot := range p.ports(p.above, func(l *link) float64 { return float64(l.top) }) {
				p.above[i].bottom = slot
			}
		}
		aim(func(l *link) float64 { return float64(l.bottom) })
	}
}
