package script

import (
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/axtree"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/htmlparse"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/serialize"
	"h5i.dev/h5i/engine/internal/xmlparse"
)

func (r *realm) defineElement(c nodes) {
	r.defineRegistryOf(c)
	defineNames(c)
	defineElementSiblings(c)
	defineAssignedSlot(c)
	r.defineParentNode(c)
	r.defineChildNode(c)
	r.defineElementSearches(c)
	r.defineElementAttributes(c)
	r.defineMarkup(c)
	r.defineElementGeometry(c)
	r.defineAnimatable(c)
	c.text("tagName", nodeName, nil)
	// Not standard, but as in Chromium's experiment: they let eval see what a snapshot would say.
	c.text("computedName", axtree.Name, nil)
	c.text("computedRole", axtree.Role, nil)
	c.method("matches", 1, func(n *dom.Node, a args) Value { return boolean(r.selector(a.str(0)).Matches(n)) })
	c.alias("webkitMatchesSelector", "matches")
	c.method("closest", 1, func(n *dom.Node, a args) Value { return r.node(r.selector(a.str(0)).Closest(n)) })
	c.method("attachShadow", 1, r.attachShadow)
	c.node("shadowRoot", func(n *dom.Node) *dom.Node {
		if shadow := n.ShadowRoot(); shadow != nil && !shadow.Closed {
			return shadow.Node
		}
		return nil
	})
	c.textOrEmpty("outerHTML", func(n *dom.Node) string {
		if n.Doc.IsXML {
			return serialize.XML(n)
		}
		return serialize.Outer(n)
	}, func(n *dom.Node, markup string) {
		if n.Parent != nil {
			fragment := r.parseFragment(r.parentAsContext(n), markup, htmlparse.FragmentOptions{})
			n.Parent.ReplaceChild(fragment, n)
		}
	})
	c.method("insertAdjacentElement", 2, func(n *dom.Node, a args) Value { return r.insertAdjacent(n, a.str(0), r.expectElement(a.at(1))) })
	c.action("insertAdjacentText", 2, func(n *dom.Node, a args) { r.insertAdjacent(n, a.str(0), n.Doc.NewText(a.str(1))) })
	c.action("insertAdjacentHTML", 2, func(n *dom.Node, a args) {
		context := n
		if where := infra.Lower(a.str(0)); where == "beforebegin" || where == "afterend" {
			context = r.parentAsContext(n)
		}
		r.insertAdjacent(n, a.str(0), r.parseFragment(bodyUnlessElement(context), a.str(1), htmlparse.FragmentOptions{}))
	})
	// The pointer is released within the action that pressed it, so capturing it redirects nothing.
	r.definePointerCapture(c)
}

func (r *realm) parentAsContext(n *dom.Node) *dom.Node {
	if n.Parent == nil || n.Parent.Type == dom.DocumentNode {
		r.throw("NoModificationAllowedError", "the element's parent cannot take markup")
	}
	if n.Parent.IsElement() {
		return n.Parent
	}
	return bodyUnlessElement(n.Parent)
}

func bodyUnlessElement(context *dom.Node) *dom.Node {
	if !context.IsElement() || context.Tag() == atom.Html {
		return context.Doc.NewElement(dom.HTML, "body")
	}
	return context
}

func (r *realm) insertAdjacent(n *dom.Node, where string, node *dom.Node) Value {
	parent, before := n, n.FirstChild
	switch infra.Lower(where) {
	case "beforebegin":
		parent, before = n.Parent, n
	case "afterbegin":
	case "beforeend":
		before = nil
	case "afterend":
		parent, before = n.Parent, n.NextSibling
	default:
		r.throw("SyntaxError", "'%s' is not a position", where)
	}
	if parent == nil {
		return null
	}
	return r.insert(parent, node, before)
}

// parseFragment parses markup for an element or a shadow root.
func (r *realm) parseFragment(context *dom.Node, markup string, options htmlparse.FragmentOptions) (fragment *dom.Node) {
	registry, isInert := claimOn(context), context.TemplateContent() != nil
	awaits := awaitsRegistry(context)
	if shadow := context.AsShadowRoot(); shadow != nil {
		context = shadow.Host
	}
	if context.Doc.IsXML {
		var err error
		fragment, err = xmlparse.ParseFragment(context, markup)
		r.check(err)
	} else {
		fragment = htmlparse.ParseFragment(context, markup, options)
	}
	if !isInert && !awaits {
		registry.claimAll(fragment)
		r.engine.upgradeAll(fragment)
	}
	return fragment
}

// defineMarkup is what elements and shadow roots share.
func (r *realm) defineMarkup(c nodes) {
	replace := func(n *dom.Node, markup string, options htmlparse.FragmentOptions) {
		context := n
		if content := n.TemplateContent(); content != nil {
			n = content
		}
		n.ReplaceAll(r.parseFragment(context, markup, options))
	}
	c.textOrEmpty("innerHTML", func(n *dom.Node) (markup string) {
		if !n.Doc.IsXML {
			return serialize.Inner(n)
		}
		for child := range n.Children() {
			markup += serialize.XML(child)
		}
		return markup
	}, func(n *dom.Node, markup string) { replace(n, markup, htmlparse.FragmentOptions{}) })
	c.action("setHTMLUnsafe", 1, func(n *dom.Node, a args) { replace(n, a.str(0), htmlparse.FragmentOptions{ShadowRoots: true}) })
	c.method("getHTML", 0, func(n *dom.Node, a args) Value {
		options, listed := a.options(0), map[*dom.Node]bool{}
		if options.has("shadowRoots") {
			for _, root := range sequence(r, options.get("shadowRoots"), r.expectNode) {
				listed[root] = true
			}
		}
		return str(serialize.Options{Shadow: func(shadow *dom.ShadowRoot) bool {
			return listed[shadow.Node] || shadow.Serializable && options.bool("serializableShadowRoots")
		}}.Inner(n))
	})
}
