package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/core/graph"
	"edgewise/core/limits"
	"edgewise/core/measures"
	"edgewise/display"
	"edgewise/formats"
	"edgewise/sessions"
)

func (a *app) compareCommand() *cobra.Command {
	var asGiven bool
	command := newCommand("compare G TRUE", "the distance between two graphs' equivalence classes", "edgewise compare asia.toml asia.dot", func(ctx context.Context, args []string) error {
		g, notices, err := sessions.ReadGraph(ctx, args[0])
		reference, more, otherErr := sessions.ReadReference(ctx, args[1], g)
		if err := errors.Join(err, otherErr); err != nil {
			return err
		}
		c := measures.CompareAsGiven(g, reference)
		if arcs := c; !asGiven {
			if c = measures.Compare(g, reference); len(measures.CompareAsGiven(g, g.AsClass()).Reversed) > 0 {
				notices = append(notices, fmt.Sprintf("some arcs of %s have no direction in its equivalence class; as they are, with --as-given, the SHD is %d", args[0], arcs.SHD()))
			}
		}
		if notices = append(notices, more...); c.Unmatched != nil {
			notices = append(notices, "only one of the graphs names "+data.List(c.Unmatched))
		}
		return a.answer(notices, func() formats.Object {
			return formats.Object{
				"shd": c.SHD(), "f1": c.F1(), "shared": formats.Edges(c.Nodes, c.Shared), "extra": formats.Edges(c.Nodes, c.Extra),
				"missing": formats.Edges(c.Nodes, c.Missing), "reversed": formats.Edges(c.Nodes, c.Reversed),
			}
		}, func() []string {
			return append([]string{display.Difference(c)}, display.Table(display.Differences(c))...)
		})
	})
	command.Flags().BoolVar(&asGiven, "as-given", false, "compare the arcs as they are, as suits graphs learned with interventions or knowledge")
	return command
}

func (a *app) separatedCommand() *cobra.Command {
	var given []string
	command := newCommand("separated G X Y", "whether a graph makes two nodes independent given others", "edgewise separated asia.dot asia smoker --given dyspnoea",
		func(ctx context.Context, args []string) error {
			g, notices, err := sessions.ReadGraph(ctx, args[0])
			if err != nil {
				return err
			}
			var nodes []int
			for _, name := range slices.Concat(args[1:], given) {
				v, err := data.Find(g.Nodes, name, "node")
				if err != nil {
					return err
				}
				if slices.Contains(nodes, v) {
					return engine.Usagef("%s is named twice", g.Nodes[v])
				}
				nodes = append(nodes, v)
			}
			path := g.Independences().Connection(nodes[0], nodes[1], nodes[2:])
			return a.answer(notices, func() formats.Object { return formats.Object{"separated": path == nil, "path": g.Names(path)} },
				func() []string { return []string{display.Separation(g, nodes[0], nodes[1], nodes[2:], path)} })
		})
	addGivenFlag(command, &given)
	return command
}

// anatomy is what theory says of a graph.
type anatomy struct {
	graph.Named              // its equivalence class
	member      *graph.Graph // a DAG of the class, or the graph itself if it is undirected and fits none
	moral, fill []graph.Edge
	cliques     []graph.Clique // of the moral graph with the fill
}

func (a *app) graphCommand() *cobra.Command {
	return newCommand("graph G", "equivalence class, blankets, moral graph, cliques and factorisation", "edgewise graph asia.dot", func(ctx context.Context, args []string) error {
		g, notices, err := sessions.ReadGraph(ctx, args[0])
		if err != nil {
			return err
		}
		parts, joined := anatomy{Named: g.AsClass(), member: g.Independences()}, float64(len(g.Nodes)*len(g.Nodes))/200
		for _, parents := range parts.member.Parents {
			joined += float64(len(parents) * len(parents))
		}
		if err := limits.Check(400*joined, "the moral graph", "give a smaller graph"); err != nil {
			return err
		}
		if _, consistent := g.DAG(); !consistent {
			notices = append(notices, "no DAG has exactly this graph's skeleton and v-structures")
		}
		moral := parts.member.Moral()
		parts.moral = moral.Edges()
		parts.fill, _ = moral.Triangulate()
		parts.cliques, _ = moral.Cliques()
		return a.answer(notices, parts.object, parts.lines)
	})
}

// factorisation is over families for a DAG, and over the cliques of the triangulation otherwise.
func (g anatomy) factorisation(overCliques bool) string {
	var factors []string
	factor := func(nodes, given []int) {
		text := strings.Join(g.Names(nodes), ", ")
		if len(given) > 0 {
			text += " | " + strings.Join(g.Names(given), ", ")
		}
		factors = append(factors, "P("+text+")")
	}
	if overCliques || slices.ContainsFunc(g.member.Neighbours, func(nodes []int) bool { return len(nodes) > 0 }) {
		for _, c := range g.cliques {
			factor(slices.DeleteFunc(slices.Clone(c.Nodes), func(v int) bool { return slices.Contains(c.Separator, v) }), c.Separator)
		}
		return strings.Join(factors, " ")
	}
	order, _ := g.member.Order()
	for _, v := range order {
		factor([]int{v}, g.member.Parents[v])
	}
	return strings.Join(factors, " ")
}

func (g anatomy) object() formats.Object {
	blankets, colliders, cliques, separators := map[string][]string{}, [][]string{}, [][]string{}, [][]string{}
	for v, name := range g.Nodes {
		blankets[name] = g.Names(g.member.Blanket(v))
	}
	for _, triple := range g.member.Colliders() {
		colliders = append(colliders, g.Names(triple[:]))
	}
	for _, c := range g.cliques {
		cliques, separators = append(cliques, g.Names(c.Nodes)), append(separators, g.Names(c.Separator))
	}
	return formats.Object{
		"nodes": g.Nodes, "edges": formats.Edges(g.Nodes, g.Edges), "extension": formats.Edges(g.Nodes, g.member.Edges()), "v_structures": colliders,
		"blankets": blankets, "moral": formats.Edges(g.Nodes, g.moral), "chordal": len(g.fill) == 0, "fill_in": formats.Edges(g.Nodes, g.fill),
		"cliques": cliques, "separators": separators, "factorisation": g.factorisation(false), "clique_factorisation": g.factorisation(true),
	}
}

func (g anatomy) lines() []string {
	lines := []string{data.Count(len(g.Nodes), "node") + ", " + data.Count(len(g.Edges), "edge")}
	section := func(title string, rows [][]string) {
		lines = append(lines, "", title)
		for _, line := range display.Table(rows) {
			lines = append(lines, "  "+line)
		}
	}
	edges := func(edges []graph.Edge) (rows [][]string) {
		for _, e := range edges {
			rows = append(rows, []string{g.Nodes[e.From], display.Arrow(e), g.Nodes[e.To]})
		}
		return rows
	}
	list := func(nodes []int) string { return strings.Join(g.Names(nodes), ", ") }
	var colliders, blankets, cliques [][]string
	for _, t := range g.member.Colliders() {
		colliders = append(colliders, []string{g.Nodes[t[0]], "→", g.Nodes[t[1]], "←", g.Nodes[t[2]]})
	}
	for v, name := range g.Nodes {
		blankets = append(blankets, []string{name, list(g.member.Blanket(v))})
	}
	for _, c := range g.cliques {
		cliques = append(cliques, []string{"{" + list(c.Nodes) + "}", "{" + list(c.Separator) + "}"})
	}
	section("Equivalence class", edges(g.Edges))
	section(fmt.Sprintf("V-structures: %d", len(colliders)), colliders)
	section("Markov blankets", blankets)
	married := slices.DeleteFunc(slices.Clone(g.moral), func(e graph.Edge) bool { return g.member.Adjacent(e.From, e.To) })
	section("The moral graph adds "+data.Count(len(married), "edge"), edges(married))
	if len(g.fill) == 0 {
		section("It is chordal", nil)
	} else {
		section("It is not chordal; triangulating adds "+data.Count(len(g.fill), "edge"), edges(g.fill))
	}
	section("Cliques, and their separators from those above", cliques)
	section("Factorisation", [][]string{{g.factorisation(false)}})
	return lines
}
