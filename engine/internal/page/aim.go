package page

import (
	"cmp"
	"slices"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
)

// aim scrolls to an element, and finds a point at which the pointer reaches it,
// with the innermost element there. It fails if something else covers it.
// Without script nothing could tell, or take a cover away, so nothing is laid out.
func (p *Page) aim(target *dom.Node) (hit *dom.Node, at Event, err error) {
	if p.Script == nil {
		return target, at, nil
	}
	view := layout.Of(target.Doc)
	var cover *dom.Node
	// A sticky header may cover one alignment and not another.
	for _, alignment := range [...]string{"nearest", "center", "end", "start"} {
		p.ScrollIntoView(target, alignment, "nearest")
		for _, point := range samplePoints(view, target) {
			stack := view.ElementsAt(point.X, point.Y)
			switch {
			case !slices.ContainsFunc(stack, target.FlatContains):
				// It is clipped away or takes no pointer events, as controls hidden for their looks do.
			case target.FlatContains(stack[0]) && activationTarget(stack[0], true) == activationTarget(target, true):
				return stack[0], point, nil
			case target.FlatContains(stack[0]) || standsFor(stack[0], target):
				return target, point, nil
			default:
				cover = cmp.Or(cover, stack[0])
			}
			at = point
		}
		if cover == nil {
			return target, at, nil
		}
	}
	return nil, at, Fail(NotActionable, "%s is covered by %s (@e%d); deal with that first, or press Escape", describe(target), describe(cover), p.Ref(cover))
}

// samplePoints returns where to try, the middle first.
func samplePoints(view *layout.View, target *dom.Node) (points []Event) {
	add := func(p geom.Point) { points = append(points, Event{X: p.X, Y: p.Y}) }
	rects := view.ClientRects(target)
	for _, rect := range rects[:min(len(rects), 3)] {
		for _, part := range [...][2]float64{{0.5, 0.5}, {0.1, 0.5}, {0.9, 0.5}, {0.5, 0.1}, {0.5, 0.9}} {
			add(rect.At(part[0], part[1]))
		}
	}
	for _, p := range view.PointsOnShapes(target) {
		add(p)
	}
	return points
}

// standsFor reports whether what is over a target is only part of the same control.
func standsFor(over, target *dom.Node) bool {
	return over.FlatContains(target) || slices.ContainsFunc(flatAncestors(over), func(n *dom.Node) bool { return controlFor(n) == target })
}
