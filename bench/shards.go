package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
)

// shards times a sweep's tasks and their merging. Under Slurm it also times a real job.
func shards() {
	const tasks, replicates = 100, 300
	session := inWork("shards.toml")
	plan := func(arguments ...string) {
		for _, suffix := range []string{"", ".journal", ".shards"} {
			must(os.RemoveAll(session + suffix))
		}
		run(slices.Concat([]string{inWork("edgewise")}, arguments, []string{"--save", session, "--dry-run"})...)
	}
	task := func(shard string) float64 {
		return run(slices.Concat(onOneCore, []string{inWork("edgewise"), "run", session, "--shard", shard})...).seconds
	}
	plan("sweep", given("alarm"), "--penalty", "0.25:8:x2", "--replicates", strconv.Itoa(replicates), "--restarts", "20")
	overhead, busy := task(fmt.Sprintf("%d/%[1]d", replicates+1)), 0.0 // that shard has no work
	for number := range tasks {
		busy += task(fmt.Sprintf("%d/%d", number+1, tasks)) - overhead
	}
	merging := run(slices.Concat(onOneCore, []string{inWork("edgewise"), "run", session})...).seconds
	printHeader("6 cells of `order` × 300 replicates, ALARM", "Seconds")
	printRow("Learning, on one core", fmt.Sprintf("%.0f", busy))
	printRow("A task's start: reading the session and the data", fmt.Sprintf("%.3f", overhead))
	printRow("Merging 100 shards, and summing up", fmt.Sprintf("%.2f", merging))
	if _, absent := exec.LookPath("sbatch"); absent == nil && os.Getenv("SLURM_CONF") != "" {
		plan("boot", "example:lawn")
		printRow("A trivial job of 20 tasks through Slurm, on two cores", fmt.Sprintf("%.1f", run(inWork("edgewise"), "run", session, "--slurm", "20").seconds))
	}
}
