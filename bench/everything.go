package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

func given(name string) string { return filepath.Join(*shared, "data", name+".csv") }

func seconds(u usage) string { return fmt.Sprintf("%.3g", u.seconds) }

// alone runs edgewise on one core.
func alone(arguments ...string) usage {
	return median(onOneCore, append(arguments[:len(arguments):len(arguments)], "--workers", "1")...)
}

// learners times every algorithm on a small and a large table, and bnlearn's where it has the same one.
func learners() {
	discrete := [2]string{sample("child", 1000, "7") + ".csv", sample("hepar2", 20_000, "7") + ".csv"}
	continuous := [2]string{sample("random-20-3", 1000, "7") + ".csv", sample("random-200-3", 5000, "7") + ".csv"}
	narrow := [2]string{sample("sachs", 1000, "7") + ".csv", sample("child", 20_000, "7") + ".csv"}
	series := [2]string{given("tcell"), given("arth800")}
	rivals := map[string]string{"hc": "hc", "tabu": "tabu", "chow-liu": "chow.liu", "pc": "pc.stable", "gs": "gs", "iamb": "iamb",
		"inter-iamb": "inter.iamb", "iamb-fdr": "iamb.fdr", "mmhc": "mmhc", "aracne": "aracne"}
	printHeader("One core", "Small, s", "Large, s", "MB", "bnlearn on the large, s", "Ratio")
	for _, group := range []struct {
		tables             [2]string
		common, algorithms string
	}{
		{discrete, "--algorithm", "order hc tabu ges genetic chow-liu pc gs iamb inter-iamb iamb-fdr mmhc sparse-candidate gsmn chordal aracne mrnet"},
		{[2]string{given("coronary"), sample("win95pts", 5000, "7") + ".csv"}, "--algorithm", "ising"},
		{narrow, "--algorithm", "exact posterior"},
		{continuous, "--algorithm", "shrink glasso relevance neighbourhood low-order bayes-regression chain"},
		{series, "--time time --subject subject --algorithm", "dbn var-shrink var-lasso state-space"},
		{discrete, "--algorithm hc --score", "aic ebic mdl bde bds k2"},
		{continuous, "--algorithm hc --score", "bic bge"},
		{discrete, "--algorithm pc --test", "g2 x2 x2-adf"},
		{continuous, "--algorithm pc --test", "t z lr"},
		{[2]string{continuous[0], sample("random-20-3", 5000, "7") + ".csv"}, "--algorithm pc --test", "kernel"},
	} {
		for choice := range strings.FieldsSeq(group.algorithms) {
			flags := append(strings.Fields(group.common), choice)
			small, large := alone(slices.Concat([]string{"learn", group.tables[0]}, flags)...), alone(slices.Concat([]string{"learn", group.tables[1]}, flags)...)
			name := strings.Join(flags[slices.Index(flags, "--algorithm")+1:], " ")
			cells := []string{"`" + name + "`", seconds(small), seconds(large), fmt.Sprintf("%.0f", large.megabytes), "", ""}
			if rivals[name] != "" {
				theirs := bnlearn(onOneCore, "learn", group.tables[1], rivals[name], inWork("graph.csv"))
				cells[4], cells[5] = seconds(theirs), fmt.Sprintf("%.1f×", theirs.seconds/large.seconds)
			}
			printRow(cells...)
		}
	}
}

// files times each query method, each format of models, and each export.
func files() {
	printHeader("One core", "ALARM, s", "MUNIN, s")
	both := func(name string, arguments func(network string) []string) {
		printRow("`"+name+"`", seconds(alone(arguments("alarm")...)), seconds(alone(arguments("munin")...)))
	}
	for _, method := range []string{"jt", "ve", "logic", "lw", "importance", "gibbs"} {
		both("query --method "+method, func(network string) []string {
			return []string{"query", unzipped(network), "--method", method}
		})
	}
	for _, ending := range []string{".bif", ".xmlbif", ".net", ".dsc", ".xdsl", ".toml"} {
		both("convert to "+ending, func(network string) []string {
			return []string{"convert", unzipped(network), inWork(network + "-copy" + ending)}
		})
		both("convert from "+ending, func(network string) []string {
			return []string{"convert", inWork(network + "-copy" + ending), inWork("written.bif")}
		})
	}
	fmt.Println()
	printHeader("A finished session, exported", "37 nodes, s", "1,000 nodes, s")
	sessions := [2]string{inWork("small.toml"), inWork("large.toml")}
	for i, table := range []string{given("alarm"), sample("random-1000-4", 1000, "1") + ".csv"} {
		if missing(sessions[i]) {
			run(inWork("edgewise"), "boot", table, "--algorithm", "mmhc", "--replicates", "20", "--save", sessions[i])
		}
	}
	for _, ending := range []string{".csv", ".json", ".dot", ".graphml", ".svg", ".pdf", ".png", ".html"} {
		printRow("`"+ending+"`", seconds(alone("run", sessions[0], "-o", inWork("export"+ending))), seconds(alone("run", sessions[1], "-o", inWork("export"+ending))))
	}
}

// growth shows what ten times the rows, the columns and the replicates cost.
func growth() {
	printHeader("2,000 rows × 50 columns, 20 replicates", "Seconds", "MB", "Rows × 10", "Columns × 10", "Replicates × 10")
	for _, job := range []struct {
		algorithm string
		cells     cellKind
	}{{"hc", letters}, {"hc", numbers}, {"order", letters}, {"order", numbers}, {"pc --resampling subsample", letters}, {"pc --resampling subsample", numbers}, {"glasso", numbers}, {"shrink", numbers}} {
		measure := func(rows, columns int, replicates string) usage {
			return alone(append([]string{"boot", writeChain("growth.csv", rows, columns, job.cells), "--replicates", replicates, "--algorithm"}, strings.Fields(job.algorithm)...)...)
		}
		base := measure(2000, 50, "20")
		cells := []string{"`" + job.algorithm + "`, " + string(job.cells), seconds(base), fmt.Sprintf("%.0f", base.megabytes)}
		for _, u := range []usage{measure(20_000, 50, "20"), measure(2000, 500, "20"), measure(2000, 50, "200")} {
			cells = append(cells, fmt.Sprintf("%.1f× time, %.1f× memory", u.seconds/base.seconds, u.megabytes/base.megabytes))
		}
		printRow(cells...)
	}
}
