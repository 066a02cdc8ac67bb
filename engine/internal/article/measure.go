package article

import (
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/notation"
	"h5i.dev/h5i/engine/internal/style"
	"h5i.dev/h5i/engine/internal/visible"
)

// box is a rendered element and what it holds. Boxes are kept in document
// order, so the descendants of box i are those from i+1 up to end.
type box struct {
	node        *dom.Node
	parent, end int
	block       bool
	hint        hint
	dropped     bool

	own   amount // in the lines that it holds directly
	all   amount // with its descendants
	kept  amount // with those that are not dropped
	score float64

	likeness float64 // of its own text to the page's title
	isLabel  bool    // its text only marks the place of something else
	isTeaser bool    // it is, or is in, one of a list of pointers to other pages

	holdsHeadline bool
	holdsData     bool // code or a data table
}

// amount is text measured in letters.
type amount struct {
	text, linked int
	prose        int // in lines that read as sentences
	attested     int // of that, in lines that the page's metadata quotes
	titles       int // lines that are all one link, and long enough to be another page's title
	cutShort     int // lines of prose that trail off
}

func (a *amount) add(other amount) {
	a.text, a.linked, a.prose = a.text+other.text, a.linked+other.linked, a.prose+other.prose
	a.attested, a.titles, a.cutShort = a.attested+other.attested, a.titles+other.titles, a.cutShort+other.cutShort
}

// clutter is the text that is not prose.
func (a amount) clutter() int { return a.text - a.prose }

// minProse is the fewest letters in a line of prose.
const minProse = 50

// measurer builds the boxes.
type measurer struct {
	boxes   []box
	current int
	blocks  []int // the open boxes that hold lines
	links   int   // how many links are open
	data    int   // how many pre elements and data tables are open
	line    amount
	claims  *claims
	letters []byte // of the line
	ending  string // its last text

	leadsAway bool // the last link is to another page, unlike a heading's own anchor
}

func measure(root *dom.Node, claimed *claims) []box {
	m := measurer{boxes: []box{{node: root, block: true}}, blocks: []int{0}, claims: claimed}
	visible.Part{Root: root}.Walk(&m)
	m.endLine()
	m.boxes[0].end = len(m.boxes)
	for i := len(m.boxes) - 1; i >= 0; i-- {
		b := &m.boxes[i]
		if b.all.add(b.own); i > 0 {
			parent := &m.boxes[b.parent]
			parent.all.add(b.all)
			parent.holdsHeadline = parent.holdsHeadline || b.holdsHeadline
		}
	}
	return m.boxes
}

func (m *measurer) Enter(n *dom.Node, computed *style.Computed) bool {
	b := box{node: n, parent: m.current, block: visible.IsBlock(computed), hint: hintOf(n), holdsHeadline: n.Tag() == atom.H1}
	if b.holdsData = n.Tag() == atom.Pre || n.Tag() == atom.Table && visible.IsDataTable(n); b.holdsData {
		m.endLine()
		m.data++
	} else if m.data > 0 {
		b.hint = neutral // a highlighter's "comment" is not a reader's
	}
	m.current, m.boxes = len(m.boxes), append(m.boxes, b)
	if b.block || b.hint >= doubtful {
		if b.block {
			m.endLine()
		}
		m.blocks = append(m.blocks, m.current)
	}
	if href, isLink := n.Href(); isLink {
		m.links++
		m.leadsAway = !strings.Contains(href, "#")
	}
	if _, isFormula := notation.FormulaOf(n, computed); isFormula {
		m.boxes[m.current].hint, m.boxes[m.current].holdsData = neutral, true
		m.data++
		m.Leave(n, computed)
		return false
	}
	return true
}

func (m *measurer) Leave(n *dom.Node, _ *style.Computed) {
	b := &m.boxes[m.current]
	if b.block {
		m.endLine()
	}
	if m.blocks[len(m.blocks)-1] == m.current {
		m.blocks = m.blocks[:len(m.blocks)-1]
	}
	if b.holdsData {
		m.data--
	}
	if _, isLink := n.Href(); isLink {
		m.links--
	}
	b.end, m.current = len(m.boxes), b.parent
}

func (m *measurer) Text(n *dom.Node, _ *style.Computed) {
	var a amount
	for _, r := range n.Data() {
		switch {
		case r >= 0x2e80 && unicode.IsLetter(r):
			a.text += 2 // an ideograph or a syllable says more than a letter
		case r > ' ' && r != 0xa0:
			a.text++
		}
	}
	if m.links > 0 {
		a.linked = a.text
	}
	if holder := &m.boxes[m.blocks[len(m.blocks)-1]]; holder.block {
		m.line.add(a)
		if m.letters = appendLetters(m.letters, n.Data()); a.text > 0 {
			m.ending = n.Data()
		}
	} else {
		holder.own.add(a)
	}
}

func (m *measurer) endLine() {
	line, holder := m.line, &m.boxes[m.blocks[len(m.blocks)-1]]
	if plain := line.text - line.linked; m.data > 0 {
		line.prose = plain / 2
	} else if plain >= minProse && !isHeading(holder.node) {
		line.prose = min(line.text, 2*plain)
	}
	if line.text > 0 && m.data == 0 {
		m.judgeLine(&line, holder)
	}
	holder.own.add(line)
	m.line, m.letters = amount{}, m.letters[:0]
}

func (m *measurer) judgeLine(line *amount, holder *box) {
	const minTitle = 15
	holder.likeness = max(holder.likeness, m.claims.likenessToTitle(m.letters))
	holder.isLabel = holder.own.text == 0 && isLabel(string(m.letters))
	if line.linked == line.text && (line.text >= minTitle || isHeading(holder.node) && m.leadsAway) {
		line.titles = 1
	}
	if line.prose == 0 {
		return
	}
	if m.claims.isInBody(m.letters) || m.claims.isSummary(m.letters) {
		line.attested = line.prose
	}
	if end := strings.TrimRight(m.ending, " \t\r\n\u00a0])»"); strings.HasSuffix(end, "…") || strings.HasSuffix(end, "...") {
		line.cutShort = 1
	}
}

func isHeading(n *dom.Node) bool {
	switch n.Tag() {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return true
	}
	return false
}
