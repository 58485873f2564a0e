// Bench races edgewise against its peers, and prints the tables of docs/performance.md and docs/accuracy.md.
//
//	go run ./bench [-shared DIR] RACE
//
// It needs GNU time and taskset. It installs bnlearn from conda-forge with micromamba, and keeps it, the samples and bnlearn's graphs in bench/work.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	shared   = flag.String("shared", "../shared", "the folder with data/ and networks/, from the bnlearn repository")
	work     = flag.String("work", "bench/work", "the folder for peers and samples")
	networks = flag.String("networks", "asia,sachs,child,insurance,water,alarm,hailfinder,hepar2,win95pts,ecoli70,random-30-5,random-80-3",
		"for accuracy; random-NODES-DEGREE is a random Gaussian one")
	seeds = flag.String("seeds", "1,2,3", "the samples' seeds, for accuracy")
	peers = flag.String("peers", "hc,tabu,mmhc,pc.stable", "bnlearn's learners, for accuracy")
	ours  = flag.String("ours", "", "edgewise's flags, for accuracy; commas part several settings")
)

func main() {
	flag.Parse()
	races := map[string]func(){
		"speed": speed, "scale": scale, "accuracy": accuracy, "reading": reading, "recommend": recommend, "resampling": resampling, "undirected": undirected,
		"queries": queries, "exchange": exchange, "series": series, "shards": shards, "incomplete": incomplete,
		"learners": learners, "files": files, "growth": growth,
	}
	race := races[flag.Arg(0)]
	if race == nil {
		log.Fatal("choose from ", slices.Sorted(maps.Keys(races)))
	}
	must(os.MkdirAll(*work, 0o777))
	run("go", "build", "-o", inWork("edgewise"), ".")
	race()
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func inWork(name string) string { return filepath.Join(*work, name) }

func missing(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}

// usage is what a process printed and cost.
type usage struct {
	output    string
	seconds   float64
	megabytes float64
}

func run(words ...string) usage {
	var output, complaints bytes.Buffer
	// GNU time forks afresh; a child of this process would start with its peak memory.
	command := exec.Command("time", append([]string{"-f", "%M", "-o", inWork("peak")}, words...)...)
	command.Stdout, command.Stderr = &output, &complaints
	start := time.Now()
	if err := command.Run(); err != nil {
		log.Fatalf("%s: %v\n%s", strings.Join(words, " "), err, &complaints)
	}
	seconds := time.Since(start).Seconds()
	peak, err := os.ReadFile(inWork("peak"))
	must(err)
	kibibytes, err := strconv.ParseFloat(strings.TrimSpace(string(peak)), 64)
	must(err)
	return usage{output.String(), seconds, kibibytes * 1024 / 1e6}
}

// onOneCore keeps a process, with its collector and its libraries' threads, to the same core as every other.
var onOneCore = []string{"taskset", "-c", "0"}

// bnlearn runs peer.R, whose own timing replaces the process's.
func bnlearn(prefix []string, arguments ...string) usage {
	if missing(inWork("r/bin/Rscript")) {
		run("micromamba", "create", "-y", "-p", inWork("r"), "-c", "conda-forge", "r-bnlearn=5.1", "r-jsonlite", "r-glmnet")
	}
	u := run(append(append(prefix[:len(prefix):len(prefix)], inWork("r/bin/Rscript"), "bench/peer.R"), arguments...)...)
	u.seconds, _ = strconv.ParseFloat(u.output, 64) // sampling prints nothing
	return u
}

// sample returns the stem of a table drawn from a network, and of its true graph.
func sample(network string, rows int, seed string) string {
	stem := inWork(fmt.Sprintf("%s-%d-%s", network, rows, seed))
	if missing(stem + ".csv") {
		bnlearn(nil, "sample", *shared, network, strconv.Itoa(rows), seed, stem)
	}
	return stem
}

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func printHeader(cells ...string) {
	printRow(cells...)
	fmt.Println("|---" + strings.Repeat("|--:", len(cells)-1) + "|")
}
