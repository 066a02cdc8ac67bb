package object

import (
	"bytes"
	"strconv"
)

// maxNesting bounds recursion, and chains that may be cycles.
const maxNesting = 64

// Scanner reads objects and keywords, from a file, a content stream or a CMap.
type Scanner struct {
	data    []byte
	at      int
	file    *File
	owner   id
	decrypt func(string) string // nil if strings are in the clear
}

// Scan returns a Scanner of data that is not a file.
func Scan(data []byte) *Scanner { return &Scanner{data: data} }

func isSpace(c byte) bool {
	return c == ' ' || c == '\n' || c == '\r' || c == '\t' || c == '\f' || c == 0
}

func isRegular(c byte) bool {
	switch c {
	case '(', ')', '<', '>', '[', ']', '{', '}', '/', '%':
		return false
	}
	return !isSpace(c)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Done skips white space and comments, and reports whether nothing is left.
func (s *Scanner) Done() bool {
	for inComment := false; s.at < len(s.data); s.at++ {
		switch c := s.data[s.at]; {
		case c == '%':
			inComment = true
		case c == '\n' || c == '\r':
			inComment = false
		case !inComment && !isSpace(c):
			return false
		}
	}
	return true
}

// Next returns the next object or keyword, or null at the end.
func (s *Scanner) Next() Value { return s.next(0) }

func (s *Scanner) next(depth int) Value {
	if s.Done() {
		return Value{}
	}
	c := s.data[s.at]
	if isRegular(c) {
		return s.word()
	}
	s.at++
	switch {
	case c == '/':
		return Value{Kind: Name, text: s.name()}
	case c == '(':
		return s.text(s.literal())
	case c == '[' && depth < maxNesting:
		return Value{Kind: Array, inside: &compound{file: s.file, items: s.itemsUntil("]", depth)}}
	case c == '<' && !s.take('<'):
		length := bytes.IndexByte(s.data[s.at:], '>')
		if length < 0 {
			length = len(s.data) - s.at
		}
		digits := s.data[s.at : s.at+length]
		s.at = min(s.at+length+1, len(s.data))
		return s.text(fromHex(digits))
	case c == '<' && depth < maxNesting:
		return s.dictionary(s.itemsUntil(">>", depth))
	case c == '>' && s.take('>'):
		return Value{Kind: Keyword, text: ">>"}
	}
	return Value{Kind: Keyword, text: string(c)}
}

func (s *Scanner) take(c byte) bool {
	found := s.at < len(s.data) && s.data[s.at] == c
	if found {
		s.at++
	}
	return found
}

func (s *Scanner) text(raw []byte) Value {
	if s.decrypt != nil {
		return Value{Kind: String, text: s.decrypt(string(raw))}
	}
	return Value{Kind: String, text: string(raw)}
}

func (s *Scanner) regular() []byte {
	start := s.at
	for s.at < len(s.data) && isRegular(s.data[s.at]) {
		s.at++
	}
	return s.data[start:s.at]
}

func (s *Scanner) word() Value {
	if c := s.data[s.at]; isDigit(c) || c == '-' || c == '+' || c == '.' {
		return Value{Kind: Number, number: s.number()}
	}
	if word := s.regular(); string(word) != "null" {
		return Value{Kind: Keyword, text: string(word)}
	}
	return Value{}
}

// number ends at a letter, since some writers leave out the space before an operator.
func (s *Scanner) number() float64 {
	const largest = 1e15
	value, scale, sign := 0.0, 0.0, 1.0
	for start := s.at; s.at < len(s.data); s.at++ {
		switch c := s.data[s.at]; {
		case isDigit(c) && value < largest && scale < largest:
			value, scale = value*10+float64(c-'0'), scale*10
		case c == '.':
			scale = max(scale, 1)
		case c == '-' && s.at == start:
			sign = -1
		case !isDigit(c) && c != '-' && c != '+':
			return sign * value / max(scale, 1)
		}
	}
	return sign * value / max(scale, 1)
}

func (s *Scanner) name() string {
	written := s.regular()
	if bytes.IndexByte(written, '#') < 0 {
		return string(written)
	}
	var name []byte
	for i := 0; i < len(written); i++ {
		c := written[i]
		if c == '#' && i+2 < len(written) {
			if code, err := strconv.ParseUint(string(written[i+1:i+3]), 16, 8); err == nil {
				c, i = byte(code), i+2
			}
		}
		name = append(name, c)
	}
	return string(name)
}

func (s *Scanner) literal() (text []byte) {
	for depth := 1; s.at < len(s.data); {
		c := s.data[s.at]
		s.at++
		switch c {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return text
			}
		case '\\':
			text = s.appendEscape(text)
			continue
		}
		text = append(text, c)
	}
	return text
}

func (s *Scanner) appendEscape(text []byte) []byte {
	if returned, fed := s.take('\r'), s.take('\n'); returned || fed || s.at == len(s.data) {
		return text
	}
	var code byte
	start := s.at
	for ; s.at < min(start+3, len(s.data)) && '0' <= s.data[s.at] && s.data[s.at] <= '7'; s.at++ {
		code = code<<3 | (s.data[s.at] - '0')
	}
	if s.at > start {
		return append(text, code)
	}
	s.at++
	if i := bytes.IndexByte([]byte("nrtbf"), s.data[start]); i >= 0 {
		return append(text, "\n\r\t\b\f"[i])
	}
	return append(text, s.data[start])
}

// fromHex ignores what is no digit, and completes an odd number of them with 0.
func fromHex(digits []byte) (decoded []byte) {
	count := 0
	for _, c := range digits {
		var value byte
		switch {
		case isDigit(c):
			value = c - '0'
		case 'a' <= c|0x20 && c|0x20 <= 'f':
			value = c | 0x20 - 'a' + 10
		default:
			continue
		}
		if count++; count%2 == 1 {
			decoded = append(decoded, value<<4)
		} else {
			decoded[len(decoded)-1] |= value
		}
	}
	return decoded
}

func (s *Scanner) itemsUntil(closer string, depth int) (items []Value) {
	for !s.Done() {
		item, last := s.next(depth+1), len(items)-1
		switch {
		case item.Kind != Keyword:
			items = append(items, item)
		case item.text == closer || item.text == "endobj":
			return items
		case item.text == "R" && last > 0 && items[last-1].Kind == Number:
			items[last-1].Kind, items = reference, items[:last]
		case item.text == "true" || item.text == "false":
			items = append(items, item)
		}
	}
	return items
}

func (s *Scanner) dictionary(items []Value) Value {
	entries := make(map[string]Value, len(items)/2)
	for i := 0; i+1 < len(items); i++ {
		if items[i].Kind == Name {
			entries[items[i].text] = items[i+1]
			i++
		}
	}
	return Value{Kind: Dictionary, inside: &compound{file: s.file, entries: entries, owner: s.owner}}
}

// SkipInlineImage goes from after the operator ID to after EI. The data between has
// no length, so its end is the first EI that stands alone and is followed by text.
func (s *Scanner) SkipInlineImage() {
	for {
		found := bytes.Index(s.data[s.at:], []byte("EI"))
		if found < 0 {
			s.at = len(s.data)
			return
		}
		s.at += found + len("EI")
		after := s.data[s.at:min(s.at+10, len(s.data))]
		isText := !bytes.ContainsFunc(after, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' && r != '\r' && r != '\t' })
		if isText && (len(after) == 0 || isSpace(after[0])) {
			return
		}
	}
}
