package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// line is one line of a column or a cell.
type line struct {
	runs              []run
	left, right, base float64
	size              float64 // of most of it
	pitch             float64 // the width of a character, if the line is all code
	isBold            bool
	hasGap            bool // wider than any space, as between a label and its value
}

// run is text of one look.
type run struct {
	text  string
	shift int // 1 if it is raised, -1 if lowered
	look
}

func (l *line) text() string {
	var text strings.Builder
	for _, r := range l.runs {
		text.WriteString(r.text)
	}
	return text.String()
}

func linesOf(pieces []*piece) (lines []line) {
	for _, row := range rowsOf(pieces) {
		lines = append(lines, lineOf(row))
	}
	return lines
}

func lineOf(row []*piece) line {
	l, main := line{left: row[0].left, right: row[0].right, isBold: true}, row[0]
	var chars []char
	for _, p := range row {
		l.hasGap = l.hasGap || p.left-l.right > 2*p.size
		if l.right = max(l.right, p.right); len(p.chars) > len(main.chars) {
			main = p
		}
		start := len(chars)
		chars = append(chars, p.chars...)
		// Text that is drawn over other text must not run into it.
		if start > 0 && p.left < chars[start-1].left {
			chars[start].afterSpace, chars[start-1].right = true, math.Inf(-1)
		}
	}
	l.base, l.size = main.base, main.size
	chars = withAccents(chars)
	code, pitch := 0, 0.0
	for i := range chars {
		c := &chars[i]
		if l.isBold = l.isBold && (c.isBold || !unicode.IsLetter(firstRune(c.text))); c.isCode {
			code, pitch = code+1, max(pitch, c.right-c.left)
		}
	}
	if 10*code > 9*len(chars) {
		l.pitch = max(pitch, l.size/4)
	}
	if l.pitch == 0 {
		chars = withoutLeaders(chars)
	}
	l.runs = runsOf(inLogicalOrder(l.spaced(chars)))
	return l
}

// spaced returns each character as a run, with spaces between where there are gaps.
func (l *line) spaced(chars []char) []run {
	runs := make([]run, 0, len(chars)*5/4)
	level := char{base: l.base, size: l.size} // the last that was neither raised nor lowered
	for i := range chars {
		c := &chars[i]
		r := run{text: c.text, look: c.look}
		if rise := (level.base - c.base) / level.size; c.size > 0.9*level.size || rise < 0.2 && rise > -0.1 {
			level = *c
		} else {
			r.shift = int(math.Copysign(1, rise))
		}
		if count := l.spacesBefore(chars, i); count > 0 {
			space := run{text: strings.Repeat(" ", count)}
			if last := runs[len(runs)-1]; last.look == r.look {
				space.look = r.look
			}
			runs = append(runs, space)
		}
		runs = append(runs, r)
	}
	return runs
}

func (l *line) spacesBefore(chars []char, i int) int {
	const most = 200
	if i == 0 {
		return 0
	}
	last, c := &chars[i-1], &chars[i]
	gap, least := c.left-last.right, 0.13
	switch {
	case c.afterSpace:
		least = 0.02
	case isUnspaced(lastRune(last.text)) && isUnspaced(firstRune(c.text)):
		least = 0.7
	case c.isCode && last.isCode:
		least = 0.3
	}
	if gap < least*max(c.size, last.size) {
		return 0
	}
	if l.pitch > 0 && !math.IsInf(gap, 0) {
		return int(max(min(math.Round(gap/l.pitch), most), 1))
	}
	return 1
}

func runsOf(singles []run) (runs []run) {
	var text strings.Builder
	for i, r := range singles {
		text.WriteString(r.text)
		if i+1 == len(singles) || singles[i+1].look != r.look || singles[i+1].shift != r.shift {
			r.text = text.String()
			runs = append(runs, r)
			text.Reset()
		}
	}
	return runs
}

// withAccents joins each accent to the letter that it is drawn over, as TeX makes é, and drops letters that are drawn twice.
func withAccents(chars []char) []char {
	kept := chars[:1]
	for _, c := range chars[1:] {
		last := &kept[len(kept)-1]
		overlaps := min(last.right, c.right)-max(last.left, c.left) > 0.5*min(last.right-last.left, c.right-c.left)
		switch {
		case overlaps && c.text == last.text && math.Abs(c.left-last.left) < c.size/12 && math.Abs(c.base-last.base) < c.size/12:
		case overlaps && combining(last.text) != "" && unicode.IsLetter(firstRune(c.text)):
			c.text, c.afterSpace = norm.NFC.String(strings.ReplaceAll(c.text, "ı", "i")+combining(last.text)), last.afterSpace
			*last = c
		case overlaps && combining(c.text) != "" && unicode.IsLetter(firstRune(last.text)):
			last.text = norm.NFC.String(last.text + combining(c.text))
		case last.text == "\u0338": // TeX's slash through the sign that follows
			c.text, c.afterSpace = norm.NFC.String(c.text+last.text), last.afterSpace
			*last = c
		default:
			kept = append(kept, c)
		}
	}
	return kept
}

// leader stands for the row of dots that leads the eye to a number.
const leader = "…"

func withoutLeaders(chars []char) []char {
	const fewest = 6
	kept := chars[:0]
	for i := 0; i < len(chars); i++ {
		c, end := chars[i], i
		for end < len(chars) && chars[end].text == "." {
			end++
		}
		if end-i >= fewest {
			c.text, c.left, c.right, c.look, i = leader, c.left+c.size, c.left, look{}, end-1
		}
		kept = append(kept, c)
	}
	return kept
}

func combining(accent string) string {
	const spacing = "`´ˆ˜¯˘˙¨˚˝ˇ¸˛"
	i := strings.Index(spacing, accent)
	if i < 0 {
		return ""
	}
	return string([]rune("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328")[utf8.RuneCountInString(spacing[:i])])
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

// isUnspaced is true of the scripts that put no space between words.
func isUnspaced(r rune) bool {
	return r >= 0x2e80 && r <= 0x9fff || r >= 0xf900 && r <= 0xfaff || r >= 0xff00 && r <= 0xffef || r >= 0x20000 && r <= 0x3ffff ||
		r >= 0xe00 && r <= 0xeff
}

// direction is -1 for a letter that is read from the right, 1 for another or a digit, and else 0.
func direction(text string) int {
	switch r := firstRune(text); {
	case r >= 0x590 && r <= 0x8ff && !unicode.IsDigit(r):
		return -1
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		return 1
	}
	return 0
}

func isRightToLeft(pieces []*piece) bool {
	sum := 0
	for _, p := range pieces {
		sum += direction(p.chars[0].text)
	}
	return sum < 0
}

// inLogicalOrder turns Arabic and Hebrew, which a page has from the left, into the order in which they are read.
func inLogicalOrder(runs []run) []run {
	sum, isMixed := 0, false
	for _, r := range runs {
		sum, isMixed = sum+direction(r.text), isMixed || direction(r.text) < 0
	}
	if !isMixed {
		return runs
	}
	against := -1
	if sum <= 0 {
		slices.Reverse(runs)
		against = 1
	}
	for start := 0; start < len(runs); start++ {
		if direction(runs[start].text) != against {
			continue
		}
		end := start
		for i := start; i < len(runs) && direction(runs[i].text) != -against; i++ {
			if direction(runs[i].text) == against {
				end = i
			}
		}
		slices.Reverse(runs[start : end+1])
		start = end
	}
	return runs
}
