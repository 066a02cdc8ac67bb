package markdown

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type kind uint8

const (
	plain   kind = iota // page text, not yet escaped
	code                // the text of a code span
	literal             // Markdown
	newline
	opening
	closing
)

type token struct {
	kind   kind
	text   []byte
	opener int // for a closing token, the index of its opening
}

type gap uint8

const (
	space gap = iota + 1
	lineBreak
)

// mark is emphasis or a link. It is opened only when content comes, so that
// it is never empty and white space stays outside it.
type mark struct {
	opener, closer string
	at             int  // the index of its opening token, or -1
	spent          bool // a link is written around its first block only
}

// inline gathers one paragraph, heading or cell.
type inline struct {
	tokens []token
	marks  []mark
	gap    gap // what is due before more content
	code   int // how many code elements are open
	added  int // rises with all content
	inCell bool
}

func (l *inline) separate(g gap) { l.gap = max(l.gap, g) }

// tail returns the text that the next would directly follow.
func (l *inline) tail() []byte {
	for i := len(l.tokens) - 1; i >= 0 && l.gap == 0; i-- {
		if l.tokens[i].kind <= code {
			return l.tokens[i].text
		}
	}
	return nil
}

// push reports whether it added the mark, which it does not inside one of the same kind.
func (l *inline) push(opener, closer string) bool {
	underscores := strings.ReplaceAll(opener, "*", "_")
	if slices.ContainsFunc(l.marks, func(m mark) bool { return m.opener == opener || m.opener == underscores }) {
		return false
	}
	// Asterisks inside asterisks can pair up wrongly.
	if opener[0] == '*' && slices.ContainsFunc(l.marks, func(m mark) bool { return m.opener[0] == '*' }) {
		opener, closer = underscores, underscores
	}
	l.marks = append(l.marks, mark{opener: opener, closer: closer, at: -1})
	return true
}

func (l *inline) isInLink() bool {
	return slices.ContainsFunc(l.marks, func(m mark) bool { return m.opener == "[" })
}

func (l *inline) pop() {
	l.close(&l.marks[len(l.marks)-1])
	l.marks = l.marks[:len(l.marks)-1]
}

func (l *inline) close(m *mark) {
	if m.at >= 0 {
		l.tokens = append(l.tokens, token{closing, []byte(m.closer), m.at})
		m.at, m.spent = -1, m.opener == "["
	}
}

func (l *inline) addText(text string) {
	k := plain
	if l.code > 0 {
		k = code
	}
	start := 0
	for i, r := range text {
		if isSpace := unicode.IsSpace(r); isSpace || isUnprintable(r) {
			l.add(k, text[start:i])
			if start = i + utf8.RuneLen(r); isSpace {
				l.separate(space)
			}
		}
	}
	l.add(k, text[start:])
}

func (l *inline) add(k kind, text string) {
	if text == "" {
		return
	}
	switch {
	case len(l.tokens) == 0 || l.gap == 0:
	case l.gap == lineBreak:
		l.tokens = append(l.tokens, token{kind: newline})
	case k == code && l.tokens[len(l.tokens)-1].kind == code && (len(l.marks) == 0 || l.marks[len(l.marks)-1].at >= 0):
		l.extend(code, " ")
	default:
		l.extend(plain, " ")
	}
	for i := range l.marks {
		l.open(&l.marks[i])
	}
	l.extend(k, text)
	l.gap = 0
	l.added++
}

func (l *inline) open(m *mark) {
	switch last := len(l.tokens) - 1; {
	case m.at >= 0 || m.spent:
	case last >= 0 && l.tokens[last].kind == closing && string(l.tokens[last].text) == m.closer:
		m.at, l.tokens = l.tokens[last].opener, l.tokens[:last] // two in a row are one
	default:
		m.at, l.tokens = last+1, append(l.tokens, token{kind: opening, text: []byte(m.opener)})
	}
}

func (l *inline) extend(k kind, text string) {
	if last := len(l.tokens) - 1; last >= 0 && l.tokens[last].kind == k {
		l.tokens[last].text = append(l.tokens[last].text, text...)
	} else {
		l.tokens = append(l.tokens, token{kind: k, text: []byte(text)})
	}
}

// take returns what was gathered as Markdown, and starts again.
func (l *inline) take() string {
	if l.gap = 0; len(l.tokens) == 0 {
		return ""
	}
	for i := range slices.Backward(l.marks) {
		l.close(&l.marks[i])
	}
	tokens := withoutBrokenEmphasis(l.tokens)
	l.tokens = l.tokens[:0]

	var where context
	tildes := 0
	for _, t := range tokens {
		tildes += bytes.Count(t.text, []byte("~"))
		where.definition = where.definition || bytes.Contains(t.text, []byte("]:"))
	}
	where.tildes = tildes > 1
	var out strings.Builder
	formulas := findTeX(tokens)
	for i, t := range tokens {
		switch t.kind {
		case plain:
			where.lineStart = !l.inCell && (i == 0 || tokens[i-1].kind == newline)
			where.beforeLink = i+1 < len(tokens) && bytes.HasPrefix(tokens[i+1].text, []byte("["))
			where.afterBracket = i > 0 && tokens[i-1].kind == literal && bytes.HasSuffix(tokens[i-1].text, []byte("]"))
			out.WriteString(escapeAround(string(t.text), formulas[i], where))
		case code:
			out.WriteString(codeSpan(string(t.text)))
		case newline:
			if l.inCell {
				out.WriteString("<br>")
			} else {
				out.WriteString("  \n")
			}
		default:
			if t.kind != literal && (t.text[0] == '[' || t.text[0] == ']') {
				where.inLink = t.kind == opening
			}
			out.Write(t.text)
		}
	}
	return out.String()
}

// withoutBrokenEmphasis drops the delimiters that would show as text for want
// of flanking, as in "**a:**b", and joins the text around them.
func withoutBrokenEmphasis(tokens []token) []token {
	for i, t := range tokens {
		if t.kind != closing || t.text[0] == ']' {
			continue
		}
		if !flanks(tokens, t.opener, 1) || !flanks(tokens, i, -1) {
			tokens[t.opener].text, tokens[i].text = nil, nil
		}
	}
	kept := tokens[:0]
	for _, t := range tokens {
		switch last := len(kept) - 1; {
		case t.kind >= opening && t.text == nil:
		case last >= 0 && t.kind <= code && kept[last].kind == t.kind:
			kept[last].text = append(kept[last].text, t.text...)
		default:
			kept = append(kept, t)
		}
	}
	return kept
}

// flanks reports whether a delimiter works, given the direction of the text that it marks.
func flanks(tokens []token, i, inwards int) bool {
	return !isWord(beside(tokens, i, -inwards)) || tokens[i].text[0] != '_' && isWord(beside(tokens, i, inwards))
}

// beside returns the character of page text next to a token, past any asterisks, or 0.
func beside(tokens []token, i, direction int) (r rune) {
	for i += direction; 0 <= i && i < len(tokens); i += direction {
		switch t := tokens[i]; {
		case t.kind >= opening && (t.text == nil || t.text[0] == '*'):
			continue
		case t.kind != plain:
		case direction > 0:
			r, _ = utf8.DecodeRune(t.text)
		default:
			r, _ = utf8.DecodeLastRune(t.text)
		}
		break
	}
	return r
}
