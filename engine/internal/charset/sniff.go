package charset

import (
	"bytes"
	"cmp"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/text/encoding/htmlindex"

	"h5i.dev/h5i/engine/internal/infra"
)

// DecodeHTML is https://html.spec.whatwg.org/#encoding-sniffing-algorithm.
// label is the header's charset. Undeclared and valid UTF-8 is UTF-8.
func DecodeHTML(body []byte, label, parentEncoding string) (text, name string) {
	if _, ok := Lookup(label); !ok {
		label = declaredInMeta(body)
	}
	if label == "" {
		return DecodeText(body, "", parentEncoding)
	}
	return Decode(body, label, UTF8)
}

// DecodeArrivingHTML is DecodeHTML for a body of which only the start has come. The text is
// nil if that does not settle the encoding. Nothing is read until the text is.
func DecodeArrivingHTML(start []byte, rest io.Reader, label string) (text io.Reader, name string) {
	const longestMark = 3
	if _, ok := Lookup(label); !ok {
		label = declaredInMeta(start)
	}
	unmarked, name := cutMark(start)
	if name == "" {
		name, _ = Lookup(label)
	}
	found, err := htmlindex.Get(name)
	if err != nil || len(start) < longestMark {
		return nil, ""
	}
	return found.NewDecoder().Reader(io.MultiReader(bytes.NewReader(unmarked), rest)), name
}

// DecodeText is DecodeHTML for a document that cannot declare its encoding.
func DecodeText(body []byte, label, parentEncoding string) (text, name string) {
	if utf8.Valid(body) {
		return Decode(body, label, UTF8)
	}
	return Decode(body, label, cmp.Or(parentEncoding, "windows-1252"))
}

// declaredInMeta looks through the whole page and not only its first
// kilobyte, since a browser that meets a later declaration starts again.
func declaredInMeta(body []byte) string {
	z := html.NewTokenizer(bytes.NewReader(body))
	for kind := z.Next(); kind != html.ErrorToken; kind = z.Next() {
		name, more := z.TagName()
		if string(name) == "noscript" {
			z.NextIsNotRawText()
		}
		if string(name) != "meta" {
			continue
		}
		attrs := map[string]string{}
		for more {
			var key, value []byte
			key, value, more = z.TagAttr()
			attrs[string(key)] = string(value)
		}
		label, stated := attrs["charset"]
		if !stated && infra.EqualFold(attrs["http-equiv"], "content-type") {
			label = labelInContent(attrs["content"])
		}
		if name, ok := lookupDeclared(label); ok {
			return name
		}
	}
	return ""
}

// labelInContent is https://html.spec.whatwg.org/#algorithm-for-extracting-a-character-encoding-from-a-meta-element.
func labelInContent(content string) string {
	const spaces = " \t\n\f\r"
	for _, after := range strings.Split(infra.Lower(content), "charset")[1:] {
		value, found := strings.CutPrefix(strings.TrimLeft(after, spaces), "=")
		if value = strings.TrimLeft(value, spaces); !found || value == "" {
			continue
		}
		if value[0] != '"' && value[0] != '\'' {
			return value[:strings.IndexAny(value+";", spaces+";")]
		}
		if label, _, closed := strings.Cut(value[1:], value[:1]); closed {
			return label
		}
		break
	}
	return ""
}
