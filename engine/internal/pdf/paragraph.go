package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// paragraph is lines that belong together.
type paragraph struct {
	lines []line
	right float64 // of its column
}

func (p *paragraph) text() string {
	texts := make([]string, len(p.lines))
	for i := range p.lines {
		texts[i] = p.lines[i].text()
	}
	return strings.Join(texts, " ")
}

func paragraphsOf(lines []line) (paragraphs []paragraph) {
	right, leading := math.Inf(-1), usualLeading(lines)
	for i := range lines {
		right = max(right, lines[i].right)
	}
	start := 0
	for i := 1; i <= len(lines); i++ {
		if i == len(lines) || startsParagraph(lines[start:i], &lines[i], leading, right) {
			paragraphs, start = append(paragraphs, paragraph{lines[start:i], right}), i
		}
	}
	return paragraphs
}

// usualLeading returns the distance from line to line within a paragraph, in units of their size.
func usualLeading(lines []line) float64 {
	var distances []float64
	for i := 1; i < len(lines); i++ {
		distances = append(distances, (lines[i].base-lines[i-1].base)/lines[i].size)
	}
	if len(distances) < 4 {
		return 1.3
	}
	slices.Sort(distances)
	return min(max(distances[len(distances)/3], 1.15), 2.2)
}

func startsParagraph(sofar []line, next *line, leading, right float64) bool {
	last := &sofar[len(sofar)-1]
	distance := (next.base - last.base) / next.size
	isCode := sofar[0].pitch > 0
	switch isFull := fills(last, next, right); {
	case last.runs[0].heading != next.runs[0].heading:
		return true
	case isCode && next.pitch > 0:
		return distance > 2.6*leading
	case distance > 1.2*leading || isCode && !isFull:
		return true
	case next.pitch > 0 || isCode:
		return !isFull || math.Abs(next.left-last.left) > 2*next.size
	case math.Abs(last.size-next.size) > 0.08*next.size || startsItem(next):
		return true
	case sofar[0].isBold != next.isBold && !isFull:
		return true
	default:
		isIndented := next.left-last.left > 0.7*next.size && next.left-last.left < 4*next.size && len(sofar) > 1
		return isIndented && (!isFull || strings.ContainsRune(".!?。", lastRune(last.text())))
	}
}

func startsItem(l *line) bool {
	first, _, isFollowed := strings.Cut(l.text(), " ")
	return isFollowed && isMarker(first) && !unicode.IsLetter(firstRune(first))
}

// fills reports whether a line was broken for want of room for the next one's first word.
func fills(l, next *line, right float64) bool {
	text := []rune(next.text())
	word := slices.IndexFunc(text, func(r rune) bool { return r == ' ' || isUnspaced(r) })
	if word < 0 {
		word = len(text)
	}
	needed := (next.right-next.left)*float64(word)/float64(len(text)) + 2*l.size
	isLong := l.right-l.left > 10*l.size && !next.hasGap && !strings.Contains(l.text(), " "+leader+" ")
	isFlushWithNext := isLong && math.Abs(l.right-next.right) < l.size/20 && l.right-l.left > 20*l.size
	return isLong && l.right+needed > right || isFlushWithNext
}

// vocabulary has the words of a document, in lower case, other than at the ends of lines.
type vocabulary map[string]bool

func isInWord(r rune) bool { return r == '-' || unicode.IsLetter(r) }

func (v vocabulary) learn(l *line, afterHyphen bool) {
	for word := range strings.FieldsFuncSeq(l.text(), func(r rune) bool { return !isInWord(r) }) {
		if !afterHyphen && !strings.HasSuffix(word, "-") {
			v[strings.ToLower(word)] = true
		}
		afterHyphen = false
	}
}

// isHyphenated reports whether the hyphen that ends a line is only there because a word was broken.
func (v vocabulary) isHyphenated(before, after string) bool {
	isApart := func(r rune) bool { return !isInWord(r) }
	words := strings.FieldsFunc(strings.ToLower(before), isApart)
	head := strings.TrimSuffix(words[len(words)-1], "-")
	tail := after
	if end := strings.IndexFunc(after, isApart); end >= 0 {
		tail = after[:end]
	}
	switch lower := strings.ToLower(tail); {
	case head == "" || tail == "" || v[head+"-"+lower]:
		return false
	case v[head+lower]:
		return true
	default:
		areWords := len(head) > 3 && len(tail) > 3 && v[head] && v[lower]
		return unicode.IsLower(firstRune(tail)) && !areWords
	}
}
