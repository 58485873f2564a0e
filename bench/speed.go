package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// median runs edgewise three times.
func median(prefix []string, arguments ...string) usage {
	runs := make([]usage, 3)
	for i := range runs {
		if runs[i] = run(slices.Concat(prefix, []string{inWork("edgewise")}, arguments)...); runs[0].seconds > 15 {
			return runs[0]
		}
	}
	slices.SortFunc(runs, func(a, b usage) int { return int(1e9 * (a.seconds - b.seconds)) })
	return runs[1]
}

// speed times edgewise's whole process against bnlearn's call alone.
func speed() {
	printHeader("Bootstrap", "bnlearn, ms a replicate", "edgewise", "Ratio", "bnlearn, MB", "edgewise", "Two workers")
	for _, race := range []struct {
		name, path, algorithm, rival string
		replicates, theirs           int
	}{
		{"hc, ALARM, 20,000 × 37", given("alarm"), "hc", "hc", 200, 20},
		{"hc, INSURANCE, 20,000 × 27", given("insurance"), "hc", "hc", 200, 20},
		{"hc, HEPAR2, 5,000 × 70", sample("hepar2", 5000, "1") + ".csv", "hc", "hc", 200, 10},
		{"hc, WIN95PTS, 5,000 × 76", sample("win95pts", 5000, "1") + ".csv", "hc", "hc", 200, 10},
		{"hc, ASIA, 5,000 × 8", given("asia"), "hc", "hc", 2000, 200},
		{"hc, Gaussian, 1,000 × 60", sample("random-60-3", 1000, "7") + ".csv", "hc", "hc", 400, 10},
		{"hc, Gaussian ECOLI70", given("ecoli70"), "hc", "hc", 200, 10},
		{"hc, Gaussian Sachs", given("sachs"), "hc", "hc", 2000, 100},
		{"hc, Gaussian MARKS, 88 × 5", given("marks"), "hc", "hc", 10000, 1000},
		{"pc, ALARM", given("alarm"), "pc --test g2 --alpha 0.05", "pc.stable", 200, 5},
		{"pc, CHILD, 1,000 × 20", sample("child", 1000, "7") + ".csv", "pc --test g2 --alpha 0.05", "pc.stable", 1000, 50},
		{"pc, ASIA", given("asia"), "pc --test g2 --alpha 0.05", "pc.stable", 4000, 200},
		{"The default against hc, ALARM", given("alarm"), "order", "hc", 100, 10},
		{"The default against hc, dense50", given("dense50"), "order", "hc", 50, 3},
	} {
		theirs := bnlearn(onOneCore, "boot", race.path, race.rival, strconv.Itoa(race.theirs))
		arguments := append([]string{"boot", race.path, "--replicates", strconv.Itoa(race.replicates), "--algorithm"}, strings.Fields(race.algorithm)...)
		one, two := alone(arguments...), median(nil, append(arguments, "--workers", "2")...)
		slow, fast := 1000*theirs.seconds/float64(race.theirs), 1000*one.seconds/float64(race.replicates)
		printRow(race.name, fmt.Sprintf("%.4g", slow), fmt.Sprintf("%.3g", fast), fmt.Sprintf("%.3g×", slow/fast),
			fmt.Sprintf("%.0f", theirs.megabytes), fmt.Sprintf("%.0f", two.megabytes), fmt.Sprintf("%.2f×", one.seconds/two.seconds))
	}
}

// scale times sweeps, and single networks of the default learner.
func scale() {
	printHeader("12 cells of hc on ALARM, 100 replicates", "12 bootstraps, s", "Sweep, s", "Share", "With 2 replicates, s", "MB")
	const values = "0.25,0.5,0.75,1,1.5,2,3,4,6,8,12,16"
	for _, parameter := range []string{"--penalty", "--iss"} {
		apart, common := 0.0, []string{given("alarm"), "--algorithm", "hc", "--replicates", "100", parameter}
		for value := range strings.SplitSeq(values, ",") {
			apart += median(nil, slices.Concat([]string{"boot"}, common, []string{value})...).seconds
		}
		sweep := slices.Concat([]string{"sweep"}, common, []string{values})
		whole, first := median(nil, sweep...), median(nil, append(sweep, "--replicates", "2")...)
		printRow("`"+parameter+"`", fmt.Sprintf("%.2f", apart), fmt.Sprintf("%.2f", whole.seconds), fmt.Sprintf("%.2f", whole.seconds/apart), fmt.Sprintf("%.2f", first.seconds), fmt.Sprintf("%.0f", whole.megabytes))
	}

	fmt.Println()
	printHeader("One network by `order`", "One core, s", "Two cores, s", "MB")
	for _, race := range []struct {
		name, path string
	}{
		{"ALARM", given("alarm")},
		{"dense50", given("dense50")},
		{"dense200", given("dense200")},
		{"Gaussian, 1,000 × 1,000, mean degree 4", sample("random-1000-4", 1000, "1") + ".csv"},
		{"LINK, 5,000 × 724", sample("link", 5000, "1") + ".csv"},
	} {
		one, two := alone("learn", race.path), median(nil, "learn", race.path, "--workers", "2")
		printRow(race.name, fmt.Sprintf("%.3g", one.seconds), fmt.Sprintf("%.3g", two.seconds), fmt.Sprintf("%.0f", two.megabytes))
	}
}
