package layout

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/font"
)

// Where a line may break, beyond Unicode's rules: https://drafts.csswg.org/css-text/#line-breaking.

// glue is the characters that hold on to both of their neighbours, but for the no-break space.
const glue = "\u034f\u0f08\u0f0c\u0f12\u180e\u2007\u200d\u2011\u202f\u2060\ufeff"

// isWideSpace reports whether a character is one of the space separators that hang at the end of a line and never collapse.
func isWideSpace(r rune) bool {
	return r > 0xff && r != '\u2007' && r != '\u202f' && unicode.Is(unicode.Zs, r)
}

func isSpace(r rune) bool { return r == ' ' || r == '\t' || isWideSpace(r) }

// charactersAt returns the characters before and after a place in a paragraph.
func (p *paragraph) charactersAt(at int) (before, after rune) {
	before, _ = utf8.DecodeLastRuneInString(p.text[:at])
	after, _ = utf8.DecodeRuneInString(p.text[at:])
	return before, after
}

// restyleBreaks applies word-break, line-break and break-spaces to the breaks inside a box's text and at its end.
func (p *paragraph) restyleBreaks(breaks []bool, it item) {
	s := it.box.Style
	breaksSpaces := s.WhiteSpaceCollapse == "break-spaces"
	if s.WordBreak != "break-all" && s.WordBreak != "keep-all" && s.LineBreak != "anywhere" && !breaksSpaces {
		return
	}
	isLetter := func(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.M) }
	for _, end := range font.Graphemes(p.text[it.start:it.end]) {
		at := int(it.start) + end
		switch before, after := p.charactersAt(at); {
		case s.LineBreak == "anywhere", breaksSpaces && isSpace(before):
			breaks[at] = true
		case s.WordBreak == "keep-all" && isLetter(before) && isLetter(after):
			breaks[at] = false
		case s.WordBreak == "break-all" && !isSpace(after):
			isHeld := strings.ContainsRune(glue+"\u00a0([{", before) || strings.ContainsRune(glue+"\u00a0!),.:;?]}、。", after)
			breaks[at] = breaks[at] || !isHeld
		}
	}
}

// mayBreakBefore reports whether a line may end between two items. Last is the box of the first, or nil.
func (p *paragraph) mayBreakBefore(it item, last *Box, isOpportunity bool) bool {
	if last == nil || it.kind == forcedBreak {
		return false
	}
	before, after := p.charactersAt(int(it.start))
	switch {
	case it.isSpace():
		isOpportunity = isOpportunity && it.box.Style.WhiteSpaceCollapse == "break-spaces"
	case it.kind == atomic || before == '\ufffc':
		isOpportunity = !strings.ContainsRune(glue, before) && !strings.ContainsRune(glue, after)
	}
	if !isOpportunity {
		return false
	}
	// A break that a space gives is its box's to allow, and any other is for the box that holds both sides.
	if isSpace(before) || last == it.box {
		return last.Style.TextWrapMode == "wrap" || it.kind == atomic && it.box.Parent.Style.TextWrapMode == "wrap"
	}
	return commonInline(last.Parent, it.box.Parent).Style.TextWrapMode == "wrap"
}

// commonInline returns the innermost box around two places in one block's lines.
func commonInline(a, b *Box) *Box {
	depth := func(box *Box) (count int) {
		for ; box.Kind == Inline; box = box.Parent {
			count++
		}
		return count
	}
	for depthA, depthB := depth(a), depth(b); a != b && depthA+depthB > 0; {
		if depthA > depthB {
			a, depthA = a.Parent, depthA-1
		} else {
			b, depthB = b.Parent, depthB-1
		}
	}
	return a
}

func (it *item) isSpace() bool { return it.kind == blank || it.kind == tab || it.isWideSpace }

// hangs reports whether an item is white space that takes no room at the end of a line.
func (it *item) hangs() bool {
	if !it.isSpace() {
		return false
	}
	s := it.box.Style
	return s.WhiteSpaceCollapse != "break-spaces" && (s.WhiteSpaceCollapse != "preserve" || s.TextWrapMode == "wrap")
}

func (it *item) collapses() bool {
	mode := it.box.Style.WhiteSpaceCollapse
	return it.kind == blank && (mode == "collapse" || mode == "preserve-breaks")
}

// tabWidth returns the way from x to the next tab stop, which the block's font measures.
func (p *paragraph) tabWidth(s *cssvalue.Style, x float64) float64 {
	face := p.block.Style.Font
	stop := s.TabSize * face.Width(" ")
	if stop <= 0 {
		return 0
	}
	width := stop*float64(int(x/stop+1e-6)+1) - x
	if width < face.Width("0")/2 {
		width += stop
	}
	return width
}
