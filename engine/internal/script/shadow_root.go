package script

import (
	"slices"

	"h5i.dev/h5i/engine/internal/dom"
)

func (r *realm) defineDocumentFragment(c nodes) {
	c.constructor(0, func(args) *dom.Node { return r.doc.NewFragment() })
	r.defineParentNode(c)
	r.defineElementByID(c)
}

// enumerated reads an option that must be one of some words, the first by default.
func (r *realm) enumerated(options dictionary, name string, words ...string) string {
	word := options.strOr(name, words[0])
	if !slices.Contains(words, word) {
		r.throwType("'%s' is not a valid value of %s", word, name)
	}
	return word
}

func (r *realm) attachShadow(n *dom.Node, a args) Value {
	options := a.options(0)
	if !options.has("mode") {
		r.throwType("attachShadow needs a mode")
	}
	wanted := dom.ShadowOptions{Closed: r.enumerated(options, "mode", "open", "closed") == "closed",
		ManualSlots:    r.enumerated(options, "slotAssignment", "named", "manual") == "manual",
		DelegatesFocus: options.bool("delegatesFocus"), Clonable: options.bool("clonable"), Serializable: options.bool("serializable")}
	wanted.ReferenceTarget = nullableString(options.get("referenceTarget"))
	registry := r.registryOption(options, n.Doc)
	if d := r.engine.definitionFor(n); d != nil && slices.Contains(d.disabled, "shadow") {
		r.throw("NotSupportedError", "the element's definition disables shadow roots")
	}
	shadow, err := n.AttachShadow(wanted)
	r.check(err)
	registry.claim(shadow.Node)
	return r.node(shadow.Node)
}

func nullableString(value Value) *string {
	if isNullish(value) {
		return nil
	}
	return new(toString(value))
}

func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func (r *realm) defineShadowRoot(c nodes) {
	r.defineMarkup(c)
	r.defineDocumentOrShadowRoot(c)
	c.handlers("slotchange")
	c.node("host", (*dom.Node).ParentOrHost)
	c.text("mode", func(n *dom.Node) string { return either(n.AsShadowRoot().Closed, "closed", "open") }, nil)
	c.text("slotAssignment", func(n *dom.Node) string { return either(n.AsShadowRoot().ManualSlots, "manual", "named") }, nil)
	c.flag("delegatesFocus", func(n *dom.Node) bool { return n.AsShadowRoot().DelegatesFocus }, nil)
	c.attribute("referenceTarget", func(n *dom.Node) Value {
		if id := n.AsShadowRoot().ReferenceTarget; id != nil {
			return str(*id)
		}
		return null
	}, func(n *dom.Node, value Value) {
		n.AsShadowRoot().ReferenceTarget = nullableString(value)
		n.AsShadowRoot().Host.Touch()
	})
	c.flag("clonable", func(n *dom.Node) bool { return n.AsShadowRoot().Clonable }, nil)
	c.flag("serializable", func(n *dom.Node) bool { return n.AsShadowRoot().Serializable }, nil)
}

func (r *realm) defineDocumentOrShadowRoot(c nodes) {
	r.defineSheetLists(c)
	r.defineHitTests(c)
	r.defineAnimatable(c)
	r.defineRegistryOf(c)
	c.node("activeElement", func(root *dom.Node) *dom.Node {
		if focused := retarget(root.Doc.Focused, root); focused != nil && focused.Root() == root {
			return focused
		}
		if root.Type == dom.DocumentNode {
			return root.Doc.Body()
		}
		return nil
	})
}
