// Package serialize writes a DOM as markup.
package serialize

import (
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
)

// Options change what is written.
type Options struct {
	// Shadow, if set, picks the shadow roots to write as templates.
	Shadow func(*dom.ShadowRoot) bool
	// Attr, if set, gives the value to write for an attribute.
	Attr func(*dom.Node, dom.Attr) string
}

// Inner is https://html.spec.whatwg.org/#html-fragment-serialisation-algorithm.
func Inner(n *dom.Node) string { return Options{}.Inner(n) }

// Outer writes n itself as well as its children.
func Outer(n *dom.Node) string { return Options{}.Outer(n) }

// Inner writes n's children.
func (o Options) Inner(n *dom.Node) string {
	w := htmlWriter{Options: o}
	w.children(n)
	return w.String()
}

// Outer writes n and its children.
func (o Options) Outer(n *dom.Node) string {
	w := htmlWriter{Options: o}
	w.node(n)
	return w.String()
}

type markup struct{ strings.Builder }

func (m *markup) write(pieces ...string) {
	for _, piece := range pieces {
		m.WriteString(piece)
	}
}

// escape writes text with those of its characters that are in special as references.
func (m *markup) escape(text, special string) {
	for at := strings.IndexAny(text, special); at >= 0; at = strings.IndexAny(text, special) {
		reference, size := "&nbsp;", len("\u00a0")
		if known := strings.IndexByte("&<>\"\t\n\r", text[at]); known >= 0 {
			reference, size = [...]string{"&amp;", "&lt;", "&gt;", "&quot;", "&#9;", "&#10;", "&#13;"}[known], 1
		}
		m.write(text[:at], reference)
		text = text[at+size:]
	}
	m.WriteString(text)
}

type htmlWriter struct {
	markup
	Options
}

func isVoid(n *dom.Node) bool {
	switch n.Tag() {
	case atom.Area, atom.Base, atom.Basefont, atom.Bgsound, atom.Br, atom.Col, atom.Embed, atom.Frame, atom.Hr, atom.Img,
		atom.Input, atom.Keygen, atom.Link, atom.Meta, atom.Param, atom.Source, atom.Track, atom.Wbr:
		return true
	}
	return false
}

func holdsRawText(n *dom.Node) bool {
	switch n.Tag() {
	case atom.Style, atom.Script, atom.Xmp, atom.Iframe, atom.Noembed, atom.Noframes, atom.Plaintext:
		return true
	}
	return n.Tag() == atom.Noscript && n.Doc.Scripting
}

func (w *htmlWriter) children(n *dom.Node) {
	if isVoid(n) {
		return
	}
	if shadow := n.ShadowRoot(); shadow != nil && w.Shadow != nil && w.Shadow(shadow) {
		w.shadowRoot(shadow)
	}
	if content := n.TemplateContent(); content != nil {
		n = content
	}
	for child := range n.Children() {
		w.node(child)
	}
}

func (w *htmlWriter) shadowRoot(shadow *dom.ShadowRoot) {
	mode := "open"
	if shadow.Closed {
		mode = "closed"
	}
	w.write(`<template shadowrootmode="`, mode, `"`)
	for i, set := range [...]bool{shadow.DelegatesFocus, shadow.Serializable, shadow.Clonable, shadow.NoRegistry} {
		if set {
			w.write(" shadowroot", [...]string{"delegatesfocus", "serializable", "clonable", "customelementregistry"}[i], `=""`)
		}
	}
	w.write(">")
	w.children(shadow.Node)
	w.write("</template>")
}

func (w *htmlWriter) node(n *dom.Node) {
	switch n.Type {
	case dom.ElementNode:
		w.element(n)
	case dom.TextNode, dom.CDATANode:
		if holdsRawText(n.Parent) {
			w.write(n.Data())
		} else {
			w.escape(n.Data(), "&<>\u00a0")
		}
	case dom.CommentNode:
		w.write("<!--", n.Data(), "-->")
	case dom.InstructionNode:
		w.write("<?", n.Target(), " ", n.Data(), ">")
	case dom.DoctypeNode:
		w.write("<!DOCTYPE ", n.LocalName(), ">")
	default:
		w.children(n)
	}
}

func (w *htmlWriter) element(n *dom.Node) {
	name := n.QualifiedName()
	if namespace := n.Namespace(); namespace == dom.HTML || namespace == dom.SVG || namespace == dom.MathML {
		name = n.LocalName()
	}
	w.write("<", name)
	for _, a := range n.Attrs() {
		if w.Attr != nil {
			a.Val = w.Attr(n, a)
		}
		w.write(" ", a.Key, `="`)
		w.escape(a.Val, "&<>\"\u00a0")
		w.write(`"`)
	}
	w.write(">")
	if !isVoid(n) {
		w.children(n)
		w.write("</", name, ">")
	}
}
