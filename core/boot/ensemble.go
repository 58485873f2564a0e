// Package boot learns graphs on resamples, and averages them.
package boot

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"edgewise/core/graph"
	"edgewise/core/parallel"
)

// Replicate is the outcome of one resample: a pure function of the data, the settings and its index.
type Replicate struct {
	Index    int
	Edges    []graph.Edge
	Weights  []float32 // of the edges, in an undirected model
	Constant []int     // variables that took one value, and so were left isolated
	Failure  string    // why there is no graph

	Heldout *Heldout // nil unless a sweep or a validation asked for it
}

// Heldout is how a replicate's network does on the rows that it did not see.
type Heldout struct {
	Rows          int     `json:"rows"`
	LogLikelihood float64 `json:"loglik"`              // a sum over those rows
	Predicted     int     `json:"predicted,omitempty"` // those in which a target was observed
	Loss          float64 `json:"loss,omitempty"`      // summed over those: errors, or squared residuals
	Seconds       float64 `json:"seconds"`             // that learning took

	Forecasts int     `json:"forecasts,omitempty"` // the cells of a time series that were forecast
	Forecast  float64 `json:"forecast,omitempty"`  // their summed loss
	NoChange  float64 `json:"no_change,omitempty"` // that of repeating the last value
}

// Add adds the sums of other rows.
func (h *Heldout) Add(other *Heldout) {
	h.Rows, h.LogLikelihood = h.Rows+other.Rows, h.LogLikelihood+other.LogLikelihood
	h.Predicted, h.Loss = h.Predicted+other.Predicted, h.Loss+other.Loss
	h.Forecasts, h.Forecast, h.NoChange = h.Forecasts+other.Forecasts, h.Forecast+other.Forecast, h.NoChange+other.NoChange
}

// Ensemble collects replicates as they finish. Goroutines may share it.
type Ensemble struct {
	// Record, if set, is called with each new replicate, one at a time.
	Record func(Replicate)

	lock    sync.Mutex
	byIndex map[int]Replicate
}

// NewEnsemble starts from replicates that are already done.
func NewEnsemble(done ...Replicate) *Ensemble {
	e := &Ensemble{byIndex: map[int]Replicate{}}
	for _, r := range done {
		e.byIndex[r.Index] = r
	}
	return e
}

// Done lists the finished replicates among the first so many, in order.
func (e *Ensemble) Done(count int) []Replicate {
	e.lock.Lock()
	defer e.lock.Unlock()
	done := slices.AppendSeq(make([]Replicate, 0, len(e.byIndex)), maps.Values(e.byIndex))
	done = slices.DeleteFunc(done, func(r Replicate) bool { return r.Index >= count })
	slices.SortFunc(done, func(a, b Replicate) int { return a.Index - b.Index })
	return done
}

// Missing lists the indexes, among the first so many, that are still to do, or that lack a Heldout that is needed.
func (e *Ensemble) Missing(count int, heldout bool) (indexes []int) {
	e.lock.Lock()
	defer e.lock.Unlock()
	for index := range count {
		if r, done := e.byIndex[index]; !done || heldout && r.Heldout == nil && r.Failure == "" {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

// Learner learns one replicate on so many workers. It need not set the index.
type Learner func(ctx context.Context, index, workers int) (Replicate, error)

// Fill learns some replicates. One that fails,
// or panics, is kept as a failure and never redrawn. One that is cancelled is not kept.
func (e *Ensemble) Fill(ctx context.Context, missing []int, workers int, learn Learner) error {
	return parallel.For(ctx, workers, len(missing), func(_, i int) {
		e.Learn(ctx, missing[i], max(1, workers/len(missing)), learn)
	})
}

// Learn adds one replicate, unless the context ends first.
func (e *Ensemble) Learn(ctx context.Context, index, workers int, learn Learner) {
	var r Replicate
	err := Guard(func() (err error) {
		r, err = learn(ctx, index, workers)
		return err
	})
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		r = Replicate{Failure: err.Error()}
	}
	r.Index = index
	e.Offer(r)
}

// Offer adds a replicate, unless it is there already with all that this one has.
func (e *Ensemble) Offer(r Replicate) {
	e.lock.Lock()
	defer e.lock.Unlock()
	if old, done := e.byIndex[r.Index]; done && (old.Heldout != nil || r.Heldout == nil) && old.Failure == r.Failure {
		return
	}
	if e.byIndex[r.Index] = r; e.Record != nil {
		e.Record(r)
	}
}

// Guard turns a panic into an error, so that a fault in a learner fails one run and not the program.
func Guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal fault: %v", cause)
		}
	}()
	return work()
}
