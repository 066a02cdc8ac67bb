package layout

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/font"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// TextRun is SVG text of one style.
type TextRun struct {
	Element *dom.Node
	Style   *cssvalue.Style
	Glyphs  []font.Glyph
	Origin  geom.Point // where its baseline starts
	Width   float64

	text string
}

// cell returns the rectangle around the run's characters.
func (run TextRun) cell() Rect {
	metrics := run.Style.Font.Metrics()
	return Rect{X: run.Origin.X, Y: run.Origin.Y - metrics.Ascent, Width: run.Width, Height: metrics.Ascent + metrics.Descent}
}

// textChunk is the runs since the last absolute position, which are anchored together.
type textChunk struct {
	before, runs []TextRun
	pen          geom.Point
}

// TextRuns lays out a text element.
func (at UserSpace) TextRuns(text *dom.Node) []TextRun {
	var chunk textChunk
	at.span(text, &chunk)
	chunk.anchor()
	return chunk.before
}

// textAround returns the text element that n is or is in, or nil.
func textAround(n *dom.Node) *dom.Node {
	for ; n.IsElement() && n.Namespace() == dom.SVG; n = n.Parent {
		if n.IsSVG("text") {
			return n
		}
	}
	return nil
}

// runsIn returns the text of a text element, or the part of it that is in a tspan.
func (at UserSpace) runsIn(n *dom.Node) []TextRun {
	text := textAround(n)
	if text == nil {
		return nil
	}
	if text != n {
		at.Style = at.StyleOf(text)
	}
	return slices.DeleteFunc(at.TextRuns(text), func(run TextRun) bool { return run.Width == 0 || !n.Contains(run.Element) })
}

func (at UserSpace) span(n *dom.Node, chunk *textChunk) {
	if n.HasAttr("x") {
		chunk.anchor()
	}
	chunk.pen = at.PointOf(n, "x", "y", chunk.pen).Plus(at.PointOf(n, "dx", "dy", geom.Point{}))
	for child := range n.Children() {
		if child.IsText() {
			at.addRun(child, chunk)
		} else if child.IsElement() && child.Style().Display != style.None {
			inner := at
			inner.Style = at.StyleOf(child)
			inner.span(child, chunk)
		}
	}
}

func (at UserSpace) addRun(node *dom.Node, chunk *textChunk) {
	// The dots keep a space at either end.
	text := infra.Collapse("." + node.Data() + ".")
	text = text[1 : len(text)-1]
	if chunk.runs == nil {
		text = strings.TrimLeft(text, " ")
	}
	if node.NextSibling == nil && node.Parent.IsSVG("text") {
		text = strings.TrimRight(text, " ")
	}
	run := TextRun{Element: node.Parent, Style: at.Style, Origin: chunk.pen, text: text}
	run.Origin.Y += at.baselineDrop(node.Parent)
	run.Glyphs, run.Width = at.Style.Font.Shape(text, font.IsRightToLeft(text))
	chunk.runs = append(chunk.runs, run)
	chunk.pen.X += run.Width
}

// baselineDrop is how far the alphabetic baseline lies below the one that the text is placed by.
func (at UserSpace) baselineDrop(n *dom.Node) float64 {
	metrics := at.Style.Font.Metrics()
	baseline := n.Attr("alignment-baseline")
	if baseline == "" || baseline == "auto" || baseline == "baseline" {
		baseline = at.Style.DominantBaseline
	}
	switch baseline {
	case "middle":
		return metrics.XHeight / 2
	case "central":
		return (metrics.Ascent - metrics.Descent) / 2
	case "mathematical":
		return metrics.Ascent / 2
	case "hanging":
		return metrics.Ascent * 0.8
	case "text-before-edge", "before-edge":
		return metrics.Ascent
	case "ideographic", "text-after-edge", "after-edge":
		return -metrics.Descent
	}
	return 0
}

func (chunk *textChunk) anchor() {
	if chunk.runs == nil {
		return
	}
	first := chunk.runs[0]
	share := map[string]float64{"middle": 0.5, "end": 1}[first.Style.TextAnchor]
	for _, run := range chunk.runs {
		run.Origin.X -= (chunk.pen.X - first.Origin.X) * share
		chunk.before = append(chunk.before, run)
	}
	chunk.runs = nil
}
