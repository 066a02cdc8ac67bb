package script

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
)

// svgAnimated is an SVGAnimatedLength or one of its kin. Nothing is animated, so animVal is a baseVal that cannot be changed.
type svgAnimated struct {
	get func(isAnimVal bool) Value
	set func(Value) // nil if the value is an object
}

// svgObjectKinds gives the class of the value for each type of svg_elements.txt that is an object, and its default.
var svgObjectKinds = map[string]struct{ class, fallback string }{
	"Length": {"SVGLength", "0"}, "Angle": {"SVGAngle", "0"}, "Rect": {"DOMRect", "0 0 0 0"},
	"PreserveAspectRatio": {"SVGPreserveAspectRatio", "xMidYMid"},
	"LengthList":          {class: "SVGLengthList"}, "NumberList": {class: "SVGNumberList"}, "TransformList": {class: "SVGTransformList"},
}

func svgInterfaces() map[string]func(members) {
	table := map[string]func(members){
		"SVGLength":              of((*realm).defineSVGMeasure),
		"SVGAngle":               of((*realm).defineSVGMeasure),
		"SVGNumber":              of((*realm).defineSVGNumber),
		"SVGTransform":           of((*realm).defineSVGTransform),
		"SVGPreserveAspectRatio": of((*realm).defineSVGAspect),
		"SVGUnitTypes":           func(m members) { m.prefixedConstants("SVG_UNIT_TYPE_", "UNKNOWN USERSPACEONUSE OBJECTBOUNDINGBOX") },
	}
	for kind := range strings.FieldsSeq("Length Number Point String Transform") {
		table["SVG"+kind+"List"] = of((*realm).defineSVGList)
	}
	for kind := range strings.FieldsSeq("String Boolean Enumeration Integer Number") {
		table["SVGAnimated"+kind] = of((*realm).defineSVGAnimated)
	}
	for kind := range svgObjectKinds {
		table["SVGAnimated"+kind] = of((*realm).defineSVGAnimated)
	}
	return table
}

func (r *realm) defineSVGAnimated(c class[*svgAnimated]) {
	_, holdsObject := svgObjectKinds[strings.TrimPrefix(c.definition.name, "SVGAnimated")]
	set := func(v *svgAnimated, value Value) { v.set(value) }
	c.attribute("baseVal", func(v *svgAnimated) Value { return v.get(false) }, either(holdsObject, nil, set))
	c.attribute("animVal", func(v *svgAnimated) Value { return v.get(true) }, nil)
}

// reflectSVG defines a member of svg_elements.txt.
func (r *realm) reflectSVG(c nodes, name, attribute, kind, arguments string) {
	class, isSecond := strings.CutSuffix(kind, "2")
	c.attribute(name, r.part(name, func(n *dom.Node) *goja.Object {
		if class == "PointList" || class == "StringList" {
			return r.svgObject("SVG"+class, svgAttribute{element: n, name: attribute, isReadOnly: name == "animatedPoints"})
		}
		var value *svgAnimated
		switch class {
		case "String":
			value = animatedString(n, attribute)
		case "Boolean":
			value = &svgAnimated{
				get: func(bool) Value { return boolean(n.Attr(attribute) == "true") },
				set: func(on Value) { n.SetAttr(attribute, strconv.FormatBool(on.ToBoolean())) },
			}
		case "Enumeration":
			value = r.animatedEnumeration(n, attribute, arguments)
		case "Number", "Integer":
			value = r.animatedNumber(n, attribute, cmp.Or(arguments, "0"), class == "Integer", isSecond)
		default:
			object := svgObjectKinds[class]
			value = r.animatedObject(object.class, svgAttribute{element: n, name: attribute, fallback: cmp.Or(arguments, object.fallback)})
		}
		return r.wrap("SVGAnimated"+class, value)
	}), nil)
}

func (r *realm) svgObject(class string, attribute svgAttribute) *goja.Object {
	attribute.value = newSVGValue(class)
	attribute.value.base().attribute = &attribute
	return r.wrap(class, attribute.value)
}

func (r *realm) animatedObject(class string, attribute svgAttribute) *svgAnimated {
	var objects [2]*goja.Object
	return &svgAnimated{get: func(isAnimVal bool) Value {
		object := &objects[either(isAnimVal, 1, 0)]
		if *object == nil {
			attribute.isReadOnly = isAnimVal
			*object = r.svgObject(class, attribute)
		}
		return *object
	}}
}

func animatedString(n *dom.Node, attribute string) *svgAnimated {
	place := func() int {
		if i := n.AttrIndex("", attribute); i >= 0 || attribute != "href" {
			return i
		}
		return n.AttrIndex(dom.XLink, attribute)
	}
	return &svgAnimated{
		get: func(bool) Value {
			if i := place(); i >= 0 {
				return str(n.Attrs()[i].Val)
			}
			return str("")
		},
		set: func(value Value) {
			if text, i := toString(value), place(); i >= 0 {
				n.SetAttrAt(i, text)
			} else {
				n.SetAttr(attribute, text)
			}
		},
	}
}

// animatedEnumeration takes "default,first|second".
func (r *realm) animatedEnumeration(n *dom.Node, attribute, arguments string) *svgAnimated {
	fallback, list, _ := strings.Cut(arguments, ",")
	keywords := strings.Split(list, "|")
	return &svgAnimated{
		get: func(bool) Value {
			written := n.Attr(attribute)
			return integer(slices.Index(keywords, either(slices.Contains(keywords, written), written, fallback)) + 1)
		},
		set: func(value Value) {
			i := toUint32(value)
			if i < 1 || i > len(keywords) {
				r.throwType("%d is not a value of %s", i, attribute)
			}
			n.SetAttr(attribute, keywords[i-1])
		},
	}
}

// animatedNumber is an attribute's first number, or its second, which is the first again if there is only one.
func (r *realm) animatedNumber(n *dom.Node, attribute, fallback string, isInteger, isSecond bool) *svgAnimated {
	read := func() []float64 {
		numbers, rest := geom.Numbers(strings.TrimSpace(n.Attr(attribute)))
		if rest == "%" && attribute == "offset" && len(numbers) == 1 {
			numbers[0] /= 100
		} else if rest != "" || len(numbers) == 0 || len(numbers) > 2 {
			numbers, _ = geom.Numbers(fallback)
		}
		return numbers
	}
	return &svgAnimated{
		get: func(bool) Value {
			numbers := read()
			value := number(single(numbers[either(isSecond, len(numbers)-1, 0)]))
			return either(isInteger, integer(toInt32(value)), value)
		},
		set: func(given Value) {
			if isInteger {
				given = integer(toInt32(given))
			}
			value, numbers := r.singleOf(given), read()
			if isSecond {
				numbers = []float64{numbers[0], value}
			} else {
				numbers[0] = value
			}
			n.SetAttr(attribute, svgNumberText(numbers...))
		},
	}
}
