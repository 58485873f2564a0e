package data

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Find returns the position of a name that a user typed. Letter case and
// spaces matter only where they tell names apart. The error suggests a name.
func Find(names []string, typed, noun string) (int, error) {
	if at := slices.Index(names, typed); at >= 0 {
		return at, nil
	}
	wanted := Fold(typed)
	least := max(1, min(len(wanted)/3, 3))
	var closest []string
	for _, name := range names {
		folded := Fold(name)
		if len(folded) > len(wanted)+least || len(folded) < len(wanted)-least {
			continue
		}
		switch distance := levenshtein.ComputeDistance(wanted, folded); {
		case distance < least:
			least, closest = distance, []string{name}
		case distance == least:
			closest = append(closest, name)
		}
	}
	switch {
	case least == 0 && len(closest) == 1:
		return slices.Index(names, closest[0]), nil
	case len(closest) == 1 || least == 0:
		return 0, fmt.Errorf("there is no %s %s; did you mean %s?", noun, Quote(typed), strings.Join(closest, " or "))
	case strings.Contains(typed, ","):
		return 0, fmt.Errorf("there is no %s %s; for several, repeat the flag", noun, Quote(typed))
	case len(names) <= 20:
		return 0, fmt.Errorf("there is no %s %s; choose from %s", noun, Quote(typed), strings.Join(names, ", "))
	}
	return 0, fmt.Errorf("there is no %s %s; choose from %s", noun, Quote(typed), List(slices.Concat(closest, names)))
}
