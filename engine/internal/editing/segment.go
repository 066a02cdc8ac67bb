package editing

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/font"
)

// Characters, words and paragraphs of plain text, as Chromium finds them on Linux.

func paragraphAround(text string, at int) (start, end int) {
	rest, _, _ := strings.Cut(text[at:], "\n")
	return strings.LastIndex(text[:at], "\n") + 1, at + len(rest)
}

// stopsAround returns the places between the characters of a paragraph, both ends included. A character is a grapheme cluster.
func stopsAround(text string, at int) []int {
	start, end := paragraphAround(text, at)
	stops := []int{start}
	for _, offset := range font.Graphemes(text[start:end]) {
		stops = append(stops, start+offset)
	}
	return stops
}

func nextCharacter(text string, at int, d dom.Direction) int {
	stops := stopsAround(text, at)
	i, isStop := slices.BinarySearch(stops, at)
	switch {
	case d == dom.Backward && i == 0:
		return max(at-1, 0)
	case d == dom.Backward:
		return stops[i-1]
	case !isStop:
		return stops[i]
	case i == len(stops)-1:
		return min(at+1, len(text))
	}
	return stops[i+1]
}

// backspace returns where what that key deletes begins. It takes an accent off its letter, so that a slip
// can be mended, but an emoji goes whole.
func backspace(text string, at int) int {
	start := nextCharacter(text, at, dom.Backward)
	last, size := utf8.DecodeLastRuneInString(text[:at])
	if unicode.In(last, unicode.L, unicode.Mn, unicode.Mc) && !unicode.Is(unicode.Variation_Selector, last) {
		return at - size
	}
	return start
}

// class is a sort of character. A word is a run of one class.
type class uint8

const (
	space class = iota
	letter
	punctuation
	symbol
	han
	hiragana
	katakana
)

func classOf(c rune) class {
	switch {
	case unicode.IsSpace(c), c == '\ufeff', c == '\u200b':
		return space
	case unicode.Is(unicode.Han, c):
		return han
	case unicode.Is(unicode.Hiragana, c):
		return hiragana
	case unicode.Is(unicode.Katakana, c), c == 'ー':
		return katakana
	case unicode.In(c, unicode.L, unicode.N, unicode.M, unicode.Pc):
		return letter
	case unicode.Is(unicode.So, c):
		return symbol
	}
	return punctuation
}

// joins reports whether a mark between two characters is part of their word, as in "it's" and "3.14".
func joins(before, mark, after rune) bool {
	if unicode.IsDigit(before) && unicode.IsDigit(after) {
		return strings.ContainsRune(".,;'’", mark)
	}
	return unicode.IsLetter(before) && unicode.IsLetter(after) && strings.ContainsRune("'’·", mark)
}

type word struct {
	from, to int
	class    class
}

// wordsAround cuts a paragraph into words, and the runs of spaces and of punctuation between them.
func wordsAround(text string, at int) (words []word) {
	stops := stopsAround(text, at)
	first := func(i int) rune {
		c, _ := utf8.DecodeRuneInString(text[stops[i]:])
		return c
	}
	for i := range len(stops) - 1 {
		kind := classOf(first(i))
		if kind == punctuation && i > 0 && joins(first(i-1), first(i), first(i+1)) {
			kind = letter
		}
		if last := len(words) - 1; last >= 0 && words[last].class == kind {
			words[last].to = stops[i+1]
		} else {
			words = append(words, word{stops[i], stops[i+1], kind})
		}
	}
	return words
}

// nextWord returns the far end of the next word, or the edge of the paragraph. From that edge it goes on to the next.
func nextWord(text string, at int, d dom.Direction) int {
	start, end := paragraphAround(text, at)
	if d == dom.Forward {
		if at == end {
			return min(at+1, len(text))
		}
		for _, w := range wordsAround(text, at) {
			if w.to > at && w.class != space {
				return w.to
			}
		}
		return end
	}
	if at == start {
		return max(at-1, 0)
	}
	for _, w := range slices.Backward(wordsAround(text, at)) {
		if w.from < at && w.class != space {
			return w.from
		}
	}
	return start
}

// wordAround returns what a double click on the character after a place selects.
func wordAround(text string, at int) (from, to int) {
	words := wordsAround(text, at)
	for i, w := range words {
		if w.to > at || i == len(words)-1 {
			return w.from, w.to
		}
	}
	return at, at
}
