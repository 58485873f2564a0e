package engine

import (
	"context"

	"edgewise/core/data"
	"edgewise/core/graph"
	"edgewise/core/measures"
)

// measuring reads the settings of the measures, for graphs on some nodes.
func (s Settings) measuring(nodes []string) (measures.Options, error) {
	options := measures.Options{Draws: s.Int("draws"), Sampler: s.Text("sampler"), Seed: uint64(valueOf[int](s, "seed"))}
	reader := &beliefReader{names: nodes, find: func(name string) (int, error) { return data.Find(nodes, name, "node") }}
	for _, entry := range s.List("at") {
		text := entry
		if _, err := reader.find(entry); err == nil || !HasArrow(entry) {
			text += "--*"
		}
		edges, err := reader.edges(text)
		if err != nil {
			return options, Usagef("--at %s: %w", data.Quote(entry), err)
		}
		if options.Pairs == nil {
			options.Pairs = map[[2]int]bool{}
		}
		for _, e := range edges {
			options.Pairs[e.Pair()] = true
		}
	}
	return options, nil
}

// MeasureGraphs measures graphs that were learned elsewhere, as they are.
func MeasureGraphs(ctx context.Context, nodes []string, graphs [][]graph.Edge, s Settings, workers int) (*measures.Variability, []string, error) {
	if err := (Spec{Measure, s}).Check(); err != nil {
		return nil, nil, err
	}
	options, err := s.measuring(nodes)
	if err != nil {
		return nil, nil, err
	}
	options.Workers = workers
	variability, err := measures.Measure(ctx, len(nodes), graphs, options)
	return variability, blindness(options, len(nodes), len(graphs)), err
}

// blindness warns of the one test that cannot see stability when pairs outnumber graphs.
func blindness(options measures.Options, nodes, graphs int) []string {
	if options.Draws == 0 || options.Pairs != nil && len(options.Pairs) <= graphs || nodes*(nodes-1)/2 <= graphs {
		return nil
	}
	return []string{"with more pairs than graphs, the tests mc_distance and mc_generalised cannot see stability; go by mc_total"}
}
