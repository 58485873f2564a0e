package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
)

// withHoles writes a copy of a table with a tenth of its cells missing at random.
func withHoles(path string, seed uint64) string {
	text, err := os.ReadFile(path)
	must(err)
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	must(err)
	random := rand.New(rand.NewPCG(seed, 1))
	for _, row := range rows[1:] {
		for i := range row {
			if random.IntN(10) == 0 {
				row[i] = ""
			}
		}
	}
	var holed bytes.Buffer
	must(csv.NewWriter(&holed).WriteAll(rows))
	must(os.WriteFile(inWork("holed.csv"), holed.Bytes(), 0o666))
	return inWork("holed.csv")
}

// incomplete gives the default learner's distance from the true graph, with and without missing cells.
func incomplete() {
	printHeader("SHD", "Complete", "EM", "EM, from the complete data's graph", "EM, s")
	for _, name := range []string{"alarm", "insurance", "ecoli70", "dense50", "clgaussian-test"} {
		path, truth := given(name), given(name+"-true-arcs")
		learn := func(graph string, arguments ...string) usage {
			return run(append([]string{inWork("edgewise"), "learn", "-o", inWork(graph)}, arguments...)...)
		}
		shd := func(graph, other string) string {
			return strings.Fields(run(inWork("edgewise"), "compare", inWork(graph), other).output)[1]
		}
		learn("whole.csv", path)
		var columns [2][]string
		var seconds float64
		for seed := range uint64(3) {
			holed := withHoles(path, seed)
			seconds += learn("em.csv", holed).seconds / 3
			for i, cell := range []string{shd("em.csv", truth), shd("em.csv", inWork("whole.csv"))} {
				columns[i] = append(columns[i], cell)
			}
		}
		printRow(name, shd("whole.csv", truth), strings.Join(columns[0], ", "), strings.Join(columns[1], ", "), fmt.Sprintf("%.2f", seconds))
	}
}
