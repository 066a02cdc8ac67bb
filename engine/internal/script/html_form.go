package script

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/page"
)

// controlCollection is a form's elements.
type controlCollection struct{ *collection }

func (r *realm) formControls(form *dom.Node) *controlCollection {
	return &controlCollection{r.collection(func() []*dom.Node {
		return slices.DeleteFunc(slices.Collect(forms.Controls(form)), func(n *dom.Node) bool { return forms.InputType(n) == "image" })
	})}
}

func (l *controlCollection) namedItem(name string) Value {
	list := l.r.liveList(func() []*dom.Node {
		return slices.DeleteFunc(slices.Clone(l.current()), func(n *dom.Node) bool { return !isNamed(n, name) })
	})
	switch list.length() {
	case 0:
		return nil
	case 1:
		return list.item(0)
	}
	return l.r.wrap("RadioNodeList", list)
}

// formProperties makes a form's controls its properties.
type formProperties struct{ *controlCollection }

func (*formProperties) overridesBuiltIns() {}

func (r *realm) defineRadioNodeList(c class[*nodeList]) {
	first := func(list *nodeList, matches func(*dom.Node) bool) *dom.Node {
		if i := slices.IndexFunc(list.current(), func(n *dom.Node) bool { return forms.InputType(n) == "radio" && matches(n) }); i >= 0 {
			return list.nodes[i]
		}
		return nil
	}
	c.text("value", func(list *nodeList) string {
		if radio := first(list, forms.Checked); radio != nil {
			return forms.Value(radio)
		}
		return ""
	}, func(list *nodeList, value string) {
		if radio := first(list, func(n *dom.Node) bool { return forms.Value(n) == value }); radio != nil {
			forms.SetChecked(radio, true)
		}
	})
}

func (r *realm) submitterFor(form *dom.Node, value Value) *dom.Node {
	submitter := r.nodeOrNil(value)
	if submitter != nil && forms.ButtonType(submitter) != "submit" {
		r.throwType("the submitter is not a submit button")
	}
	if submitter != nil && forms.Owner(submitter) != form {
		r.throw("NotFoundError", "the submitter does not belong to this form")
	}
	return submitter
}

func (r *realm) defineForm(c nodes) {
	c.iterateAsArray(false)
	c.attribute("elements", r.part("elements", func(form *dom.Node) *goja.Object { return r.wrap("HTMLFormControlsCollection", r.formControls(form)) }), nil)
	c.integer("length", func(form *dom.Node) int { return r.formControls(form).length() }, nil)
	c.action("submit", 0, func(form *dom.Node, _ args) { r.page.Submit(form, nil) })
	c.action("requestSubmit", 0, func(form *dom.Node, a args) { r.page.RequestSubmit(form, r.submitterFor(form, a.at(0))) })
	c.action("reset", 0, func(form *dom.Node, _ args) { r.page.ResetForm(form) })
	c.method("checkValidity", 0, func(form *dom.Node, _ args) Value { return boolean(len(r.page.FireInvalid(form)) == 0) })
	c.alias("reportValidity", "checkValidity")
}

// defineValidation is what controls and ElementInternals share.
func defineValidation[T any](c class[T], control func(T) *dom.Node) {
	r := c.r
	validity := r.part("validity", func(n *dom.Node) *goja.Object { return r.wrap("ValidityState", &validityState{n}) })
	c.node("form", func(self T) *dom.Node { return retarget(forms.Owner(control(self)), control(self)) })
	c.flag("willValidate", func(self T) bool { return forms.WillValidate(control(self)) }, nil)
	c.attribute("validity", func(self T) Value { return validity(control(self)) }, nil)
	c.text("validationMessage", func(self T) string {
		if n := control(self); forms.WillValidate(n) {
			return forms.ValidationMessage(n)
		}
		return ""
	}, nil)
	c.method("checkValidity", 0, func(self T, _ args) Value {
		n := control(self)
		invalid := forms.WillValidate(n) && forms.Validity(n) != 0
		if invalid {
			r.page.Fire(n, page.Event{Type: "invalid"})
		}
		return boolean(!invalid)
	})
	c.alias("reportValidity", "checkValidity")
}

func (r *realm) labelsOf() func(*dom.Node) Value {
	labels := r.part("labels", func(n *dom.Node) *goja.Object {
		return r.wrap("NodeList", r.liveList(func() []*dom.Node { return forms.NewLabelIndex(n.ReferenceScope()).Of(n) }))
	})
	return func(n *dom.Node) Value {
		if !forms.IsLabelable(n) {
			return null
		}
		return labels(n)
	}
}

func (r *realm) defineControl(c nodes) {
	defineValidation(c, sameNode)
	c.action("setCustomValidity", 1, func(n *dom.Node, a args) {
		n.Control().CustomError = infra.NormalizeNewlines(a.str(0))
		n.Touch()
	})
	if name := c.definition.name; name != "HTMLFieldSetElement" && name != "HTMLObjectElement" {
		c.attribute("labels", r.labelsOf(), nil)
	}
}

type validityState struct{ control *dom.Node }

// problemNames are in the order of forms.Problems.
const problemNames = "valueMissing typeMismatch patternMismatch tooLong tooShort rangeUnderflow rangeOverflow stepMismatch badInput customError"

func (r *realm) defineValidityState(c class[*validityState]) {
	for i, name := range strings.Fields(problemNames) {
		c.flag(name, func(v *validityState) bool { return forms.Validity(v.control)&(1<<i) != 0 }, nil)
	}
	c.flag("valid", func(v *validityState) bool { return forms.Validity(v.control) == 0 }, nil)
}

func (r *realm) defineFieldSet(c nodes) {
	r.defineControl(c)
	c.fixed("type", str("fieldset"))
	r.defineListOf(c, "elements", func(n *dom.Node) []*dom.Node { return elementsWhere(n, forms.IsListed) })
}

// defineFormOf defines the form of an element that only stands for a control.
func defineFormOf(c nodes, control func(*dom.Node) *dom.Node) {
	c.node("form", func(n *dom.Node) *dom.Node {
		if listed := control(n); listed != nil && forms.IsListed(listed) {
			return retarget(forms.Owner(listed), n)
		}
		return nil
	})
}

func (r *realm) defineLegend(c nodes) { defineFormOf(c, (*dom.Node).ParentElement) }

func (r *realm) defineLabel(c nodes) {
	c.node("control", func(n *dom.Node) *dom.Node { return retarget(forms.LabeledControl(n), n) })
	defineFormOf(c, forms.LabeledControl)
}

func (r *realm) defineDataList(c nodes) {
	r.defineListOf(c, "options", func(n *dom.Node) []*dom.Node { return elementsWhere(n, hasTag(atom.Option)) })
}

// defineOutput keeps an output's default in its control's Value, once its value has been set.
func (r *realm) defineOutput(c nodes) {
	r.defineControl(c)
	c.fixed("type", str("output"))
	initial := func(n *dom.Node) string { return either(n.Control().DirtyValue, n.Control().Value, n.TextContent()) }
	c.text("value", (*dom.Node).TextContent, func(n *dom.Node, value string) {
		n.Control().Value = initial(n)
		n.Control().DirtyValue = true
		n.SetTextContent(value)
	})
	c.text("defaultValue", initial, func(n *dom.Node, value string) {
		if n.Control().Value = value; !n.Control().DirtyValue {
			n.SetTextContent(value)
		}
	})
}

func numberAttribute(n *dom.Node, name string, fallback, least, most float64) float64 {
	if stated, ok := forms.ToNumber("number", infra.Trim(n.Attr(name))); ok {
		fallback = stated
	}
	return min(max(fallback, least), most)
}

func (r *realm) defineGauge(c nodes, name string, get func(*dom.Node) float64) {
	c.number(name, get, func(n *dom.Node, value float64) { n.SetAttr(name, toString(number(r.finite(value)))) })
}

func (r *realm) finite(value float64) float64 {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		r.throwType("the number is not finite")
	}
	return value
}

func (r *realm) defineProgress(c nodes) {
	most := func(n *dom.Node) float64 { return cmp.Or(numberAttribute(n, "max", 1, 0, math.MaxFloat64), 1) }
	value := func(n *dom.Node) float64 { return numberAttribute(n, "value", 0, 0, most(n)) }
	r.defineGauge(c, "max", most)
	r.defineGauge(c, "value", value)
	c.attribute("labels", r.labelsOf(), nil)
	c.number("position", func(n *dom.Node) float64 {
		if !n.HasAttr("value") {
			return -1
		}
		return value(n) / most(n)
	}, nil)
}

func (r *realm) defineMeter(c nodes) {
	least := func(n *dom.Node) float64 { return numberAttribute(n, "min", 0, -math.MaxFloat64, math.MaxFloat64) }
	most := func(n *dom.Node) float64 { return numberAttribute(n, "max", 1, least(n), math.MaxFloat64) }
	low := func(n *dom.Node) float64 { return numberAttribute(n, "low", least(n), least(n), most(n)) }
	r.defineGauge(c, "min", least)
	r.defineGauge(c, "max", most)
	r.defineGauge(c, "low", low)
	r.defineGauge(c, "high", func(n *dom.Node) float64 { return numberAttribute(n, "high", most(n), low(n), most(n)) })
	r.defineGauge(c, "value", func(n *dom.Node) float64 { return numberAttribute(n, "value", 0, least(n), most(n)) })
	r.defineGauge(c, "optimum", func(n *dom.Node) float64 {
		return numberAttribute(n, "optimum", (least(n)+most(n))/2, least(n), most(n))
	})
	c.attribute("labels", r.labelsOf(), nil)
}
