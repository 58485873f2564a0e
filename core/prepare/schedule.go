package prepare

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"edgewise/core/data"
	"edgewise/core/stats"
)

// schedule is when, and of whom, each row of a table is.
type schedule struct {
	times    []float64 // by row
	order    []int     // the rows by subject, and then by time
	subjects []int32   // by row, numbered in that order
	follows  []bool    // by place in the order: one step after the row before
}

// readSchedule comes before any row is dropped, as the times of all rows say where the gaps are.
func (p *Prepared) readSchedule(context.Context) error {
	if p.options.Time == "" {
		return nil
	}
	c, _ := p.Column(p.options.Time) // found when it was set aside
	times, row, err := c.Times()
	if err != nil {
		p.problem("%s, column %s: %v", p.Table.Place(row), c.Name, err)
		return nil
	}
	names := make([]string, p.rows)
	if subject, err := p.Column(p.options.Subject); err == nil {
		for row := range names {
			names[row] = data.Fold(subject.Cell(row))
		}
	}
	for row := 0; p.Table.First != nil && row < p.rows; row++ { // those of an appended table are others, and come last
		names[row] = fmt.Sprint(row >= p.Table.First.Rows, names[row])
	}
	s := &schedule{times: times, order: stats.Sequence(0, p.rows), subjects: make([]int32, p.rows), follows: make([]bool, p.rows)}
	slices.SortStableFunc(s.order, func(a, b int) int { return cmp.Or(cmp.Compare(names[a], names[b]), cmp.Compare(times[a], times[b])) })
	for at := 1; at < p.rows; at++ {
		before, row := s.order[at-1], s.order[at]
		if s.follows[at], s.subjects[row] = names[before] == names[row], s.subjects[before]; !s.follows[at] {
			s.subjects[row]++
		} else if times[before] == times[row] && p.options.Lags > 0 {
			p.problem("%s and %s are both at time %s%s", p.Table.Place(before), p.Table.Place(row), c.Cell(row),
				map[bool]string{true: "; if they are of different subjects or replicates, name that column with --subject", false: " of the same subject"}[p.options.Subject == ""])
			return nil
		}
	}
	if p.schedule = s; p.options.Lags > 0 {
		p.Notices = append(p.Notices, s.findGaps()...)
	}
	return nil
}

func (s *schedule) step(at int) float64 { return s.times[s.order[at]] - s.times[s.order[at-1]] }

// usualStep is the commonest step, give or take what months do, and the share of the steps that it makes up.
func usualStep(sorted []float64) (step, share float64) {
	for low, high := 0, 0; low < len(sorted); low++ {
		for high < len(sorted) && sorted[high] <= 1.2*sorted[low] {
			high++
		}
		if own := float64(high-low) / float64(len(sorted)); own > share {
			step, share = sorted[(low+high)/2], own
		}
	}
	return step, share
}

// findGaps stops lags at the holes of a regular series, and at the times that only other subjects have.
func (s *schedule) findGaps() (notices []string) {
	var steps []float64
	for at, follows := range s.follows {
		if follows {
			steps = append(steps, s.step(at))
		}
	}
	slices.Sort(steps)
	design := slices.Compact(slices.Sorted(slices.Values(s.times)))
	usual, share := usualStep(steps)
	// A long diary may miss most of its days, where a design of a few times is uneven on purpose.
	regular := share > 0.6 || len(design) >= 25 && share > 0.25 && !slices.ContainsFunc(steps, func(step float64) bool { return math.Abs(step/usual-math.Round(step/usual)) > 0.1 })
	var skipping []int
	kept := 0
	for at := range s.follows {
		if s.follows[at] = s.follows[at] && (!regular || s.step(at) < 1.5*usual); !s.follows[at] {
			continue
		}
		before, _ := slices.BinarySearch(design, s.times[s.order[at-1]])
		if kept++; design[before+1] != s.times[s.order[at]] {
			skipping = append(skipping, at)
		}
	}
	if 2*len(skipping) > kept {
		skipping, notices = nil, []string{"the subjects keep times of their own, so one's time is no gap in another's series"}
	}
	for _, at := range skipping {
		s.follows[at] = false
	}
	if gaps := len(steps) - kept + len(skipping); gaps > 0 {
		notices = append(notices, data.Count(gaps, "gap")+" in the series, which no lag crosses")
	}
	low, high := math.Inf(1), 0.0
	for at, follows := range s.follows {
		if follows {
			low, high = min(low, s.step(at)), max(high, s.step(at))
		}
	}
	if high > 1.2*low {
		notices = append(notices, fmt.Sprintf("the times are unevenly spaced, from %.4g to %.4g apart, and each step counts as one lag", low, high))
	}
	return notices
}
