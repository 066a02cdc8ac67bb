package script

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

type elementInternals struct {
	element *dom.Node
}

func (r *realm) attachInternals(n *dom.Node, _ args) Value {
	c := r.engine.bind(n).custom
	if c == nil || c.definition == nil || c.definition.name != n.LocalName() || c.internals != nil || slices.Contains(c.definition.disabled, "internals") {
		r.throw("NotSupportedError", "only a custom element can have internals, and only once")
	}
	n.Set(dom.FormAssociated, c.definition.formAssociated)
	c.internals = &elementInternals{element: n}
	return r.wrap("ElementInternals", c.internals)
}

func (r *realm) defineElementInternals(c class[*elementInternals]) {
	control := func(i *elementInternals) *dom.Node {
		if !i.element.Has(dom.FormAssociated) {
			r.throw("NotSupportedError", "the element is not form-associated")
		}
		return i.element
	}
	defineValidation(c, control)
	labels, states := r.labelsOf(), r.part("states", func(n *dom.Node) *goja.Object { return r.wrap("CustomStateSet", &stateSet{n}) })
	c.attribute("labels", func(i *elementInternals) Value { return labels(control(i)) }, nil)
	c.attribute("states", func(i *elementInternals) Value { return states(i.element) }, nil)
	c.node("shadowRoot", func(i *elementInternals) *dom.Node {
		if shadow := i.element.ShadowRoot(); shadow != nil {
			return shadow.Node
		}
		return nil
	})
	c.action("setFormValue", 1, func(i *elementInternals, a args) {
		state := control(i).Control()
		if data, ok := unwrap[*formData](a.at(0)); ok {
			state.CustomEntries = slices.Clone(data.entries)
		} else if state.CustomEntries = nil; !isNullish(a.at(0)) {
			state.CustomEntries = []dom.Entry{r.entryOf(args{str(""), a.at(0)})}
		}
	})
	c.action("setValidity", 0, func(i *elementInternals, a args) {
		n, problems := control(i), uint16(0)
		for bit, name := range strings.Fields(problemNames) {
			if a.options(0).bool(name) {
				problems |= 1 << bit
			}
		}
		if problems != 0 && a.strOr(1, "") == "" {
			r.throwType("an invalid element needs a message")
		}
		if a.has(2) && !holds(n, r.expectElement(a.at(2))) {
			r.throw("NotFoundError", "the anchor is not inside the element")
		}
		n.Control().StatedProblems, n.Control().CustomError = problems, either(problems != 0, a.strOr(1, ""), "")
		n.Touch()
	})
	for member := range strings.FieldsSeq(elements().kinds["Element"].members) {
		names, kind, _ := strings.Cut(member, ":")
		name, attribute, _ := strings.Cut(names, "/")
		switch {
		case name == "role":
			defineDefaultARIA(c, name, name)
		case kind == "aria":
			defineDefaultARIA(c, name, "aria-"+infra.Lower(name[len("aria"):]))
		case kind == "element" || kind == "elements":
			r.defineDefaultReferences(c, name, attribute, kind == "elements")
		}
	}
}

func defineDefaultARIA(c class[*elementInternals], name, attribute string) {
	c.attribute(name, func(i *elementInternals) Value { return optional(i.element.DefaultARIA(attribute)) }, func(i *elementInternals, value Value) {
		i.element.SetDefaultARIA(attribute, args{value}.nullable(0), !isNullish(value))
	})
}

func (r *realm) defineDefaultReferences(c class[*elementInternals], name, attribute string, several bool) {
	c.attribute(name, func(i *elementInternals) Value {
		if elements := i.element.DefaultReferences(attribute); elements != nil {
			return r.references(i.element, name, elements, several)
		}
		return null
	}, func(i *elementInternals, value Value) {
		var elements []*dom.Node
		if !isNullish(value) {
			elements = r.expectReferences(value, several)
		}
		i.element.SetDefaultReferences(attribute, elements)
	})
}

type stateSet struct{ element *dom.Node }

func (r *realm) defineCustomStateSet(c class[*stateSet]) {
	setLike(c, func(s *stateSet) []string { return s.element.CustomStates() }, func(s *stateSet, states []string) { s.element.SetCustomStates(states) })
}
