package graph

import (
	"slices"
	"strconv"
	"strings"
)

// Past names a variable so many steps back, as in "x[t-1]". A time series' network has a node for each such name.
func Past(name string, lag int) string {
	if lag == 0 {
		return name
	}
	return name + "[t-" + strconv.Itoa(lag) + "]"
}

// SplitLag is the inverse of Past.
func SplitLag(name string) (variable string, lag int) {
	if at := strings.LastIndex(name, "[t-"); at > 0 {
		if lag, _ = strconv.Atoi(strings.TrimSuffix(name[at+3:], "]")); lag > 0 && Past(name[:at], lag) == name {
			return name[:at], lag
		}
	}
	return name, 0
}

// Slices says, of each node of a time series' network, what it is and when.
type Slices struct {
	Lags          []int
	Now           []int // the node of the same variable at present
	Present, Past []int // the nodes of lag 0, and the others
}

// SlicesOf reads sorted names, among which each past node has its present one.
func SlicesOf(names []string) *Slices {
	s := &Slices{Lags: make([]int, len(names)), Now: make([]int, len(names))}
	for v, name := range names {
		variable, lag := SplitLag(name)
		if now, found := slices.BinarySearch(names, variable); lag > 0 && found {
			s.Lags[v], s.Now[v], s.Past = lag, now, append(s.Past, v)
		} else {
			s.Now[v], s.Present = v, append(s.Present, v)
		}
	}
	return s
}

// At lists each present node's own past, so many steps back.
func (s *Slices) At(lag int) map[int]int {
	nodes := map[int]int{}
	for v, own := range s.Lags {
		if own == lag {
			nodes[s.Now[v]] = v
		}
	}
	return nodes
}
