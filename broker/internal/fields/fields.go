// Package fields lays a request's body out for the person who must approve it.
package fields

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"h5i.dev/h5i/engine/web"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// Field is one part of a body.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

const (
	// redacted stands for the value of a field whose name suggests a credential.
	redacted = "[redacted]"

	maxFields = 50
	maxDepth  = 16
	maxName   = 100
	maxValue  = 500
)

type list struct {
	fields  []Field
	leftOut int
	scrub   func(string) string
}

// Of returns the fields of a form or of JSON, or any other body as one field.
// Whatever is cut is said to be. All text passes through scrub before it is cut.
func Of(contentType string, body []byte, scrub func(string) string) []Field {
	l := &list{fields: []Field{}, scrub: scrub}
	kind, _ := web.ExtractMediaType(contentType)
	switch {
	case len(body) == 0:
	case json.Valid(body): // pages send it under any type
		decoder := json.NewDecoder(bytes.NewReader(body))
		decoder.UseNumber()
		l.addJSON(decoder, "", 0)
	case kind.Essence == "application/x-www-form-urlencoded":
		for pair := range strings.SplitSeq(string(body), "&") {
			name, value, _ := strings.Cut(pair, "=")
			l.add(unescape(name), unescape(value))
		}
	case kind.Essence == "multipart/form-data":
		l.addParts(multipart.NewReader(bytes.NewReader(body), kind.Parameter("boundary")))
	case utf8.Valid(body):
		l.add("(body)", string(body))
	default:
		l.add("(body)", fmt.Sprintf("%d bytes that are not text", len(body)))
	}
	if l.leftOut > 0 {
		return append(l.fields, Field{"(more)", fmt.Sprintf("%d further fields are not shown", l.leftOut)})
	}
	return l.fields
}

func unescape(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}

func (l *list) add(name, value string) {
	if len(l.fields) == maxFields {
		l.leftOut++
		return
	}
	if value != "" && isSensitive(name) {
		value = fmt.Sprintf("%s (%d bytes)", redacted, len(value)) // a page picks the names, so much data must not pass for a password
	}
	l.fields = append(l.fields, Field{safetext.Abridge(l.scrub(name), maxName), safetext.Abridge(l.scrub(value), maxValue)})
}

// addJSON reads tokens, which keeps the order of keys and any that is repeated.
func (l *list) addJSON(decoder *json.Decoder, path string, depth int) {
	if depth == maxDepth {
		var rest json.RawMessage
		_ = decoder.Decode(&rest) // the whole is valid
		l.add(path, string(rest))
		return
	}
	switch token, _ := decoder.Token(); token {
	case json.Delim('{'), json.Delim('['):
		for i := 0; decoder.More(); i++ {
			key := any(i)
			if token == json.Delim('{') {
				key, _ = decoder.Token()
			}
			l.addJSON(decoder, strings.TrimPrefix(fmt.Sprintf("%s.%.200v", path, fmt.Sprint(key)), "."), depth+1)
		}
		_, _ = decoder.Token()
	case nil:
		l.add(path, "null")
	default:
		l.add(path, fmt.Sprint(token))
	}
}

func (l *list) addParts(parts *multipart.Reader) {
	for {
		part, err := parts.NextRawPart()
		var content []byte
		if err == nil {
			content, err = io.ReadAll(part)
		}
		switch {
		case err == io.EOF: //nolint:errorlint // a wrapped one means that the body was cut short
			return
		case err != nil:
			l.add("(body)", "the rest is malformed, and is not shown")
			return
		case part.FileName() != "":
			l.add(part.FormName(), fmt.Sprintf("the file %s, of %d bytes", part.FileName(), len(content)))
		default:
			l.add(part.FormName(), string(content))
		}
	}
}

func isSensitive(name string) bool {
	name = strings.ToLower(name)
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	joined := strings.Join(words, "")
	return slices.ContainsFunc([]string{"pass", "pw", "pwd", "pin", "otp", "totp", "cvv", "cvc", "csc", "ssn"}, func(word string) bool { return slices.Contains(words, word) }) ||
		slices.ContainsFunc([]string{"password", "passwd", "passphrase", "secret", "token", "apikey", "csrf", "xsrf", "cardnumber", "ccnumber"}, func(part string) bool { return strings.Contains(joined, part) })
}
