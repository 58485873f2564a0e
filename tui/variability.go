package tui

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"edgewise/core/engine"
	"edgewise/core/measures"
	"edgewise/display"
)

// variabilityTab shows the measures as gauges, the strengths as a histogram, and what they mean.
type variabilityTab struct {
	m         *model
	top       int
	published bool
}

func (v *variabilityTab) view(width, height int) []string {
	r := v.m.work.shown
	if r.Variability == nil {
		lines := append([]string{""}, indent(display.Wrap("Variability is measured over the networks of many resamples. Press b to bootstrap.", width-2))...)
		if r.Weighted() {
			lines = append(lines, indent(histogram(r, width-2, 6))...)
		}
		return lines
	}
	lines := append(display.Wrap(display.Verdict(r.Pairs, r.Variability), min(width-2, 100)), gauges("Skeleton", &r.Variability.Skeleton, width-2)...)
	lines = append(lines, histogram(r, width-2, min(max(height-len(lines)-2, 3), 8))...)
	if r.Variability.Arcs != nil {
		lines = slices.Concat(lines, []string{""}, gauges("Arcs", r.Variability.Arcs, width-2))
	}
	for _, text := range slices.Concat([]string{""}, display.Noise(r), display.Whereabouts(r.Nodes, r.Pairs, r.Variability), []string{"", display.Entropy(r.Variability)}) {
		lines = append(lines, display.Wrap(text, min(width-2, 100))...)
	}
	lines = slices.Concat(lines, display.Table(display.Tests(r.Variability, v.published)), []string{""}, display.Table(display.Measures(r.Variability)))
	v.top = max(0, min(v.top, len(lines)-height))
	shown := indent(lines[v.top:min(len(lines), v.top+height)])
	if v.top+height < len(lines) && height > 0 {
		shown[height-1] = faint("↓") + shown[height-1][1:]
	}
	return shown
}

// gauges place the normalised measures between identical graphs and maximum entropy.
func gauges(title string, s *measures.Spread, width int) []string {
	const labelWidth = 13
	length := max(10, min(width-labelWidth-7, 60))
	gauge := func(label string, value, uniform float64) string {
		place := func(x float64) int { return int(math.Round(min(max(x, 0), 1) * float64(length-1))) }
		cells := slices.Repeat([]string{"─"}, length)
		if uniform > 0 {
			cells[place(uniform)] = "│"
		}
		at := place(value)
		return display.Fit(label, labelWidth) + accent(strings.Repeat("━", at)+"●") + faint(strings.Join(cells[at+1:], "")) + fmt.Sprintf(" %.4f", value)
	}
	var uniform measures.Uniform
	lines := []string{strong(display.Fit(title, labelWidth)) + faint(display.Fit("identical", length-11)+"max entropy")}
	if s.Uniform != nil {
		uniform = *s.Uniform
		lines[0] += faint("  │ uniform DAGs")
	}
	return append(lines, gauge("total", s.TotalNorm, uniform.TotalNorm), gauge("Frobenius", s.FrobeniusNorm, uniform.FrobeniusNorm),
		gauge("generalised", s.GeneralisedNorm, 0), gauge("regularised", s.RegularisedNorm, 0))
}

// histogram counts the pairs ever seen, by strength. Heights go by square roots, so that the few in doubt show beside the many faint.
func histogram(r *engine.Result, width, height int) []string {
	const bins = engine.NoiseBins
	pairs, threshold := r.Pairs, r.Threshold()
	var counts [bins]int
	for _, p := range pairs {
		counts[engine.StrengthBin(p.Strength)]++
	}
	each, most := max(1, min(width/bins, 4)), max(1, slices.Max(counts[:]))
	cut := int(math.Round(threshold * bins))
	lines := []string{strong("Strengths") + faint(fmt.Sprintf(" %d pairs; tallest %d", len(pairs), most))}
	if r.Noise != nil {
		lines[0] += faint("; ░ noise")
	}
	for row := height - 1; row >= 0; row-- {
		bars := make([]string, bins)
		for i, count := range counts {
			eighths := int(math.Ceil(math.Sqrt(float64(count)/float64(most)) * float64(8*height)))
			bars[i] = strings.Repeat(string([]rune(" ▁▂▃▄▅▆▇█")[min(max(eighths-8*row, 0), 8)]), each)
			if r.Noise != nil && each > 1 { // the noise stands beside each bar
				noise := math.Sqrt(r.Noise.Histogram[i]/float64(most))*float64(height) > float64(row)
				bars[i] = string([]rune(bars[i])[:(each+1)/2]) + strings.Repeat(map[bool]string{true: "░", false: " "}[noise], each/2)
			}
		}
		lines = append(lines, faint(strings.Join(bars[:cut], ""))+accent(strings.Join(bars[cut:], "")))
	}
	axis := []rune(display.Fit("0", bins*each-1) + "1")
	mark := []rune(fmt.Sprintf("↑%.2f", threshold))
	copy(axis[max(0, min(cut*each, len(axis)-len(mark))):], mark)
	return append(lines, string(axis))
}

func (v *variabilityTab) detail() string {
	return "0 means that all replicates gave the same graph, and 1 that every edge is a coin toss. Generalised variance is 0 once any pair never varies."
}

func (v *variabilityTab) move(across, down int) {
	if v.top = max(0, v.top+down); across != 0 && v.m.work.shown.Weighted() {
		v.m.nudgeThreshold(float64(across))
	}
}

func (v *variabilityTab) toggleTests() { v.published, v.top = !v.published, math.MaxInt32 }

func (v *variabilityTab) click(int, int) {}
