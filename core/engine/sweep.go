package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"edgewise/core/bn"
	"edgewise/core/boot"
	"edgewise/core/data"
	"edgewise/core/graph"
	"edgewise/core/measures"
	"edgewise/core/parallel"
	"edgewise/core/prepare"
	"edgewise/core/stats"
)

// mostTraced bounds the pairs whose strengths a sweep follows through its cells.
const mostTraced = 300

// Grid is what a sweep found.
type Grid struct {
	Cells       []Cell
	Recommended int
	Reason      string
	Traced      [][2]int // the pairs that some cell finds strongest
}

// Cell is one setting of a sweep.
type Cell struct {
	Settings     Settings // resolved, for a bootstrap
	Replicates   int
	Failed       int
	EdgeCount    int
	Variability  *measures.Variability
	Heldout      float64 // the mean log-likelihood of a row left out of a resample
	HeldoutError float64
	Seconds      float64
	SHD          *int      // from the reference graph
	Strengths    []float64 // of the traced pairs
}

// Stability ranks an undefined one last.
func (c Cell) Stability() float64 {
	if c.Variability == nil || c.Variability.Stability == nil {
		return math.Inf(-1)
	}
	return *c.Variability.Stability
}

// Label names the cell by the parameters that vary.
func (c Cell) Label(axes []Axis) string {
	var parts []string
	for _, axis := range axes {
		if value := Format(c.Settings[axis.Name]); value != "" && axis.Type == Choice {
			parts = append(parts, value)
		} else if value != "" {
			parts = append(parts, axis.Name+" "+value)
		}
	}
	return strings.Join(parts, " · ")
}

func (j *Job) readReference() error {
	var unknown []string
	var fault error
	reader, reference := &beliefReader{names: j.Data.Names, find: j.Data.Variable, slices: j.Data.Slices}, graph.New(len(j.Data.Names))
	for _, entry := range j.Spec.Settings.List("reference") {
		edges, err := reader.edges(entry)
		if err != nil {
			unknown, fault = append(unknown, entry), cmp.Or(fault, Usagef("--reference %s: %w", data.Quote(entry), err))
		}
		for _, e := range edges { // arcs both ways make an undirected edge
			if e.Directed && !reference.HasArc(e.To, e.From) {
				reference.AddArc(e.From, e.To)
			} else {
				reference.AddUndirected(e.From, e.To)
			}
		}
	}
	if j.reference = reference.Edges(); len(unknown) > len(j.reference) {
		return fault
	} else if unknown != nil {
		j.Notices = append(j.Notices, "SHD leaves out the reference's edges at variables not in use: "+data.List(unknown))
	}
	return graph.Named{Nodes: j.Data.Names, Edges: j.reference}.CheckAcyclic()
}

// visit is one resample, with all that the cells can share of it.
type visit struct {
	*stats.Sample
	whole     *stats.Sample // with no missing cell
	leftOut   []int32
	logVolume float64
	families  map[string]float64 // held-out log-likelihoods
}

func newVisit(seen view, prepared *prepare.Prepared) *visit {
	v := &visit{Sample: seen.Share(), whole: seen.whole(-1), leftOut: seen.LeftOut(), families: map[string]float64{}}
	for i := 0; prepared.LogVolume != nil && i < len(v.leftOut); i++ {
		v.logVolume += prepared.LogVolume[v.leftOut[i]]
	}
	return v
}

func (v *visit) judge(families *graph.Graph, nodes []int) *boot.Heldout {
	h := &boot.Heldout{Rows: len(v.leftOut), LogLikelihood: -v.logVolume}
	for _, node := range nodes {
		parents := families.Parents[node]
		key := fmt.Sprint(node, parents)
		if _, known := v.families[key]; !known {
			v.families[key] = bn.FitLocal(v.whole, node, parents).LogLikelihood(v.whole.Data, v.leftOut)
		}
		h.LogLikelihood += v.families[key]
	}
	return h
}

// fillCells takes each resample through all the cells, so that they share its counts, and all have an estimate soon.
func (j *Job) fillCells(ctx context.Context, workers int, ensembles Ensembles, shard Shard) error {
	waiting := make([][]int, j.parts[0].count)
	for cell := range ensembles {
		for _, index := range j.missing(ensembles, cell, shard) {
			waiting[index] = append(waiting[index], cell)
		}
	}
	return parallel.For(ctx, workers, len(waiting), func(_, index int) {
		type source struct {
			prepared *prepare.Prepared
			size     int
			moments  bool
		}
		visits := map[source]*visit{}
		for _, cell := range waiting[index] {
			job := j.cells[cell]
			ensembles[cell].Learn(ctx, index, 1, func(ctx context.Context, _, _ int) (boot.Replicate, error) {
				start, key := time.Now(), source{job.Data, job.resampler.Size, job.Data.Data.Rule == stats.EM && job.needsOnlyMoments()}
				if visits[key] == nil {
					sample, err := job.sample(ctx, job.Data.Data, index, 1)
					if err != nil {
						return boot.Replicate{}, err
					}
					seen, err := job.see(ctx, sample, index, 1)
					if err != nil {
						return boot.Replicate{}, err
					}
					visits[key] = newVisit(seen, job.Data)
				}
				learned, err := job.learnGraph(ctx, visits[key].Sample, index, 1)
				if err != nil {
					return learned, err
				}
				seconds := time.Since(start).Seconds()
				learned.Heldout = visits[key].judge(job.families(learned.Edges), job.modelled())
				if learned.Heldout.Seconds = seconds; finite(learned.Heldout) != nil {
					learned.Heldout = &boot.Heldout{Seconds: seconds} // the graph still counts
				}
				return learned, nil
			})
		}
	})
}

// summariseCells gives the recommended cell's result, with the grid. It uses the replicates that every cell has.
func (j *Job) summariseCells(ctx context.Context, ensembles Ensembles) (*Result, error) {
	count := j.parts[0].count
	for _, ensemble := range ensembles {
		count = min(count, append(ensemble.Missing(count, true), count)[0])
	}
	if count < 2 {
		return nil, errors.New("the cells have under two replicates yet")
	}
	grid, results := new(Grid), make([]*Result, len(j.cells))
	for i, job := range j.cells {
		done := ensembles[i].Done(count)
		r, err := job.average(ctx, done, 1)
		if err != nil {
			return nil, err
		}
		cell := Cell{Settings: job.Spec.Settings, Replicates: r.Replicates, Failed: r.Failed, EdgeCount: r.EdgeCount(), Variability: r.Variability}
		if err := cell.takeHeldout(done); err != nil {
			return nil, err
		}
		if j.reference != nil {
			cell.SHD = new(measures.Compare(r.Network(), graph.Named{Nodes: r.Nodes, Edges: j.reference}).SHD())
		}
		grid.Cells, results[i] = append(grid.Cells, cell), r
	}
	axes, _ := j.Spec.Settings.Axes() // read when the job was planned
	grid.trace(results)
	grid.recommend(axes)
	r := results[grid.Recommended]
	r.Spec, r.Grid, r.Notices = j.Spec, grid, slices.Concat(r.Notices, j.Notices)
	return r, nil
}

func (c *Cell) takeHeldout(replicates []boot.Replicate) error {
	var means []float64
	for _, r := range replicates {
		h := cmp.Or(r.Heldout, new(boot.Heldout))
		if c.Seconds += h.Seconds; h.Rows > 0 {
			means = append(means, h.LogLikelihood/float64(h.Rows))
		}
	}
	if len(means) < 2 {
		return errors.New("too few resamples left any row out to judge on")
	}
	mean, deviation := stat.MeanStdDev(means, nil)
	c.Heldout, c.HeldoutError = mean, deviation/math.Sqrt(float64(len(means)))
	return nil
}

func (g *Grid) trace(results []*Result) {
	sums, strengths := map[[2]int]float64{}, make([]map[[2]int]float64, len(results))
	for i, r := range results {
		strengths[i] = map[[2]int]float64{}
		for _, p := range r.Pairs {
			if strengths[i][p.Pair()] = p.Strength; p.Strength >= 0.25 {
				sums[p.Pair()] += p.Strength
			}
		}
	}
	g.Traced = slices.SortedFunc(maps.Keys(sums), func(a, b [2]int) int { return cmp.Or(cmp.Compare(sums[b], sums[a]), slices.Compare(a[:], b[:])) })
	g.Traced = g.Traced[:min(len(g.Traced), mostTraced)]
	for i := range g.Cells {
		for _, pair := range g.Traced {
			g.Cells[i].Strengths = append(g.Cells[i].Strengths, strengths[i][pair])
		}
	}
}
