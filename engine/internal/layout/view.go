package layout

import (
	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/font"
	"h5i.dev/h5i/engine/internal/style"
)

// Natural is the size that replaced content has of itself. What it lacks is negative.
type Natural struct {
	Width, Height float64
	Ratio         float64 // width to height, or 0
}

// Resources gives layout what has been fetched. Call Invalidate when more arrives.
type Resources interface {
	font.Source
	// NaturalSize returns the size of what an img, video, object, embed or image input shows, if it is loaded.
	NaturalSize(element *dom.Node) (size Natural, ok bool)
}

// ImageSizer is what Resources also implement if they load the images that style sheets name as content.
type ImageSizer interface {
	ImageSize(url string) (size Natural, ok bool)
}

// maxKeptValues bounds the styles kept from one layout to the next, which a script can multiply.
const maxKeptValues = 20000

// View is the geometry of one document. If the document is not shown, everything is empty.
type View struct {
	doc       *dom.Document
	cascade   *css.Styles
	resources Resources
	computer  *cssvalue.Computer
	scrolled  map[*dom.Node]point // by element, and by the document node for the viewport
	fills     map[*dom.Node][]*Fill
	slow      slowMotion
	epoch     uint64 // rises with each change and scroll
	pass      uint32 // rises with each layout

	kept
	declarations []cssvalue.Declaration
}

// kept is what lasts from one layout to the next, and is brought up to date in between.
type kept struct {
	generation uint32 // of the cascade, when it was last asked
	isCurrent  bool   // the boxes are of that generation
	isUpdated  bool   // they have been laid out more than once, so that it pays to note how far each got
	usedValues int    // how many the computer held after the first layout

	records
	staleness
	substituted map[substitution]string
	keyframes   map[string]css.AtRule
	turned      map[turnedStyle]*cssvalue.Style // nil unless the page has vertical writing

	root         *Box
	topLayer     []*dom.Node
	overflowFrom *dom.Node // the element whose overflow applies to the viewport instead
	inkReach     float64   // the farthest that anything is drawn from its box
	openFolds    []*fold
	foreign      map[*dom.Node]foreignContent
}

// styled names a node or a pseudo-element.
type styled struct {
	node   *dom.Node
	pseudo style.Pseudo
}

// Of returns a document's view, which costs nothing until it is asked something.
func Of(doc *dom.Document) *View {
	if doc.View == nil {
		doc.View = &View{doc: doc, scrolled: map[*dom.Node]point{}, fills: map[*dom.Node][]*Fill{}}
	}
	return doc.View.(*View)
}

// SetResources gives the view images and fonts. With none, it goes by attributes and the embedded fonts.
func (v *View) SetResources(resources Resources) {
	v.resources = resources
	v.Invalidate()
}

// Invalidate tells that a font has arrived, or that an image is no longer what it was.
func (v *View) Invalidate() { v.computer, v.kept = nil, kept{} }

// ImageArrived tells that an image has come which layout went without.
func (v *View) ImageArrived() {
	for element := range v.awaiting {
		v.markStale(element, 0)
	}
	v.awaiting, v.isCurrent = nil, false
}

// Epoch returns a number that rises whenever what would be drawn may have changed, frames aside.
func (v *View) Epoch() uint64 {
	v.Root()
	return v.epoch
}

// refresh has the cascade tell what is out of date, and reports whether the document is shown.
func (v *View) refresh() bool {
	if frame := v.doc.FrameElement; frame != nil {
		Of(frame.Doc).Root() // which sets the size of this document's viewport
	}
	if cascade := css.Of(v.doc); cascade != v.cascade {
		if v.cascade, v.kept = cascade, (kept{}); cascade != nil {
			cascade.Watch(watcher{v})
		}
	}
	if v.cascade == nil {
		return false
	}
	if generation := v.cascade.Generation(); generation != v.generation {
		size := v.cascade.Viewport()
		if v.computer == nil || v.computer.Viewport != size || v.computer.Size() > maxKeptValues+v.usedValues {
			v.computer, v.kept = &cssvalue.Computer{Viewport: size, Fonts: &font.Library{Source: v.resources}}, kept{}
		}
		v.generation, v.isCurrent = generation, false
	}
	return true
}

// Root returns the box of the viewport, laid out, or nil if the document is not shown.
func (v *View) Root() *Box {
	hasMoved := false
	for round := 1; v.refresh() && !v.isCurrent; round++ {
		v.epoch++
		v.isCurrent = true
		v.orInvalidate(func() {
			if v.updateBoxes() {
				hasMoved = true
				if v.layOut(); round < maxContainerPasses {
					v.measureContainers()
				}
			}
		})
	}
	if hasMoved {
		v.clampScrolling()
	}
	return v.root
}

// orInvalidate drops all that the view keeps if some work on it does not get to its end, as when memory runs short.
func (v *View) orInvalidate(work func()) {
	isDone := false
	defer func() {
		if !isDone {
			v.Invalidate()
		}
	}()
	work()
	isDone = true
}

func (v *View) layOut() {
	v.pass++
	size := point{v.computer.Viewport.Width, v.computer.Viewport.Height}
	if v.turned != nil {
		v.root.enterMode(horizontalTB)
	}
	if v.root.layout(space{width: size[0], height: size[1], within: size}); v.turned != nil {
		v.root.leaveMode(0)
	}
	if v.root.finish(); !v.isUpdated {
		v.usedValues = v.computer.Size()
	}
}

func (v *View) clampScrolling() {
	for node, offset := range v.scrolled {
		if b := v.boxOf(styled{node: node}); b != nil {
			v.scrolled[node] = b.clampScroll(offset)
		} else if !node.IsConnected() {
			delete(v.scrolled, node)
		}
	}
}

// BoxOf returns the box of an element or a text node, or nil if it has none, as the shapes in an svg element do.
func (v *View) BoxOf(node *dom.Node) *Box {
	if v.Root() != nil && v.boxOf(styled{node: node}) == nil {
		v.openFoldAround(node)
		v.layOutForeign(node)
	}
	return v.boxOf(styled{node: node})
}

// CanvasBox returns the box whose background covers the canvas: the root element's, or else the body's, or nil.
func (v *View) CanvasBox() *Box {
	root := v.BoxOf(v.doc.Root())
	if root != nil && root.Style.BackgroundColor.A == 0 && root.Style.Background.Images[0].IsNone() && v.BoxOf(v.doc.Body()) != nil {
		return v.BoxOf(v.doc.Body())
	}
	return root
}

func (v *View) isQuirky() bool { return v.doc.Mode == dom.Quirks }
