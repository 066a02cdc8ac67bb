package script

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/geom"
)

// domMatrix is https://drafts.fxtf.org/geometry/#DOMMatrix.
type domMatrix struct {
	platform
	geom.Matrix3D
	isDeep    bool          // is2D is false
	transform *svgTransform // whose matrix it is, if any's
}

// flatMembers are the places of a to f.
var flatMembers = [...]int{0, 1, 4, 5, 12, 13}

func matrixMemberName(i int) string { return fmt.Sprintf("m%d%d", i/4+1, i%4+1) }

func (r *realm) matrix(m geom.Matrix) Value {
	return r.wrap("DOMMatrix", &domMatrix{Matrix3D: m.InSpace()})
}

func (m *domMatrix) times(other geom.Matrix3D, isDeep bool) {
	m.Matrix3D, m.isDeep = m.Times(other), m.isDeep || isDeep
}

// change edits a matrix in place, and tells the transform that it may belong to.
func (m *domMatrix) change(edit func()) {
	if t := m.transform; t != nil {
		t.change(func() {
			edit()
			t.kind, t.numbers = "matrix", nil
		})
	} else {
		edit()
	}
}

func (r *realm) matrixOfNumbers(n []float64) *domMatrix {
	if len(n) == len(geom.Matrix3D{}) {
		return &domMatrix{Matrix3D: geom.Matrix3D(n), isDeep: true}
	}
	if len(n) != len(flatMembers) {
		r.throwType("a matrix has 6 or 16 numbers, not %d", len(n))
	}
	return &domMatrix{Matrix3D: matrixAt(n).InSpace()}
}

func (r *realm) matrixOfText(text string) *domMatrix {
	if r.worker != nil {
		r.throwType("a worker cannot parse a matrix")
	}
	m, isFlat, ok := cssvalue.ParseMatrix(text)
	if !ok {
		r.throw("SyntaxError", "'%s' is not a list of transforms with absolute lengths", text)
	}
	return &domMatrix{Matrix3D: m, isDeep: !isFlat}
}

// matrixOfInit is https://drafts.fxtf.org/geometry/#matrix-validate-and-fixup.
func (r *realm) matrixOfInit(value Value) *domMatrix {
	if m, ok := unwrap[*domMatrix](value); ok {
		return &domMatrix{Matrix3D: m.Matrix3D, isDeep: m.isDeep}
	}
	init, m := r.expectOptions(value), &domMatrix{Matrix3D: geom.Identity3D()}
	for i, initial := range m.Matrix3D {
		if short := slices.Index(flatMembers[:], i); short < 0 {
			m.Matrix3D[i] = init.floatOr(matrixMemberName(i), initial)
			m.isDeep = m.isDeep || m.Matrix3D[i] != initial
		} else {
			letter := "abcdef"[short : short+1]
			m.Matrix3D[i] = init.floatOr(matrixMemberName(i), init.floatOr(letter, initial))
			if other := init.floatOr(letter, m.Matrix3D[i]); other != m.Matrix3D[i] && !(math.IsNaN(other) && math.IsNaN(m.Matrix3D[i])) {
				r.throwType("%s and %s differ", letter, matrixMemberName(i))
			}
		}
	}
	if init.bool("is2D") && m.isDeep {
		r.throwType("is2D is true, but the matrix has depth")
	}
	m.isDeep = m.isDeep || init.has("is2D") && !init.bool("is2D")
	return m
}

// expectOptions reads a dictionary, which is an object or nothing.
func (r *realm) expectOptions(value Value) dictionary {
	if !isNullish(value) && !isObject(value) {
		r.throwType("the options are not an object")
	}
	return optionsOf(value)
}

func (a args) floatOr(i int, fallback float64) float64 {
	if !a.has(i) {
		return fallback
	}
	return a.float(i)
}

func (m *domMatrix) scaleAbout(x, y, z float64, origin args) {
	ox, oy, oz := origin.floatOr(0, 0), origin.floatOr(1, 0), origin.floatOr(2, 0)
	m.times(geom.Translate3D(ox, oy, oz), oz != 0)
	m.times(geom.Scale3D(x, y, z), z != 1)
	m.times(geom.Translate3D(-ox, -oy, -oz), false)
}

func (m *domMatrix) invert(args) {
	inverse, exists := m.Inverse()
	if !exists {
		m.isDeep = true
	}
	for i, value := range inverse {
		m.Matrix3D[i] = either(exists, either(value == 0, 0, value), math.NaN())
	}
}

type matrixOperation struct {
	name, inPlace string
	apply         func(*domMatrix, args)
}

func (r *realm) matrixOperations() []matrixOperation {
	return []matrixOperation{
		{"translate", "translateSelf", func(m *domMatrix, a args) {
			z := a.floatOr(2, 0)
			m.times(geom.Translate3D(a.floatOr(0, 0), a.floatOr(1, 0), z), z != 0)
		}},
		{"scale", "scaleSelf", func(m *domMatrix, a args) {
			x := a.floatOr(0, 1)
			m.scaleAbout(x, a.floatOr(1, x), a.floatOr(2, 1), a.from(3))
		}},
		{"scaleNonUniform", "", func(m *domMatrix, a args) { m.scaleAbout(a.floatOr(0, 1), a.floatOr(1, 1), 1, nil) }},
		{"scale3d", "scale3dSelf", func(m *domMatrix, a args) {
			by := a.floatOr(0, 1)
			m.scaleAbout(by, by, by, a.from(1))
		}},
		{"rotate", "rotateSelf", func(m *domMatrix, a args) {
			x, y, z := a.floatOr(0, 0), a.floatOr(1, 0), a.floatOr(2, 0)
			if !a.has(1) && !a.has(2) {
				x, z = 0, x
			}
			m.times(geom.Rotate3D(0, 0, 1, z).Times(geom.Rotate3D(0, 1, 0, y)).Times(geom.Rotate3D(1, 0, 0, x)), x != 0 || y != 0)
		}},
		{"rotateFromVector", "rotateFromVectorSelf", func(m *domMatrix, a args) {
			m.times(geom.Rotate3D(0, 0, 1, math.Atan2(a.floatOr(1, 0), a.floatOr(0, 0))*180/math.Pi), false)
		}},
		{"rotateAxisAngle", "rotateAxisAngleSelf", func(m *domMatrix, a args) {
			x, y := a.floatOr(0, 0), a.floatOr(1, 0)
			m.times(geom.Rotate3D(x, y, a.floatOr(2, 0), a.floatOr(3, 0)), x != 0 || y != 0)
		}},
		{"skewX", "skewXSelf", func(m *domMatrix, a args) { m.times(geom.Skew(a.floatOr(0, 0), 0).InSpace(), false) }},
		{"skewY", "skewYSelf", func(m *domMatrix, a args) { m.times(geom.Skew(0, a.floatOr(0, 0)).InSpace(), false) }},
		{"multiply", "multiplySelf", func(m *domMatrix, a args) {
			other := r.matrixOfInit(a.at(0))
			m.times(other.Matrix3D, other.isDeep)
		}},
		{"", "preMultiplySelf", func(m *domMatrix, a args) {
			other := r.matrixOfInit(a.at(0))
			m.Matrix3D, m.isDeep = other.Times(m.Matrix3D), m.isDeep || other.isDeep
		}},
		{"flipX", "", func(m *domMatrix, _ args) { m.times(geom.Scale3D(-1, 1, 1), false) }},
		{"flipY", "", func(m *domMatrix, _ args) { m.times(geom.Scale3D(1, -1, 1), false) }},
		{"inverse", "invertSelf", (*domMatrix).invert},
	}
}

// defineMatrixBasics is what both interfaces define for themselves.
func (r *realm) defineMatrixBasics(c class[*domMatrix]) (memberNames []string) {
	c.constructor(0, func(a args) *domMatrix {
		if object, ok := a.at(0).(*goja.Object); ok && object.GetSymbol(goja.SymIterator) != nil {
			return r.matrixOfNumbers(sequence(r, object, Value.ToFloat))
		} else if !a.has(0) {
			return &domMatrix{Matrix3D: geom.Identity3D()}
		}
		return r.matrixOfText(a.str(0))
	})
	c.static("fromMatrix", 0, func(a args) Value { return r.wrap(c.definition.name, r.matrixOfInit(a.at(0))) })
	for _, name := range [...]string{"fromFloat32Array", "fromFloat64Array"} {
		c.static(name, 1, func(a args) Value {
			return r.wrap(c.definition.name, r.matrixOfNumbers(sequence(r, a.at(0), Value.ToFloat)))
		})
	}
	member := func(name string, i int) {
		set := func(m *domMatrix, value float64) {
			m.change(func() {
				m.Matrix3D[i] = value
				m.isDeep = m.isDeep || !slices.Contains(flatMembers[:], i) && value != geom.Identity3D()[i]
			})
		}
		c.number(name, func(m *domMatrix) float64 { return m.Matrix3D[i] }, either(c.definition.name == "DOMMatrix", set, nil))
		memberNames = append(memberNames, name)
	}
	for short, i := range flatMembers {
		member("abcdef"[short:short+1], i)
	}
	for i := range len(geom.Matrix3D{}) {
		member(matrixMemberName(i), i)
	}
	return memberNames
}

func (r *realm) defineMatrixReadOnly(c class[*domMatrix]) {
	defineJSONOf(c, strings.Join(r.defineMatrixBasics(c), " ")+" is2D isIdentity")
	c.flag("is2D", func(m *domMatrix) bool { return !m.isDeep }, nil)
	c.flag("isIdentity", func(m *domMatrix) bool { return m.Matrix3D == geom.Identity3D() }, nil)
	for _, operation := range r.matrixOperations() {
		if operation.name == "" {
			continue
		}
		c.method(operation.name, 0, func(m *domMatrix, a args) Value {
			result := &domMatrix{Matrix3D: m.Matrix3D, isDeep: m.isDeep}
			operation.apply(result, a)
			return r.wrap("DOMMatrix", result)
		})
	}
	c.method("transformPoint", 0, func(m *domMatrix, a args) Value { return r.point(m.Apply(r.pointOfInit(a.at(0)))) })
	for _, array := range [...]string{"Float32Array", "Float64Array"} {
		c.method("to"+array, 0, func(m *domMatrix, _ args) Value {
			return must(r.vm.New(r.object.Get(array), arrayOf(r, m.Matrix3D[:], number)))
		})
	}
	c.method("toString", 0, func(m *domMatrix, _ args) Value {
		var numbers []string
		for i, value := range m.Matrix3D {
			if math.IsNaN(value) || math.IsInf(value, 0) {
				r.throw("InvalidStateError", "a matrix that is not finite has no text")
			}
			if m.isDeep || slices.Contains(flatMembers[:], i) {
				numbers = append(numbers, number(value).String())
			}
		}
		return str(either(m.isDeep, "matrix3d(", "matrix(") + strings.Join(numbers, ", ") + ")")
	})
}

func (r *realm) defineMatrix(c class[*domMatrix]) {
	r.defineMatrixBasics(c)
	for _, operation := range r.matrixOperations() {
		if operation.inPlace == "" {
			continue
		}
		c.method(operation.inPlace, 0, func(m *domMatrix, a args) Value {
			m.change(func() { operation.apply(m, a) })
			return m.object
		})
	}
	c.method("setMatrixValue", 1, func(m *domMatrix, a args) Value {
		parsed := r.matrixOfText(a.str(0))
		m.change(func() { m.Matrix3D, m.isDeep = parsed.Matrix3D, parsed.isDeep })
		return m.object
	})
}

// defineJSONOf gives an interface the toJSON that copies those members.
func defineJSONOf[T any](c class[T], names string) {
	c.put("toJSON", c.r.function("toJSON", 0, func(this Value, _ args) Value {
		c.self(this)
		plain := c.r.record()
		for name := range strings.FieldsSeq(names) {
			put(plain, name, optionsOf(this).get(name))
		}
		return plain
	}))
}

func matrixAt(n []float64) geom.Matrix {
	return geom.Matrix{A: n[0], B: n[1], C: n[2], D: n[3], E: n[4], F: n[5]}
}
