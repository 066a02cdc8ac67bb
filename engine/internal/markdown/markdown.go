// Package markdown writes what a page shows as GitHub Flavored Markdown:
// https://github.github.com/gfm/. An element's name says what it means, and its
// computed display whether it is a block.
package markdown

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/notation"
	"h5i.dev/h5i/engine/internal/style"
	"h5i.dev/h5i/engine/internal/visible"
)

// Render returns part of a page as Markdown.
func Render(part visible.Part) string {
	var r renderer
	part.Walk(&r)
	r.endParagraph()
	return string(r.out)
}

type renderer struct {
	blocks
	line    inline
	endings []ending
	heading int    // the level of the heading being written
	list    *list  // the innermost
	table   *table // the data table being written; one inside it is flattened
	code    *codeBlock
}

// ending is what is left to do when an element ends.
type ending struct {
	element *dom.Node
	do      func()
}

func (r *renderer) atEnd(n *dom.Node, do func()) { r.endings = append(r.endings, ending{n, do}) }

// oneLine reports whether the syntax at this place has no room for blocks.
func (r *renderer) oneLine() bool { return r.heading > 0 || r.line.inCell }

func (r *renderer) Text(n *dom.Node, computed *style.Computed) {
	if r.code != nil {
		r.code.add(n, computed)
		return
	}
	if notation.StandsApart(n, computed, r.line.tail()) {
		r.line.separate(space)
	}
	text := visible.Transform(n.Data(), computed, r.line.tail())
	for computed.WhiteSpace != style.Collapse {
		first, rest, found := strings.Cut(text, "\n")
		if !found {
			break
		}
		r.line.addText(first)
		r.lineBreak()
		text = rest
	}
	r.line.addText(text)
}

func (r *renderer) Enter(n *dom.Node, computed *style.Computed) bool {
	if r.code != nil {
		return r.code.enter(n, computed)
	}
	r.edge(n, computed)
	if !computed.Invisible && (r.formula(n, computed) || r.leaf(n) || notation.IsGutter(n) || r.beginScript(n, computed)) {
		r.edge(n, computed)
		return false
	}
	if !r.oneLine() && isCodeBlock(n, computed) {
		r.beginCode(n)
		return true
	}
	if !r.beginTablePart(n) && visible.IsBlock(computed) && !r.oneLine() {
		r.beginBlock(n)
	}
	r.beginInline(n, computed)
	return true
}

func (r *renderer) ReadsTeX() bool { return true }

func (r *renderer) Leave(n *dom.Node, computed *style.Computed) {
	for len(r.endings) > 0 && r.endings[len(r.endings)-1].element == n {
		last := r.endings[len(r.endings)-1]
		r.endings = r.endings[:len(r.endings)-1]
		last.do()
	}
	if r.code != nil {
		r.code.leave(n, computed)
	} else {
		r.edge(n, computed)
	}
}

// edge separates an element from what is beside it.
func (r *renderer) edge(n *dom.Node, computed *style.Computed) {
	switch block := visible.IsBlock(computed) || n.ContentDocument() != nil; {
	case computed.Display == style.TableCell || block && r.heading > 0:
		r.line.separate(space)
	case block && r.line.inCell:
		r.line.separate(lineBreak)
	case block:
		r.endParagraph()
	case n.Tag() == atom.Button || visible.IsField(n):
		r.line.separate(space)
	}
}

func (r *renderer) lineBreak() {
	switch {
	case r.heading > 0:
		r.line.separate(space)
	case r.line.gap == lineBreak && !r.line.inCell:
		r.endParagraph()
	default:
		r.line.separate(lineBreak)
	}
}

func (r *renderer) endParagraph() {
	text := r.line.take()
	switch {
	case text == "":
	case r.heading > 0:
		if strings.HasSuffix(strings.TrimRight(text, "#"), " ") {
			text = text[:len(text)-1] + `\#` // or it would be read as a closing sequence
		}
		r.write(strings.Repeat("#", r.heading) + " " + text)
	default:
		r.write(text)
	}
}

// leaf writes an element whose children do not matter, and reports whether n is one.
func (r *renderer) leaf(n *dom.Node) bool {
	switch {
	case n.Tag() == atom.Br:
		r.lineBreak()
	case n.Tag() == atom.Hr && !r.oneLine():
		r.endParagraph()
		r.write("***")
	case n.Tag() == atom.Img:
		r.image(n)
	case forms.IsCheckable(n) && forms.Checked(n):
		r.line.add(literal, "[x]")
	case forms.IsCheckable(n):
		r.line.add(literal, "[ ]")
	case visible.IsField(n):
		r.line.addText(visible.FieldText(n))
	default:
		return false
	}
	return true
}

func (r *renderer) beginBlock(n *dom.Node) {
	switch n.Tag() {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		r.beginHeading(n, int(n.LocalName()[1]-'0'))
	case atom.Blockquote:
		r.nest(n, container{marker: "> ", indent: "> "})
	case atom.Ul, atom.Ol, atom.Menu, atom.Dir, atom.Dl:
		r.beginList(n)
	case atom.Li, atom.Dt:
		r.beginItem(n)
	case atom.Dd:
		if r.list != nil && r.list.started {
			r.nest(n, container{marker: "  ", indent: "  "})
		}
	default:
		if n.Attr("role") == "heading" {
			level, _ := infra.ParseInteger(n.Attr("aria-level"))
			r.beginHeading(n, min(max(cmp.Or(level, 2), 1), 6))
		}
	}
}

func (r *renderer) beginHeading(n *dom.Node, level int) {
	r.heading = level
	r.atEnd(n, func() {
		r.endParagraph()
		r.heading = 0
	})
}

func (r *renderer) beginInline(n *dom.Node, computed *style.Computed) {
	switch n.Tag() {
	case atom.B, atom.Strong, atom.Dt, atom.Summary:
		if r.heading == 0 {
			r.mark(n, "**", "**")
		}
	case atom.I, atom.Em:
		r.mark(n, "*", "*")
	case atom.Del, atom.S, atom.Strike:
		r.mark(n, "~~", "~~")
	case atom.Code, atom.Kbd, atom.Samp, atom.Tt, atom.Pre:
		r.line.code++
		r.atEnd(n, func() { r.line.code-- })
	case atom.Rt:
		if !computed.Invisible && n.FirstChild != nil {
			r.line.addText("(")
			r.atEnd(n, func() { r.line.addText(")") })
		}
	case atom.Q:
		if !computed.Invisible {
			r.line.addText("“")
			r.atEnd(n, func() { r.line.addText("”") })
		}
	}
	if href, isLink := n.Href(); isLink {
		r.beginLink(n, destination(n, href), computed)
	}
}

// beginScript keeps raised or lowered text from running into its line, where 10² would read as 102.
// It reports whether it has written all of n.
func (r *renderer) beginScript(n *dom.Node, computed *style.Computed) bool {
	before := r.line.tail()
	script, found := notation.ScriptOf(n, computed, before)
	if !found {
		return false
	}
	if r.line.code > 0 {
		r.line.addText(script.Plain())
		return true
	}
	// The brackets of a footnote's link set it off well enough, except from a number.
	if last, _ := utf8.DecodeLastRune(before); !unicode.IsDigit(last) && notation.HoldsControl(n) {
		return false
	}
	name := "sub"
	if script.Raised {
		name = "sup"
	}
	r.line.add(literal, "<"+name+">")
	r.atEnd(n, func() { r.line.extend(literal, "</"+name+">") })
	return false
}

func (r *renderer) beginLink(n *dom.Node, target string, computed *style.Computed) {
	if target == "" {
		return
	}
	r.mark(n, "[", "]("+target+")")
	if label := cmp.Or(n.Attr("aria-label"), n.Attr("title")); label != "" && !computed.Invisible {
		before := r.line.added
		r.atEnd(n, func() {
			if r.line.added == before { // an icon
				r.line.addText(label)
			}
		})
	}
}

func (r *renderer) mark(n *dom.Node, opener, closer string) {
	if r.line.push(opener, closer) {
		r.atEnd(n, r.line.pop)
	}
}

// destination returns an absolute URL in Markdown's syntax, or "" for one that is no address.
func destination(n *dom.Node, ref string) string {
	href, ok := n.Doc.ResolveURL(ref)
	if !ok || strings.HasPrefix(href, "javascript:") || strings.HasPrefix(href, "data:") {
		return ""
	}
	return escapeURL(href)
}
