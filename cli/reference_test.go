package cli

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"edgewise/core/engine"
)

var update = flag.Bool("update", false, "rewrite the generated page")

func referencePage() string {
	var page strings.Builder
	page.WriteString("# Reference\n\nThis page is made from the tables in `core/engine`, `core/score` and `core/citest`.\n")
	all := topics()
	for i, t := range all {
		if i == 0 || t.Family != all[i-1].Family {
			fmt.Fprintf(&page, "\n## %s\n\n| Name | What it is | Data | Parameters | Source |\n|---|---|---|---|---|\n", t.Family)
		}
		var names []string
		for _, p := range t.Parameters {
			names = append(names, p.Name)
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s | %s | %s |\n", t.Name, t.Summary, t.Data, strings.Join(names, ", "), t.Citation)
	}
	page.WriteString("\n## Settings\n\nEach is a flag, a row of the workbench's forms, and a key of a session's `[run.settings]`.\n")
	for i, p := range engine.Params {
		if i == 0 || p.Group != engine.Params[i-1].Group {
			fmt.Fprintf(&page, "\n### %s\n\n| Flag | Meaning | Commands |\n|---|---|---|\n", p.Group)
		}
		tasks := slices.DeleteFunc([]engine.Task{engine.Inspect, engine.Learn, engine.Boot, engine.Sweep, engine.Validate, engine.Measure, engine.Score, engine.Test,
			engine.Fit, engine.Query, engine.Predict, engine.Sample},
			func(t engine.Task) bool { return !t.Offers(p) })
		fmt.Fprintf(&page, "| `--%s` | %s | %s |\n", p.Name, strings.NewReplacer("<", `\<`, "*", `\*`).Replace(describe(p)), strings.Trim(fmt.Sprint(tasks), "[]"))
	}
	return page.String()
}

func TestTheReferencePageIsCurrent(t *testing.T) {
	const path = "../docs/reference.md"
	if *update {
		_ = os.WriteFile(path, []byte(referencePage()), 0o666)
	}
	if text, err := os.ReadFile(path); string(text) != referencePage() {
		t.Errorf("%s is out of date (%v); run go test ./cli -update", path, err)
	}
}
