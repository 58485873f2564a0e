package formats

import (
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"edgewise/core/boot"
	"edgewise/core/infer"
	"edgewise/core/model"
	"edgewise/core/parallel"
	"edgewise/core/stats"
)

// stretch is columns side by side that are written at one go: a continuous one, or a few discrete ones.
type stretch struct {
	nodes []int
	texts []string // by their configuration, with the mark that follows; for a number, only that mark
}

func stretchesOf(m *model.Model, ending string) (stretches []stretch) {
	const mostTexts = 1024
	for v, n := range m.Nodes {
		if last := len(stretches) - 1; last < 0 || !n.Discrete() || !m.Nodes[v-1].Discrete() || len(stretches[last].texts)*len(n.Levels) > mostTexts {
			stretches = append(stretches, stretch{texts: []string{""}})
		}
		s := &stretches[len(stretches)-1]
		fields := map[bool][]string{true: slices.Clone(n.Levels), false: {""}}[n.Discrete()]
		for i, level := range fields {
			var line strings.Builder
			_ = writeRows(&line, ending, [][]string{{level, ""}}) // a builder cannot fail
			if fields[i] = line.String()[:line.Len()-1]; v == len(m.Nodes)-1 {
				fields[i] = line.String()[:line.Len()-2] + "\n"
			}
		}
		var longer []string
		for _, start := range s.texts {
			for _, field := range fields {
				longer = append(longer, start+field)
			}
		}
		s.nodes, s.texts = append(s.nodes, v), longer
	}
	return stretches
}

// batch is one worker's rows.
type batch struct {
	table  *stats.Data
	places [][]uint32 // by stretch
	text   []byte
}

func (b *batch) write(m *model.Model, stretches []stretch, rows int) {
	for i, s := range stretches {
		if m.Nodes[s.nodes[0]].Discrete() {
			b.places[i] = infer.Places(b.places[i], b.table, s.nodes)
		}
	}
	text := b.text[:0]
	for row := range rows {
		for i, places := range b.places {
			if s := &stretches[i]; places != nil {
				text = append(text, s.texts[places[row]]...)
			} else {
				text = append(strconv.AppendFloat(text, m.Nodes[s.nodes[0]].InUnits(b.table.Values[s.nodes[0]][row]), 'g', -1, 64), s.texts[0]...)
			}
		}
	}
	b.text = text
}

// WriteSample draws rows from a model, a batch at a time, and writes them with the separator that an ending names.
func WriteSample(ctx context.Context, w io.Writer, ending string, n *infer.Network, q infer.Question, rows, workers int) error {
	const batchCells = 1 << 16
	if err := writeRows(w, ending, [][]string{n.Names()}); err != nil {
		return err
	}
	size, stretches := max(256, min(4096, batchCells/len(n.Nodes)&^7)), stretchesOf(n.Model, ending)
	batches := parallel.NewLocal(workers, func() *batch { return &batch{table: n.NewTable(size), places: make([][]uint32, len(stretches))} })
	for first := 0; first*size < rows; first += workers {
		count := min(workers, (rows-first*size+size-1)/size)
		if err := parallel.For(ctx, workers, count, func(_, i int) {
			n.Draw(batches[i]().table, q.Do, boot.Stream(q.Seed, "sample", first+i))
			batches[i]().write(n.Model, stretches, min(size, rows-(first+i)*size))
		}); err != nil {
			return err
		}
		for _, b := range batches[:count] {
			if _, err := w.Write(b().text); err != nil {
				return err
			}
		}
	}
	return nil
}
