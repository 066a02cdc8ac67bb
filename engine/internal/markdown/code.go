package markdown

import (
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/notation"
	"h5i.dev/h5i/engine/internal/style"
	"h5i.dev/h5i/engine/internal/visible"
)

// codeBlock gathers the lines of a block of code, as they show.
type codeBlock struct {
	root *dom.Node
	text []byte
}

func (c *codeBlock) inLine() bool { return len(c.text) > 0 && c.text[len(c.text)-1] != '\n' }

func (c *codeBlock) add(n *dom.Node, computed *style.Computed) {
	text := visible.Transform(n.Data(), computed, c.text)
	// A highlighter's table may turn preserving off by accident, so inside a pre all white space counts.
	if computed.WhiteSpace == style.Collapse && c.root.Style().WhiteSpace == style.Collapse && c.root.Tag() != atom.Pre {
		text = strings.TrimSuffix(strings.TrimPrefix(infra.Collapse("|"+text+"|"), "|"), "|")
		if !c.inLine() {
			text = strings.TrimLeft(text, " ")
		}
	}
	if notation.StandsApart(n, computed, c.text) {
		c.text = append(c.text, ' ')
	}
	c.text = append(c.text, strings.ReplaceAll(text, "\u00a0", " ")...)
}

// enter reports whether to go into an element.
func (c *codeBlock) enter(n *dom.Node, computed *style.Computed) bool {
	if visible.IsField(n) || n.Tag() == atom.Button && isCopyButton(n) {
		return false
	}
	if text, spelled := notation.Spell(n, computed, c.text); spelled {
		c.text = append(c.text, text...)
		return false
	}
	isLine := c.isLine(n, computed)
	if n.Tag() == atom.Br || isLine && c.inLine() {
		c.text = append(c.text, '\n')
	}
	if isLine && isBlankLine(n) {
		c.text = append(c.text, '\n')
		return false
	}
	return true
}

func (c *codeBlock) leave(n *dom.Node, computed *style.Computed) {
	if c.inLine() && c.isLine(n, computed) {
		c.text = append(c.text, '\n')
	}
}

// isLine reports whether a highlighter uses an element to make a line. The items of
// a line that is itself a flex or grid box, such as its number and its text, are not lines.
func (c *codeBlock) isLine(n *dom.Node, computed *style.Computed) bool {
	if !visible.IsBlock(computed) || computed.Display == style.TableCell {
		return false
	}
	parent := n.FlatParent()
	if parent == c.root || parent.Tag() == atom.Code || parent.Tag() == atom.Pre || !parent.IsElement() || !namesLine(parent) {
		return true
	}
	display := parent.Style().Display
	return display != style.Flex && display != style.Grid
}

// isBlankLine is true of a line with nothing in it, to which a style sheet gives its height.
func isBlankLine(n *dom.Node) bool {
	if !namesLine(n) {
		return false
	}
	for inner := range n.Descendants() {
		if inner.Tag() == atom.Br || inner.IsText() && inner.Data() != "" && !notation.IsGutter(inner.Parent) {
			return false
		}
	}
	return true
}

func isCopyButton(button *dom.Node) bool {
	return strings.Contains(infra.Lower(button.Attr("class")+button.Attr("aria-label")+button.Attr("title")+button.ChildText()), "copy")
}

func (r *renderer) beginCode(n *dom.Node) {
	r.endParagraph()
	r.code = &codeBlock{root: n}
	r.atEnd(n, func() {
		text := strings.TrimRight(strings.TrimLeft(infra.NormalizeNewlines(string(r.code.text)), "\n"), " \t\n")
		if r.code = nil; text != "" {
			fence := strings.Repeat("`", max(3, longestBackticks(text)+1))
			r.write(fence + language(n) + "\n" + text + "\n" + fence)
		}
	})
}

// longestBackticks counts across control and format characters, which may be
// stripped on the way to the reader.
func longestBackticks(text string) (longest int) {
	run := 0
	for _, r := range text {
		if r == '`' {
			run++
			longest = max(longest, run)
		} else if !isUnprintable(r) {
			run = 0
		}
	}
	return longest
}

// language finds the name where common highlighters leave it.
func language(pre *dom.Node) string {
	places := []*dom.Node{pre.FirstChildWithTag(atom.Code), pre, pre.ParentElement()}
	if places[2] != nil {
		places = append(places, places[2].ParentElement())
	}
	if pre.Tag() == atom.Table { // of line numbers and code
		places = append(places, pre.Find(func(n *dom.Node) bool { return n.Tag() == atom.Code && n.HasAttr("class") }))
	}
	for _, n := range places {
		if n == nil {
			continue
		}
		for _, attribute := range []string{"data-language", "data-lang"} {
			if name := n.Attr(attribute); isLanguage(name) {
				return name
			}
		}
		for class := range infra.Tokens(n.Attr("class")) {
			for _, prefix := range []string{"language-", "lang-", "highlight-source-", "highlight-"} {
				if name, found := strings.CutPrefix(class, prefix); found && isLanguage(name) {
					return name
				}
			}
		}
	}
	return ""
}

func isLanguage(name string) bool {
	return name != "" && name != "default" && name != "none" &&
		strings.Trim(infra.Lower(name), "abcdefghijklmnopqrstuvwxyz0123456789+#._-") == ""
}

func codeSpan(text string) string {
	fence := strings.Repeat("`", longestBackticks(text)+1)
	if text[0] == '`' || text[len(text)-1] == '`' {
		text = " " + text + " "
	}
	return fence + text + fence
}
