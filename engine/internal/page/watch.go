package page

import (
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

// treeWatcher runs the steps that HTML attaches to changes of frames, meta
// and details elements.
type treeWatcher struct {
	dom.Unobservant
	*Group
}

func isFrameElement(n *dom.Node) bool { return n.Tag() == atom.Iframe || n.Tag() == atom.Frame }

func (w *treeWatcher) ChildrenChanged(change dom.ChildChange) {
	if !change.Parent.IsConnected() {
		return
	}
	// Collected first, since a frame's load event can change the tree.
	var arrived []*dom.Node
	for _, added := range change.Added {
		for n := range added.ShadowIncluding() {
			if isFrameElement(n) || n.Tag() == atom.Meta || n.Tag() == atom.Details {
				arrived = append(arrived, n)
			}
		}
	}
	for _, n := range arrived {
		switch f := w.frames[n.Doc]; {
		case f == nil || !n.IsConnected():
		case n.Tag() == atom.Meta:
			f.processMeta(n)
		case n.Tag() == atom.Details:
			w.PageOf(n.Doc).detailsInserted(n)
		case n.ContentDocument() == nil:
			f.frameInserted(n)
		}
	}
}

func (w *treeWatcher) Removing(removed *dom.Node) {
	f := w.frames[removed.Doc]
	if f == nil || !removed.IsConnected() {
		return
	}
	f.Page.forgetUnderPointers(removed)
	if f.numFrames == 0 {
		return
	}
	for n := range removed.ShadowIncluding() {
		if child := w.frames[n.ContentDocument()]; child != nil {
			child.discard()
			w.Observer.Removed(child)
			n.SetContentDocument(nil)
		}
	}
}

func (w *treeWatcher) AttrChanged(change dom.AttrChange) {
	switch n, name := change.Element, change.Name; {
	case change.Namespace != "":
	case isFrameElement(n):
		child := w.frames[n.ContentDocument()]
		if child != nil && (name == "srcdoc" || name == "src" && !n.HasAttr("srcdoc")) {
			child.loadFromAttributes()
		}
	case n.Tag() == atom.Details && name == "open" && change.Had != change.Has:
		w.PageOf(n.Doc).detailsToggled(n)
	case name == "popover" && n.Has(dom.PopoverOpen) && !infra.EqualFold(change.Old, change.New):
		w.PageOf(n.Doc).HidePopover(n)
	}
}

func (f *Frame) processMeta(meta *dom.Node) {
	switch {
	case infra.EqualFold(meta.Attr("http-equiv"), "refresh"):
		f.scheduleRefresh(meta.Attr("content"))
	case infra.EqualFold(meta.Attr("http-equiv"), "content-security-policy") && meta.Parent.Tag() == atom.Head:
		f.applySecurityPolicy(meta.Attr("content"))
	case infra.EqualFold(meta.Attr("name"), "referrer"):
		f.setReferrerPolicy(meta.Attr("content"))
	}
}
