package prepare

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/data"
	"edgewise/core/stats"
)

// maxCombined bounds the columns searched for exact combinations, at cubic cost.
const maxCombined = 2000

// dropCollinear sets aside continuous columns that copy or exactly combine others.
func (p *Prepared) dropCollinear(ctx context.Context) error {
	columns := p.used(continuous)
	if len(columns) < 2 || p.Problems != nil {
		return nil
	}
	weights := slices.Repeat([]int32{1}, p.rows)
	for _, c := range columns {
		for row := 0; c.Missing > 0 && row < p.rows; row++ {
			if math.IsNaN(c.values[row]) {
				weights[row] = 0
			}
		}
	}
	rows := stats.SelectRows(weights, p.rows)
	// Chance alone makes a column combine as many others as there are distinct rows, less one.
	rank := distinctRows(columns, rows, len(columns)+spareRows) - spareRows
	if rank < 2 {
		return nil
	}
	if len(columns) > min(rank, maxCombined) {
		p.dropCopies(columns, rows)
		columns = p.used(continuous)
		if len(columns) > maxCombined {
			return nil
		}
	}
	return p.dropCombinations(ctx, columns, rows, rank)
}

const spareRows = 3

// distinctRows counts the different rows, up to a limit.
func distinctRows(columns []*Column, rows stats.Rows, limit int) int {
	seen, seed := map[uint64]bool{}, maphash.MakeSeed()
	for _, row := range rows.Index {
		var hash maphash.Hash
		hash.SetSeed(seed)
		for _, c := range columns {
			maphash.WriteComparable(&hash, c.values[row])
		}
		if seen[hash.Sum64()] = true; len(seen) == limit {
			break
		}
	}
	return len(seen)
}

func correlate(columns []*Column, rows stats.Rows) *stats.Moments {
	values := make([][]float64, len(columns))
	for i, c := range columns {
		values[i] = c.values
	}
	return stats.Correlate(values, rows)
}

// dropCopies finds copies among any number of columns: they correlate equally
// with a random column, and so lie side by side when sorted by that.
func (p *Prepared) dropCopies(columns []*Column, rows stats.Rows) {
	random, probe := rand.New(rand.NewPCG(1, 1)), &Column{values: make([]float64, p.rows)}
	for row := range probe.values {
		probe.values[row] = random.Float64()
	}
	key := map[*Column]float64{}
	for _, c := range columns {
		key[c] = math.Abs(correlate([]*Column{c, probe}, rows).Correlation.At(0, 1))
	}
	sorted := slices.SortedStableFunc(slices.Values(columns), func(a, b *Column) int { return cmp.Compare(key[a], key[b]) })
	for i, c := range sorted {
		for j := i + 1; j < len(sorted) && c.Used && key[sorted[j]]-key[c] < 1e-6; j++ {
			pair := []*Column{c, sorted[j]}
			if !pair[1].Used {
				continue
			}
			if r := correlate(pair, rows).Correlation.At(0, 1); 1-r*r <= stats.Redundant {
				p.dropOneOf(pair, []float64{1, -r})
			}
		}
	}
}

func (p *Prepared) dropCombinations(ctx context.Context, columns []*Column, rows stats.Rows, rank int) error {
	columns = columns[:min(len(columns), 4*rank)] // only the first rank that are kept get searched
	moments := correlate(columns, rows)
	var regression stats.Regression
	kept := stats.Sequence(0, len(columns))
	for ctx.Err() == nil {
		searched := kept[:min(len(kept), rank)]
		regression.Fit(moments.Correlation, searched[0], searched, nil)
		if len(regression.Skipped) == 0 {
			break
		}
		at := regression.Skipped[0]
		regression.Fit(moments.Correlation, kept[at], kept[:at], nil)
		involved, coefficients := []*Column{columns[kept[at]]}, []float64{-1}
		for i, v := range kept[:at] {
			if coefficient, precision := regression.Coefficient(i); coefficient*coefficient/precision > 100*stats.Redundant {
				involved, coefficients = append(involved, columns[v]), append(coefficients, coefficient)
			}
		}
		p.dropOneOf(involved, coefficients)
		kept = slices.DeleteFunc(kept, func(v int) bool { return !columns[v].Used })
	}
	return ctx.Err()
}

// dropOneOf sets aside one of the columns whose weighted sum is constant: one
// that the user did not ask for; then the total, whose sign is the odd one out;
// then the last by name.
func (p *Prepared) dropOneOf(columns []*Column, coefficients []float64) {
	positive := floats.Count(func(x float64) bool { return x > 0 }, coefficients)
	claim := map[*Column]int{}
	for i, c := range columns {
		if coefficients[i] > 0 && positive == 1 || coefficients[i] < 0 && positive == len(columns)-1 {
			claim[c]++
		}
		if !c.chosen {
			claim[c] += 2
		}
	}
	victim := slices.MaxFunc(columns, func(a, b *Column) int { return cmp.Or(claim[a]-claim[b], strings.Compare(a.Name, b.Name)) })
	others := slices.DeleteFunc(namesOf(columns), func(name string) bool { return name == victim.Name })
	slices.Sort(others)
	verb := "exactly combines"
	if len(others) == 1 {
		verb = "copies"
	}
	victim.setAside(fmt.Sprintf("%s %s", verb, data.List(others)))
	p.notice("set aside %s, which %s %s", victim.Name, verb, strings.Join(others, ", "))
}

// noteDuplicates names discrete columns that differ only in their levels' names.
func (p *Prepared) noteDuplicates(context.Context) error {
	first, seed := map[uint64]string{}, maphash.MakeSeed()
	pattern := make([]byte, p.rows)
	var pairs []string
	for _, c := range p.used(discrete) {
		var appeared [256]int // the order in which levels appear, from 1
		count := 0
		for row, code := range c.codes {
			if appeared[code] == 0 {
				count++
				appeared[code] = count
			}
			pattern[row] = byte(appeared[code])
		}
		if hash := maphash.Bytes(seed, pattern); first[hash] == "" {
			first[hash] = c.Name
		} else {
			pairs = append(pairs, c.Name+" = "+first[hash])
		}
	}
	if pairs != nil && p.rows >= minRows {
		p.notice("some discrete columns carry the same information, and will share their edges at random: %s", data.List(pairs))
	}
	return nil
}
