package script

import (
	"math"

	"h5i.dev/h5i/engine/internal/geom"
)

type path2D struct{ path geom.Path }

// pathBuilder adds to a path through a transform.
type pathBuilder struct {
	*geom.Path
	m geom.Matrix
}

func pointAt(n []float64) geom.Point { return geom.Point{X: n[0], Y: n[1]} }

func (b pathBuilder) at(n []float64) geom.Point { return pointAt(n).Under(b.m) }

func (r *realm) definePath2D(c class[*path2D]) {
	c.constructor(0, func(a args) *path2D {
		if other, ok := unwrap[*path2D](a.at(0)); ok {
			return &path2D{*new(geom.Path).Append(&other.path, geom.Identity())}
		}
		return &path2D{*geom.ParsePath(a.strOr(0, ""))}
	})
	c.action("addPath", 1, func(p *path2D, a args) {
		p.path.Append(&expect[*path2D](r, a.at(0), "Path2D").path, matrixFrom(a.options(1)))
	})
	definePathBuilding(c, func(p *path2D) pathBuilder { return pathBuilder{&p.path, geom.Identity()} })
}

// definePathBuilding is https://html.spec.whatwg.org/#canvaspath.
func definePathBuilding[T any](c class[T], builder func(T) pathBuilder) {
	method := func(name string, count int, body func(b pathBuilder, n []float64, extra Value)) {
		c.action(name, count, func(self T, a args) {
			if numbers, ok := finite(a, count); ok {
				body(builder(self), numbers, a.at(count))
			}
		})
	}
	radius := func(length float64) float64 {
		if length < 0 {
			c.r.throw("IndexSizeError", "the radius is negative")
		}
		return length
	}
	method("closePath", 0, func(b pathBuilder, _ []float64, _ Value) { b.Close() })
	method("moveTo", 2, func(b pathBuilder, n []float64, _ Value) { b.MoveTo(b.at(n)) })
	method("lineTo", 2, func(b pathBuilder, n []float64, _ Value) { b.LineTo(b.at(n)) })
	method("quadraticCurveTo", 4, func(b pathBuilder, n []float64, _ Value) { b.QuadTo(b.at(n), b.at(n[2:])) })
	method("bezierCurveTo", 6, func(b pathBuilder, n []float64, _ Value) { b.CurveTo(b.at(n), b.at(n[2:]), b.at(n[4:])) })
	method("arcTo", 5, func(b pathBuilder, n []float64, _ Value) { b.arcTo(pointAt(n), pointAt(n[2:]), radius(n[4])) })
	method("arc", 5, func(b pathBuilder, n []float64, backwards Value) {
		b.arc(geom.Matrix{A: radius(n[2]), D: n[2], E: n[0], F: n[1]}, n[3], n[4], backwards.ToBoolean())
	})
	method("ellipse", 7, func(b pathBuilder, n []float64, backwards Value) {
		b.arc(geom.Translate(n[0], n[1]).Times(geom.Rotate(n[4])).Times(geom.Scale(radius(n[2]), radius(n[3]))), n[5], n[6], backwards.ToBoolean())
	})
	method("rect", 4, func(b pathBuilder, n []float64, _ Value) {
		b.Append(geom.Rectangle(geom.Rect{X: n[0], Y: n[1], Width: n[2], Height: n[3]}), b.m)
	})
	method("roundRect", 4, func(b pathBuilder, n []float64, radii Value) {
		given, box := []float64{radii.ToFloat()}, rectAt(n)
		if isObject(radii) {
			given = sequence(c.r, radii, Value.ToFloat)
		}
		var corners geom.Radii
		for corner := 0; corner < 4 && len(given) > 0; corner++ {
			from := corner
			for from >= len(given) {
				from = max(0, from-2)
			}
			length := min(either(given[from] > 0, given[from], 0), box.Width/2, box.Height/2)
			corners[corner] = [2]float64{length, length}
		}
		b.Append(geom.Rounded(box, corners), b.m)
	})
}

func (b pathBuilder) arc(ellipse geom.Matrix, from, to float64, backwards bool) {
	direction := either(backwards, -1., 1)
	sweep := (to - from) * direction
	if sweep < 0 {
		sweep = 2*math.Pi - math.Mod(-sweep, 2*math.Pi)
	}
	b.Arc(b.m.Times(ellipse), from, sweep*direction)
}

// arcTo rounds the corner between the current point and another.
func (b pathBuilder) arcTo(corner, to geom.Point, radius float64) {
	inverse, _ := b.m.Inverse()
	from := b.Current().Under(inverse)
	before, after := math.Atan2(corner.Y-from.Y, corner.X-from.X), math.Atan2(to.Y-corner.Y, to.X-corner.X)
	turn := math.Remainder(after-before, 2*math.Pi)
	if b.IsEmpty() || from == corner || corner == to || math.Abs(math.Sin(turn)) < 1e-9 {
		b.LineTo(corner.Under(b.m))
		return
	}
	// In a frame whose x axis runs along the first line, to the corner.
	frame := b.m.Times(geom.Translate(corner.X, corner.Y)).Times(geom.Rotate(before))
	circle := geom.Matrix{A: radius, D: radius, E: -radius * math.Abs(math.Tan(turn/2)), F: math.Copysign(radius, turn)}
	b.Arc(frame.Times(circle), -math.Copysign(math.Pi/2, turn), turn)
}
