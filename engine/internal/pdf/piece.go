package pdf

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// piece is characters that were drawn one after another on a line, with no wide gap.
type piece struct {
	chars             []char
	left, right, base float64
	size              float64 // of the largest
	order             int     // in which it was drawn
}

func (p *piece) top() float64    { return p.base - 0.7*p.size }
func (p *piece) bottom() float64 { return p.base + 0.1*p.size }

// arrange returns a page's blocks in reading order. Text that runs in another direction follows the rest.
func arrange(chars []char) (blocks []block) {
	byAngle, counts := map[int][]*piece{}, map[int]int{}
	for _, p := range piecesOf(chars) {
		angle := p.chars[0].angle
		byAngle[angle], counts[angle] = append(byAngle[angle], p), counts[angle]+len(p.chars)
	}
	angles := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(angles, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	for _, angle := range angles {
		blocks = appendRegion(blocks, byAngle[angle], 0)
	}
	return blocks
}

func piecesOf(chars []char) (pieces []*piece) {
	type spot struct {
		text string
		x, y int
	}
	drawn := map[spot]bool{}
	for start, end := 0, 0; start < len(chars); start = end {
		first := &chars[start]
		p := &piece{left: first.left, right: first.right, base: first.base, size: first.size, order: len(pieces)}
		for end = start + 1; end < len(chars) && p.goesOnWith(chars[start:end], &chars[end]); end++ {
			c := &chars[end]
			p.left, p.right = min(p.left, c.left), max(p.right, c.right)
			if c.size > 1.1*p.size {
				p.base, p.size = c.base, c.size
			}
		}
		p.chars = chars[start:end]
		// Bold type and shadows are faked by drawing the same again, a little to the side.
		at, isRepeat := spot{textOf(p.chars), int(p.left * 8 / p.size), int(p.base * 8 / p.size)}, false
		for near := range 9 {
			isRepeat = isRepeat || drawn[spot{at.text, at.x + near%3 - 1, at.y + near/3 - 1}]
		}
		if !isRepeat {
			drawn[at], pieces = true, append(pieces, p)
		}
	}
	return pieces
}

func textOf(chars []char) string {
	var text strings.Builder
	for i := range chars {
		text.WriteString(chars[i].text)
	}
	return text.String()
}

func (p *piece) goesOnWith(sofar []char, next *char) bool {
	last := &sofar[len(sofar)-1]
	size, widest := max(p.size, next.size), 0.8
	if len(sofar) <= 4 && isMarker(textOf(sofar)) {
		widest = 3
	} else if last.isCode && next.isCode {
		widest = 1.4
	}
	isOnLine := math.Abs(next.base-p.base) < 0.55*size && next.size < 2*p.size && 2.5*next.size > p.size
	return next.angle == last.angle && isOnLine && next.left-p.right < widest*size && next.left > last.left-0.6*size
}

const bullets = "•◦▪▫■□●○‣⁃∙◆◇➢➤►▶✓"

// isMarker reports whether some text is all of what starts an item of a list.
func isMarker(text string) bool {
	if utf8.RuneCountInString(text) == 1 {
		return strings.Contains(bullets, text)
	}
	label := strings.TrimPrefix(strings.TrimRight(text, ".)"), "(")
	isLabel := len(label) == 1 && unicode.IsLetter(rune(label[0])) || len(label) <= 2 && strings.Trim(label, "0123456789") == ""
	return label != "" && label != text && isLabel
}

// band is the pieces between two blank stripes across a region.
type band struct {
	pieces      []*piece
	top, bottom float64
	first, last int // the least and greatest order
}

func bandsOf(pieces []*piece) (bands []band) {
	slices.SortStableFunc(pieces, func(a, b *piece) int { return cmp.Compare(a.top(), b.top()) })
	start := 0
	for i, p := range pieces {
		if len(bands) == 0 || p.top() >= bands[len(bands)-1].bottom {
			start, bands = i, append(bands, band{top: p.top(), bottom: p.bottom(), first: p.order, last: p.order})
		}
		b := &bands[len(bands)-1]
		b.pieces, b.bottom = pieces[start:i+1:i+1], max(b.bottom, p.bottom())
		b.first, b.last = min(b.first, p.order), max(b.last, p.order)
	}
	return bands
}

func piecesIn(bands []band) (pieces []*piece) {
	for _, b := range bands {
		pieces = append(pieces, b.pieces...)
	}
	return pieces
}

// rowsOf groups pieces by their line, from the top down and each from the left.
func rowsOf(pieces []*piece) (rows [][]*piece) {
	pieces = slices.Clone(pieces)
	slices.SortStableFunc(pieces, func(a, b *piece) int { return cmp.Compare(a.top(), b.top()) })
	var anchor *piece
	for _, p := range pieces {
		if anchor == nil || !sharesLine(anchor, p) {
			anchor, rows = p, append(rows, nil)
		} else if p.size > 1.1*anchor.size || len(anchor.chars) == 1 && anchor.size > 1.8*p.size { // the latter is a drop cap
			anchor = p
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], p)
	}
	for _, row := range rows {
		slices.SortStableFunc(row, func(a, b *piece) int { return cmp.Compare(a.left, b.left) })
	}
	return rows
}

func sharesLine(a, b *piece) bool {
	return min(a.bottom(), b.bottom())-max(a.top(), b.top()) > 0.3*min(a.size, b.size)
}
