package report

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"edgewise/core/boot"
	"edgewise/core/engine"
	"edgewise/core/measures"
	"edgewise/core/stats"
	"edgewise/display"
)

func newPlot(across, up string) *plot.Plot {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text, p.Legend.Top = across, up, true
	for _, font := range []*font.Font{&p.X.Label.TextStyle.Font, &p.Y.Label.TextStyle.Font, &p.X.Tick.Label.Font, &p.Y.Tick.Label.Font, &p.Legend.TextStyle.Font} {
		*font = sans(fontSize)
	}
	p.X.Tick.Marker, p.Y.Tick.Marker, p.X.Tick.Length, p.Y.Tick.Length, p.Legend.Padding = plot.TickerFunc(roundTicks), plot.TickerFunc(roundTicks), 4, 4, 3
	return p
}

// roundTicks are 1, 2 or 5 times a power of ten apart.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	step := math.Pow(10, math.Floor(math.Log10((high-low)/6)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > 6 {
			step *= factor
		}
	}
	for count := math.Ceil(low/step - 1e-9); count*step <= high+1e-9*step && len(ticks) < 10; count++ {
		ticks = append(ticks, plot.Tick{Value: count * step, Label: strconv.FormatFloat(count*step+0, 'g', 10, 64)})
	}
	return ticks
}

func padded(p *plot.Plot) func(draw.Canvas) {
	return func(c draw.Canvas) { p.Draw(draw.Crop(c, 6, -10, 6, -8)) }
}

func line(style draw.LineStyle, points ...plotter.XY) *plotter.Line {
	return &plotter.Line{XYs: points, LineStyle: style}
}

// strengthsFigure counts the pairs that any replicate joined, by strength.
func strengthsFigure(r *engine.Result) (figure, error) {
	if !r.Weighted() {
		return figure{}, errors.New("only a bootstrap has strengths")
	}
	const width = 1.0 / engine.NoiseBins
	p, bars := newPlot("strength", "pairs that any replicate joins"), &plotter.Histogram{Width: width, FillColor: pale, LineStyle: draw.LineStyle{Color: ink, Width: 0.5}}
	for bin := range engine.NoiseBins {
		bars.Bins = append(bars.Bins, plotter.HistogramBin{Min: float64(bin) * width, Max: float64(bin+1) * width})
	}
	top := 1.0
	for _, pair := range r.Pairs {
		bin := &bars.Bins[engine.StrengthBin(pair.Strength)]
		bin.Weight++
		top = max(top, bin.Weight)
	}
	p.Add(bars)
	if r.Noise != nil {
		noise := line(draw.LineStyle{Color: blue, Width: 1.2})
		for bin, count := range r.Noise.Histogram {
			noise.XYs, top = append(noise.XYs, plotter.XY{X: (float64(bin) + 0.5) * width, Y: count}), max(top, count)
		}
		p.Add(noise)
		p.Legend.Add("shuffled data", noise)
	}
	at := min(r.Threshold(), 1)
	threshold := line(draw.LineStyle{Color: vermillion, Width: 1.2, Dashes: dashes}, plotter.XY{X: at}, plotter.XY{X: at, Y: top})
	p.Add(threshold)
	p.Legend.Add(fmt.Sprintf("threshold %.2f", at), threshold)
	if p.Y.Max = 1.25 * top; top > 100 { // the many weak pairs would flatten the rest
		p.Y.Scale, p.Y.Max, p.Y.Label.Text = rootScale{}, 1.5*top, p.Y.Label.Text+" (square-root scale)"
	}
	return figure{340, 220, padded(p)}, nil
}

type rootScale struct{}

func (rootScale) Normalize(_, high, x float64) float64 { return math.Sqrt(max(x, 0) / high) }

const mostIntervals = 60

// weightsFigure shows the largest weights of the significant edges, with their intervals over the replicates.
func weightsFigure(r *engine.Result) (figure, error) {
	pairs := slices.DeleteFunc(slices.Clone(r.Pairs), func(p boot.Pair) bool { return p.Weight == 0 || !p.Significant(r.Threshold()) })
	if len(pairs) == 0 {
		return figure{}, errors.New("no significant edge has a weight; undirected models and continuous time series have them")
	}
	title := map[bool]string{true: "mean weight, and 95% of the replicates", false: "weight"}[r.Spec.Resamples()]
	if len(pairs) > mostIntervals {
		slices.SortStableFunc(pairs, func(a, b boot.Pair) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
		pairs, title = pairs[:mostIntervals], fmt.Sprintf("%s (the largest %d of %d)", title, mostIntervals, len(pairs))
	}
	slices.SortStableFunc(pairs, func(a, b boot.Pair) int { return cmp.Compare(a.Weight, b.Weight) })
	p, names, widest := newPlot(title, ""), []string{}, vg.Length(0)
	p.Add(line(draw.LineStyle{Color: pale, Width: 0.8}, plotter.XY{Y: -0.7}, plotter.XY{Y: float64(len(pairs)) - 0.3}))
	for i, pair := range pairs {
		y, colour := float64(i), strokeOf(0, pair.Weight, false).Color
		if r.Spec.Resamples() {
			p.Add(line(draw.LineStyle{Color: colour, Width: 1}, plotter.XY{X: pair.Low, Y: y}, plotter.XY{X: pair.High, Y: y}))
		}
		p.Add(&plotter.Scatter{XYs: plotter.XYs{{X: pair.Weight, Y: y}}, GlyphStyle: draw.GlyphStyle{Color: colour, Radius: 2.2, Shape: draw.CircleGlyph{}}})
		names = append(names, label(r.Nodes[pair.From])+" "+display.Arrow(pair.Edge)+" "+label(r.Nodes[pair.To]))
		widest = max(widest, p.Y.Tick.Label.Width(names[i]))
	}
	p.NominalY(names...)
	return figure{widest + 280, vg.Length(55 + 11.5*float64(len(pairs))), padded(p)}, nil
}

// centralityFigure has a panel for each index of the nodes of greatest strength.
func centralityFigure(r *engine.Result) (figure, error) {
	if !r.Undirected() {
		return figure{}, errors.New("only an undirected network has centralities")
	}
	indices, nodes := r.Centrality(measures.Thorough), stats.Sequence(0, len(r.Nodes))
	slices.SortStableFunc(nodes, func(a, b int) int { return cmp.Compare(indices[0][a], indices[0][b]) })
	nodes = nodes[max(0, len(nodes)-mostIntervals):]
	var panels []*plot.Plot
	widest := vg.Length(0)
	for i, values := range indices {
		if values == nil {
			continue
		}
		p, names := newPlot(strings.ReplaceAll(measures.Centralities[i], "_", " "), ""), make([]string, len(nodes))
		marks := &plotter.Scatter{GlyphStyle: draw.GlyphStyle{Color: blue, Radius: 2.2, Shape: draw.CircleGlyph{}}}
		for y, v := range nodes {
			marks.XYs = append(marks.XYs, plotter.XY{X: values[v], Y: float64(y)})
			if p.Add(line(draw.LineStyle{Color: pale, Width: 0.8}, plotter.XY{Y: float64(y)}, marks.XYs[y])); panels == nil {
				names[y] = label(r.Nodes[v])
				widest = max(widest, p.Y.Tick.Label.Width(names[y]))
			}
		}
		p.Add(marks)
		p.NominalY(names...)
		p.Y.Min, p.Y.Max, panels = -0.7, float64(len(nodes))-0.3, append(panels, p)
	}
	return figure{widest + vg.Length(140*len(panels)), vg.Length(55 + 11.5*float64(len(nodes))), func(c draw.Canvas) { drawAcross(panels, draw.Crop(c, 0, 0, 6, 0)) }}, nil
}

func drawAcross(panels []*plot.Plot, c draw.Canvas) {
	for i, canvas := range plot.Align([][]*plot.Plot{panels}, draw.Tiles{Rows: 1, Cols: len(panels), PadX: 14, PadLeft: 6, PadRight: 10, PadTop: 8}, c)[0] {
		panels[i].Draw(canvas)
	}
}

// sweepFigure has a panel for each figure of the cells, with one parameter across and a curve for each setting of the others.
func sweepFigure(r *engine.Result) (figure, error) {
	if r.Grid == nil {
		return figure{}, errors.New("the result is not a sweep")
	}
	axes, err := r.Spec.Settings.Axes()
	if err != nil || len(axes) == 0 {
		return figure{}, errors.New("the sweep's settings no longer say what varies")
	}
	crossing, legend := display.NewCrossing(r.Grid, axes), plot.NewLegend()
	legend.TextStyle.Font, legend.Left, legend.Top, legend.Padding = sans(fontSize), true, true, 3
	var panels []*plot.Plot
	for _, metric := range display.Metrics(r.Grid) {
		if slices.Contains([]string{"held-out", "stability", "edges", "SHD"}, metric.Name) {
			panels = append(panels, sweepPanel(crossing, metric, &legend, panels == nil))
		}
	}
	below := vg.Length(10 + 13*(len(crossing.Series)+1))
	return figure{vg.Length(len(panels) * max(190, 60+24*len(crossing.Across.Values))), 180 + below, func(c draw.Canvas) {
		drawAcross(panels, draw.Crop(c, 0, 0, below, 0))
		legend.Draw(draw.Crop(c, 10, 0, 0, -186))
	}}, nil
}

func sweepPanel(crossing display.Crossing, metric display.Metric, legend *plot.Legend, explain bool) *plot.Plot {
	colours := []color.Color{blue, vermillion, ink, color.RGBA{0x00, 0x9e, 0x73, 0xff}, color.RGBA{0xcc, 0x79, 0xa7, 0xff}}
	shapes := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.CrossGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.PlusGlyph{}}
	p := newPlot(crossing.Across.Name, strings.Replace(metric.Name, "held-out", "held-out log-likelihood", 1))
	ring := &plotter.Scatter{GlyphStyle: draw.GlyphStyle{Color: color.Black, Radius: 6, Shape: draw.RingGlyph{}}}
	for row, cells := range crossing.Places {
		curve := line(draw.LineStyle{Color: colours[row%len(colours)], Width: 1, Dashes: [][]vg.Length{nil, dashes, {1, 2}}[row%3]})
		for column, cell := range cells {
			if cell < 0 || math.IsNaN(0*metric.Of(crossing.Cells[cell])) {
				continue
			}
			point := plotter.XY{X: float64(column), Y: metric.Of(crossing.Cells[cell])}
			if curve.XYs = append(curve.XYs, point); cell == crossing.Recommended && ring.XYs == nil {
				ring.XYs = plotter.XYs{point}
			}
			if spread := crossing.Cells[cell].HeldoutError; metric.Name == "held-out" {
				p.Add(line(draw.LineStyle{Color: curve.Color, Width: 0.6}, plotter.XY{X: point.X, Y: point.Y - spread}, plotter.XY{X: point.X, Y: point.Y + spread}))
			}
		}
		marks := &plotter.Scatter{XYs: curve.XYs, GlyphStyle: draw.GlyphStyle{Color: curve.Color, Radius: 2.5, Shape: shapes[row%len(shapes)]}}
		if p.Add(marks); crossing.Across.Type != engine.Choice { // names have nothing between them
			p.Add(curve)
		}
		if explain && crossing.Series[row] != "" {
			legend.Add(crossing.Series[row], curve, marks)
		}
	}
	if p.Add(ring); explain {
		legend.Add("recommended", ring)
	}
	p.NominalX(engine.Texts(crossing.Across.Values)...)
	p.X.Min, p.X.Max, p.X.Width, p.X.Tick.Length, p.X.Tick.Width = -0.3, float64(len(crossing.Across.Values))-0.7, 0.5, 4, 0.5
	return p
}
