package secret

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A filler stands between two letters of a value without parting them for a reader.
// These bounds keep the work at each place in a text independent of the text's length.
const (
	maxFillers   = 24
	maxTagLength = 2048
)

// seam joins the texts of a row. It can stand for white space too, which is trimmed from each.
const seam = "\x00"

// fillerStarts has the first byte of every filler.
const fillerStarts = seam + "&\\*_`~[]<\xc2\xd8\xe1\xe2\xef"

// invisibleLength measures a soft hyphen or the like at the start of a text, be it plain or escaped.
func invisibleLength(text string) int {
	char, length := utf8.DecodeRuneInString(text)
	switch {
	case char == '&':
		var meaning string
		meaning, length = readReference(text)
		char, _ = utf8.DecodeRuneInString(meaning)
	case strings.HasPrefix(text, `\u`):
		char, _, _, _ = strconv.UnquoteChar(text, 0) // 0 if it is malformed
		length = len(`\u00ad`)
	}
	if char < utf8.RuneSelf || !unicode.Is(unicode.Cf, char) {
		return 0
	}
	return length
}

// markupLength measures the tag, comment, or delimiter of inline Markdown at the start of a text.
func markupLength(text string) int {
	text = text[:min(len(text), maxTagLength)]
	switch {
	case text == "":
		return 0
	case strings.HasPrefix(text, "]("):
		return linkEndLength(text)
	case text[0] == '<':
		return tagLength(text)
	case strings.IndexByte(seam+"*_`~[", text[0]) >= 0:
		return 1
	}
	return 0
}

// linkEndLength measures "](address)", whose address may hold pairs of parentheses.
func linkEndLength(text string) int {
	depth := 0
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return 0
}

// tagLength passes over a > in the value of an attribute, as serialized HTML quotes it.
func tagLength(text string) int {
	isQuoted := false
	for i := range len(text) {
		switch {
		case text[i] == '"':
			isQuoted = !isQuoted
		case isQuoted:
		case text[i] == '>':
			return i + 1
		case text[i] == '<' && i > 0:
			return 0
		}
	}
	return 0
}
