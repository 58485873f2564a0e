package sessions

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/BurntSushi/toml"

	"edgewise/core/boot"
	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/core/graph"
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
	Edges               edgeRecords           `toml:"edges"`
	Shuffled            []int                 `toml:"shuffled,omitempty"`
	Unfinished          bool                  `toml:"unfinished,omitempty"`
	Estimates           map[string]float64    `toml:"estimates,omitempty"`
	CentralityStability map[string]float64    `toml:"centrality_stability,omitempty"`
	Variability         *measures.Variability `toml:"variability,omitempty"`
	Noise               *engine.Noise         `toml:"noise,omitempty"`
	Validation          *engine.Validation    `toml:"validation,omitempty"`
	Grid                *gridRecord           `toml:"sweep,omitempty"`
}

type edgeRecord struct {
	From      string   `toml:"from"`
	To        string   `toml:"to"`
	Directed  bool     `toml:"directed"`
	Strength  *float64 `toml:"strength"` // absent for 1, as is Direction
	Direction *float64 `toml:"direction"`
	Assumed   bool     `toml:"assumed"`
	Cycle     string   `toml:"cycle"`
	Weight    float64  `toml:"weight"`
	Low       float64  `toml:"low"`
	High      float64  `toml:"high"`
	P         float64  `toml:"p"`
	Q         float64  `toml:"q"`
	LocalFDR  float64  `toml:"local_fdr"`
}

type edgeRecords []edgeRecord

// MarshalTOML writes a line for each edge, where the encoder would write a table.
func (edges edgeRecords) MarshalTOML() ([]byte, error) {
	quoted := map[string][]byte{}
	quote := func(name string) []byte {
		if quoted[name] == nil {
			quoted[name], _ = toml.Marshal(name) // any string can be written
		}
		return quoted[name]
	}
	text := bytes.NewBufferString("[\n")
	for _, e := range edges {
		fmt.Fprintf(text, "  { from = %s, to = %s, directed = %t", quote(e.From), quote(e.To), e.Directed)
		if e.Strength != nil {
			fmt.Fprintf(text, ", strength = %s, direction = %s", data.FormatNumber(*e.Strength), data.FormatNumber(*e.Direction))
		}
		for i, figure := range []float64{e.Weight, e.Low, e.High, e.P, e.Q, e.LocalFDR} {
			if figure != 0 {
				fmt.Fprintf(text, ", %s = %s", []string{"weight", "low", "high", "p", "q", "local_fdr"}[i], data.FormatNumber(figure))
			}
		}
		if e.Assumed {
			text.WriteString(", assumed = true")
		}
		if e.Cycle != "" {
			fmt.Fprintf(text, ", cycle = %s", quote(e.Cycle))
		}
		text.WriteString(" },\n")
	}
	return append(text.Bytes(), ']'), nil
}

func recordOf(run Run) *resultRecord {
	r := run.Result
	if r == nil {
		return nil
	}
	record := &resultRecord{
		MadeBy: run.madeBy, Seconds: math.Round(run.Seconds*1000) / 1000, Rows: r.Rows, Nodes: r.Nodes, Replicates: r.Replicates, Failed: r.Failed,
		EdgeCount: r.EdgeCount(), Score: r.Score, Cuts: r.Cuts, Notices: r.Notices, Variability: r.Variability,
		Estimates: r.Estimates, CentralityStability: r.CentralityStability,
		Shuffled: r.Shuffled, Unfinished: r.Unfinished, Noise: r.Noise, Validation: r.Validation, Grid: gridRecordOf(r.Grid),
	}
	for _, p := range r.Pairs {
		e := edgeRecord{From: r.Nodes[p.From], To: r.Nodes[p.To], Directed: p.Directed, Assumed: p.Assumed, Cycle: p.Cycle}
		e.Weight, e.Low, e.High, e.P, e.Q, e.LocalFDR = p.Weight, p.Low, p.High, p.P, p.Q, p.LocalFDR
		if r.Weighted() || p.Strength != 1 || p.Direction != 1 {
			e.Strength, e.Direction = &p.Strength, &p.Direction
		}
		record.Edges = append(record.Edges, e)
	}
	return record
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
	share := func(x *float64) float64 {
		if x == nil {
			return 1
		}
		return *x
	}
	var arcs []graph.Edge
	seen := map[[2]int]bool{}
	for _, e := range record.Edges {
		from, knownFrom := slices.BinarySearch(r.Nodes, e.From)
		to, knownTo := slices.BinarySearch(r.Nodes, e.To)
		p := boot.Pair{Edge: graph.Edge{From: from, To: to, Directed: e.Directed}, Strength: share(e.Strength), Direction: share(e.Direction), Assumed: e.Assumed, Cycle: e.Cycle}
		p.Figures, p.Low, p.High = graph.Figures{Weight: e.Weight, P: e.P, Q: e.Q, LocalFDR: e.LocalFDR}, e.Low, e.High
		shares := math.Abs(e.Weight+e.Low+e.High+e.P+e.Q+e.LocalFDR) < 1e300 && min(p.Strength, p.Direction) >= 0 && max(p.Strength, p.Direction) <= 1
		if !knownFrom || !knownTo || from == to || seen[p.Pair()] || !shares || !slices.Contains([]string{"", boot.Turned, boot.Dropped}, e.Cycle) {
			return fmt.Errorf("the edge from %s to %s is unsound; delete the result to have it computed again", data.Quote(e.From), data.Quote(e.To))
		}
		if seen[p.Pair()], r.Pairs = true, append(r.Pairs, p); p.Directed && p.Cycle == "" {
			arcs = append(arcs, p.Edge)
		}
	}
	if err := (graph.Named{Nodes: r.Nodes, Edges: arcs}).CheckAcyclic(); err != nil {
		return err
	}
	if r.EdgeCount() == record.EdgeCount {
		r.Score = record.Score
	}
	run.Result, run.madeBy, run.Seconds = r, record.MadeBy, record.Seconds
	return nil
}
