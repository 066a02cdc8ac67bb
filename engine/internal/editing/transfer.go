package editing

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/htmlparse"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/serialize"
)

// What leaves a document by copying, and what enters it by pasting.

// SelectedText returns what is selected in the focused field, or else in the document. A password or a secret is never part of it.
func SelectedText(doc *dom.Document) string {
	if field := doc.Focused; field != nil && forms.IsTextField(field) {
		_, selected, _ := Around(field)
		if forms.Masked(field) {
			return ""
		}
		if selected != "" {
			return selected
		}
	}
	selected := selectedRange(doc)
	if selected == nil || selected.IsCollapsed() {
		return ""
	}
	root := blockAround(selected.Root(), selected.CommonAncestor())
	if forms.IsTextField(root) || !root.IsRendered() {
		return ""
	}
	c := caretIn(root)
	return c.readable(c.ordered())
}

// Copied returns the selection as plain text and, outside a field, as markup.
func Copied(doc *dom.Document) (text, markup string) {
	text, selected := SelectedText(doc), selectedRange(doc)
	if field := doc.Focused; field != nil && forms.IsTextField(field) || selected == nil || selected.IsCollapsed() {
		return text, ""
	}
	if selected.CheckContents() != nil {
		return text, ""
	}
	copied := selected.Clone()
	// A part of a bold word is bold, and items need their list.
	for n := selected.CommonAncestor(); n.Parent != nil && !n.IsEditingHost() && isWorthKeeping(n); n = n.Parent {
		if n.IsElement() {
			outer := emptyCopy(n)
			outer.Append(copied)
			copied.Append(outer)
		}
	}
	return strings.ReplaceAll(text, noBreakSpace, " "), serialize.Inner(copied)
}

func isWorthKeeping(n *dom.Node) bool {
	return !isBlock(n) || isList(n) || n.Tag() == atom.Table || isTablePart(n) && !isCell(n)
}

// ParseMarkup returns a fragment for an Edit in a target. Its scripts never run.
func ParseMarkup(target *dom.Node, markup string) *dom.Node {
	return htmlparse.ParseFragment(target.Doc.NewElement(dom.HTML, "div"), markup, htmlparse.FragmentOptions{})
}

// ParsePasted is ParseMarkup without anything that could run script or restyle the page, since it may come from another origin.
func ParsePasted(target *dom.Node, markup string) *dom.Node {
	const active = "script style link meta base title iframe frame object embed template noscript animate set"
	fragment := ParseMarkup(target, markup)
	for _, n := range slices.Collect(fragment.Descendants()) {
		if n.Type == dom.CommentNode || n.IsElement() && infra.HasToken(active, n.LocalName()) {
			n.Remove()
			continue
		}
		for i, a := range slices.Backward(slices.Clone(n.Attrs())) {
			url, _ := target.Doc.ResolveURL(a.Val)
			if strings.HasPrefix(a.Key, "on") || strings.HasPrefix(url, "javascript:") {
				n.RemoveAttrAt(i)
			}
		}
	}
	return fragment
}
