package urlpattern

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	charToken tokenKind = iota
	escapedToken
	invalidToken
	openToken
	closeToken
	regexpToken
	nameToken
	modifierToken // ? or +
	asteriskToken
	endToken
)

type token struct {
	kind  tokenKind
	start int // in bytes
	value string
}

// tokenize is https://urlpattern.spec.whatwg.org/#tokenize, under the lenient policy.
func tokenize(input string) (tokens []token) {
	for at := 0; at < len(input); {
		kind, value, length := nextToken(input[at:])
		tokens = append(tokens, token{kind, at, value})
		at += length
	}
	return append(tokens, token{endToken, len(input), ""})
}

func nextToken(text string) (kind tokenKind, value string, length int) {
	char, size := utf8.DecodeRuneInString(text)
	rest := text[size:]
	switch char {
	case '*':
		kind = asteriskToken
	case '+', '?':
		kind = modifierToken
	case '{':
		kind = openToken
	case '}':
		kind = closeToken
	case '\\':
		if _, size := utf8.DecodeRuneInString(rest); size > 0 {
			return escapedToken, rest[:size], 1 + size
		}
		kind = invalidToken
	case ':':
		if name := leadingName(rest); name != "" {
			return nameToken, name, 1 + len(name)
		}
		kind = invalidToken
	case '(':
		if source := leadingRegexp(rest); source != "" {
			return regexpToken, source, len(source) + 2
		}
		kind = invalidToken
	}
	return kind, text[:size], size
}

func leadingName(text string) string {
	for i, char := range text {
		if !isNameChar(char, i == 0) {
			return text[:i]
		}
	}
	return text
}

// isNameChar reports whether a character may stand in an identifier of JavaScript.
func isNameChar(char rune, first bool) bool {
	if char == '$' || char == '_' || unicode.In(char, unicode.L, unicode.Nl, unicode.Other_ID_Start) {
		return true
	}
	return !first && (char == '\u200c' || char == '\u200d' || unicode.In(char, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue))
}

// leadingRegexp returns what comes before the parenthesis that closes a group, or "" if that is not ASCII or has a plain group of its own.
func leadingRegexp(text string) string {
	depth, escaped := 1, false
	for i := range len(text) {
		switch char := text[i]; {
		case char >= utf8.RuneSelf, i == 0 && char == '?':
			return ""
		case escaped:
			escaped = false
		case char == '\\':
			escaped = true
		case char == '(' && !strings.HasPrefix(text[i+1:], "?"):
			return ""
		case char == '(':
			depth++
		case char == ')' && depth == 1:
			return text[:i]
		case char == ')':
			depth--
		}
	}
	return ""
}

func (t token) unexpected() error {
	if t.kind == endToken {
		return fmt.Errorf("it ends too soon, at offset %d", t.start)
	}
	return fmt.Errorf("%q cannot stand at offset %d", t.value, t.start)
}
