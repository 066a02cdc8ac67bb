package notation

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
	"h5i.dev/h5i/engine/internal/visible"
)

// ofStack reads a fraction that is one box over another, with a border for its bar.
// It asks for borders last, since few boxes get that far.
func ofStack(n *dom.Node, computed *style.Computed) (Formula, bool) {
	if !computed.Display.IsInlineLevel() {
		return Formula{}, false
	}
	over, under := n.FirstElementChild(), n.LastElementChild()
	if over == under || !isLayer(over) || !isLayer(under) {
		return Formula{}, false
	}
	middle := over.NextElementSibling()
	if middle == under {
		middle = nil
	} else if middle.NextElementSibling() != under || !couldBeBar(middle) {
		return Formula{}, false
	}
	text, fits := shortText(n)
	if !fits || infra.Trim(n.ChildText()) != "" {
		return Formula{}, false
	}
	// A card may have a rule between a figure and its label.
	isCard := hasWord(text) && !isAmidText(n)
	isNamed := strings.Contains(n.Attr("class"), "frac")
	if !isNamed && (isCard || !runsDownwards(n, computed) || !hasBar(over, middle, under)) {
		return Formula{}, false
	}
	top, topIsLine := appendSide(nil, over)
	bottom, bottomIsLine := appendSide(nil, under)
	stacked := build(fraction, 2, term{parts: top}, term{parts: bottom})
	return Formula{term: &stacked}, topIsLine && bottomIsLine && len(top) > 0 && len(bottom) > 0
}

func isLayer(n *dom.Node) bool {
	if !isShown(n) {
		return false
	}
	display := n.Style().Display
	return !display.IsInlineLevel() && display != style.TableCell && display != style.Contents
}

// couldBeBar allows an empty box, or a slash that is there for screen readers.
func couldBeBar(n *dom.Node) bool {
	text, fits := shortText(n)
	return fits && (text == "" || text == "/" || text == "⁄")
}

// hasWord reports whether a text has more letters in a row than a product of variables is likely to.
func hasWord(text string) bool {
	runs := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(runs, func(run string) bool { return utf8.RuneCountInString(run) > 2 })
}

func isAmidText(n *dom.Node) bool {
	isText := func(n *dom.Node) bool { return n.IsText() && infra.Trim(n.Data()) != "" }
	return isText(n.PrevSibling) || isText(n.NextSibling)
}

// runsDownwards reports whether a box puts its children one under another.
func runsDownwards(n *dom.Node, computed *style.Computed) bool {
	switch computed.Display {
	case style.InlineFlex:
		flow := n.OwnValue("flex-direction") + " " + n.OwnValue("flex-flow")
		return infra.HasToken(flow, "column")
	case style.InlineGrid:
		return n.OwnValue("grid-template-columns") == "" && !infra.HasToken(n.OwnValue("grid-auto-flow"), "column")
	}
	float := n.FirstElementChild().OwnValue("float")
	return computed.Display != style.Inline && (float == "" || float == "none")
}

// hasBar reports whether there is a line between two boxes and none around them, as ruled rows have.
func hasBar(over, middle, under *dom.Node) bool {
	isDrawnBetween := middle != nil && (middle.Tag() == atom.Hr || hasBorder(middle, "top") || hasBorder(middle, "bottom"))
	if !isDrawnBetween && !hasBorder(over, "bottom") && !hasBorder(under, "top") {
		return false
	}
	return !hasBorder(over, "top") && !hasBorder(under, "bottom")
}

func hasBorder(n *dom.Node, side string) bool {
	border := n.OwnValue("border-"+side) + " " + n.OwnValue("border-"+side+"-style")
	return infra.HasToken(border, "solid") && !slices.ContainsFunc(strings.Fields(border), func(word string) bool {
		return word == "0px" || word == "transparent" || word == "none"
	})
}

// appendSide adds the terms of a numerator or denominator, if that is one line. The caller has bounded its size.
func appendSide(parts []term, n *dom.Node) (_ []term, isLine bool) {
	for child := range n.FlatChildren() {
		switch {
		case !visible.Shows(n, child):
		case child.IsText():
			if text := infra.Collapse(child.Data()); text != "" {
				parts = append(parts, term{kind: symbol, text: text})
			}
		case !isShown(child):
		case isLayer(child) && n.FirstElementChild() != n.LastElementChild():
			return nil, false
		default:
			if parts, isLine = appendSideElement(parts, child); !isLine {
				return nil, false
			}
		}
	}
	return parts, true
}

func appendSideElement(parts []term, n *dom.Node) (_ []term, isLine bool) {
	if inner, found := FormulaOf(n, n.Style()); found && inner.term != nil {
		return append(parts, *inner.term), true
	}
	last := len(parts) - 1
	if last < 0 {
		return appendSide(parts, n)
	}
	script, found := ScriptOf(n, n.Style(), []byte(parts[last].plain()))
	if !found {
		return appendSide(parts, n)
	}
	lowered, raised := term{kind: symbol, text: script.text}, term{}
	if script.Raised {
		lowered, raised = raised, lowered
	}
	// A base such as a+b is a run of text, so the script must not seem to be of it all.
	base := parts[last]
	if base.kind == symbol && grouped(base.text) != base.text {
		return append(parts, build(scripts, 3, term{}, lowered, raised)), true
	}
	parts[last] = build(scripts, 3, base, lowered, raised)
	return parts, true
}
