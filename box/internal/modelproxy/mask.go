package modelproxy

import (
	"bytes"
	"io"
	"strings"
)

// mask is as long as the key, so that a Content-Length stays right.
func mask(key string) string { return strings.Repeat("*", len(key)) }

// replacer is a reply with one text in place of another, such as a key that an API quotes in an error.
// It holds back only what could be the start of that text, so that a stream still flows.
type replacer struct {
	io.ReadCloser
	old, new    []byte
	held, ready []byte
	err         error
}

func replacing(body io.ReadCloser, old, new string) io.ReadCloser {
	return &replacer{ReadCloser: body, old: []byte(old), new: []byte(new)}
}

func (r *replacer) Read(out []byte) (int, error) {
	for len(r.ready) == 0 && r.err == nil && len(out) > 0 {
		var got int
		got, r.err = r.ReadCloser.Read(out)
		parts := bytes.Split(append(r.held, out[:got]...), r.old)
		last := parts[len(parts)-1]
		cut := max(0, len(last)-len(r.old)+1)
		for cut < len(last) && (r.err != nil || !bytes.HasPrefix(r.old, last[cut:])) {
			cut++
		}
		parts[len(parts)-1], r.held = last[:cut], last[cut:]
		r.ready = bytes.Join(parts, r.new)
	}
	sent := copy(out, r.ready)
	if r.ready = r.ready[sent:]; len(r.ready) > 0 {
		return sent, nil
	}
	return sent, r.err
}
