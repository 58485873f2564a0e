package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"edgewise/core/graph"
	"edgewise/core/measures"
	"edgewise/formats"
)

var sizes = []int{500, 2000, 10000}

// tally sums one learner's results.
type tally struct{ shd, f1, seconds, samples float64 }

func (t tally) plus(other tally) tally {
	return tally{t.shd + other.shd, t.f1 + other.f1, t.seconds + other.seconds, t.samples + other.samples}
}

func (t tally) String() string { return fmt.Sprintf("%.1f (%.2f)", t.shd/t.samples, t.f1/t.samples) }

// readArcs does not refuse cycles, which pc.stable can return.
func readArcs(path string) graph.Named {
	g, _, err := formats.ReadAnyGraph(context.Background(), path)
	must(err)
	return g
}

func compare(learned, stem string) measures.Comparison {
	return measures.Compare(readArcs(learned), readArcs(stem+"-true.csv"))
}

func judge(stem, learned string, seconds float64) tally {
	c := compare(learned, stem)
	return tally{float64(c.SHD()), c.F1(), seconds, 1}
}

// accuracy prints each learner's mean SHD and skeleton F1, by network and by sample size.
func accuracy() {
	settings, rivals := strings.Split(*ours, ","), strings.FieldsFunc(*peers, func(r rune) bool { return r == ',' })
	header := []string{"Network"}
	for _, flags := range settings {
		header = append(header, strings.TrimSpace("edgewise "+flags))
	}
	printHeader(append(header, rivals...)...)
	sums, bestRival := map[string][]tally{}, 0.0
	for network := range strings.SplitSeq(*networks, ",") {
		for _, rows := range sizes {
			for seed := range strings.SplitSeq(*seeds, ",") {
				results := contest(sample(network, rows, seed), settings, rivals)
				for _, key := range []string{network, fmt.Sprintf("%d rows", rows), "All"} {
					if sums[key] == nil {
						sums[key] = make([]tally, len(results))
					}
					for i, result := range results {
						sums[key][i] = sums[key][i].plus(result)
					}
				}
			}
		}
		printTallies(network, sums[network], tally.String)
		if len(rivals) > 0 {
			bestRival += slices.MinFunc(sums[network][len(settings):], func(a, b tally) int { return int(a.shd - b.shd) }).shd
		}
	}
	for _, rows := range sizes {
		printTallies(fmt.Sprintf("%d rows", rows), sums[fmt.Sprintf("%d rows", rows)], tally.String)
	}
	printTallies("All", sums["All"], tally.String)
	printTallies("Total SHD", sums["All"], func(t tally) string { return fmt.Sprintf("%.0f", t.shd) })
	fmt.Printf("\nTotal SHD of bnlearn's best learner for each network: %.0f\nSeconds of edgewise:", bestRival)
	for _, t := range sums["All"][:len(settings)] {
		fmt.Printf(" %.1f", t.seconds)
	}
	fmt.Println()
}

func printTallies(name string, tallies []tally, format func(tally) string) {
	cells := []string{name}
	for _, t := range tallies {
		cells = append(cells, format(t))
	}
	printRow(cells...)
}

func contest(stem string, settings, rivals []string) (results []tally) {
	for _, flags := range settings {
		u := run(append([]string{inWork("edgewise"), "learn", stem + ".csv", "-o", stem + "-edgewise.csv"}, strings.Fields(flags)...)...)
		results = append(results, judge(stem, stem+"-edgewise.csv", u.seconds))
	}
	for _, rival := range rivals {
		learned := stem + "-" + rival + ".csv"
		if missing(learned) {
			bnlearn(nil, "learn", stem+".csv", rival, learned)
		}
		results = append(results, judge(stem, learned, 0))
	}
	return results
}
