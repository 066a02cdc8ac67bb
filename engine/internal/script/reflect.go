package script

import (
	"cmp"
	_ "embed"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
)

//go:embed elements.txt
var elementsText string

//go:embed svg_elements.txt
var svgElementsText string

// elementKind is an entry of elements.txt.
type elementKind struct{ parent, members string }

type elementTable struct {
	kinds map[string]elementKind // by interface
	byTag map[string]string
}

var elements = sync.OnceValue(func() elementTable {
	table := elementTable{map[string]elementKind{}, map[string]string{}}
	for entry := range strings.Lines(strings.ReplaceAll(elementsText+svgElementsText, "\n  ", " ")) {
		if entry[0] == '#' {
			continue
		}
		head, rest, _ := strings.Cut(entry, " :")
		name, parent, _ := strings.Cut(head, " < ")
		tags, members, _ := strings.Cut(rest, " =")
		table.kinds[name] = elementKind{cmp.Or(parent, "HTMLElement"), members}
		for tag := range strings.FieldsSeq(tags) {
			table.byTag[tag] = name
		}
	}
	return table
})

func elementInterface(namespace, localName string) string {
	switch namespace {
	case dom.HTML:
		return cmp.Or(elements().byTag[localName], either(dom.IsCustomElementName(localName), "HTMLElement", "HTMLUnknownElement"))
	case dom.SVG:
		return cmp.Or(elements().byTag["svg|"+localName], "SVGElement")
	case dom.MathML:
		return "MathMLElement"
	}
	return "Element"
}

// reflectListed defines the members that elements.txt lists for an interface.
func (r *realm) reflectListed(c nodes) {
	for member := range strings.FieldsSeq(elements().kinds[c.definition.name].members) {
		names, kind, _ := strings.Cut(member, ":")
		name, attribute, _ := strings.Cut(names, "/")
		kind, arguments, _ := strings.Cut(kind, "=")
		if kind != "" && kind[0] <= 'Z' {
			r.reflectSVG(c, name, cmp.Or(attribute, name), kind, arguments)
		} else {
			r.reflect(c, name, cmp.Or(attribute, infra.Lower(name)), kind, arguments)
		}
	}
}

func attributeSetter(attribute string) func(*dom.Node, string) {
	return func(n *dom.Node, value string) { n.SetAttr(attribute, value) }
}

func nullableSetter(attribute string) func(*dom.Node, Value) {
	return func(n *dom.Node, value Value) {
		if isNullish(value) {
			n.RemoveAttr(attribute)
		} else {
			n.SetAttr(attribute, toString(value))
		}
	}
}

func reflectedURL(n *dom.Node, attribute string) string {
	value, present := n.LookupAttr(attribute)
	if url, ok := n.Doc.ResolveURL(value); ok && present {
		return url
	}
	return value
}

func (r *realm) reflect(c nodes, name, attribute, kind, arguments string) {
	get, set := func(n *dom.Node) string { return n.Attr(attribute) }, attributeSetter(attribute)
	switch kind {
	case "":
		c.text(name, get, set)
	case "z":
		c.textOrEmpty(name, get, set)
	case "aria":
		r.reflect(c, name, "aria-"+attribute[len("aria"):], "null", "")
	case "null":
		c.attribute(name, func(n *dom.Node) Value { return optional(n.LookupAttr(attribute)) }, nullableSetter(attribute))
	case "b":
		c.flag(name, func(n *dom.Node) bool { return n.HasAttr(attribute) }, func(n *dom.Node, on bool) { n.ToggleAttr(attribute, on) })
	case "url":
		c.text(name, func(n *dom.Node) string { return reflectedURL(n, attribute) }, set)
	case "action":
		c.text(name, func(n *dom.Node) string { return either(get(n) == "", n.Doc.URL, reflectedURL(n, attribute)) }, set)
	case "autofill":
		c.text(name, forms.Autocomplete, set)
	case "tokens":
		r.reflectTokens(c, name, attribute)
	case "element", "elements":
		r.reflectElements(c, name, attribute, kind == "elements")
	case "enum":
		reflectEnum(c, name, attribute, arguments)
	case "cors":
		reflectEnum(c, name, attribute, "~,anonymous,anonymous|use-credentials")
	case "enctype":
		reflectEnum(c, name, attribute, arguments+",application/x-www-form-urlencoded,multipart/form-data|text/plain")
	case "referrer":
		reflectEnum(c, name, attribute, ",,no-referrer|no-referrer-when-downgrade|same-origin|origin|strict-origin|"+
			"origin-when-cross-origin|strict-origin-when-cross-origin|unsafe-url")
	default:
		r.reflectInteger(c, name, attribute, kind, arguments)
	}
}

func reflectEnum(c nodes, name, attribute, arguments string) {
	parts := strings.SplitN(arguments, ",", 3)
	set := func(n *dom.Node, value Value) { n.SetAttr(attribute, toString(value)) }
	if parts[0] == "~" {
		set = nullableSetter(attribute)
	}
	c.attribute(name, func(n *dom.Node) Value {
		value, present := n.LookupAttr(attribute)
		if !present {
			return optional(parts[0], parts[0] != "~")
		}
		for keyword := range strings.SplitSeq(parts[2], "|") {
			if written, meaning, _ := strings.Cut(keyword, ">"); infra.EqualFold(written, value) {
				return str(cmp.Or(meaning, written))
			}
		}
		return str(parts[1])
	}, set)
}

func (r *realm) reflectInteger(c nodes, name, attribute, kind, arguments string) {
	var numbers [3]int
	for i, text := range strings.Split(arguments, ",") {
		numbers[i], _ = infra.ParseInteger(text)
	}
	fallback, least := numbers[0], 0
	switch kind {
	case "i":
		least = math.MinInt32
	case "positive", "fallback":
		least = 1
	}
	c.attribute(name, func(n *dom.Node) Value {
		switch value, ok := infra.ParseInteger(n.Attr(attribute)); {
		case ok && kind == "clamped" && value >= 0:
			return integer(min(max(value, numbers[1]), numbers[2]))
		case ok && least <= value && value <= math.MaxInt32:
			return integer(value)
		}
		return integer(fallback)
	}, func(n *dom.Node, given Value) {
		value := toInt32(given)
		if kind == "nonnegative" && value < 0 || kind == "positive" && value == 0 {
			r.throw("IndexSizeError", "%d is too small for %s", value, name)
		}
		if value < least {
			value = fallback
		}
		n.SetAttr(attribute, strconv.Itoa(value))
	})
}

func (r *realm) reflectElements(c nodes, name, attribute string, several bool) {
	c.attribute(name, func(n *dom.Node) Value {
		if !n.HasAttr(attribute) {
			return null
		}
		return r.references(n, attribute, n.References(attribute), several)
	}, func(n *dom.Node, value Value) {
		if isNullish(value) {
			n.RemoveAttr(attribute)
		} else {
			n.SetReferences(attribute, r.expectReferences(value, several))
		}
	})
}

// frozenList is an array that an element gives again for as long as it would hold the same elements.
type frozenList struct {
	elements []*dom.Node
	array    Value
}

func (r *realm) references(n *dom.Node, key string, elements []*dom.Node, several bool) Value {
	switch {
	case several:
		state := r.stateOf(n)
		if state.lists == nil {
			state.lists = map[string]frozenList{}
		}
		if old, found := state.lists[key]; !found || !slices.Equal(old.elements, elements) {
			state.lists[key] = frozenList{elements, r.helper("freeze", arrayOf(r, elements, r.node))}
		}
		return state.lists[key].array
	case len(elements) > 0:
		return r.node(elements[0])
	}
	return null
}

// expectReferences never returns nil, which stands for none having been set.
func (r *realm) expectReferences(value Value, several bool) []*dom.Node {
	if !several {
		return []*dom.Node{r.expectElement(value)}
	}
	return append([]*dom.Node{}, sequence(r, value, r.expectElement)...)
}
