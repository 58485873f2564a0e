package main

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// pyAgrum runs peer.py within 8 GB, whose own timing replaces the process's. It prints nothing if pyAgrum fails.
func pyAgrum(arguments ...string) usage {
	if missing(inWork("py/bin/python")) {
		run("micromamba", "create", "-y", "-p", inWork("py"), "-c", "conda-forge", "python=3.12", "pyagrum")
	}
	u := run(slices.Concat(onOneCore, []string{"prlimit", "--as=8000000000", inWork("py/bin/python"), "bench/peer.py"}, arguments)...)
	u.seconds, _ = strconv.ParseFloat(u.output, 64) // other answers are not times
	return u
}

// unzipped returns a plain copy of one of the networks, as the peers need.
func unzipped(name string) string {
	file, err := os.Open(filepath.Join(*shared, "networks", name+".bif.gz"))
	must(err)
	zipped, err := gzip.NewReader(file)
	must(err)
	text, err := io.ReadAll(zipped)
	must(err)
	must(os.WriteFile(inWork(name+".bif"), text, 0o666))
	return inWork(name + ".bif")
}

// queries times edgewise's whole process against the peers' calls alone.
func queries() {
	printHeader("Load and all marginals", "pyAgrum, s", "edgewise", "Ratio", "pyAgrum, MB", "edgewise")
	paths, _ := filepath.Glob(filepath.Join(*shared, "networks", "*.bif.gz"))
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".bif.gz")
		theirs, own := pyAgrum("marginals", unzipped(name)), alone("query", unzipped(name), "--json")
		cells := []string{name, "fails", fmt.Sprintf("%.3f", own.seconds), "", "", fmt.Sprintf("%.0f", own.megabytes)}
		if theirs.seconds > 0 {
			cells[1], cells[3], cells[4] = fmt.Sprintf("%.3f", theirs.seconds), fmt.Sprintf("%.1f×", theirs.seconds/own.seconds), fmt.Sprintf("%.0f", theirs.megabytes)
		}
		printRow(cells...)
	}
	fmt.Println()
	printHeader("A million rows", "rbn, s", "edgewise, written as CSV", "Ratio")
	for _, name := range []string{"asia", "alarm", "hepar2"} {
		theirs := bnlearn(onOneCore, "rbn", unzipped(name), "1000000")
		own := median(slices.Concat(onOneCore, []string{"sh", "-c", `exec "$0" "$@" >/dev/null`}), "sample", unzipped(name), "--rows", "1000000", "--workers", "1")
		printRow(name, fmt.Sprintf("%.3f", theirs.seconds), fmt.Sprintf("%.3f", own.seconds), fmt.Sprintf("%.1f×", theirs.seconds/own.seconds))
	}
}

// exchange has the peers load what edgewise writes, and compares each node's table, summed with the weights 1, 2, 3, … in
// a fixed order of its cells, with that of the original. CHILD's levels are not legal identifiers.
func exchange() {
	printHeader("Largest difference", "ALARM", "CHILD", "HEPAR2", "WIN95PTS")
	for _, c := range [][2]string{{"bnlearn", ".bif"}, {"bnlearn", ".net"}, {"bnlearn", ".dsc"}, {"pyAgrum", ".bif"}, {"pyAgrum", ".net"}, {"pyAgrum", ".bifxml"}, {"pyAgrum", ".xdsl"}} {
		cells := []string{c[0] + " reads " + c[1]}
		for _, name := range []string{"alarm", "child", "hepar2", "win95pts"} {
			written := inWork("written" + c[1])
			run(inWork("edgewise"), "convert", unzipped(name), written)
			var want, got map[string]float64
			must(json.Unmarshal([]byte(bnlearn(nil, "tables", unzipped(name)).output), &want))
			if c[0] == "bnlearn" {
				must(json.Unmarshal([]byte(bnlearn(nil, "tables", written).output), &got))
			} else {
				must(json.Unmarshal([]byte(pyAgrum("tables", written).output), &got))
			}
			worst := 0.0
			for node, sum := range want {
				worst = max(worst, math.Abs(got[node]/sum-1))
			}
			cells = append(cells, fmt.Sprintf("%.0e", worst))
		}
		printRow(cells...)
	}
}
