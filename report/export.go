// Package report writes a result for publication: figures, tables, graphs and one self-contained page.
package report

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"edgewise/core/boot"
	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/formats"
)

var figureEndings = []string{".svg", ".pdf", ".png"}

// Endings lists what a result can be written as.
var Endings = slices.Concat(formats.Endings, figureEndings, []string{".html"})

// Subject is a result with what surrounds it. All but the result may be missing.
type Subject struct {
	*engine.Result
	Dataset    *engine.Dataset
	SHA256     string
	CheckData  func(context.Context) error                     // that they are those of the result
	Replicates func(context.Context) ([]boot.Replicate, error) // of a bootstrap
	Sharing    []*engine.Result                                // the results whose figures have the same layout
	Others     []*engine.Result                                // the session's
}

// lastWord is the end of a file's name before its ending, which can say what of a result it is for.
func lastWord(path string) string {
	name := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".gz"), data.Ending(path))
	return name[strings.LastIndexFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })+1:]
}

// Write writes what the path's last word and its ending name.
func (s Subject) Write(ctx context.Context, path string) error {
	ending, word := data.Ending(path), lastWord(path)
	table := ending == ".csv" || ending == ".tsv"
	var err error
	switch {
	case word == "sweep" && s.Grid == nil && (table || slices.Contains(figureEndings, ending)):
		err = errors.New("the name asks for a sweep, and this result is not one")
	case ending == ".html":
		return formats.WriteFile(path, func(w io.Writer) error { return s.WritePage(ctx, w) })
	case slices.Contains(figureEndings, ending):
		var f figure
		if f, err = s.figure(word); err == nil {
			return formats.WriteFile(path, func(w io.Writer) error { return f.write(w, ending) })
		}
	case table && word == "ensemble":
		return s.WriteEnsemble(ctx, path)
	case table && (word == "nodes" || word == "centrality"):
		return formats.WriteTable(path, formats.NodeTable(s.Result))
	case table && word == "adjacency":
		return formats.WriteAdjacency(path, s.Result)
	case table && word == "edges":
		return formats.WriteEdges(path, s.Result)
	default:
		return formats.WriteResult(path, s.Result)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// WriteEnsemble writes each replicate's graph.
func (s Subject) WriteEnsemble(ctx context.Context, path string) error {
	if s.Replicates == nil || !s.Spec.Resamples() {
		return fmt.Errorf("%s: only a bootstrap has an ensemble", path)
	}
	replicates, err := s.Replicates(ctx)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return formats.WriteEnsemble(path, s.Nodes, replicates)
}

func (s Subject) figure(word string) (f figure, err error) {
	switch {
	case word == "strengths":
		return strengthsFigure(s.Result)
	case word == "weights":
		return weightsFigure(s.Result)
	case word == "centrality":
		return centralityFigure(s.Result)
	case s.Grid != nil && word != "network":
		return sweepFigure(s.Result)
	}
	return networkFigure(s.Result, s.Sharing)
}
