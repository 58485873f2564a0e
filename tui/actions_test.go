package tui

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the generated page")

func TestTheKeysPageIsCurrent(t *testing.T) {
	const path = "../docs/keys.md"
	m, page := &model{actions: actionTable()}, "# Keys\n\nThis page is made from the table in `tui/actions.go`. While you type in a field, keys are text.\n"
	for a := everywhere; a < areas; a++ {
		page += fmt.Sprintf("\n## %s\n\n| Keys | Action |\n|---|---|\n", append([]string{"Everywhere"}, areaNames[:]...)[a+1])
		for _, row := range helpRows(m.actionsIn(a)) {
			page += fmt.Sprintf("| `%s` | %s |\n", strings.ReplaceAll(row[0], " ", "` `"), row[1])
		}
	}
	if *update {
		_ = os.WriteFile(path, []byte(page), 0o666)
	}
	if text, err := os.ReadFile(path); string(text) != page {
		t.Errorf("%s is out of date (%v); run go test ./tui -update", path, err)
	}
}

func TestNoKeyHasTwoMeaningsInOnePlace(t *testing.T) {
	actions := actionTable()
	for i, a := range actions {
		for _, b := range actions[:i] {
			for _, key := range a.keys {
				if (a.area == b.area || b.area == everywhere) && strings.Contains(" "+strings.Join(b.keys, " ")+" ", " "+key+" ") {
					t.Errorf("%s is both %q and %q", key, a.name, b.name)
				}
			}
		}
	}
}
