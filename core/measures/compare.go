package measures

import (
	"slices"

	"edgewise/core/data"
	"edgewise/core/graph"
)

// Comparison sets a graph against a reference. Edges are numbered over Nodes.
type Comparison struct {
	Nodes    []string
	Shared   []graph.Edge
	Reversed []graph.Edge // joined in both, but directed otherwise or in only one
	Extra    []graph.Edge
	Missing  []graph.Edge // as the reference has them

	Unmatched []string // nodes with edges that only one of the graphs names
}

// Compare compares the equivalence classes of two graphs.
func Compare(g, reference graph.Named) Comparison {
	return CompareAsGiven(g.AsClass(), reference.AsClass())
}

// CompareAsGiven compares two graphs' edges as they are. It matches nodes by
// name, in any letter case where that is unambiguous.
func CompareAsGiven(g, reference graph.Named) Comparison {
	reference.Nodes = respell(reference.Nodes, g.Nodes)
	c := Comparison{Nodes: slices.Compact(slices.Sorted(slices.Values(slices.Concat(g.Nodes, reference.Nodes))))}
	ours, _ := g.Over(c.Nodes) // cannot fail: all nodes are there
	theirs, _ := reference.Over(c.Nodes)
	first, second := graph.New(len(c.Nodes), ours...), graph.New(len(c.Nodes), theirs...)
	for _, e := range ours {
		switch {
		case e.Directed && second.HasArc(e.From, e.To), !e.Directed && second.HasUndirected(e.From, e.To):
			c.Shared = append(c.Shared, e)
		case second.Adjacent(e.From, e.To):
			c.Reversed = append(c.Reversed, e)
		default:
			c.Extra = append(c.Extra, e)
		}
	}
	c.Missing = slices.DeleteFunc(theirs, func(e graph.Edge) bool { return first.Adjacent(e.From, e.To) })
	theirNodes := slices.Sorted(slices.Values(reference.Nodes))
	for v, name := range c.Nodes {
		_, inFirst := slices.BinarySearch(g.Nodes, name)
		_, inSecond := slices.BinarySearch(theirNodes, name)
		if !inSecond && first.Degree(v) > 0 || !inFirst && second.Degree(v) > 0 {
			c.Unmatched = append(c.Unmatched, name)
		}
	}
	return c
}

func respell(names, like []string) []string {
	spellings, uses := map[string][]string{}, map[string]int{}
	for _, name := range like {
		spellings[data.Fold(name)] = append(spellings[data.Fold(name)], name)
	}
	for _, name := range names {
		uses[data.Fold(name)]++
	}
	names = slices.Clone(names)
	for i, name := range names {
		if key := data.Fold(name); len(spellings[key]) == 1 && uses[key] == 1 {
			names[i] = spellings[key][0]
		}
	}
	return names
}

// SHD is the structural Hamming distance (Tsamardinos, Brown and Aliferis 2006).
func (c Comparison) SHD() int { return len(c.Reversed) + len(c.Extra) + len(c.Missing) }

// F1 is the harmonic mean of the skeleton's precision and recall, and 1 for two empty graphs.
func (c Comparison) F1() float64 {
	found, wrong := float64(len(c.Shared)+len(c.Reversed)), float64(len(c.Extra)+len(c.Missing))
	if wrong == 0 {
		return 1
	}
	return 2 * found / (2*found + wrong)
}
