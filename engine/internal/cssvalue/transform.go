package cssvalue

import (
	"math"
	"slices"
	"strings"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
)

// Transform is one transform function, flattened to the plane: x' = Ax + Cy + X, and y' = Bx + Dy + Y.
type Transform struct {
	A, B, C, D float64
	X, Y       Length
	turnsOver  bool // which a mirror in the plane does not
	text       string
}

func addTransforms(t *table) {
	format := func(list []Transform) string { return joinWith(list, func(t Transform) string { return t.text }, " ") }
	add(t, "transform", "none", orNone(kind[[]Transform]{func(w words, c *context) (list []Transform, ok bool) {
		for _, v := range w {
			arguments := slices.DeleteFunc(syntax.Words(v.Inside), func(v syntax.Value) bool { return v.IsDelim(",") })
			f, ok := parseTransform(v.Text, arguments, c)
			if f.text = normalizeWord(v, traits{}); !ok || v.Kind != syntax.Function {
				return nil, false
			}
			list = append(list, f)
		}
		return list, list != nil
	}, format, traits{}}), func(s *Style) *[]Transform { return &s.Transform })

	single := func(name string, field func(*Style) *[]Transform) {
		add(t, name, "none", orNone(kind[[]Transform]{func(w words, c *context) ([]Transform, bool) {
			f, ok := parseTransformProperty(name, w, c)
			f.text = normalize(w, traits{lengths: name == "translate"})
			return []Transform{f}, ok
		}, format, traits{}}), field)
	}
	single("translate", func(s *Style) *[]Transform { return &s.Translate })
	single("rotate", func(s *Style) *[]Transform { return &s.Rotate })
	single("scale", func(s *Style) *[]Transform { return &s.Scale })

	t.keywords("backface-visibility", "visible hidden", func(s *Style) *string { return &s.BackfaceVisibility })
	t.keywords("transform-style", "flat preserve-3d", func(s *Style) *string { return &s.TransformStyle })

	origin := positionKind()
	origin.parse = func(w words, c *context) ([2]Length, bool) { return parsePosition(w[:min(len(w), 2)], c) }
	add(t, "transform-origin", "50% 50%", origin, func(s *Style) *[2]Length { return &s.TransformOrigin })
}

// parseTransformProperty reads translate, rotate or scale as the function that does the same.
func parseTransformProperty(name string, w words, c *context) (Transform, bool) {
	switch {
	case name == "rotate" && len(w) == 2 && isAmong(w[0], "x y z"):
		return parseTransform(name+w[0].Keyword(), w[1:], c)
	case name == "rotate" && len(w) == 4:
		return parseTransform("rotate3d", w, c)
	}
	return parseTransform(name, w[:min(len(w), 2)], c)
}

func parseTransform(name string, arguments words, c *context) (t Transform, ok bool) {
	t.A, t.D = 1, 1
	numbers, lengths := make([]float64, len(arguments), len(arguments)+1), make([]Length, len(arguments)+1)
	for i, v := range arguments {
		switch {
		case strings.HasPrefix(name, "translate") || name == "perspective":
			lengths[i], ok = parseLength(v, c)
		case strings.HasPrefix(name, "skew") || strings.HasPrefix(name, "rotate") && i == len(arguments)-1:
			numbers[i], ok = parseAngle(v, c)
			numbers[i] *= math.Pi / 180
		default:
			numbers[i], ok = parseShare(v, c, 1)
		}
		if !ok {
			return t, false
		}
	}
	n, count := append(numbers, 0), len(arguments)
	switch {
	case name == "translate" && (count == 1 || count == 2), name == "translate3d" && count == 3, name == "translatex" && count == 1:
		t.X, t.Y = lengths[0], lengths[1]
	case name == "scale" && (count == 1 || count == 2), name == "scale3d" && count == 3:
		t.A, t.D = n[0], n[min(count-1, 1)]
	case name == "skew" && (count == 1 || count == 2), name == "skewx" && count == 1:
		t.C, t.B = math.Tan(n[0]), math.Tan(n[1])
	case name == "matrix" && count == 6:
		t = Transform{A: n[0], B: n[1], C: n[2], D: n[3], X: Length{Px: n[4]}, Y: Length{Px: n[5]}}
	case name == "matrix3d" && count == 16:
		t = Transform{A: n[0], B: n[1], C: n[4], D: n[5], X: Length{Px: n[12]}, Y: Length{Px: n[13]}}
		area := t.A*t.D - t.B*t.C
		volume := n[10]*area + n[8]*(n[1]*n[6]-n[2]*n[5]) - n[9]*(n[0]*n[6]-n[2]*n[4])
		t.turnsOver = area*volume < 0
	case name == "rotate3d" && count == 4:
		t = rotation(n[0], n[1], n[2], n[3])
	case count != 1:
		return t, false
	case name == "translatey":
		t.Y = lengths[0]
	case name == "scalex":
		t.A = n[0]
	case name == "scaley":
		t.D = n[0]
	case name == "skewy":
		t.B = math.Tan(n[0])
	case name == "rotate" || name == "rotatez":
		t = rotation(0, 0, 1, n[0])
	case name == "rotatex":
		t = rotation(1, 0, 0, n[0])
	case name == "rotatey":
		t = rotation(0, 1, 0, n[0])
	default:
		return t, name == "translatez" || name == "scalez" || name == "perspective"
	}
	return t, true
}

// rotation is what a turn about an axis in space does to the plane.
func rotation(x, y, z, radians float64) Transform {
	length := math.Sqrt(x*x + y*y + z*z)
	if length == 0 {
		return Transform{A: 1, D: 1}
	}
	x, y, z = x/length, y/length, z/length
	sin, cos := math.Sincos(radians)
	sin, cos = math.Round(sin*1e12)/1e12, math.Round(cos*1e12)/1e12 // so that a quarter turn is exact
	return Transform{A: cos + x*x*(1-cos), B: x*y*(1-cos) + z*sin, C: x*y*(1-cos) - z*sin, D: cos + y*y*(1-cos),
		turnsOver: cos+z*z*(1-cos) < 0}
}
