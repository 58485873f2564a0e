package formats

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"edgewise/core/data"
	"edgewise/core/engine"
	"edgewise/core/infer"
	"edgewise/core/model"
	"edgewise/display"
	"edgewise/formats/models"
)

// IsModel reports whether a path names a model file. A session has the same ending as our own, so that one is looked into.
func IsModel(path string) bool {
	if data.Ending(path) != ".toml" {
		return slices.Contains(models.Endings, data.Ending(path))
	}
	source, err := data.Open(context.Background(), path)
	if err != nil {
		return false
	}
	defer source.Close()
	start, _ := io.ReadAll(io.LimitReader(data.Unmarked(source), 1<<16)) // a fault shows when it is read in earnest
	return models.IsTOML(start)
}

// ReadModel reads a model in the format that the path's ending names.
func ReadModel(ctx context.Context, path string) (m *model.Model, err error) {
	if !slices.Contains(models.Endings, data.Ending(path)) {
		return nil, engine.Usagef("%s is not a model or a session, whose endings are %s; `edgewise fit` makes a model from data", path, data.List(models.Endings))
	}
	err = readBytes(ctx, path, data.Unmarked, func(text []byte) error {
		m, err = models.Parse(text, data.Ending(path))
		return err
	})
	return m, err
}

// CheckModelTarget is CheckTarget that also spares a session.
func CheckModelTarget(path string, inputs ...string) error {
	if info, err := os.Stat(path); err == nil && info.Size() > 0 && data.Ending(path) == ".toml" && !IsModel(path) {
		return fmt.Errorf("%s is there already and is not a model, so it will not be overwritten", path)
	}
	return CheckTarget(path, models.Endings, inputs...)
}

// WriteModel writes a model, and says what the format could not hold.
func WriteModel(ctx context.Context, path string, m *model.Model) (notices []string, err error) {
	if data.Ending(path) != ".toml" && m.Undirected && m.Nodes[0].Discrete() {
		n, err := infer.Compile(ctx, m)
		if err != nil {
			return nil, err
		}
		m, notices = n.Model, []string{"the format needs arcs, so it gets a Bayesian network with the same distribution, whose arcs are not causal"}
	}
	if data.Ending(path) != ".toml" && slices.ContainsFunc(m.Nodes, func(n model.Node) bool { return n.Cuts != nil }) {
		notices = append(notices, "the format has no place for cut points; predicting from unbinned data needs a .toml model")
	}
	if data.Ending(path) != ".toml" && slices.ContainsFunc(m.Nodes, func(n model.Node) bool { return n.Unoriented }) {
		notices = append(notices, "the data did not identify the direction of every arc, which only a .toml model records; interventions depend on those")
	}
	text, err := models.Write(m, data.Ending(path))
	if err != nil {
		return nil, err
	}
	return notices, WriteFile(path, func(w io.Writer) error { _, err := w.Write(text); return err })
}

// AnswerObject lays out an answer for scripts.
func AnswerObject(m *model.Model, a *infer.Answer) Object {
	posteriors, errors := Object{}, Object{}
	var targets []int
	for _, p := range a.Posteriors {
		n := &m.Nodes[p.Node].Variable
		if targets = append(targets, p.Node); n.Discrete() {
			posteriors[n.Name], errors[n.Name] = byLevel(n, p.Probabilities), byLevel(n, p.Errors)
		} else {
			posteriors[n.Name], errors[n.Name] = Object{"mean": p.Mean, "sd": p.SD}, Object{"mean": append(p.Errors, 0)[0]}
		}
	}
	object := Object{
		"method": a.Method, "posteriors": posteriors, "log_evidence_probability": a.LogEvidence,
		"evidence_probability": json.Number(display.FromLog(a.LogEvidence, 15)),
	}
	if a.Unweighed {
		object["evidence_probability"], object["log_evidence_probability"] = nil, nil
	}
	if a.Samples > 0 {
		object["samples"], object["effective_samples"], object["standard_errors"] = a.Samples, math.Round(a.Effective), errors
	}
	if a.Joint != nil {
		object["joint"] = jointObject(m, a, targets)
	}
	if a.Explanation != nil {
		values := Object{}
		for v, value := range a.Explanation {
			if values[m.Nodes[v].Name] = m.Nodes[v].InUnits(value); m.Nodes[v].Discrete() {
				values[m.Nodes[v].Name] = m.Nodes[v].Format(value)
			}
		}
		object["explanation"], object["explanation_probability"] = values, json.Number(display.FromLog(a.LogExplanation, 15))
	}
	return object
}

func jointObject(m *model.Model, a *infer.Answer, targets []int) Object {
	object := Object{"nodes": m.NamesOf(targets)}
	if !m.Nodes[targets[0]].Discrete() {
		object["covariance"] = slices.Collect(slices.Chunk(a.Joint, len(targets)))
		return object
	}
	cells := make([]Object, len(a.Joint))
	for place, p := range a.Joint {
		if cells[place] = (Object{"levels": m.Configuration(targets, place), "probability": p}); a.JointErrors != nil {
			cells[place]["standard_error"] = a.JointErrors[place]
		}
	}
	object["cells"] = cells
	return object
}

// PredictionObject lays out predictions for scripts.
func PredictionObject(p *engine.Prediction) Object {
	rows := make([]Object, len(p.Posteriors))
	for row, posterior := range p.Posteriors {
		if p.Target.Discrete() {
			rows[row] = Object{"value": p.Target.Format(p.Best(row)), "probabilities": byLevel(p.Target, posterior.Probabilities)}
		} else {
			rows[row] = Object{"value": p.Target.InUnits(posterior.Mean), "mean": posterior.Mean, "sd": posterior.SD}
		}
		if p.Identifier != nil {
			rows[row]["id"] = p.Identifier.Cell(row)
		}
	}
	object := Object{"target": p.Target.Name, "rows": len(rows), "predictions": rows}
	if p.Judged > 0 {
		object[map[bool]string{true: "misclassification", false: "rmse"}[p.Target.Discrete()]] = p.Loss
	}
	return object
}

func byLevel(x *model.Variable, numbers []float64) map[string]float64 {
	named := make(map[string]float64, len(numbers))
	for level, number := range numbers {
		named[x.Levels[level]] = number
	}
	return named
}
