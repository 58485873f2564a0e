// Package cluster hands job arrays to Slurm, through its own commands.
package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
)

// Request is what each task of an array asks for. Empty fields take the site's defaults.
type Request struct {
	Tasks     int    `toml:"tasks"`
	CPUs      int    `toml:"cpus"`
	Partition string `toml:"partition,omitempty"`
	Account   string `toml:"account,omitempty"`
	Time      string `toml:"time,omitempty"`
	Memory    string `toml:"memory,omitempty"`
}

// MostTasks is more than any site allows.
const MostTasks = 100_000

// Check refuses numbers that make no sense. Slurm judges the rest.
func (r Request) Check() error {
	if r.Tasks < 1 || r.Tasks > MostTasks || r.CPUs < 1 || r.CPUs > 4096 {
		return fmt.Errorf("a Slurm job takes 1 to %d tasks, of 1 to 4096 CPUs each", MostTasks)
	}
	return nil
}

// Available says so if this machine cannot submit.
func Available() error {
	if _, err := exec.LookPath("sbatch"); err != nil {
		return errors.New("there is no sbatch here, so Slurm cannot be reached; run this on the cluster's login node, or use `run --shard` with another scheduler")
	}
	return nil
}

// call lets a command finish even if the caller is interrupted, lest a job be submitted unseen.
func call(input, name string, arguments ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	var output, complaint bytes.Buffer
	command := exec.CommandContext(ctx, name, arguments...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &output, &complaint
	if err := command.Run(); err != nil {
		return "", fmt.Errorf("%s failed: %s", name, cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return strings.TrimSpace(output.String()), nil
}

var arrayLimits = regexp.MustCompile(`(MaxArraySize|max_array_tasks) *= *(\d+)`)

// ArrayLimit is the most tasks, numbered from 1, that the site allows in an array.
func ArrayLimit() int {
	limit := MostTasks
	configuration, err := call("", "scontrol", "show", "config")
	if err != nil {
		return 1000 // Slurm's default
	}
	for _, match := range arrayLimits.FindAllStringSubmatch(configuration, -1) {
		number, _ := strconv.Atoi(match[2])
		limit = min(limit, number-map[bool]int{true: 1}[match[1] == "MaxArraySize"])
	}
	return max(limit, 1)
}

// Array is some of a request's tasks. Each runs the command with --shard I/N, and appends its output to I.log in the folder.
type Array struct {
	Request
	Name    string // by which it is found again
	Numbers []int  // rising
	Command []string
	Folder  string
}

// ranges writes rising numbers as 1-3,7.
func ranges(numbers []int) string {
	var parts []string
	for first, last := 0, 0; first < len(numbers); first = last + 1 {
		for last = first; last+1 < len(numbers) && numbers[last+1] == numbers[last]+1; {
			last++
		}
		if parts = append(parts, strconv.Itoa(numbers[first])); last > first {
			parts[len(parts)-1] += "-" + strconv.Itoa(numbers[last])
		}
	}
	return strings.Join(parts, ",")
}

// Submit returns the job's number.
func (a Array) Submit() (string, error) {
	// Slurm's own messages, as of a time limit, go to the same log, unless it would misread the path.
	output := strings.ReplaceAll(a.Folder, "%", "%%") + "/%a.log"
	if strings.Contains(a.Folder, `\`) {
		output = "/dev/null"
	}
	arguments := []string{"--parsable", "--job-name=" + a.Name, "--array=" + ranges(a.Numbers), "--output=" + output, "--open-mode=append", "--nodes=1", "--ntasks=1", "--cpus-per-task=" + strconv.Itoa(a.CPUs)}
	for _, option := range [][2]string{{"partition", a.Partition}, {"account", a.Account}, {"time", a.Time}, {"mem", a.Memory}} {
		if option[1] != "" {
			arguments = append(arguments, "--"+option[0]+"="+option[1])
		}
	}
	script := fmt.Sprintf("#!/bin/sh\nexec %s --shard \"$SLURM_ARRAY_TASK_ID/%d\" >>%s/\"$SLURM_ARRAY_TASK_ID.log\" 2>&1\n", shellescape.QuoteCommand(a.Command), a.Tasks, shellescape.Quote(a.Folder))
	printed, err := call(script, "sbatch", arguments...)
	id, _, _ := strings.Cut(printed, ";")
	return id, err
}

// Queue is what is left of the arrays of one name.
type Queue struct {
	Job              string // its number; empty if none is left
	Running, Waiting int
	Reason           string // why some wait
}

func (q Queue) String() string {
	text := fmt.Sprintf("Slurm job %s: %d running, %d waiting", q.Job, q.Running, q.Waiting)
	if q.Running == 0 && q.Reason != "" && q.Reason != "None" {
		text += " (" + q.Reason + ")"
	}
	return text
}

// Look asks squeue, and so needs no accounting database.
func Look(name string) (q Queue, err error) {
	lines, err := call("", "squeue", "--noheader", "--all", "--array", "--name="+name, "--format=%F %t %r")
	for line := range strings.Lines(lines) {
		switch fields := append(strings.Fields(line), "", "", ""); fields[1] {
		case "R", "CG":
			q.Job, q.Running = fields[0], q.Running+1
		default:
			q.Job, q.Waiting, q.Reason = fields[0], q.Waiting+1, strings.TrimSpace(strings.Join(fields[2:], " "))
		}
	}
	return q, err
}

// Cancel ends the arrays of one name.
func Cancel(name string) error {
	_, err := call("", "scancel", "--name="+name)
	return err
}
