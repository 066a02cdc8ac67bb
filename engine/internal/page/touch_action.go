package page

import (
	"math"
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/layout"
)

// touchActions is a set of the gestures that touch-action leaves to the browser.
type touchActions uint8

const (
	panLeft touchActions = 1 << iota
	panRight
	panUp
	panDown
	pinchZoom

	panX         = panLeft | panRight
	panY         = panUp | panDown
	everyGesture = panX | panY | pinchZoom
)

// touchActionsAt is https://w3c.github.io/pointerevents/#determining-supported-direct-manipulation-behavior.
func touchActionsAt(element *dom.Node) touchActions {
	allowed := everyGesture
	if forms.InputType(element) == "range" {
		allowed &^= panX // which moves its thumb
	}
	// What is around the nearest scroller has no say in panning, only in zooming.
	var exempt touchActions
	for from := element; from != nil; from = from.Doc.FrameElement {
		for _, n := range flatAncestors(from) {
			if box := layout.Of(n.Doc).BoxOf(n); box != nil {
				allowed &= touchActionsOf(box) | exempt
				if isScroller(box) {
					exempt = panX | panY
				}
			}
		}
		exempt = panX | panY
	}
	return allowed
}

// isScroller leaves out a body whose overflow is the viewport's.
func isScroller(box *layout.Box) bool {
	if n := box.Node; n == n.Doc.Body() && box.Parent.Style.OverflowX == "visible" {
		return false
	}
	return infra.HasToken("auto scroll", box.Style.OverflowX) || infra.HasToken("auto scroll", box.Style.OverflowY)
}

func touchActionsOf(box *layout.Box) (allowed touchActions) {
	switch box.Kind {
	case layout.Inline, layout.TableSection, layout.TableRow, layout.TableColumn:
		return everyGesture // the property does not apply to them
	}
	for keyword := range strings.FieldsSeq(box.Style.TouchAction) {
		allowed |= map[string]touchActions{
			"auto": everyGesture, "manipulation": everyGesture, "pinch-zoom": pinchZoom,
			"pan-x": panX, "pan-left": panLeft, "pan-right": panRight, "pan-y": panY, "pan-up": panUp, "pan-down": panDown,
		}[keyword]
	}
	return allowed
}

// panFor returns the pan that a finger starts by going some way. The page scrolls the other way.
func panFor(way geom.Point) touchActions {
	isAcross := math.Abs(way.X) > math.Abs(way.Y)
	switch {
	case isAcross && way.X > 0:
		return panLeft
	case isAcross:
		return panRight
	case way.Y > 0:
		return panUp
	}
	return panDown
}

// confine keeps a scroll to the axes that may be panned. A pan that has begun may turn back.
func (allowed touchActions) confine(by Position) Position {
	for axis, pans := range [...]touchActions{panX, panY} {
		if allowed&pans == 0 {
			by[axis] = 0
		}
	}
	return by
}
