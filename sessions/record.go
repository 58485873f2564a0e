package sessions

import (
	"cmp"
	"math"
	"slices"

	"edgewise/core/engine"
	"edgewise/core/measures"
)

// resultRecord is a result as the file has it.
type resultRecord struct {
	MadeBy              string                `toml:"made_by"`
	Seconds             float64               `toml:"seconds"`
	Rows                int                   `toml:"rows"`
	Nodes               []string              `toml:"nodes"`
	Replicates          int                   `toml:"replicates,omitzero"`
	Failed              int                   `toml:"failed,omitzero"`
	EdgeCount           int                   `toml:"edge_count"` // of the network that has the score
	Score               *float64              `toml:"score,omitempty"`
	Cuts                []string              `toml:"cuts,omitempty"`
	Notices             []string              `toml:"notices,omitempty"`
	Edges               edgeTable             `toml:"edges"`
	Shuffled            []int                 `toml:"shuffled,omitempty"`
	Unfinished          bool                  `toml:"unfinished,omitempty"`
	Estimates           map[string]float64    `toml:"estimates,omitempty"`
	CentralityStability map[string]float64    `toml:"centrality_stability,omitempty"`
	Variability         *measures.Variability `toml:"variability,omitempty"`
	Noise               *engine.Noise         `toml:"noise,omitempty"`
	Validation          *engine.Validation    `toml:"validation,omitempty"`
	Grid                *gridRecord           `toml:"sweep,omitempty"`
}

func recordOf(run Run) *resultRecord {
	r := run.Result
	if r == nil {
		return nil
	}
	return &resultRecord{
		MadeBy: run.madeBy, Seconds: math.Round(run.Seconds*1000) / 1000, Rows: r.Rows, Nodes: r.Nodes, Replicates: r.Replicates, Failed: r.Failed,
		EdgeCount: r.EdgeCount(), Score: r.Score, Cuts: r.Cuts, Notices: r.Notices, Variability: r.Variability,
		Estimates: r.Estimates, CentralityStability: r.CentralityStability,
		Shuffled: r.Shuffled, Unfinished: r.Unfinished, Noise: r.Noise, Validation: r.Validation, Grid: gridRecordOf(r.Grid), Edges: edgeTableOf(r.Nodes, r.Pairs),
	}
}

// restore gives a run its result, unless an edit has made that unsound.
func (record *resultRecord) restore(run *Run) error {
	r := &engine.Result{
		Spec: run.Spec, Rows: record.Rows, Nodes: slices.Compact(slices.Sorted(slices.Values(record.Nodes))), Replicates: record.Replicates,
		Failed: record.Failed, Cuts: record.Cuts, Notices: record.Notices, Variability: record.Variability,
		Estimates: record.Estimates, CentralityStability: record.CentralityStability,
		Shuffled: record.Shuffled, Unfinished: record.Unfinished, Noise: record.Noise, Validation: record.Validation,
	}
	var err error
	if r.Grid, err = record.Grid.grid(len(r.Nodes)); err != nil || len(r.Nodes) == 0 || !sound(r.Variability, len(r.Nodes)) || r.Noise != nil && len(r.Noise.Histogram) != engine.NoiseBins {
		return cmp.Or(err, errIncomplete)
	}
	if r.Pairs, err = record.Edges.pairs(r.Nodes); err != nil {
		return err
	}
	if r.EdgeCount() == record.EdgeCount {
		r.Score = record.Score
	}
	run.Result, run.madeBy, run.Seconds = r, record.MadeBy, record.Seconds
	return nil
}
