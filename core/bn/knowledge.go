package bn

import (
	"fmt"
	"math"

	"edgewise/core/graph"
	"edgewise/core/stats"
)

// Beliefs are what a user knows of the arcs. An undirected edge stands for both directions.
type Beliefs struct {
	Required, Forbidden []graph.Edge
	Tiers               map[int]int // no arc runs to an earlier tier; other nodes are free
	Priors              map[graph.Edge]float64
	Barred              func(from, to int) string // why an arc cannot be, or ""; may be nil
}

// Knowledge is everything that identifies or bars arcs before any data are weighed. It is read-only.
type Knowledge struct {
	required *graph.Graph
	allowed  []graph.Bits      // each node's possible parents
	logOdds  []map[int]float64 // by node, then parent
	targets  []bool            // of interventions
}

// NewKnowledge checks beliefs against each other and against the data's types.
func NewKnowledge(data *stats.Data, names []string, beliefs Beliefs) (*Knowledge, error) {
	n := len(names)
	k := &Knowledge{required: graph.New(n), allowed: graph.NewBitRows(n, n), logOdds: make([]map[int]float64, n), targets: data.Targets()}
	forbidden := map[[2]int]bool{}
	for _, arc := range arcsOf(beliefs.Forbidden...) {
		forbidden[arc] = true
	}
	obstacle := func(u, v int) string {
		later, tiered := beliefs.Tiers[u]
		earlier, both := beliefs.Tiers[v]
		switch {
		case beliefs.Barred != nil && beliefs.Barred(u, v) != "":
			return beliefs.Barred(u, v)
		case forbidden[[2]int{u, v}]:
			return "it is forbidden"
		case tiered && both && earlier < later:
			return "it runs to an earlier tier"
		case data.Levels[u] == 0 && data.Levels[v] > 0:
			return "a conditional Gaussian network gives no discrete variable a continuous parent; --discretise lifts that"
		}
		return ""
	}
	for v := range n {
		for u := range n {
			if u != v && obstacle(u, v) == "" {
				k.allowed[v].Add(u)
			}
		}
	}
	for _, e := range beliefs.Required {
		if why := obstacle(e.From, e.To); why != "" {
			return nil, fmt.Errorf("%s -> %s is required, but %s", names[e.From], names[e.To], why)
		}
		if k.Requires(e.To, e.From) {
			return nil, fmt.Errorf("the required arcs form a cycle: %s -> %s -> %[1]s", names[e.From], names[e.To])
		}
		k.required.AddArc(e.From, e.To)
	}
	if err := (graph.Named{Nodes: names, Edges: k.required.Edges()}).CheckAcyclic(); err != nil {
		return nil, fmt.Errorf("--require: %w", err)
	}
	return k, k.addPriors(beliefs.Priors, names, obstacle)
}

// addPriors gives arcs independent prior odds, a concordance prior in the sense of Mukherjee and Speed (2008).
func (k *Knowledge) addPriors(priors map[graph.Edge]float64, names []string, obstacle func(u, v int) string) error {
	for _, e := range sortedKeys(priors) {
		if why := obstacle(e.From, e.To); why != "" && priors[e] > 0.5 && (e.Directed || obstacle(e.To, e.From) != "") {
			return fmt.Errorf("the prior favours %s -> %s, but %s", names[e.From], names[e.To], why)
		}
		if e.Directed && priors[e]+priors[graph.Edge{From: e.To, To: e.From, Directed: true}] > 1 {
			return fmt.Errorf("the priors of %s -> %s and its reverse sum to over 1; write %[1]s--%[2]s to favour an edge either way", names[e.From], names[e.To])
		}
		for _, arc := range arcsOf(e) {
			if k.logOdds[arc[1]] == nil {
				k.logOdds[arc[1]] = map[int]float64{}
			}
			k.logOdds[arc[1]][arc[0]] = math.Log(priors[e] / (1 - priors[e]))
		}
	}
	return nil
}

func sortedKeys(priors map[graph.Edge]float64) []graph.Edge {
	var edges []graph.Edge
	for _, directed := range []bool{false, true} { // so that an arc's prior overrides its pair's
		start := len(edges)
		for e := range priors {
			if e.Directed == directed {
				edges = append(edges, e)
			}
		}
		graph.SortEdges(edges[start:])
	}
	return edges
}

func arcsOf(edges ...graph.Edge) (arcs [][2]int) {
	for _, e := range edges {
		if arcs = append(arcs, [2]int{e.From, e.To}); !e.Directed {
			arcs = append(arcs, [2]int{e.To, e.From})
		}
	}
	return arcs
}

// Allows reports whether u → v may appear.
func (k *Knowledge) Allows(u, v int) bool { return k.allowed[v].Has(u) }

// Requires reports whether u → v must appear.
func (k *Knowledge) Requires(u, v int) bool { return k.required.HasArc(u, v) }

// MostRequired is the largest number of parents that a node must have.
func (k *Knowledge) MostRequired() (node, parents int) {
	for v, set := range k.required.Parents {
		if len(set) > parents {
			node, parents = v, len(set)
		}
	}
	return node, parents
}

// Dictates reports whether an edge between u and v can only be u → v.
func (k *Knowledge) Dictates(u, v int) bool { return k.Requires(u, v) || !k.Allows(v, u) }

// identifies reports whether something other than independence sets u → v apart from its reverse.
func (k *Knowledge) identifies(u, v int) bool {
	return k.Dictates(u, v) || k.targets[u] || k.targets[v] || k.logOdds[v][u] > k.logOdds[u][v]
}

// respect reorders nodes just enough that every required arc points forward.
func (k *Knowledge) respect(order []int) []int {
	placed, sorted := make([]bool, len(order)), make([]int, 0, len(order))
	var place func(v int)
	place = func(v int) {
		if placed[v] {
			return
		}
		placed[v] = true
		for _, parent := range k.required.Parents[v] {
			place(parent)
		}
		sorted = append(sorted, v)
	}
	for _, v := range order {
		place(v)
	}
	return sorted
}
