package page

import (
	"cmp"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
)

// spot is a place for the pointer.
type spot struct {
	element *dom.Node  // the topmost there, in whichever frame
	point   geom.Point // in the top viewport
	placed  bool       // if not, nothing was laid out, and only the element is known
}

// FrameMatrix maps a document's viewport to the top one.
func FrameMatrix(doc *dom.Document) geom.Matrix {
	if owner := doc.FrameElement; owner != nil {
		if box := layout.Of(owner.Doc).BoxOf(owner); box != nil {
			content := box.ContentRect()
			return FrameMatrix(owner.Doc).Times(box.Matrix()).Times(geom.Translate(content.X, content.Y))
		}
	}
	return geom.Identity()
}

// intoFrame returns a point of the top viewport in a document's own.
func intoFrame(doc *dom.Document, point geom.Point) geom.Point {
	inverse, _ := FrameMatrix(doc).Inverse()
	return point.Under(inverse)
}

func elementsAt(doc *dom.Document, point geom.Point) []*dom.Node {
	at := intoFrame(doc, point)
	return layout.Of(doc).ElementsAt(at.X, at.Y)
}

// spotAt returns what is at a point of the top viewport. Its element is nil only if the document has none.
func (p *Page) spotAt(point geom.Point) spot {
	doc := p.Top.Doc
	// The frame in which a button went down keeps the pointer until it comes up.
	if m := p.inHand(); m.Type != Finger && m.buttons != 0 && m.drag == nil && p.frames[m.press.element.Doc] != nil {
		doc = m.press.element.Doc
	}
	found := spot{element: doc.Root(), point: point, placed: true}
	for ; p.frames[doc] != nil; doc = found.element.ContentDocument() {
		topmost := cmp.Or(elementsAt(doc, point)...)
		if topmost == nil {
			break
		}
		found.element = topmost
	}
	return found
}

// pointTo moves the pointer to a point of the top viewport.
func (p *Page) pointTo(point geom.Point) {
	if to := p.spotAt(point); to.element != nil {
		p.movePointer(to)
	}
}

// lookAgain finds what is under the pointer now that the page may have changed.
func (p *Page) lookAgain() {
	if m := p.inHand(); m.placed {
		m.element = cmp.Or(p.spotAt(m.point).element, m.element)
	}
}

// encloses reports whether inner is an element, or is in it or in a frame inside it.
func encloses(element, inner *dom.Node) bool {
	for inner != nil && inner.Doc != element.Doc {
		inner = inner.Doc.FrameElement
	}
	return inner != nil && element.FlatContains(inner)
}

// boxInTop returns an element's bounding rectangle in the top viewport.
func boxInTop(element *dom.Node) geom.Rect {
	return FrameMatrix(element.Doc).Bounds(layout.Of(element.Doc).BoundingRect(element))
}

// shownPart returns what its clips and viewports leave of an element, in the top viewport.
func shownPart(element *dom.Node) (part geom.Rect, isShown bool) {
	part = boxInTop(element)
	for n := element; n != nil; n = n.Doc.FrameElement {
		view, toTop := layout.Of(n.Doc), FrameMatrix(n.Doc)
		for _, limit := range [...]geom.Rect{view.UnclippedRect(n), view.RootRect(nil)} {
			part, isShown = part.Intersect(toTop.Bounds(limit))
			if !isShown || part.Width <= 0 || part.Height <= 0 {
				return geom.Rect{}, false
			}
		}
	}
	return part, true
}
