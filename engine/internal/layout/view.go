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
	resources Resources
	computer  *cssvalue.Computer
	scrolled  map[*dom.Node]point // by element, and by the document node for the viewport
	fills     map[*dom.Node][]*Fill
	epoch     uint64 // rises with each layout and scroll

	current
	declarations []cssvalue.Declaration
}

// current is what holds until the document next changes.
type current struct {
	version     uint64
	styles      map[styled]*cssvalue.Style
	substituted map[substitution]string
	keyframes   map[string]css.AtRule
	turned      map[turnedStyle]*cssvalue.Style // nil unless the page has vertical writing
	root        *Box
	boxes       map[styled]*Box
	containers  []*Box
	steps       []Step
	foreign     map[*dom.Node][]Step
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

// Invalidate tells that an image or a font has arrived.
func (v *View) Invalidate() { v.computer, v.version = nil, 0 }

// Epoch returns a number that rises whenever what would be drawn may have changed, frames aside.
func (v *View) Epoch() uint64 {
	v.Root()
	return v.epoch
}

// refresh drops what is out of date, and reports whether the document is shown.
func (v *View) refresh() bool {
	if frame := v.doc.FrameElement; frame != nil {
		Of(frame.Doc).Root() // which sets the size of this document's viewport
	}
	styles := css.Of(v.doc)
	if styles == nil {
		v.current = current{}
		return false
	}
	if version := v.doc.RenderVersion(); v.version != version {
		v.current = current{version: version, styles: make(map[styled]*cssvalue.Style, len(v.styles)), substituted: map[substitution]string{}}
		if v.computer == nil || v.computer.Viewport != styles.Viewport() || v.computer.Size() > maxKeptValues {
			v.computer = &cssvalue.Computer{Viewport: styles.Viewport(), Fonts: &font.Library{Source: v.resources}}
		}
	}
	return true
}

// Root returns the box of the viewport, laid out, or nil if the document is not shown.
func (v *View) Root() *Box {
	for pass := 1; v.refresh() && v.root == nil; pass++ {
		v.epoch++
		v.build()
		size := point{v.computer.Viewport.Width, v.computer.Viewport.Height}
		if v.turned != nil {
			v.root.enterMode(horizontalTB)
		}
		if v.root.layout(space{width: size[0], height: size[1], within: size}); v.turned != nil {
			v.root.leaveMode(0)
		}
		if v.root.finish(); pass < maxContainerPasses && v.measureContainers() {
			continue
		}
		for node, offset := range v.scrolled {
			if b := v.boxes[styled{node: node}]; b != nil {
				v.scrolled[node] = b.clampScroll(offset)
			} else if !node.IsConnected() {
				delete(v.scrolled, node)
			}
		}
	}
	return v.root
}

// BoxOf returns the box of an element or a text node, or nil if it has none, as the shapes in an svg element do.
func (v *View) BoxOf(node *dom.Node) *Box {
	if v.Root() != nil && v.boxes[styled{node: node}] == nil {
		v.layOutForeign(node)
	}
	return v.boxes[styled{node: node}]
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
