package data

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// headRows is how many lines are studied to find the separator and the header.
const headRows = 60

type record struct {
	cells []string
	line  int
}

func blank(cell string) bool { return cell == "" || trim(cell) == "" }

func filled(cells []string) (count int) {
	for _, cell := range cells {
		if !blank(cell) {
			count++
		}
	}
	return count
}

// extent is the number of cells up to the last filled one.
func extent(cells []string) int {
	n := len(cells)
	for n > 0 && blank(cells[n-1]) {
		n--
	}
	return n
}

func isComment(cells []string) bool {
	return strings.HasPrefix(cells[0], "#") && !UsuallyMissing(cells[0]) || strings.HasPrefix(cells[0], "//")
}

// usualExtent is the width of the body: the largest extent that a fair share of the lines reach.
func usualExtent(head []record) int {
	var extents []int
	for _, r := range head {
		if !isComment(r.cells) {
			extents = append(extents, extent(r.cells))
		}
	}
	if extents == nil {
		return extent(head[0].cells)
	}
	slices.Sort(extents)
	return extents[len(extents)*3/4]
}

// findHeader returns the index of the first line that is no title or comment,
// and whether that line holds names rather than data.
func findHeader(head []record, option string) (at int, named bool, err error) {
	if line, err := strconv.Atoi(option); err == nil {
		if at = slices.IndexFunc(head, func(r record) bool { return r.line == line }); at < 0 {
			return 0, false, fmt.Errorf("--header %d: that line is empty, or not among the first %d", line, headRows)
		}
		return at, true, nil
	} else if option != "" && option != "none" {
		return 0, false, errors.New("--header takes a line number or none")
	}
	width := usualExtent(head)
	for at = 0; at < len(head)-1; at++ {
		cells := head[at].cells
		if separatorLine.MatchString(cells[0]+"\n") || strings.EqualFold(cells[0], "sep=") {
			continue
		}
		least := min(width, max(2, (filled(head[len(head)/2].cells)+1)/2))
		if filled(cells) < least && (width != 2 || extent(cells) != 2) {
			continue
		}
		doubtful := isComment(cells) || extent(cells) != width
		if !doubtful || !isComment(head[at+1].cells) && !looksLikeNames(head[at+1:], width) {
			break
		}
	}
	return at, option == "" && !looksLikeData(head[at:]), nil
}

// recurring counts the first line's cells that appear again in their columns.
// Repeats of the whole line do not count, as files get pasted together.
func recurring(head []record) (count int) {
	first := head[0].cells
	others := slices.DeleteFunc(slices.Clone(head[1:]), func(r record) bool { return slices.Equal(r.cells, first) })
	for i, cell := range first {
		if !blank(cell) && slices.ContainsFunc(others, func(r record) bool { return i < len(r.cells) && r.cells[i] == cell }) {
			count++
		}
	}
	return count
}

func looksLikeNames(head []record, width int) bool {
	return len(head) > 1 && filled(head[0].cells) >= width-1 && recurring(head) == 0 && !slices.ContainsFunc(head[0].cells, isNumber)
}

// looksLikeData reports whether the first line is like those below it.
// Rising cells, such as years or A, B, C, are names.
func looksLikeData(head []record) bool {
	var cells []string
	var numbers []float64
	fractions := 0
	for _, cell := range head[0].cells {
		if n, ok := parseNumber(trim(cell)); ok {
			numbers = append(numbers, n.value)
			if n.value != math.Trunc(n.value) {
				fractions++
			}
		}
		if !blank(cell) {
			cells = append(cells, cell)
		}
	}
	repeats := len(slices.Compact(slices.Sorted(slices.Values(cells)))) < len(cells)
	if len(numbers) == len(cells) {
		return repeats || !slices.IsSorted(numbers) || fractions == len(cells) || len(cells) < 3 && recurring(head) == len(cells)
	}
	if len(numbers) == 0 && !repeats && slices.IsSorted(cells) && len(cells) > 2 {
		return false
	}
	alike := recurring(head) + fractions
	return 5*alike >= 4*len(cells) || 2*alike >= len(cells) && (repeats || fractions > 0) ||
		2*len(numbers) > len(cells) && !slices.IsSorted(numbers)
}

// Tidy trims a name, makes each run of spaces in it one, and composes its accents.
func Tidy(name string) string {
	if name = trim(name); strings.ContainsFunc(name, unicode.IsSpace) {
		name = strings.Join(strings.Fields(name), " ")
	}
	return norm.NFC.String(name)
}

// nameColumns tidies the header's names, and makes them all different.
func nameColumns(names []string, notice func(string, ...any)) {
	taken, suffix := map[string]bool{}, map[string]int{}
	for i, name := range names {
		if names[i] = strings.Clone(Restore(Tidy(name))); names[i] == "" {
			names[i] = unnamed(i)
		}
		taken[names[i]] = true
	}
	var renamed []string
	for i, name := range names {
		if suffix[name] == 0 {
			suffix[name] = 1
			continue
		}
		for taken[names[i]] {
			suffix[name]++
			names[i] = fmt.Sprintf("%s_%d", name, suffix[name])
		}
		taken[names[i]] = true
		renamed = append(renamed, names[i])
	}
	if renamed != nil {
		notice("some names are used twice; the later columns are now %s", List(renamed))
	}
}

func unnamed(i int) string { return "column " + strconv.Itoa(i+1) }
