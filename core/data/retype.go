package data

import (
	"fmt"
	"math"
)

// As returns the column as a discrete, ordinal or continuous one. It shares the cells where it can.
func (c *Column) As(kind Kind) (*Column, error) {
	converted := *c
	switch {
	case kind == Continuous && c.Values == nil:
		converted = c.numbers()
	case kind != Continuous && c.Codes == nil:
		coded, _, err := c.encode()
		if err != nil {
			return nil, err
		}
		converted = *coded
	}
	converted.Kind = kind
	return &converted, nil
}

// numbers reads each cell as a number, a date as days, and an ordinal level as its rank.
func (c *Column) numbers() Column {
	converted := Column{Name: c.Name, Missing: c.Missing, Values: make([]float64, c.Len())}
	read := func(cell string) float64 {
		if n, ok := parseNumber(cell); ok {
			return n.value
		}
		if days, ok := parseDate(cell); ok {
			return days
		}
		return math.NaN()
	}
	byCode := [256]float64{Missing: math.NaN()}
	for code, name := range c.Levels {
		if byCode[code] = read(name); c.Kind == Ordinal && c.Numbers == nil {
			byCode[code] = float64(code + 1)
		}
	}
	for row := range converted.Values {
		if c.Codes != nil {
			converted.Values[row] = byCode[c.Codes[row]]
		} else {
			converted.Values[row] = read(c.Cell(row))
		}
		if math.IsNaN(converted.Values[row]) && c.Cell(row) != "" {
			converted.Strays = append(converted.Strays, Stray{row, c.Cell(row)})
		}
	}
	return converted
}

// encode turns numbers or text into levels, and returns the spellings that it merged.
func (c *Column) encode() (coded *Column, merged []string, err error) {
	// If the spellings are too many, they may be few enough once folded.
	for _, key := range []func(string) string{func(cell string) string { return cell }, Fold} {
		var spellings []string
		codes, lookup := make([]uint8, 0, min(c.Len(), 4096)), map[string]uint8{"": Missing}
		for row := range c.Len() {
			cell := c.Cell(row)
			code, known := lookup[key(cell)]
			if !known {
				if len(spellings) == MaxLevels {
					break
				}
				code, spellings = uint8(len(spellings)), append(spellings, cell)
				lookup[key(cell)] = code
			}
			codes = append(codes, code)
		}
		if len(codes) == c.Len() {
			coded = &Column{Name: c.Name, Codes: codes, Doubt: c.Doubt}
			return coded, coded.setLevels(spellings, false), nil
		}
	}
	return nil, nil, fmt.Errorf("%s has more than %d different values, the most that a discrete column can have; numbers can be binned with --discretise", c.Name, MaxLevels)
}
