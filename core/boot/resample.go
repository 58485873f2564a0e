package boot

import (
	"encoding/binary"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"edgewise/core/stats"
)

// Stream returns the random numbers of one purpose in one replicate.
func Stream(seed uint64, purpose string, index int) *rand.PCG {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(index))
	copy(key[16:], purpose)
	scrambled := rand.NewChaCha8(key)
	return rand.NewPCG(scrambled.Uint64(), scrambled.Uint64())
}

// Plan says how to resample a table's rows.
type Plan struct {
	Rows     int
	Size     int       // the rows that a resample aims at
	Distinct bool      // draw without replacement
	Clusters [][]int32 // rows that are drawn together; nil if each is alone
	Strata   [][]int32 // rows that are drawn apart from the others, in proportion; nil for one stratum
}

// Group lists the rows of each group, given each row's group.
func Group(ids []int32) (groups [][]int32) {
	numbers := map[int32]int{}
	for row, id := range ids {
		if _, seen := numbers[id]; !seen {
			numbers[id], groups = len(groups), append(groups, nil)
		}
		groups[numbers[id]] = append(groups[numbers[id]], int32(row))
	}
	return groups
}

// Resample returns how often each row is drawn.
func (p Plan) Resample(random *rand.PCG) []int32 {
	if p.Clusters == nil && p.Strata == nil {
		return p.draw(p.Rows, random)
	}
	weights := make([]int32, p.Rows)
	for cluster, times := range p.draw(len(p.Clusters), random) {
		for _, row := range p.Clusters[cluster] {
			weights[row] = times
		}
	}
	for _, rows := range p.Strata {
		for i, times := range p.draw(len(rows), random) {
			weights[rows[i]] = times
		}
	}
	return weights
}

// draw takes the plan's share of so many units.
func (p Plan) draw(units int, random *rand.PCG) []int32 {
	times := make([]int32, units)
	count := max(min(units, 1), int(math.Round(float64(units)*float64(p.Size)/float64(p.Rows))))
	for i := range count {
		if !p.Distinct {
			unit, _ := bits.Mul64(random.Uint64(), uint64(units))
			times[unit]++
			continue
		}
		last := units - count + i // Floyd's algorithm
		if unit, _ := bits.Mul64(random.Uint64(), uint64(last+1)); times[unit] == 0 {
			times[unit] = 1
		} else {
			times[last] = 1
		}
	}
	return times
}

// Folds deals the rows into folds. Clusters stay whole, and strata are spread evenly.
func (p Plan) Folds(count int, random *rand.Rand) []int {
	folds := make([]int, p.Rows)
	if p.Clusters != nil {
		for dealt, cluster := range random.Perm(len(p.Clusters)) {
			for _, row := range p.Clusters[cluster] {
				folds[row] = dealt % count
			}
		}
		return folds
	}
	strata, dealt := p.Strata, 0
	if strata == nil {
		strata = [][]int32{stats.AllRows(p.Rows)}
	}
	for _, rows := range strata {
		for _, i := range random.Perm(len(rows)) {
			folds[rows[i]], dealt = dealt%count, dealt+1
		}
	}
	return folds
}

// Shuffle returns a table with each column permuted by itself, so that no
// dependence between columns is left. Where rows come in clusters, each cluster
// takes the values of another, or their likeness within it would pass for signal.
func (p Plan) Shuffle(table *stats.Data, random *rand.Rand) *stats.Data {
	d, sources := table.Shallow(), stats.AllRows(table.Rows)
	permute := func(rows []int32) { random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] }) }
	for v := range d.Levels {
		if p.Clusters == nil {
			permute(sources)
		}
		for cluster, other := range random.Perm(len(p.Clusters)) {
			theirs := slices.Clone(p.Clusters[other])
			permute(theirs)
			for i, row := range p.Clusters[cluster] {
				sources[row] = theirs[i%len(theirs)]
			}
		}
		d.Codes[v], d.Values[v] = stats.Pick(d.Codes[v], sources), stats.Pick(d.Values[v], sources)
	}
	return d
}
