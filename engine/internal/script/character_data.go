package script

import (
	"h5i.dev/h5i/engine/internal/dom"
)

// offsetIn checks an offset into character data.
func (r *realm) offsetIn(n *dom.Node, offset int) int {
	if offset > n.Length() {
		r.throw("IndexSizeError", "the offset %d is past the end of the text", offset)
	}
	return offset
}

func (r *realm) replaceData(n *dom.Node, offset, count int, text string) {
	n.Splice(r.offsetIn(n, offset), offset+count, text)
}

func (r *realm) substring(n *dom.Node, offset, count int) string {
	return n.Substring(r.offsetIn(n, offset), offset+count)
}

func (r *realm) defineCharacterData(c nodes) {
	r.defineChildNode(c)
	defineElementSiblings(c)
	c.textOrEmpty("data", (*dom.Node).Data, (*dom.Node).SetData)
	c.integer("length", (*dom.Node).Length, nil)
	c.method("substringData", 2, func(n *dom.Node, a args) Value { return str(r.substring(n, a.uint(0), a.uint(1))) })
	c.action("appendData", 1, func(n *dom.Node, a args) { n.ReplaceData(len(n.Data()), len(n.Data()), a.str(0)) })
	c.action("insertData", 2, func(n *dom.Node, a args) { r.replaceData(n, a.uint(0), 0, a.str(1)) })
	c.action("deleteData", 2, func(n *dom.Node, a args) { r.replaceData(n, a.uint(0), a.uint(1), "") })
	c.action("replaceData", 3, func(n *dom.Node, a args) { r.replaceData(n, a.uint(0), a.uint(1), a.str(2)) })
}

func (r *realm) defineText(c nodes) {
	c.constructor(0, func(a args) *dom.Node { return r.doc.NewText(a.strOr(0, "")) })
	defineAssignedSlot(c)
	c.method("splitText", 1, func(n *dom.Node, a args) Value { return r.node(n.SplitText(r.offsetIn(n, a.uint(0)))) })
	c.text("wholeText", func(n *dom.Node) (text string) {
		for n.PrevSibling.IsText() {
			n = n.PrevSibling
		}
		for ; n.IsText(); n = n.NextSibling {
			text += n.Data()
		}
		return text
	}, nil)
}

func (r *realm) defineComment(c nodes) {
	c.constructor(0, func(a args) *dom.Node { return r.doc.NewComment(a.strOr(0, "")) })
}

func (r *realm) defineProcessingInstruction(c nodes) { c.text("target", (*dom.Node).Target, nil) }

func (r *realm) defineDocumentType(c nodes) {
	r.defineChildNode(c)
	c.text("name", (*dom.Node).LocalName, nil)
	c.text("publicId", func(n *dom.Node) string { id, _ := n.DoctypeIDs(); return id }, nil)
	c.text("systemId", func(n *dom.Node) string { _, id := n.DoctypeIDs(); return id }, nil)
}
