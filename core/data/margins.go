package data

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

var (
	summaryLabel = regexp.MustCompile(`(?i)^((grand |sub|column )?totals?|sum|summe|gesamt|totale?|mean|average|median|sd|std\.?( ?dev\.?)?|min|max|count|n)\W*$`)
	totalLabel   = regexp.MustCompile(`(?i)^(grand |sub)?totals?\W*$`)
	bracketed    = regexp.MustCompile(`^(\(.*\)|\[.*\])$`)
)

// isUnitsRow reports whether the first row describes the columns: it has no
// number, and has text above most columns of numbers, or only above those, or only in brackets.
func isUnitsRow(head []record) bool {
	if len(head) < 4 || slices.ContainsFunc(head[0].cells, isNumber) {
		return false
	}
	numeric, labelled, brackets, texts := 0, 0, 0, 0
	for i, cell := range head[0].cells {
		numbers, words := 0, 0
		for _, r := range head[1:] {
			if i < len(r.cells) && isNumber(r.cells[i]) {
				numbers++
			} else if i < len(r.cells) && !missingNumber(trim(r.cells[i])) {
				words++
			}
		}
		if numbers > 4*words {
			if numeric++; !missingNumber(trim(cell)) {
				labelled++
			}
		}
		if !missingNumber(trim(cell)) {
			texts++
		}
		if bracketed.MatchString(trim(cell)) {
			brackets++
		}
	}
	plain := recurring(head) == 0
	return plain && labelled > 0 && (labelled == texts || texts > 1 && (2*labelled >= numeric || brackets > 0)) ||
		plain && brackets == filled(head[0].cells)
}

// isSummaryRow reports whether the last row sums up the others: a column has a
// label such as Total there and nowhere else, or the numbers are the columns'
// sums or means.
func isSummaryRow(builders []*builder) bool {
	last := builders[0].Len() - 1
	if last < 3 {
		return false
	}
	for i, b := range builders {
		label := b.raw(last)
		if summaryLabel.MatchString(label) && (totalLabel.MatchString(label) || i == 0 && len(label) > 1) && b.onlyInLast(label) {
			return true
		}
	}
	sums, means, numeric := 0, 0, 0
	for _, b := range builders {
		n, ok := parseNumber(b.raw(last))
		if !ok {
			continue
		}
		sum, size, count := b.sumAbove(last)
		if numeric++; size == 0 {
			continue
		}
		if math.Abs(sum-n.value) <= 1e-4*math.Abs(sum) && math.Abs(sum) > 1e-6*size && count > 2 && last > 8 {
			sums++
		}
		if math.Abs(sum/count-n.value) <= 1e-7*size/count && n.value != math.Trunc(n.value) {
			means++
		}
		if numeric > 20 && sums+means == 0 {
			break
		}
	}
	return sums > 0 && 3*sums >= 2*numeric && (sums > 1 || last > 30) || means > 1 && 3*means >= 2*numeric
}

func (b *builder) onlyInLast(label string) bool {
	for row := range b.Len() - 1 {
		if strings.EqualFold(b.raw(row), label) {
			return false
		}
	}
	return true
}

// sumAbove adds the numbers above a row, and their sizes, and counts them.
func (b *builder) sumAbove(end int) (sum, size, count float64) {
	add := func(x, times float64) {
		if !math.IsNaN(x) {
			sum, size, count = sum+x*times, size+math.Abs(x)*times, count+times
		}
	}
	if b.Values != nil {
		for _, x := range b.Values[:end] {
			add(x, 1)
		}
	} else if b.Codes != nil {
		counts := tally(b.Codes[:end])
		for code, spelling := range b.spellings {
			if n, ok := parseNumber(b.present(spelling)); ok {
				add(n.value, float64(counts[code]))
			}
		}
	}
	return sum, size, count
}
