package notation

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
	"h5i.dev/h5i/engine/internal/visible"
)

// Script is text that is raised or lowered, and would mean something else on the line.
type Script struct {
	Raised   bool
	text     string // with any white space around it
	followed bool   // a letter or digit comes directly after it
}

// These bound the look at one element. What is longer is small print, and no exponent.
const (
	maxScriptNodes = 24
	maxScriptBytes = 96
)

// suffixes are raised by custom, and read the same on the line.
const suffixes = "st nd rd th er re ère ème eme nde me lle TM SM MD MC tm"

// ScriptOf reports whether n is a Script. before is the text that it directly follows.
func ScriptOf(n *dom.Node, computed *style.Computed, before []byte) (Script, bool) {
	previous := lastRune(before)
	abuts := isWord(previous) || strings.ContainsRune(")]/⁄", previous)
	isTagged := n.Tag() == atom.Sup || n.Tag() == atom.Sub
	if !isTagged && (!abuts || !n.IsHTML() || n.Tag() == atom.Rt || !computed.Display.IsInlineLevel()) || computed.Invisible {
		return Script{}, false
	}
	budget := maxScriptNodes
	return scriptOf(n, previous, &budget)
}

func scriptOf(n *dom.Node, previous rune, budget *int) (Script, bool) {
	written, fits := appendShort(nil, n, budget)
	text := strings.TrimSpace(string(written))
	first := firstRune(text)
	if !fits || !strings.ContainsFunc(text, isWord) && strings.Trim(text, "+-−") != "" || text == "" || first == '[' {
		return Script{}, false
	}
	script := Script{Raised: n.Tag() == atom.Sup, text: string(written)}
	if n.Tag() != atom.Sup && n.Tag() != atom.Sub {
		shift := shiftOf(n, unicode.IsDigit(previous) && unicode.IsDigit(first))
		if script.Raised = shift > 0; shift == 0 {
			return Script{}, false
		}
	}
	next := runeAfter(n)
	script.followed = isWord(next)
	isNumber := !strings.ContainsFunc(text, unicode.IsLetter)
	switch {
	case !isNumber && (previous == utf8.RuneError || unicode.IsSpace(previous)):
		return Script{}, false
	case script.Raised:
		return script, !infra.HasToken(suffixes, text)
	}
	isAsInH2O := unicode.IsLetter(previous) && isDigits(text) && !unicode.IsDigit(next)
	return script, !isAsInH2O
}

// Plain returns the script in Unicode's raised or lowered characters, or else behind ^ or _.
func (s Script) Plain() string {
	text := strings.TrimSpace(s.text)
	spelled := shifted(infra.Collapse(text), s.Raised, s.followed)
	if unicode.IsSpace(lastRune(s.text)) {
		return spelled + " "
	}
	return spelled
}

func shifted(text string, raised, followed bool) string {
	const level = "0123456789+-−=()"
	forms, sign := []rune("₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎"), "_"
	if raised {
		forms, sign = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾"), "^"
	}
	switch {
	case strings.Trim(text, level) == "":
		return strings.Map(func(r rune) rune { return forms[utf8.RuneCountInString(level[:strings.IndexRune(level, r)])] }, text)
	case raised && strings.Trim(text, "′″‴'°") == "":
		return text
	case utf8.RuneCountInString(text) == 1 && !followed:
		return sign + text
	}
	return sign + "(" + text + ")"
}

// shortText returns what an element shows, if that is little.
func shortText(n *dom.Node) (text string, fits bool) {
	budget := maxScriptNodes
	written, fits := appendShort(nil, n, &budget)
	return infra.Collapse(string(written)), fits
}

func appendShort(text []byte, n *dom.Node, budget *int) (_ []byte, fits bool) {
	for child := range n.FlatChildren() {
		*budget--
		switch {
		case *budget < 0 || child.IsText() && len(text)+len(child.Data()) > maxScriptBytes || visible.IsField(child):
			return nil, false
		case !visible.Shows(n, child):
		case child.IsText():
			text = append(text, child.Data()...)
		case !isShown(child):
		case child.Tag() == atom.Br:
			return nil, false
		default:
			start := len(text)
			if text, fits = appendShort(text, child, budget); !fits {
				return nil, false
			}
			if inner := string(text[start:]); start > 0 && inner != "" && (child.Tag() == atom.Sup || child.Tag() == atom.Sub) {
				text = append(text[:start], shifted(inner, child.Tag() == atom.Sup, false)...)
			}
		}
	}
	return text, true
}

// runeAfter returns the character that directly follows n in its parent, or 0.
func runeAfter(n *dom.Node) rune {
	next := n.NextSibling
	for depth := 0; depth < 4 && next.IsElement() && next.Tag() != atom.Sup && next.Tag() != atom.Sub; depth++ {
		next = next.FirstChild
	}
	if !next.IsText() {
		return 0
	}
	return firstRune(next.Data())
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
