package sessions

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"edgewise/core/boot"
	"edgewise/core/data"
	"edgewise/core/graph"
)

// edgeTable is a result's pairs as CSV within one TOML text. As TOML tables, the
// hundreds of thousands that a large bootstrap meets would take many seconds to read.
type edgeTable string

// edgeColumns may end early, in the header and in a row. An empty number is 0.
var edgeColumns = []string{"from", "to", "directed", "strength", "direction", "weight", "low", "high", "p", "q", "local_fdr", "remark"}

func figuresOf(p *boot.Pair) [8]*float64 {
	return [...]*float64{&p.Strength, &p.Direction, &p.Weight, &p.Low, &p.High, &p.P, &p.Q, &p.LocalFDR}
}

func edgeTableOf(nodes []string, pairs []boot.Pair) edgeTable {
	var rows bytes.Buffer
	writer, widest := csv.NewWriter(&rows), 0
	var cells []string
	for _, p := range pairs {
		cells = append(cells[:0], nodes[p.From], nodes[p.To], strconv.FormatBool(p.Directed))
		for _, figure := range figuresOf(&p) {
			if cells = append(cells, ""); *figure != 0 {
				cells[len(cells)-1] = data.FormatNumber(*figure)
			}
		}
		for cells = append(cells, strings.TrimSpace(p.Cycle+map[bool]string{true: " assumed"}[p.Assumed])); cells[len(cells)-1] == ""; {
			cells = cells[:len(cells)-1]
		}
		widest, _ = max(widest, len(cells)), writer.Write(cells) // a buffer cannot fail
	}
	writer.Flush()
	return edgeTable(strings.Join(edgeColumns[:max(widest, 3)], ",") + "\n" + rows.String())
}

// MarshalTOML keeps the lines apart, where the encoder would write one.
func (t edgeTable) MarshalTOML() ([]byte, error) {
	quoted, err := toml.Marshal(string(t))
	return []byte(`""` + strings.NewReplacer(`\\`, `\\`, `\n`, "\n").Replace(`"\n`+string(quoted[1:])) + `""`), err
}

// pairs refuses what an edit has made unsound.
func (t edgeTable) pairs(nodes []string) (pairs []boot.Pair, err error) {
	reader := csv.NewReader(strings.NewReader(string(t)))
	reader.FieldsPerRecord, reader.ReuseRecord = -1, true
	if header, err := reader.Read(); err != nil || !slices.Equal(header, edgeColumns[:min(len(header), len(edgeColumns))]) {
		return nil, errIncomplete
	}
	var arcs []graph.Edge
	seen := make(map[[2]int]bool, len(t)/32)
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return pairs, graph.Named{Nodes: nodes, Edges: arcs}.CheckAcyclic()
		} else if err != nil || len(cells) < 3 || len(cells) > len(edgeColumns) {
			return nil, errIncomplete
		}
		p, sound := parsePair(nodes, cells)
		if !sound || seen[p.Pair()] {
			return nil, fmt.Errorf("the edge from %s to %s is unsound; delete the result to have it computed again", data.Quote(cells[0]), data.Quote(cells[1]))
		}
		if seen[p.Pair()], pairs = true, append(pairs, p); p.Directed && p.Cycle == "" {
			arcs = append(arcs, p.Edge)
		}
	}
}

func parsePair(nodes, cells []string) (p boot.Pair, sound bool) {
	from, knownFrom := slices.BinarySearch(nodes, cells[0])
	to, knownTo := slices.BinarySearch(nodes, cells[1])
	directed, err := strconv.ParseBool(cells[2])
	p.Edge, sound = graph.Edge{From: from, To: to, Directed: directed}, knownFrom && knownTo && from != to && err == nil
	for i, figure := range figuresOf(&p) {
		if 3+i < len(cells) && cells[3+i] != "" {
			*figure, err = strconv.ParseFloat(cells[3+i], 64)
			sound = sound && err == nil && math.Abs(*figure) < 1e300
		}
	}
	if len(cells) == len(edgeColumns) {
		p.Cycle, p.Assumed = strings.CutSuffix(cells[len(cells)-1], "assumed")
		p.Cycle = strings.TrimSpace(p.Cycle)
	}
	return p, sound && min(p.Strength, p.Direction) >= 0 && max(p.Strength, p.Direction) <= 1 && slices.Contains([]string{"", boot.Turned, boot.Dropped}, p.Cycle)
}
