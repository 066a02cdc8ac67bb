package engine

import (
	"image"
	"math"
	"strconv"
	"time"

	"h5i.dev/h5i/engine/internal/axtree"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/font"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/paint"
	"h5i.dev/h5i/engine/internal/raster"
	"h5i.dev/h5i/engine/note"
)

const (
	// maxPicturePixels bounds a screenshot, which at 1,280 pixels across is 50,000 down.
	maxPicturePixels = 64_000_000
	// assetPatience is how long a screenshot waits for images and fonts.
	assetPatience = 10 * time.Second
	// assetRounds bounds how often the arrival of some may call for more.
	assetRounds = 5
)

// Shot says what a screenshot shows.
type Shot struct {
	Target string   // a ref or CSS selector; empty is the viewport
	Full   bool     // the whole page
	Refs   bool     // with each ref outlined and labelled
	Hide   []string // texts, from an earlier Picture, to black out
}

// Picture is a drawing of a page.
type Picture struct {
	PNG           []byte
	Width, Height int
	Texts         []string // what is written in it
}

// Screenshot fetches the images and fonts that the page needs, and draws it. It leaves the page scrolled as it was.
func (p *Page) Screenshot(shot Shot) (picture Picture, err error) {
	p.held.inParts = nil
	p.page.CatchUp()
	var target *dom.Node
	if shot.Target != "" {
		if target, err = p.page.Resolve(shot.Target); err != nil {
			return picture, err
		}
	}
	defer p.page.WantAssets()()
	go font.PrepareCommon()
	patience := p.assetDeadline()
	for round := 1; ; round++ {
		isLast := !p.page.AwaitAssets(patience) || round == assetRounds
		picture, err = p.drawIfReady(shot, target, isLast)
		if err != nil || picture.PNG != nil {
			return picture, err
		}
	}
}

// drawIfReady returns no picture if it finds that more has to be fetched, unless it is the last try.
func (p *Page) drawIfReady(shot Shot, target *dom.Node, isLast bool) (Picture, error) {
	if shot.Full {
		target = p.page.Top.Doc.Root()
	}
	defer scrollBriefly(target, shot.Full)()
	area, err := p.pictureArea(target, shot.Full)
	if err != nil {
		return Picture{}, err
	}
	painter := p.painter(shot.Hide)
	isReady := func() bool { return isLast || p.page.PendingAssets() == 0 }
	if painter.Want(area, p.page.Top.Doc, geom.Identity()); !isReady() {
		return Picture{}, nil
	}
	s := p.draw(painter, area)
	if !isReady() {
		return Picture{}, nil
	}
	if pending := p.page.PendingAssets(); pending > 0 {
		p.page.Note(note.Note{Kind: note.PicturesMissing, Count: pending})
	}
	if shot.Refs {
		p.labelRefs(painter, s)
	}
	if time.Now().After(painter.Deadline) {
		return Picture{}, page.FailBecause(note.OutOfTime, page.Timeout, "the page could not be drawn in time; draw less of it")
	}
	return encode(s, painter), nil
}

func (p *Page) painter(hide []string) *paint.Painter {
	return &paint.Painter{Assets: p.page.Assets, Glyphs: &p.glyphs, Deadline: p.page.Deadline(), Hide: hide}
}

func (p *Page) draw(painter *paint.Painter, area image.Rectangle) raster.Surface {
	s := raster.NewSurface(area)
	s.Cover(raster.Solid{R: 255, G: 255, B: 255, A: 255})
	painter.Draw(s, p.page.Top.Doc, geom.Identity())
	return s
}

func encode(s raster.Surface, painter *paint.Painter) Picture {
	return Picture{PNG: s.PNG(), Width: s.Area.Dx(), Height: s.Area.Dy(), Texts: painter.Texts()}
}

// scrollBriefly brings an element, or the top of its page, into view without telling script.
func scrollBriefly(element *dom.Node, toTop bool) (restore func()) {
	if element == nil {
		return func() {}
	}
	before := map[*dom.Node]page.Position{}
	for inner := element; inner != nil; inner = inner.Doc.FrameElement {
		for n := inner; n.IsElement(); n = n.FlatParent() {
			before[n] = page.ScrollPosition(n)
		}
		before[inner.Doc.Node] = page.ScrollPosition(inner.Doc.Node)
	}
	view, moved := layout.Of(element.Doc), []*dom.Node{element.Doc.Node}
	if toTop {
		view.ScrollTo(nil, 0, 0)
	} else {
		moved = view.ScrollIntoView(element, "nearest", "nearest")
	}
	return func() {
		for _, n := range moved {
			view, to := layout.Of(n.Doc), before[n]
			if !n.IsElement() {
				n = nil
			}
			view.ScrollTo(n, to[0], to[1])
		}
	}
}

// pictureArea returns what to draw, in the viewport's coordinates.
func (p *Page) pictureArea(target *dom.Node, full bool) (area image.Rectangle, err error) {
	width, height := p.page.Size()
	area = image.Rect(0, 0, width, height)
	if view := layout.Of(p.page.Top.Doc); full {
		area = area.Union(geom.Enclosing(view.Extent()))
	} else if target != nil {
		if area = geom.Enclosing(inTopViewport(target, layout.Of(target.Doc).BoundingRect(target))); area.Empty() || !target.IsVisible() {
			return area, page.Fail(page.NotActionable, "that element is hidden or has no size, so there is nothing to draw")
		}
	}
	if area.Dx() > maxPicturePixels/area.Dy() {
		return area, page.Fail(page.Limit, "the picture would be %d by %d, and the limit is %d million pixels; draw one element, or scroll and draw a screen at a time",
			area.Dx(), area.Dy(), maxPicturePixels/1_000_000)
	}
	return area, nil
}

// inTopViewport maps a rectangle out of the frames that a node is in.
func inTopViewport(n *dom.Node, r geom.Rect) geom.Rect {
	for frame := n.Doc.FrameElement; frame != nil; frame = frame.Doc.FrameElement {
		box := layout.Of(frame.Doc).BoxOf(frame)
		if box == nil {
			return geom.Rect{}
		}
		r = box.Matrix().Times(geom.Translate(box.ContentRect().X, box.ContentRect().Y)).Bounds(r)
	}
	return r
}

func (p *Page) labelRefs(painter *paint.Painter, s raster.Surface) {
	face := new(font.Library).Font(font.Spec{Families: "sans-serif", Size: 11, Weight: 700})
	var outline axtree.Outline
	outline.Add(p.page.Top.Doc.Node, p.page.Ref, false)
	for i := range outline.Len() {
		node := outline.Nodes(i, i+1)[0]
		if element := p.page.ElementOf(node.Ref); element != nil {
			r := inTopViewport(element, layout.Of(element.Doc).UnclippedRect(element))
			if geom.Enclosing(r).Overlaps(s.Area) {
				painter.Label(s, face, r, "e"+strconv.Itoa(node.Ref))
			}
		}
	}
}

// Box is where a snapshot's node is, in whole CSS pixels from the corner of the viewport.
type Box struct{ X, Y, Width, Height int }

// PrepareBoxes lays the page out with its images and fonts, so that boxes are where a screenshot shows them.
func (p *Page) PrepareBoxes() {
	p.page.CatchUp()
	defer p.page.WantAssets()()
	patience := p.assetDeadline()
	for range assetRounds {
		if p.page.LayOut(); p.page.PendingAssets() == 0 {
			return
		}
		if !p.page.AwaitAssets(patience) {
			p.page.Note(note.Note{Kind: note.BoxesMayMove, Count: p.page.PendingAssets()})
			break
		}
	}
	p.page.LayOut()
}

func (p *Page) assetDeadline() time.Time {
	return p.page.Loop.Clock().Add(min(assetPatience, p.page.TimeLeft()/2))
}

// BoxOf returns the box of a node of the latest snapshot, or nil if it is text or is not laid out.
func (p *Page) BoxOf(node Node) *Box {
	element := axtree.ElementOf(node)
	if element == nil || !layout.Of(element.Doc).HasBox(element) {
		return nil
	}
	r := inTopViewport(element, layout.Of(element.Doc).BoundingRect(element))
	whole := func(length float64) int { return int(math.Round(length)) }
	return &Box{whole(r.X), whole(r.Y), whole(r.Width), whole(r.Height)}
}
