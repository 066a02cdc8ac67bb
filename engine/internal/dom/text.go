package dom

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/infra"
)

// SetData replaces all the text of a character data node.
func (n *Node) SetData(data string) { n.ReplaceData(0, len(n.data), data) }

// ReplaceData replaces the bytes from start to end of a character data node.
// It copies the text, so whoever appends many pieces should join them first.
func (n *Node) ReplaceData(start, end int, inserted string) {
	old := n.data
	n.data = old[:start] + inserted + old[end:]
	n.touch()
	change := DataChange{Node: n, Old: old, Inserted: inserted, Start: start, End: end}
	n.Doc.World.rangesDataChanged(change)
	for _, o := range n.Doc.World.observers {
		o.DataChanged(change)
	}
}

// Splice is ReplaceData between two offsets in UTF-16 units.
func (n *Node) Splice(from, to int, inserted string) {
	n.ReplaceData(infra.Offset16(n.Data(), from), infra.Offset16(n.Data(), to), inserted)
}

// Substring returns the text of a character data node between two offsets in UTF-16 units.
func (n *Node) Substring(from, to int) string {
	return n.Data()[infra.Offset16(n.Data(), from):infra.Offset16(n.Data(), to)]
}

// SplitText is https://dom.spec.whatwg.org/#concept-text-split. It returns the second part.
func (n *Node) SplitText(offset int) *Node {
	length := n.Length()
	rest := n.Doc.NewText(n.Substring(offset, length))
	if n.Parent != nil {
		n.Parent.InsertBefore(rest, n.NextSibling)
		between := rest.Before()
		n.Doc.World.movePoints(func(p Point) Point {
			if p.Node == n && p.Offset > offset {
				return rest.At(p.Offset - offset)
			}
			if p == between {
				p.Offset++
			}
			return p
		})
	}
	n.Splice(offset, length, "")
	return rest
}

// Normalize is https://dom.spec.whatwg.org/#dom-node-normalize.
func (n *Node) Normalize() {
	for _, text := range slices.Collect(n.Descendants()) {
		if text.Type != TextNode || text.Parent == nil {
			continue
		}
		if text.Data() == "" {
			text.Remove()
		}
		for text.NextSibling != nil && text.NextSibling.Type == TextNode {
			text.JoinNext()
		}
	}
}

// JoinNext moves into n the text of its next sibling, with the ranges that are in it, and removes that sibling.
func (n *Node) JoinNext() {
	next, length := n.NextSibling, n.Length()
	n.ReplaceData(len(n.Data()), len(n.Data()), next.Data())
	n.Doc.World.movePoints(func(p Point) Point {
		switch {
		case p.Node == next:
			return n.At(length + p.Offset)
		case p.Node == next.Parent && p.Offset == next.Index():
			return n.At(length)
		}
		return p
	})
	next.Remove()
}

// TextContent joins the text of all n's descendants.
func (n *Node) TextContent() string {
	if only := n.FirstChild; only == n.LastChild && only.IsText() {
		return only.Data()
	}
	var text strings.Builder
	for node := range n.Descendants() {
		if node.IsText() {
			text.WriteString(node.Data())
		}
	}
	return text.String()
}

// ChildText joins the text of n's children alone.
func (n *Node) ChildText() string {
	if only := n.FirstChild; only == n.LastChild && only.IsText() {
		return only.Data()
	}
	var text strings.Builder
	for child := range n.Children() {
		if child.IsText() {
			text.WriteString(child.Data())
		}
	}
	return text.String()
}

// SetTextContent replaces n's children by text.
func (n *Node) SetTextContent(text string) {
	if text == "" {
		n.ReplaceAll(nil)
	} else {
		n.ReplaceAll(n.Doc.NewText(text))
	}
}
