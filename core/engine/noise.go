package engine

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"edgewise/core/boot"
	"edgewise/core/stats"
)

const (
	// The strongest edge of 19 shuffles is passed by that of another with a chance of 1 in 20.
	noiseShuffles = 19
	// The quick check learns one network for so many replicates, which is 4% more work.
	replicatesPerCheck = 25
	mostChecks         = 20
	// NoiseBins is the number of equal ranges in a histogram of strengths.
	NoiseBins = 20
)

// Noise is what strengths the same bootstrap gives once each column is shuffled.
type Noise struct {
	Floor     float64   `json:"floor"           toml:"floor"`           // on pure noise, some edge passes it 5% of the time at most
	Published float64   `json:"published_floor" toml:"published_floor"` // of Nagarajan et al. (2010), which holds no error rate
	Histogram []float64 `json:"histogram"       toml:"histogram"`       // the mean number of pairs in each range of strength
}

// StrengthBin is the range of a histogram that holds a strength.
func StrengthBin(strength float64) int { return max(0, int(math.Ceil(strength*NoiseBins-1e-9))-1) }

// noiseParts are the quick check, and for the noise threshold the published floor and the shuffled bootstraps.
func (j *Job) noiseParts() []part {
	replicates, key := j.Spec.Settings.Int("replicates"), j.replicateKey()
	shuffles := j.afterWhole(func(index int) *stats.Sample {
		return j.resampler.Shuffle(j.Data.Data, rand.New(boot.Stream(j.seed(), "shuffle", index))).Weigh(nil)
	})
	if j.Spec.Settings.Text("threshold") != "noise" {
		if checks := j.checks(); checks > 0 {
			return []part{{key + "-shuffled", checks, false, shuffles}}
		}
		return nil
	}
	parts := []part{{key + "-shuffled", replicates + 1, false, shuffles}}
	for shuffle := range noiseShuffles {
		parts = append(parts, part{fmt.Sprint(key, "-noise-", shuffle), replicates, false, func() boot.Learner {
			null := &Job{Spec: j.Spec, Data: j.Data, rules: j.rules, knowledge: j.knowledge, resampler: &resampler{Plan: j.resampler.Plan, parametric: j.resampler.parametric}}
			return null.bootstrap(j.resampler.Shuffle(j.Data.Data, rand.New(boot.Stream(j.seed(), "noise", shuffle))))
		}})
	}
	return parts
}

// checks counts the networks of the quick check, of which two must be of shuffles.
func (j *Job) checks() int {
	if count := min(j.Spec.Settings.Int("replicates")/replicatesPerCheck, mostChecks); count >= 3 {
		return count
	}
	return 0
}

// strengthsOf lists the strengths of the pairs that knowledge does not require, strongest first.
func (j *Job) strengthsOf(replicates []boot.Replicate) (strengths []float64) {
	for _, p := range boot.Tally(graphsOf(replicates)) {
		if !j.rules.Requires(p.From, p.To) {
			strengths = append(strengths, p.Strength)
		}
	}
	return strengths
}

// compareWithNoise needs all the parts done.
func (j *Job) compareWithNoise(r *Result, ensembles Ensembles) {
	if len(ensembles) == 1 {
		return
	}
	if graphs := graphsOf(ensembles[1].Done(j.checks())); len(graphs) > 1 {
		r.Shuffled = make([]int, len(graphs))
		for i, edges := range graphs {
			r.Shuffled[i] = len(edges)
		}
		if most := slices.Max(r.Shuffled[1:]); r.Shuffled[0] <= most {
			r.notice("this looks no better than noise: the whole table gives %d edges, and %d copies with each column shuffled gave up to %d; --threshold noise says which edges beat chance",
				r.Shuffled[0], len(graphs)-1, most)
		}
	}
	if len(ensembles) == 2 {
		return
	}
	replicates := j.parts[0].count
	r.Noise = &Noise{Published: append(j.strengthsOf(ensembles[1].Done(replicates + 1)[1:]), 0)[0], Histogram: make([]float64, NoiseBins)}
	for _, ensemble := range ensembles[2:] {
		for _, strength := range j.strengthsOf(ensemble.Done(replicates)) {
			r.Noise.Floor = max(r.Noise.Floor, strength)
			r.Noise.Histogram[StrengthBin(strength)] += 1. / noiseShuffles
		}
	}
	if r.Noise.Floor == 1 {
		r.notice("shuffled data gave an edge of strength 1, so no edge can be told from noise; use a larger penalty, a smaller alpha, or --resampling subsample")
	}
}
