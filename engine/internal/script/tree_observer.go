package script

import (
	"cmp"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
)

// treeObserver passes the DOM's changes on to the parts of script that follow them.
type treeObserver struct{ *Engine }

func (e treeObserver) Inserted(n *dom.Node) {
	e.changes.followChild(n, (*nodeList).insert)
	if !n.IsConnected() || !e.hasCustomElements {
		return
	}
	for inner := range n.ShadowIncluding() {
		e.connectCustom(inner)
	}
}

func (e treeObserver) Removing(n *dom.Node) {
	e.changes.followChild(n, (*nodeList).remove)
	e.keepObserving(n)
	e.signalLeavingSlots(n)
	if !n.IsConnected() || !e.hasCustomElements {
		return
	}
	for inner := range n.ShadowIncluding() {
		e.enqueueCallback(inner, "disconnectedCallback")
	}
}

func (e treeObserver) Removed(_, _ *dom.Node) {}

func (e treeObserver) ChildrenChanged(change dom.ChildChange) {
	e.recordChildren(change)
	e.signalSlotsOf(change)
	e.slotsMayChange(change.Parent)
	if !change.Parent.IsConnected() {
		return
	}
	// Collected first, since a script can change the tree.
	var scripts []*dom.Node
	if isScript(change.Parent) {
		scripts = append(scripts, change.Parent)
	}
	for _, added := range change.Added {
		e.mayMove(dom.AttrChange{Element: added})
		for n := range added.ShadowIncluding() {
			if isExposedByName(n) {
				e.changes.named++
			}
			switch tag := n.Tag(); {
			case isScript(n):
				scripts = append(scripts, n)
			case !n.Doc.Scripting:
			case tag == atom.Link:
				e.preloadLink(n)
			case tag == atom.Img && e.listener != nil && n.Attr("loading") != "lazy":
				// A debugger's client waits for images, routes them and clicks on them, as in any browser.
				e.realmFor(n.Doc).wantImage(n)
			case (tag == atom.Body || tag == atom.Frameset || tag == atom.Img) && hasHandlerAttribute(n):
				e.bind(n)
			}
		}
	}
	for _, script := range scripts {
		if !script.Has(dom.ParserInserted) {
			e.prepareInserted(script)
		}
	}
	if len(e.running) == 0 {
		e.react(0) // the parser has inserted a custom element
	}
}

func (e treeObserver) AttrChanged(change dom.AttrChange) {
	n := change.Element
	e.changes.attributes[change.Name]++
	e.recordAttribute(change)
	e.customAttributeChanged(change)
	e.mayMove(change)
	if change.Namespace != "" {
		return
	}
	n.ForgetReferences(change.Name)
	if b := boundTo(n); b != nil {
		b.handlerAttributeChanged(change.Name, change.New, change.Has)
		b.attributeChanged(change.Name)
	} else if n.Tag() == atom.Body && n.Doc.Scripting && hasHandlerAttribute(n) {
		e.bind(n) // a late body tag has added to the body that the parser supplied
	}
	switch {
	case change.Name == "slot" && n.Parent != nil:
		if change.Old != change.New {
			e.signalSlotsNamed(n.Parent.ShadowRoot(), change.Old, change.New)
		}
		e.slotsMayChange(n.Parent)
	case change.Name == "name" && n.Tag() == atom.Slot:
		e.slotsMayChange(n)
	case (change.Name == "href" || change.Name == "rel") && change.New != change.Old && n.Tag() == atom.Link && n.IsConnected() && n.Doc.Scripting:
		e.preloadLink(n)
	case change.Name == "src" && change.Has && isScript(n) && !n.Has(dom.ParserInserted):
		e.prepareInserted(n)
	}
}

func (b *binding) attributeChanged(name string) {
	if b.extra == nil {
		return
	}
	if b.extra.canvas != nil && (name == "width" || name == "height") {
		b.extra.canvas.reset()
	}
	if b.extra.image != nil && (name == "src" || name == "srcset") {
		b.r.loadImage(b.node)
	}
}

func (e treeObserver) DataChanged(change dom.DataChange) {
	e.recordData(change)
}

func (e treeObserver) Adopted(n *dom.Node, oldDoc *dom.Document) {
	if !e.hasCustomElements {
		return
	}
	for inner := range n.ShadowIncluding() {
		if customOf(inner) != nil {
			r := boundTo(inner).r
			e.enqueueCallback(inner, "adoptedCallback", r.node(oldDoc.Node), r.node(n.Doc.Node))
		}
	}
}

func (e treeObserver) Cloned(original, clone *dom.Node) {
	if isScript(original) {
		clone.Set(dom.AlreadyStarted, original.Has(dom.AlreadyStarted))
	}
	if clone.IsElement() {
		cmp.Or(claimOn(original), e.importingInto).claim(clone)
	}
	if e.hasCustomElements {
		e.tryUpgrade(clone)
	}
}
