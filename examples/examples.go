// Package examples holds the tables that ship inside the program.
package examples

import (
	_ "embed"
	"fmt"
	"strings"
)

// Prefix marks an example where a path is expected.
const Prefix = "example:"

// Example is a table with its source.
type Example struct {
	Name, Summary, Credit string
	CSV                   func() string
	Timed                 bool // it has the columns time and subject
}

var (
	//go:embed marks.csv
	marks string
	//go:embed coronary.csv
	coronary string
	//go:embed ecoli.csv
	ecoli string
	//go:embed tcell.csv
	tcell string
)

// All lists the examples.
var All = []Example{
	{"asia", "chest clinic, 5,000 rows × 8 discrete", "sampled from the tables of Lauritzen and Spiegelhalter (1988)", func() string { return sample(asia, 5000) }, false},
	{"lawn", "Watson's lawn, 1,000 rows × 4 discrete", "sampled from the wet grass network of Pearl (1988) and Jensen (1996)", func() string { return sample(lawn, 1000) }, false},
	{"marks", "exam marks, 88 rows × 5 continuous", "Mardia, Kent and Bibby (1979), through bnlearn", func() string { return marks }, false},
	{"coronary", "heart risk factors, 1,841 rows × 6 discrete", "Reinis et al. (1981), through bnlearn", func() string { return coronary }, false},
	{"ecoli", "gene expression, 9 rows × 102 continuous", "Schmidt-Heck et al. (2004), through GeneNet", func() string { return ecoli }, false},
	{"tcell", "T-cell activation, 34 series × 10 times × 58 genes", "Rangel et al. (2004), through the R package longitudinal", func() string { return tcell }, true},
}

// Find returns the example that a path such as "example:asia" names.
func Find(path string) (Example, error) {
	var names []string
	for _, example := range All {
		if strings.EqualFold(path, Prefix+example.Name) {
			return example, nil
		}
		names = append(names, Prefix+example.Name)
	}
	return Example{}, fmt.Errorf("there is no such example; choose from %s", strings.Join(names, ", "))
}
