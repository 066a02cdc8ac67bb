package pdf

import (
	"math"

	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/pdf/glyphs"
	"h5i.dev/h5i/engine/internal/pdf/object"
)

// char is a glyph on a page that is turned so that its line runs from left to right.
type char struct {
	text              string
	left, right, base float64
	size              float64
	center            geom.Point // on the page as it is shown
	angle             int        // by which the page is turned, in degrees
	afterSpace        bool
	look
}

// look is what a character has in common with others of its run.
type look struct {
	isBold, isCode bool
	heading        int
	link           string
}

// show draws a string, or an array of strings and distances.
func (in *interpreter) show(operand object.Value) {
	if in.font == nil {
		in.font = in.fontOf(object.Value{})
	}
	first := len(in.chars)
	for item := range operand.Each() {
		if item.Kind == object.Number && in.font.Vertical {
			in.advance(item.Float() / 1000 * in.size)
		} else if item.Kind == object.Number {
			in.advance(-item.Float() / 1000 * in.size)
		}
		for glyph := range in.font.Glyphs(item.Raw()) {
			if len(in.chars) < maxChars {
				in.place(glyph)
			}
		}
	}
	// Spacing between all the letters of a word does not part it. Some writers use it on two letters to make a space.
	if tracking := in.charSpacing / (in.size * in.font.Scale); len(in.chars)-first > 2 && tracking > 0 && tracking < 0.5 {
		for i := first; i < len(in.chars); i++ {
			in.chars[i].right += tracking * in.chars[i].size
		}
	}
}

func (in *interpreter) advance(distance float64) {
	if in.font.Vertical {
		in.text = in.text.Times(geom.Translate(0, -distance))
	} else {
		in.text = in.text.Times(geom.Translate(distance*in.stretch, 0))
	}
}

func (in *interpreter) place(glyph glyphs.Glyph) {
	m := in.matrix.Times(in.text).Times(geom.Matrix{A: in.size * in.stretch, D: in.size, F: in.rise})
	distance := glyph.Advance*in.size + in.charSpacing
	if glyph.IsGap {
		distance += in.wordSpacing
	}
	in.advance(distance)
	if glyph.Text == " " || glyph.Text == "" {
		in.afterSpace = in.afterSpace || glyph.Text == " "
		return
	}
	along, up := geom.Point{X: m.A, Y: m.B}, geom.Point{X: m.C, Y: m.D}
	center := geom.Point{X: glyph.Advance / 2, Y: 0.3 * in.font.Scale}.Under(m)
	if in.font.Vertical {
		along, up, center = geom.Point{X: -m.C, Y: -m.D}, along, geom.Point{Y: -0.5}.Under(m)
	}
	length := math.Hypot(along.X, along.Y)
	size := math.Abs(along.X*up.Y-along.Y*up.X) / length * in.font.Scale
	if isSane := size > 0.1 && size < 1e5; !isSane || in.mark.isHidden || !in.bounds.Contains(center.X, center.Y) {
		return
	}
	c := char{text: glyph.Text, size: size, center: center, afterSpace: in.afterSpace, left: m.E, base: m.F}
	c.look = look{isBold: in.font.Bold, isCode: in.font.Monospaced && !in.isInvisible, heading: in.mark.heading}
	if along.X < 0 || math.Abs(along.Y) > along.X/20 { // a scan that is a little askew counts as level
		c.angle = (int(math.Round(math.Atan2(along.Y, along.X)*180/math.Pi/5))*5 + 360) % 360
		c.left, c.base = geom.Rotate(-float64(c.angle)*math.Pi/180).Apply(m.E, m.F)
	}
	c.right = c.left + max(glyph.Advance, 0)*length
	in.chars, in.afterSpace = append(in.chars, c), false
	if in.isInvisible {
		in.invisible++
	}
}
