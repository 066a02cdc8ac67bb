package locator

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// fit is how well a text matches. Only the elements that fit best are found.
type fit int

const (
	none    fit = iota
	partly      // it holds what is sought, in any letter case
	anyCase     // it is all of it, in another letter case
	exactly
)

// pattern is a text that is sought.
type pattern struct {
	text, lower string
	least       fit
	expression  *regexp.Regexp // in place of the rest
}

func literal(text string, least fit) pattern {
	text = tidy(text)
	return pattern{text: text, lower: strings.ToLower(text), least: least}
}

// parseText reads what follows text=: words, a quotation that must be exact, or /an expression/.
func parseText(body string) (pattern, error) {
	sought := literal(body, partly)
	if startsQuoted(body) {
		if inside, after, closed := cutQuoted(body); closed && after == "" {
			sought = literal(inside, exactly)
		}
	} else if source, flags, after, found := cutExpression(body); found && after == "" {
		return compile(source, flags)
	}
	if sought.text == "" {
		return sought, errors.New("it has no text to look for")
	}
	return sought, nil
}

// cutExpression takes /source/flags from the start of a text.
func cutExpression(text string) (source, flags, after string, found bool) {
	if !strings.HasPrefix(text, "/") {
		return "", "", text, false
	}
	inClass := false
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '[', ']':
			inClass = text[i] == '['
		case '/':
			if !inClass {
				after = strings.TrimLeft(text[i+1:], "gimsu")
				return text[1:i], text[i+1 : len(text)-len(after)], after, i > 1
			}
		}
	}
	return "", "", text, false
}

func compile(source, flags string) (pattern, error) {
	if strings.Contains(flags, "i") {
		source = "(?i)" + source
	}
	expression, err := regexp.Compile(source)
	if err != nil {
		return pattern{}, fmt.Errorf("its regular expression cannot be used: %w", err)
	}
	return pattern{expression: expression}, nil
}

func (p pattern) fit(text string) fit {
	text = tidy(text)
	return p.fitTidy(text, strings.ToLower(text))
}

// fitTidy takes a text that is tidy already, and the same in lower case.
func (p pattern) fitTidy(text, lower string) fit {
	result := none
	switch {
	case p.expression != nil:
		if p.expression.MatchString(text) {
			return exactly
		}
	case text == p.text:
		result = exactly
	case lower == p.lower:
		result = anyCase
	case p.lower != "" && strings.Contains(lower, p.lower):
		result = partly
	}
	if result < p.least {
		return none
	}
	return result
}

// tidy evens out what a reader cannot see or would not type: white space, the form of
// accents and quotes, and the glyphs of icon fonts.
func tidy(text string) string { return strings.Join(strings.Fields(plain(text)), " ") }

func plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r < 0x80:
		case r == '‘' || r == '’':
			return '\''
		case r == '“' || r == '”':
			return '"'
		case unicode.In(r, unicode.Co, unicode.Cf):
			return -1
		}
		return r
	}, norm.NFC.String(text))
}
