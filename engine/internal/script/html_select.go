package script

import (
	"slices"

	"github.com/dop251/goja"
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
)

type optionCollection struct {
	*collection
	list *dom.Node
}

func (r *realm) options(list *dom.Node) *optionCollection {
	return &optionCollection{r.collection(func() []*dom.Node { return forms.Options(list) }), list}
}

// maxOptions is the length past which browsers ignore an assignment.
const maxOptions = 100000

func (o *optionCollection) setLength(length int) {
	options := o.current()
	for _, extra := range options[min(length, len(options)):] {
		extra.Remove()
	}
	for i := len(options); i < length && length <= maxOptions; i++ {
		o.list.Append(o.list.Doc.NewElement(dom.HTML, "option"))
	}
}

func (o *optionCollection) at(i int) *dom.Node {
	if i < 0 || i >= o.length() {
		return nil
	}
	return o.nodes[i]
}

func (o *optionCollection) setItem(i int, value Value) {
	option, old := o.r.nodeOrNil(value), o.at(i)
	switch {
	case option != nil && option.Tag() != atom.Option:
		o.r.throwType("the value is not an option")
	case old != nil && option == nil:
		old.Remove()
	case old != nil:
		old.Parent.ReplaceChild(option, old)
	case option != nil && i < maxOptions:
		o.setLength(i)
		o.list.Append(option)
	}
}

func (o *optionCollection) add(a args) {
	added := o.r.expectNode(a.at(0))
	before, isNode := unwrap[*dom.Node](a.at(1))
	if !isNode && !isNullish(a.at(1)) {
		before = o.at(a.int(1))
	}
	switch {
	case added.Tag() != atom.Option && added.Tag() != atom.Optgroup:
		o.r.throwType("the element is not an option or optgroup")
	case before == nil:
		o.r.insert(o.list, added, nil)
	case before == o.list || !o.list.Contains(before):
		o.r.throw("NotFoundError", "the reference element is not in this select")
	case before != added:
		o.r.insert(before.Parent, added, before)
	}
}

func (o *optionCollection) selectAt(i int) {
	if option := o.at(i); option != nil {
		forms.SelectOnly(o.list, option)
	} else {
		forms.SelectOnly(o.list)
	}
}

// selectProperties makes a select's options its indexed properties.
type selectProperties struct{ options *optionCollection }

func (s *selectProperties) length() int                { return s.options.length() }
func (s *selectProperties) item(i int) Value           { return s.options.item(i) }
func (s *selectProperties) setItem(i int, value Value) { s.options.setItem(i, value) }

// defineOptionList is what a select and its options collection share.
func defineOptionList[T any](c class[T], of func(T) *optionCollection) {
	c.attribute("length", func(self T) Value { return integer(of(self).length()) }, func(self T, v Value) { of(self).setLength(toUint32(v)) })
	c.integer("selectedIndex", func(self T) int { return slices.IndexFunc(of(self).current(), forms.Selected) }, func(self T, i int) { of(self).selectAt(i) })
	c.action("add", 1, func(self T, a args) { of(self).add(a) })
	c.action("remove", 0, func(self T, a args) {
		if len(a) == 0 {
			of(self).list.Remove()
		} else {
			of(self).setItem(a.int(0), null)
		}
	})
}

func (r *realm) defineOptionsCollection(c class[*optionCollection]) {
	defineOptionList(c, func(o *optionCollection) *optionCollection { return o })
}

func (r *realm) defineSelect(c nodes) {
	r.defineControl(c)
	defineOptionList(c, r.options)
	c.action("showPicker", 0, r.showPicker)
	c.iterateAsArray(false)
	c.text("type", func(n *dom.Node) string { return either(n.HasAttr("multiple"), "select-multiple", "select-one") }, nil)
	c.attribute("options", r.part("options", func(n *dom.Node) *goja.Object { return r.wrap("HTMLOptionsCollection", r.options(n)) }), nil)
	r.defineListOf(c, "selectedOptions", forms.SelectedOptions)
	c.method("item", 1, func(n *dom.Node, a args) Value { return r.node(r.options(n).at(a.uint(0))) })
	c.method("namedItem", 1, func(n *dom.Node, a args) Value { return orNull(r.options(n).namedItem(a.str(0))) })
	c.text("value", forms.Value, func(n *dom.Node, value string) {
		options := r.options(n)
		options.selectAt(slices.IndexFunc(options.current(), func(option *dom.Node) bool { return forms.Value(option) == value }))
	})
}

func (r *realm) defineOption(c nodes) {
	defineFormOf(c, forms.SelectOf)
	c.text("label", func(n *dom.Node) string { return either(n.HasAttr("label"), n.Attr("label"), forms.OptionText(n)) }, attributeSetter("label"))
	c.text("value", forms.Value, attributeSetter("value"))
	c.text("text", forms.OptionText, (*dom.Node).SetTextContent)
	c.flag("selected", forms.Selected, forms.SetSelected)
	c.integer("index", func(n *dom.Node) int { return max(0, indexIn(forms.SelectOf(n), forms.Options, n)) }, nil)
}
