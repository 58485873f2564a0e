package report

import (
	"bytes"
	"image/color"
	"io"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/font/liberation"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// The two colours are Okabe and Ito's, which colour-blind readers can tell apart. A dash or a shape always goes with them.
var (
	blue       = color.RGBA{0x00, 0x72, 0xb2, 0xff}
	vermillion = color.RGBA{0xd5, 0x5e, 0x00, 0xff}
	ink        = color.Gray{0x33}
	pale       = color.Gray{0xc8}
	dashes     = []vg.Length{4, 2.5}
)

const fontSize = 9

var plain = sync.OnceValue(func() text.Handler { return text.Plain{Fonts: font.NewCache(liberation.Collection())} })

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func lettering(across text.XAlignment) text.Style {
	return text.Style{Color: color.Black, Font: sans(fontSize), XAlign: across, YAlign: text.YCenter, Handler: plain()}
}

// figure is a drawing of some size, in points.
type figure struct {
	width, height vg.Length
	draw          func(draw.Canvas)
}

// write encodes the figure as an ending says.
func (f figure) write(w io.Writer, ending string) error {
	const dotsPerInch, mostDots = 300, 6000
	var c vg.CanvasWriterTo
	switch ending {
	case ".pdf":
		c = outlining{vgpdf.New(f.width, f.height)}
	case ".png":
		dpi := max(1, min(dotsPerInch, int(mostDots*vg.Inch/max(f.width, f.height))))
		c = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(f.width, f.height), vgimg.UseDPI(dpi))}
	default:
		c, w = vgsvg.New(f.width, f.height), fontsAlike{w}
	}
	whole := draw.New(c)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	f.draw(whole)
	_, err := c.WriteTo(w)
	return err
}

// fontsAlike names, after the font that the text was measured in, those that have its widths.
type fontsAlike struct{ io.Writer }

func (w fontsAlike) Write(svg []byte) (int, error) {
	_, err := w.Writer.Write(bytes.ReplaceAll(svg, []byte(`style="font-family:Liberation Sans;`), []byte(`style="font-family:Liberation Sans,Arial,Helvetica,sans-serif;`)))
	return len(svg), err
}

// outlining draws text beyond ASCII, such as the β of a gene's name, as shapes. The PDF canvas would garble it.
type outlining struct{ *vgpdf.Canvas }

func (c outlining) FillString(face font.Face, at vg.Point, words string) {
	if !strings.ContainsFunc(words, func(r rune) bool { return r > unicode.MaxASCII }) {
		c.Canvas.FillString(face, at, words)
		return
	}
	const units = 1000
	var buffer sfnt.Buffer
	for _, r := range words {
		glyph, _ := face.Face.GlyphIndex(&buffer, r) // one that the font lacks is its empty box
		segments, _ := face.Face.LoadGlyph(&buffer, glyph, fixed.I(units), nil)
		var path vg.Path
		for _, s := range segments {
			point := func(i int) vg.Point {
				return at.Add(vg.Point{X: vg.Length(s.Args[i].X), Y: -vg.Length(s.Args[i].Y)}.Scale(face.Font.Size / (64 * units)))
			}
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(point(0))
			case sfnt.SegmentOpLineTo:
				path.Line(point(0))
			default: // TrueType has only quadratic curves
				path.QuadTo(point(0), point(1))
			}
		}
		if path != nil {
			c.Fill(path)
		}
		at.X += face.Width(string(r))
	}
}
