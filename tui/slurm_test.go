//go:build slurm

package tui_test

import (
	"os"
	"strings"
	"testing"
)

func TestSlurmFromTheWorkbenchSurvivesQuitting(t *testing.T) {
	const flags = "example:coronary --restarts 6000 --replicates 100"
	folder, environment := t.TempDir(), []string{"SLURM_CONF=" + os.Getenv("SLURM_CONF")}
	term := open(t, folder, 80, 24, environment, strings.Fields(flags+" --save s.toml")...).see("Saved to s.toml")
	term.press("B").see("Run on Slurm").press("tasks" + enter + clearLine + "2" + enter).see(`tasks +2`).press(enter).see(`Slurm \d/2 running`)
	term.press(escape).see("cancel Slurm job").press("n" + enter).quit()
	term = open(t, folder, 80, 24, environment, "s.toml").see("Following this session's job").see(" 100 replicates").lose(`\d running`)
	if term.quit(); shell(t, folder, "edgewise run s.toml --json") != shell(t, folder, "edgewise boot "+flags+" --json") {
		t.Error("the results differ")
	}
}
