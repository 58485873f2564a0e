package prepare

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"edgewise/core/data"
)

// setTypes obeys the user's choices, and sets aside what cannot be learned from.
func (p *Prepared) setTypes(context.Context) error {
	for _, choice := range []struct {
		kind  data.Kind
		names []string
	}{{data.Discrete, p.options.Discrete}, {data.Ordinal, p.options.Ordinal}, {data.Continuous, p.options.Continuous}} {
		for _, name := range choice.names {
			if err := p.retype(name, choice.kind); err != nil {
				return fmt.Errorf("--%s: %w", choice.kind, err)
			}
		}
	}
	if err := p.ignore(); err != nil {
		return err
	}
	aside := map[data.Kind][]string{}
	for _, c := range p.used(every) {
		if !c.Kind.Learnable() {
			aside[c.Kind] = append(aside[c.Kind], c.Name)
			c.setAside(string(c.Kind))
			continue
		}
		if c.wasLevels = p.options.Numbers && c.countsAsNumbers(); c.wasLevels {
			c.Column, _ = c.As(data.Continuous) // only levels can be too many
		}
		c.codes, c.levels, c.values = c.Codes, len(c.Levels), c.Values
		p.checkCells(c)
	}
	for _, kind := range []data.Kind{data.Identifier, data.Date} {
		if names := aside[kind]; names != nil {
			p.notice("set aside %s: %s; --discrete or --continuous puts one back", data.Count(len(names), string(kind)+" column"), data.List(names))
		}
	}
	if names := aside[data.Constant]; names != nil {
		p.notice("set aside %s: %s", data.Count(len(names), "constant or empty column"), data.List(names))
	}
	return nil
}

func (p *Prepared) ignore() error {
	for _, name := range p.options.Ignore {
		c, err := p.Column(name)
		if err != nil {
			return fmt.Errorf("--ignore: %w", err)
		}
		c.setAside("ignored")
	}
	for _, role := range [][2]string{{"interventions", p.options.Interventions}, {"subject", p.options.Subject}, {"time", p.options.Time}} {
		if role[1] == "" {
			continue
		}
		c, err := p.Column(role[1])
		if err != nil {
			return fmt.Errorf("--%s: %w", role[0], err)
		}
		c.setAside("names the " + role[0])
	}
	wanted := map[*Column]bool{}
	for _, name := range p.options.Only {
		c, err := p.Column(name)
		if err != nil {
			return err
		}
		wanted[c] = true
	}
	for _, c := range p.used(func(c *Column) bool { return p.options.Only != nil && !wanted[c] }) {
		c.setAside("not asked for")
	}
	return nil
}

func (p *Prepared) retype(name string, kind data.Kind) error {
	c, err := p.Column(name)
	if err != nil {
		return err
	}
	if c.chosen && c.Kind != kind {
		return fmt.Errorf("%s is also given as %s", c.Name, c.Kind)
	}
	c.chosen = true
	c.Column, err = c.As(kind)
	return err
}

// checkCells reports text, infinities and codes among numbers.
func (p *Prepared) checkCells(c *Column) {
	if c.Doubt != "" {
		p.problem("column %s: %s", c.Name, c.Doubt)
	}
	if row := MissingCode(c.values); row >= 0 && !c.chosen {
		p.problem("%s, column %s: %s lies far from all else, like a code for a missing value; use --na %[3]s if it is one, and --continuous %[2]s if not",
			p.Table.Place(row), c.Name, c.Cell(row))
	}
	if len(c.Strays) == 0 {
		return
	}
	first, more := c.Strays[0], ""
	if len(c.Strays) > 1 {
		more = fmt.Sprintf(" (%s in all)", data.Count(len(c.Strays), "such cell"))
	}
	p.problem("%s, column %s: %s is not a finite number%s; correct it, or use --na, --discrete or --ignore",
		p.Table.Place(first.Row), c.Name, data.Quote(first.Text), more)
}

// MissingCode finds a number such as −999 that lies five times the range of the others away from them, or returns −1.
func MissingCode(values []float64) int {
	isCode := func(x float64) bool { x = math.Abs(x); return x == 99 || x == 999 || x == 9999 || x == 99999 }
	if !slices.ContainsFunc(values, isCode) {
		return -1
	}
	low, high, others := math.Inf(1), math.Inf(-1), 0
	for _, x := range values {
		if !isCode(x) && !math.IsNaN(x) {
			low, high, others = min(low, x), max(high, x), others+1
		}
	}
	return slices.IndexFunc(values, func(x float64) bool {
		return isCode(x) && others >= 10 && low < high && max(low-x, x-high) > 5*(high-low)
	})
}

// readInterventions reads each row's perturbed column, by name or 1-based number.
func (p *Prepared) readInterventions(context.Context) error {
	if p.options.Interventions == "" {
		return nil
	}
	source, err := p.Column(p.options.Interventions)
	if err != nil {
		return err
	}
	p.intervened = make([]int32, p.rows)
	known := map[string]int{}
	for row := range p.intervened {
		cell := source.Cell(row)
		at, seen := known[cell]
		if !seen {
			if at, err = p.findTarget(cell, source); err != nil {
				p.problem("%s, column %s: %v", p.Table.Place(row), source.Name, err)
			}
			known[cell] = at
		}
		p.intervened[row] = int32(at)
	}
	return nil
}

// readGroups numbers the subjects and the strata.
func (p *Prepared) readGroups(context.Context) (err error) {
	if p.Subjects, err = p.numberGroups(p.options.Subject, true); err != nil {
		return err
	}
	if p.Strata, err = p.numberGroups(p.options.Strata, false); err != nil {
		return fmt.Errorf("--strata: %w", err)
	}
	return nil
}

func (p *Prepared) numberGroups(name string, complete bool) ([]int32, error) {
	if name == "" {
		return nil, nil
	}
	c, err := p.Column(name)
	if err != nil {
		return nil, err
	}
	ids, numbers := make([]int32, p.rows), map[string]int32{}
	for row := range ids {
		cell := c.Cell(row)
		if _, seen := numbers[cell]; !seen {
			if numbers[cell] = int32(len(numbers)); cell == "" && complete {
				p.problem("%s, column %s: the subject is missing", p.Table.Place(row), c.Name)
			}
		}
		ids[row] = numbers[cell]
	}
	if !complete && 2*len(numbers) > p.rows {
		return nil, fmt.Errorf("%s has %d different values in %d rows, so resampling within them would change little", c.Name, len(numbers), p.rows)
	}
	return ids, nil
}

func (p *Prepared) findTarget(cell string, source *Column) (int, error) {
	at, err := data.Find(p.names, cell, "column")
	if number, notNumber := strconv.Atoi(cell); err != nil && notNumber == nil {
		if at, err = number-1, nil; number < 0 || number > len(p.names) {
			err = fmt.Errorf("there is no column number %d", number)
		}
	}
	switch {
	case err != nil && slices.Contains([]string{"", "none", "-", "control", "obs", "observational"}, strings.ToLower(cell)):
		return -1, nil
	case err != nil:
		return -1, fmt.Errorf("%w (0, none or an empty cell means no intervention)", err)
	case at >= 0 && p.Columns[at] == source:
		return -1, fmt.Errorf("%s names this column itself; numbers count all the file's columns from 1", data.Quote(cell))
	}
	return at, nil
}
