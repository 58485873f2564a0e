package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

var studied = []string{"sachs", "child", "insurance", "alarm", "hepar2", "win95pts", "ecoli70", "random-30-5"}

func ask(answer any, arguments ...string) {
	must(json.Unmarshal([]byte(run(slices.Concat([]string{inWork("edgewise")}, arguments, []string{"--json"})...).output), answer))
}

// recommend sets the SHD of a sweep's recommended cell against those of other rules.
func recommend() {
	type cell struct {
		SHD                int
		Heldout, Stability float64
	}
	printHeader("Network", "Best cell", "Recommended", "Held-out alone", "Stability alone", "Median cell")
	var totals [5]int
	for _, network := range studied {
		var sums [5]int
		for _, rows := range sizes[:2] {
			var sweep struct {
				Cells       []cell
				Recommended int
			}
			stem := sample(network, rows, "1")
			ask(&sweep, "sweep", stem+".csv", "--algorithm", "order,hc,tabu,mmhc,pc", "--penalty", "0.25:8:x2", "--alpha", "0.001,0.01", "--restarts", "0",
				"--max-given", "3", "--replicates", "30", "--reference", stem+"-true.csv")
			top := slices.MaxFunc(sweep.Cells, func(a, b cell) int { return cmp.Compare(a.Heldout, b.Heldout) })
			stablest := slices.MaxFunc(sweep.Cells, func(a, b cell) int { return cmp.Compare(a.Stability, b.Stability) })
			ranked := slices.SortedFunc(slices.Values(sweep.Cells), func(a, b cell) int { return a.SHD - b.SHD })
			for i, c := range []cell{ranked[0], sweep.Cells[sweep.Recommended], top, stablest, ranked[len(ranked)/2]} {
				sums[i], totals[i] = sums[i]+c.SHD, totals[i]+c.SHD
			}
		}
		printRow(append([]string{network}, strings.Fields(strings.Trim(fmt.Sprint(sums), "[]"))...)...)
	}
	printRow(append([]string{"Total"}, strings.Fields(strings.Trim(fmt.Sprint(totals), "[]"))...)...)
}

// resampling counts the false and the true edges that pass the threshold under each scheme.
func resampling() {
	schemes := [][]string{{"learn"}, {"boot"}, {"boot", "--resampling", "subsample"}, {"boot", "--resampling", "parametric"},
		{"boot", "--strata", "FIRST"}, {"boot", "--threshold", "noise"}}
	printHeader("False / true edges", "No resampling", "`bootstrap`", "`subsample`", "`parametric`", "`stratified`", "`bootstrap`, noise threshold")
	for _, c := range []struct {
		network, strata string
		rows            int
	}{{"alarm", "HISTORY", 100}, {"alarm", "HISTORY", 1000}, {"child", "Sick", 100}, {"child", "Sick", 1000}, {"ecoli70", "", 100}, {"ecoli70", "", 1000}} {
		cells := []string{fmt.Sprintf("%s, %d rows", c.network, c.rows)}
		for _, scheme := range schemes {
			arguments := strings.Fields(strings.Replace(strings.Join(scheme, " "), "FIRST", c.strata, 1))
			if len(arguments) < len(scheme) {
				cells = append(cells, "")
				continue
			}
			wrong, right, samples := 0, 0, strings.Split(*seeds, ",")
			for _, seed := range samples {
				stem := sample(c.network, c.rows, seed)
				run(slices.Concat([]string{inWork("edgewise")}, arguments, []string{stem + ".csv", "--algorithm", "hc", "-o", inWork("graph.csv")})...)
				found := compare(inWork("graph.csv"), stem)
				wrong, right = wrong+len(found.Extra), right+len(found.Shared)+len(found.Reversed)
			}
			cells = append(cells, fmt.Sprintf("%.1f / %.1f", float64(wrong)/float64(len(samples)), float64(right)/float64(len(samples))))
		}
		printRow(cells...)
	}
}
