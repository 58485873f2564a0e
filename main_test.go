package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"edgewise": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/script", Cmds: map[string]func(*testscript.TestScript, bool, []string){
		// exits CODE ARGUMENT… runs edgewise, and checks its exit code.
		"exits": func(ts *testscript.TestScript, _ bool, args []string) {
			if err := ts.Exec("edgewise", args[1:]...); err == nil || err.Error() != "exit status "+args[0] {
				ts.Fatalf("%v, want exit status %s", err, args[0])
			}
		},
	}})
}

var consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")

// In a console block, a line after $ is run, and each other line but … must be in what it prints.
func TestTheManualsExamplesRun(t *testing.T) {
	pages, _ := filepath.Glob("docs/*.md")
	for _, page := range append(pages, "README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		folder := t.TempDir()
		for _, block := range consoleBlock.FindAllStringSubmatch(string(text), -1) {
			var output []byte
			for line := range strings.SplitSeq(block[1], "\n") {
				if script, isCommand := strings.CutPrefix(line, "$ "); isCommand {
					command := exec.Command("sh", "-c", script)
					command.Dir = folder
					if output, err = command.CombinedOutput(); err != nil {
						t.Errorf("%s: %s: %v\n%s", page, script, err, output)
					}
				} else if line != "…" && !strings.Contains(string(output), line) {
					t.Errorf("%s: %q is not in\n%s", page, line, output)
				}
			}
		}
	}
}
