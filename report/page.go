package report

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/core/prepare"
	"edgewise/core/stats"
	"edgewise/display"
	"edgewise/formats"
)

//go:embed page.html
var pageText string

// mostRows bounds each of the page's tables.
const mostRows = 1000

// section has any of these parts, in this order.
type section struct {
	Title      string
	Paragraphs []string
	List       []string
	Code       string
	Image      template.URL
	Tables     []table
}

type table struct {
	Header []string
	Rows   [][]string
	More   int
}

func tableOf(rows [][]string) table {
	shown := min(len(rows), mostRows+1)
	return table{rows[0], rows[1:shown], len(rows) - shown}
}

// illustrate adds a figure, as an image so that nothing in it can act on the page, or says why there is none.
func (s *section) illustrate(f figure, err error) {
	var svg bytes.Buffer
	if err == nil {
		err = f.write(&svg, ".svg")
	}
	if err != nil {
		s.Paragraphs = append(s.Paragraphs, "There is no figure: "+err.Error()+".")
		return
	}
	s.Image = template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg.Bytes()))
}

// prepared reads the data again, if they are still those of the result.
func (s Subject) prepared(ctx context.Context) (*prepare.Prepared, error) {
	if err := s.CheckData(ctx); err != nil {
		return nil, err
	}
	return s.Dataset.Prepare(ctx, s.Learning().Settings)
}

// WritePage writes the report. It holds no row of the data.
func (s Subject) WritePage(ctx context.Context, w io.Writer) error {
	if s.Dataset == nil {
		return errors.New("a report needs a run, and not a graph alone")
	}
	r, file, notices := s.Result, filepath.Base(s.Dataset.Path), s.AllNotices()
	p, err := s.prepared(ctx)
	if err != nil {
		notices = append(notices, "the data could not be summarised, as the file is missing or has changed")
	}
	network := section{Title: "Network", Paragraphs: []string{display.Outcome(r)}}
	network.illustrate(networkFigure(r, s.Sharing))
	sections := []section{
		network,
		{Title: "Methods", Paragraphs: []string{methods(r, p, file), "This command repeats the run, in the folder of the data, whose SHA-256 is " + s.SHA256 + ":"}, Code: display.Command(file, r.Spec.With("test-data", map[bool]any{true: filepath.Base(r.Spec.Settings.Text("test-data"))}[r.Spec.Settings.Has("test-data")]))},
	}
	if len(notices) > 0 {
		sections = append(sections, section{Title: "Notices", List: notices})
	}
	sections = append(append(sections, s.evidence()...), section{Title: "Edges", Tables: []table{tableOf(edgeRows(r))}}, section{Title: "Nodes", Tables: []table{tableOf(rounded(formats.NodeTable(r)))}})
	if p != nil {
		sections = append(sections, section{Title: "Data", Tables: []table{tableOf(columnRows(p))}})
	}
	if runs := [][]string{{"settings", "result"}}; len(s.Others) > 1 {
		for _, other := range s.Others {
			runs = append(runs, []string{display.Settings(other.Spec), display.Outcome(other)})
		}
		sections = append(sections, section{Title: "All the session's runs", Tables: []table{tableOf(runs)}})
	}
	page := template.Must(template.New("").Funcs(template.FuncMap{"clean": display.Clean}).Parse(pageText))
	return cmp.Or(ctx.Err(), page.Execute(w, map[string]any{"File": file, "Summary": display.Size(r) + " · " + display.Settings(r.Spec), "Sections": sections}))
}

// evidence is the sections on how far to trust the network.
func (s Subject) evidence() (sections []section) {
	r := s.Result
	if r.Grid != nil {
		sweep := section{Title: "Sweep", Paragraphs: []string{r.Grid.Reason}, Tables: []table{tableOf(display.Cells(r))}}
		sweep.illustrate(sweepFigure(r))
		sections = append(sections, sweep)
	}
	if r.Weighted() {
		strengths := section{Title: "Strengths and variability", Paragraphs: display.Noise(r)}
		if strengths.illustrate(strengthsFigure(r)); r.Variability != nil {
			v := r.Variability
			strengths.Paragraphs = append([]string{display.Verdict(r.Pairs, v) + " " + display.Entropy(v)}, strengths.Paragraphs...)
			strengths.List, strengths.Tables = display.Whereabouts(r.Nodes, r.Pairs, v), []table{tableOf(display.Measures(v)), tableOf(display.Tests(v, false))}
		}
		sections = append(sections, strengths)
	}
	if f, err := weightsFigure(r); err == nil {
		sections = append(sections, section{Title: "Weights"})
		sections[len(sections)-1].illustrate(f, nil)
	}
	return sections
}

// edgeRows leaves out the pairs that hardly any replicate joins.
func edgeRows(r *engine.Result) [][]string {
	rows := [][]string{{"from", "", "to", "strength", "direction", "weight", ""}}
	for _, p := range r.Oriented() {
		if remark := display.Remark(p); p.Significant(r.Threshold()) || p.Strength >= 0.2 {
			remark = cmp.Or(remark, map[bool]string{false: "below the threshold"}[p.Significant(r.Threshold())])
			rows = append(rows, []string{r.Nodes[p.From], display.Arrow(p.Edge), r.Nodes[p.To], fmt.Sprintf("%.3f", p.Strength), fmt.Sprintf("%.2f", p.Direction), display.Weight(p), remark})
		}
	}
	shown := []int{0, 1, 2}
	for column, wanted := range []bool{3: r.Weighted(), 4: r.Weighted() && !r.Undirected() && !r.Temporal(), 5: len(r.Pairs) > 0 && r.Pairs[0].Weight != 0, 6: true} {
		if wanted {
			shown = append(shown, column)
		}
	}
	for i := range rows {
		rows[i] = stats.Pick(rows[i], shown)
	}
	return rows
}

func rounded(rows [][]string) [][]string {
	for _, row := range rows[1:] {
		for i, cell := range row[1:] {
			if number, err := strconv.ParseFloat(cell, 64); err == nil && number != math.Trunc(number) {
				row[i+1] = fmt.Sprintf("%.3f", number)
			}
		}
	}
	return rows
}

// columnRows shows nothing of what a column holds unless it is in use, as it may name people.
func columnRows(p *prepare.Prepared) [][]string {
	rows := [][]string{{"column", "type", "missing", "values"}}
	for _, c := range p.Columns {
		contents := display.Contents(c)
		switch values := slices.DeleteFunc(slices.Clone(c.Values), math.IsNaN); {
		case !c.Used:
			contents = "not used: " + c.Reason
		case c.Cuts == nil && len(values) > 1:
			mean, deviation := stat.MeanStdDev(values, nil)
			contents = fmt.Sprintf("mean %.4g, sd %.3g", mean, deviation)
		case len(c.Levels) > 10:
			contents = data.Count(len(c.Levels), "level")
		}
		rows = append(rows, []string{c.Name, string(c.Kind), display.Whole(c.Missing), contents})
	}
	return rows
}
