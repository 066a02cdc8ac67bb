package script

import (
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/page"
)

// Uninterrupted runs a change to a tree, and only then the custom elements and observers that follow it.
func (e *Engine) Uninterrupted(doc *dom.Document, change func()) { e.realmFor(doc).run(change) }

func (r *realm) defineDocumentEditing(c nodes) {
	r.defineDocumentSelection(c)
	c.text("designMode", func(n *dom.Node) string { return either(n.Doc.DesignMode, "on", "off") }, func(n *dom.Node, value string) {
		if mode := infra.Lower(value); mode == "on" || mode == "off" {
			n.Doc.DesignMode = mode == "on"
			n.Touch()
		}
	})
	query := func(name string, answer func(doc *dom.Document, command string) Value) {
		c.method(name, 1, func(n *dom.Node, a args) Value { return answer(n.Doc, infra.Lower(a.str(0))) })
	}
	query("queryCommandSupported", func(_ *dom.Document, command string) Value { return boolean(page.SupportsCommand(command)) })
	query("queryCommandEnabled", func(doc *dom.Document, command string) Value { return boolean(r.page.CommandEnabled(doc, command)) })
	query("queryCommandState", func(doc *dom.Document, command string) Value { return boolean(r.page.Editor(doc).State(command)) })
	query("queryCommandIndeterm", func(doc *dom.Document, command string) Value { return boolean(r.page.Editor(doc).IsMixed(command)) })
	query("queryCommandValue", func(doc *dom.Document, command string) Value { return str(r.page.Editor(doc).Value(command)) })
	c.method("execCommand", 1, func(n *dom.Node, a args) Value {
		command := infra.Lower(a.str(0))
		if !page.SupportsCommand(command) {
			r.engine.lacks("execCommand(" + a.str(0) + ")")
		}
		return boolean(r.page.ExecCommand(n.Doc, command, a.strOr(2, "")))
	})
}
