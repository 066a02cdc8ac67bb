package layout

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/style"
)

// span is an inline box or an atomic inline on the line being set. The first is the block itself.
type span struct {
	box             *Box
	parent, anchor  int     // an anchor is the first span, or one aligned to the top or bottom of the line
	shift           float64 // of its baseline, below its anchor's
	above, below    float64 // the extent of an anchor and all that hangs on it
	ascent, descent float64 // its own
	baseline        float64
	from, to        float64
	counts          bool // towards the line's height
	edges           Edges
}

// strut returns how far a line of text in a style reaches above and below its baseline.
func strut(s *cssvalue.Style) (ascent, descent float64) {
	m, height := s.Font.Metrics(), s.UsedLineHeight()
	ascent = math.Floor(m.Ascent + (height-m.Ascent-m.Descent)/2)
	return ascent, height - ascent
}

// inlineBaseline returns the baseline of an atomic inline, below the top of its margin box.
func (b *Box) inlineBaseline() float64 {
	switch hasText := b.last.first != noBaseline; {
	case b.is(atom.Input) && b.natural != nil && b.natural.Height == colorWellHeight:
		return b.Margin[top] + b.ContentRect().Bottom() - 4
	case b.Kind == Replaced && b.is(atom.Input), !hasText && b.role == button:
		return b.Margin[top] + b.ContentRect().Bottom()
	case !hasText || b.last.last == noBaseline || b.role == textArea || b.Kind == Block && b.scrolls && b.role == ordinary:
		return b.Height + b.Margin.Along(vertical)
	}
	return b.Margin[top] + b.last.baseline(b.Kind == Block)
}

func (m *lineMaker) addSpan(b *Box, parent int) int {
	own, outer := span{box: b, parent: parent, from: unlimited, to: -unlimited, counts: !b.view.isQuirky()}, m.spans[parent]
	if b.Kind == Inline {
		own.ascent, own.descent = strut(b.Style)
		own.counts = own.counts || b.Border.Along(horizontal)+b.Padding.Along(horizontal) > 0
	} else {
		own.ascent, own.counts = b.inlineBaseline(), true
		own.descent = b.Height + b.Margin.Along(vertical) - own.ascent
	}
	around := outer.box.Style
	own.anchor = outer.anchor
	switch align := b.Style.VerticalAlign; align.Keyword {
	case "":
		own.shift = -align.Shift.Resolve(b.Style.UsedLineHeight())
	case "sub":
		own.shift = around.FontSize/5 + 1
	case "super":
		own.shift = -around.FontSize/3 - 1
	case "text-top":
		own.shift = own.ascent - around.Font.Metrics().Ascent
	case "text-bottom":
		own.shift = around.Font.Metrics().Descent - own.descent
	case "middle":
		own.shift = (own.ascent - own.descent - around.Font.Metrics().XHeight) / 2
	case "-webkit-baseline-middle":
		own.shift = (own.ascent - own.descent) / 2
	case "top", "bottom":
		own.anchor, outer.shift = len(m.spans), 0
	}
	own.shift, own.above, own.below = outer.shift+snap(own.shift), -unlimited, -unlimited
	m.spans = append(m.spans, own)
	return len(m.spans) - 1
}

// alignVertically gives each span its baseline, and returns the span of each item and the line's height.
func (m *lineMaker) alignVertically(y float64) (spanOf []int, height float64) {
	root := span{box: m.block, counts: !m.block.view.isQuirky() || m.block.Style.Display == style.ListItem, above: -unlimited, below: -unlimited}
	root.ascent, root.descent = strut(m.block.Style)
	m.spans = append(m.spans[:0], root)
	current, isBare := 0, true
	for _, b := range m.open {
		current = m.addSpan(b, current)
	}
	spanOf = make([]int, len(m.line))
	for i, it := range m.line {
		switch spanOf[i] = current; it.kind {
		case opening:
			current, m.open = m.addSpan(it.box, current), append(m.open, it.box)
			spanOf[i] = current
		case closing:
			current, m.open = m.spans[current].parent, m.open[:len(m.open)-1]
		case atomic:
			spanOf[i], isBare = m.addSpan(it.box, current), false
		case word, tab, blank, forcedBreak:
			if it.kind == word || it.width > 0 || it.kind == forcedBreak && isBare {
				m.spans[current].counts, isBare = true, false
			}
		}
	}
	for _, s := range m.spans {
		if anchor := &m.spans[s.anchor]; s.counts {
			anchor.above, anchor.below = max(anchor.above, s.ascent-s.shift), max(anchor.below, s.descent+s.shift)
		}
	}
	line := &m.spans[0]
	for i := range m.spans {
		s := &m.spans[i]
		if s.above == -unlimited {
			s.above, s.below = 0, 0
		}
		if extra := s.above + s.below - line.above - line.below; s.anchor == i && extra > 0 && s.box.Style.VerticalAlign.Keyword == "top" {
			line.below += extra
		} else if s.anchor == i && extra > 0 {
			line.above += extra
		}
	}
	height = line.above + line.below
	for i := range m.spans {
		switch s := &m.spans[i]; {
		case s.anchor != i:
			s.baseline = m.spans[s.anchor].baseline + s.shift
		case i > 0 && s.box.Style.VerticalAlign.Keyword == "bottom":
			s.baseline = y + height - s.below
		default:
			s.baseline = y + s.above
		}
	}
	return spanOf, height
}

// alignment returns the share of a line's free space that goes on its left.
func (m *lineMaker) alignment(isLast bool) float64 {
	keyword := m.block.Style.TextAlign
	if isLast && m.block.Style.TextAlignLast != "auto" {
		keyword = m.block.Style.TextAlignLast
	}
	return m.block.shareOf(strings.TrimPrefix(keyword, "-webkit-"), horizontal, m.block)
}

// alignHorizontally drops the spaces at the end of the line, and returns where it starts and what justifying adds to a space.
func (m *lineMaker) alignHorizontally() (x, justify float64) {
	free, spaces, isTrailing, hanging := m.end-m.start-m.indent, 0, true, 0.0
	isLast := m.at == len(m.items) || slices.ContainsFunc(m.line, func(it item) bool { return it.kind == forcedBreak })
	for i := len(m.line) - 1; i >= 0; i-- {
		it := &m.line[i]
		if isTrailing = isTrailing && (it.hangs() || it.kind >= forcedBreak); isTrailing && it.collapses() {
			it.width = 0
		}
		if free -= it.width; isTrailing && it.hangs() {
			hanging += it.width
		} else if it.kind == blank && it.width > 0 {
			spaces += int(it.end - it.start)
		}
	}
	// Before a forced break, spaces hang only as far as they overflow.
	if isLast {
		hanging = clamp(-free, 0, hanging)
	}
	free += hanging
	s := m.block.Style
	switch x = m.start; {
	case free > 0 && spaces > 0 && (s.TextAlign == "justify" && !isLast || s.TextAlignLast == "justify" && isLast):
		justify = free / float64(spaces)
	case free > 0:
		x += snap(free * m.alignment(isLast))
	case s.IsRTL():
		x += free
	}
	if !s.IsRTL() {
		x += m.indent
	} else {
		x -= hanging
	}
	return x, justify
}

// reorder is rule L2 of the bidi algorithm. It leaves in order the line's items from left to right.
func (m *lineMaker) reorder() {
	m.order = m.order[:0]
	highest := uint8(0)
	for i, it := range m.line {
		m.order, highest = append(m.order, i), max(highest, it.level)
	}
	for level := highest; level > 0; level-- {
		for start := 0; start < len(m.order); start++ {
			end := start
			for end < len(m.order) && m.line[m.order[end]].level >= level {
				end++
			}
			slices.Reverse(m.order[start:end])
			start = end
		}
	}
}

func textFragment(s *cssvalue.Style, x, width, baseline float64) Fragment {
	metrics := s.Font.Metrics()
	cell := Rect{X: x, Y: baseline - metrics.Ascent, Width: width, Height: metrics.Ascent + metrics.Descent}
	return Fragment{Rect: cell, Baseline: baseline}
}

// setLine gives a place to each item of the line, in the coordinates of the block.
func (m *lineMaker) setLine() {
	x, justify := m.alignHorizontally()
	x -= m.in.left
	y, clear := m.y-m.block.flowTop, "none"
	spanOf, height := m.alignVertically(y)
	m.reorder()
	var texts []*Box
	var run item // the text of the last fragment, which the next item may continue
	below := y
	for _, i := range m.order {
		it, s := m.line[i], &m.spans[spanOf[i]]
		b, from, to := it.box, x, x+it.width
		switch it.kind {
		case atomic:
			b.X, b.Y = x+b.Margin[left], s.baseline-s.ascent+b.Margin[top]
		case outOfFlow:
			m.setStatic(b, x, y, below)
		case opening, closing:
			side := b.edgeSide(it.kind)
			if s.edges[side] = 1; (it.kind == opening) == (it.level%2 == 0) {
				from += b.Margin[side]
			} else {
				to -= b.Margin[side]
			}
			m.spans[s.parent].from, m.spans[s.parent].to = min(m.spans[s.parent].from, x), max(m.spans[s.parent].to, x+it.width)
		case forcedBreak:
			if b.Kind == LineBreak {
				b.Fragments, clear = append(b.Fragments, textFragment(b.Style, x, 0, s.baseline)), physicalSide(b.Style.Clear, m.block)
			} else if run.box != b {
				// The caret needs a place on a line that has only the newline of this text.
				f := textFragment(b.Style, x, 0, s.baseline)
				f.from, f.to = it.start-b.shownAt, it.start-b.shownAt
				b.Fragments = append(b.Fragments, f)
			}
		default:
			if it.kind == blank && it.width == 0 {
				continue
			} else if it.kind == blank {
				it.width += justify * float64(it.end-it.start)
				to = x + it.width
			}
			if run.box != b || run.level != it.level || run.kind == tab || it.kind == tab || run.end != it.start && run.start != it.end {
				run, texts, b.Fragments = it, append(texts, b), append(b.Fragments, textFragment(b.Style, x, 0, s.baseline))
			}
			run.start, run.end = min(run.start, it.start), max(run.end, it.end)
			f := &b.Fragments[len(b.Fragments)-1]
			f.from, f.to = run.start-b.shownAt, run.end-b.shownAt
			if f.Width, f.RTL, f.Justify = to-f.X, it.level%2 == 1, justify; it.kind != tab {
				f.Text = m.text[run.start:run.end]
			}
		}
		if s.from, s.to, x = min(s.from, from), max(s.to, to), x+it.width; it.kind < forcedBreak {
			below = y + height
		}
	}
	m.setInlineBoxes()
	m.truncate(texts, x)
	m.addBaselines(m.spans[0].baseline+m.block.flowTop, m.spans[0].baseline+m.block.flowTop)
	if m.y = max(m.y+height, m.clearance(clear)); m.linesLeft == 0 {
		m.clampedAt = m.y
	}
}

func (m *lineMaker) setInlineBoxes() {
	for i := len(m.spans) - 1; i > 0; i-- {
		s, b := m.spans[i], m.spans[i].box
		if s.from == unlimited {
			continue
		}
		outer := &m.spans[s.parent]
		if outer.from, outer.to = min(outer.from, s.from), max(outer.to, s.to); b.Kind == Inline {
			f := textFragment(b.Style, s.from, max(0, s.to-s.from), s.baseline)
			f.Rect = f.Outset(Edges{top: b.Border[top] + b.Padding[top], bottom: b.Border[bottom] + b.Padding[bottom]})
			f.HasLeft, f.HasRight = s.edges[left] > 0, s.edges[right] > 0
			b.Fragments = append(b.Fragments, f)
		}
	}
}

// truncate applies text-overflow and line-clamp to a line that ends at x. Only what is drawn changes.
func (m *lineMaker) truncate(texts []*Box, x float64) {
	limit := m.end - m.in.left
	if m.block.Style.TextOverflow == "ellipsis" && m.block.clips[horizontal] && x > limit+slack && !m.block.Style.IsRTL() {
		addEllipsis(texts, limit)
	}
	switch {
	case m.linesLeft > 0:
		m.linesLeft--
		if m.linesLeft == 0 && m.at < len(m.items) {
			addEllipsis(texts, limit)
		}
	case m.linesLeft == 0:
		m.linesLeft = -2
	}
}

// addEllipsis ends with one the text of a line, whose fragments are the last of each of these boxes.
func addEllipsis(texts []*Box, limit float64) {
	seen := map[*Box]int{}
	for _, b := range slices.Backward(texts) {
		seen[b]++
		f, face := &b.Fragments[len(b.Fragments)-seen[b]], b.Style.Font
		if room := limit - f.X - face.Width("…"); room >= 0 {
			length, _ := fittingPrefix(face, f.Text, room, false)
			f.Text = f.Text[:length] + "…"
			return
		}
		f.Text = ""
	}
}
