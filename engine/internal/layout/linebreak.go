package layout

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/font"
)

// slack forgives a line what rounding adds to it.
const slack = 1.0 / 64

// lineMaker breaks a paragraph into lines, and sets them in a flow.
type lineMaker struct {
	*flow
	*paragraph
	in column

	at         int  // the next item
	rest       item // what is left of that item, if it is a word that was split
	floatsDone int  // the floats before this item have a place, or are deferred
	deferred   []*Box
	open       []*Box

	line       []item
	start, end float64 // the room for the line
	indent     float64
	spans      []span
	order      []int
}

func (f *flow) addParagraph(p *paragraph, in column, isFirst bool) {
	m := lineMaker{flow: f, paragraph: p, in: in, open: slices.Clone(p.around)}
	for i := range p.items {
		m.prepare(&p.items[i])
	}
	if !p.hasContent {
		m.addEmpty()
		return
	}
	if f.settle(); isFirst {
		m.indent = snap(p.block.Style.TextIndent.Resolve(in.within[horizontal]))
	}
	for m.at < len(p.items) {
		m.fill()
		m.setLine()
		for _, b := range m.deferred {
			f.placeFloat(b, in, f.y)
		}
		m.deferred, m.indent = nil, 0
	}
}

// prepare sizes an item for this layout, and forgets the one before.
func (m *lineMaker) prepare(it *item) {
	switch b, width := it.box, m.in.within[horizontal]; {
	case it.kind == atomic || b.floats:
		if it.kind == atomic || it.kind == outOfFlow {
			b.fitIn(m.in.within)
			it.width = b.Width + b.Margin.Along(horizontal)
		}
	case it.kind == opening:
		b.Margin, b.Padding, b.Fragments, it.width = b.margins(width), b.paddings(width), b.Fragments[:0], b.edgeWidth(opening, width)
	case it.kind == closing:
		it.width = b.edgeWidth(closing, width)
	default:
		b.Fragments = b.Fragments[:0]
	}
}

// addEmpty places the items of a paragraph that makes no line, and so lets margins collapse.
func (m *lineMaker) addEmpty() {
	for _, it := range m.items {
		b, y := it.box, m.offsetIn(m.in.box)
		from, to := m.in.edges()
		switch {
		case it.kind == outOfFlow && b.floats && len(m.waiting) > 0:
			m.waitingFloats = append(m.waitingFloats, waitingFloat{b, m.in})
		case it.kind == outOfFlow && b.floats:
			m.placeFloat(b, m.in, m.next())
		case it.kind == outOfFlow || it.kind == opening:
			from, to, _ = m.room(m.next(), 0, from, to)
			x := from + (to-from)*m.alignment(true) - m.in.left
			if it.kind == opening {
				b.Fragments = append(b.Fragments, Fragment{Rect: Rect{X: x, Y: y}})
			} else {
				m.setStatic(b, x, y, y)
			}
		}
	}
}

// setStatic notes where an absolute box would have been: at x on a line if it is an inline, and otherwise below.
func (m *lineMaker) setStatic(b *Box, x, lineTop, below float64) {
	b.own().static = staticPosition{Rect{X: x, Y: lineTop}, point{m.block.shareOf("start", horizontal, b), 0}}
	if !strings.HasPrefix(b.Style.DisplayText, "inline") {
		b.static.Rect = Rect{X: m.block.contentStart()[horizontal], Y: below, Width: m.in.within[horizontal], Height: 0}
	}
}

func (m *lineMaker) findRoom() (below float64) {
	from, to := m.in.edges()
	m.start, m.end, below = m.room(m.y, m.block.Style.UsedLineHeight(), from, to)
	return below
}

// fill takes as many items as fit on the next line.
func (m *lineMaker) fill() {
	below := m.findRoom()
	used, hanging, lastBreak, hasContent := m.indent, 0.0, 0, false
	m.line = m.line[:0]
	for i := m.at; i < len(m.items); i++ {
		it := m.items[i]
		if i == m.at && m.rest.box != nil {
			it = m.rest
		}
		if it.mayBreak && hasContent {
			lastBreak = len(m.line)
		}
		if it.kind == tab {
			it.width = m.tabWidth(it.box.Style, used+hanging)
		}
		switch {
		case it.kind == forcedBreak:
			for m.line = append(m.line, it); i+1 < len(m.items) && m.items[i+1].kind == closing; i++ {
				m.line = append(m.line, m.items[i+1])
			}
			m.take(len(m.line))
			return
		case it.kind == outOfFlow:
			if it.box.floats && i >= m.floatsDone {
				if m.floatsDone = i + 1; m.deferred == nil && (!hasContent || used+it.width <= m.end-m.start+slack) {
					m.placeFloat(it.box, m.in, m.y)
					below = m.findRoom()
				} else {
					m.deferred = append(m.deferred, it.box)
				}
			}
			it.width = 0
		case it.collapses() && !hasContent:
			it.width = 0
		case it.hangs():
			hanging, hasContent = hanging+it.width, true
		default:
			if it.kind != closing && (it.kind != opening || it.width != 0) {
				used, hanging = used+hanging, 0
			}
			for it.width > 0 && used+it.width > m.end-m.start+slack {
				if lastBreak > 0 {
					m.take(lastBreak)
					return
				}
				if below == unlimited || m.block.Style.TextWrapMode != "wrap" {
					if m.split(it, m.end-m.start-used, hasContent) {
						return
					}
					break
				}
				m.y = below
				below = m.findRoom()
			}
			used, hasContent = used+it.width, hasContent || it.kind < forcedBreak
		}
		m.line = append(m.line, it)
	}
	m.take(len(m.line))
}

// take ends the line after count items.
func (m *lineMaker) take(count int) {
	m.line, m.at, m.rest = m.line[:count], m.at+count, item{}
}

// split ends the line inside a word that is too long for it, if overflow-wrap allows.
func (m *lineMaker) split(it item, room float64, hasContent bool) bool {
	s := it.box.Style
	if it.kind > tab || s.TextWrapMode != "wrap" || s.OverflowWrap == "normal" && s.WordBreak != "break-word" {
		return false
	}
	if it.isSpace() {
		if hasContent {
			m.take(len(m.line))
		}
		return hasContent
	}
	length, width := fittingPrefix(s.Font, m.text[it.start:it.end], room, !hasContent)
	if length == int(it.end-it.start) {
		return false
	}
	head, rest := it, it
	head.end, head.width = it.start+int32(length), width
	rest.start, rest.width = head.end, it.width-width
	m.take(len(m.line))
	m.line, m.rest = append(m.line, head), rest
	return true
}

// fittingPrefix returns the length and width of the most of text that fits some room.
func fittingPrefix(f *font.Font, text string, room float64, atLeastOne bool) (length int, width float64) {
	const window = 4096 // more than a line holds, so that a huge word is not segmented again for each
	for _, end := range font.Graphemes(strings.ToValidUTF8(text[:min(len(text), window)], "")) {
		next := width + f.Width(text[length:end])
		if next > room+slack && (length > 0 || !atLeastOne) {
			break
		}
		length, width = end, next
	}
	return length, width
}
