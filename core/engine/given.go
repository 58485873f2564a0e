package engine

import (
	"context"
	"fmt"
	"slices"

	"edgewise/core/citest"
	"edgewise/core/data"
	"edgewise/core/graph"
	"edgewise/core/stats"
)

// onVariables renumbers a given graph for the job's variables.
func (j *Job) onVariables(g graph.Named) (graph.Named, error) {
	edges := slices.Clone(g.Edges)
	for i, e := range edges {
		for name, end := range map[string]*int{g.Nodes[e.From]: &edges[i].From, g.Nodes[e.To]: &edges[i].To} {
			var err error
			if *end, err = j.Data.Variable(name); err != nil {
				return g, fmt.Errorf("the graph does not match the data: %w", err)
			}
		}
		if edges[i].From == edges[i].To {
			return g, fmt.Errorf("the graph joins %s to itself", j.Data.Names[edges[i].From])
		}
	}
	absent := slices.DeleteFunc(stats.Pick(j.Data.Names, j.modelled()), func(name string) bool {
		if _, found := slices.BinarySearch(g.Nodes, name); found {
			return true
		}
		_, err := data.Find(g.Nodes, name, "node")
		return err == nil
	})
	if len(absent) > 0 {
		j.Notices = append(j.Notices, "the columns that the graph does not name count as nodes without edges: "+data.List(absent))
	}
	return graph.Named{Nodes: j.Data.Names, Edges: edges}, nil
}

// dagOf picks a DAG of a graph on the job's variables.
func (j *Job) dagOf(g graph.Named) (*graph.Graph, error) {
	levels := j.Data.Data.Levels
	for i, e := range g.Edges {
		switch backward := levels[e.From] == 0 && levels[e.To] > 0; {
		case backward && e.Directed:
			return nil, fmt.Errorf("%s -> %s cannot be used: a conditional Gaussian network gives no discrete variable a continuous parent; --discretise lifts that",
				g.Nodes[e.From], g.Nodes[e.To])
		case backward:
			g.Edges[i] = graph.Edge{From: e.To, To: e.From, Directed: true}
		case levels[e.From] > 0 && levels[e.To] == 0:
			g.Edges[i].Directed = true
		}
	}
	if err := g.CheckAcyclic(); err != nil {
		return nil, err
	}
	dag, consistent := g.DAG()
	if !consistent {
		j.Notices = append(j.Notices, "no DAG has exactly this graph's v-structures, so one that adds some stands for it")
	}
	return dag, nil
}

// ScoreOf scores a graph. Where it is a class, one of its DAGs stands for it.
func (j *Job) ScoreOf(ctx context.Context, g graph.Named) (float64, error) {
	g, err := j.onVariables(g)
	if err != nil {
		return 0, err
	}
	dag, err := j.dagOf(g)
	if err != nil {
		return 0, err
	}
	whole, err := j.whole(ctx, 1)
	if err != nil {
		return 0, err
	}
	return j.total(whole.Sample, dag)
}

func (j *Job) total(sample *stats.Sample, dag *graph.Graph) (float64, error) {
	scorer, total := j.scorers(sample)(), 0.0
	for _, v := range j.modelled() {
		parents := dag.Parents[v]
		if total += scorer.Family(v, parents, nil, nil, nil); !(total > -1e300) {
			return 0, fmt.Errorf("%s has too many parents (%d) for these data", j.Data.Names[v], len(parents))
		}
	}
	return total, nil
}

// Independence tests two variables given some others, all by name.
func (j *Job) Independence(ctx context.Context, names []string) (citest.Outcome, error) {
	var variables []int
	for _, name := range names {
		v, err := j.Data.Variable(name)
		if err != nil {
			return citest.Outcome{}, err
		}
		if slices.Contains(variables, v) {
			return citest.Outcome{}, Usagef("%s is named twice", j.Data.Names[v])
		}
		variables = append(variables, v)
	}
	slices.Sort(variables[2:])
	tester := j.testers(ctx, j.Data.Data.Weigh(nil), j.seed())()
	outcome := citest.One(tester, slices.Min(variables[:2]), slices.Max(variables[:2]), variables[2:])
	if outcome.DF == 0 {
		j.Notices = append(j.Notices, "the data cannot tell: once the others are given, too few rows vary in both variables")
	}
	return outcome, ctx.Err()
}
