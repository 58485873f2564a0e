//go:build unix

package tui_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"edgewise/examples"
)

func withMarks(t *testing.T) string {
	folder := t.TempDir()
	marks, _ := examples.Find("example:marks")
	write(t, folder, "exams.csv", marks.CSV())
	return folder
}

func TestANewcomerBootstrapsTheirOwnFileAndComesBackToIt(t *testing.T) {
	folder := withMarks(t)
	term := open(t, folder, 80, 24, nil).see("1 Dataset", "2 Algorithm", "3 Parameters", "4 Results", "example:asia", `\[either\]`)
	term.press("o").see("example:lawn", "exams.csv").press("exams"+enter).see("exams.csv 88 × 5", `\[ ?ALG ?\]`)
	term.press("j").see("hc · bic", "6 edges")
	term.press("b").see("200 replicates · 6 significant", `ALG +— ANL +█+ 1.00`, "threshold 0.50")
	term.press(">>>>>").see("threshold 0.75", "4 significant")
	term.press("a").see("400 replicates")
	term.press("v").see("The structure is", "max entropy", "Strengths")
	term.press("s").see("Save the session").press(clearLine + "mine" + enter).see("Saved to mine.toml")
	term.quit()

	want := shell(t, folder, "edgewise boot exams.csv --algorithm hc --replicates 400 --threshold 0.75 --json")
	if got := shell(t, folder, "edgewise run mine.toml --json"); got != want {
		t.Errorf("the session holds\n%s", got)
	}
	open(t, folder, 80, 24, nil).see("returns to mine.toml").press("o").see("session, ").press(enter).see("exams.csv", "400 replicates").lose("stale")
}

func TestTuningRelearnsAndRunsCanBeCompared(t *testing.T) {
	folder := withMarks(t)
	write(t, folder, "true.csv", "from,to\nALG,ANL\nMECH,STAT\n")
	term := open(t, folder, 100, 30, nil, "exams.csv", "--algorithm", "hc").see("6 edges")
	term.press("R").press("n").see("name:").press("first" + enter).see(`first hc`)
	term.press("3j").see("multiplies BIC's penalty").press(enter + "-4").see("✗ penalty takes a number from 0")
	term.press(clearLine + "4" + enter).see(`4 +hc · bic · penalty 4`).lose("learning")
	term.press("Rjc").see(`SHD 2 · 4 shared · 0 extra · 2 missing`).press(escape)
	term.press("C").see("true.csv").press("true"+enter).see("1 shared · 3 extra · 1 missing", `missing +MECH +— +STAT`).press(escape)
	term.press(enter).see("6 edges", `penalty +1 `)
	term.press("Rkd").see("delete run").press("y" + enter).lose("penalty 4")
	term.press("y").see("Copied: edgewise learn exams.csv --algorithm hc")
	copied := base64.StdEncoding.EncodeToString([]byte("edgewise learn exams.csv --algorithm hc"))
	term.until("OSC 52", func(_, raw string) bool { return strings.Contains(raw, "\x1b]52;c;"+copied) })
	term.press("ex").see("exams-edges.csv").press(enter).see("Wrote exams-edges.csv")
	if got := shell(t, folder, "edgewise compare exams-edges.csv true.csv"); !strings.Contains(got, "5 extra") {
		t.Error(got)
	}
}

func TestADirtyFileIsMendedInTheDatasetPane(t *testing.T) {
	folder := withMarks(t)
	shell(t, folder, `sed '3s/^[0-9]*/\xe9/; 5s/[0-9]*$/<5/' exams.csv > dirty.csv`)
	term := open(t, folder, 120, 40, nil, "dirty.csv").see("not UTF-8")
	term.press(":set encoding" + enter + "windows-1252" + enter).see(`"é" is not a finite number`)
	term.press("i").see(`column MECH: "é"`, `column STAT: "<5"`).press(escape)
	term.press("p").see(`! MECH +has text`).press(" ").see(`✗ MECH`)
	term.press(":set na"+enter+"<5"+enter).see("enter removes it").press(escape).see(`\[STAT\]`, "1 notice")
	term.press("pjc50" + enter).see(`VECT +2 bins`)
	term.press("jtdiscrete" + enter).see(`ALG +\d\d levels`)
	term.press(enter).see("Rows", `MECH|ALG +ANL +STAT`)
}

func TestKnowledgeAndSeparation(t *testing.T) {
	term := open(t, t.TempDir(), 80, 24, nil, "example:lawn").see("3 edges")
	term.press("g/rain" + enter).see("rain · children: holmes · undirected: watson").press("m").see("Mark a second node")
	term.press(escape + "/spr" + enter + "m").see("rain and sprinkler are separated")
	term.press(escape + "/hol" + enter + "m").see("not separated given holmes")
	term.press(escape+escape+enter).see("Neighbourhood of +holmes", `parent +rain`).press(enter+"n").see(`Markov blanket of +rain`, `co-parent +sprinkler`)
	term.press(":set require" + enter + "watson->rian" + enter).see("choose from holmes")
	term.press(clearLine + "wat" + tab + "->rain" + enter).see("enter removes it").press(escape + "e").see(`watson +→ rain +assumed`)
}

func TestUnavailableThingsSayWhy(t *testing.T) {
	folder, random, text := t.TempDir(), rand.New(rand.NewPCG(1, 1)), "名前,e\x1b[31m"
	for i := range 28 {
		text += fmt.Sprint(",x", i)
	}
	for range 40 {
		x := random.NormFloat64()
		text += fmt.Sprintf("\n%f,%f", x, x+random.NormFloat64()/4)
		for range 28 {
			text += fmt.Sprintf(",%f", random.NormFloat64())
		}
	}
	write(t, folder, "wide.csv", text)
	term := open(t, folder, 80, 24, nil, "wide.csv").see("30", "edge").press("e").see("名前 +— e\uFFFD\\[31m")
	term.press(">").see("only a bootstrap has strengths")
	term.press(":use exact" + enter).see("takes at most 26 variables")
	term.press("?").see("In Edges", "Type a threshold")
}

func TestCancellingAndHangingUpLoseNothing(t *testing.T) {
	const flags = "example:coronary --restarts 3000 --replicates 150 --workers 1"
	folder := t.TempDir()
	term := open(t, folder, 80, 24, nil, strings.Fields(flags+" --save s.toml")...).see("Saved to s.toml")
	term.press("b").see(`\d+ of 150 replicates`, "left").press("\x03").see("Cancelled").lose("left")
	term.press("u").see("left")
	_ = term.command.Process.Signal(syscall.SIGHUP)
	_ = term.command.Wait()

	term = open(t, folder, 80, 24, nil, "s.toml").see("unfinished runs", `\d+ of 150 replicates`)
	open(t, folder, 80, 24, nil, "s.toml").see("another", `\d+ of 150 replicates`)
	term.press("u").see(`┃? 150 replicates`).lose("of 150").quit()
	if shell(t, folder, "edgewise run s.toml --json") != shell(t, folder, "edgewise boot --json "+flags) {
		t.Error("the resumed run differs from an uninterrupted one")
	}
}

func TestPlainAndSmallTerminals(t *testing.T) {
	term := open(t, t.TempDir(), 0, 0, []string{"NO_COLOR=1"}, "--ascii").see("4 Results", "7 edges")
	term.press("b").see("200 replicates").press("g" + down).see("undirected|children").press("v").see("Strengths").press("?").see("Everywhere")
	if _, raw := term.look(); regexp.MustCompile(`[^\x00-\x7f]|\x1b\[(\d+;)*(3|4|9)[0-8](;\d+)*m`).MatchString(raw) {
		t.Errorf("colour or a fancy glyph in %q", raw)
	}
	small := open(t, t.TempDir(), 40, 12, nil).see("2 Algorithm").lose("1 Dataset")
	small.press(tab+tab).see("4 Results", "7 edges").lose("2 Algorithm")
}

func TestTheMouse(t *testing.T) {
	click := func(x, y int) string { return fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<0;%[1]d;%[2]dm", x, y) }
	term := open(t, t.TempDir(), 80, 24, nil, "--mouse").see("7 edges")
	term.press(click(6, 11)).see("tabu · bic").press(click(46, 1)).see(`\[Edges\]`, "from +to")
}

func TestASweepChoosesASetting(t *testing.T) {
	term := open(t, t.TempDir(), 80, 24, nil, "example:lawn", "--algorithm", "hc", "--replicates", "40").see("3 edges")
	term.press("3j"+enter+"1,30,900"+enter).see(`\[Sweep\]`, "3 cells × 40 replicates", `\* +penalty 1 `).lose("cancel")
	term.press("2 j ").see("6 cells × 40 replicates", "tabu · penalty 30")
	term.press("wn").see("held-out by penalty", "a hc +b tabu").press("mn").see("stability by penalty; darker").press("n").see("pair, by cell", "holmes — rain")
	term.press("n"+strings.Repeat(down, 9)+enter).see(`\[Edges\]`, "tabu · bic · penalty 900", "40 replicates · 0 significant")
	term.press("3" + enter + enter).see("3 significant").press("N").lose("threshold 0.50").press("v").see("░ noise")
	term.press("V").see(`log-loss 1\.2`)
	term.press(":set target" + enter).see("then enter").press("rain" + enter).see("enter removes it").press(escape).lose("then enter").press("V").see("misclassified")
	term.press("w:recomm").see("Take the sweep's recommendation")
}

func TestCancellingTheNoiseFloorLeavesTheRunAsItWas(t *testing.T) {
	term := open(t, t.TempDir(), 80, 24, nil, "example:coronary", "--restarts", "2000", "--replicates", "40", "--workers", "1").see("edges · score")
	term.press("b").see(`│ 40 replicates`).lose("cancel").press("RN").see("running").press(escape).see(`● 2 +40 +\d+ `).lose("u finish")
}

func TestManyGenesStartOnShrink(t *testing.T) {
	term := open(t, t.TempDir(), 80, 24, nil, "example:ecoli").see("starts on shrink", `12\d edges`, "strength influence between")
	term.press("gn").see("- is negative").press("e").see(`lacA +— lacZ +\+0.232`)
	term.press("b").see("200 replicates", "strength weight", `Weight [+-]0.\d+ \[`)
}

func TestQueryingALearnedNetworkAndItsModelFile(t *testing.T) {
	folder := t.TempDir()
	term := open(t, folder, 80, 24, nil, "example:lawn").see("3 edges")
	term.press("Q").see("No evidence yet", `holmes +no`).press("j"+enter).see("holmes=yes", `● yes +█+ 1.0000↑`)
	term.press("ld").see("holmes=yes, do rain=no", "did not identify").press("t").see("Distribution of rain", "rows").press(escape)
	term.press("x").see("lawn-model.toml").press(enter).see("Wrote lawn-model.toml")
	term.press("s").see("Save the session").press(enter).see("Saved to lawn.toml")
	term.press("D").see("rows to draw").press(enter).see("lawn-sample.csv").press(enter).see("Wrote lawn-sample.csv")
	term.press("P").see("lawn-sample.csv").press("sample" + enter).see("Save the predictions").press(enter).see("rain predicted in 1000 rows").press(escape)
	term.quit()
	if got, want := shell(t, folder, "edgewise query lawn.toml --json"), shell(t, folder, "edgewise query lawn-model.toml --given holmes=yes --do rain=no --json"); got != want {
		t.Errorf("the session gives\n%s\nand the model\n%s", got, want)
	}
	term = open(t, folder, 80, 24, nil, "lawn-model.toml").see("a model, with no data", "No evidence yet")
	term.press("L1,3" + enter).see("soft holmes=1,3").press("b").see("no data to learn from").press("g").see(`\[sprinkler\]`)
}

func TestATimeCourse(t *testing.T) {
	folder := t.TempDir()
	tcell, _ := examples.Find("example:tcell")
	write(t, folder, "cells.csv", tcell.CSV())
	term := open(t, folder, 100, 30, nil, "cells.csv", "--top", "4").see("order · top 4")
	term.press("1T").see("both at time 0").press("jS").see(`» subject +subject`, "dbn · top 4", "↻")
	term.press("e").see(`\[t-1\] +→`, "Granger").press("gf").see(`\[t-1\] *\]`).press("fT").see("over time")
	term.press("V").see("forecast error")
}

func TestFiguresAndTheReportFromTheWorkbench(t *testing.T) {
	folder := t.TempDir()
	term := open(t, folder, 80, 24, nil, "example:lawn").see("3 edges")
	term.press("x").see("lawn-network.svg", "Cytoscape").press(enter).see("Wrote lawn-network.svg")
	term.press("vx" + enter).see("only a bootstrap has strengths").press("b").see("200 replicates").press("x" + enter).see("Wrote lawn-strengths.svg")
	term.press("X" + enter).see("Wrote lawn-report.html").press("X" + enter).see("enter again replaces it")
	if page := shell(t, folder, "cat lawn-report.html"); !strings.Contains(page, "200 bootstrap resamples") {
		t.Error(page)
	}
}
