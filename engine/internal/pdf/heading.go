package pdf

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
)

// headings tells them from other paragraphs: by the file's tags if it has any, and else by its bookmarks and the size of the type.
type headings struct {
	isTagged  bool
	bookmarks map[string]int
	bodySize  float64
	sizes     []float64 // of the headings, from the largest
}

func rounded(size float64) float64 { return math.Round(size*2) / 2 }

func newHeadings(paragraphs []*paragraph, bookmarks map[string]int, isTagged bool) *headings {
	h, amounts := &headings{isTagged: isTagged, bookmarks: bookmarks}, map[float64]float64{}
	for _, p := range paragraphs {
		for i := range p.lines {
			if l := &p.lines[i]; l.pitch == 0 {
				amounts[rounded(l.size)] += (l.right - l.left) / l.size
			}
		}
	}
	for _, size := range slices.Sorted(maps.Keys(amounts)) {
		if amounts[size] > amounts[h.bodySize] || h.bodySize == 0 {
			h.bodySize = size
		}
	}
	larger := map[float64]bool{}
	for _, p := range paragraphs {
		if h.isLarger(p) && couldBeHeading(p) {
			larger[rounded(p.lines[0].size)] = true
		}
	}
	h.sizes = slices.SortedFunc(maps.Keys(larger), func(a, b float64) int { return cmp.Compare(b, a) })
	return h
}

func (h *headings) isLarger(p *paragraph) bool {
	return h.bodySize > 0 && p.lines[0].size > 1.14*h.bodySize
}

func couldBeHeading(p *paragraph) bool {
	const longest = 200
	if len(p.lines) > 3 {
		return false
	}
	text := p.text()
	isInContents := strings.Contains(text, " "+leader+" ")
	return len(text) < longest && countFunc(text, unicode.IsLetter) > 1 && !isInContents && !strings.HasSuffix(text, ",")
}

// levelOf returns 0 for a paragraph that is no heading.
func (h *headings) levelOf(p *paragraph) int {
	first := &p.lines[0]
	if h.isTagged {
		return first.runs[0].heading
	}
	if !h.isLarger(p) && !first.isBold || !couldBeHeading(p) {
		return 0
	}
	text := p.text()
	number, title, _ := strings.Cut(text, " ")
	if level := cmp.Or(h.bookmarks[gist(text)], h.bookmarks[gist(title)]); level > 0 {
		return min(level, 6)
	}
	if h.isLarger(p) {
		return min(slices.Index(h.sizes, rounded(first.size))+1, 6)
	}
	isNumbered := unicode.IsDigit(firstRune(number)) && strings.Trim(number, "0123456789.") == "" && !unicode.IsDigit(lastRune(text))
	if isNumbered && len(p.lines) == 1 && len(h.bookmarks) == 0 {
		return min(len(h.sizes)+1, 6)
	}
	return 0
}
