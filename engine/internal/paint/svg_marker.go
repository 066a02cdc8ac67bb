package paint

import (
	"math"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
)

// markers draws those at a path's two ends: https://svgwg.org/svg2-draft/painting.html#Markers.
func (d *drawing) markers(at place, n *dom.Node, path *geom.Path) {
	const glance = 0.01 // how far from an end its direction is taken
	for i, attribute := range [...]string{"marker-start", "marker-end"} {
		marker := layout.SVGReference(n, n.Attr(attribute))
		if marker == nil || !marker.IsSVG("marker") || at.isClip {
			continue
		}
		_, length := path.Walk(math.Inf(1))
		from, _ := path.Walk(float64(i) * (length - glance))
		to, _ := path.Walk(float64(i)*(length-glance) + glance)
		angle := math.Atan2(to.Y-from.Y, to.X-from.X)
		if orient := marker.Attr("orient"); orient == "auto-start-reverse" && i == 0 {
			angle += math.Pi
		} else if orient != "auto" && orient != "auto-start-reverse" {
			angle = at.Length(orient, 0, 0) * math.Pi / 180
		}
		inside := at.aside(at.surface, marker)
		if inside.Style == nil {
			continue
		}
		size := at.PointOf(marker, "markerWidth", "markerHeight", point{X: 3, Y: 3})
		content, _ := layout.UserSpace{Matrix: geom.Identity()}.InViewport(marker, rect{Width: size.X, Height: size.Y})
		tip := at.PointOf(marker, "refX", "refY", point{}).Under(content.Matrix)
		inside.Matrix = at.Matrix.Times(geom.Translate(from.X, from.Y)).Times(geom.Rotate(angle))
		if marker.Attr("markerUnits") != "userSpaceOnUse" {
			inside.Matrix = inside.Matrix.Times(geom.Scale(at.StrokeWidth(), at.StrokeWidth()))
		}
		inside.Matrix = inside.Matrix.Times(geom.Translate(-tip.X, -tip.Y))
		d.nested(inside, marker, rect{Width: size.X, Height: size.Y})
	}
}
