package formats

import (
	"bytes"
	"context"
	"io"
	"strconv"

	"edgewise/core/boot"
	"edgewise/core/infer"
	"edgewise/core/parallel"
	"edgewise/core/stats"
)

// WriteSample draws rows from a model, a batch at a time, and writes them with the separator that an ending names.
func WriteSample(ctx context.Context, w io.Writer, ending string, n *infer.Network, q infer.Question, rows, workers int) error {
	const batchCells = 1 << 18
	field := func(text string, last bool) []byte {
		var line bytes.Buffer
		_ = writeRows(&line, ending, [][]string{{text, ""}}) // a buffer cannot fail
		if cell := line.Bytes(); last {
			return append(cell[:len(cell)-2], '\n')
		}
		return line.Bytes()[:line.Len()-1]
	}
	// Each level is ready with the mark that follows it. A number has only the mark.
	fields := make([][][]byte, len(n.Nodes))
	for v, node := range n.Nodes {
		for _, level := range append(node.Levels[:len(node.Levels):len(node.Levels)], "") {
			fields[v] = append(fields[v], field(level, v == len(n.Nodes)-1))
		}
	}
	if err := writeRows(w, ending, [][]string{n.Names()}); err != nil {
		return err
	}
	size, texts := max(256, min(4096, batchCells/len(n.Nodes)&^7)), make([][]byte, workers)
	tables := parallel.NewLocal(workers, func() *stats.Data { return n.NewTable(size) })
	for first := 0; first*size < rows; first += workers {
		count := min(workers, (rows-first*size+size-1)/size)
		if err := parallel.For(ctx, workers, count, func(_, i int) {
			d, text := tables[i](), texts[i][:0]
			n.Draw(d, q.Do, boot.Stream(q.Seed, "sample", first+i))
			for row := range min(size, rows-(first+i)*size) {
				for v, codes := range d.Codes {
					if codes != nil {
						text = append(text, fields[v][codes[row]]...)
					} else {
						text = append(strconv.AppendFloat(text, n.Nodes[v].InUnits(d.Values[v][row]), 'g', -1, 64), fields[v][0]...)
					}
				}
			}
			texts[i] = text
		}); err != nil {
			return err
		}
		for _, text := range texts[:count] {
			if _, err := w.Write(text); err != nil {
				return err
			}
		}
	}
	return nil
}
