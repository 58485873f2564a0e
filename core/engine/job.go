package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"edgewise/core/bn"
	"edgewise/core/boot"
	"edgewise/core/citest"
	"edgewise/core/data"
	"edgewise/core/graph"
	"edgewise/core/limits"
	"edgewise/core/prepare"
	"edgewise/core/score"
	"edgewise/core/stats"
)

// Revision changes whenever the same settings would give other replicates, so that old and new are never mixed.
const Revision = 2

// Job is a spec that has been resolved and checked against its data.
type Job struct {
	Spec    Spec
	Data    *prepare.Prepared
	Notices []string

	rules     boot.Rules
	knowledge *bn.Knowledge // nil for most learners of undirected graphs
	resampler *resampler
	parts     []part
	cells     []*Job // of a sweep
	reference []graph.Edge
}

// Plan checks a spec, on all the columns or only some.
func (d *Dataset) Plan(ctx context.Context, spec Spec, only ...string) (*Job, error) {
	if spec.Task != Test {
		spec.Settings = d.WithRoles(spec.Settings)
	}
	if err := spec.Check(); err != nil {
		return nil, err
	}
	if spec.Task == Sweep {
		return d.planSweep(ctx, spec)
	}
	prepared, err := d.Prepare(ctx, spec.Settings, only...)
	if err != nil {
		return nil, err
	}
	for _, name := range only {
		if _, err := prepared.Variable(name); err != nil {
			return nil, err
		}
	}
	if err := prepared.Err(); err != nil {
		return nil, err
	}
	j := &Job{Spec: spec.Resolve(prepared.Own()), Data: prepared, Notices: slices.Clone(prepared.Notices)}
	if err := spec.With("score", j.Spec.Settings["score"]).Check(); err != nil {
		return nil, err
	}
	if err := j.Spec.suits(prepared); err != nil {
		return nil, err
	}
	job := fmt.Sprintf("a network of %d variables", len(prepared.Names))
	if err := limits.Check(j.Memory(1), job, "keep fewer with --top, use fewer replicates, or for many genes use --algorithm shrink"); err != nil {
		return nil, err
	}
	_, err = j.Spec.Settings.measuring(prepared.Names)
	if err := cmp.Or(err, j.readKnowledge(), j.planResampling(), j.checkValidation()); err != nil {
		return nil, err
	}
	j.listParts()
	return j, nil
}

// Source is the table of the data file itself.
func (j *Job) Source() *data.Table { return cmp.Or(j.Data.Table.First, j.Data.Table) }

func (j *Job) readKnowledge() error {
	names, table := j.Data.Names, j.Data.Data
	beliefs, err := readBeliefs(j.Spec.Settings, j.Data)
	if err != nil {
		return err
	}
	if table.Rows < len(names) && !j.method().wide && j.Spec.Settings.Has("algorithm") {
		j.Notices = append(j.Notices, fmt.Sprintf("with more variables than rows, %s will mostly find chance edges; %s is made for such data",
			j.method().Name, map[bool]string{true: "--algorithm shrink", false: "--algorithm aracne"}[j.Data.AllNumbers()]))
		if last := &j.Notices[len(j.Notices)-1]; j.method().Temporal() {
			*last = "with more variables than transitions, dbn will mostly find chance edges; --algorithm var-shrink is made for such data"
		}
	}
	if j.Spec.Settings.Has("time") && !j.method().Temporal() {
		j.Notices = append(j.Notices, j.method().Name+" sets the time aside, and takes no account of the rows' order; dbn does")
	}
	if j.method().join != nil {
		return j.readRules(beliefs)
	} else if j.Data.Slices != nil {
		beliefs.Barred = j.barredByTime
	}
	if j.knowledge, err = bn.NewKnowledge(table, names, beliefs); err != nil {
		return UsageError{err}
	}
	j.rules = j.knowledge
	if v, parents := j.knowledge.MostRequired(); j.Spec.Settings.Has("max-parents") && parents > j.Spec.Settings.Int("max-parents") {
		return Usagef("%s has %d required parents, more than --max-parents allows", names[v], parents)
	}
	if from, to, found := blockedByTiers(beliefs.Tiers, table.Levels); found {
		j.Notices = append(j.Notices, fmt.Sprintf("no edge can join %s and %s, or any such pair: the tiers put the continuous one first, "+
			"and a conditional Gaussian network gives no discrete variable a continuous parent; --discretise lifts that", names[from], names[to]))
	}
	return nil
}

// Memory estimates the bytes that the job needs beyond its table.
func (j *Job) Memory(workers int) float64 {
	nodes, rows, replicates := float64(len(j.Data.Names)), float64(j.Data.Data.Rows), float64(j.Spec.Settings.Int("replicates"))
	kept := max(replicates, float64(j.Steps())) * nodes * 100
	if j.cells != nil {
		return slices.MaxFunc(j.cells, func(a, b *Job) int { return cmp.Compare(a.Memory(1), b.Memory(1)) }).Memory(workers) + kept
	}
	perLearner := 32*nodes*nodes + 40*rows
	if j.Data.Data.Rule == stats.EM {
		perLearner += 32 * rows * nodes
	}
	switch method := j.method(); {
	case method.streams && method.Temporal():
		perLearner = 48*rows*nodes + 4*nodes*nodes + 40*nodes*min(nodes, rows)
	case method.streams && rows < nodes && j.Data.Data.Rule != stats.Pairwise && j.Spec.Settings.Text("correlation") != "polychoric":
		perLearner = 48*rows*nodes + nodes*nodes/8
	case method.Name == "glasso" && !j.Spec.Settings.Has("lambda") && j.Spec.Settings.Text("select") != "ebic":
		perLearner *= 16
	case method.Name == "ising":
		indicators := 0.0
		for _, levels := range j.Data.Data.Levels {
			indicators += float64(levels - 1)
		}
		perLearner += 16 * indicators * (indicators + rows)
	case method.runs("exact"):
		perLearner += 9 * float64(int(1)<<len(j.Data.Names))
	case method.runs("posterior"):
		perLearner += (8*nodes + 50) * float64(int(1)<<len(j.Data.Names))
	}
	return perLearner*min(float64(workers), max(replicates, 1)) + kept
}

func (j *Job) scorers(sample *stats.Sample) func() score.Scorer {
	s := j.Spec.Settings
	return score.Factory(sample, score.Options{Name: s.Text("score"), Penalty: s.Number("penalty"), Gamma: s.Number("gamma"), ISS: s.Number("iss"), Sparsity: s.Number("sparsity")})
}

func (j *Job) testers(ctx context.Context, sample *stats.Sample, seed uint64) func() citest.Tester {
	s := j.Spec.Settings
	options := citest.Options{Name: cmp.Or(s.Text("test"), "t"), Permutations: s.Int("permutations"), Alpha: s.Number("alpha"), Seed: seed}
	return func() citest.Tester { return citest.New(ctx, sample, options) }
}

func (j *Job) seed() uint64 { return uint64(j.Spec.Settings.Int("seed")) }

func (j *Job) searchSeed(index int) uint64 { return boot.Stream(j.seed(), "search", index).Uint64() }

func (j *Job) method() *Method { return MethodOf(j.Spec.Settings) }

func (j *Job) setup(ctx context.Context, sample *stats.Sample, seed uint64, workers int) bn.Setup {
	s := j.Spec.Settings
	setup := bn.Setup{
		Knowledge: j.knowledge, Isolated: sample.Constants(), Rows: sample.Rows, Levels: sample.Levels, MaxParents: s.Int("max-parents"),
		NewTester: j.testers(ctx, sample, seed), Alpha: s.Number("alpha"), MaxGiven: -1, Seed: seed, Workers: workers,
	}
	if s.Has("max-given") {
		setup.MaxGiven = s.Int("max-given")
	}
	if s.Has("score") {
		setup.NewScorer = j.scorers(sample)
	}
	return setup
}

// learn runs a learner of Bayesian networks on one sample. It also lists the variables that were constant there.
func (j *Job) learn(ctx context.Context, sample *stats.Sample, index, workers int) (bn.Result, []int, error) {
	setup := j.setup(ctx, sample, j.searchSeed(index), workers)
	result, err := j.method().learn(bn.New(ctx, setup), j.Spec.Settings)
	if ctx.Err() != nil {
		return bn.Result{}, nil, ctx.Err()
	}
	return result, setup.Isolated, err
}

// learnGraph is learn where only one graph is wanted.
func (j *Job) learnGraph(ctx context.Context, sample *stats.Sample, index, workers int) (boot.Replicate, error) {
	seen, err := j.see(ctx, sample, index, workers)
	if err != nil {
		return boot.Replicate{}, err
	}
	if sample = seen.Sample; j.method().join != nil {
		return j.joinReplicate(ctx, sample, index, workers)
	}
	learned, constant, err := j.learn(ctx, sample, index, workers)
	if sample.Recycle(); learned.Posterior != nil {
		learned.Edges = (&Result{Spec: j.Spec, Nodes: j.Data.Names, Pairs: j.posteriorPairs(learned)}).Network().Edges
	}
	r := boot.Replicate{Edges: learned.Edges, Constant: constant}
	for _, weight := range j.coefficients(sample, learned.Edges) {
		r.Weights = append(r.Weights, float32(weight))
	}
	return r, err
}

// Run does the job, adding replicates to its ensembles. If the context ends, it
// returns that error with the result of the replicates that finished, if they make one.
func (j *Job) Run(ctx context.Context, workers int, ensembles Ensembles) (result *Result, err error) {
	workers = j.affordable(workers)
	err = boot.Guard(func() (err error) {
		stopped := j.Fill(ctx, workers, ensembles, everything)
		switch {
		case j.Spec.Task == Learn:
			result, err = j.learnOnce(ctx, j.Data.Data.Weigh(nil), workers)
		case j.Spec.Task == Validate && stopped == nil:
			result, err = j.validated(ctx, workers, ensembles[0].Done(j.Steps()))
		default:
			result, err = j.Summarise(ctx, ensembles, workers)
		}
		return cmp.Or(ctx.Err(), err)
	})
	return result, err
}
