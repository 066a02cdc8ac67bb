// Package charset turns a page's bytes into text, and a form's text into bytes.
package charset

import (
	"bytes"
	"strings"
	"unicode/utf8"
	"unsafe"

	htmlcharset "golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"h5i.dev/h5i/engine/internal/infra"
)

// UTF8 is the name of the default encoding.
const UTF8 = "UTF-8"

// Lookup returns the name, as the Encoding Standard spells it, of the encoding with a label.
func Lookup(label string) (name string, ok bool) {
	found, name := htmlcharset.Lookup(infra.Trim(label))
	switch {
	case name == "shift_jis":
		return "Shift_JIS", true
	case name == "big5":
		return "Big5", true
	case name == "gb18030" || name == "macintosh" || name == "replacement" || strings.HasPrefix(name, "windows-") || strings.HasPrefix(name, "x-"):
		return name, true
	}
	return infra.Upper(name), found != nil
}

// Decode is https://encoding.spec.whatwg.org/#decode: a byte order mark wins,
// then label, then fallback. The text may share body's memory.
func Decode(body []byte, label, fallback string) (text, name string) {
	if rest, marked := cutMark(body); marked != "" {
		return DecodeAs(rest, marked), marked
	}
	name, ok := Lookup(label)
	if !ok {
		name = fallback
	}
	return DecodeAs(body, name), name
}

// cutMark returns a body without its byte order mark, and the encoding that this names, if it has one.
func cutMark(body []byte) (rest []byte, name string) {
	for name, mark := range map[string]string{UTF8: "\xef\xbb\xbf", "UTF-16BE": "\xfe\xff", "UTF-16LE": "\xff\xfe"} {
		if rest, found := bytes.CutPrefix(body, []byte(mark)); found {
			return rest, name
		}
	}
	return body, ""
}

// DecodeAs decodes with a named encoding, whatever body starts with.
func DecodeAs(body []byte, name string) string {
	if found, err := htmlindex.Get(name); err == nil && (name != UTF8 || !utf8.Valid(body)) {
		body, _ = found.NewDecoder().Bytes(body) // decoders replace what they cannot read
	}
	return unsafe.String(unsafe.SliceData(body), len(body))
}

// DecodeCSS is https://drafts.csswg.org/css-syntax/#determine-the-fallback-encoding.
func DecodeCSS(body []byte, label, fallback string) (text, name string) {
	if rest, found := bytes.CutPrefix(body, []byte(`@charset "`)); found {
		declared, _, _ := bytes.Cut(rest[:min(len(rest), 64)], []byte(`";`))
		if name, ok := lookupDeclared(string(declared)); ok {
			fallback = name
		}
	}
	return Decode(body, label, fallback)
}

// lookupDeclared is Lookup for a label inside the text, which cannot be UTF-16.
func lookupDeclared(label string) (string, bool) {
	name, ok := Lookup(label)
	switch name {
	case "UTF-16BE", "UTF-16LE":
		return UTF8, true
	case "x-user-defined":
		return "windows-1252", true
	}
	return name, ok
}

// Encode writes text in an encoding, with &#N; for what that lacks.
func Encode(text, name string) []byte {
	found, err := htmlindex.Get(name)
	if err != nil || strings.HasPrefix(name, "UTF-") || name == "replacement" {
		return []byte(text)
	}
	encoded, _ := encoding.HTMLEscapeUnsupported(found.NewEncoder()).Bytes([]byte(text)) // nothing is left to fail
	return encoded
}
