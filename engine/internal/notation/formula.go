package notation

import (
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// Formula is mathematics, however the page sets it.
type Formula struct {
	Display bool   // it has a line of its own
	term    *term  // nil if the page has only TeX
	source  string // the author's TeX, if known
	next    rune   // the character directly after it, or 0
}

// FormulaOf reports whether n is all of one formula. A typesetter leaves several copies
// of each, for the eye and for screen readers, and n is then what holds them all.
func FormulaOf(n *dom.Node, computed *style.Computed) (Formula, bool) {
	if computed.Invisible {
		return Formula{}, false
	}
	formula, found := recognize(n)
	if !found {
		formula, found = ofStack(n, computed)
	}
	// What is asked in a formula must stay within reach.
	if !found || n.Find(isControl) != nil {
		return Formula{}, false
	}
	formula.next = runeAfter(n)
	return formula, true
}

func recognize(n *dom.Node) (Formula, bool) {
	class := n.Attr("class")
	switch {
	case isMath(n):
		return ofMathML(n), true
	case n.Tag() == atom.Script:
		return Formula{source: n.ChildText(), Display: strings.Contains(n.Attr("type"), "display")}, !hasTypesetCopy(n)
	case n.LocalName() == "mjx-container":
		return ofCopies(n, n.Attr("display") == "true", readMathJax)
	case n.Tag() == atom.Img:
		return ofImage(n)
	case class == "":
		return Formula{}, false
	case infra.HasToken(class, "katex"):
		return ofCopies(n, infra.HasToken(n.Parent.Attr("class"), "katex-display"), readKaTeX)
	case infra.HasToken(class, "mwe-math-element") || isMathJax2(n):
		return ofCopies(n, strings.Contains(class+n.Parent.Attr("class"), "isplay"), nil)
	case infra.HasToken(class, "MathJax_Preview"):
		next := n.NextElementSibling()
		return Formula{}, next != nil && next.Tag() == atom.Script // which is read in its place
	}
	return Formula{}, false
}

func isMath(n *dom.Node) bool {
	return n.IsElement() && n.LocalName() == "math" && n.Namespace() == dom.MathML
}

func isMathJax2(n *dom.Node) bool {
	id := n.Attr("id")
	return strings.HasPrefix(id, "MathJax-Element-") && strings.HasSuffix(id, "-Frame")
}

// hasTypesetCopy reports whether MathJax 2 has drawn a script's formula, along with the MathML that is read instead.
func hasTypesetCopy(script *dom.Node) bool {
	frame := script.Root().ElementByID(script.Attr("id") + "-Frame")
	return frame != nil && frame.Find(isMath) != nil
}

// ofCopies prefers the copy in MathML to the drawn one.
func ofCopies(n *dom.Node, display bool, readDrawn func(*dom.Node, int) term) (Formula, bool) {
	if math := n.Find(isMath); math != nil {
		formula := ofMathML(math)
		formula.Display = formula.Display || display
		return formula, true
	}
	if readDrawn != nil {
		drawn := readDrawn(n, 0)
		drawn.spellOperators()
		return Formula{Display: display, term: &drawn}, true
	}
	script := n.Root().ElementByID(strings.TrimSuffix(n.Attr("id"), "-Frame"))
	return Formula{}, script.Tag() == atom.Script
}

func ofMathML(math *dom.Node) Formula {
	read := readMathML(math, 0)
	formula := Formula{Display: infra.EqualFold(math.Attr("display"), "block"), term: &read}
	source := math.Attr("alttext")
	if annotation := math.Find(isTeXAnnotation); annotation != nil {
		source = annotation.TextContent()
	}
	// The source may lack an operator that had to be spelled.
	if spelled := read.spellOperators(); !spelled && agrees(source, &read) {
		formula.source = source
	}
	return formula
}

func isTeXAnnotation(n *dom.Node) bool {
	return n.IsElement() && n.LocalName() == "annotation" && strings.HasSuffix(infra.Lower(n.Attr("encoding")), "tex")
}

// agrees reports whether TeX has the digits that are shown and no other, and no letters
// that are not shown. Nobody sees the source, so it must not get to say something else.
func agrees(source string, shown *term) bool {
	balance := map[rune]int{}
	shown.eachSymbol(func(text string) {
		for _, r := range plainLetters(text) {
			balance[r]++
		}
	})
	commands := 0
	for rest := source; rest != ""; {
		r := firstRune(rest)
		rest = rest[min(len(string(r)), len(rest)):]
		if r == '\\' {
			after := strings.TrimLeftFunc(rest, isASCIILetter)
			name := rest[:len(rest)-len(after)]
			if rest, commands = after, commands+1; name == "begin" || name == "end" {
				name, rest, _ = strings.Cut(rest, "}")
			}
			if len(name) > maxCommand {
				return false
			}
		} else if balance[r]--; isWord(r) && balance[r] < 0 {
			return false
		}
	}
	symbols := 0
	shown.eachSymbol(func(string) { symbols++ })
	for digit := '0'; digit <= '9'; digit++ {
		if balance[digit] != 0 {
			return false
		}
	}
	return infra.Trim(source) != "" && commands <= 3*symbols+3
}

// maxCommand is the length of the longest names in TeX, such as \longleftrightarrow.
const maxCommand = 20

func isASCIILetter(r rune) bool { return r < 0x80 && unicode.IsLetter(r) }

// ofImage reads a picture of a formula, which has its TeX for alternative text.
func ofImage(image *dom.Node) (Formula, bool) {
	for _, n := range [...]*dom.Node{image, image.Parent} {
		for class := range infra.Tokens(n.Attr("class")) {
			switch class {
			case "latex", "tex", "math", "formulaInl", "formulaDsp", "equation_image", "ql-img-inline-formula", "ql-img-displayed-equation":
				source := infra.Trim(image.Attr("alt"))
				return Formula{source: strings.Trim(source, "$")}, source != ""
			}
		}
	}
	return Formula{}, false
}

// TeX returns the formula on one line, without delimiters.
func (f Formula) TeX() string {
	if f.source == "" && f.term != nil {
		return infra.Collapse(f.term.tex())
	}
	var lines []string
	for line := range strings.Lines(f.source) {
		lines = append(lines, withoutComment(line))
	}
	source := infra.Collapse(strings.Join(lines, " "))
	for _, wrapper := range [...]string{`{\displaystyle `, `{\textstyle `} {
		if inner, found := strings.CutPrefix(source, wrapper); found && strings.HasSuffix(inner, "}") {
			return infra.Trim(inner[:len(inner)-1])
		}
	}
	return source
}

func withoutComment(line string) string {
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '\\':
			i++
		case '%':
			return line[:i]
		}
	}
	return line
}

// PlainAfter returns the formula as it would be typed, such as (a+b)/2 or 10², to follow some text.
func (f Formula) PlainAfter(before []byte) string {
	if f.term == nil {
		if source := f.TeX(); source != "" {
			return "$" + source + "$"
		}
		return ""
	}
	text := infra.Collapse(f.term.plain())
	if isWord(lastRune(text)) && (unicode.IsDigit(f.next) || isWord(f.next) && f.term.core().kind == fraction) {
		text += " " // or what follows would extend it
	}
	if unicode.IsDigit(lastRune(before)) && unicode.IsDigit(firstRune(text)) {
		return " " + text // as in 1 3/4
	}
	return text
}
