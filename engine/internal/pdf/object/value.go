// Package object reads the syntax of a PDF file: its objects, cross-references,
// filters and encryption, as in clause 7 of ISO 32000-2.
//
// Files in the wild break the rules often, so what is missing or of the wrong type is null, and no error.
package object

import (
	"iter"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// Kind is the type of a Value.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Number
	String
	Name
	Array
	Dictionary
	Stream
	Keyword // an operator, true or false
	reference
)

// Value is an object. Two are equal if they are the same array, dictionary or stream of a file.
type Value struct {
	Kind   Kind
	number float64
	text   string
	inside *compound
}

type compound struct {
	file    *File // nil in content, which has no references
	items   []Value
	entries map[string]Value
	raw     []byte // of a stream
	owner   id
}

// id numbers an indirect object.
type id struct{ number, generation int }

// Float returns a number, or 0.
func (v Value) Float() float64 { return v.number }

// Int returns a number's whole part, or 0.
func (v Value) Int() int { return int(max(min(v.number, 1<<40), -1<<40)) }

// Raw returns the bytes of a string, name or keyword.
func (v Value) Raw() string { return v.text }

// Is reports whether v is that name or keyword.
func (v Value) Is(word string) bool { return v.text == word && (v.Kind == Name || v.Kind == Keyword) }

// Get returns an entry of a dictionary or stream.
func (v Value) Get(key string) Value {
	if v.inside == nil {
		return Value{}
	}
	return v.inside.file.resolve(v.inside.entries[key])
}

// Inherited is Get that also looks in each Parent.
func (v Value) Inherited(key string) Value {
	for step := 0; step < maxNesting && v.Kind != Null; step, v = step+1, v.Get("Parent") {
		if found := v.Get(key); found.Kind != Null {
			return found
		}
	}
	return Value{}
}

// Len returns the length of an array.
func (v Value) Len() int {
	if v.inside == nil {
		return 0
	}
	return len(v.inside.items)
}

// At returns an item of an array.
func (v Value) At(i int) Value {
	if i < 0 || i >= v.Len() {
		return Value{}
	}
	return v.inside.file.resolve(v.inside.items[i])
}

// Each yields the items of an array. Anything else but null counts as an array of itself.
func (v Value) Each() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind != Array && v.Kind != Null {
			yield(v)
		}
		for i := range v.Len() {
			if !yield(v.At(i)) {
				return
			}
		}
	}
}

// Text decodes a text string, such as a title.
func (v Value) Text() string {
	if text, isUTF8 := strings.CutPrefix(v.text, "\xef\xbb\xbf"); isUTF8 {
		return strings.ToValidUTF8(text, "\ufffd")
	}
	if strings.HasPrefix(v.text, "\xfe\xff") || strings.HasPrefix(v.text, "\xff\xfe") {
		text, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().String(v.text)
		return text
	}
	high := []rune("•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\ufffd€") // PDFDocEncoding is otherwise Latin-1
	var out strings.Builder
	for _, c := range []byte(v.text) {
		if c >= 0x80 && int(c-0x80) < len(high) {
			out.WriteRune(high[c-0x80])
		} else {
			out.WriteRune(rune(c))
		}
	}
	return out.String()
}
