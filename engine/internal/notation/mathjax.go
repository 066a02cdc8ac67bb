package notation

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

// readMathJax reads what MathJax 3 and 4 draw, in HTML or SVG. Both name their boxes after
// MathML's elements, put some of them in another order, and give characters by number.
func readMathJax(n *dom.Node, depth int) term {
	if depth > maxDepth {
		return tooDeep
	}
	name := mathJaxName(n)
	switch name {
	case "mi", "mn", "mo":
		return term{kind: symbol, text: mathJaxText(n)}
	case "mtext", "ms":
		return term{kind: words, text: mathJaxText(n)}
	}
	parts := appendMathJaxParts(nil, n, depth)
	isSVG := n.Namespace() == dom.SVG
	switch {
	case isSVG && len(parts) > 0 && (name == "msqrt" || name == "mroot"):
		parts = slices.DeleteFunc(parts, func(part term) bool { return part.kind == symbol && part.text == "√" })
	case name == "msubsup" && len(parts) == 3:
		parts[1], parts[2] = parts[2], parts[1]
	case !isSVG && len(parts) > 1 && (name == "mroot" || name == "mover" || name == "munderover"):
		parts = append(parts[1:], parts[0])
	case name == "mfrac" && !hasMathJaxBar(n):
		return build(stack, 2, parts...)
	}
	return combine(name, parts)
}

func hasMathJaxBar(fraction *dom.Node) bool {
	if fraction.Namespace() == dom.SVG {
		return fraction.LastElementChild().IsSVG("rect")
	}
	inner := fraction.FirstElementChild()
	return inner == nil || !inner.HasAttr("atop")
}

// mathJaxName returns the MathML element that a box stands for, or "" if it is only for layout.
func mathJaxName(n *dom.Node) string {
	name, _ := strings.CutPrefix(n.LocalName(), "mjx-")
	isInner := name == "munder" && n.Parent.LocalName() == "mjx-box" && n.Parent.Parent.LocalName() == "mjx-munderover"
	if !n.IsHTML() || isInner || name[0] != 'm' && name != "texatom" {
		return n.Attr("data-mml-node")
	}
	return name
}

func appendMathJaxParts(parts []term, n *dom.Node, depth int) []term {
	for child := n.FirstElementChild(); child != nil && depth <= maxDepth; child = child.NextElementSibling() {
		switch {
		case child.LocalName() == "mjx-surd" || !isShown(child):
		case mathJaxName(child) != "":
			parts = append(parts, readMathJax(child, depth+1))
		default:
			parts = appendMathJaxParts(parts, child, depth+1)
		}
	}
	return parts
}

func mathJaxText(token *dom.Node) string {
	var text []rune
	for n := range token.Descendants() {
		if n.IsText() && n.Parent.Tag() != atom.Style {
			text = append(text, []rune(n.Data())...)
		}
		if !n.IsElement() || n.FirstChild != nil && n.FirstChild.IsText() {
			continue
		}
		first, _, _ := strings.Cut(infra.Trim(n.Attr("class")), " ")
		number, _ := strings.CutPrefix(first, "mjx-c")
		if code, err := strconv.ParseInt(cmp.Or(n.Attr("data-c"), number), 16, 32); err == nil {
			text = append(text, rune(code))
		}
	}
	if isInvisibleOperator(string(text)) {
		return string(text)
	}
	return plainLetters(string(text))
}
