package wire

// Destination is what a request is for, named as in the Fetch Standard.
type Destination string

// The destinations. ForData is fetch, XMLHttpRequest, sendBeacon and EventSource.
const (
	ForData      Destination = ""
	ForDocument  Destination = "document" // only in a Navigation
	ForFrame     Destination = "iframe"
	ForStyle     Destination = "style"
	ForScript    Destination = "script"
	ForImage     Destination = "image"
	ForFont      Destination = "font"
	ForWebSocket Destination = "websocket"
)

// Request asks the broker to fetch. The renderer answers data:, blob: and
// about: URLs itself.
type Request struct {
	ID          uint64 // chosen by the renderer, rising, never 0
	Method      string
	URL         string
	Destination Destination
	Headers     []Header // those that the page set, and a form's content-type
	Body        []byte
	Charset     string // of a form's body, so that a secret can be encoded likewise

	// Origin is that of the document that asks, or "null". Frames share a
	// renderer, so the broker can only check that it has delivered a document
	// of that origin.
	Origin         string
	Referrer       string // a full URL, which the broker trims by ReferrerPolicy
	ReferrerPolicy string

	// These take the Fetch Standard's values. Empty is what a plain link or
	// stylesheet has: navigate or no-cors, include, follow, default.
	Mode        string
	Credentials string
	Redirect    string
	Cache       string

	// Stream asks for the body in Chunks as it arrives, and not in the Response.
	Stream    bool
	Protocols []string // offered in a WebSocket handshake

	By              Cause
	Spellings       []string // the names of Headers in the letter case that the page gave
	UpgradeInsecure bool     // the document that asks has upgrade-insecure-requests

	Label Label
}

// Response answers a Request, once.
type Response struct {
	ID      uint64
	Error   string // why there is no response; the rest is then empty
	Refused bool   // the Error is the policy's doing

	URL        string // after redirects
	Redirected bool
	Type       string // basic, cors, opaque or opaqueredirect
	Status     int
	StatusText string
	Headers    []Header // those that the page may read
	Body       []byte
	Streaming  bool // Chunks follow, up to one with Last; always so for a WebSocket
	Downloaded bool // a frame's response was saved as a download, and the frame stays
}

// Chunk is a piece of a streamed body, or one WebSocket message.
type Chunk struct {
	ID     uint64
	Data   []byte
	Binary bool  // of a WebSocket message
	By     Cause // of one that the page sends

	// Last ends the stream. For a WebSocket, Data is then the closing reason.
	Last      bool
	Error     string
	CloseCode int
}

// Abort tells the broker that a request is no longer wanted.
type Abort struct {
	ID uint64
}

// Hold tells the renderer that a request waits for a person, so that no verb should wait for it, or that it no longer does.
type Hold struct {
	ID   uint64
	Held bool
}
