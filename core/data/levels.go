package data

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/width"
)

// tally counts each code.
func tally(codes []uint8) (counts [256]int) {
	for _, code := range codes {
		counts[code]++
	}
	return counts
}

// level is one or more spellings of the same thing.
type level struct {
	name     string // its commonest spelling
	key      string
	count    int
	value    float64
	isNumber bool
	codes    []int
}

// Fold gives the same key to spellings that differ only by spaces, letter case or width, or a closing full stop.
func Fold(spelling string) string {
	key := strings.ToLower(Tidy(width.Fold.String(spelling)))
	return cmp.Or(strings.TrimSuffix(key, "."), key)
}

// genotypes reports whether letter case carries meaning: every spelling is
// made of doubled letters (AA, Aa, aaBb, A/a), or is one letter in either case.
func genotypes(spellings []string) bool {
	letters, doubled := map[rune]bool{}, true
	for _, spelling := range spellings {
		alleles := []rune(strings.NewReplacer("/", "", "|", "", " ", "").Replace(strings.ToLower(spelling)))
		for i, allele := range alleles {
			letters[allele] = true
			doubled = doubled && unicode.IsLetter(allele) && len(alleles)%2 == 0 && allele == alleles[i^1]
		}
	}
	return doubled || len(letters) == 1
}

// setLevels makes the column's levels from the spellings that its codes index.
// An empty spelling is missing. It returns the spellings that it merged.
func (c *Column) setLevels(spellings []string, exact bool) (merged []string) {
	levels := groupSpellings(spellings, tally(c.Codes), exact)
	numeric := !slices.ContainsFunc(levels, func(l *level) bool { return !l.isNumber })
	sortLevels(levels, numeric)
	var recode [256]uint8
	for i := range recode {
		recode[i] = Missing
	}
	c.Levels, c.Numbers, c.Missing = nil, nil, len(c.Codes)
	for i, l := range levels {
		c.Levels, c.Missing = append(c.Levels, l.name), c.Missing-l.count
		if numeric {
			c.Numbers = append(c.Numbers, l.value)
		}
		for _, code := range l.codes {
			if recode[code] = uint8(i); !l.isNumber && spellings[code] != l.name {
				merged = append(merged, Quote(spellings[code])+" as "+Quote(l.name))
			}
		}
	}
	for row, code := range c.Codes {
		c.Codes[row] = recode[code]
	}
	return merged
}

func groupSpellings(spellings []string, counts [256]int, exact bool) []*level {
	var used []int
	var present []string
	for code, spelling := range spellings {
		if counts[code] > 0 && trim(spelling) != "" {
			used, present = append(used, code), append(present, trim(spelling))
		}
	}
	slices.SortFunc(used, func(a, b int) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(spellings[a], spellings[b])) })
	key := Fold
	if exact || genotypes(present) {
		key = Tidy
	}
	var levels []*level
	byKey := map[string]*level{}
	for _, code := range used {
		name := Tidy(spellings[code])
		l := &level{name: name, key: key(name)}
		if n, ok := parseNumber(name); ok {
			l.value, l.isNumber, l.name = n.value, true, FormatNumber(n.value)
			l.key = l.name
		}
		if byKey[l.key] == nil {
			byKey[l.key], levels = l, append(levels, l)
		}
		l = byKey[l.key]
		l.count, l.codes = l.count+counts[code], append(l.codes, code)
	}
	return levels
}

// sortLevels orders levels by value, by a known scale, or as a dictionary would.
func sortLevels(levels []*level, numeric bool) {
	if numeric {
		slices.SortFunc(levels, func(a, b *level) int { return cmp.Compare(a.value, b.value) })
		return
	}
	names := make([]string, len(levels))
	for i, l := range levels {
		names[i] = l.name
	}
	if scale := findScale(names); scale != nil {
		slices.SortFunc(levels, func(a, b *level) int { return slices.Index(scale, a.key) - slices.Index(scale, b.key) })
		return
	}
	dictionary := collate.New(language.Und, collate.Numeric, collate.IgnoreCase)
	slices.SortFunc(levels, func(a, b *level) int {
		return cmp.Or(dictionary.CompareString(a.key, b.key), cmp.Compare(a.key, b.key))
	})
}

var scales = [][]string{
	{"zero", "very low", "low", "medium", "mid", "moderate", "avg", "average", "normal", "high", "very high"},
	{"strongly disagree", "disagree", "somewhat disagree", "neutral", "neither agree nor disagree", "somewhat agree", "agree", "strongly agree"},
	{"never", "rarely", "seldom", "sometimes", "often", "usually", "very often", "always"},
	{"very poor", "poor", "fair", "good", "very good", "excellent"},
}

// findScale returns the rating scale that holds three or more levels, all of them, if there is one.
func findScale(levels []string) []string {
	for _, scale := range scales {
		if len(levels) > 2 && !slices.ContainsFunc(levels, func(name string) bool { return !slices.Contains(scale, strings.ToLower(name)) }) {
			return scale
		}
	}
	return nil
}
