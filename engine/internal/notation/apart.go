package notation

import (
	"bytes"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// maxEdges is how many elements are looked at on each side of a seam.
const maxEdges = 6

// StandsApart reports whether a text node needs a space to keep it from a number before it. On the
// page, a margin or a strike through one of two prices does that, or the box of a line's number.
func StandsApart(text *dom.Node, computed *style.Computed, before []byte) bool {
	first := firstRune(text.Data())
	if !unicode.IsDigit(lastRune(before)) || unicode.IsSpace(first) {
		return false
	}
	afterLineNumber := computed.WhiteSpace == style.Preserve && endsInLineNumber(before)
	if !afterLineNumber && !unicode.IsDigit(first) {
		return false
	}
	n := text
	for range maxEdges {
		if n.PrevSibling != nil || !n.Parent.IsElement() {
			break
		}
		if n = n.Parent; hasEdge(n, "left", "start") {
			return true
		}
	}
	n = n.PrevSibling
	for depth := 0; depth < maxEdges && n.IsElement(); depth, n = depth+1, n.LastChild {
		if hasEdge(n, "right", "end") || afterLineNumber && n.Style() != nil && n.Style().Display != style.Inline {
			return true
		}
	}
	return false
}

func endsInLineNumber(text []byte) bool {
	const longest = 12
	tail := text[max(len(text)-longest, 0):]
	rest := bytes.TrimRight(tail, "0123456789 ")
	return len(rest) == 0 && len(text) <= longest || bytes.HasSuffix(rest, []byte("\n"))
}

func hasEdge(n *dom.Node, side, logicalSide string) bool {
	switch n.Tag() {
	case atom.Del, atom.S, atom.Strike:
		return true
	}
	for _, property := range [...]string{"margin", "padding"} {
		values := strings.Fields(n.OwnValue(property))
		length := ""
		switch {
		case len(values) == 4 && side == "left":
			length = values[3]
		case len(values) > 0:
			length = values[min(1, len(values)-1)]
		}
		inline, _, _ := strings.Cut(n.OwnValue(property+"-inline"), " ")
		for _, value := range [...]string{length, inline, n.OwnValue(property + "-" + side), n.OwnValue(property + "-inline-" + logicalSide)} {
			if direction(value) > 0 || strings.HasPrefix(value, "calc(") {
				return true
			}
		}
	}
	return strings.Contains(n.OwnValue("text-decoration")+n.OwnValue("text-decoration-line"), "line-through")
}

// IsGutter reports whether n holds only the line numbers of some code.
func IsGutter(n *dom.Node) bool {
	switch {
	case !n.IsHTML() || n.FirstChild == nil:
		return false
	case namesGutter(n.Attr("class")):
		return holdsOnlyNumbers(n) && isBesideCode(n)
	}
	// Without a name, it is a number that starts a line of code and that copying would leave out.
	isCandidate := n.FirstChild.IsText() && n.FirstChild == n.LastChild && isDigits(strings.TrimSpace(n.FirstChild.Data())) &&
		n.Style() != nil && n.Style().WhiteSpace == style.Preserve && startsLine(n)
	return isCandidate && (n.Attr("aria-hidden") == "true" || n.OwnValue("user-select") == "none" || n.OwnValue("-webkit-user-select") == "none")
}

func startsLine(n *dom.Node) bool {
	previous := n.PrevSibling
	return previous == nil || previous.Tag() == atom.Br || previous.IsText() && strings.HasSuffix(previous.Data(), "\n")
}

func namesGutter(classes string) bool {
	for class := range infra.Tokens(classes) {
		switch class {
		case "ln", "lnt", "lnr", "lntd", "gl", "blob-num", "hljs-ln-numbers", "hljs-ln-n", "crayon-nums", "ec-line-no":
			return true
		}
		if len(class) < len("gutter") || !strings.Contains(class, "ine") && !strings.Contains(class, "utter") {
			continue
		}
		name := infra.Lower(strings.ReplaceAll(strings.ReplaceAll(class, "-", ""), "_", ""))
		if strings.Contains(name, "linenum") || strings.Contains(name, "lineno") || strings.Contains(name, "linesnum") ||
			strings.HasSuffix(name, "gutter") || strings.HasSuffix(name, "gutters") || strings.HasSuffix(name, "gutterwrapper") {
			return true
		}
	}
	return false
}

// holdsOnlyNumbers is true of 1, or of 7 8 9, and false of data, which does not count upwards.
func holdsOnlyNumbers(n *dom.Node) bool {
	last := -1
	for inner := range n.Descendants() {
		if !inner.IsText() || !isShown(inner.Parent) {
			continue
		}
		for word := range strings.FieldsSeq(inner.Data()) {
			number, _ := infra.ParseInteger(word)
			if !isDigits(strings.TrimRight(word, ".:")) || last >= 0 && number != last+1 {
				return false
			}
			last = number
		}
	}
	return last >= 0
}

// isBesideCode tells a gutter from the numbers of a poem's lines, and from code that is only a number.
func isBesideCode(n *dom.Node) bool {
	next := n.NextSibling
	for next != nil && !next.IsElement() && infra.Trim(next.Data()) == "" && next.NextSibling != nil {
		next = next.NextSibling
	}
	if next == nil {
		return n.Tag() == atom.Span && n.Parent.Tag() != atom.Code && n.Parent.Tag() != atom.Pre && isCode(n.Parent)
	}
	for depth := 0; depth < maxEdges && next.IsElement(); depth, next = depth+1, next.FirstElementChild() {
		if isCode(next) {
			return true
		}
	}
	return isCode(n.Parent)
}

func isCode(n *dom.Node) bool {
	return n.IsElement() && (n.Tag() == atom.Code || n.Style() != nil && n.Style().WhiteSpace == style.Preserve)
}
