// Package wire is the protocol on the one pipe between a broker and its
// renderer: verbs go down, and requests to fetch come up.
//
// Both ends are always the same binary, so the protocol has no version and is
// not part of h5i's compatibility promise. The broker must treat every Up as
// hostile: Conn bounds a message's size, and checking its meaning is the
// broker's job.
//
// The broker sends Start, then one Call at a time. Until it sends the Reply,
// the renderer may send any other Up. Between calls the page rests, and what
// the broker sends for requests that are still open waits for the next call.
package wire

import "time"

// Down is one message from the broker. Exactly one field is set.
type Down struct {
	Start    *Start
	Call     *Call
	Response *Response
	Chunk    *Chunk
	Answer   *Answer
	Hold     *Hold
	Cancel   *Cancel
}

// Up is one message from the renderer. Exactly one pointer is set.
type Up struct {
	Tab int // whose page sends it; 0 is that of the open Call

	Ready     *Ready
	Reply     *Reply
	Request   *Request
	Abort     *Abort
	Send      *Chunk // a message for an open WebSocket, or with Last its closing
	Question  *Question
	SetCookie *SetCookie
	Store     *Store
	Inspected *InspectorMessage
	Stopping  *Stopping
}

// Cancel says that the latest Call is out of time, or no longer wanted. Its Reply must still come.
type Cancel struct{}

// Stopping answers a Cancel at once. It tells a renderer that is busy from one that is dead.
type Stopping struct{}

// Start is the first message. The renderer confines itself before it reads
// another, so the broker may send a Call without waiting for Ready.
type Start struct {
	Confine     bool
	MemoryLimit int64 // bytes; 0 is no limit

	Script        bool
	ScriptTimeout time.Duration // for one task
	Width, Height int           // the viewport, in CSS pixels
	UserAgent     string
	Language      string
	TimeZone      string // IANA name
	TimeZoneData  []byte // its TZif file, since the renderer can open none; empty is UTC

	Taped bool // each call is recorded on a Tape, or plays one
}

// Ready answers Start.
type Ready struct {
	Confined bool
	Reason   string // why not, when confinement was asked for
}

// Header is one HTTP header line. Names are in lower case.
type Header struct {
	Name, Value string
}
