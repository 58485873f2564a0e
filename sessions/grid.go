package sessions

import (
	"errors"
	"slices"

	"edgewise/core/engine"
	"edgewise/core/measures"
)

// gridRecord is a sweep's grid as the file has it. Pairs are positions in the result's nodes.
type gridRecord struct {
	Recommended int          `toml:"recommended"`
	Reason      string       `toml:"reason"`
	Traced      [][2]int     `toml:"traced"`
	Cells       []cellRecord `toml:"cell"`
}

type cellRecord struct {
	Replicates   int                   `toml:"replicates"`
	Failed       int                   `toml:"failed,omitzero"`
	EdgeCount    int                   `toml:"edge_count"`
	Heldout      float64               `toml:"heldout"`
	HeldoutError float64               `toml:"heldout_se"`
	Seconds      float64               `toml:"seconds"`
	SHD          *int                  `toml:"shd,omitempty"`
	Strengths    []float64             `toml:"strengths"`
	Settings     map[string]any        `toml:"settings"`
	Variability  *measures.Variability `toml:"variability,omitempty"`
}

func gridRecordOf(g *engine.Grid) *gridRecord {
	if g == nil {
		return nil
	}
	record := &gridRecord{Recommended: g.Recommended, Reason: g.Reason, Traced: g.Traced}
	for _, c := range g.Cells {
		record.Cells = append(record.Cells, cellRecord{c.Replicates, c.Failed, c.EdgeCount, c.Heldout, c.HeldoutError, c.Seconds, c.SHD, c.Strengths, c.Settings, c.Variability})
	}
	return record
}

var errIncomplete = errors.New("its result is incomplete; delete the result to have it computed again")

func (record *gridRecord) grid(nodes int) (*engine.Grid, error) {
	if record == nil {
		return nil, nil
	}
	g := &engine.Grid{Recommended: record.Recommended, Reason: record.Reason, Traced: record.Traced}
	if g.Recommended < 0 || g.Recommended >= len(record.Cells) || !within(nodes, g.Traced...) {
		return nil, errIncomplete
	}
	for _, c := range record.Cells {
		settings, err := readSettings(c.Settings)
		if err != nil {
			return nil, err
		}
		if len(c.Strengths) != len(g.Traced) || !sound(c.Variability, nodes) {
			return nil, errIncomplete
		}
		g.Cells = append(g.Cells, engine.Cell{
			Settings: settings, Replicates: c.Replicates, Failed: c.Failed, EdgeCount: c.EdgeCount, Variability: c.Variability,
			Heldout: c.Heldout, HeldoutError: c.HeldoutError, Seconds: c.Seconds, SHD: c.SHD, Strengths: c.Strengths,
		})
	}
	return g, nil
}

func within(nodes int, pairs ...[2]int) bool {
	return !slices.ContainsFunc(pairs, func(pair [2]int) bool { return min(pair[0], pair[1]) < 0 || max(pair[0], pair[1]) >= nodes })
}

func sound(v *measures.Variability, nodes int) bool {
	return v == nil || (v.Arcs == nil || v.Arcs.Uniform != nil) && !slices.ContainsFunc(v.Links, func(l measures.Link) bool { return !within(nodes, l.First, l.Second) })
}
