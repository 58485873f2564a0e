package formats

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"edgewise/core/boot"
	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/display"
)

// maxTextBytes bounds the files that are parsed whole.
const maxTextBytes = 256 << 20

// readText parses a whole text file. Errors name it.
func readText(ctx context.Context, path string, parse func([]byte) error) error {
	return readBytes(ctx, path, func(source io.Reader) io.Reader {
		decoded, _ := data.Decode(source, "") // only a label can be wrong
		return decoded
	}, parse)
}

func readBytes(ctx context.Context, path string, decode func(io.Reader) io.Reader, parse func([]byte) error) error {
	source, err := data.Open(ctx, path)
	if err != nil {
		return err
	}
	defer source.Close()
	text, err := io.ReadAll(io.LimitReader(decode(source), maxTextBytes+1))
	if len(text) > maxTextBytes {
		err = fmt.Errorf("it is over %d MB, the most that can be read", maxTextBytes>>20)
	}
	if err == nil {
		err = parse(text)
	}
	if err != nil {
		return source.Blame(err)
	}
	return nil
}

// Endings lists what a result can be written as.
var Endings = []string{".csv", ".tsv", ".json", ".dot", ".gv", ".graphml", ".dagitty", ".modelstring"}

// CheckTarget refuses a path that is one of the inputs, has none of the endings, or lies in no folder.
func CheckTarget(path string, endings []string, inputs ...string) error {
	if !slices.Contains(endings, data.Ending(path)) {
		return engine.Usagef("%s: the ending picks the format; choose from %s", path, strings.Join(endings, ", "))
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("%s: there is no folder %s", path, filepath.Dir(path))
	}
	target, err := os.Stat(path)
	for _, input := range inputs {
		if source, other := os.Stat(input); err == nil && other == nil && os.SameFile(target, source) {
			return fmt.Errorf("%s is an input, and will not be overwritten", path)
		}
	}
	return nil
}

// WriteFile replaces a file in one step, so that a crash or a full disk leaves the old one whole. It zips for a ".gz".
func WriteFile(path string, write func(io.Writer) error) error {
	var buffer bytes.Buffer
	if !strings.EqualFold(filepath.Ext(path), ".gz") {
		if err := write(&buffer); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	} else {
		zipped := gzip.NewWriter(&buffer)
		if err := cmp.Or(write(zipped), zipped.Close()); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	target := path
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		target = linked
	}
	err := maybe.WriteFile(target, buffer.Bytes(), 0o666)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err // and not the temporary file's name
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// WriteResult writes a result in the format that the path's ending names.
func WriteResult(path string, r *engine.Result) error {
	if format, known := graphFormats[data.Ending(path)]; known {
		return WriteFile(path, func(w io.Writer) error { return format.write(w, r) })
	} else if r.Grid != nil {
		return WriteTable(path, cellTable(r))
	}
	return WriteEdges(path, r)
}

// WriteEdges writes every pair as a table.
func WriteEdges(path string, r *engine.Result) error {
	return WriteTable(path, EdgeTable(variables(r), resultEdges(r)))
}

// graphFormats holds those that are not tables.
var graphFormats = map[string]struct {
	parse func([]byte, edgeVisitor) error
	write func(io.Writer, *engine.Result) error
}{
	".json": {parseJSON, func(w io.Writer, r *engine.Result) error { return WriteJSON(w, ResultObject(r)) }},
	".dot":  {parseDOT, writeDOT}, ".gv": {parseDOT, writeDOT}, ".graphml": {parseGraphML, writeGraphML},
	".dagitty": {parseDagitty, writeDagitty}, ".modelstring": {parseModelString, writeModelString},
}

// cellTable has a row for each cell of a sweep, with a column for each parameter that varies.
func cellTable(r *engine.Result) [][]string {
	axes, _ := r.Spec.Settings.Axes() // without them, the figures still stand
	metrics, rows := display.Metrics(r.Grid), make([][]string, 1+len(r.Grid.Cells))
	column := func(name string, text func(i int, c engine.Cell) string) {
		rows[0] = append(rows[0], name)
		for i, c := range r.Grid.Cells {
			rows[1+i] = append(rows[1+i], text(i, c))
		}
	}
	for _, axis := range axes {
		column(axis.Name, func(_ int, c engine.Cell) string { return engine.Format(c.Settings[axis.Name]) })
	}
	for _, m := range metrics {
		column(m.Name, func(_ int, c engine.Cell) string { return strings.TrimSuffix(data.FormatNumber(m.Of(c)), "NaN") })
	}
	column("recommended", func(i int, _ engine.Cell) string { return strconv.FormatBool(i == r.Grid.Recommended) })
	return rows
}

// EdgeTable lays out edges, after a row for each node that has none.
func EdgeTable(nodes []string, edges []Edge) [][]string {
	header, joined := []string{"from", "to", "directed"}, map[string]bool{}
	var rows [][]string
	for _, e := range edges {
		joined[e.From], joined[e.To] = true, true
		row := []string{e.From, e.To, strconv.FormatBool(e.Directed)}
		header = header[:3]
		number := func(name string, value *float64) {
			if value != nil {
				header, row = append(header, name), append(row, data.FormatNumber(*value))
			}
		}
		if e.Lag != nil {
			number("lag", new(float64(*e.Lag)))
		}
		number("strength", e.Strength)
		if number("direction", e.Direction); e.Significant != nil {
			header, row = append(header, "significant"), append(row, strconv.FormatBool(*e.Significant))
		}
		number("strength_se", e.Error)
		if number("weight", e.Weight); e.Interval != nil {
			number("weight_low", &e.Interval[0])
			number("weight_high", &e.Interval[1])
		}
		number("p", e.P)
		number("q", e.Q)
		number("local_fdr", e.LocalFDR)
		rows = append(rows, row)
	}
	table := [][]string{header}
	for _, name := range nodes {
		if !joined[name] {
			table = append(table, append([]string{name}, make([]string, len(header)-1)...))
		}
	}
	return append(table, rows...)
}

// WriteTable writes rows as CSV, or as TSV for that ending. Text that a spreadsheet would run stays text.
func WriteTable(path string, rows [][]string) error {
	return WriteFile(path, func(w io.Writer) error { return writeRows(w, data.Ending(path), rows) })
}

func writeRows(w io.Writer, ending string, rows [][]string) error {
	writer := csv.NewWriter(w)
	if ending == ".tsv" {
		writer.Comma = '\t'
	}
	var safe []string
	for _, row := range rows {
		safe = safe[:0]
		for _, cell := range row {
			safe = append(safe, data.Defuse(cell))
		}
		if err := writer.Write(safe); err != nil {
			return err
		}
	}
	writer.Flush()
	return writer.Error()
}

// WriteEnsemble writes replicates as ReadEnsemble reads them, without those that failed.
func WriteEnsemble(path string, nodes []string, replicates []boot.Replicate) error {
	rows := [][]string{{"replicate", "from", "to", "directed"}}
	for _, r := range replicates {
		if r.Failure != "" {
			continue
		}
		for _, row := range EdgeTable(nodes, Edges(nodes, r.Edges))[1:] {
			rows = append(rows, append([]string{strconv.Itoa(r.Index + 1)}, row...))
		}
	}
	return WriteTable(path, rows)
}
