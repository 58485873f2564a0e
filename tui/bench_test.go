//go:build unix

package tui_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// The benchmarks run the real program, on a bootstrap of 1,000 nodes.
func thousandNodes(b *testing.B) string {
	folder, random, text := b.TempDir(), rand.New(rand.NewPCG(1, 1)), strings.Builder{}
	row := make([]float64, 1000)
	for r := range 301 {
		for v := range row {
			if row[v] = random.NormFloat64(); v > 1 {
				row[v] += 0.6*row[v*7919%1009%v] + 0.5*row[v*104729%997%v]
			}
			if r == 0 {
				fmt.Fprintf(&text, "X%d,", v)
			} else {
				fmt.Fprintf(&text, "%.4f,", row[v])
			}
		}
		text.WriteString("\n")
	}
	write(b, folder, "wide.csv", text.String())
	shell(b, folder, "edgewise boot wide.csv --algorithm hc --sparsity 1 --replicates 20 --save s.toml")
	return folder
}

func BenchmarkFirstFrame(b *testing.B) {
	for b.Loop() {
		term := open(b, b.TempDir(), 80, 24, nil).see("4 Results")
		b.StopTimer()
		term.quit()
		b.StartTimer()
	}
}

func BenchmarkKeyToFrame(b *testing.B) {
	folder := thousandNodes(b)
	for _, busy := range []string{"", "3" + strings.Repeat(down, 6) + enter + "100000" + enter + "a"} {
		for name, keys := range map[string][3]string{
			"edges": {"e", down, up}, "threshold": {"e", ">", "<"}, "summary": {"g", ">", "<"}, "drawing": {"gnn" + down, down, up}, "drawing threshold": {"gnn", ">", "<"},
		} {
			b.Run(fmt.Sprint(name, map[bool]string{true: " while busy"}[busy != ""]), func(b *testing.B) {
				shell(b, folder, "rm -f t.toml.journal; cp s.toml t.toml")
				term := open(b, folder, 200, 50, nil, "t.toml").see("replicates", "numbers").press(busy + keys[0])
				time.Sleep(2 * time.Second)
				waited, worst := time.Duration(0), time.Duration(0)
				for i := 0; b.Loop(); i++ {
					time.Sleep(time.Duration(20_000+i*1237%9000) * time.Microsecond)
					select {
					case <-term.changed:
					default:
					}
					start := time.Now()
					<-term.press(keys[1+i%2]).changed
					waited, worst = waited+time.Since(start), max(worst, time.Since(start))
				}
				b.ReportMetric(float64(waited.Nanoseconds())/float64(b.N), "ns/op")
				b.ReportMetric(worst.Seconds()*1000, "worst-ms")
			})
		}
	}
}

func BenchmarkBytes(b *testing.B) {
	for name, keys := range map[string]string{"idle": "", "running": "b"} {
		b.Run(name, func(b *testing.B) {
			term := open(b, thousandNodes(b), 200, 50, nil, "wide.csv", "--algorithm", "hc", "--top", "100", "--replicates", "100000").see("edges").press(keys)
			time.Sleep(time.Second)
			_, before := term.look()
			for b.Loop() {
				time.Sleep(100 * time.Millisecond)
			}
			_, after := term.look()
			b.ReportMetric(float64(len(after)-len(before))/b.Elapsed().Seconds(), "B/s")
		})
	}
}
