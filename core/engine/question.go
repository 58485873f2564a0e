package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/data"
	"edgewise/core/infer"
	"edgewise/core/model"
)

// EvidenceKinds lists the settings that hold evidence.
var EvidenceKinds = []string{"given", "do", "soft", "revise"}

// SplitEvidence reads NODE=TEXT. It tries each equals sign, as names and levels may hold one too.
func SplitEvidence(m *model.Model, entry string) (v int, text string, err error) {
	err = errors.New("write NODE=VALUE")
	for at, first := 0, true; at < len(entry); at++ {
		if entry[at] != '=' {
			continue
		}
		found, unknown := m.Find(entry[:at])
		if unknown == nil && (err != nil || len(entry[:at]) == len(m.Nodes[found].Name) && parses(m, found, entry[at+1:])) {
			v, text, err = found, entry[at+1:], nil
		} else if first {
			err = unknown
		}
		first = false
	}
	return v, text, err
}

func parses(m *model.Model, v int, text string) bool {
	_, err := m.Nodes[v].Parse(text)
	return err == nil
}

func readEvidence[T any](m *model.Model, s Settings, name string, parse func(*model.Variable, string) (T, error)) (map[int]T, error) {
	byNode, texts := map[int]T{}, map[int]string{}
	for _, entry := range s.List(name) {
		v, text, err := SplitEvidence(m, entry)
		if err == nil {
			byNode[v], err = parse(&m.Nodes[v].Variable, text)
		}
		if earlier, twice := texts[v]; err == nil && twice && earlier != fmt.Sprint(byNode[v]) {
			err = fmt.Errorf("%s has another value already", m.Nodes[v].Name)
		}
		if texts[v] = fmt.Sprint(byNode[v]); err != nil {
			return nil, Usagef("--%s %s: %w", name, data.Quote(entry), err)
		}
	}
	return byNode, nil
}

func parseWeights(x *model.Variable, text string) (weights []float64, err error) {
	if !x.Discrete() {
		return nil, fmt.Errorf("%s is continuous, and so has no levels to weigh", x.Name)
	}
	for piece := range strings.SplitSeq(text, ",") {
		weight, err := strconv.ParseFloat(strings.TrimSpace(piece), 64)
		if err != nil || !(weight >= 0 && weight < 1e100) {
			return nil, fmt.Errorf("%s is not a number of 0 or more", data.Quote(piece))
		}
		weights = append(weights, weight)
	}
	if len(weights) != len(x.Levels) || floats.Sum(weights) == 0 {
		return nil, fmt.Errorf("%s needs %d numbers, not all 0, for %s", x.Name, len(x.Levels), data.List(x.Levels))
	}
	return weights, nil
}

func parseTable(x *model.Variable, text string) ([]float64, error) {
	table, err := parseWeights(x, text)
	if err != nil {
		return nil, err
	}
	if err := model.Normalise(table, false); err != nil {
		return nil, fmt.Errorf("the table %w", err)
	}
	return table, nil
}

// Question reads the query settings against a model.
func (s Settings) Question(m *model.Model) (q infer.Question, err error) {
	q = infer.Question{Joint: get[bool](s, "joint"), Explain: get[bool](s, "explain"), Method: s.Text("method"), Samples: valueOf[int](s, "samples"), Seed: uint64(valueOf[int](s, "seed"))}
	var faults [4]error
	q.Given, faults[0] = readEvidence(m, s, "given", (*model.Variable).Parse)
	q.Do, faults[1] = readEvidence(m, s, "do", (*model.Variable).Parse)
	q.Soft, faults[2] = readEvidence(m, s, "soft", parseWeights)
	q.Revised, faults[3] = readEvidence(m, s, "revise", parseTable)
	for _, name := range s.List("target") {
		v, err := m.Find(name)
		if err != nil {
			return q, Usagef("--target: %w", err)
		}
		if !slices.Contains(q.Targets, v) {
			q.Targets = append(q.Targets, v)
		}
	}
	return q, errors.Join(faults[:]...)
}

// Ask answers the query settings.
func Ask(ctx context.Context, n *infer.Network, s Settings) (*infer.Answer, error) {
	question, err := s.Question(n.Source)
	if err != nil {
		return nil, err
	}
	answer, err := n.Ask(ctx, question)
	if err != nil {
		return nil, err
	}
	var rescaled []string
	for _, p := range answer.Posteriors {
		if x := n.Nodes[p.Node]; math.IsNaN(p.Mean + p.SD + floats.Sum(p.Probabilities) + answer.LogEvidence) {
			return nil, fmt.Errorf("the evidence lies too far out to give %s a distribution", x.Name)
		} else if !x.Discrete() && x.Rescaled() {
			rescaled = append(rescaled, x.Name)
		}
	}
	if rescaled != nil {
		answer.Notices = append(answer.Notices, data.List(rescaled)+": means and deviations are on the transformed scale, though evidence is in the data's units")
	}
	return answer, nil
}
