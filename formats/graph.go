package formats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"edgewise/core/data"
	"edgewise/core/graph"
)

// builder gathers graphs over named nodes.
type builder struct {
	ids    map[string]int
	graphs []map[[2]int]graph.Edge
}

func newBuilder() *builder { return &builder{ids: map[string]int{}} }

func (b *builder) node(name string) int {
	id, seen := b.ids[name]
	if !seen {
		id = len(b.ids)
		b.ids[strings.Clone(name)] = id
	}
	return id
}

// add puts an edge, or with an empty end only a node, in one of the graphs. Arcs both ways make an undirected edge, as bnlearn writes one.
func (b *builder) add(index int, from, to string, directed bool) error {
	for len(b.graphs) <= index {
		b.graphs = append(b.graphs, map[[2]int]graph.Edge{})
	}
	switch {
	case from == "" && to == "":
	case from == "":
		return fmt.Errorf("the edge to %s has no from", data.Quote(to))
	case to == "":
		b.node(from)
	case from == to:
		return fmt.Errorf("the edge from %s to itself is a cycle", data.Quote(from))
	default:
		e := graph.Edge{From: b.node(from), To: b.node(to), Directed: directed}
		if old, seen := b.graphs[index][e.Pair()]; seen && old != e {
			e.Directed = false
		}
		b.graphs[index][e.Pair()] = e
	}
	if len(b.ids) > data.MaxColumns {
		return fmt.Errorf("there are more than %d nodes, the most that can be read", data.MaxColumns)
	}
	return nil
}

func (b *builder) addRecord(index int, from, to, directed string) error {
	if missing := func(cell string) bool { return cell == "NA" }; missing(to) && (missing(directed) || missing(from)) { // as R writes empty cells
		to, directed = "", ""
		if missing(from) {
			from = ""
		}
	}
	isDirected, err := truth(directed, "directed")
	return cmp.Or(err, b.add(index, from, to, isDirected))
}

// finish numbers the nodes by name.
func (b *builder) finish() (nodes []string, graphs [][]graph.Edge) {
	nodes = slices.Sorted(maps.Keys(b.ids))
	renumbered := make([]int, len(nodes))
	for v, name := range nodes {
		renumbered[b.ids[name]] = v
	}
	for _, g := range b.graphs {
		edges := make([]graph.Edge, 0, len(g))
		for _, e := range g {
			edges = append(edges, graph.Edge{From: renumbered[e.From], To: renumbered[e.To], Directed: e.Directed})
		}
		graph.SortEdges(edges)
		graphs = append(graphs, edges)
	}
	return nodes, graphs
}

// ReadGraph reads a graph whose arcs must be acyclic.
func ReadGraph(ctx context.Context, path string) (g graph.Named, notices []string, err error) {
	if g, notices, err = ReadAnyGraph(ctx, path); err == nil && g.CheckAcyclic() != nil {
		err = fmt.Errorf("%s: %w", path, g.CheckAcyclic())
	}
	return g, notices, err
}

// ReadAnyGraph reads a model, any of the Endings, an adjacency matrix, or a table with the columns from, to and perhaps directed, significant and lag.
func ReadAnyGraph(ctx context.Context, path string) (g graph.Named, notices []string, err error) {
	b := newBuilder()
	notices, err = readEdges(ctx, path, func(from, to string, directed bool) error { return b.add(0, from, to, directed) })
	nodes, graphs := b.finish()
	return graph.Named{Nodes: nodes, Edges: slices.Concat(graphs...)}, append(notices, lookalikes(nodes)...), err
}

// lookalikes names the nodes that may be one node typed in two ways. They stay apart, as variables a and A can both exist.
func lookalikes(nodes []string) []string {
	var pairs []string
	first := map[string]string{}
	for _, name := range nodes {
		if other, seen := first[data.Fold(name)]; seen {
			pairs = append(pairs, data.Quote(other)+" and "+data.Quote(name))
		}
		first[data.Fold(name)] = name
	}
	if pairs == nil {
		return nil
	}
	return []string{"these are read as different nodes, though they look alike: " + data.List(pairs)}
}

// edgeVisitor takes an edge, or a lone node with an empty to.
type edgeVisitor func(from, to string, directed bool) error

// lagged takes an edge from so many steps back.
func (visit edgeVisitor) lagged(from, to string, directed bool, lag int) error {
	if lag < 0 {
		return fmt.Errorf("the lag from %s is negative", data.Quote(from))
	} else if lag == 0 || to == "" {
		return visit(from, to, directed)
	}
	return cmp.Or(visit(from, "", false), visit(graph.Past(from, lag), to, true))
}

func parseLag(text string) (int, error) {
	lag, err := strconv.ParseFloat(cmp.Or(strings.TrimPrefix(text, "NA"), "0"), 64)
	if err != nil || lag != math.Trunc(lag) || math.Abs(lag) > 1e6 {
		return 0, fmt.Errorf("a lag is a whole number, not %s", data.Quote(text))
	}
	return int(lag), nil
}

// ReadOneStep reads a graph without lags as a time series', in which each arc is from one step back.
func ReadOneStep(ctx context.Context, path string) (g graph.Named, notices []string, err error) {
	b := newBuilder()
	add := edgeVisitor(func(from, to string, directed bool) error { return b.add(0, from, to, directed) })
	notices, err = readEdges(ctx, path, func(from, to string, directed bool) error { return add.lagged(from, to, directed, 1) })
	nodes, graphs := b.finish()
	return graph.Named{Nodes: nodes, Edges: slices.Concat(graphs...)}, notices, err
}

func readEdges(ctx context.Context, path string, visit edgeVisitor) (notices []string, err error) {
	if IsModel(path) {
		return nil, readModelEdges(ctx, path, visit)
	}
	if format, known := graphFormats[data.Ending(path)]; known {
		return nil, readText(ctx, path, func(text []byte) error { return format.parse(text, visit) })
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() { // a pipe can be read only once
		if err := readAdjacency(ctx, path, visit); !errors.Is(err, errNoMatrix) {
			return nil, err
		}
	}
	return readRecords(ctx, path, []string{"from", "to", "directed", "significant", "lag"}, 2, func(cells []string) error {
		directed, directedErr := truth(cells[2], "directed")
		significant, err := truth(cells[3], "significant")
		lag, lagErr := parseLag(cells[4])
		if err = cmp.Or(directedErr, err, lagErr); err != nil {
			return err
		}
		if !significant {
			return errors.Join(visit(cells[0], "", false), visit(cells[1], "", false))
		}
		return visit.lagged(cells[0], cells[1], directed, lag)
	})
}

func readModelEdges(ctx context.Context, path string, visit edgeVisitor) error {
	m, err := ReadModel(ctx, path)
	if err != nil {
		return err
	}
	for _, n := range m.Nodes {
		err = cmp.Or(err, visit(n.Name, "", false))
	}
	for _, e := range m.Graph().Edges() {
		err = cmp.Or(err, visit(m.Nodes[e.From].Name, m.Nodes[e.To].Name, e.Directed))
	}
	return err
}

// ReadEnsemble reads graphs from the columns replicate, from, to and perhaps directed.
func ReadEnsemble(ctx context.Context, path string) (nodes []string, graphs [][]graph.Edge, notices []string, err error) {
	b, indexes := newBuilder(), map[string]int{}
	notices, err = readRecords(ctx, path, []string{"replicate", "from", "to", "directed"}, 3, func(cells []string) error {
		if cells[0] == "" || cells[0] == "-" || cells[0] == "NA" {
			return errors.New("the replicate is not named")
		}
		if _, seen := indexes[cells[0]]; !seen {
			indexes[strings.Clone(cells[0])] = len(indexes)
		}
		return b.addRecord(indexes[cells[0]], cells[1], cells[2], cells[3])
	})
	if nodes, graphs = b.finish(); err == nil && (len(graphs) < 2 || len(nodes) < 2) {
		err = fmt.Errorf("%s: variability needs two graphs and two nodes, and there are %d and %d", path, len(graphs), len(nodes))
	}
	return nodes, graphs, append(notices, lookalikes(nodes)...), err
}
