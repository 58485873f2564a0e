package graph_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"edgewise/core/graph"
	"edgewise/core/internal/fixture"
	"edgewise/core/stats"
)

// signature is what equivalent DAGs share (Verma and Pearl 1990).
func signature(dag *graph.Graph) string {
	var pairs [][2]int
	for _, e := range dag.Edges() {
		pairs = append(pairs, e.Pair())
	}
	return fmt.Sprint(pairs, dag.Colliders())
}

func TestClassDirectsWhatAllEquivalentDAGsShare(t *testing.T) {
	classes := map[string][]*graph.Graph{}
	for dag := range fixture.AllDAGs(5) {
		classes[signature(dag)] = append(classes[signature(dag)], dag)
	}
	if len(classes) != 8782 {
		t.Fatalf("%d classes on five nodes, want 8782", len(classes))
	}
	for key, members := range classes {
		// With one arc known, only the members that have it count.
		for _, known := range append(members[0].Edges()[:min(1, len(members[0].Edges()))], graph.Edge{}) {
			edges := graph.Class(members[0], func(u, v int) bool { return u == known.From && v == known.To })
			for _, e := range edges {
				turned := slices.ContainsFunc(members, func(m *graph.Graph) bool { return m.HasArc(e.To, e.From) && !m.HasArc(known.To, known.From) })
				if e.Directed == turned {
					t.Fatalf("%v in %v, knowing %v", e, edges, known)
				}
			}
			scrambled := graph.New(5, edges...).Edges()
			if !graph.Extend(5, scrambled) || signature(graph.Member(5, scrambled)) != key {
				t.Fatalf("%v extends to %v", edges, scrambled)
			}
		}
	}
}

func TestExtendGivesADAGEvenWhereNoneFits(t *testing.T) {
	square := []graph.Edge{{From: 0, To: 1}, {From: 1, To: 2}, {From: 2, To: 3}, {From: 3, To: 0}}
	consistent := graph.Extend(4, square)
	if _, cycle := graph.Member(4, square).Order(); consistent || cycle != nil {
		t.Errorf("consistent %t, cycle %v", consistent, cycle)
	}
}

// connected is Pearl's definition: some path has all its colliders, and no other inner node, active.
func connected(dag *graph.Graph, path []int, y int, given []int) bool {
	last := len(path) - 1
	if last >= 2 {
		ancestry := graph.NewAncestry(dag.Len())
		ancestry.Reset(dag)
		v := path[last-1]
		collider := dag.HasArc(path[last-2], v) && dag.HasArc(path[last], v)
		opened := slices.ContainsFunc(given, func(z int) bool { return z == v || ancestry.Leads(v, z) })
		if collider && !opened || !collider && slices.Contains(given, v) {
			return false
		}
	}
	return path[last] == y || slices.ContainsFunc(dag.Adjacents(path[last]), func(next int) bool {
		return !slices.Contains(path, next) && connected(dag, append(slices.Clip(path), next), y, given)
	})
}

func TestSeparationMatchesItsDefinition(t *testing.T) {
	random := fixture.Random(1)
	for range 2000 {
		dag, nodes := fixture.DAG(random, 7, 0.3), random.Perm(7)
		given := nodes[2 : 2+random.IntN(4)]
		if got := dag.Connection(nodes[0], nodes[1], given) != nil; got != connected(dag, nodes[:1], nodes[1], given) {
			t.Fatalf("%v: %v given %v connected: %t", dag.Edges(), nodes[:2], given, got)
		}
		if blanket := dag.Blanket(nodes[0]); !slices.Contains(blanket, nodes[1]) && dag.Connection(nodes[0], nodes[1], blanket) != nil {
			t.Fatalf("%v: the blanket of %d leaks", dag.Edges(), nodes[0])
		}
	}
}

func TestSeparationInAnUndirectedCycle(t *testing.T) {
	square := graph.Named{Nodes: fixture.Names(4), Edges: []graph.Edge{{From: 0, To: 1}, {From: 1, To: 2}, {From: 2, To: 3}, {From: 3, To: 0}}}.Independences()
	if square.Connection(0, 2, []int{1, 3}) != nil || square.Connection(1, 3, []int{0, 2}) != nil || !slices.Equal(square.Connection(0, 2, []int{1}), []int{0, 3, 2}) {
		t.Error("wrong u-separation")
	}
}

func TestTriangulationGivesAPerfectSequenceOfAllCliques(t *testing.T) {
	random := fixture.Random(2)
	for range 300 {
		g := fixture.DAG(random, 9, 0.22).Moral()
		_, wasChordal := g.Cliques()
		if added, _ := g.Triangulate(); wasChordal != (len(added) == 0) {
			t.Fatalf("chordal %t, yet added %v", wasChordal, added)
		}
		cliques, chordal := g.Cliques()
		maximal := 0
		for size := range 9 {
			for set := range graph.Subsets(stats.Sequence(0, 9), size+1) {
				extends := func(v int) bool { return !slices.Contains(set, v) && g.IsClique(graph.With(set, v)) }
				if g.IsClique(set) && !slices.ContainsFunc(stats.Sequence(0, 9), extends) {
					maximal++
				}
			}
		}
		if !chordal || len(cliques) != maximal {
			t.Fatalf("%v: %d cliques of %d", g.Edges(), len(cliques), maximal)
		}
		var earlier []int
		for _, c := range cliques {
			shared := slices.DeleteFunc(slices.Clone(c.Nodes), func(v int) bool { return !slices.Contains(earlier, v) })
			if earlier = append(earlier, c.Nodes...); !slices.Equal(shared, c.Separator) {
				t.Fatalf("separator %v, want %v", c.Separator, shared)
			}
		}
	}
}

func TestArcMomentsMatchEnumeration(t *testing.T) {
	for n := 3; n <= 5; n++ {
		var dags, joined, product float64
		for dag := range fixture.AllDAGs(n) {
			sign := func(v int) float64 {
				return map[bool]float64{true: 1}[dag.HasArc(0, v)] - map[bool]float64{true: 1}[dag.HasArc(v, 0)]
			}
			dags, joined, product = dags+1, joined+sign(1)*sign(1), product+sign(1)*sign(2)
		}
		if variance, covariance := graph.ArcMoments(n); math.Abs(variance-joined/dags)+math.Abs(covariance-product/dags) > 1e-12 {
			t.Errorf("%d nodes: %g, %g; want %g, %g", n, variance, covariance, joined/dags, product/dags)
		}
	}
	if _, covariance := graph.ArcMoments(5000); math.Abs(covariance-1./12) > 1e-4 {
		t.Errorf("the covariance tends to 1/12, not %g", covariance)
	}
}

func TestACycleIsSpelledOut(t *testing.T) {
	g := graph.Named{Nodes: []string{"a", "b", "c", "d"}, Edges: graph.FromParents([][]int{{3}, {3}, {1}, {2}}).Edges()}
	if err := g.CheckAcyclic(); err == nil || !strings.Contains(err.Error(), "b -> c -> d -> b") {
		t.Error(err)
	}
}
