package prepare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"edgewise/core/data"
	"edgewise/core/stats"
)

// Panel gives, by row, the row that is one step earlier or else −1, and a number for the subject. Either is nil if its column is "".
func Panel(table *data.Table, time, subject string) (earlier, subjects []int32, err error) {
	p := newPrepared(table, Options{Time: time, Subject: subject, Lags: 1})
	if time != "" {
		_, err = p.Column(time)
	}
	if err = cmp.Or(err, p.readGroups(context.Background())); err == nil {
		err = p.readSchedule(context.Background())
	}
	if err == nil && p.Problems != nil {
		err = errors.New(p.Problems[0])
	}
	if s := p.schedule; s != nil {
		earlier = slices.Repeat([]int32{-1}, table.Rows)
		for at, row := range s.order {
			if s.follows[at] {
				earlier[row] = int32(s.order[at-1])
			}
		}
	}
	return earlier, p.Subjects, err
}

// SubjectMeans gives each row the mean of its subject's values, summed in the given order of the rows or else as they come.
func SubjectMeans(values []float64, subjects, order []int32) []float64 {
	if order == nil {
		order = stats.AllRows(len(values))
	}
	sums, counts, means := make([]float64, slices.Max(subjects)+1), make([]float64, slices.Max(subjects)+1), make([]float64, len(values))
	for _, row := range order {
		if x := values[row]; !math.IsNaN(x) {
			sums[subjects[row]], counts[subjects[row]] = sums[subjects[row]]+x, counts[subjects[row]]+1
		}
	}
	for row, subject := range subjects {
		means[row] = sums[subject] / counts[subject]
	}
	return means
}

// centre takes each subject's mean from its continuous values.
func (p *Prepared) centre(context.Context) error {
	switch {
	case p.options.Centre && p.Subjects == nil:
		return fmt.Errorf("--centre needs --subject COLUMN")
	case p.Subjects == nil || p.rows == 0:
		return nil
	case !p.options.Centre:
		p.noteLastingDifferences()
		return nil
	}
	rows := stats.AllRows(p.rows)
	if p.schedule != nil { // so that the rows' order does not decide the rounding
		slices.SortFunc(rows, func(a, b int32) int { return cmp.Compare(p.schedule.times[p.Kept[a]], p.schedule.times[p.Kept[b]]) })
	}
	for _, c := range p.used(continuous) {
		c.values, c.centred = slices.Clone(c.values), true
		for row, mean := range SubjectMeans(c.values, p.Subjects, rows) {
			if c.values[row] -= mean; math.Abs(c.values[row]) < 1e-11*math.Abs(mean) {
				c.values[row] = 0 // it is constant in this subject
			}
		}
	}
	return nil
}

// noteLastingDifferences names the columns in which the subjects' means hold a fifth of the variance, and differ far beyond chance.
func (p *Prepared) noteLastingDifferences() {
	const share, level = 0.2, 1e-9 // so strict, as successive rows are not independent
	groups, rows := float64(len(slices.Compact(slices.Sorted(slices.Values(p.Subjects))))), float64(p.rows)
	if p.options.Lags == 0 || groups < 2 || rows < 2*groups {
		return
	}
	differing := p.used(func(c *Column) bool {
		if c.values == nil {
			return false
		}
		between, within := 0.0, 0.0
		overall := stats.Mean(c.values, stats.SelectRows(nil, p.rows).Where(func(row int32) bool { return !math.IsNaN(c.values[row]) }))
		for row, mean := range SubjectMeans(c.values, p.Subjects, nil) {
			if x := c.values[row]; !math.IsNaN(x) {
				between, within = between+(mean-overall)*(mean-overall), within+(x-mean)*(x-mean)
			}
		}
		test := distuv.F{D1: groups - 1, D2: rows - groups}
		return between > share*(between+within) && (within == 0 || test.Survival(between/test.D1/(within/test.D2)) < level)
	})
	if len(differing) > 0 {
		p.notice("the subjects' means differ in %s, which can pass for dynamics and give false arcs; --centre removes them", data.List(namesOf(differing)))
	}
}

// noteRoles names the variables that are called as times, subjects or interventions usually are.
func (p *Prepared) noteRoles(context.Context) error {
	roles := map[string]string{"time": "time", "timepoint": "time", "subject": "subject", "int": "interventions", "intervention": "interventions"}
	given := map[string]string{"time": p.options.Time, "subject": p.options.Subject, "interventions": p.options.Interventions}
	var flags []string
	for _, c := range p.used(every) {
		if strings.EqualFold(c.Name, "int") && c.Numbers == nil { // Sachs's has column numbers, and ALARM's is the intubation
			continue
		}
		if role := roles[strings.ToLower(c.Name)]; role != "" && given[role] == "" && p.options.Only == nil {
			flags = append(flags, "--"+role+" "+c.Name)
		}
	}
	if flags != nil {
		p.notice("a column counts as a variable unless it is given a role, as by %s", strings.Join(flags, " "))
	}
	return nil
}
