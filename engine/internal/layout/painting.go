package layout

import (
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/font"
	"h5i.dev/h5i/engine/internal/style"
)

// Text returns all the text of a Text box, before it is cut into lines.
func (b *Box) Text() string { return b.text }

// IsLegend reports whether b is the legend that sits in the border of a fieldset.
func (b *Box) IsLegend() bool { return b.role == legend }

// TakesDecorations reports whether the underlines of the boxes around b reach its text.
func (b *Box) TakesDecorations() bool {
	return b.Kind >= Inline || b.isInFlow() && !b.isInlineLevel()
}

// Extent returns all that the viewport can be scrolled to, in the document's coordinates.
func (v *View) Extent() Rect { return v.Root().overflow }

// UnclippedRect returns what the boxes around an element leave of its bounding rectangle, in view or not.
func (v *View) UnclippedRect(element *dom.Node) Rect {
	b, r := v.boxAround(element), v.BoundingRect(element)
	if b != nil {
		for clip := range b.allClips {
			r, _ = r.Intersect(clip.Box.Matrix().Bounds(clip.Rect))
		}
	}
	return r
}

// Font returns the font that a value of the font shorthand names in this document.
func (v *View) Font(shorthand string) *font.Font {
	if !v.refresh() || v.doc.Root() == nil {
		return new(font.Library).Font(font.Spec{Families: "sans-serif", Size: 10, Weight: 400})
	}
	return v.derive(v.styleOf(v.doc.Root(), style.NoPseudo), style.Inline, cssvalue.Declaration{Name: "font", Value: shorthand}).Font
}
