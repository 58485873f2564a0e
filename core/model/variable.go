package model

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"edgewise/core/data"
)

// MissingLevel is the level that stands for a missing cell, in a model fitted with missing as a level.
const MissingLevel = "(missing)"

// Variable is what a node is about, and how a column of data becomes its value.
type Variable struct {
	Name    string
	Levels  []string  // nil if it is continuous
	Cuts    []float64 // between its bins, if it was binned; a value on one goes below it
	Log     bool      // the data's logarithm was taken
	Centred bool      // and then each subject's mean was taken away
	// Knots pair rising values with what standardising or normal scores made of them. Straight lines join them.
	Knots [][2]float64
}

// Discrete reports whether the variable has levels.
func (x *Variable) Discrete() bool { return x.Levels != nil }

// Rescaled reports whether the model's scale differs from the data's.
func (x *Variable) Rescaled() bool { return x.Log || len(x.Knots) > 1 }

// follow takes a number along the knots, from one of their sides to the other.
func (x *Variable) follow(number float64, from, to int) float64 {
	if len(x.Knots) < 2 {
		return number
	}
	at := 1 + sort.Search(len(x.Knots)-2, func(i int) bool { return x.Knots[i+1][from] >= number })
	low, high := x.Knots[at-1], x.Knots[at]
	if number == high[from] {
		return high[to]
	}
	return low[to] + (high[to]-low[to])*((number-low[from])/(high[from]-low[from]))
}

// Value turns a number in the data's units into the node's value: a number on the model's scale, or its bin.
func (x *Variable) Value(number float64) (float64, error) {
	if x.Log && number <= 0 {
		return 0, fmt.Errorf("%s is fitted on its logarithm, and %g has none", x.Name, number)
	} else if x.Log {
		number = math.Log(number)
	}
	if number = x.follow(number, 0, 1); x.Cuts == nil {
		return number, nil
	}
	return float64(sort.SearchFloat64s(x.Cuts, number)), nil
}

// InUnits takes a number on the model's scale back to the data's units.
func (x *Variable) InUnits(number float64) float64 {
	if number = x.follow(number, 1, 0); x.Log {
		return math.Exp(number)
	}
	return number
}

// Shift adds a subject's mean to a number in the data's units, or multiplies by it if it is one of logarithms.
func (x *Variable) Shift(number, mean float64) float64 {
	if x.Log {
		return number * math.Exp(mean)
	}
	return number + mean
}

// Parse reads a level's name, or a number in the data's units. A level is given as its position.
func (x *Variable) Parse(text string) (float64, error) {
	level, unknown := data.Find(x.Levels, text, "level")
	if unknown == nil {
		return float64(level), nil
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	isNumber := err == nil && finite(number)
	switch {
	case isNumber && (!x.Discrete() || x.Cuts != nil):
		return x.Value(number)
	case !x.Discrete() && err == nil:
		return 0, fmt.Errorf("%s is too large a value for %s", data.Quote(text), x.Name)
	case !x.Discrete():
		return 0, fmt.Errorf("%s is continuous, and %s is not a number", x.Name, data.Quote(text))
	}
	if level = slices.IndexFunc(x.Levels, func(name string) bool {
		other, err := strconv.ParseFloat(name, 64)
		return isNumber && err == nil && other == number
	}); level >= 0 {
		return float64(level), nil
	}
	return 0, fmt.Errorf("%s has no level %s; its levels are %s", x.Name, data.Quote(text), data.List(x.Levels))
}

// Format writes a value as Parse reads it.
func (x *Variable) Format(value float64) string {
	if x.Discrete() {
		return x.Levels[int(value)]
	}
	return strconv.FormatFloat(x.InUnits(value), 'g', 10, 64)
}

// BinNames names the bins in the data's units, with as few digits as tell them apart.
func (x *Variable) BinNames() []string {
	cuts := x.Cuts
	points := make([]string, len(cuts))
	for digits := 4; digits == 4 || digits <= 17 && len(slices.Compact(slices.Clone(points))) < len(cuts); digits++ {
		for i, cut := range cuts {
			short, _ := strconv.ParseFloat(strconv.FormatFloat(x.InUnits(cut), 'g', digits, 64), 64)
			points[i] = data.FormatNumber(short)
		}
	}
	names := []string{"<=" + points[0]}
	for i := range points[1:] {
		names = append(names, "("+points[i]+".."+points[i+1]+"]")
	}
	return append(names, ">"+points[len(points)-1])
}
