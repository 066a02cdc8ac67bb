package script

import (
	"math"
	"slices"
	"sort"

	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/raster"
)

func (r *realm) defineCanvasStyles(c class[*context2D]) {
	for name, at := range map[string]func(*context2D) *canvasStyle{
		"fillStyle":   func(x *context2D) *canvasStyle { return &x.fill },
		"strokeStyle": func(x *context2D) *canvasStyle { return &x.stroke },
	} {
		c.attribute(name, func(x *context2D) Value {
			if server := at(x).server; server != nil {
				return server.object
			}
			return str(canvasColor(at(x).color))
		}, func(x *context2D, value Value) {
			if server, ok := unwrap[*paintServer](value); ok {
				at(x).server = server
			} else if color, ok := x.parseColor(toString(value)); ok {
				*at(x) = canvasStyle{color: color}
			}
		})
	}
	c.text("shadowColor", func(x *context2D) string { return canvasColor(x.shadow.Color) }, func(x *context2D, text string) {
		if color, ok := x.parseColor(text); ok {
			x.shadow.Color = color
		}
	})
	canvasNumber(c, "shadowBlur", 0, math.MaxInt32, func(x *context2D) *float64 { return &x.shadow.Blur })
	canvasNumber(c, "shadowOffsetX", math.MinInt32, math.MaxInt32, func(x *context2D) *float64 { return &x.shadow.X })
	canvasNumber(c, "shadowOffsetY", math.MinInt32, math.MaxInt32, func(x *context2D) *float64 { return &x.shadow.Y })
	canvasNumber(c, "globalAlpha", 0, 1, func(x *context2D) *float64 { return &x.alpha })
	canvasKeyword(c, "globalCompositeOperation", "source-over source-atop destination-over destination-out copy", func(x *context2D) *string { return &x.operation })
	c.flag("imageSmoothingEnabled", func(x *context2D) bool { return x.smooth }, func(x *context2D, on bool) { x.smooth = on })

	gradient := func(name string, count int, field func(raster.Ramp, []float64) raster.Field) {
		c.method(name, count, func(_ *context2D, a args) Value {
			n, ok := finite(a, count)
			if !ok {
				r.throwType("the provided value is not finite")
			}
			return r.wrap("CanvasGradient", &paintServer{field: func(ramp raster.Ramp) raster.Field { return field(ramp, n) }})
		})
	}
	gradient("createLinearGradient", 4, func(ramp raster.Ramp, n []float64) raster.Field { return ramp.Linear(pointAt(n), pointAt(n[2:])) })
	gradient("createRadialGradient", 6, func(ramp raster.Ramp, n []float64) raster.Field {
		return ramp.Radial(pointAt(n), n[2], pointAt(n[3:]), n[5])
	})
	gradient("createConicGradient", 3, func(ramp raster.Ramp, n []float64) raster.Field { return ramp.Conic(pointAt(n[1:]), n[0]) })
	c.method("createPattern", 2, func(x *context2D, a args) Value {
		pixels, size := x.imageSource(a.at(0), 1)
		if pixels == nil {
			return null
		}
		repeat := a.nullable(1)
		period := geom.Point{X: either(repeat == "no-repeat" || repeat == "repeat-y", 0, size.X), Y: either(repeat == "no-repeat" || repeat == "repeat-x", 0, size.Y)}
		tiles := raster.Picture(copyOf(pixels), size, 1, x.smooth).Tiled(size, period)
		return r.wrap("CanvasPattern", &paintServer{field: func(raster.Ramp) raster.Field { return tiles }})
	})
}

func (r *realm) defineGradient(c class[*paintServer]) {
	c.action("addColorStop", 2, func(g *paintServer, a args) {
		offset := a.float(0)
		color, ok := parseCanvasColor(a.str(1))
		if isInside := offset >= 0 && offset <= 1; !isInside {
			r.throw("IndexSizeError", "the offset is outside the range 0 to 1")
		} else if !ok {
			r.throw("SyntaxError", "the value is not a colour")
		}
		after := sort.Search(len(g.ramp.Stops), func(i int) bool { return g.ramp.Stops[i].At > offset })
		stops := g.ramp.Stops
		if after < len(stops) {
			stops = slices.Clone(stops) // listed drawing has the old ones
		}
		g.ramp.Stops = slices.Insert(stops, after, raster.Stop{At: offset, Color: raster.Color(color)})
	})
}
