package script

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/layout"
)

// The values of https://svgwg.org/svg2-draft/types.html, each of which may stand for an attribute or a part of one.

// svgAttribute keeps a value and an element's attribute the same.
type svgAttribute struct {
	element    *dom.Node
	name       string
	fallback   string // stands in for one that is missing or invalid
	isReadOnly bool   // the value is an animVal
	value      svgReflection
	seen       *string // the text that the value was last the same as
}

// svgReflection is a value that an attribute can hold.
type svgReflection interface {
	base() *svgValue
	parse(text string) (ok bool)
	String() string
}

// svgValue is embedded by each. It has no attribute if script made it, or took it out of a list.
type svgValue struct {
	platform
	attribute *svgAttribute
}

func (v *svgValue) base() *svgValue { return v }

func (v *svgValue) refresh() {
	a := v.attribute
	if a == nil {
		return
	}
	if text := a.element.Attr(a.name); a.seen == nil || *a.seen != text {
		a.seen = &text
		if !a.value.parse(infra.Trim(text)) {
			a.value.parse(a.fallback)
		}
	}
}

// change edits the value, and writes its attribute.
func (v *svgValue) change(edit func()) {
	if v.attribute != nil && v.attribute.isReadOnly {
		v.r.throw("NoModificationAllowedError", "an animVal cannot be changed")
	}
	v.refresh()
	edit()
	if a := v.attribute; a != nil {
		a.seen = new(a.value.String())
		a.element.SetAttr(a.name, *a.seen)
	}
}

// single rounds to Web IDL's float, as SVG's numbers are.
func single(value float64) float64 { return float64(float32(value)) }

func (r *realm) singleOf(value Value) float64 { return r.finite(single(value.ToFloat())) }

func svgNumberText(numbers ...float64) string {
	texts := make([]string, len(numbers))
	for i, value := range numbers {
		texts[i] = strconv.FormatFloat(either(value == 0, 0, value), 'f', -1, 32)
	}
	return strings.Join(texts, " ")
}

// svgNumeric defines a float member of a value that follows its attribute.
func svgNumeric[T svgReflection](c class[T], name string, get func(T) float64, set func(T, float64)) {
	c.attribute(name, func(v T) Value {
		v.base().refresh()
		return number(single(get(v)))
	}, func(v T, given Value) {
		value := c.r.singleOf(given)
		v.base().change(func() { set(v, value) })
	})
}

type svgNumber struct {
	svgValue
	amount float64
}

func (n *svgNumber) String() string { return svgNumberText(n.amount) }

func (n *svgNumber) parse(text string) bool {
	numbers, rest := geom.Numbers(text)
	if len(numbers) != 1 || rest != "" {
		return false
	}
	n.amount = numbers[0]
	return true
}

func (r *realm) defineSVGNumber(c class[*svgNumber]) {
	svgNumeric(c, "value", func(n *svgNumber) float64 { return n.amount }, func(n *svgNumber, value float64) { n.amount = value })
}

// svgMeasure is an SVGLength or an SVGAngle.
type svgMeasure struct {
	svgValue
	isAngle bool
	amount  float64
	unit    string
}

// units are those that have constants, which start at 1.
func (m *svgMeasure) units() []string {
	if m.isAngle {
		return []string{"", "deg", "rad", "grad"}
	}
	return []string{"", "%", "em", "ex", "px", "cm", "mm", "in", "pt", "pc"}
}

func (m *svgMeasure) String() string { return svgNumberText(m.amount) + m.unit }

func (m *svgMeasure) parse(text string) bool {
	numbers, unit := geom.Numbers(text)
	unit = infra.Lower(unit)
	if len(numbers) != 1 || !slices.Contains(m.units(), unit) && unit != either(m.isAngle, "turn", "rem") {
		return false
	}
	m.amount, m.unit = numbers[0], unit
	return true
}

// sizeOf returns the degrees or the user units in a unit.
func (m *svgMeasure) sizeOf(unit string) float64 {
	if m.isAngle {
		return map[string]float64{"": 1, "deg": 1, "rad": 180 / math.Pi, "grad": 0.9, "turn": 360}[unit]
	}
	a := m.attribute
	if a == nil || !infra.HasToken("% em ex", unit) {
		return layout.UserSpace{}.Length("1"+unit, 100, 1)
	}
	along := layout.Diagonal
	if name := infra.Lower(a.name); strings.Contains(name, "width") || strings.Contains(name, "x") {
		along = layout.Across
	} else if strings.Contains(name, "height") || strings.Contains(name, "y") {
		along = layout.Down
	}
	return layout.ShapeOf(a.element).UnitSize(unit, along)
}

func (r *realm) defineSVGMeasure(c class[*svgMeasure]) {
	if c.definition.name == "SVGAngle" {
		c.prefixedConstants("SVG_ANGLETYPE_", "UNKNOWN UNSPECIFIED DEG RAD GRAD")
	} else {
		c.prefixedConstants("SVG_LENGTHTYPE_", "UNKNOWN NUMBER PERCENTAGE EMS EXS PX CM MM IN PT PC")
	}
	c.integer("unitType", func(m *svgMeasure) int {
		m.refresh()
		return slices.Index(m.units(), m.unit) + 1
	}, nil)
	svgNumeric(c, "value", func(m *svgMeasure) float64 { return m.amount * m.sizeOf(m.unit) },
		func(m *svgMeasure, value float64) { m.amount, m.unit = value, "" })
	svgNumeric(c, "valueInSpecifiedUnits", func(m *svgMeasure) float64 { return m.amount },
		func(m *svgMeasure, value float64) { m.amount = value })
	c.text("valueAsString", func(m *svgMeasure) string {
		m.refresh()
		return m.String()
	}, func(m *svgMeasure, text string) {
		m.change(func() {
			if !m.parse(infra.Trim(text)) {
				r.throw("SyntaxError", "'%s' is not a number with a known unit", text)
			}
		})
	})
	unitOf := func(m *svgMeasure, kind int) string {
		if kind < 1 || kind > len(m.units()) {
			r.throw("NotSupportedError", "%d is not a type of unit", kind)
		}
		return m.units()[kind-1]
	}
	c.action("newValueSpecifiedUnits", 2, func(m *svgMeasure, a args) {
		kind, amount := a.uint(0), r.singleOf(a.at(1))
		m.change(func() { m.amount, m.unit = amount, unitOf(m, kind) })
	})
	c.action("convertToSpecifiedUnits", 1, func(m *svgMeasure, a args) {
		kind := a.uint(0)
		m.change(func() {
			unit := unitOf(m, kind)
			if m.sizeOf(unit) == 0 {
				r.throw("NotSupportedError", "the length has no viewport to be a share of")
			}
			m.amount, m.unit = m.amount*m.sizeOf(m.unit)/m.sizeOf(unit), unit
		})
	})
}

func (m members) prefixedConstants(prefix, names string) {
	m.constants(0, prefix+strings.ReplaceAll(names, " ", " "+prefix))
}

func (rect *domRect) String() string {
	return svgNumberText(rect.area.X, rect.area.Y, rect.area.Width, rect.area.Height)
}

func (rect *domRect) parse(text string) bool {
	n, rest := geom.Numbers(text)
	if len(n) != 4 || rest != "" {
		return false
	}
	rect.area = geom.Rect{X: single(n[0]), Y: single(n[1]), Width: single(n[2]), Height: single(n[3])}
	return true
}

func (p *domPoint) String() string { return svgNumberText(p.at[0], p.at[1]) }

func (p *domPoint) parse(text string) bool {
	n, rest := geom.Numbers(text)
	if len(n) != 2 || rest != "" {
		return false
	}
	p.at = [4]float64{single(n[0]), single(n[1]), 0, 1}
	return true
}

// svgAspect is an SVGPreserveAspectRatio. Each of its words is a constant, from 1.
type svgAspect struct {
	svgValue
	words [2]int
}

var aspectWords = [2][]string{
	{"none", "xMinYMin", "xMidYMin", "xMaxYMin", "xMinYMid", "xMidYMid", "xMaxYMid", "xMinYMax", "xMidYMax", "xMaxYMax"},
	{"meet", "slice"},
}

func (p *svgAspect) String() string {
	return aspectWords[0][p.words[0]-1] + " " + aspectWords[1][p.words[1]-1]
}

func (p *svgAspect) parse(text string) bool {
	words := append(strings.Fields(text), "meet", "")
	for i := range p.words {
		p.words[i] = slices.Index(aspectWords[i], words[i]) + 1
	}
	return !slices.Contains(p.words[:], 0)
}

func (r *realm) defineSVGAspect(c class[*svgAspect]) {
	c.prefixedConstants("SVG_PRESERVEASPECTRATIO_", "UNKNOWN "+strings.ToUpper(strings.Join(aspectWords[0], " ")))
	c.prefixedConstants("SVG_MEETORSLICE_", "UNKNOWN MEET SLICE")
	for i, name := range [...]string{"align", "meetOrSlice"} {
		c.integer(name, func(p *svgAspect) int {
			p.refresh()
			return p.words[i]
		}, func(p *svgAspect, value int) {
			if value < 1 || value > len(aspectWords[i]) {
				r.throwType("%d is not a value of %s", value, name)
			}
			p.change(func() { p.words[i] = value })
		})
	}
}

// svgTransform is one function of a transform attribute.
type svgTransform struct {
	svgValue
	kind    string
	numbers []float64 // as they were given; a matrix's are in matrix alone
	matrix  domMatrix
}

var transformKinds = []string{"matrix", "translate", "scale", "rotate", "skewX", "skewY"}

func newSVGTransform(m geom.Matrix) *svgTransform {
	return &svgTransform{kind: "matrix", matrix: domMatrix{Matrix3D: m.InSpace()}}
}

func (t *svgTransform) String() string {
	if m := t.matrix.Flat(); t.kind == "matrix" {
		return "matrix(" + svgNumberText(m.A, m.B, m.C, m.D, m.E, m.F) + ")"
	}
	return t.kind + "(" + svgNumberText(t.numbers...) + ")"
}

func (t *svgTransform) parse(text string) bool {
	kind, arguments, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
	n, rest := geom.Numbers(arguments)
	counts := map[string][]int{"matrix": {6}, "translate": {1, 2}, "scale": {1, 2}, "rotate": {1, 3}, "skewX": {1}, "skewY": {1}}
	if kind = infra.Trim(kind); infra.Trim(rest) != "" || !slices.Contains(counts[kind], len(n)) {
		return false
	}
	t.become(kind, n)
	return true
}

func (t *svgTransform) become(kind string, n []float64) {
	if kind == "rotate" && len(n) == 3 && n[1] == 0 && n[2] == 0 {
		n = n[:1]
	} else if len(n) == 1 && (kind == "translate" || kind == "scale") {
		n = append(n, either(kind == "scale", n[0], 0))
	}
	t.kind, t.numbers = kind, n
	t.matrix.Matrix3D = layout.ParseTransform(kind + "(" + svgNumberText(n...) + ")").InSpace()
}

func (r *realm) defineSVGTransform(c class[*svgTransform]) {
	c.prefixedConstants("SVG_TRANSFORM_", "UNKNOWN "+strings.ToUpper(strings.Join(transformKinds, " ")))
	c.integer("type", func(t *svgTransform) int { return slices.Index(transformKinds, t.kind) + 1 }, nil)
	c.number("angle", func(t *svgTransform) float64 {
		if t.kind == "rotate" || strings.HasPrefix(t.kind, "skew") {
			return single(t.numbers[0])
		}
		return 0
	}, nil)
	c.attribute("matrix", func(t *svgTransform) Value {
		if t.matrix.object == nil {
			t.matrix.transform = t
			r.wrap("DOMMatrix", &t.matrix)
		}
		return t.matrix.object
	}, nil)
	c.action("setMatrix", 0, func(t *svgTransform, a args) {
		m := r.matrixOfInit(a.at(0)).Flat()
		t.change(func() { t.kind, t.matrix.Matrix3D = "matrix", m.InSpace() })
	})
	for i, kind := range transformKinds[1:] {
		numbers := [...]int{2, 2, 3, 1, 1}[i]
		c.action("set"+strings.ToUpper(kind[:1])+kind[1:], numbers, func(t *svgTransform, a args) {
			n := make([]float64, numbers)
			for i := range n {
				n[i] = r.singleOf(a.at(i))
			}
			t.change(func() { t.become(kind, n) })
		})
	}
}

// svgString is an item of an SVGStringList. It has no object.
type svgString struct {
	svgValue
	text string
}

func (s *svgString) String() string { return s.text }

func (s *svgString) parse(text string) bool {
	s.text = text
	return true
}
