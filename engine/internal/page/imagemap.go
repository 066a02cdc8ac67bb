package page

import (
	"cmp"
	"math"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/layout"
)

// areaAt returns the area of an image map that is at a spot, or nil.
func areaAt(at spot) *dom.Node {
	image := at.element
	if image.Tag() != atom.Img || !at.placed {
		return nil
	}
	_, name, _ := strings.Cut(image.Attr("usemap"), "#")
	if name == "" || layout.Of(image.Doc).BoxOf(image) == nil {
		return nil
	}
	areas := image.Root().Find(func(n *dom.Node) bool { return n.Tag() == atom.Map && cmp.Or(n.Attr("name"), n.Attr("id")) == name })
	if areas == nil {
		return nil
	}
	box := layout.Of(image.Doc).BoxOf(image)
	inverse, _ := box.Matrix().Inverse()
	point := intoFrame(image.Doc, at.point).Under(inverse).Minus(box.ContentRect().At(0, 0))
	return areas.Find(func(n *dom.Node) bool { return n.Tag() == atom.Area && areaHolds(n, point) })
}

// areaHolds is https://html.spec.whatwg.org/#image-map-processing-model, for one area.
func areaHolds(area *dom.Node, point geom.Point) bool {
	c, _ := geom.Numbers(area.Attr("coords"))
	switch infra.Lower(area.Attr("shape")) {
	case "default":
		return true
	case "circle", "circ":
		return len(c) >= 3 && math.Hypot(point.X-c[0], point.Y-c[1]) <= c[2]
	case "poly", "polygon":
		var corners []geom.Point
		for i := 0; i+1 < len(c); i += 2 {
			corners = append(corners, geom.Point{X: c[i], Y: c[i+1]})
		}
		return len(corners) >= 3 && geom.Polyline(corners...).Shape(geom.Identity(), true).Contains(point)
	}
	if len(c) < 4 {
		return false
	}
	rect := geom.Rect{X: min(c[0], c[2]), Y: min(c[1], c[3]), Width: math.Abs(c[2] - c[0]), Height: math.Abs(c[3] - c[1])}
	return rect.Contains(point.X, point.Y)
}
