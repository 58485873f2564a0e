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
	lagged := graph.SlicesOf(nodes)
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
			if s.Has("time") && MethodOf(s).Temporal() {
				s.addLaggedPairs(options.Pairs, lagged, e)
			} else {
				options.Pairs[e.Pair()] = true
			}
		}
	}
	return options, nil
}

// addLaggedPairs adds every arc that a time series could have between two variables, and from the first to itself if the second is its past.
func (s Settings) addLaggedPairs(pairs map[[2]int]bool, lagged *graph.Slices, e graph.Edge) {
	u, v := lagged.Now[e.From], lagged.Now[e.To]
	for _, past := range lagged.Past {
		switch lagged.Now[past] {
		case u:
			pairs[graph.Edge{From: past, To: v}.Pair()] = true
		case v:
			pairs[graph.Edge{From: past, To: u}.Pair()] = true
		}
	}
	if u != v && get[bool](s, "same-time") {
		pairs[graph.Edge{From: u, To: v}.Pair()] = true
	}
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
	return variability, blindness(options, len(nodes)*(len(nodes)-1)/2, len(graphs)), err
}

// blindness warns of the one test that cannot see stability when pairs outnumber graphs.
func blindness(options measures.Options, pairs, graphs int) []string {
	if options.Draws == 0 || options.Pairs != nil && len(options.Pairs) <= graphs || pairs <= graphs {
		return nil
	}
	return []string{"with more pairs than graphs, the tests mc_distance and mc_generalised cannot see stability; go by mc_total"}
}
