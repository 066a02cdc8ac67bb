package page

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/axtree"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/note"
)

// Aim is where an action wants the pointer: on an element, at a point of the viewport, or at a point from an element's corner.
type Aim struct {
	Element *dom.Node
	Point   *geom.Point
}

// aim scrolls to what is aimed at, and finds a spot at which the pointer reaches it.
func (p *Page) aim(at Aim) (spot, error) {
	switch {
	case at.Element == nil:
		return p.aimAtPoint(*at.Point)
	case at.Point != nil:
		return p.aimWithin(at.Element, *at.Point)
	}
	return p.aimAtElement(at.Element)
}

// aimLightly is aim for a click or a hover, which without script seldom needs a layout.
// Nothing could then take a cover away, so none counts. Nor could anything open the
// menu that a link is in, and following it does no more than going to its address.
func (p *Page) aimLightly(at Aim) (spot, error) {
	target := at.Element
	switch {
	case at.Point != nil:
		return p.aim(at)
	case target.Tag() == atom.Area: // which has no box
		return spot{element: target}, nil
	case p.Script != nil:
		return p.aim(at)
	}
	_, isLink := cmp.Or(activationTarget(target, true), target).Href()
	if layout.Of(target.Doc).TakesPointer(target) && (isLink || !mayBeOutOfSight(target)) {
		return spot{element: target}, nil
	}
	found, err := p.aim(at)
	if err != nil && p.look(target).cover == nil {
		return spot{}, err
	}
	return spot{element: cmp.Or(found.element, target)}, nil
}

func mayBeOutOfSight(element *dom.Node) bool {
	return element != nil && (layout.Of(element.Doc).MayHide(element) || mayBeOutOfSight(element.Doc.FrameElement))
}

func (p *Page) isInViewport(point geom.Point) bool {
	return geom.Rect{Width: p.Viewport().Width, Height: p.Viewport().Height}.Contains(point.X, point.Y)
}

func (p *Page) aimAtPoint(point geom.Point) (spot, error) {
	if !p.isInViewport(point) {
		return spot{}, Fail(NotActionable, "%g,%g is outside the viewport, which is %dx%d; scroll first, or name an element",
			point.X, point.Y, int(p.Viewport().Width), int(p.Viewport().Height))
	}
	found := p.spotAt(point)
	if found.element == nil {
		return spot{}, Fail(NotActionable, "the page is empty")
	}
	return found, nil
}

// pointWithin scrolls to a point that is given from an element's corner, and returns it in the top viewport.
func (p *Page) pointWithin(element *dom.Node, offset geom.Point) (geom.Point, error) {
	box := boxInTop(element)
	if !(geom.Rect{Width: box.Width, Height: box.Height}).Contains(offset.X, offset.Y) {
		return offset, Fail(NotActionable, "%g,%g is outside %s, which is %.0fx%.0f",
			offset.X, offset.Y, describe(element), box.Width, box.Height)
	}
	where := func() (point geom.Point, shown geom.Rect) {
		shown, _ = shownPart(element)
		return boxInTop(element).At(0, 0).Plus(offset), shown
	}
	if point, shown := where(); !shown.Contains(point.X, point.Y) {
		p.ScrollIntoView(element, "nearest", "nearest")
	}
	// The element may be larger than what shows it.
	if point, shown := where(); !shown.Contains(point.X, point.Y) && shown.Width > 0 {
		by := point.Minus(shown.At(0.5, 0.5))
		p.scrollOutwards(element.FlatParent(), Position{by.X, 0})
		p.scrollOutwards(element.FlatParent(), Position{0, by.Y})
	}
	point, _ := where()
	return point, nil
}

func (p *Page) aimWithin(element *dom.Node, offset geom.Point) (spot, error) {
	point, err := p.pointWithin(element, offset)
	if err != nil {
		return spot{}, err
	}
	switch found := p.spotAt(point); {
	case !isUnder(element, point):
		return spot{}, FailBecause(note.OutOfReach, NotActionable, "the pointer does not reach %s at %g,%g",
			describe(element), offset.X, offset.Y)
	case !encloses(element, found.element):
		return spot{}, p.failCovered(element, found.element)
	default:
		return found, nil
	}
}

func (p *Page) aimAtElement(target *dom.Node) (spot, error) {
	if found, isCaption := p.aimAtCaption(target); isCaption {
		return found, nil
	}
	var cover *dom.Node
	for _, element := range append([]*dom.Node{target}, standIns(target)...) {
		// A sticky header may cover one alignment and not another.
		for _, alignment := range [...]string{"nearest", "center", "end", "start"} {
			p.ScrollIntoView(element, alignment, "nearest")
			seen := p.look(element)
			if seen.best.placed {
				return seen.best, nil
			}
			if seen.inner.placed && element == target {
				return seen.inner, nil
			}
			cover = cmp.Or(cover, seen.cover)
		}
	}
	if cover != nil {
		return spot{}, p.failCovered(target, cover)
	}
	if p.lacksOnlyItsImage(target) {
		return spot{element: target}, nil
	}
	return spot{}, FailBecause(note.OutOfReach, NotActionable, "no pointer can reach %s: %s", describe(target), whyOutOfReach(target))
}

// aimAtCaption is for SVG text that lets the pointer through to the shape that it is written on, as in a
// diagram's node. That shape is in the nearest group that has any: what lies further back is not the text's.
func (p *Page) aimAtCaption(target *dom.Node) (found spot, isCaption bool) {
	if !isSVGText(target) || layout.Of(target.Doc).TakesPointer(target) {
		return spot{}, false
	}
	group := target.Parent
	for (isSVGText(group) || group.IsSVG("g")) && group.Find(isShape) == nil {
		if group.HasAttr("role") { // a control with no shape, and so out of reach
			return spot{}, false
		}
		group = group.Parent
	}
	p.ScrollIntoView(target, "nearest", "nearest")
	part, isShown := shownPart(target)
	if !isShown || !group.IsSVG("g") {
		return spot{}, false
	}
	found = p.spotAt(onPixel(part, 0.5, 0.5))
	return found, found.element != nil && isShape(found.element) && group.Contains(found.element)
}

func isSVGText(n *dom.Node) bool { return n.IsSVG("text") || n.IsSVG("tspan") }

func isShape(n *dom.Node) bool {
	return n.IsElement() && n.Namespace() == dom.SVG && infra.HasToken("circle ellipse image path polygon rect use", n.LocalName())
}

func (p *Page) failCovered(target, cover *dom.Node) error {
	return Fail(NotActionable, "%s is covered by %s (@e%d); deal with that first, or press Escape",
		describe(target), describe(cover), p.Ref(cover))
}

// standIns returns what a person would click in place of an element: the labels of a
// control that is hidden for its looks, or the control around an icon that lets the pointer through.
func standIns(target *dom.Node) (elements []*dom.Node) {
	if forms.IsListed(target) {
		labels := slices.Clone(forms.NewLabelIndex(target.Root()).Of(target))
		return slices.DeleteFunc(labels, func(n *dom.Node) bool { return !n.IsVisible() })
	}
	around := flatAncestors(target)
	i := slices.IndexFunc(around, func(n *dom.Node) bool {
		const controls = "button checkbox combobox link menuitem menuitemcheckbox menuitemradio option radio switch tab treeitem"
		return activationTarget(n, false) != nil || infra.HasToken(controls, axtree.Role(n))
	})
	if i > 0 && !layout.Of(target.Doc).TakesPointer(target) {
		return around[i : i+1]
	}
	return nil
}

// sighting is what the pointer finds on an element, as the page is scrolled.
type sighting struct {
	best  spot      // at which a click is the element's own
	inner spot      // at which it goes to a control inside the element, or to its label
	cover *dom.Node // something else that is on top of it
}

func (p *Page) look(target *dom.Node) (seen sighting) {
	for point := range samplePoints(target) {
		if !isUnder(target, point) {
			continue
		}
		found := p.spotAt(point)
		own, reached := activationTarget(target, true), activationTarget(found.element, true)
		switch {
		case encloses(target, found.element) && reached == own:
			return sighting{best: found}
		case encloses(target, found.element), reached != nil && (reached == own || controlFor(reached) == target):
			seen.inner = cmp.Or(seen.inner, found)
		default:
			seen.cover = cmp.Or(seen.cover, found.element)
		}
	}
	return seen
}

// isUnder reports whether an element is at a point of the top viewport, covered or not.
func isUnder(element *dom.Node, point geom.Point) bool {
	for n := element; n != nil; n = n.Doc.FrameElement {
		if !slices.ContainsFunc(elementsAt(n.Doc, point), n.FlatContains) {
			return false
		}
	}
	return true
}

// samplePoints gives the points of the top viewport at which to try an element, its middle first.
func samplePoints(target *dom.Node) iter.Seq[geom.Point] {
	const mostLines, mostInside = 3, 40
	view, toTop := layout.Of(target.Doc), FrameMatrix(target.Doc)
	return func(yield func(geom.Point) bool) {
		var rects []geom.Rect
		for _, rect := range view.ClientRects(target) {
			if rect.Width > 0 && rect.Height > 0 && len(rects) < mostLines {
				rects = append(rects, toTop.Bounds(rect))
			}
		}
		if part, isShown := shownPart(target); isShown && !slices.Contains(rects, part) {
			rects = append(rects, part)
		}
		for _, rect := range rects {
			for _, share := range [...][2]float64{{0.5, 0.5}, {0.1, 0.5}, {0.9, 0.5}, {0.5, 0.1}, {0.5, 0.9}, {0.1, 0.1}, {0.9, 0.9}} {
				if !yield(onPixel(rect, share[0], share[1])) {
					return
				}
			}
		}
		for _, point := range view.PointsOnShapes(target) {
			if !yield(point.Under(toTop)) {
				return
			}
		}
		// What it holds may lie outside its own box, or it may have none.
		for _, inner := range firstInside(target, mostInside, nil) {
			if part, isShown := shownPart(inner); isShown && !yield(onPixel(part, 0.5, 0.5)) {
				return
			}
		}
	}
}

// onPixel returns a point of a rectangle, whole if that can be, since mouse events have no fractions.
func onPixel(rect geom.Rect, across, down float64) geom.Point {
	exact := rect.At(across, down)
	if whole := (geom.Point{X: math.Floor(exact.X), Y: math.Floor(exact.Y)}); rect.Contains(whole.X, whole.Y) {
		return whole
	}
	return exact
}

// firstInside appends the nodes under a parent, until there are so many.
func firstInside(parent *dom.Node, most int, found []*dom.Node) []*dom.Node {
	for n := range parent.FlatChildren() {
		if len(found) >= most {
			break
		}
		found = firstInside(n, most, append(found, n))
	}
	return found
}

// lacksOnlyItsImage reports whether an element would be in reach, if the image that gives it its size had been loaded.
func (p *Page) lacksOnlyItsImage(target *dom.Node) bool {
	view := layout.Of(target.Doc)
	image := target
	if image.Tag() != atom.Img {
		image = target.Find(func(n *dom.Node) bool { return n.Tag() == atom.Img })
	}
	if image == nil || view.BoxOf(image) == nil || !view.TakesPointer(target) {
		return false
	}
	box := view.BoxOf(image)
	_, isUnscaled := box.Matrix().Inverse()
	found := p.spotAt(boxInTop(image).At(0, 0.5))
	return box.Width*box.Height == 0 && isUnscaled && !box.IsClippedAt(intoFrame(image.Doc, found.point)) &&
		p.isInViewport(found.point) && found.element.FlatContains(target)
}

func whyOutOfReach(target *dom.Node) string {
	view := layout.Of(target.Doc)
	box, unclipped := boxInTop(target), view.UnclippedRect(target)
	_, isShown := shownPart(target)
	switch {
	case !view.TakesPointer(target):
		return "it has pointer-events: none"
	case box.Width*box.Height == 0:
		return "it has no size, or is scaled to nothing"
	case unclipped.Width*unclipped.Height == 0:
		return "it is clipped away"
	case !isShown:
		return "it is off the screen, where no scrolling leads"
	}
	return "it is clipped away, or turned to its hidden side"
}
