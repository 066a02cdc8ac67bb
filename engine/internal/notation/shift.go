package notation

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/style"
)

// shiftOf returns 1 for an element that its style raises, -1 for one that it lowers, and else 0.
func shiftOf(n *dom.Node, betweenDigits bool) int {
	switch align := n.OwnValue("vertical-align"); {
	case align == "super", n.OwnValue("font-variant-position") == "super":
		return 1
	case align == "sub", n.OwnValue("font-variant-position") == "sub":
		return -1
	case align == "top" || align == "text-top": // the cents of a price, if they are smaller
		if betweenDigits && isResized(n) {
			return 1
		}
	case direction(align) != 0:
		return direction(align)
	}
	if shift := cmp.Or(shiftByFont(n), shiftByTransform(n, betweenDigits)); shift != 0 {
		return shift
	}
	if n.OwnValue("position") != "relative" {
		return 0
	}
	if down := direction(n.OwnValue("top")); down != 0 {
		return -down
	}
	return direction(n.OwnValue("bottom"))
}

func isResized(n *dom.Node) bool { return n.OwnValue("font-size") != "" || n.Tag() == atom.Small }

// shiftByFont knows the OpenType features that have raised or lowered glyphs.
func shiftByFont(n *dom.Node) int {
	for setting := range strings.SplitSeq(n.OwnValue("font-feature-settings"), ",") {
		words := strings.FieldsFunc(setting, func(r rune) bool { return r == '"' || r == '\'' || unicode.IsSpace(r) })
		if len(words) == 0 || len(words) > 1 && (words[1] == "0" || words[1] == "off") {
			continue
		}
		switch words[0] {
		case "sups", "numr":
			return 1
		case "subs", "sinf", "dnom":
			return -1
		}
	}
	return 0
}

func shiftByTransform(n *dom.Node, betweenDigits bool) int {
	if computed := n.Style(); computed == nil || computed.Display == style.Inline {
		return 0 // a transform does not apply to it
	}
	transform := n.OwnValue("transform")
	down := translationDown(transform)
	if lengths := strings.Fields(n.OwnValue("translate")); len(lengths) > 1 {
		down = lengths[1]
	}
	if direction(down) == 0 {
		return 0
	}
	// Animations move letters and digits too, but at full size and each in a box of its own.
	endsNumber := betweenDigits && n.PrevSibling.IsText()
	if !endsNumber && !isResized(n) && !strings.Contains(transform, "scale") {
		return 0
	}
	return -direction(down)
}

// translationDown returns the length by which a list of transforms first moves a box down, or "".
func translationDown(transform string) string {
	for function := range strings.SplitSeq(transform, ")") {
		name, list, _ := strings.Cut(function, "(")
		arguments := strings.Split(list, ",")
		switch name = strings.TrimSpace(name); {
		case name == "translatey":
			return strings.TrimSpace(list)
		case (name == "translate" || name == "translate3d") && len(arguments) > 1:
			return strings.TrimSpace(arguments[1])
		case name == "matrix" && len(arguments) == 6:
			return strings.TrimSpace(arguments[5])
		}
	}
	return ""
}

// direction returns the sign of a length, or 0 for one that is only a nudge.
func direction(length string) int {
	const least = 3
	switch size := pixels(length); {
	case size >= least:
		return 1
	case size <= -least:
		return -1
	}
	return 0
}

// pixels estimates a length, in text of the usual size.
func pixels(length string) float64 {
	number := strings.TrimRight(length, "abcdefghijklmnopqrstuvwxyz%")
	size, _ := strconv.ParseFloat(number, 64)
	switch length[len(number):] {
	case "em", "rem", "lh":
		return size * 16
	case "ex", "ch":
		return size * 8
	case "%":
		return size * 0.16
	}
	return size
}
