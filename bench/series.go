package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"time"

	"edgewise/core/engine"
	"edgewise/core/ggm"
	"edgewise/core/graph"
)

// lassoPaths follows each equation's path of 100 penalties in this process, as glmnet does in R's, and returns the last coefficients by name.
func lassoPaths(path string, mixing float64) (seconds float64, coefficient func(from, to string) float64) {
	p, err := (&engine.Dataset{Path: path}).Prepare(context.Background(), engine.Settings{"time": "time", "subject": "subject"})
	must(err)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	start, last := time.Now(), map[int][]float64{}
	regressions := (&ggm.Problem{Context: context.Background(), Sample: p.Data.Weigh(nil)}).NewRegressions(p.Slices.Past, mixing)
	for _, v := range p.Slices.Present {
		regressions.Follow(v, ggm.Path(1, 0.01, 100), func(beta []float64) bool { last[v] = beta; return true })
	}
	return time.Since(start).Seconds(), func(from, to string) float64 {
		u, _ := slices.BinarySearch(p.Names, graph.Past(from, 1))
		v, _ := slices.BinarySearch(p.Names, to)
		k, _ := slices.BinarySearch(p.Slices.Past, u)
		return last[v][k]
	}
}

// series sets var-lasso's paths against glmnet's, with each one's error from glmnet run to convergence.
func series() {
	printHeader("Paths of 100 penalties", "glmnet, s", "edgewise", "Ratio", "Largest error: glmnet", "edgewise")
	for _, name := range []string{"tcell", "arth800"} {
		for _, mixing := range []float64{1, 0.5} {
			path := given(name)
			theirs, _ := strconv.ParseFloat(run(slices.Concat(onOneCore, []string{inWork("r/bin/Rscript"), "bench/series.R", path, fmt.Sprint(mixing), inWork("glmnet.json")})...).output, 64)
			var fits struct {
				Names        []string
				Usual, Exact [][]float64
			}
			text, err := os.ReadFile(inWork("glmnet.json"))
			must(err)
			must(json.Unmarshal(text, &fits))
			own, coefficient := lassoPaths(path, mixing)
			var errors [2]float64
			for j, to := range fits.Names {
				for k, from := range fits.Names {
					errors = [2]float64{max(errors[0], math.Abs(fits.Usual[j][k]-fits.Exact[j][k])), max(errors[1], math.Abs(coefficient(from, to)-fits.Exact[j][k]))}
				}
			}
			printRow(fmt.Sprintf("%s, mixing %g", name, mixing), fmt.Sprintf("%.3f", theirs), fmt.Sprintf("%.3f", own), fmt.Sprintf("%.1f×", theirs/own), fmt.Sprintf("%.0e", errors[0]), fmt.Sprintf("%.0e", errors[1]))
		}
	}
}
