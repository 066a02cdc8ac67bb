package secret

import (
	"html"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// matcher finds a value in text, whichever way each of its characters is
// spelled. Encoders disagree on what to escape, so a list of whole encodings
// would miss most of them.
type matcher struct {
	value   string
	needles func() *[256][]*needle // by the bytes that they can start with
}

func newMatcher(value string) *matcher {
	return &matcher{value: value, needles: sync.OnceValue(func() *[256][]*needle {
		var needles [256][]*needle
		known := map[rune][]string{}
		for _, text := range transcriptions(value) {
			n := newNeedle(text, known)
			n.spansMarkup = utf8.RuneCountInString(value) >= shortPassword
			for b, isFirst := range n.first {
				if isFirst {
					needles[b] = append(needles[b], n)
				}
			}
		}
		return &needles
	})}
}

// find yields the start and end of each occurrence. They may overlap.
func (m *matcher) find(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		var walk walker
		needles := m.needles()
		for at := range len(text) {
			for _, n := range needles[text[at]] {
				if at+len(n.letters) > len(text) || at+1 < len(text) && !n.second[text[at+1]] && text[at] != '&' {
					continue
				}
				if end := walk.longest(n, text, at); end > at && !yield(at, end) {
					return
				}
			}
		}
	}
}

func (m *matcher) foundIn(text string) bool {
	for range m.find(text) {
		return true
	}
	return false
}

// needle is one text to find. Its tables of the bytes that can come first and
// second rule out nearly every position at once.
type needle struct {
	letters       []letter
	first, second [256]bool
	spansMarkup   bool // not so for a short value, which a row of page numbers could spell
}

// letter is one character, or one run of white space.
type letter struct {
	char      rune
	space     bool
	length    int      // in characters
	spellings []string // with ASCII letters in lower case
}

// newNeedle adds the spellings that it works out to known.
func newNeedle(text string, known map[rune][]string) *needle {
	n := &needle{}
	for _, char := range text {
		if known[char] == nil {
			known[char] = spellings(char)
		}
		space := unicode.IsSpace(char)
		if last := len(n.letters) - 1; space && last >= 0 && n.letters[last].space {
			// A run may mix kinds of white space, and each has its own spellings.
			run := &n.letters[last]
			run.spellings = slices.Compact(slices.Sorted(slices.Values(slices.Concat(run.spellings, known[char]))))
			run.length++
			continue
		}
		n.letters = append(n.letters, letter{char, space, 1, known[char]})
	}
	mark := func(table *[256]bool, b byte) {
		table[b] = true
		if 'a' <= b && b <= 'z' {
			table[b-'a'+'A'] = true
		}
	}
	n.first['&'], n.second['&'] = true, true
	for _, spelling := range n.letters[0].spellings {
		mark(&n.first, spelling[0])
		if len(spelling) > 1 {
			mark(&n.second, spelling[1])
		}
	}
	if len(n.letters) == 1 {
		for b := range n.second {
			n.second[b] = true
		}
		return n
	}
	for _, b := range []byte(fillerStarts) {
		n.second[b] = true
	}
	for _, spelling := range n.letters[1].spellings {
		mark(&n.second, spelling[0])
	}
	return n
}

// walker follows every reading of a text at once, so it never backtracks.
type walker struct{ ends, next []int }

// maxSpaceRun bounds the white space that may be added to a run of it.
const maxSpaceRun = 256

// longest returns the end of the longest match at a position, or 0.
func (w *walker) longest(n *needle, text string, at int) int {
	w.ends = append(w.ends[:0], at)
	for i := range n.letters {
		l := &n.letters[i]
		w.next = w.next[:0]
		if i > 0 {
			w.passFillers(text, n.spansMarkup, n.letters[i-1].space)
		}
		for _, from := range w.ends {
			w.step(l, text, from)
		}
		for more := 0; l.space && more < min(len(w.next), l.length+maxSpaceRun); more++ {
			w.step(l, text, w.next[more])
		}
		if len(w.next) == 0 {
			return 0
		}
		w.ends, w.next = w.next, w.ends
	}
	return slices.Max(w.ends)
}

// passFillers adds the places that lie past what a reader does not see between two letters.
func (w *walker) passFillers(text string, spansMarkup, afterSpace bool) {
	// The bound is on all readings together, or a value made of asterisks would gain more with each letter.
	most := maxFillers
	if afterSpace { // of which each character is a reading
		most += len(w.ends)
	}
	for i := 0; i < len(w.ends) && len(w.ends) < most; i++ {
		rest := text[w.ends[i]:]
		if rest == "" || strings.IndexByte(fillerStarts, rest[0]) < 0 {
			continue
		}
		length := invisibleLength(rest)
		if length == 0 && spansMarkup {
			length = markupLength(rest)
		}
		if end := w.ends[i] + length; length > 0 && !slices.Contains(w.ends, end) {
			w.ends = append(w.ends, end)
		}
	}
}

// step adds the end of each spelling of a letter that starts at from.
func (w *walker) step(l *letter, text string, from int) {
	add := func(length int) {
		if !slices.Contains(w.next, from+length) {
			w.next = append(w.next, from+length)
		}
	}
	rest := text[from:]
	if rest == "" {
		return
	}
	first := lowerASCII(rest[0])
	for _, spelling := range l.spellings {
		if spelling[0] == first && hasPrefixFold(rest, spelling) {
			add(len(spelling))
		}
	}
	if meaning, length := readReference(rest); length > 0 {
		if strings.EqualFold(meaning, string(l.char)) || l.space && strings.TrimSpace(meaning) == "" {
			add(length)
		}
	}
}

// readReference reads the character reference that a text starts with, as there are too many to list.
func readReference(text string) (meaning string, length int) {
	const longest = len("&CounterClockwiseContourIntegral;")
	if !strings.HasPrefix(text, "&") {
		return "", 0
	}
	length = strings.IndexByte(text[:min(len(text), longest)], ';') + 1
	return html.UnescapeString(text[:length]), length
}

func hasPrefixFold(text, lower string) bool {
	if len(text) < len(lower) {
		return false
	}
	for i := range len(lower) {
		if lowerASCII(text[i]) != lower[i] {
			return false
		}
	}
	return true
}

func lowerASCII(b byte) byte {
	if 'A' <= b && b <= 'Z' {
		return b + 'a' - 'A'
	}
	return b
}
