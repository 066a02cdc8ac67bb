// Package layout works out where everything on a page is.
//
// [Of] gives a document's [View], which builds and lays out a tree of [Box] when
// first asked for geometry. After a change it makes again only the boxes that the
// change has affected (update.go), and lays out only those and what they move
// (progress.go for blocks; steady.go for flexboxes, grids and tables). Scrolling lays nothing out.
//
// # The box tree
//
// The root is the viewport. Below it the tree follows the flat tree, with
// pseudo-elements, markers, the text of controls, and the anonymous boxes that
// tables, flexboxes and grids need. A block inside an inline stays its child, and
// so does a positioned box, wherever its containing block is; only the top layer
// moves to the root. An svg element is one Replaced box. Most rows of a very long
// table have boxes only while they are asked for (fold.go).
//
// Each box has its own coordinates, which [Box.Matrix] maps to the viewport's.
// The origin is the corner of its border box, except that Inline, Text and
// LineBreak boxes share the origin of their block, and have one [Fragment] or
// more for each line that they are on.
//
// # Painting
//
// [View.StepsIn] lists what to draw in an area, from back to front, and hit testing reads the
// same list backwards. For each step, set [Box.DrawingMatrix] and [Box.Clip], and:
//
//   - Background: draw the shadows, background and border of each of [Box.Pieces].
//   - Content: draw a Replaced box in [Box.ContentRect] (a frame's document has a
//     View of its own), or each fragment of a Text box: Style.Font.Shape gives its
//     glyphs, to be drawn from (X, Baseline).
//   - Outline: draw the outline around the same pieces.
//   - BeginGroup and EndGroup enclose a stacking context, for opacity and masks.
//
// The canvas takes the background of [View.CanvasBox], which must then be left
// out of that box's own step. Invisible boxes have no steps but groups.
//
// # SVG
//
// What is inside an svg element has no boxes in the tree. A [UserSpace] gives its
// outlines, text and transforms, to painting and to the view's queries alike, and
// [ShapeOf] answers script. A foreignObject's content is laid out when first needed.
//
// # Limits
//
// Vertical text is all set sideways, scrollbars take no room, every animation but a
// slow or paused one has already ended, and an element more than 1,024 deep has no box.
package layout

import (
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/style"
)

// Kind is how a box lays out what is in it.
type Kind uint8

// The kinds.
const (
	Block Kind = iota // any block container, such as an inline-block or a table cell
	Flex
	Grid
	Table
	TableSection
	TableRow
	TableColumn // or a group of them
	Replaced    // an image, svg, canvas, video or frame, or a control that has no text
	Inline
	Text
	LineBreak
)

const (
	top    = cssvalue.Top
	right  = cssvalue.Right
	bottom = cssvalue.Bottom
	left   = cssvalue.Left
)

// Fragment is the part of an Inline, Text or LineBreak box that is on one line.
type Fragment struct {
	Rect
	Baseline          float64
	Text              string  // what is drawn, after white space is collapsed and any ellipsis added
	RTL               bool    // of the text
	Justify           float64 // to be added to each space
	HasLeft, HasRight bool    // an inline box has its border and padding on that side

	from, to int32 // the part of a Text box's shown that it holds
}

// Box is a node of the box tree. It is for reading only, and holds until the document changes.
type Box struct {
	Kind   Kind
	Pseudo style.Pseudo // which one, if it is one
	role   role
	mode   writingMode

	floats, isAbsolute bool
	hasSpanners        bool // it has columns, which anonymous children hold
	scrolls            bool
	clips              [2]bool
	isFinished         bool // overflow holds, and so does all inside
	escapes            escapes

	index    int32     // among its parent's children
	Node     *dom.Node // nil for an anonymous box; the originating element for a pseudo-element
	Style    *cssvalue.Style
	Parent   *Box
	Children []*Box

	Rect      // the border box, in the coordinates of the box that contains it, before any relative offset
	Fragments []Fragment
	overflow  Rect // what can be scrolled to

	view      *View
	container *Box // the parent, or the containing block of an absolutely positioned box
	placed    *placement
	text      string // of a Text box
	shown     string // that text with its white space collapsed
	shownAt   int32  // where that is in its paragraph

	*body
	*extras
}

// body is what every box has but text, whose boxes share noBody.
type body struct {
	Margin, Border, Padding Edges

	sizing
	parts     []part // of a block container
	progress  *progress
	collected int32 // how many of the children the parts cover
	// The first child, from 1, that has an aspect ratio in it, and the first that refers to this box's height.
	ratioFrom, relativeFrom int32
	isReordered             bool // some child has an order, so that they may not come as their nodes do
}

// extras is what most boxes lack. Those share noExtras, so it is written only through own.
type extras struct {
	// Collapsed is the borders of a cell whose table collapses them, each centred on the cell's edge.
	// They replace those of the cell, its row and its table.
	Collapsed *[4]cssvalue.Border
	// Image is the URL that a Replaced box without a Node shows, for content: url() or list-style-image.
	Image string

	natural *Natural
	table   *tableGrid // of a table
	fold    *fold
	grid    *gridTracks
	subgrid *subgridding

	physical *cssvalue.Style // set only if the page has vertical writing
	inner    *Box

	static staticPosition
	inSVG  *svgPlacement
}

// These stand in for reading, and are never written.
var (
	noBody   body
	noExtras extras
)

func (b *Box) own() *extras {
	if b.extras == &noExtras {
		b.extras = new(extras)
	}
	return b.extras
}

// role is what HTML adds to the layout that CSS gives a box.
type role uint8

const (
	ordinary role = iota
	viewport
	button   // shrinks to fit, and centres its content
	field    // has a natural size, and centres its one line
	textArea // has a natural size; so has a list box
	outsideMarker
	legend
)

func (b *Box) isInlineLevel() bool {
	return b.Kind >= Inline || b.Style.Display.IsInlineLevel() && b.isInFlow()
}

func (b *Box) isInFlow() bool { return !b.floats && !b.isAbsolute && b.role != outsideMarker }

// isItem reports whether b is a flex or grid item.
func (b *Box) isItem() bool {
	return b.Parent != nil && (b.Parent.Kind == Flex || b.Parent.Kind == Grid) && !b.isAbsolute
}

func (b *Box) isCell() bool { return b.Parent != nil && b.Parent.Kind == TableRow && !b.isAbsolute }

// hasOwnStyle is false for text, whose style is its parent's.
func (b *Box) hasOwnStyle() bool { return b.Kind != Text }

func (b *Box) isPositioned() bool { return b.hasOwnStyle() && b.Style.Position != "static" }

func (b *Box) isTransformed() bool { return b.Kind < Inline && b.Style.HasTransform() }

// is reports whether b is the box of that HTML element itself.
func (b *Box) is(tag atom.Atom) bool { return b.Node.Tag() == tag && b.Pseudo == style.NoPseudo }

// Element returns the element that a box belongs to: its own, or the nearest around it.
func (b *Box) Element() *dom.Node {
	for ; b != nil; b = b.Parent {
		if b.Node.IsText() {
			return b.Node.FlatParent()
		} else if b.Node != nil {
			return b.Node
		}
	}
	return nil
}

// BorderRect returns the border box in b's own coordinates. That of a table leaves out its captions.
func (b *Box) BorderRect() Rect {
	r := Rect{Width: b.Width, Height: b.Height}
	if b.table != nil {
		return r.Inset(b.table.captionRoom)
	}
	return r
}

// PaddingRect returns the padding box in b's own coordinates.
func (b *Box) PaddingRect() Rect { return b.BorderRect().Inset(b.Border) }

// ContentRect returns the content box in b's own coordinates.
func (b *Box) ContentRect() Rect { return b.PaddingRect().Inset(b.Padding) }

// Pieces returns the border boxes of b: its fragments if it is in lines, and otherwise the one.
func (b *Box) Pieces() []Fragment {
	if b.Kind >= Inline {
		return b.Fragments
	}
	return []Fragment{{Rect: b.BorderRect(), HasLeft: true, HasRight: true}}
}

// bounds returns what b covers in its own coordinates.
func (b *Box) bounds() Rect {
	if b.Kind < Inline {
		return Rect{Width: b.Width, Height: b.Height}
	}
	return geom.Around(b.rects(nil))
}

// rects appends the border boxes that script sees, among which an inline has those of the blocks in it.
func (b *Box) rects(found []Rect) []Rect {
	if b.Kind < Inline {
		return append(found, b.bounds())
	}
	for _, f := range b.Fragments {
		found = append(found, f.Rect)
	}
	return b.blockRects(found)
}

func (b *Box) blockRects(found []Rect) []Rect {
	for _, child := range b.Children {
		if child.Kind == Inline {
			found = child.blockRects(found)
		} else if child.isInFlow() && !child.isInlineLevel() {
			content := b.enclosingBlock().ContentRect()
			found = append(found, Rect{X: content.X, Y: child.offset()[vertical], Width: content.Width, Height: child.Height})
		}
	}
	return found
}

func (b *Box) enclosingBlock() *Box {
	for b = b.Parent; b.Kind == Inline; {
		b = b.Parent
	}
	return b
}
