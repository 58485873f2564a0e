package sessions

import (
	"context"
	"fmt"
	"strings"

	"edgewise/core/engine"
	"edgewise/core/graph"
	"edgewise/formats"
)

func latestOf(path string) (*engine.Result, error) {
	s, err := Read(path)
	if err != nil {
		return nil, err
	}
	if s.Latest() == nil {
		return nil, fmt.Errorf("%s has no result yet; `edgewise run` computes it", path)
	}
	return s.Latest(), nil
}

// ReadGraph reads a graph file, or the network of a session's latest result.
func ReadGraph(ctx context.Context, path string) (g graph.Named, notices []string, err error) {
	if !Is(path) {
		return formats.ReadGraph(ctx, path)
	}
	result, err := latestOf(path)
	if err != nil {
		return g, nil, err
	}
	return result.Network(), nil, nil
}

// ReadReference reads a graph to set another against. Against a time series' network, one that has no lags counts as of lag 1.
func ReadReference(ctx context.Context, path string, other graph.Named) (graph.Named, []string, error) {
	g, notices, err := ReadGraph(ctx, path)
	if Is(path) || graph.SlicesOf(other.Nodes).Past == nil || graph.SlicesOf(g.Nodes).Past != nil {
		return g, notices, err
	}
	return formats.ReadOneStep(ctx, path)
}

// ReadResult reads a session's latest result, or a graph as the result of learning it.
func ReadResult(ctx context.Context, path string) (*engine.Result, []string, error) {
	if Is(path) {
		result, err := latestOf(path)
		return result, nil, err
	}
	g, notices, err := formats.ReadGraph(ctx, path)
	return engine.ResultOf(g), notices, err
}

// IsUndirected reports whether a path names a session whose latest result is a Markov network or a Gaussian graphical model.
func IsUndirected(path string) bool {
	if !Is(path) {
		return false
	}
	result, err := latestOf(path)
	return err == nil && result.Undirected()
}

// ReadEntries replaces the entries of a list setting that name files by what
// those hold: arcs, tiers, or the cut points of a session's latest result.
func ReadEntries(ctx context.Context, param *engine.Param, entries []string) (all []string, err error) {
	for _, entry := range entries {
		read := []string{entry}
		switch {
		case param.Name == "reference" && Is(entry):
			read, err = readNetwork(entry)
		case param.Group == engine.Knowing || param.Name == "reference":
			read, err = formats.ReadKnowledge(ctx, param.Name, entry)
		case param.Name == "cuts" && Is(entry) && !strings.Contains(entry, "="):
			read, err = readCuts(entry)
		}
		if err != nil {
			return nil, fmt.Errorf("--%s: %w", param.Name, err)
		}
		all = append(all, read...)
	}
	return all, nil
}

func readNetwork(path string) (entries []string, err error) {
	result, err := latestOf(path)
	if err != nil {
		return nil, err
	}
	return formats.Arcs(formats.Edges(result.Nodes, result.Network().Edges)), nil
}

func readCuts(path string) ([]string, error) {
	result, err := latestOf(path)
	if err != nil {
		return nil, err
	}
	if result.Cuts == nil {
		return nil, fmt.Errorf("the latest result of %s has no binned column", path)
	}
	return result.Cuts, nil
}
