package display

import (
	"fmt"
	"strings"

	"edgewise/core/data"
	"edgewise/core/engine"
)

// Fitting says how a model was fitted.
func Fitting(f *engine.Fitted) string {
	parts := []string{Whole(f.Rows) + " rows", "estimator " + f.Settings.Text("estimator")}
	if f.Settings.Has("iss") {
		parts = append(parts, "iss "+engine.Format(f.Settings["iss"]))
	}
	if f.Steps > 0 {
		parts = append(parts, data.Count(f.Steps, "step")+" of EM")
	}
	if f.LogLikelihood != nil {
		parts = append(parts, fmt.Sprintf("log-likelihood %.2f", *f.LogLikelihood))
	}
	return strings.Join(parts, " · ")
}

// Known writes a question's evidence.
func Known(query engine.Settings) string {
	var entries []string
	for _, kind := range engine.EvidenceKinds {
		for _, entry := range query.List(kind) {
			entries = append(entries, strings.TrimPrefix(kind+" ", "given ")+entry)
		}
	}
	return Clean(strings.Join(entries, ", "))
}

// Prediction sums up predictions, and how they did where the rows have values of their own.
func Prediction(p *engine.Prediction) string {
	text := fmt.Sprintf("%s predicted in %s", p.Target.Name, data.Count(len(p.Posteriors), "row"))
	switch {
	case p.Judged == 0:
		return text
	case p.Target.Discrete():
		return text + fmt.Sprintf(" · %.2f%% wrong in the %d that have it", 100*p.Loss, p.Judged)
	}
	return text + fmt.Sprintf(" · root mean square error %.4g in the %d that have it", p.Loss, p.Judged)
}
