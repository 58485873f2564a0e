package formats

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/core/graph"
)

// ReadKnowledge turns an entry of a knowledge setting that names a file into the
// entries that the file holds, so that a spec depends on no file but the data.
func ReadKnowledge(ctx context.Context, setting, entry string) (entries []string, err error) {
	_, absent := os.Stat(entry)
	if absent != nil && (engine.HasArrow(entry) || !slices.Contains(append(Endings, ".txt", ".xlsx"), data.Ending(entry))) {
		return []string{entry}, nil
	}
	switch setting {
	case "tiers":
		return readTiers(ctx, entry)
	case "prior":
		_, err = readRecords(ctx, entry, []string{"from", "to", "probability", "directed"}, 3, func(cells []string) error {
			directed, err := truth(cells[3], "directed")
			entries = append(entries, Arc(cells[0], cells[1], directed)+"="+strings.Replace(cells[2], ",", ".", 1))
			return err
		})
	default:
		var edges []Edge
		_, err = readEdges(ctx, entry, func(from, to string, directed bool) error {
			if to != "" {
				edges = append(edges, Edge{From: from, To: to, Directed: directed})
			}
			return nil
		})
		entries = Arcs(edges)
	}
	return entries, err
}

// Arcs writes edges as the knowledge settings take them. Where some have a lag, the others are marked as within one time.
func Arcs(edges []Edge) (entries []string) {
	lagged := func(e Edge) bool { _, lag := graph.SplitLag(e.From); return lag > 0 }
	temporal := slices.ContainsFunc(edges, lagged)
	for _, e := range edges {
		if temporal && !lagged(e) {
			e.From += "[t]"
		}
		entries = append(entries, Arc(e.From, e.To, e.Directed))
	}
	return entries
}

// Arc writes an edge as the knowledge settings take it.
func Arc(from, to string, directed bool) string {
	if directed {
		return from + "->" + to
	}
	return from + "--" + to
}

func readTiers(ctx context.Context, path string) (entries []string, err error) {
	tiers := map[float64][]string{}
	_, err = readRecords(ctx, path, []string{"node", "tier"}, 2, func(cells []string) error {
		tier, err := strconv.ParseFloat(cells[1], 64)
		if err != nil || !(tier > -1e9 && tier < 1e9) {
			return fmt.Errorf("the tier of %s is %s, not a number", cells[0], data.Quote(cells[1]))
		}
		tiers[tier] = append(tiers[tier], strings.Clone(cells[0]))
		return nil
	})
	for _, tier := range slices.Sorted(maps.Keys(tiers)) {
		entries = append(entries, strings.Join(tiers[tier], ","))
	}
	return entries, err
}
