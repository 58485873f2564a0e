package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"edgewise/core/bn"
	"edgewise/core/boot"
	"edgewise/core/stats"
)

// Validation is how a setting does on rows that it did not learn from. The errors are between folds.
type Validation struct {
	TestSHA256    string   `toml:"test_sha256,omitempty"`
	Rows          int      `toml:"heldout_rows"` // in each repeat
	LogLoss       float64  `toml:"log_loss"`     // minus the mean log-likelihood of a row
	LogLossError  float64  `toml:"log_loss_se"`
	Misclassified *float64 `toml:"misclassification,omitempty"` // for a discrete target
	RSS           *float64 `toml:"rss,omitempty"`               // for a continuous one, in each repeat
	Forecast      *float64 `toml:"forecast_error,omitempty"`    // of a time series, one step ahead
	NoChange      *float64 `toml:"no_change_error,omitempty"`
}

func (j *Job) checkValidation() error {
	s := j.Spec.Settings
	for i, name := range s.List("target") {
		if _, err := j.Data.Variable(name); err != nil {
			return Usagef("--target: %w", err)
		} else if i > 0 {
			return Usagef("a validation takes one --target")
		}
	}
	if rows := j.Data.Data.Rows; s.Int("folds") > rows {
		return Usagef("%d rows cannot make %d folds", rows, s.Int("folds"))
	}
	return nil
}

// training marks the rows of the table that one fold learns from.
func (j *Job) training(index int) []bool {
	marks, folds := make([]bool, j.Data.Table.Rows), j.Spec.Settings.Int("folds")
	if own := j.Data.Table.First; own != nil {
		copy(marks, slices.Repeat([]bool{true}, own.Rows))
	} else {
		for row, fold := range j.resampler.Folds(folds, rand.New(boot.Stream(j.seed(), "folds", index/folds))) {
			marks[j.Data.Kept[row]] = fold != index%folds
		}
	}
	return marks
}

// fold bins, learns and fits on the training rows, and judges on the others. It keeps no graph, as its variables may differ.
func (j *Job) fold(ctx context.Context, index, workers int) (boot.Replicate, error) {
	inner, sample, err := j.onTraining(ctx, j.training(index))
	if err != nil {
		return boot.Replicate{}, err
	}
	seen, err := inner.see(ctx, sample, index, workers)
	if err != nil {
		return boot.Replicate{}, err
	}
	learned, err := inner.learnGraph(ctx, seen.Sample, index, workers)
	if err != nil {
		return learned, err
	}
	families, rows, whole := inner.families(learned.Edges), sample.LeftOut(), seen.whole(-1)
	heldout := &boot.Heldout{Rows: len(rows)}
	for _, v := range inner.modelled() {
		heldout.LogLikelihood += bn.FitLocal(whole, v, families.Parents[v]).LogLikelihood(whole.Data, rows)
	}
	if inner.Data.Slices != nil {
		inner.forecast(whole, sample, families, heldout)
	}
	for _, name := range j.Spec.Settings.List("target") {
		v, err := inner.Data.Variable(name)
		if err != nil {
			return boot.Replicate{}, err
		}
		rows = slices.DeleteFunc(rows, func(row int32) bool {
			return sample.Missing(v, row) || sample.Intervened != nil && int(sample.Intervened[row]) == v
		})
		for i, prediction := range bn.Predict(seen.whole(v), families, v, rows) {
			miss := math.Abs(prediction - sample.Cell(v, rows[i]))
			if heldout.Predicted++; sample.Levels[v] > 0 {
				miss = min(miss, 1)
			}
			heldout.Loss += miss * miss
		}
	}
	return boot.Replicate{Heldout: heldout}, finite(heldout)
}

func finite(h *boot.Heldout) error {
	if sum := h.LogLikelihood + h.Loss; h.Rows == 0 {
		return errors.New("no row was left out to judge it on")
	} else if math.IsNaN(sum) || math.IsInf(sum, 0) {
		return errors.New("a held-out value lies too far out to have a likelihood")
	}
	return nil
}

// validated learns from all the training rows, and sums up the folds.
func (j *Job) validated(ctx context.Context, workers int, folds []boot.Replicate) (*Result, error) {
	var losses []float64
	var sum boot.Heldout
	for _, fold := range folds {
		h := fold.Heldout
		if h == nil {
			return nil, fmt.Errorf("fold %d: %s", fold.Index+1, fold.Failure)
		}
		losses = append(losses, -h.LogLikelihood/float64(h.Rows))
		sum.Add(h)
	}
	inner, sample := j, j.Data.Data.Weigh(nil)
	var err error
	if j.Data.Table.First != nil {
		if inner, sample, err = j.onTraining(ctx, j.training(0)); err != nil {
			return nil, err
		}
	}
	r, err := inner.learnOnce(ctx, sample, workers)
	if err != nil {
		return nil, err
	}
	repeats := max(1, j.Spec.Settings.Int("repeats"))
	r.Validation = &Validation{Rows: sum.Rows / repeats, LogLoss: -sum.LogLikelihood / float64(sum.Rows)}
	if sum.Forecasts > 0 {
		r.Validation.Forecast, r.Validation.NoChange = new(sum.Forecast/float64(sum.Forecasts)), new(sum.NoChange/float64(sum.Forecasts))
	}
	if test := j.Data.Table.Second; test != nil {
		r.Rows, r.Validation.TestSHA256 = inner.Data.Own().Rows, test.SHA256
	}
	if len(losses) > 1 { // repeats reuse the rows, and so do not shrink the error
		r.Validation.LogLossError = stat.StdDev(losses, nil) / math.Sqrt(float64(len(losses)/repeats))
	}
	if v, err := j.Data.Variable(Format(j.Spec.Settings["target"])); err == nil && j.Data.Data.Levels[v] > 0 {
		r.Validation.Misclassified = new(sum.Loss / float64(max(sum.Predicted, 1)))
	} else if err == nil {
		r.Validation.RSS = new(sum.Loss / float64(repeats))
	}
	return r, nil
}

// onTraining returns the job as prepared from some of the table's rows, and the sample of those.
func (j *Job) onTraining(ctx context.Context, training []bool) (*Job, *stats.Sample, error) {
	prepared, err := j.Data.Refit(ctx, training)
	if err != nil {
		return nil, nil, err
	}
	inner, weights := &Job{Spec: j.Spec, Data: prepared, Notices: slices.Clone(prepared.Notices)}, make([]int32, prepared.Data.Rows)
	for row, original := range prepared.Kept {
		if training[original] {
			weights[row] = 1
		}
	}
	if !slices.Contains(weights, 1) {
		return nil, nil, errors.New("no complete row is left to learn from")
	}
	return inner, prepared.Data.Weigh(weights), inner.readKnowledge()
}
