// Package resource is how the engine asks for bytes. The engine opens no file
// or socket: whoever embeds it answers every Request.
package resource

import (
	"io"
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/loop"
)

// Destination is what a request is for, named as in the Fetch Standard.
type Destination string

// The destinations. ForData is fetch, XMLHttpRequest, sendBeacon and EventSource.
const (
	ForData      Destination = ""
	ForDocument  Destination = "document"
	ForFrame     Destination = "iframe"
	ForStyle     Destination = "style"
	ForScript    Destination = "script"
	ForImage     Destination = "image"
	ForFont      Destination = "font"
	ForWebSocket Destination = "websocket"
)

// Header is one HTTP header line. Names are in lower case.
type Header struct {
	Name, Value string
}

// Headers is a header list, in order.
type Headers []Header

// Get returns the values of a header, joined by commas.
func (h Headers) Get(name string) string {
	var values []string
	for _, header := range h {
		if header.Name == name {
			values = append(values, header.Value)
		}
	}
	return strings.Join(values, ", ")
}

// Request is a fetch. An empty Method is GET.
type Request struct {
	Method      string
	URL         string // absolute
	Destination Destination
	Headers     Headers
	Body        []byte
	Charset     string // of a form's body

	// A Loader fills these in from the document, where they are empty.
	Origin, Referrer, ReferrerPolicy string

	// These take the Fetch Standard's values. Empty is what a plain link or
	// stylesheet has: navigate or no-cors, include, follow, default.
	Mode, Credentials, Redirect, Cache string

	Stream    bool     // the body is wanted in Chunks, as it arrives
	Protocols []string // offered in a WebSocket handshake

	By              loop.Cause // the page fills it in
	Spellings       []string   // the names of Headers as script wrote them, since some servers go by letter case
	UpgradeInsecure bool       // the document has upgrade-insecure-requests, which the host applies to each redirect too

	// Label is set for a debugger.
	Label Label
}

// Label says whose a request is, in the terms of the DevTools protocol.
type Label struct {
	Frame, Loader string
	Type          string // XHR or EventSource, for which a Destination has no name
}

// Response answers a Request.
type Response struct {
	Error   string // why there is no response; the rest is then empty
	Refused bool   // the Error is the policy's doing

	URL        string // after redirects
	Redirected bool
	Type       string // basic, cors, opaque or opaqueredirect
	Status     int
	StatusText string
	Headers    Headers
	Body       []byte
	Streaming  bool // Chunks follow, up to one with Last
	Downloaded bool // a frame's response became a download

	// Rest, if set for a tab's document, reads what follows Body. The parser waits for it.
	Rest io.Reader
}

// OK reports whether there is a response with a 2xx status.
func (r *Response) OK() bool { return r.Error == "" && r.Status/100 == 2 }

// Chunk is a piece of a streamed body, or one WebSocket message.
type Chunk struct {
	Data   []byte
	Binary bool
	By     loop.Cause // of a message that the page sends

	// Last ends the stream. For a WebSocket, Data is then the closing reason.
	Last      bool
	Error     string
	CloseCode int
}

// Loader fetches a document's subresources, data: and blob: URLs included.
type Loader interface {
	// Load returns at once. It calls done later, on the page's one goroutine,
	// and the page does not count as loaded until it has.
	Load(doc *dom.Document, request Request, done func(*Response))
}

// CrossOrigin returns the Mode and Credentials that an element's crossorigin attribute asks for.
func CrossOrigin(element *dom.Node) (mode, credentials string) {
	switch value, present := element.LookupAttr("crossorigin"); {
	case !present:
		return "", ""
	case strings.EqualFold(value, "use-credentials"):
		return "cors", "include"
	}
	return "cors", "same-origin"
}
