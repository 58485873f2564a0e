package data

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

var (
	// identifierName matches id, sample_id, PatientID, and what pandas and R call row names.
	identifierName = regexp.MustCompile(`^(?i:(.*[\W_])?ids?|id[\W_].*|index|row|row.?names?|unnamed: 0|column 1|\.\.\.1|#)$|[a-z]I[dD]$`)
	withUnit       = regexp.MustCompile(`^[-+]?\d+(?:[.,]\d+ ?| )([\pL°][\pL°/²³]{0,9})$`)
	dateName       = regexp.MustCompile(`(?i)(^|[\W_])(date|timestamp|datetime)([\W_]|$)`)
)

// settleForm moves a column that is still coded to numbers, if that is what it
// holds. Common text among a few whole numbers, as in 0, 1, 2, 3+, is a level;
// rare text is a stray.
func (b *builder) settleForm() {
	if b.Codes == nil || b.numeric == 0 {
		return
	}
	counts := tally(b.Codes)
	numbers, words, measured := 0, 0, false
	for code, spelling := range b.spellings {
		spelling = b.present(spelling)
		if n, ok := parseNumber(spelling); ok && counts[code] > 0 {
			numbers += counts[code]
			measured = measured || n.unsure || n.value != math.Trunc(n.value)
		} else if !missingNumber(spelling) {
			words += counts[code]
		}
	}
	switch {
	case measured && numbers >= words, words > 0 && (50*words <= numbers || words == 1 && numbers > 4):
		b.becomeNumbers()
	case words == 0:
		for code, spelling := range b.spellings {
			if missingNumber(trim(spelling)) {
				b.spellings[code] = ""
			}
		}
	}
}

// dropUnit reads a column of many texts such as "56.7 kg" as numbers. Cells in another unit become strays.
func (b *builder) dropUnit() {
	if b.Values != nil || b.Codes != nil && len(b.spellings) <= fewNumbers {
		return
	}
	units, sampled, unit := map[string]int{}, 0, ""
	for row := 0; row < b.Len() && sampled < headRows; row++ {
		if cell := b.raw(row); cell != "" {
			if match := withUnit.FindStringSubmatch(cell); match != nil && !looksLikeDate(cell) {
				if units[match[1]]++; units[match[1]] > units[unit] {
					unit = match[1]
				}
			}
			sampled++
		}
	}
	if 2*units[unit] <= sampled {
		return
	}
	old := *b
	*b = builder{Column: Column{Name: b.Name, Values: make([]float64, 0, b.Len())}, missing: b.missing}
	for row := range old.Len() {
		b.addNumber(trim(strings.TrimSuffix(old.raw(row), unit)))
	}
}

// finish decides the column's kind. It returns the spellings that it merged.
func (b *builder) finish() (merged []string) {
	c := &b.Column
	switch {
	case c.Values != nil:
		c.Missing = countNaN(c.Values) - len(c.Strays)
		if c.Kind = c.kindOfNumbers(); c.Kind != Discrete {
			return nil
		}
		fallthrough
	case c.text != nil:
		coded, merged, err := c.encode()
		if err != nil {
			c.Kind, c.Missing = c.kindOfText()
			return nil
		}
		*c = *coded
		c.Kind = c.kindOfLevels()
		return merged
	}
	for code, spelling := range b.spellings {
		if b.present(spelling) == "" {
			b.spellings[code] = ""
		}
	}
	merged = c.setLevels(b.spellings, b.missing.exact != nil)
	c.Kind = c.kindOfLevels()
	return merged
}

func countNaN(values []float64) (count int) {
	for _, x := range values {
		if math.IsNaN(x) {
			count++
		}
	}
	return count
}

func (c *Column) kindOfNumbers() Kind {
	var distinct []float64
	whole, consecutive := true, true
	for row, x := range c.Values {
		consecutive = consecutive && x == c.Values[0]+float64(row)
		if math.IsNaN(x) {
			continue
		}
		if whole = whole && x == math.Trunc(x); !whole && len(distinct) > 1 {
			return Continuous
		}
		if len(distinct) <= fewNumbers && !slices.Contains(distinct, x) {
			distinct = append(distinct, x)
		}
	}
	switch {
	case whole && len(distinct) > fewNumbers && (consecutive || identifierName.MatchString(c.Name)):
		return Identifier
	case whole && len(distinct) > fewNumbers && dateName.MatchString(c.Name):
		return Date
	case c.Strays != nil || c.Doubt != "":
		return Continuous
	case len(distinct) < 2:
		return Constant
	case whole && len(distinct) <= fewNumbers:
		return Discrete
	}
	return Continuous
}

func (c *Column) kindOfText() (kind Kind, missing int) {
	var sample []string
	for row, end := range c.text.ends {
		if end == 0 || row > 0 && end == c.text.ends[row-1] {
			missing++
		} else if len(sample) < 100 {
			sample = append(sample, c.text.at(row))
		}
	}
	if mostlyDates(sample) {
		return Date, missing
	}
	return Identifier, missing
}

func mostlyDates(cells []string) bool {
	others := 0
	for _, cell := range cells {
		if !looksLikeDate(cell) {
			if others++; 5*others > len(cells) {
				return false
			}
		}
	}
	return true
}

func (c *Column) kindOfLevels() Kind {
	levels, present := len(c.Levels), len(c.Codes)-c.Missing
	unique := levels == present && present > 3
	switch {
	case levels < 2:
		return Constant
	case c.Numbers != nil && unique && identifierName.MatchString(c.Name):
		return Identifier
	case c.Numbers != nil:
		return Discrete
	case mostlyDates(c.Levels):
		return Date
	case unique || levels > 20 && 2*levels > present || levels > fewNumbers && identifierName.MatchString(c.Name):
		return Identifier
	case findScale(c.Levels) != nil:
		return Ordinal
	}
	return Discrete
}
