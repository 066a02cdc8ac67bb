package script

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/infra"
)

// svgList is one of https://svgwg.org/svg2-draft/types.html#ListInterfaces.
type svgList struct {
	svgValue
	class string // of its items, or "" for strings
	items []svgReflection
}

// newSVGValue returns a value of a class that an attribute or a list can hold.
func newSVGValue(class string) svgReflection {
	switch class {
	case "SVGLength", "SVGAngle":
		return &svgMeasure{isAngle: class == "SVGAngle"}
	case "SVGNumber":
		return new(svgNumber)
	case "DOMPoint":
		return new(domPoint)
	case "DOMRect":
		return new(domRect)
	case "SVGTransform":
		return newSVGTransform(geom.Identity())
	case "SVGPreserveAspectRatio":
		return new(svgAspect)
	case "SVGPointList":
		return &svgList{class: "DOMPoint"}
	case "SVGStringList":
		return new(svgList)
	case "":
		return new(svgString)
	}
	return &svgList{class: strings.TrimSuffix(class, "List")}
}

// split returns the text of each item.
func (l *svgList) split(text string) (parts []string) {
	switch l.class {
	case "SVGTransform":
		for part := range strings.SplitAfterSeq(text, ")") {
			if part = strings.TrimLeft(part, ", \t\r\n"); part != "" {
				parts = append(parts, part)
			}
		}
		return parts
	case "DOMPoint":
		numbers, _ := geom.Numbers(text)
		for pair := range slices.Chunk(numbers[:len(numbers)&^1], 2) {
			parts = append(parts, svgNumberText(pair...))
		}
		return parts
	}
	return slices.Collect(infra.Tokens(strings.ReplaceAll(text, ",", " ")))
}

func (l *svgList) parse(text string) bool {
	l.splice(0, len(l.items))
	for _, part := range l.split(text) {
		item := newSVGValue(l.class)
		if !item.parse(part) {
			return false
		}
		l.splice(len(l.items), len(l.items), item)
	}
	return true
}

func (l *svgList) String() string {
	texts := make([]string, len(l.items))
	for i, item := range l.items {
		texts[i] = item.String()
	}
	return strings.Join(texts, either(l.attribute.name == "systemLanguage", ",", " "))
}

func (l *svgList) splice(from, to int, items ...svgReflection) {
	for _, item := range l.items[from:to] {
		item.base().attribute = nil
	}
	for _, item := range items {
		item.base().attribute = l.attribute
	}
	l.items = slices.Replace(l.items, from, to, items...)
}

func (l *svgList) length() int {
	l.refresh()
	return len(l.items)
}

func (l *svgList) item(i int) Value { return l.valueOf(l.items[i]) }

func (l *svgList) valueOf(item svgReflection) Value {
	if l.class == "" {
		return str(item.String())
	}
	if item.base().object == nil {
		l.r.wrap(l.class, item)
	}
	return item.base().object
}

// take returns the item for an argument: itself, or a copy if it is already some attribute's.
func (l *svgList) take(value Value) svgReflection {
	if l.class == "" {
		return &svgString{text: toString(value)}
	}
	item := expect[svgReflection](l.r, value, l.class)
	if handleOf(value).definition.name != l.class {
		l.r.throwType("the argument is not of type '%s'", l.class)
	}
	if item.base().attribute == nil {
		return item
	}
	item.base().refresh()
	duplicate := newSVGValue(l.class)
	duplicate.parse(item.String())
	return duplicate
}

func (l *svgList) existing(i int) int {
	if i >= l.length() {
		l.r.throw("IndexSizeError", "the list has %d items", len(l.items))
	}
	return i
}

func (l *svgList) setItem(i int, value Value) {
	item := l.take(value)
	l.change(func() { l.splice(l.existing(i), i+1, item) })
}

func (r *realm) defineSVGList(c class[*svgList]) {
	c.integer("length", (*svgList).length, nil)
	c.integer("numberOfItems", (*svgList).length, nil)
	c.iterateAsArray(false)
	c.method("getItem", 1, func(l *svgList, a args) Value { return l.item(l.existing(a.uint(0))) })
	c.action("clear", 0, func(l *svgList, _ args) { l.change(func() { l.splice(0, len(l.items)) }) })
	// Each of these puts its first argument in the place of some items.
	inserting := func(name string, required int, place func(l *svgList, index int) (from, to int)) {
		c.method(name, required, func(l *svgList, a args) Value {
			item, index := l.take(a.at(0)), a.uint(1)
			l.change(func() {
				from, to := place(l, index)
				l.splice(from, to, item)
			})
			return l.valueOf(item)
		})
	}
	inserting("initialize", 1, func(l *svgList, _ int) (int, int) { return 0, len(l.items) })
	inserting("appendItem", 1, func(l *svgList, _ int) (int, int) { return len(l.items), len(l.items) })
	inserting("insertItemBefore", 2, func(l *svgList, i int) (int, int) { return min(i, len(l.items)), min(i, len(l.items)) })
	inserting("replaceItem", 2, func(l *svgList, i int) (int, int) { return l.existing(i), i + 1 })
	c.method("removeItem", 1, func(l *svgList, a args) (removed Value) {
		i := a.uint(0)
		l.change(func() {
			removed = l.item(l.existing(i))
			l.splice(i, i+1)
		})
		return removed
	})
	if c.definition.name != "SVGTransformList" {
		return
	}
	c.method("createSVGTransformFromMatrix", 0, func(_ *svgList, a args) Value { return r.transformOfMatrix(a.at(0)) })
	c.method("consolidate", 0, func(l *svgList, _ args) Value {
		if l.length() == 0 {
			return null
		}
		product := geom.Identity()
		for _, item := range l.items {
			if t, ok := item.(*svgTransform); ok {
				product = product.Times(t.matrix.Flat())
			}
		}
		l.change(func() { l.splice(0, len(l.items), newSVGTransform(product)) })
		return l.item(0)
	})
}

func (r *realm) transformOfMatrix(init Value) Value {
	return r.wrap("SVGTransform", newSVGTransform(r.matrixOfInit(init).Flat()))
}
