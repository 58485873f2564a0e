package dbn

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"edgewise/core/ggm"
	"edgewise/core/graph"
	"edgewise/core/stats"
)

// Shrink is Opgen-Rhein and Strimmer's (2007) autoregression, on shrunken correlations of the past and the present.
// An arc is a partial correlation given the rest of the past. With transitions to spare, or too few arcs to fit a null
// to, it needs an exact t test at a false discovery rate of alpha; otherwise that probability under a fitted null. A top above 0 keeps so many instead.
func (p *Problem) Shrink(alpha, probability float64, top int) (ggm.Result, error) {
	var c candidates
	var intensity float64
	var logVariances []float64
	var err error
	rows, regressors := p.Rows(), float64(len(p.Past))
	fitted := len(p.Past)*len(p.Present) >= ggm.FewestPairs && rows < 2*regressors
	if vectors := p.Vectors(); vectors != nil && len(vectors[0]) < len(p.Past) {
		logVariances = p.logVariances()
		c, intensity, err = p.shrinkWide(vectors)
	} else {
		m := p.Moments()
		intensity, logVariances = p.Intensity(m, vectors), m.LogVariance
		if c, err = p.regress(m.Correlation.Shrunken(intensity)); err == nil && !fitted && float64(m.Distinct) > regressors+2 {
			exact, _ := p.regress(m.Correlation.Shrunken(1e-9)) // it has an inverse too
			c.correlations = exact.correlations
		}
	}
	if err != nil || p.Context.Err() != nil {
		return ggm.Result{}, err
	}
	rate, estimates, fitted := ggm.Rates(c.correlations, max(rows-regressors, 3), fitted)
	estimates["shrinkage"] = intensity
	return ggm.Result{Estimates: estimates, Edges: p.keep(c, rate, func(f graph.Figures) bool {
		return top > 0 || fitted && f.LocalFDR < 1-probability || !fitted && f.Q <= alpha
	}, top, logVariances)}, nil
}

var errSingular = errors.New("the shrunken correlations cannot be inverted")

// partial is the correlation of a target and a regressor given the other regressors.
func partial(coefficient, residualVariance, precision float64) float64 {
	return coefficient / math.Sqrt(coefficient*coefficient+max(residualVariance, 1e-12)*precision)
}

func (p *Problem) regress(m stats.Matrix) (candidates, error) {
	c, precision := p.newCandidates(), m.Sub(p.Past)
	if !stats.Invert(precision.Symmetric()) {
		return c, errSingular
	}
	precision.Mirror()
	p.Each(len(p.Present), func(_, j int) {
		cross, own := stats.Pick(m.Row(p.Present[j]), p.Past), c.coefficients[j*len(p.Past):][:len(p.Past)]
		for k := range own {
			own[k] = floats.Dot(precision.Row(k), cross)
		}
		residual := 1 - floats.Dot(own, cross)
		for k, b := range own {
			c.correlations[j*len(own)+k] = partial(b, residual, precision.At(k, k))
		}
	})
	return c, nil
}

// shrinkWide works through the transitions × transitions problem. With U and V the whitened
// past and present, the coefficients are UᵀV, and the past's precision is (I − UᵀU)/λ.
func (p *Problem) shrinkWide(vectors [][]float64) (candidates, float64, error) {
	stack := func(nodes []int) *mat.Dense {
		return mat.NewDense(len(nodes), len(vectors[0]), slices.Concat(stats.Pick(vectors, nodes)...))
	}
	c, intensity, past := p.newCandidates(), p.WideIntensity(vectors), stack(p.Past)
	whitening, err := ggm.Whitening(past, intensity)
	if err != nil {
		return c, 0, err
	}
	var u, v mat.Dense
	u.Mul(past, whitening)
	v.Mul(stack(p.Present), whitening)
	precisions := make([]float64, len(p.Past))
	for k := range precisions {
		precisions[k] = max(1-floats.Dot(u.RawRowView(k), u.RawRowView(k)), 1e-12) / intensity
	}
	p.Each(len(p.Present), func(_, j int) {
		target := v.RawRowView(j)
		residual := intensity * (1 + floats.Dot(target, target))
		for k, precision := range precisions {
			b := floats.Dot(u.RawRowView(k), target)
			c.coefficients[j*len(p.Past)+k], c.correlations[j*len(p.Past)+k] = b, partial(b, residual, precision)
		}
	})
	return c, intensity, nil
}
