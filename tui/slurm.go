package tui

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"edgewise/cluster"
	"edgewise/display"
)

// pickSlurm edits what each task asks for, and submits the form's bootstrap or sweep.
func (m *model) pickSlurm() {
	r := &m.slurm
	choices := []choice{{label: "Submit", note: display.Settings(m.work.resolved(m.work.resampling())), do: func() {
		m.work.requestOn(m.work.spec(m.work.resampling()), new(*r))
		m.tell("You can quit or disconnect: opening this session picks the job up again. Esc cancels it.")
	}}}
	field := func(name, value, unset string, set func(text string) error) {
		choices = append(choices, choice{label: name, note: cmp.Or(value, unset), do: func() {
			m.ask(name+": ", value, func(text string) error {
				err := set(strings.TrimSpace(text))
				if err == nil {
					m.pickSlurm()
				}
				return err
			})
		}})
	}
	number := func(name string, value *int) {
		field(name, strconv.Itoa(*value), "", func(text string) error {
			before := *value
			*value, _ = strconv.Atoi(text)
			err := r.Check()
			if err != nil {
				*value = before
			}
			return err
		})
	}
	number("tasks", &r.Tasks)
	number("CPUs a task", &r.CPUs)
	for i, value := range []*string{&r.Partition, &r.Account, &r.Time, &r.Memory} {
		field([]string{"partition", "account", "time limit", "memory a task"}[i], *value, map[bool]string{true: "an estimate", false: "the site's default"}[value == &r.Memory], func(text string) error {
			*value = text
			return nil
		})
	}
	m.pick(&picker{title: "Run on Slurm", help: "The replicates go to the cluster as one job array, and stream in here.", source: func(text string) []choice { return narrow(choices, text) }}, "", nil)
}

func slurmObstacle(m *model) string {
	if why := someData(m); why != "" {
		return why
	}
	if err := cluster.Available(); err != nil {
		return fmt.Sprint(err)
	}
	return ""
}
