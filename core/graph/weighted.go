package graph

// Figures are what an undirected model says of an edge. Not every learner gives all.
type Figures struct {
	Weight         float64
	P, Q, LocalFDR float64
}

// Weighted is an edge with its figures.
type Weighted struct {
	Edge
	Figures
}

// Join returns an undirected edge of some weight, with the smaller node first.
func Join(u, v int, weight float64) Weighted {
	return Weighted{Edge{From: min(u, v), To: max(u, v)}, Figures{Weight: weight}}
}

// Rules say which pairs an undirected graph must join (true) and must not (false). Pairs have the smaller node first.
type Rules map[[2]int]bool

// Requires reports whether u and v must be joined.
func (r Rules) Requires(u, v int) bool { return r[Edge{From: u, To: v}.Pair()] }

// Allows reports whether u and v may be joined.
func (r Rules) Allows(u, v int) bool {
	required, ruled := r[Edge{From: u, To: v}.Pair()]
	return required || !ruled
}
