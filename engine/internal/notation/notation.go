// Package notation reads what a page says by position: formulas, raised and lowered
// text, and numbers that only a margin keeps apart. Taken in order as mere
// characters, ¾ would be 34 and 10² would be 102.
package notation

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/style"
	"h5i.dev/h5i/engine/internal/visible"
)

// Spell returns the plain text that stands for a whole element, if its characters
// alone would mislead. before is the text that it directly follows on its line.
func Spell(n *dom.Node, computed *style.Computed, before []byte) (text string, spelled bool) {
	if formula, found := FormulaOf(n, computed); found {
		return formula.PlainAfter(before), true
	}
	if script, found := ScriptOf(n, computed, before); found {
		return script.Plain(), true
	}
	if n.Tag() == atom.Rt {
		if reading, fits := shortText(n); fits && reading != "" {
			return "(" + reading + ")", true
		}
	}
	return "", IsGutter(n)
}

// HoldsControl reports whether n is or holds something to act on.
func HoldsControl(n *dom.Node) bool { return isControl(n) || n.Find(isControl) != nil }

func isControl(n *dom.Node) bool {
	if !n.IsHTML() {
		return false
	}
	_, isLink := n.Href()
	return isLink || visible.IsField(n) || n.Tag() == atom.Button || n.Has(dom.Clickable)
}

func isShown(n *dom.Node) bool {
	computed := n.Style()
	return computed != nil && computed.Display != style.None && !computed.Invisible
}

func lastRune[T string | []byte](text T) rune {
	r, _ := utf8.DecodeLastRuneInString(string(text[max(len(text)-utf8.UTFMax, 0):]))
	return r
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }
