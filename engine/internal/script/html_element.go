package script

import (
	"strconv"
	"strings"

	"github.com/dop251/goja"
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/innertext"
	"h5i.dev/h5i/engine/internal/page"
)

// defineStyledElement is what HTML, SVG and MathML elements share.
func (r *realm) defineStyledElement(c nodes) {
	c.globalHandlers()
	c.attribute("dataset", r.part("dataset", func(n *dom.Node) *goja.Object { return r.wrap("DOMStringMap", &dataset{r, n}) }), nil)
	style := r.part("style", r.inlineStyle)
	c.attribute("style", style, forwards(r, style, "cssText"))
	c.integer("tabIndex", func(n *dom.Node) int {
		index, takesFocus := page.TabIndex(n)
		if !takesFocus && (n.Tag() == atom.A || n.Tag() == atom.Area || n.Tag() == atom.Object) {
			return 0
		}
		return index
	}, func(n *dom.Node, index int) { n.SetAttr("tabindex", strconv.Itoa(index)) })
	c.action("focus", 0, func(n *dom.Node, _ args) { r.page.Focus(n) })
	c.action("blur", 0, func(n *dom.Node, _ args) { r.page.Blur(n) })
}

func (r *realm) defineHTMLElement(c nodes) {
	r.defineStyledElement(c)
	r.defineOffsets(c)
	c.action("click", 0, func(n *dom.Node, _ args) { r.page.SyntheticClick(n, false) })
	c.method("attachInternals", 0, r.attachInternals)
	c.textOrEmpty("innerText", innertext.Of, func(n *dom.Node, text string) { n.ReplaceAll(textWithBreaks(n.Doc, text)) })
	c.textOrEmpty("outerText", innertext.Of, func(n *dom.Node, text string) {
		parent := n.Parent
		if parent == nil {
			r.throw("NoModificationAllowedError", "the element has no parent")
		}
		parent.ReplaceChild(textWithBreaks(n.Doc, text), n)
	})
	c.attribute("hidden", func(n *dom.Node) Value {
		if infra.EqualFold(n.Attr("hidden"), "until-found") {
			return str("until-found")
		}
		return boolean(n.HasAttr("hidden"))
	}, func(n *dom.Node, value Value) {
		if goja.IsString(value) && infra.EqualFold(value.String(), "until-found") {
			n.SetAttr("hidden", "until-found")
		} else {
			n.ToggleAttr("hidden", value.ToBoolean())
		}
	})
	inheritedFlag(c, "translate", "yes", "no")
	inheritedFlag(c, "spellcheck", "true", "false")
	c.flag("draggable", page.IsDraggable, func(n *dom.Node, on bool) { n.SetAttr("draggable", strconv.FormatBool(on)) })
	r.defineEditable(c)
	r.definePopover(c)
}

func inheritedFlag(c nodes, name, yes, no string) {
	c.flag(name, func(n *dom.Node) bool {
		for ; n != nil; n = n.ParentElement() {
			if value, stated := n.LookupAttr(name); stated && (value == "" || infra.HasToken(yes+" "+no, value)) {
				return !infra.EqualFold(value, no)
			}
		}
		return true
	}, func(n *dom.Node, on bool) { n.SetAttr(name, either(on, yes, no)) })
}

// textWithBreaks is https://html.spec.whatwg.org/#rendered-text-fragment.
func textWithBreaks(doc *dom.Document, text string) *dom.Node {
	fragment := doc.NewFragment()
	for i, line := range strings.Split(infra.NormalizeNewlines(text), "\n") {
		if i > 0 {
			fragment.Append(doc.NewElement(dom.HTML, "br"))
		}
		if line != "" {
			fragment.Append(doc.NewText(line))
		}
	}
	return fragment
}

func (r *realm) defineEditable(c nodes) {
	const states = "true false plaintext-only"
	c.flag("isContentEditable", (*dom.Node).IsEditable, nil)
	c.text("contentEditable", func(n *dom.Node) string {
		value, stated := n.LookupAttr("contenteditable")
		return either(stated && value == "", "true", either(infra.HasToken(states, value), infra.Lower(value), "inherit"))
	}, func(n *dom.Node, value string) {
		switch {
		case infra.EqualFold(value, "inherit"):
			n.RemoveAttr("contenteditable")
		case infra.HasToken(states, value):
			n.SetAttr("contenteditable", infra.Lower(value))
		default:
			r.throw("SyntaxError", "'%s' is not a value of contentEditable", value)
		}
	})
}

func (r *realm) definePopover(c nodes) {
	show := func(n *dom.Node, wanted bool) {
		switch {
		case !n.HasAttr("popover"):
			r.throw("NotSupportedError", "the element is not a popover")
		case wanted:
			r.check(r.page.ShowPopover(n, nil))
		default:
			r.page.HidePopover(n)
		}
	}
	c.action("showPopover", 0, func(n *dom.Node, _ args) { show(n, true) })
	c.action("hidePopover", 0, func(n *dom.Node, _ args) { show(n, false) })
	c.method("togglePopover", 0, func(n *dom.Node, a args) Value {
		force := a.at(0)
		if isObject(force) {
			force = a.options(0).get("force")
		}
		show(n, force.ToBoolean() || force == undefined && !n.Has(dom.PopoverOpen))
		return boolean(n.Has(dom.PopoverOpen))
	})
}
