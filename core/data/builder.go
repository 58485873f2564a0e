package data

import (
	"math"
	"slices"
	"strings"
)

// fewNumbers is the most distinct whole numbers that make a column discrete.
const fewNumbers = 10

// builder collects one column in the smallest form that holds it so far:
// codes of a few spellings, then numbers, then text.
type builder struct {
	Column
	missing  missingRule
	capacity int // the rows expected

	spellings []string
	lookup    map[string]uint8
	recent    [32]uint8 // a code for each quick hash, which spares most lookups
	numeric   int       // spellings that are numbers

	marks  [3]int     // sure numbers, by decimal mark
	unsure [3][]uint8 // by mark, a bit for each row whose number is unsure
}

// missingRule holds the user's marks of a missing value. Nil means the usual ones.
type missingRule struct {
	exact   []string // known levels
	texts   []string
	numbers []float64
}

func newMissingRule(options Options) missingRule {
	rule := missingRule{exact: options.Exact, texts: options.NA}
	for _, text := range options.NA {
		if n, ok := parseNumber(text); ok {
			rule.numbers = append(rule.numbers, n.value)
		}
	}
	return rule
}

func (m missingRule) matches(cell string) bool {
	if m.texts == nil || cell == "" {
		return UsuallyMissing(cell) && (cell == "" || !slices.Contains(m.exact, cell))
	}
	n, ok := parseNumber(cell)
	return slices.Contains(m.texts, cell) || ok && slices.Contains(m.numbers, n.value)
}

// add appends every stride-th cell.
func (b *builder) add(cells []string, stride int) {
	i := 0
	for ; i < len(cells) && b.Values == nil && b.text == nil; i += stride {
		cell := cells[i]
		slot := &b.recent[quickHash(cell)%uint(len(b.recent))]
		if int(*slot) >= len(b.spellings) || b.spellings[*slot] != cell {
			code, ok := b.code(cell)
			if !ok {
				b.widen()
				break
			}
			*slot = code
		}
		b.Codes = append(b.Codes, *slot)
	}
	for ; i < len(cells) && b.text == nil; i += stride {
		b.addNumber(trim(cells[i]))
		if len(b.Strays) > MaxLevels && 2*len(b.Strays) > len(b.Values) {
			b.becomeText(b.Cell)
		}
	}
	for ; i < len(cells); i += stride {
		b.addText(cells[i])
	}
}

func quickHash(cell string) uint {
	if cell == "" {
		return 0
	}
	return uint(len(cell)) + 3*uint(cell[0]) + 7*uint(cell[len(cell)-1]) + 13*uint(cell[len(cell)/2])
}

// code finds or adds a spelling. It fails when the column has outgrown codes.
func (b *builder) code(cell string) (uint8, bool) {
	if code, ok := b.lookup[cell]; ok {
		return code, true
	}
	if b.lookup == nil {
		if code := slices.Index(b.spellings, cell); code >= 0 {
			return uint8(code), true
		}
	}
	if isNumber(cell) {
		b.numeric++
	}
	if len(b.spellings) == MaxLevels || b.numeric > fewNumbers && b.mostlyNumbers() {
		return 0, false
	}
	b.spellings = append(b.spellings, strings.Clone(cell))
	if len(b.spellings) > 16 {
		if b.lookup == nil {
			b.lookup = map[string]uint8{}
		}
		for code := len(b.lookup); code < len(b.spellings); code++ {
			b.lookup[b.spellings[code]] = uint8(code)
		}
	}
	return uint8(len(b.spellings) - 1), true
}

func (b *builder) mostlyNumbers() bool { return 2*b.numeric > len(b.spellings) }

// widen leaves the coded form.
func (b *builder) widen() {
	if b.mostlyNumbers() {
		b.becomeNumbers()
		return
	}
	b.becomeText(func(row int) string { return b.spellings[b.Codes[row]] })
}

func (b *builder) becomeNumbers() {
	b.Values = make([]float64, 0, max(b.capacity, len(b.Codes)))
	for _, code := range b.Codes {
		b.addNumber(trim(b.spellings[code]))
	}
	b.Codes, b.spellings, b.lookup = nil, nil, nil
}

func (b *builder) becomeText(cell func(row int) string) {
	text := &texts{ends: make([]int, 0, b.capacity)}
	for row := range b.Len() {
		text.add(b.present(cell(row)))
	}
	b.Column, b.spellings, b.lookup = Column{Name: b.Name, text: text}, nil, nil
}

func (b *builder) addText(cell string) { b.text.add(b.present(cell)) }

// present trims a cell, and empties it if it marks a missing value.
func (b *builder) present(cell string) string {
	if cell = trim(cell); b.missing.matches(cell) {
		return ""
	}
	return cell
}

func (b *builder) addNumber(cell string) {
	row := len(b.Values)
	n, ok := parseNumber(cell)
	switch {
	case !ok || slices.Contains(b.missing.numbers, n.value):
		n.value = math.NaN()
		if !b.missing.matches(cell) && !missingNumber(cell) {
			b.Strays = append(b.Strays, Stray{row, strings.Clone(cell)})
		}
	case n.unsure:
		for len(b.unsure[n.mark]) <= row/8 {
			b.unsure[n.mark] = append(b.unsure[n.mark], 0)
		}
		b.unsure[n.mark][row/8] |= 1 << (row % 8)
	default:
		b.marks[n.mark]++
	}
	b.Values = append(b.Values, n.value)
}

// reserve makes room for the rows expected, so that growing leaves no garbage.
func (b *builder) reserve(rows int) {
	b.capacity = rows
	switch more := max(0, rows-b.Len()); {
	case b.text != nil:
		b.text.bytes = slices.Grow(b.text.bytes, more*(len(b.text.bytes)/max(b.Len(), 1)+1))
		b.text.ends = slices.Grow(b.text.ends, more)
	case b.Values != nil:
		b.Values = slices.Grow(b.Values, more)
	default:
		b.Codes = slices.Grow(b.Codes, more)
	}
}

// size is the bytes that the cells so far take.
func (b *builder) size() int {
	size := len(b.Codes) + 8*len(b.Values) + 40*len(b.Strays)
	if b.text != nil {
		size += len(b.text.bytes) + 8*len(b.text.ends)
	}
	return size
}

// raw returns a cell nearly as it was written.
func (b *builder) raw(row int) string {
	if b.Codes != nil {
		return b.present(b.spellings[b.Codes[row]])
	}
	return b.Cell(row)
}

// dropLast forgets the last row.
func (b *builder) dropLast() {
	switch last := b.Len() - 1; {
	case b.text != nil:
		b.text.ends = b.text.ends[:last]
	case b.Values != nil:
		b.Values = b.Values[:last]
		b.Strays = slices.DeleteFunc(b.Strays, func(s Stray) bool { return s.Row == last })
	default:
		b.Codes = b.Codes[:last]
	}
}
