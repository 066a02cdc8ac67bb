package htmlparse

import (
	"io"
	"strings"

	"golang.org/x/net/html"

	"h5i.dev/h5i/engine/internal/dom"
)

// ParseArriving is ParseDocument for a source that is read as the parser needs it.
func ParseArriving(doc *dom.Document, source io.Reader) {
	p := New(doc, "")
	p.input.rest.tokenizer = html.NewTokenizer(&arriving{from: source, stream: &p.input.rest})
	p.runToEnd()
}

// arriving adds to a stream's source what its tokenizer reads.
type arriving struct {
	from   io.Reader
	stream *stream
	text   strings.Builder
}

func (a *arriving) Read(into []byte) (int, error) {
	const leastBlock = 64 << 10
	count, err := a.from.Read(into)
	// Nodes share the text, so a full block stays where it is, and only the token in progress moves on.
	if s := a.stream; a.text.Cap()-a.text.Len() < count {
		a.text.Reset()
		a.text.Grow(max(leastBlock, 2*(len(s.remaining())+count)))
		a.text.WriteString(s.remaining())
		s.offset = 0
	}
	a.text.Write(into[:count])
	a.stream.source = a.text.String()
	return count, err
}
