package data

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
)

// labelled is a number with a word before or after it: "day 3", "T0", "24h".
var labelled = regexp.MustCompile(`^(\pL*)[ _]?(-?\d+(?:[.,]\d+)?) ?(\pL*)$`)

// Times reads a column as numbers, dates in days, or numbers that all have the same label. It returns the row that it cannot read.
func (c *Column) Times() (times []float64, row int, err error) {
	numbers, _ := c.As(Continuous) // only levels can be too many
	if row = slices.IndexFunc(numbers.Values, math.IsNaN); row < 0 && c.Doubt == "" {
		return numbers.Values, 0, nil
	} else if row < 0 {
		return nil, 0, fmt.Errorf("%s", c.Doubt)
	}
	var readings [][]float64
	for _, order := range [][]string{{"2/1/2006", "2-1-2006", "2/1/06", "2.1.06", "2.1.2006", "2-Jan-06", "2006/1/2", "2006-01", "Jan 2006", "Jan-06"}, {"1/2/2006", "1-2-2006", "1/2/06"}, {""}} {
		if times = c.readAll(func(cell string) (float64, bool) { return parseTime(cell, order) }); times != nil {
			readings = append(readings, times)
		}
	}
	switch first := labelled.FindStringSubmatch(c.Cell(0)); {
	case len(readings) > 1 && !slices.Equal(readings[0], readings[1]):
		return nil, 0, fmt.Errorf("dates such as %s could have the day or the month first; write them as 2024-01-31", Quote(c.Cell(0)))
	case len(readings) > 0:
		return readings[0], 0, nil
	case first != nil:
		times = c.readAll(func(cell string) (float64, bool) {
			parts := append(labelled.FindStringSubmatch(cell), "", "", "", "")
			n, ok := parseNumber(strings.Replace(parts[2], ",", ".", 1))
			return n.value, ok && strings.EqualFold(parts[1], first[1]) && strings.EqualFold(parts[3], first[3])
		})
	}
	for empty := 0; times == nil && empty < c.Len(); empty++ {
		if c.Cell(empty) == "" {
			return nil, empty, fmt.Errorf("the time is missing")
		}
	}
	if times == nil {
		return nil, row, fmt.Errorf("%s is not a number or a date, or not of the same form as the others", Quote(c.Cell(row)))
	}
	return times, 0, nil
}

func (c *Column) readAll(read func(cell string) (float64, bool)) []float64 {
	values := make([]float64, c.Len())
	for row := range values {
		var ok bool
		if values[row], ok = read(c.Cell(row)); !ok {
			return nil
		}
	}
	return values
}

// parseTime tries some spellings of a day, each with and without a time of day.
func parseTime(cell string, days []string) (float64, bool) {
	for _, day := range days {
		for _, clock := range []string{"", " 15:04", " 15:04:05", " 3:04 PM", " 3:04:05 PM"} {
			if moment, err := time.Parse(strings.TrimSpace(day+clock), cell); err == nil && cell != "" {
				return float64(moment.Unix()) / 86400, true
			}
		}
	}
	return 0, false
}
