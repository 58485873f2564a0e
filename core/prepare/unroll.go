package prepare

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/data"
	"edgewise/core/graph"
	"edgewise/core/limits"
	"edgewise/core/stats"
)

// Course is a time series before its lags were taken.
type Course struct {
	Data        *stats.Data // its variables are the present ones
	Times       []float64   // by row
	First, Last string      // the earliest and the latest, as the file writes them
}

// unroll makes each row a transition: the variables at one time, with their values so many steps before.
func (p *Prepared) unroll() error {
	s, lags := p.schedule, p.options.Lags
	if at := slices.IndexFunc(p.Names, func(name string) bool { _, lag := graph.SplitLag(name); return lag > 0 }); at >= 0 {
		return fmt.Errorf("the column %s is named as a lag would be; rename or --ignore it", p.Names[at])
	}
	if err := limits.Check(8*float64(lags+1)*float64(p.rows)*float64(len(p.Names)), "the table with its lags", "use fewer --lags"); err != nil {
		return err
	}
	position := slices.Repeat([]int32{-1}, p.Table.Rows)
	p.Course, p.Subjects = &Course{Data: p.Data}, nil
	for row, original := range p.Kept {
		position[original], p.Course.Times = int32(row), append(p.Course.Times, s.times[original])
	}
	times, _ := p.Column(p.options.Time) // the schedule came from it
	if p.rows > 0 {
		p.Course.First, p.Course.Last = times.Cell(int(p.Kept[floats.MinIdx(p.Course.Times)])), times.Cell(int(p.Kept[floats.MaxIdx(p.Course.Times)]))
	}
	sources, run := make([][]int32, lags+1), 0 // by lag, the rows that the transitions read; the rows so far without a gap
	for at, row := range s.order {
		if !s.follows[at] {
			run = 0
		}
		if run++; position[row] < 0 {
			run = 0
		}
		for lag := 0; run > lags && lag <= lags; lag++ {
			sources[lag] = append(sources[lag], position[s.order[at-lag]])
		}
		if run > lags {
			p.Continues, p.Subjects = append(p.Continues, run > lags+1), append(p.Subjects, s.subjects[row])
		}
	}
	now := sources[0]
	p.notice("%s of lag %d can be used, from %s", data.Count(len(now), "transition"), lags, data.Count(int(s.subjects[s.order[len(s.order)-1]])+1, "subject"))
	if len(now) < minRows {
		p.problem("learning needs %d transitions, and the series have %d", minRows, len(now))
		return nil
	}
	present, names := p.Data, p.Names
	p.Names, p.Kept, p.LogVolume = nil, stats.Pick(p.Kept, now), stats.Pick(p.LogVolume, now)
	for _, name := range names {
		for lag := range lags + 1 {
			p.Names = append(p.Names, graph.Past(name, lag))
		}
	}
	slices.Sort(p.Names)
	p.Slices, p.Data = graph.SlicesOf(p.Names), &stats.Data{Rows: len(now), Rule: present.Rule, Lossy: present.Lossy, Intervened: stats.Pick(present.Intervened, now)}
	for node, lag := range p.Slices.Lags {
		v, _ := slices.BinarySearch(names, p.Names[p.Slices.Now[node]])
		p.Data.Levels = append(p.Data.Levels, present.Levels[v])
		p.Data.Codes, p.Data.Values = append(p.Data.Codes, stats.Pick(present.Codes[v], sources[lag])), append(p.Data.Values, stats.Pick(present.Values[v], sources[lag]))
		if !slices.ContainsFunc(stats.AllRows(len(now)), func(row int32) bool { return !p.Data.Missing(node, row) }) {
			p.problem("no transition has a value of %s; --ignore its column", p.Names[node])
		}
	}
	for row, v := range p.Data.Intervened {
		if v >= 0 {
			node, _ := slices.BinarySearch(p.Names, names[v])
			p.Data.Intervened[row] = int32(node)
		}
	}
	return nil
}
