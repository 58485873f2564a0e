package engine

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"edgewise/core/data"
)

// Group is a heading for parameters.
type Group string

// The groups, in the order in which they act.
const (
	Reading    Group = "Reading"
	Preparing  Group = "Data"
	Learning   Group = "Method"
	Knowing    Group = "Knowledge"
	Resampling Group = "Resampling"
	Measuring  Group = "Variability"
	Sweeping   Group = "Sweep"
	Validating Group = "Validation"
	Fitting    Group = "Fitting"
	Querying   Group = "Query"
	Running    Group = "Running"
)

// Type is the form of a parameter's value.
type Type int

// The types.
const (
	Text   Type = iota // string
	Choice             // string, one of Choices
	Whole              // int
	Number             // float64
	Switch             // bool
	List               // []string; its flag is repeatable
	Level              // string: one of Choices, or a number
)

// Param describes a setting.
type Param struct {
	Name     string
	Group    Group
	Type     Type
	Help     string
	Default  any    // nil if it is unset or depends on the method and data
	Unset    string // what leaving it unset means
	Example  string // the form of a Text or a List's entry
	Choices  []string
	Min, Max float64
	Steps    []float64 // values worth trying, in rising order
}

// FindParam returns the parameter of that name.
func FindParam(name string) (*Param, error) {
	names := make([]string, len(Params))
	for i, p := range Params {
		names[i] = p.Name
	}
	at, err := data.Find(names, name, "setting")
	return Params[at], err
}

// MustParam returns a parameter that the program itself names.
func MustParam(name string) *Param {
	return Params[slices.IndexFunc(Params, func(p *Param) bool { return p.Name == name })]
}

// Range says which values the parameter takes.
func (p *Param) Range() string {
	numbers := fmt.Sprintf("from %s to %s", data.FormatNumber(p.Min), data.FormatNumber(p.Max))
	switch p.Type {
	case Choice:
		return "one of " + strings.Join(p.Choices, ", ")
	case Whole:
		return "a whole number " + numbers
	case Number:
		return "a number " + numbers
	case Level:
		return strings.Join(p.Choices, ", ") + " or a number " + numbers
	case Switch:
		return "true or false"
	}
	return p.Example
}

// Usual says what holds when the parameter is not given.
func (p *Param) Usual() string {
	if p.Unset == "" {
		return Format(p.Default)
	}
	return p.Unset
}

// Parse reads a value as a user types it. A list gets one entry.
func (p *Param) Parse(text string) (any, error) {
	trimmed := strings.ToLower(strings.TrimSpace(text))
	number, err := strconv.ParseFloat(trimmed, 64)
	inRange := err == nil && number >= p.Min && number <= p.Max
	switch {
	case p.Type == Text:
		return text, nil
	case p.Type == List:
		return []string{text}, nil
	case slices.Contains(p.Choices, trimmed):
		return trimmed, nil
	case p.Type == Switch && (trimmed == "true" || trimmed == "false"):
		return trimmed == "true", nil
	case p.Type == Whole && inRange && number == math.Trunc(number):
		return int(number), nil
	case p.Type == Number && inRange:
		return number, nil
	case p.Type == Level && inRange:
		return data.FormatNumber(number), nil
	}
	return nil, Usagef("%s takes %s, not %s", p.Name, p.Range(), data.Quote(text))
}

// ParseAll reads a list's entries, or the one text of another type.
func (p *Param) ParseAll(texts []string) (any, error) {
	if p.Type == List {
		return texts, nil
	}
	if len(texts) != 1 {
		return nil, Usagef("%s takes one value, not %d", p.Name, len(texts))
	}
	return p.Parse(texts[0])
}

// Texts writes a value as ParseAll reads it.
func Texts(value any) []string {
	switch value := value.(type) {
	case nil:
		return nil
	case []string:
		return value
	case []any:
		texts := []string{}
		for _, entry := range value {
			texts = append(texts, Texts(entry)...)
		}
		return texts
	case float64:
		return []string{data.FormatNumber(value)}
	}
	return []string{fmt.Sprint(value)}
}

// AsNumber returns a whole number or a number as the latter, and anything else as 0.
func AsNumber(value any) float64 {
	whole, _ := value.(int)
	number, _ := value.(float64)
	return number + float64(whole)
}

// Format writes a value for people to read.
func Format(value any) string { return strings.Join(Texts(value), "; ") }
