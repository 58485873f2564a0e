package engine

import (
	"context"
	"slices"
	"sync"

	"edgewise/core/bn"
	"edgewise/core/boot"
	"edgewise/core/graph"
	"edgewise/core/infer"
	"edgewise/core/stats"
)

// wholeData is the index that stands for the table itself, and not a resample.
const wholeData = -1

// resampler draws a job's samples.
type resampler struct {
	boot.Plan
	parametric bool

	lock  sync.Mutex
	model *infer.Network // of the whole table, once a parametric resample has needed it
}

func (j *Job) planResampling() error {
	s, p := j.Spec.Settings, j.Data
	scheme, rows := s.Text("resampling"), p.Data.Rows
	r := &resampler{Plan: boot.Plan{Rows: rows, Size: rows, Distinct: scheme == "subsample"}, parametric: scheme == "parametric"}
	if j.resampler, r.Clusters, r.Strata = r, boot.Group(p.Subjects), boot.Group(p.Strata); r.Distinct {
		r.Size = (rows + 1) / 2
	}
	if s.Has("sample-size") {
		r.Size = s.Int("sample-size")
	}
	if p.Slices != nil {
		r.Clusters = j.inBlocks(r.Clusters)
	}
	switch {
	case p.Slices != nil && (scheme == "bootstrap" || r.parametric || r.Strata != nil):
		return Usagef("a time series is resampled by whole subjects or blocks: use --resampling cluster, block or subsample, and no --strata")
	case p.Slices == nil && scheme == "block":
		return Usagef("block resampling is for time series")
	case scheme == "stratified" && r.Strata == nil:
		return Usagef("stratified resampling needs --strata COLUMN")
	case scheme == "cluster" && r.Clusters == nil:
		return Usagef("cluster resampling needs --subject COLUMN")
	case r.Clusters != nil && r.Strata != nil:
		return Usagef("choose one of --subject and --strata")
	case r.Clusters != nil && (j.Spec.Resamples() || j.Spec.Task == Validate) && len(r.Clusters) < max(2, s.Int("folds")):
		return Usagef("%d subjects or blocks are too few to resample, or for the --folds asked for", len(r.Clusters))
	case r.Clusters != nil && p.Slices == nil && (j.Spec.Task == Learn || j.Spec.Task == Score):
		j.Notices = append(j.Notices, "one network takes all rows as independent; a subject's rows are kept together only in resamples and folds")
	case r.parametric && (r.Clusters != nil || r.Strata != nil || s.Has("sample-size")):
		return Usagef("parametric resampling takes no subject, strata or sample-size")
	case r.parametric && j.method().Undirected():
		return Usagef("parametric resampling is for Bayesian networks")
	case r.Size > rows || r.Distinct && r.Size == rows:
		return Usagef("a sample-size of %d is too large for these %d rows", r.Size, rows)
	case p.Data.Rule == stats.Pairwise && (r.parametric || j.Spec.Task == Validate):
		return Usagef("fitting a network needs complete rows; use --missing em or drop")
	}
	return nil
}

// sample returns one replicate's sample of a table, which is the job's own or a shuffle of it.
func (j *Job) sample(ctx context.Context, table *stats.Data, index, workers int) (*stats.Sample, error) {
	random := boot.Stream(j.seed(), "rows", index)
	if !j.resampler.parametric {
		return table.Weigh(j.resampler.Resample(random)), nil
	}
	model, err := j.wholeModel(ctx, table, workers)
	if err != nil {
		return nil, err
	}
	drawn := table.Clone()
	model.Draw(drawn, nil, random)
	drawn.Mask(table)
	return drawn.Weigh(nil), nil
}

func (j *Job) wholeModel(ctx context.Context, table *stats.Data, workers int) (*infer.Network, error) {
	r := j.resampler
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.model == nil {
		seen, err := j.see(ctx, table.Weigh(nil), wholeData, workers)
		if err != nil {
			return nil, err
		}
		learned, err := j.learnGraph(ctx, seen.Sample, wholeData, workers)
		if err != nil {
			return nil, err
		}
		if r.model, err = bn.FitComplete(seen.whole(-1), graph.Member(len(table.Levels), learned.Edges)); err != nil {
			return nil, err
		}
	}
	return r.model, nil
}

// part is an ensemble that a job needs.
type part struct {
	key     string
	count   int
	heldout bool
	learner func() boot.Learner // made when needed, as it may hold a table of its own
}

// bootstrap learns from resamples of a table.
func (j *Job) bootstrap(table *stats.Data) boot.Learner {
	return func(ctx context.Context, index, workers int) (boot.Replicate, error) {
		sample, err := j.sample(ctx, table, index, workers)
		if err != nil {
			return boot.Replicate{}, err
		}
		return j.learnGraph(ctx, sample, index, workers)
	}
}

// afterWhole is the learner of a part whose first replicate is the table as it is, and whose others are drawn.
func (j *Job) afterWhole(draw func(index int) *stats.Sample) func() boot.Learner {
	learner := func(ctx context.Context, index, workers int) (boot.Replicate, error) {
		if index == 0 {
			return j.learnGraph(ctx, j.Data.Data.Weigh(nil), wholeData, workers)
		}
		return j.learnGraph(ctx, draw(index), index, workers)
	}
	return func() boot.Learner { return learner }
}

// replicateKey is the same for jobs whose replicates are the same.
func (j *Job) replicateKey() string {
	s := j.Spec.Settings.Only(func(p *Param) bool {
		return p.Group != Measuring && p.Name != "replicates" && p.Name != "repeats" && p.Name != "case-dropping"
	})
	if !MethodOf(s).Takes("threshold") {
		s = s.With("threshold", nil)
	}
	return s.With("sha256", j.Data.Table.SHA256).With("revision", Revision).Key()
}

func (j *Job) listParts() {
	switch s := j.Spec.Settings; j.Spec.Task {
	case Boot:
		j.parts = append([]part{{j.replicateKey(), s.Int("replicates"), false, func() boot.Learner { return j.bootstrap(j.Data.Data) }}}, j.noiseParts()...)
		if s.Has("case-dropping") {
			j.parts = append(j.parts, j.droppingPart())
		}
	case Validate:
		j.parts = []part{{j.replicateKey(), max(1, s.Int("folds")*s.Int("repeats")), true, func() boot.Learner { return j.fold }}}
	}
}

// Ensembles hold a job's replicates, one ensemble for each part of it.
type Ensembles []*boot.Ensemble

// Open finds the job's replicates so far. A store gives the ensemble under a key,
// for graphs on so many nodes; without one, all start empty.
func (j *Job) Open(store func(key string, nodes int) *boot.Ensemble) (ensembles Ensembles) {
	for _, p := range j.parts {
		if store == nil {
			ensembles = append(ensembles, boot.NewEnsemble())
		} else {
			ensembles = append(ensembles, store(p.key, len(j.Data.Columns)*(1+j.Spec.Settings.Int("lags"))))
		}
	}
	return ensembles
}

// Steps is the number of replicates that the job needs, or 0 if it learns once.
func (j *Job) Steps() (steps int) {
	for _, p := range j.parts {
		steps += p.count
	}
	return steps
}

// Done is how many of the steps are done.
func (j *Job) Done(ensembles Ensembles) (steps int) {
	for i, p := range j.parts {
		steps += p.count - len(ensembles[i].Missing(p.count, p.heldout))
	}
	return steps
}

func graphsOf(replicates []boot.Replicate) (graphs [][]graph.Edge) {
	for _, r := range slices.DeleteFunc(slices.Clone(replicates), func(r boot.Replicate) bool { return r.Failure != "" }) {
		graphs = append(graphs, r.Edges)
	}
	return graphs
}
