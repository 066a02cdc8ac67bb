package cssvalue

import (
	"slices"
	"strings"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/infra"
)

// ParseMatrix is https://drafts.fxtf.org/geometry/#parse-a-string-into-an-abstract-matrix. Unlike a style, it keeps depth.
func ParseMatrix(text string) (m geom.Matrix3D, isFlat, ok bool) {
	m, isFlat = geom.Identity3D(), true
	w, c := wordsOf(text), &context{style: new(Style)}
	if text == "" || len(w) == 1 && w[0].IsKeyword("none") {
		return m, true, true
	}
	for _, v := range w {
		arguments := slices.DeleteFunc(syntax.Words(v.Inside), func(v syntax.Value) bool { return v.IsDelim(",") })
		if v.Kind != syntax.Function || hasRelativeUnit(arguments) || len(syntax.Split(v.Inside, ",")) != len(arguments) {
			return m, false, false
		}
		flat, valid := parseTransform(v.Text, arguments, c)
		if !valid || flat.X.Percent != 0 || flat.Y.Percent != 0 {
			return m, false, false
		}
		numbers := make([]float64, len(arguments))
		for i, argument := range arguments {
			q, _ := evaluate(argument, c)
			numbers[i] = q.Resolve(1)
		}
		step, isDeep := inSpace(v.Text, numbers, flat)
		m, isFlat = m.Times(step), isFlat && !isDeep
	}
	return m, isFlat, len(w) > 0
}

func hasRelativeUnit(values []syntax.Value) bool {
	return slices.ContainsFunc(values, func(v syntax.Value) bool {
		isAbsolute := infra.HasToken("px in cm mm q pt pc deg rad grad turn", v.Text)
		return v.Kind == syntax.Dimension && !isAbsolute || hasRelativeUnit(v.Inside)
	})
}

// inSpace returns what a valid transform function does, given its arguments in pixels and degrees.
func inSpace(name string, n []float64, flat Transform) (m geom.Matrix3D, isDeep bool) {
	switch name {
	case "matrix3d":
		return geom.Matrix3D(n), true
	case "translate3d":
		return geom.Translate3D(n[0], n[1], n[2]), true
	case "translatez":
		return geom.Translate3D(0, 0, n[0]), true
	case "scale3d":
		return geom.Scale3D(n[0], n[1], n[2]), true
	case "scalez":
		return geom.Scale3D(1, 1, n[0]), true
	case "rotate3d":
		return geom.Rotate3D(n[0], n[1], n[2], n[3]), true
	case "rotatex":
		return geom.Rotate3D(1, 0, 0, n[0]), true
	case "rotatey":
		return geom.Rotate3D(0, 1, 0, n[0]), true
	case "rotate", "rotatez":
		return geom.Rotate3D(0, 0, 1, n[0]), strings.HasSuffix(name, "z")
	case "perspective":
		m = geom.Identity3D()
		m[11] = -1 / max(1, n[0])
		return m, true
	}
	return geom.Matrix{A: flat.A, B: flat.B, C: flat.C, D: flat.D, E: flat.X.Px, F: flat.Y.Px}.InSpace(), false
}
