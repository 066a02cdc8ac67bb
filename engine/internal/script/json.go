package script

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"
)

// goja reads JSON through encoding/json's tokens, which is slow, and keeps a copy of a key for each object
// that has it. This file reads what is well formed, and leaves errors, revivers and rarities to goja.

// maxJSONDepth is there because both readers recurse in Go, where too much depth would end the process.
const maxJSONDepth = 10000

// parseJSONArguments is JSON.parse.
func (r *realm) parseJSONArguments(_ Value, a args) Value {
	source := a.at(0).ToString()
	if _, isSymbol := source.(*goja.Symbol); isSymbol {
		r.throwType("Cannot convert a Symbol value to a string")
	}
	text := source.String()
	if !isFunction(a.at(1)) {
		return r.parseJSON(text)
	}
	r.checkJSONDepth(text)
	return r.helper("parse", str(text), a[1])
}

func (r *realm) parseJSON(text string) Value {
	reader := jsonReader{vm: r.vm, rest: text}
	if value := reader.value(1); value != nil && reader.peek() == 0 && reader.rest == "" {
		return value
	}
	r.checkJSONDepth(text)
	return r.helper("parse", str(text))
}

func (r *realm) checkJSONDepth(text string) {
	depth, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == ']' || c == '}':
			depth--
		case c == '[' || c == '{':
			if depth++; depth > maxJSONDepth {
				r.throw("RangeError", "the JSON is nested more than %d deep", maxJSONDepth)
			}
		}
	}
}

// jsonReader's methods give nil or false for what they leave to goja.
type jsonReader struct {
	vm    *goja.Runtime
	rest  string
	keys  map[string]string
	items []any // of all the arrays that are open
}

// peek skips white space, and returns the next byte, or 0 at the end.
func (j *jsonReader) peek() byte {
	for ; j.rest != ""; j.rest = j.rest[1:] {
		if c := j.rest[0]; c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (j *jsonReader) accept(punctuation byte) bool {
	found := j.peek() == punctuation
	if found {
		j.rest = j.rest[1:]
	}
	return found
}

func (j *jsonReader) value(depth int) Value {
	if depth > maxJSONDepth {
		return nil
	}
	switch j.peek() {
	case '{':
		return j.object(depth)
	case '[':
		return j.array(depth)
	case '"':
		if text, ok := j.text(); ok {
			return str(strings.Clone(text)) // so that one string does not keep the whole source
		}
		return nil
	case 't':
		return j.word("true", boolean(true))
	case 'f':
		return j.word("false", boolean(false))
	case 'n':
		return j.word("null", null)
	}
	return j.number()
}

func (j *jsonReader) word(spelling string, value Value) Value {
	var found bool
	if j.rest, found = strings.CutPrefix(j.rest, spelling); !found {
		return nil
	}
	return value
}

func (j *jsonReader) object(depth int) Value {
	j.accept('{')
	object := j.vm.NewObject()
	for isFirst := true; !j.accept('}'); isFirst = false {
		if !isFirst && !j.accept(',') {
			return nil
		}
		key, ok := j.text()
		if !ok || !j.accept(':') {
			return nil
		}
		value := j.value(depth + 1)
		if value == nil {
			return nil
		}
		put(object, j.shared(key), value)
	}
	return object
}

func (j *jsonReader) shared(key string) string {
	kept, known := j.keys[key]
	if !known {
		if j.keys == nil {
			j.keys = map[string]string{}
		}
		kept = strings.Clone(key)
		j.keys[kept] = kept
	}
	return kept
}

func (j *jsonReader) array(depth int) Value {
	j.accept('[')
	first := len(j.items)
	for !j.accept(']') {
		if len(j.items) > first && !j.accept(',') {
			return nil
		}
		item := j.value(depth + 1)
		if item == nil {
			return nil
		}
		j.items = append(j.items, item)
	}
	array := j.vm.NewArray(j.items[first:]...)
	j.items = j.items[:first]
	return array
}

func (j *jsonReader) number() Value {
	end := 0
	skip := func(anyOf string) bool {
		found := end < len(j.rest) && strings.IndexByte(anyOf, j.rest[end]) >= 0
		if found {
			end++
		}
		return found
	}
	digits := func() bool {
		start := end
		for end < len(j.rest) && '0' <= j.rest[end] && j.rest[end] <= '9' {
			end++
		}
		return end > start
	}
	skip("-")
	if !skip("0") && !digits() || skip(".") && !digits() {
		return nil
	}
	if skip("eE") {
		skip("+-")
		digits()
	}
	value, err := strconv.ParseFloat(j.rest[:end], 64)
	if err != nil {
		return nil
	}
	j.rest = j.rest[end:]
	return number(value)
}

// text reads a string. What it returns may be a part of the source.
func (j *jsonReader) text() (text string, ok bool) {
	if !j.accept('"') {
		return "", false
	}
	var unescaped []byte
	for {
		end := 0
		for end < len(j.rest) && j.rest[end] >= ' ' && j.rest[end] != '"' && j.rest[end] != '\\' {
			end++
		}
		if end == len(j.rest) || j.rest[end] < ' ' {
			return "", false
		}
		plain, isLast := j.rest[:end], j.rest[end] == '"'
		j.rest = j.rest[end+1:]
		if isLast && unescaped == nil {
			return plain, true
		}
		unescaped = append(unescaped, plain...)
		if isLast {
			return string(unescaped), true
		}
		c, ok := j.escape()
		if !ok {
			return "", false
		}
		unescaped = utf8.AppendRune(unescaped, c)
	}
}

// escape reads what follows a backslash.
func (j *jsonReader) escape() (c rune, ok bool) {
	if j.rest == "" {
		return 0, false
	}
	if i := strings.IndexByte(`"\/bfnrt`, j.rest[0]); i >= 0 {
		j.rest = j.rest[1:]
		return rune("\"\\/\b\f\n\r\t"[i]), true
	}
	first, ok := j.codeUnit("u")
	if !ok || !utf16.IsSurrogate(first) {
		return first, ok
	}
	second, _ := j.codeUnit(`\u`)
	c = utf16.DecodeRune(first, second)
	return c, c != utf8.RuneError
}

func (j *jsonReader) codeUnit(prefix string) (unit rune, ok bool) {
	const hexDigits = 4
	rest, found := strings.CutPrefix(j.rest, prefix)
	if !found || len(rest) < hexDigits {
		return 0, false
	}
	value, err := strconv.ParseUint(rest[:hexDigits], 16, 16)
	j.rest = rest[hexDigits:]
	return rune(value), err == nil //nolint:gosec // it has 16 bits
}
