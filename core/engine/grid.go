package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"edgewise/core/data"
	"edgewise/core/limits"
)

// MaxCells is the most settings that one sweep compares.
const MaxCells = 500

// Sweeps reports whether the parameter can take several values in a sweep.
func (p *Param) Sweeps() bool {
	return p.Group == Learning && p.Name != "lags" && p.Type != Switch || p.Name == "bins" || p.Name == "discretise" || p.Name == "sample-size"
}

var rangeMark = regexp.MustCompile(`:|\.\.`)

// IsSeveral reports whether text is a list or a range.
func IsSeveral(text string) bool { return strings.Contains(text, ",") || rangeMark.MatchString(text) }

// ParseSeveral reads values parted by commas. Each may be a range: FROM:TO:STEP,
// FROM:TO:xFACTOR, or FROM:TO in steps of 1 or else in five values.
func (p *Param) ParseSeveral(text string) (values []any, err error) {
	for piece := range strings.SplitSeq(text, ",") {
		texts := []string{piece}
		if rangeMark.MatchString(piece) {
			if texts, err = expandRange(rangeMark.Split(piece, -1), p.Type == Whole); err != nil {
				return nil, Usagef("%s %s: %w", p.Name, data.Quote(piece), err)
			}
		}
		for _, text := range texts {
			value, err := p.Parse(text)
			if err != nil {
				return nil, err
			}
			if !slices.Contains(values, value) {
				values = append(values, value)
			}
			if len(values) > MaxCells {
				return nil, Usagef("%s has over %d values", p.Name, MaxCells)
			}
		}
	}
	return values, nil
}

func expandRange(parts []string, whole bool) (texts []string, err error) {
	numbers, geometric := make([]float64, 3), len(parts) == 3 && strings.HasPrefix(strings.TrimSpace(parts[2]), "x")
	for i, part := range parts[:min(len(parts), 3)] {
		if numbers[i], err = strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(part), "x"), 64); err != nil || len(parts) > 3 {
			return nil, fmt.Errorf("write a range as FROM:TO, FROM:TO:STEP or FROM:TO:xFACTOR")
		}
	}
	from, to, step := numbers[0], numbers[1], numbers[2]
	if len(parts) == 2 {
		if step = (to - from) / 4; from == math.Trunc(from) && to == math.Trunc(to) && to-from >= 2 && to-from <= 12 || whole && step < 1 {
			step = 1
		}
	}
	for i := 0.0; ; i++ {
		x := from + i*step
		if geometric {
			x = from * math.Pow(step, i)
		}
		if x > to+1e-9*math.Abs(to) && i > 0 {
			return texts, nil
		}
		if i > MaxCells || from > to {
			return nil, fmt.Errorf("a range rises, in at most %d steps", MaxCells)
		}
		if whole {
			x = math.Round(x)
		}
		texts = append(texts, strconv.FormatFloat(x, 'g', 12, 64))
	}
}

// Axis is a parameter that a sweep varies.
type Axis struct {
	*Param
	Values []any
}

// Axes reads the vary setting, in the order of the parameters.
func (s Settings) Axes() (axes []Axis, err error) {
	for _, entry := range s.List("vary") {
		name, text, _ := strings.Cut(entry, "=")
		p, err := FindParam(name)
		if err != nil || !p.Sweeps() {
			return nil, Usagef("%s cannot be swept; the method's parameters, bins, discretise and sample-size can", data.Quote(name))
		}
		values, err := p.ParseSeveral(text)
		if err != nil {
			return nil, err
		}
		axes = append(slices.DeleteFunc(axes, func(a Axis) bool { return a.Param == p }), Axis{p, values})
	}
	slices.SortFunc(axes, func(a, b Axis) int { return slices.Index(Params, a.Param) - slices.Index(Params, b.Param) })
	return axes, nil
}

// Varying returns the list or range that a parameter is swept over, or "".
func (s Settings) Varying(name string) (text string) {
	for _, entry := range s.List("vary") {
		if rest, found := strings.CutPrefix(entry, name+"="); found {
			text = rest
		}
	}
	return text
}

// Vary returns a copy that sweeps a parameter over a list or range, or for "" no longer does.
func (s Settings) Vary(name, text string) Settings {
	entries := slices.DeleteFunc(slices.Clone(s.List("vary")), func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
	if text != "" {
		entries = append(entries, name+"="+text)
	}
	return s.With("vary", entries)
}

// Grid lists the bootstraps of a sweep. A parameter multiplies only the cells that have it.
func (s Spec) Grid() ([]Spec, error) {
	axes, err := s.Settings.Axes()
	if err != nil {
		return nil, err
	}
	cells := []Spec{{Boot, s.Settings}}
	for _, axis := range axes {
		var wider []Spec
		for _, cell := range cells {
			for i, value := range axis.Values {
				if i == 0 || cell.Lacks(axis.Param) == nil {
					wider = append(wider, cell.With(axis.Name, value))
				}
			}
		}
		if cells = wider; len(cells) > MaxCells {
			return nil, Usagef("the sweep has over %d cells, the most that it can have", MaxCells)
		}
	}
	for i, cell := range cells {
		cells[i].Settings = cell.Settings.Only(func(p *Param) bool { return cell.Lacks(p) == nil })
	}
	return cells, nil
}

func (d *Dataset) planSweep(ctx context.Context, spec Spec) (*Job, error) {
	cells, err := spec.Grid()
	if err != nil {
		return nil, err
	}
	for _, p := range Params {
		used := slices.ContainsFunc(cells, func(cell Spec) bool { return cell.Settings.Has(p.Name) })
		if (spec.Settings.Has(p.Name) || spec.Settings.Varying(p.Name) != "") && !used && p.Group != Sweeping {
			return nil, UsageError{cmp.Or(cells[0].Lacks(p), spec.Lacks(p))}
		}
	}
	switch {
	case len(cells) < 2:
		return nil, Usagef("a sweep needs a list or a range, as in --penalty 0.5,1,2 or --algorithm hc,pc")
	case spec.Settings.Text("threshold") == "noise", spec.Settings.Text("resampling") == "parametric", spec.Settings.Text("missing") == "pairwise":
		return nil, Usagef("a sweep judges on the rows left out, and so takes no parametric resampling, pairwise missing values or noise threshold")
	}
	j := &Job{Spec: spec}
	for _, cell := range cells {
		job, err := d.Plan(ctx, cell)
		if err != nil {
			return nil, err
		}
		if j.cells == nil {
			j.Data, j.Spec = job.Data, spec.Resolve(job.Data.Data)
		}
		if job.method().Temporal() != MethodOf(cells[0].Settings).Temporal() {
			return nil, Usagef("a time series' likelihood is given the past, so sweep its algorithms and the others apart")
		}
		if job.method().Undirected() != MethodOf(cells[0].Settings).Undirected() {
			return nil, Usagef("a likelihood cannot be set against a pseudo-likelihood, so sweep Bayesian networks and undirected ones apart")
		}
		if !slices.Equal(job.Data.Names, j.Data.Names) || job.Data.Data.Kind() != j.Data.Data.Kind() {
			return nil, Usagef("the cells read the variables differently, so their likelihoods cannot be compared; give the columns' types, or --ignore those that drop out")
		}
		j.cells, j.parts = append(j.cells, job), append(j.parts, part{key: job.parts[0].key, count: job.parts[0].count, heldout: true})
	}
	if err := limits.Check(j.Memory(1), "the sweep", "use fewer cells or replicates"); err != nil {
		return nil, err
	}
	return j, j.readReference()
}
