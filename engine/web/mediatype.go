package web

import (
	"slices"
	"strings"
)

// MediaType is a MIME type. The zero value is none.
type MediaType struct {
	Essence    string // type/subtype, in lower case
	parameters []parameter
}

type parameter struct{ name, value string }

const whitespace = " \t\r\n"

// maxParameters keeps the search for a repeated name short, whatever a server sends. Later ones are dropped.
const maxParameters = 256

// ParseMediaType is https://mimesniff.spec.whatwg.org/#parse-a-mime-type, for one type.
func ParseMediaType(text string) (kind MediaType, ok bool) {
	essence, rest, _ := strings.Cut(strings.Trim(text, whitespace), ";")
	essence = strings.TrimRight(essence, whitespace)
	if group, subtype, _ := strings.Cut(essence, "/"); !isToken(group) || !isToken(subtype) {
		return kind, false
	}
	kind.Essence = strings.ToLower(essence)
	for rest != "" && len(kind.parameters) < maxParameters {
		rest = kind.readParameter(strings.TrimLeft(rest, whitespace))
	}
	return kind, true
}

// readParameter keeps the first parameter of text if it is well formed and new, and returns those after it.
func (t *MediaType) readParameter(text string) (rest string) {
	end := strings.IndexAny(text, ";=")
	if end < 0 {
		return ""
	}
	name, rest := text[:end], text[end+1:]
	if text[end] == ';' {
		return rest
	}
	var value string
	isQuoted := strings.HasPrefix(rest, `"`)
	if isQuoted {
		value, rest = cutQuoted(rest)
		_, rest, _ = strings.Cut(rest, ";")
	} else {
		value, rest, _ = strings.Cut(rest, ";")
		value = strings.TrimRight(value, whitespace)
	}
	if !isToken(name) || value == "" && !isQuoted || strings.ContainsFunc(value, isUnquotable) {
		return rest
	}
	name = strings.ToLower(name)
	if t.index(name) < 0 {
		t.parameters = append(t.parameters, parameter{name, value})
	}
	return rest
}

// cutQuoted is https://fetch.spec.whatwg.org/#collect-an-http-quoted-string, for text that starts with a quote.
func cutQuoted(text string) (value, rest string) {
	var unescaped []byte
	for i := 1; i < len(text); i++ {
		if text[i] == '"' {
			return string(unescaped), text[i+1:]
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		unescaped = append(unescaped, text[i])
	}
	return string(unescaped), ""
}

func isToken(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(c rune) bool {
		return c <= ' ' || c > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, c)
	})
}

// isUnquotable lets all that is not ASCII pass, since a header's text is bytes.
func isUnquotable(c rune) bool { return c < ' ' && c != '\t' || c == 0x7f }

// ExtractMediaType is https://fetch.spec.whatwg.org/#concept-header-extract-mime-type, for the
// lines of a Content-Type header. Of several values, the last that is a type counts.
func ExtractMediaType(lines ...string) (kind MediaType, ok bool) {
	var charset string
	for rest := strings.Join(lines, ", "); rest != ""; {
		var value string
		value, rest = cutValue(rest)
		next, isType := ParseMediaType(value)
		switch {
		case !isType || next.Essence == "*/*":
			continue
		case next.Essence != kind.Essence:
			charset = next.Parameter("charset")
		case next.index("charset") < 0 && charset != "":
			next.parameters = append(next.parameters, parameter{"charset", charset})
		}
		kind, ok = next, true
	}
	return kind, ok
}

// cutValue cuts a header at its first comma outside quotes.
func cutValue(header string) (value, rest string) {
	for rest = header; ; _, rest = cutQuoted(rest) {
		at := strings.IndexAny(rest, `",`)
		if at < 0 {
			return header, ""
		}
		rest = rest[at:]
		if rest[0] == ',' {
			return header[:len(header)-len(rest)], rest[1:]
		}
	}
}

func (t MediaType) index(name string) int {
	return slices.IndexFunc(t.parameters, func(p parameter) bool { return p.name == name })
}

// Parameter returns the value of a parameter such as "charset", or "".
func (t MediaType) Parameter(name string) string {
	if i := t.index(name); i >= 0 {
		return t.parameters[i].value
	}
	return ""
}

// WithParameter returns the type with another value for a parameter that it has.
func (t MediaType) WithParameter(name, value string) MediaType {
	if i := t.index(name); i >= 0 {
		t.parameters = slices.Clone(t.parameters)
		t.parameters[i].value = value
	}
	return t
}

// String is https://mimesniff.spec.whatwg.org/#serialize-a-mime-type.
func (t MediaType) String() string {
	parts := []string{t.Essence}
	for _, p := range t.parameters {
		if !isToken(p.value) {
			p.value = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(p.value) + `"`
		}
		parts = append(parts, p.name+"="+p.value)
	}
	return strings.Join(parts, ";")
}

// IsJavaScript is https://mimesniff.spec.whatwg.org/#javascript-mime-type.
func (t MediaType) IsJavaScript() bool {
	switch t.Essence {
	case "text/javascript", "application/javascript", "application/x-javascript", "text/x-javascript",
		"text/ecmascript", "application/ecmascript", "application/x-ecmascript", "text/x-ecmascript", "text/jscript",
		"text/livescript", "text/javascript1.0", "text/javascript1.1", "text/javascript1.2", "text/javascript1.3",
		"text/javascript1.4", "text/javascript1.5":
		return true
	}
	return false
}

// IsJSON is https://mimesniff.spec.whatwg.org/#json-mime-type.
func (t MediaType) IsJSON() bool {
	return t.Essence == "application/json" || t.Essence == "text/json" || strings.HasSuffix(t.Essence, "+json")
}

// IsXML is https://mimesniff.spec.whatwg.org/#xml-mime-type.
func (t MediaType) IsXML() bool {
	return t.Essence == "application/xml" || t.Essence == "text/xml" || strings.HasSuffix(t.Essence, "+xml")
}
