package script

import (
	"slices"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
)

// customElement is an element that is, or is about to be, upgraded.
type customElement struct {
	*binding
	definition *customDefinition // nil until its upgrade starts
	queue      []func()
	failed     bool
	internals  *elementInternals
	form       *dom.Node // as it was last told
	disabled   bool
}

// customOf returns the state of an element that has been upgraded, or nil.
func customOf(n *dom.Node) *customElement {
	if !n.Has(dom.Defined) {
		return nil
	}
	return boundTo(n).custom
}

func (e *Engine) enqueue(c *customElement, reaction func()) {
	c.queue, e.reactions = append(c.queue, reaction), append(e.reactions, c)
}

// react runs the reactions of the elements that were queued after a mark.
func (e *Engine) react(mark int) {
	for len(e.reactions) > mark {
		due := slices.Clone(e.reactions[mark:])
		e.reactions = e.reactions[:mark]
		for _, c := range due {
			for len(c.queue) > 0 {
				next := c.queue[0]
				c.queue = c.queue[1:]
				next()
			}
		}
	}
}

func (c *customElement) enqueueCallback(name string, arguments ...Value) {
	if callback := c.definition.callbacks[name]; callback != nil {
		c.r.engine.enqueue(c, func() { c.definition.r.callback(callback, c.object, arguments...) })
	}
}

func (e *Engine) enqueueCallback(n *dom.Node, name string, arguments ...Value) {
	if c := customOf(n); c != nil {
		c.enqueueCallback(name, arguments...)
		c.followForm()
	}
}

func (e *Engine) connectCustom(n *dom.Node) {
	if customOf(n) != nil {
		e.enqueueCallback(n, "connectedCallback")
	} else {
		e.tryUpgrade(n)
	}
}

func (e *Engine) customAttributeChanged(change dom.AttrChange) {
	n := change.Element
	if c := customOf(n); c != nil && c.definition.observes(change.Name) {
		c.enqueueCallback("attributeChangedCallback", str(change.Name), optional(change.Old, change.Had), optional(change.New, change.Has), strOrNull(change.Namespace))
	}
	if e.hasCustomElements && (change.Name == "disabled" || change.Name == "form") && (n.Tag() == atom.Fieldset || n.Has(dom.FormAssociated)) {
		for inner := range n.ShadowIncluding() {
			if c := customOf(inner); c != nil {
				c.followForm()
			}
		}
	}
}

// followForm tells a form-associated element what has changed by the time it reacts.
func (c *customElement) followForm() {
	if !c.definition.formAssociated {
		return
	}
	c.r.engine.enqueue(c, func() {
		if form := forms.Owner(c.node); form != c.form {
			c.form = form
			c.enqueueCallback("formAssociatedCallback", c.r.node(form))
		}
		if disabled := forms.Disabled(c.node); disabled != c.disabled {
			c.disabled = disabled
			c.enqueueCallback("formDisabledCallback", boolean(disabled))
		}
	})
}

// FormReset tells a form's custom elements that it has been reset.
func (e *Engine) FormReset(form *dom.Node) {
	for control := range forms.Controls(form) {
		e.enqueueCallback(control, "formResetCallback")
	}
}

func (e *Engine) upgradeAll(root *dom.Node) {
	if e.hasCustomElements {
		for n := range root.ShadowIncluding() {
			e.tryUpgrade(n)
		}
	}
}

func (e *Engine) tryUpgrade(n *dom.Node) {
	d := e.definitionFor(n)
	if d == nil || n.Has(dom.Defined) {
		return
	}
	b := e.bind(n)
	if b.custom == nil {
		b.custom = &customElement{binding: b}
	}
	if !b.custom.failed {
		e.enqueue(b.custom, func() { b.custom.upgrade(d) })
	}
}

// upgrade is https://html.spec.whatwg.org/#concept-upgrade-an-element.
func (c *customElement) upgrade(d *customDefinition) {
	if c.definition != nil || c.failed {
		return
	}
	c.definition, c.failed = d, true
	for _, a := range c.node.Attrs() {
		if _, name := dom.SplitName(a); d.observes(name) {
			c.enqueueCallback("attributeChangedCallback", str(name), null, str(a.Val), strOrNull(a.Namespace))
		}
	}
	if c.node.IsConnected() {
		c.enqueueCallback("connectedCallback")
	}
	d.upgrading = append(d.upgrading, c.node)
	defer func() { d.upgrading = d.upgrading[:len(d.upgrading)-1] }()
	d.r.run(func() {
		if c.node.ShadowRoot() != nil && slices.Contains(d.disabled, "shadow") {
			d.r.throw("NotSupportedError", "the element's definition disables shadow roots")
		}
		if d.construct() != c.object {
			d.r.throwType("the constructor returned another object")
		}
		c.failed = false
		c.becomeDefined()
		c.followForm()
	})
	if c.failed {
		c.queue = nil
	}
}

func (c *customElement) becomeDefined() {
	c.node.Set(dom.FormAssociated, c.definition.formAssociated)
	c.node.Set(dom.Defined, true)
}
