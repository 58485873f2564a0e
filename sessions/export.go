package sessions

import (
	"context"
	"errors"

	"edgewise/core/boot"
	"edgewise/core/engine"
	"edgewise/report"
)

// Results lists those of the runs that have one, oldest first.
func (s *Session) Results() (results []*engine.Result) {
	for _, run := range s.Runs() {
		if run.Result != nil {
			results = append(results, run.Result)
		}
	}
	return results
}

// Subject readies one of the session's results for export. The dataset is the session's, under the name that a report is to give it.
func (s *Session) Subject(r *engine.Result, dataset *engine.Dataset) report.Subject {
	s.lock.Lock()
	subject := report.Subject{Result: r, Dataset: dataset, SHA256: s.sha256, CheckData: s.CheckData}
	s.lock.Unlock()
	if subject.Others = s.Results(); s.DataPath == "-" { // it cannot be read again, but the dataset has it
		subject.CheckData = func(context.Context) error { return nil }
	}
	subject.Replicates = func(ctx context.Context) ([]boot.Replicate, error) {
		job, err := dataset.Plan(ctx, r.Bootstrap())
		if err != nil {
			return nil, err
		}
		replicates := job.Open(s.Ensemble)[0].Done(r.Replicates)
		if len(replicates) < r.Replicates {
			return nil, errors.New("the replicates are not in the session's journal; bootstrap again")
		}
		return replicates, nil
	}
	return subject
}

// ReadResults reads all of a session's results, or a graph as one.
func ReadResults(ctx context.Context, path string) ([]*engine.Result, error) {
	if !Is(path) {
		result, _, err := ReadResult(ctx, path)
		return []*engine.Result{result}, err
	}
	s, err := Read(path)
	if err != nil {
		return nil, err
	}
	return s.Results(), nil
}
