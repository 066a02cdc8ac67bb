package dom

import (
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// Hides reports whether element n keeps one of its flat children from being
// rendered for a reason other than that child's own display.
func (n *Node) Hides(child *Node) bool {
	switch n.Tag() {
	case atom.Details:
		return !n.HasAttr("open") && (child.Tag() != atom.Summary || !child.IsSummaryOfDetails())
	case atom.Iframe, atom.Video, atom.Audio, atom.Textarea, atom.Input, atom.Img, atom.Meter, atom.Progress:
		return true
	}
	computed := n.Style()
	return computed != nil && computed.SkipsContents
}

// OwnValue returns what the page's rules give an element for a property, in lower case, without
// inheriting or expanding shorthands. It is for the few questions of reading that Style cannot answer.
func (n *Node) OwnValue(property string) string {
	if n.Doc.Styler == nil {
		return ""
	}
	return n.Doc.Styler.OwnValue(n, property)
}

// IsSummaryOfDetails reports whether n is the summary that opens its parent.
func (n *Node) IsSummaryOfDetails() bool {
	return n.Parent.Tag() == atom.Details && n.Parent.FirstChildWithTag(atom.Summary) == n
}

// DefaultSummary labels a details element that has no summary.
const DefaultSummary = "Details"

// IsOwnSummary reports whether n is a details element with no summary, which a click on itself opens.
func (n *Node) IsOwnSummary() bool {
	return n.Tag() == atom.Details && n.FirstChildWithTag(atom.Summary) == nil
}

// IsRendered reports whether n is in what the page lays out, frames included.
// It may still be invisible. The cost is n's depth, so a walk over the tree
// should check display and Hides itself as it goes down.
func (n *Node) IsRendered() bool {
	for n.Type != DocumentNode {
		if n.Type == ElementNode {
			if computed := n.Style(); computed == nil || computed.Display == style.None {
				return false
			}
		}
		parent := n.FlatParent()
		if parent == nil || parent.IsElement() && parent.Hides(n) {
			return false
		}
		n = parent
	}
	return n.Doc.FrameElement == nil || n.Doc.FrameElement.IsRendered()
}

// IsVisible reports whether an element is rendered and not made invisible.
func (n *Node) IsVisible() bool { return n.IsRendered() && !n.Style().Invisible }

// IsInert reports whether n is under an inert attribute or behind a modal dialog.
func (n *Node) IsInert() bool {
	modal := n.Doc.ModalDialog()
	for node := n; node != nil; node = node.FlatParent() {
		if node.IsHTML() && node.HasAttr("inert") {
			return true
		}
		if node == modal {
			modal = nil
			break
		}
	}
	return modal != nil || n.Doc.FrameElement != nil && n.Doc.FrameElement.IsInert()
}

// Href returns the target of a link as written, and whether n is a link.
func (n *Node) Href() (href string, isLink bool) {
	if n.Tag() != atom.A && n.Tag() != atom.Area && !n.IsSVG("a") {
		return "", false
	}
	if href, isLink = n.LookupAttr("href"); !isLink && n.Namespace() == SVG {
		if i := n.AttrIndex(XLink, "href"); i >= 0 {
			return n.attrs[i].Val, true
		}
	}
	return href, isLink
}

// contentEditable returns what an element's own attribute says, if anything.
func (n *Node) contentEditable() (editable, stated bool) {
	if value, present := n.LookupAttr("contenteditable"); present && n.IsHTML() {
		switch infra.Lower(value) {
		case "", "true", "plaintext-only":
			return true, true
		case "false":
			return false, true
		}
	}
	return false, false
}

// IsEditable reports whether n is in a contenteditable region.
func (n *Node) IsEditable() bool {
	for ; n != nil; n = n.Parent {
		if editable, stated := n.contentEditable(); stated {
			return editable
		}
		if n.Type == DocumentNode {
			return n.Doc.DesignMode
		}
	}
	return false
}

// IsEditingHost reports whether n is the top of a contenteditable region.
func (n *Node) IsEditingHost() bool {
	if n.Doc.DesignMode && n == n.Doc.Body() {
		return true
	}
	editable, _ := n.contentEditable()
	return editable && !n.Parent.IsEditable()
}

// EditingHost returns the top of the editable region that n is in, or nil.
func (n *Node) EditingHost() *Node {
	if !n.IsEditable() {
		return nil
	}
	for n != nil && !n.IsEditingHost() {
		n = n.Parent
	}
	return n
}
