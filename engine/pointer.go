package engine

import (
	"cmp"
	"slices"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/page"
)

// Pointer is how an action uses the mouse. A point is across and down, in CSS pixels.
type Pointer struct {
	Button    string // left, middle or right; "" is left
	Modifiers string // the keys that are held, such as "Control+Shift"
	Double    bool
	At        *[2]float64 // in the viewport, or from the corner of the action's Target

	// A drag ends on a ref or selector, at a point (from that element's corner, if there is one), or so far from its start.
	Onto   string
	To, By *[2]float64
}

// Resize gives the window another size. The page's script hears of it at the next Settle.
func (p *Page) Resize(width, height int) { p.page.Resize(width, height) }

func (a Action) usesPointer() bool {
	return a.Kind == "click" || a.Kind == "hover" || a.Kind == "drag" || a.Kind == "scroll" && a.Pointer.At != nil
}

// point does an action of the mouse, and returns the element that it turned out to be on.
func (p *Page) point(action Action, target *dom.Node) (*dom.Node, error) {
	how := action.Pointer
	grasp, err := graspOf(how.Button, how.Modifiers)
	if err != nil {
		return nil, err
	}
	at := page.Aim{Element: target, Point: pointOf(how.At)}
	switch {
	case action.Kind == "hover":
		return p.page.Hover(at)
	case action.Kind == "scroll":
		return target, p.page.ScrollAt(at, page.Position{action.X, action.Y})
	case action.Kind == "click" && how.Double:
		return p.page.Click(at, grasp, 2)
	case action.Kind == "click":
		return p.page.Click(at, grasp, 1)
	}
	route := page.Route{From: at, To: page.Aim{Point: pointOf(how.To)}, By: pointOf(how.By)}
	if how.Onto != "" || how.To == nil && how.By == nil {
		route.To.Element, err = p.page.Resolve(how.Onto)
		if err != nil {
			return nil, err
		}
	}
	return p.page.Drag(route, grasp)
}

func pointOf(pair *[2]float64) *geom.Point {
	if pair == nil {
		return nil
	}
	return &geom.Point{X: geom.Tame(pair[0]), Y: geom.Tame(pair[1])}
}

func graspOf(button, modifiers string) (grasp page.Grasp, err error) {
	number := slices.Index([]string{"left", "middle", "right"}, cmp.Or(button, "left"))
	if number < 0 {
		return grasp, page.Fail(page.Usage, "%q is not a button; use left, middle or right", button)
	}
	grasp.Button = page.Button(number)
	if modifiers != "" {
		grasp.Keys, err = page.ParseKey(modifiers + "+Space") // any key would do to carry them
	}
	return grasp, err
}
