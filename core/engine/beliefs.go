package engine

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"edgewise/core/bn"
	"edgewise/core/data"
	"edgewise/core/graph"
	"edgewise/core/prepare"
	"edgewise/core/stats"
)

var arrow = regexp.MustCompile(`<->|-->|<--|->|<-|--|→|←|—`)

// HasArrow reports whether text names an arc or an edge.
func HasArrow(text string) bool { return arrow.MatchString(text) }

// readBeliefs reads the knowledge settings against the variables' names.
func readBeliefs(s Settings, prepared *prepare.Prepared) (bn.Beliefs, error) {
	beliefs := bn.Beliefs{Tiers: map[int]int{}, Priors: map[graph.Edge]float64{}}
	r := &beliefReader{Beliefs: &beliefs, names: prepared.Names, find: prepared.Variable, undirected: MethodOf(s).Undirected(), slices: prepared.Slices}
	for _, reader := range []struct {
		name string
		read func(string) error
	}{{"require", r.require}, {"forbid", r.forbid}, {"tiers", r.tiers}, {"prior", r.prior}} {
		for _, entry := range s.List(reader.name) {
			if err := reader.read(entry); err != nil {
				return beliefs, Usagef("--%s %s: %w", reader.name, data.Quote(entry), err)
			}
		}
	}
	return beliefs, nil
}

type beliefReader struct {
	*bn.Beliefs
	names      []string // sorted
	find       func(name string) (int, error)
	undirected bool
	slices     *graph.Slices // of a time series
	everyLag   bool          // a source named without a lag stands for all, and not for lag 1
	tier       int
}

// nodes finds a variable, or all of them for a star.
func (r *beliefReader) nodes(name string) ([]int, error) {
	v, err := r.find(strings.TrimSpace(name))
	if err != nil && strings.TrimSpace(name) == "*" {
		return stats.Sequence(0, len(r.names)), nil
	}
	return []int{v}, err
}

// sources finds the tail of an arc. In a time series "A" is a step back, "A[t-2]" two, and "A[t]" at present.
func (r *beliefReader) sources(name string) ([]int, error) {
	name, now := strings.CutSuffix(strings.TrimSpace(name), map[bool]string{true: "[t]", false: ""}[r.slices != nil])
	nodes, err := r.nodes(name)
	if err != nil || now {
		return nodes, err
	}
	return slices.DeleteFunc(stats.Sequence(0, len(r.names)), func(v int) bool {
		if len(nodes) == 1 && r.slices.Lags[nodes[0]] > 0 {
			return v != nodes[0]
		}
		return len(nodes) == 1 && r.slices.Now[v] != nodes[0] || !r.everyLag && r.slices.Lags[v] != 1
	}), nil
}

// between lists the edges from each of some nodes to each of some others. Time directs those that cross it.
func (r *beliefReader) between(from, to string, directed bool) (edges []graph.Edge, err error) {
	tails, tailErr := r.sources(from)
	heads, headErr := r.nodes(strings.TrimSuffix(strings.TrimSpace(to), map[bool]string{true: "[t]"}[r.slices != nil]))
	if err = cmp.Or(tailErr, headErr); err != nil {
		return nil, err
	}
	for _, u := range tails {
		for _, v := range heads {
			if u != v && (r.slices == nil || r.slices.Lags[v] == 0 || len(heads) == 1) {
				edges = append(edges, graph.Edge{From: u, To: v, Directed: directed || r.slices != nil && r.slices.Lags[u] > 0})
			}
		}
	}
	return edges, nil
}

// edges tries each arrow in the text, as a name may hold one too.
func (r *beliefReader) edges(text string) (edges []graph.Edge, err error) {
	err = errors.New("write an arc as A->B, in quotes for the shell")
	for _, at := range arrow.FindAllStringIndex(text, -1) {
		left, sign, right := text[:at[0]], text[at[0]:at[1]], text[at[1]:]
		forward, backward := strings.ContainsAny(sign, ">→"), strings.ContainsAny(sign, "<←")
		if backward {
			left, right = right, left
		}
		if edges, err = r.between(left, right, forward != backward); err != nil {
			continue
		}
		if back, err := r.between(right, left, false); err == nil && forward == backward && r.slices != nil && !strings.Contains(text, "[t") {
			edges = append(edges, back...)
		}
		if edges == nil {
			err = errors.New("an arc from a variable to itself is a cycle")
		}
		return edges, err
	}
	return nil, err
}

func (r *beliefReader) require(entry string) error {
	edges, err := r.edges(entry)
	if err == nil && !edges[0].Directed && !r.undirected {
		return errors.New("a required arc needs a direction; --prior 'A--B=0.999' favours an edge either way")
	}
	r.Required = append(r.Required, edges...)
	return err
}

func (r *beliefReader) forbid(entry string) error {
	r.everyLag = true
	edges, err := r.edges(entry)
	r.everyLag = false
	r.Forbidden = append(r.Forbidden, edges...)
	return err
}

func (r *beliefReader) prior(entry string) error {
	at := strings.LastIndexByte(entry, '=')
	probability, err := strconv.ParseFloat(strings.TrimSpace(entry[at+1:]), 64)
	if at < 0 || err != nil || !(probability > 0 && probability < 1) {
		return errors.New("write A->B=P, with P between 0 and 1; --require and --forbid are for certainty")
	}
	edges, err := r.edges(entry[:at])
	for _, e := range edges {
		if !e.Directed {
			e.From, e.To = e.Pair()[0], e.Pair()[1]
		}
		if old, given := r.Priors[e]; given && old != probability && len(edges) == 1 {
			return fmt.Errorf("it already has the prior %g", old)
		}
		r.Priors[e] = probability
	}
	return err
}

// tiers reads names parted by commas within a tier, and by < or ; between tiers.
// It takes the longest stretch that is a name, as names may hold those marks.
func (r *beliefReader) tiers(entry string) error {
	const longest = 6 // pieces
	for rest := entry + ";"; rest != ""; {
		var ends []int
		for at := 0; at < len(rest) && len(ends) < longest; at++ {
			if strings.IndexByte(",;<", rest[at]) >= 0 {
				ends = append(ends, at)
			}
		}
		end := ends[0]
		for _, later := range ends[1:] {
			if _, isName := slices.BinarySearch(r.names, strings.TrimSpace(rest[:later])); isName {
				end = later
			}
		}
		if name := strings.TrimSpace(rest[:end]); name != "" {
			v, err := r.find(name)
			if err != nil {
				return err
			}
			if tier, placed := r.Tiers[v]; placed && tier != r.tier {
				return fmt.Errorf("%s is in two tiers", r.names[v])
			}
			r.Tiers[v] = r.tier
		}
		if rest[end] != ',' {
			r.tier++
		}
		rest = rest[end+1:]
	}
	return nil
}

// blockedByTiers finds a continuous and a discrete variable whose only lawful arc a conditional Gaussian network bars.
func blockedByTiers(tiers map[int]int, levels []int) (from, to int, found bool) {
	from, to = -1, -1
	for v := range levels {
		if tier, placed := tiers[v]; placed && levels[v] == 0 && (from < 0 || tier < tiers[from]) {
			from = v
		} else if placed && levels[v] > 0 && (to < 0 || tier > tiers[to]) {
			to = v
		}
	}
	return from, to, from >= 0 && to >= 0 && tiers[from] < tiers[to]
}
