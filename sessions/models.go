package sessions

import (
	"context"
	"fmt"

	"edgewise/core/engine"
	"edgewise/core/infer"
	"edgewise/formats"
)

// Query is the session's question, with the settings of the estimator.
func (s *Session) Query() engine.Settings {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.query
}

// SetQuery replaces the session's question.
func (s *Session) SetQuery(query engine.Settings) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.query = query
}

// Model reads the session's model file, or fits the network of its latest result to its data.
func (s *Session) Model(ctx context.Context, estimator engine.Settings, workers int) (*engine.Fitted, error) {
	if formats.IsModel(s.DataPath) {
		m, err := formats.ReadModel(ctx, s.DataPath)
		return &engine.Fitted{Model: m}, err
	}
	if s.Latest() == nil {
		return nil, fmt.Errorf("%s has no result yet; `edgewise run` computes it", s.Path())
	}
	if err := s.CheckData(ctx); err != nil {
		return nil, err
	}
	return s.Dataset().FitResult(ctx, s.Latest(), estimator, workers)
}

// Network readies the session's model for questions, with the notices of its fitting.
func (s *Session) Network(ctx context.Context, estimator engine.Settings, workers int) (*infer.Network, []string, error) {
	fitted, err := s.Model(ctx, estimator, workers)
	if err != nil {
		return nil, nil, err
	}
	n, err := infer.Compile(ctx, fitted.Model)
	return n, fitted.Notices, err
}

// OfModel reads a session only to look at it, or starts one on a model file.
func OfModel(path string) (*Session, error) {
	if Is(path) {
		return Read(path)
	}
	if !formats.IsModel(path) {
		_, err := formats.ReadModel(context.Background(), path)
		return nil, err
	}
	return New(path), nil
}
