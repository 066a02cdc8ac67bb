package editing

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// What editing asks of nodes, and the small changes that its edits are made of.

// IsRich reports whether a target takes formats and markup.
func IsRich(target *dom.Node) bool {
	return !forms.IsTextField(target) && !infra.EqualFold(target.Attr("contenteditable"), "plaintext-only")
}

// isShown reports whether a node shows, given that its parent does.
func isShown(n *dom.Node) bool {
	if n.Parent.IsElement() && n.Parent.Hides(n) {
		return false
	}
	return n.IsText() || n.IsElement() && n.Style() != nil && n.Style().Display != style.None
}

func isBlock(n *dom.Node) bool {
	if !n.IsElement() || n.Style() == nil || n.Tag() == atom.Br {
		return false
	}
	display := n.Style().Display
	return !display.IsInlineLevel() && display != style.None && display != style.Contents
}

func isReplaced(n *dom.Node) bool {
	switch n.Tag() {
	case atom.Img, atom.Hr, atom.Input, atom.Textarea, atom.Select, atom.Iframe, atom.Canvas, atom.Video, atom.Audio,
		atom.Object, atom.Embed, atom.Meter, atom.Progress:
		return true
	}
	return n.IsSVG("svg")
}

// isIsland reports whether an element in a region is itself not editable.
func isIsland(n *dom.Node) bool {
	return n.IsElement() && infra.EqualFold(n.Attr("contenteditable"), "false")
}

func isCell(n *dom.Node) bool { return n.Tag() == atom.Td || n.Tag() == atom.Th }
func isList(n *dom.Node) bool { return n.Tag() == atom.Ul || n.Tag() == atom.Ol }

func isTablePart(n *dom.Node) bool {
	return isCell(n) || slices.Contains([]atom.Atom{atom.Tr, atom.Tbody, atom.Thead, atom.Tfoot}, n.Tag())
}

func isHeading(n *dom.Node) bool {
	return slices.Contains([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, n.Tag())
}

func isCollapsible(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func whiteSpaceOf(n *dom.Node) style.WhiteSpace {
	if n.IsText() {
		n = n.FlatParent()
	}
	if n.IsElement() && n.Style() != nil {
		return n.Style().WhiteSpace
	}
	return style.Collapse
}

// closest returns the first of n and its ancestors below root that matches, or nil.
func closest(root, n *dom.Node, matches func(*dom.Node) bool) *dom.Node {
	for ; n != nil && n != root; n = n.Parent {
		if matches(n) {
			return n
		}
	}
	return nil
}

// blockAround returns the block that n is or is in, and at most root.
func blockAround(root, n *dom.Node) *dom.Node {
	block := root
	for ; n != nil && n != root; n = n.Parent {
		if isReplaced(n) || !isShown(n) {
			block = root // the caret is never inside these
		} else if block == root && isBlock(n) {
			block = n
		}
	}
	return block
}

// neighbour returns the first thing that shows from a point on in a block: text, an object, a br or a block. It may be nil.
func neighbour(block *dom.Node, p dom.Point, d dom.Direction) (n *dom.Node, text string) {
	n = p.Node
	if n.IsCharacterData() {
		if text = shownText(n, pick(d, n.Substring(0, p.Offset), n.Substring(p.Offset, n.Length()))); text != "" {
			return n, text
		}
	} else if index := pick(d, p.Offset-1, p.Offset); index >= 0 {
		for child := n.ChildAt(index); child != nil; child = d.Sibling(child) {
			if found, text := firstShown(child, d); found != nil {
				return found, text
			}
		}
	}
	for ; n != block && n != nil; n = n.Parent {
		for sibling := d.Sibling(n); sibling != nil; sibling = d.Sibling(sibling) {
			if found, text := firstShown(sibling, d); found != nil {
				return found, text
			}
		}
	}
	return nil, ""
}

func shownText(n *dom.Node, text string) string {
	switch mode := whiteSpaceOf(n); {
	case !n.IsText():
		return ""
	case mode == style.Collapse:
		return infra.Trim(text)
	case mode == style.PreserveBreaks:
		return strings.Trim(text, " \t\r")
	}
	return text
}

func firstShown(n *dom.Node, d dom.Direction) (found *dom.Node, text string) {
	switch {
	case !isShown(n):
		return nil, ""
	case n.IsText():
		if text = shownText(n, n.Data()); text == "" {
			return nil, ""
		}
		return n, text
	case n.Tag() == atom.Br || isBlock(n) || isReplaced(n) || isIsland(n):
		return n, ""
	}
	for child := d.Child(n); child != nil && found == nil; child = d.Sibling(child) {
		found, text = firstShown(child, d)
	}
	return found, text
}

// isEmpty reports whether nothing shows in an element, not even an empty line.
func isEmpty(n *dom.Node) bool {
	first, _ := neighbour(n, n.At(0), dom.Forward)
	return first == nil && !isReplaced(n)
}

// isBlank reports whether an element has at most one line, with nothing on it.
func isBlank(n *dom.Node) bool { return flowOf(n).text == "" && !isReplaced(n) }

// splitAt cuts all that is between a point and an ancestor in two, and returns the child of ancestor
// that then follows the point, or nil. It leaves no empty halves.
func splitAt(ancestor *dom.Node, p dom.Point) (next *dom.Node) {
	parent := p.Node.Parent
	switch {
	case !p.Node.IsCharacterData():
		parent, next = p.Node, p.Node.ChildAt(p.Offset)
	case p.Offset == 0:
		next = p.Node
	case p.Offset >= p.Node.Length() || !p.Node.IsText():
		next = p.Node.NextSibling
	default:
		next = p.Node.SplitText(p.Offset)
	}
	for ; parent != ancestor; parent = parent.Parent {
		switch next {
		case nil:
			next = parent.NextSibling
		case parent.FirstChild:
			next = parent
		default:
			half := emptyCopy(parent)
			parent.Parent.InsertBefore(half, parent.NextSibling)
			moveSiblings(next, nil, half, nil)
			next = half
		}
	}
	return next
}

// isolate splits an ancestor around n, and returns the part that holds n alone.
func isolate(ancestor, n *dom.Node) *dom.Node {
	parent := ancestor.Parent
	splitAt(parent, n.After())
	return splitAt(parent, n.Before())
}

func emptyCopy(element *dom.Node) *dom.Node {
	clone := element.Clone(element.Doc, false)
	clone.RemoveAttr("id")
	return clone
}

// moveSiblings moves first and those after it, up to stop, into parent before next.
func moveSiblings(first, stop, parent, next *dom.Node) {
	for n := first; n != nil && n != stop; {
		following := n.NextSibling
		parent.InsertBefore(n, next)
		n = following
	}
}

// wrap puts wrapper around first and its siblings up to stop.
func wrap(first, stop, wrapper *dom.Node) *dom.Node {
	first.Parent.InsertBefore(wrapper, first)
	moveSiblings(first, stop, wrapper, nil)
	return wrapper
}

func unwrap(element *dom.Node) {
	moveSiblings(element.FirstChild, nil, element.Parent, element)
	element.Remove()
}

func rename(element *dom.Node, name string) *dom.Node {
	if element.LocalName() == name {
		return element
	}
	renamed := wrap(element, element.NextSibling, element.Doc.NewElement(dom.HTML, name, slices.Clone(element.Attrs())...))
	unwrap(element)
	return renamed
}

// mergeWithTwins joins an element with the siblings on either side that are just like it.
func mergeWithTwins(n *dom.Node) {
	isTwin := func(other *dom.Node) bool {
		return other.IsElement() && other.LocalName() == n.LocalName() && slices.Equal(other.Attrs(), n.Attrs())
	}
	if next := n.NextSibling; isTwin(next) {
		moveSiblings(next.FirstChild, nil, n, nil)
		next.Remove()
	}
	if previous := n.PrevSibling; isTwin(previous) {
		moveSiblings(n.FirstChild, nil, previous, nil)
		n.Remove()
	}
}

// joinTexts joins each text node under n with those that follow it.
func joinTexts(n *dom.Node) {
	for text := range n.Descendants() {
		for text.IsText() && text.NextSibling.IsText() {
			text.JoinNext()
		}
	}
}
