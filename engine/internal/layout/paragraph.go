package layout

import (
	"slices"
	"strings"
	"unicode/utf8"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/font"
	"h5i.dev/h5i/engine/internal/headroom"
)

// part is a piece of a block container's content: a block, or the paragraph between two.
type part struct {
	block     *Box
	paragraph *paragraph
}

// paragraph is inline content, cut wherever a line may break or the direction changes.
type paragraph struct {
	block      *Box
	text       string // with white space collapsed
	items      []item
	around     []*Box // the inline boxes that began before a block, and so before this
	hasContent bool   // it makes lines
	hasLevels  bool
}

type itemKind uint8

const (
	word itemKind = iota
	blank
	tab
	atomic
	forcedBreak
	opening
	closing
	outOfFlow
)

type item struct {
	box        *Box
	width      float64
	start, end int32
	kind       itemKind
	level      uint8
	mayBreak   bool // before it

	isWideSpace bool // a word that is one such character
}

// collector gathers the parts of a block container.
type collector struct {
	block      *Box
	open       []*Box
	current    *paragraph
	text       []byte
	afterSpace bool
}

func (b *Box) contentParts() []part {
	if int(b.collected) < len(b.Children) {
		c := collector{block: b}
		c.addChildren(b.Children[b.collected:])
		c.endParagraph()
		b.collected = int32(len(b.Children))
	}
	return b.parts
}

func (c *collector) add(kind itemKind, b *Box, text string) {
	if c.current == nil {
		c.current, c.text, c.afterSpace = &paragraph{block: c.block, around: slices.Clone(c.open)}, c.text[:0], true
	}
	start := len(c.text)
	if kind == word {
		c.addText(text, b.Style.WhiteSpaceCollapse)
	} else if c.text = append(c.text, text...); kind == atomic || kind == forcedBreak {
		c.afterSpace = kind == forcedBreak
	}
	c.current.items = append(c.current.items, item{box: b, kind: kind, start: int32(start), end: int32(len(c.text))})
	if kind <= forcedBreak && len(c.text) > start || (kind == opening || kind == closing) && b.edgeWidth(kind, 0) != 0 {
		c.current.hasContent = true
	}
}

func (c *collector) addText(text, mode string) {
	collapses := mode == "collapse" || mode == "preserve-breaks"
	for i := range len(text) {
		switch char := text[i]; {
		case char == '\n' && mode != "collapse":
			c.text, c.afterSpace = append(c.text, char), true
		case !collapses && char == '\r':
		case !collapses || char != ' ' && char != '\n' && char != '\t' && char != '\r':
			c.text, c.afterSpace = append(c.text, char), false
		case !c.afterSpace:
			c.text, c.afterSpace = append(c.text, ' '), true
		}
	}
}

func (c *collector) addChildren(children []*Box) {
	for _, b := range children {
		switch {
		case b.role == outsideMarker || b.role == legend:
		case b.Kind == Text:
			b.Fragments = b.Fragments[:0] // it may collapse to nothing, and so be in no line
			c.add(word, b, b.text)
		case b.Kind == LineBreak:
			c.add(forcedBreak, b, "\n")
		case !b.isInFlow():
			c.add(outOfFlow, b, "")
		case b.Kind == Inline:
			enter, leave := bidiControls(b.Style)
			c.add(opening, b, enter)
			c.open = append(c.open, b)
			c.addChildren(b.Children)
			c.add(closing, b, leave)
			c.open = c.open[:len(c.open)-1]
		case b.isInlineLevel():
			c.add(atomic, b, "\ufffc")
		default:
			c.endParagraph()
			c.block.parts = append(c.block.parts, part{block: b})
		}
	}
}

func bidiControls(s *cssvalue.Style) (enter, leave string) {
	i := 0
	if s.IsRTL() {
		i = 1
	}
	switch s.UnicodeBidi {
	case "normal":
		return "", ""
	case "embed":
		return [...]string{"\u202a", "\u202b"}[i], "\u202c"
	case "bidi-override", "isolate-override":
		return [...]string{"\u202d", "\u202e"}[i], "\u202c"
	}
	return [...]string{"\u2066", "\u2067"}[i], "\u2069"
}

func (c *collector) endParagraph() {
	if p := c.current; p != nil {
		p.text, c.current = string(c.text), nil
		for _, it := range p.items {
			if it.kind == word {
				it.box.shown, it.box.shownAt = p.text[it.start:it.end], it.start
			}
		}
		p.segment()
		c.block.parts = append(c.block.parts, part{paragraph: p})
	}
}

func kindOfByte(char byte) itemKind {
	switch char {
	case ' ':
		return blank
	case '\t':
		return tab
	case '\n':
		return forcedBreak
	}
	return word
}

// segment cuts the text of each box into words and spaces, measures them, and marks where lines may break.
func (p *paragraph) segment() {
	const bytesPerLetter = 16 // of the items and the lines, for words of usual length
	headroom.Check()
	headroom.Need(bytesPerLetter * len(p.text))
	whole, breaks, levels := p.items, font.Breaks(p.text), font.Levels(p.text, p.block.Style.IsRTL())
	p.items, p.hasLevels = make([]item, 0, len(whole)+2*strings.Count(p.text, " ")), levels != nil
	var last *Box // of the text before
	add := func(it item) {
		if levels != nil {
			it.level = levels[it.start]
		}
		mayBreak := p.mayBreakBefore(it, last, breaks[it.start])
		at := len(p.items)
		for p.items, last = append(p.items, it), it.box; at > 0 && p.items[at-1].kind == opening; at-- {
			p.items[at-1].level = it.level
		}
		p.items[at].mayBreak = mayBreak
	}
	for _, it := range whole {
		s := it.box.Style
		switch it.kind {
		case word:
			p.restyleBreaks(breaks, it)
			for start := it.start; start < it.end; {
				wide := p.wideSpaceAt(start)
				kind, end := kindOfByte(p.text[start]), start+max(1, wide)
				for wide == 0 && kind <= blank && end < it.end && kindOfByte(p.text[end]) == kind && !breaks[end] &&
					(levels == nil || levels[end] == levels[start]) && p.wideSpaceAt(end) == 0 {
					end++
				}
				piece := item{box: it.box, kind: kind, start: start, end: end, isWideSpace: wide > 0}
				if kind <= blank {
					piece.width = measureKerned(s.Font, p.text[start:it.end], int(end-start))
				}
				add(piece)
				start = end
			}
		case atomic, forcedBreak:
			add(it)
		default:
			if n := len(p.items); n > 0 {
				it.level = p.items[n-1].level
			}
			p.items = append(p.items, it)
		}
	}
}

// wideSpaceAt returns the length of the wide space at a place, or 0.
func (p *paragraph) wideSpaceAt(at int32) int32 {
	if p.text[at] < utf8.RuneSelf {
		return 0
	}
	if r, length := utf8.DecodeRuneInString(p.text[at:]); isWideSpace(r) {
		return int32(length)
	}
	return 0
}

// measureKerned returns the width of text[:n], with its kerning against what follows.
func measureKerned(f *font.Font, text string, n int) float64 {
	if n < len(text) && text[n] >= ' ' && text[n] <= '~' {
		return f.Width(text[:n+1]) - f.Width(text[n:n+1])
	}
	return f.Width(text[:n])
}

// edgeSide returns the side of an inline box at which it opens or closes.
func (b *Box) edgeSide(kind itemKind) int {
	if (kind == opening) == b.Style.IsRTL() {
		return right
	}
	return left
}

func (b *Box) edgeWidth(kind itemKind, base float64) float64 {
	side := b.edgeSide(kind)
	return snap(b.Style.Margin[side].Resolve(base)) + b.Border[side] + snap(b.Style.Padding[side].Resolve(base))
}

// widths returns the widest stretch that cannot break, and the widest line. Floats has the widths of those beside it.
func (p *paragraph) widths(base float64, floats *[2]float64, isFirst bool) (w widths) {
	var chunk, line, pending float64
	if isFirst && p.hasContent {
		chunk, line = p.block.Style.TextIndent.Resolve(0), p.block.Style.TextIndent.Resolve(0)
	}
	chunkPending := 0.0
	endLine := func() { w = w.atLeast(widths{chunk, line + floats[0] + floats[1]}) }
	for _, it := range p.items {
		if it.mayBreak {
			w.min, chunk, chunkPending = max(w.min, chunk), 0, 0
		}
		if it.kind == tab {
			it.width = p.tabWidth(it.box.Style, line)
		}
		own, s := widths{it.width, it.width}, it.box.Style
		switch {
		case it.kind == forcedBreak:
			endLine()
			chunk, line, pending, chunkPending = 0, 0, 0, 0
			continue
		case it.kind == outOfFlow:
			if it.box.floats {
				own = it.box.contribution(base, indefinite)
				endLine()
				for i, side := range [...]string{"left", "right"} {
					if clear := physicalSide(s.Clear, p.block); clear == side || clear == "both" {
						floats[i] = 0
					}
					if physicalSide(s.Float, p.block) == side {
						floats[i] += own.max
					}
				}
				w.min = max(w.min, own.min)
			}
			continue
		case it.hangs():
			if chunkPending += it.width; it.collapses() || it.isWideSpace && s.WhiteSpaceCollapse != "preserve" {
				pending += it.width
			} else {
				line += it.width
			}
			continue
		case it.kind == opening || it.kind == closing:
			chunk, line = chunk+it.box.edgeWidth(it.kind, 0), line+it.box.edgeWidth(it.kind, 0)
			continue
		case it.kind == atomic:
			own = it.box.contribution(base, indefinite)
		case s.TextWrapMode == "wrap" && (s.OverflowWrap == "anywhere" || s.WordBreak == "break-word"):
			w.min, own.min, chunkPending = max(w.min, min(own.min, s.FontSize)), 0, 0
		}
		chunk, line, pending, chunkPending = chunk+chunkPending+own.min, line+pending+own.max, 0, 0
	}
	endLine()
	return widths{snapUp(w.min), snapUp(w.max)}
}
