// Package citest holds tests of conditional independence.
package citest

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"edgewise/core/stats"
)

// Outcome is the result of one test. DF is 0, and P is 1, if the data cannot tell.
type Outcome struct{ Statistic, DF, P float64 }

var undecided = Outcome{P: 1}

// Evidence ranks outcomes, strongest dependence highest, even where P underflows.
func (o Outcome) Evidence() float64 {
	if o.P > 0 {
		return -math.Log(o.P)
	}
	return 750 + math.Abs(o.Statistic)
}

func chiSquared(statistic, df float64) Outcome {
	if df <= 0 {
		return undecided
	}
	statistic = max(statistic, 0)
	return Outcome{statistic, df, mathext.GammaIncRegComp(df/2, statistic/2)}
}

// Tester tests one variable against many. It is for one goroutine.
type Tester interface {
	// Test sets out[i] to the test of x against candidates[i], given some other variables.
	Test(x int, given, candidates []int, out []Outcome)
}

// One runs a single test.
func One(t Tester, x, y int, given []int) Outcome {
	var out [1]Outcome
	t.Test(x, given, []int{y}, out[:])
	return out[0]
}

// Options choose a test.
type Options struct {
	Name         string
	Permutations int     // 0 for the asymptotic law
	Alpha        float64 // permuting stops once the verdict at this level is settled; 0 never stops
	Seed         uint64
}

// Info describes a test.
type Info struct {
	Name, Summary, Citation string
	Only                    stats.Kind // empty if it suits any data
}

// All lists the tests.
var All = []Info{
	{"g2", "log-likelihood ratio (mutual information) of a contingency table", "", stats.AllDiscrete},
	{"x2", "Pearson's chi-squared", "", stats.AllDiscrete},
	{"g2-adf", "g2, with no degrees of freedom for empty rows and columns", "", stats.AllDiscrete},
	{"x2-adf", "x2, with no degrees of freedom for empty rows and columns", "", stats.AllDiscrete},
	{"t", "exact t test of a partial correlation", "", stats.AllContinuous},
	{"z", "Fisher's z transform of a partial correlation", "", stats.AllContinuous},
	{"lr", "likelihood ratio of Gaussian or conditional Gaussian models", "", ""},
	{"kernel", "any smooth dependence, through Fourier features of the ranks", "Strobl, Zhang and Visweswaran (2019)", ""},
}

// Find describes a test, which must exist.
func Find(name string) Info {
	return All[slices.IndexFunc(All, func(i Info) bool { return i.Name == name })]
}

// New returns a tester for a sample. Its outcomes mean nothing once the context has ended.
func New(ctx context.Context, sample *stats.Sample, options Options) Tester {
	switch kind := sample.Kind(); {
	case kind == stats.AllDiscrete && options.Name != "kernel":
		return newContingency(ctx, sample, options)
	case options.Permutations > 0:
		return &shuffling{ctx, sample, options}
	case options.Name == "kernel":
		return newKernel(sample)
	case kind == stats.AllContinuous:
		return &partial{name: options.Name, moments: sample.Moments()}
	}
	return &conditional{sample: sample}
}
