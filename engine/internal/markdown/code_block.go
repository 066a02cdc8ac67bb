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

// isCodeBlock reports whether n is all of one block of code, with or without a pre.
func isCodeBlock(n *dom.Node, computed *style.Computed) bool {
	switch n.Tag() {
	case atom.Pre, atom.Listing, atom.Xmp, atom.Plaintext:
		return visible.IsBlock(computed) || hasLines(n, computed)
	case atom.Code, atom.Samp, atom.Tt:
		return hasLines(n, computed)
	case atom.Table:
		return isNumberedListing(n)
	case atom.Div, atom.P, atom.Ol:
		if !visible.IsBlock(computed) {
			return false
		}
		parent := n.FlatParent()
		startsPreserving := computed.WhiteSpace == style.Preserve && (!parent.IsElement() || parent.Style().WhiteSpace != style.Preserve)
		return startsPreserving && isSetAsCode(n) && hasLines(n, computed) || holdsCodeLines(n)
	}
	return false
}

// hasLines reports whether an element shows more than one line of its own making.
func hasLines(n *dom.Node, computed *style.Computed) bool {
	const enough = 500 // nodes to look at, so that nested elements take linear time
	seen, hasText, broken := 0, false, false
	for inner := range n.Descendants() {
		if seen++; seen > enough {
			break
		}
		if !inner.IsText() {
			isBlock := inner.IsElement() && inner.Style() != nil && inner.Style().Display != style.None && visible.IsBlock(inner.Style())
			broken = broken || hasText && (inner.Tag() == atom.Br || isBlock)
			continue
		}
		for i, line := range strings.SplitN(inner.Data(), "\n", enough) {
			broken = broken || i > 0 && hasText && computed.WhiteSpace != style.Collapse
			if infra.Trim(line) != "" && broken {
				return true
			}
			hasText = hasText || infra.Trim(line) != ""
		}
	}
	return false
}

// isSetAsCode tells code from prose that keeps its line breaks, as a chat message does.
func isSetAsCode(n *dom.Node) bool {
	const nearest = 4
	for step := 0; step < nearest && n.IsElement() && n.Tag() != atom.Body; step, n = step+1, n.FlatParent() {
		if n.HasAttr("data-language") || step == 0 && hasWord(n.Attr("class"), "code", "highlight", "hljs", "sourcecode", "cm") {
			return true
		}
		if font := n.OwnValue("font-family") + n.OwnValue("font"); font != "" && font != "inherit" {
			return strings.Contains(font, "mono") || strings.Contains(font, "courier") || strings.Contains(font, "consolas")
		}
	}
	return false
}

// holdsCodeLines reports whether n is an editor or viewer that has an element for each line.
func holdsCodeLines(n *dom.Node) bool {
	first := n.FirstElementChild()
	if first == nil || first == n.LastElementChild() {
		return false
	}
	return isCodeLine(first) && isCodeLine(n.LastElementChild())
}

func isCodeLine(n *dom.Node) bool {
	if last := n.LastElementChild(); last != nil && last.Tag() == atom.Pre && !namesLine(n) && n.Attr("class") == "" {
		n = last // in a wrapper, with its number
	}
	if !namesLine(n) || n.Style() == nil || !visible.IsBlock(n.Style()) {
		return false
	}
	if n.Tag() == atom.Pre || infra.HasToken(n.Attr("class"), "view-line") {
		return true
	}
	return n.Style().WhiteSpace == style.Preserve && isSetAsCode(n)
}

// isNumberedListing reports whether a table has line numbers in its first column, and code in its second.
func isNumberedListing(table *dom.Node) bool {
	cell := table
	for step := 0; step < 3 && cell != nil && cell.Tag() != atom.Td; step++ {
		cell = cell.FirstElementChild()
	}
	if cell.Tag() != atom.Td || cell.NextElementSibling() == nil || cell.NextElementSibling() != cell.Parent.LastElementChild() {
		return false
	}
	isDrawnByStyle := cell.HasAttr("data-line-number") && infra.Trim(cell.TextContent()) == ""
	return isDrawnByStyle || notation.IsGutter(cell)
}

func namesLine(n *dom.Node) bool {
	if n.HasAttr("data-line") || n.Tag() == atom.Tr {
		return true
	}
	for class := range infra.Tokens(n.Attr("class")) {
		if class == "line" || strings.HasSuffix(class, "-line") || strings.HasSuffix(class, "_line") || strings.HasSuffix(class, "Line") {
			return true
		}
	}
	return false
}

func hasWord(classes string, words ...string) bool {
	for part := range strings.FieldsFuncSeq(infra.Lower(classes), func(r rune) bool { return r < 'a' || r > 'z' }) {
		for _, word := range words {
			if part == word {
				return true
			}
		}
	}
	return false
}
