package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
)

// peerIn runs undirected.R on one core, in an environment that has a package.
func peerIn(environment, conda string, arguments ...string) (figures [3]float64) {
	if missing(inWork(environment + "/lib/R/library/" + strings.TrimPrefix(conda, "r-"))) {
		run("micromamba", map[bool]string{true: "create", false: "install"}[missing(inWork(environment))], "-y", "-p", inWork(environment), "-c", "conda-forge", strings.ToLower(conda))
	}
	output := run(slices.Concat(onOneCore, []string{inWork(environment + "/bin/Rscript"), "bench/undirected.R"}, arguments)...).output
	_, _ = fmt.Sscan(output, &figures[0], &figures[1], &figures[2]) // some print only the first
	return figures
}

type cellKind string

const (
	numbers cellKind = "continuous"
	grades  cellKind = "from 1 to 5"
	letters cellKind = "discrete"
)

// writeChain writes columns that each lean on an earlier one.
func writeChain(name string, rows, columns int, kind cellKind) string {
	random, values := rand.New(rand.NewPCG(1, 1)), make([]float64, columns)
	var text strings.Builder
	for row := range rows + 1 {
		for v := range values {
			values[v] = random.NormFloat64()
			if v%50 > 0 {
				values[v] = 0.7*values[v] + 0.7*values[v-1-v%50/10]
			}
			switch {
			case row == 0:
				fmt.Fprintf(&text, "g%d,", v)
			case kind == letters:
				fmt.Fprintf(&text, "%c,", 'b'+int(min(max(math.Round(values[v]), -1), 1)))
			case kind == grades:
				fmt.Fprintf(&text, "%.0f,", min(max(math.Round(values[v])+3, 1), 5))
			default:
				fmt.Fprintf(&text, "%.4f,", values[v])
			}
		}
		text.WriteString("\n")
	}
	must(os.WriteFile(inWork(name), []byte(text.String()), 0o666))
	return inWork(name)
}

// undirected times edgewise's whole process against the peers' calls alone.
func undirected() {
	arth, stocks := given("arth800"), given("stocks")
	printHeader("One core", "Peer, s", "edgewise, s", "Ratio", "Largest error in a weight: peer", "edgewise")
	ours := alone("learn", arth, "--ignore", "time", "--ignore", "subject", "--algorithm", "shrink").seconds
	theirs := peerIn("r", "r-GeneNet", "shrink", arth)
	printRow("`shrink`, arth800, against GeneNet", fmt.Sprintf("%.2f", theirs[0]), fmt.Sprintf("%.3f", ours), fmt.Sprintf("%.0f×", theirs[0]/ours), "", "")
	ours = alone("learn", arth, "--ignore", "time", "--ignore", "subject", "--algorithm", "shrink", "--json").seconds
	printRow("The same as JSON, with betweenness", "", fmt.Sprintf("%.3f", ours), fmt.Sprintf("%.0f×", theirs[0]/ours), "", "")
	ours = alone("learn", stocks, "--algorithm", "glasso", "--lambda", "0.1", "-o", inWork("graph.csv")).seconds
	theirs = peerIn("r42", "r-glassoFast", "glasso", stocks, "0.1", inWork("graph.csv"))
	printRow("`glasso` at 0.1, stocks, against glassoFast", fmt.Sprintf("%.2f", theirs[0]), fmt.Sprintf("%.3f", ours), fmt.Sprintf("%.1f×", theirs[0]/ours),
		fmt.Sprintf("%.1e", theirs[1]), fmt.Sprintf("%.1e", theirs[2]))
	const replicates = 20
	ours = alone("boot", stocks, "--algorithm", "glasso", "--lambda", "0.1", "--replicates", fmt.Sprint(replicates)).seconds / replicates
	theirs = peerIn("r42", "r-glassoFast", "boot", stocks, "0.1", "5")
	printRow("The same, a bootstrap replicate", fmt.Sprintf("%.2f", theirs[0]), fmt.Sprintf("%.3f", ours), fmt.Sprintf("%.1f×", theirs[0]/ours), "", "")

	fmt.Println()
	printHeader("Two cores", "Seconds", "MB")
	items := writeChain("items.csv", 1000, 25, grades)
	for _, job := range [][]string{
		{"`shrink`, 20,000 genes × 100 samples", "learn", writeChain("genes.csv", 100, 20_000, numbers), "--algorithm", "shrink"},
		{"1,000 replicates of EBIC `glasso`, 25 items × 1,000 rows", "boot", items, "--algorithm", "glasso", "--replicates", "1000"},
		{"The same with `--correlation polychoric`", "boot", items, "--algorithm", "glasso", "--replicates", "1000", "--correlation", "polychoric"},
	} {
		u := run(append([]string{inWork("edgewise")}, job[1:]...)...)
		printRow(job[0], fmt.Sprintf("%.1f", u.seconds), fmt.Sprintf("%.0f", u.megabytes))
	}
}
