package notation

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// term is a formula or a part of one. The zero value is an empty row.
type term struct {
	kind  kind
	text  string
	parts []term
}

type kind uint8

const (
	row      kind = iota
	symbol        // a number, name or operator, in text
	words         // prose, in text
	fraction      // numerator and denominator
	stack         // the same with no bar, as in a binomial coefficient
	root          // radicand and index
	scripts       // base, subscript and superscript
	table         // rows of cells
	enclosed      // one part, under the TeX command in text
)

// maxDepth bounds recursion. What lies deeper is shown as an ellipsis.
const maxDepth = 100

var tooDeep = term{kind: symbol, text: "…"}

// build makes a term of a kind that has a fixed number of parts, whatever the page gave.
func build(k kind, count int, parts ...term) term {
	if len(parts) > count {
		return term{parts: parts}
	}
	return term{kind: k, parts: append(parts, make([]term, count-len(parts))...)}
}

// accents are the marks that go over a letter, with their TeX and their combining forms.
var accents = [...]struct{ marks, command, combining string }{
	{"^ˆ\u0302", "hat", "\u0302"}, {"~˜\u0303", "tilde", "\u0303"}, {"¯ˉ‾―_\u0304\u0305", "overline", "\u0305"},
	{"→\u20d7", "vec", "\u20d7"}, {"˙\u0307", "dot", "\u0307"}, {"¨\u0308", "ddot", "\u0308"},
}

// overUnder makes limits, or an accent if that is what is over the base.
func overUnder(base, under, over term) term {
	if mark := over.plain(); utf8.RuneCountInString(mark) == 1 && under.isEmpty() {
		for _, accent := range accents {
			if strings.Contains(accent.marks, mark) {
				return term{kind: enclosed, text: accent.command, parts: []term{base}}
			}
		}
	}
	return build(scripts, 3, base, under, over)
}

func (t *term) isEmpty() bool {
	for i := range t.parts {
		if !t.parts[i].isEmpty() {
			return false
		}
	}
	return t.text == ""
}

func (t *term) eachSymbol(visit func(string)) {
	if t.kind == symbol || t.kind == words {
		visit(t.text)
	}
	for i := range t.parts {
		t.parts[i].eachSymbol(visit)
	}
}

// core returns what a row of one part holds.
func (t *term) core() *term {
	for t.kind == row && len(t.parts) == 1 {
		t = &t.parts[0]
	}
	return t
}

// plainLetters turns the italic letters of typeset mathematics into ordinary ones, and drops invisible operators.
func plainLetters(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == 'ℎ', r >= 0x1d400 && r <= 0x1d49b, r >= 0x1d6a8 && r <= 0x1d7ff:
			return firstRune(norm.NFKC.String(string(r)))
		case r == '\u2061' || r == '\u2064' || unicode.IsSpace(r):
			return ' '
		case r == '\u2063':
			return ','
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, text)
}

func (t *term) plain() string {
	switch t.kind {
	case symbol, words:
		return plainLetters(t.text)
	case fraction:
		return t.parts[0].operand() + "/" + t.parts[1].operand()
	case stack:
		return t.parts[0].plain() + "; " + t.parts[1].plain()
	case root:
		if index := strings.TrimSpace(t.parts[1].plain()); index != "" {
			return "root(" + index + ", " + t.parts[0].plain() + ")"
		}
		return "√" + t.parts[0].operand()
	case scripts:
		return t.plainScripts()
	case table:
		return "[" + join(t.parts, "; ", func(line *term) string { return join(line.parts, ", ", (*term).plain) }) + "]"
	case enclosed:
		inner := t.parts[0].plain()
		for _, accent := range accents {
			if accent.command == t.text && utf8.RuneCountInString(inner) == 1 {
				return inner + accent.combining
			}
		}
		return t.text + "(" + inner + ")"
	}
	return t.plainRow()
}

func (t *term) plainScripts() string {
	base := t.parts[0].core()
	text := base.plain()
	if base.kind != symbol && base.kind != enclosed && text != "" {
		text = grouped(text)
	}
	for i, script := range t.parts[1:] {
		if written := strings.TrimSpace(script.plain()); written != "" {
			text += shifted(written, i == 1, false)
		}
	}
	return text
}

// plainRow keeps each part from running into the next: 1 3/4, (1/2)x, x_i y.
func (t *term) plainRow() string {
	var out []byte
	open := false // the text so far ends in something that a letter or digit would extend
	for i := range t.parts {
		part := t.parts[i].core()
		text := part.plain()
		if text == "" {
			continue
		}
		last, first := lastRune(out), firstRune(text)
		if part.kind == fraction && (last == '/' || last == '÷' || i+1 < len(t.parts) && t.parts[i+1].extends()) {
			text, first = "("+text+")", '('
		}
		isName := part.kind == symbol && len(text) > 1 && isASCIILetter(first)
		if isWord(first) && (open || isWord(last) && (isName || part.kind == root)) || unicode.IsDigit(last) && unicode.IsDigit(first) && !t.isDigitAt(i) {
			out = append(out, ' ')
		}
		out = append(out, text...)
		end := lastRune(text)
		open = isName || part.kind != symbol && part.kind != words && (unicode.IsLetter(end) || unicode.IsDigit(end))
	}
	return string(out)
}

// isDigitAt reports whether a part goes on with the number before it, as typesetters split 10² into 1 and 0².
func (t *term) isDigitAt(i int) bool {
	part := t.parts[i].core()
	if part.kind == scripts {
		part = part.parts[0].core()
	}
	return part.kind == symbol && t.parts[i-1].core().kind == symbol
}

// extends reports whether t, put after a fraction, could be taken for more of its denominator.
func (t *term) extends() bool {
	for t.kind != symbol && t.kind != words && len(t.parts) > 0 {
		if t.kind != row && t.kind != scripts {
			return true
		}
		t = &t.parts[0]
	}
	first := firstRune(t.text)
	return t.kind == symbol && (isWord(first) || strings.ContainsRune("(/!", first))
}

// operand returns the term in parentheses, unless it is one number or name.
func (t *term) operand() string {
	if core := t.core(); core.kind == scripts && core.parts[0].core().kind == symbol {
		return core.plain()
	}
	return grouped(strings.TrimSpace(t.plain()))
}

func grouped(text string) string {
	isNumber := strings.Trim(text, "0123456789.") == ""
	if isNumber || isGroup(text) || utf8.RuneCountInString(text) == 1 {
		return text
	}
	return "(" + text + ")"
}

// isGroup reports whether one pair of parentheses holds all of a text.
func isGroup(text string) bool {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth <= 0 {
			return i == len(text)-1 && text[0] == '('
		}
	}
	return false
}

func join(terms []term, separator string, write func(*term) string) string {
	texts := make([]string, len(terms))
	for i := range terms {
		texts[i] = write(&terms[i])
	}
	return strings.Join(texts, separator)
}

func (t *term) tex() string {
	braced := func(i int) string { return "{" + t.parts[i].tex() + "}" }
	switch t.kind {
	case symbol:
		text := escapeTeX(t.text)
		if len(text) > 1 && !strings.ContainsFunc(text, func(r rune) bool { return !isASCIILetter(r) }) {
			return `\mathrm{` + text + "}"
		}
		return text
	case words:
		return `\text{` + escapeTeX(t.text) + "}"
	case fraction:
		return `\frac` + braced(0) + braced(1)
	case stack:
		return "{" + t.parts[0].tex() + ` \atop ` + t.parts[1].tex() + "}"
	case root:
		if !t.parts[1].isEmpty() {
			return `\sqrt[` + t.parts[1].tex() + "]" + braced(0)
		}
		return `\sqrt` + braced(0)
	case scripts:
		text := t.parts[0].tex()
		if t.parts[0].core().kind != symbol {
			text = "{" + text + "}"
		}
		for i, sign := range [...]string{"_", "^"} {
			if !t.parts[i+1].isEmpty() {
				text += sign + braced(i+1)
			}
		}
		return text
	case table:
		lines := join(t.parts, ` \\ `, func(line *term) string { return join(line.parts, " & ", (*term).tex) })
		return `\begin{matrix}` + lines + `\end{matrix}`
	case enclosed:
		return `\` + t.text + braced(0)
	}
	return join(t.parts, "", (*term).tex)
}

func escapeTeX(text string) string {
	var out strings.Builder
	for _, r := range plainLetters(text) {
		switch r {
		case '\\':
			out.WriteString(`\backslash `)
		case '^', '~':
			out.WriteString(`\` + string(r) + "{}")
		case '{', '}', '$', '%', '&', '#', '_':
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
