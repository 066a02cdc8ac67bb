// Package recording is what --record keeps beside a receipt: its format, writing it, verifying it,
// exporting it, and playing it in place of the network.
//
// A recording is parts, each a gzip file named by the SHA-256 of its content. The receipt's kept
// records say which belong to the session, to a verb or to a request.
package recording

import (
	"net/http"
	"time"

	"h5i.dev/h5i/broker/internal/ledger"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/broker/internal/verb"
)

// Version is that of the JSON in a recording's parts.
const Version = 1

// Folder holds the parts, beside the receipt.
const Folder = "recording"

// The names of parts.
const (
	SetupPart    = "setup"    // a Setup, for the receipt's first line
	StepPart     = "step"     // a Step, for a verb
	AnswerPart   = "answer"   // what the verb printed
	PicturePart  = "picture"  // its screenshot
	FilePart     = "file"     // each file that it uploaded, or the page that it read from standard input
	ExchangePart = "exchange" // an Exchange, for a request
	SentPart     = "sent"     // its body
	BodyPart     = "body"     // that of its response, decoded
	MessagesPart = "messages" // a list of Message, for a WebSocket
)

// Setup is what the session was started with.
type Setup struct {
	Version  int            `json:"version"`
	Purpose  string         `json:"purpose"`
	Name     string         `json:"name,omitempty"`
	Folder   string         `json:"folder"` // the session's, as answers name it
	Caller   verb.Caller    `json:"caller,omitzero"`
	ByServer bool           `json:"by_server,omitempty"`
	Flags    verb.Args      `json:"flags"`
	Policy   *policy.Policy `json:"policy"`
	Grants   []secret.Grant `json:"grants,omitempty"`
	Lock     ledger.Lock    `json:"lock,omitzero"`

	FixedViewport bool          `json:"fixed_viewport,omitempty"`
	IsInspected   bool          `json:"inspected,omitempty"` // a client of the DevTools protocol drove it
	MaxTimeout    time.Duration `json:"max_timeout_ns,omitempty"`
	TimeZone      string        `json:"time_zone,omitempty"`
	TimeZoneData  []byte        `json:"time_zone_data,omitempty"`

	// Answers repeat these. A replay does too, so that a long answer is cut in the same place.
	HintFlags []string `json:"hint_flags,omitempty"`
	Caveats   []string `json:"caveats,omitempty"`
}

// Turn is a point in a session. It goes up by one as each verb, or each look through the live view, begins and ends.
type Turn int64

// Run is a stretch in which pages ran.
type Run struct {
	Began Turn   `json:"began"`
	Ended Turn   `json:"ended"`
	Calls []Call `json:"calls,omitempty"`
}

// Step is one verb.
type Step struct {
	Command verb.Command `json:"command"`
	Run
	Failure verb.Code `json:"failure,omitempty"`
	// TooSoon is true of a verb that --budget-verbs refused.
	TooSoon bool `json:"too_soon,omitempty"`
	// CancelledAfter is set if its caller did not wait for it.
	CancelledAfter time.Duration `json:"cancelled_after_ns,omitempty"`
	// Answered is the request or the host that it approved or denied.
	Answered *Held  `json:"answered,omitempty"`
	Files    []File `json:"files,omitempty"`

	// Looks let the page run since the verb before, while a person watched.
	Looks []Run `json:"looks,omitempty"`
	// Gap, if set, tells of something since the verb before that is not in the recording.
	Gap string `json:"gap,omitempty"`
}

// Held names what waited for a person, without the ID that a replay would not give it.
type Held struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Host   string `json:"host,omitempty"`
}

// File describes a FilePart.
type File struct {
	Name     string `json:"name"`
	Type     string `json:"type,omitempty"`
	Modified int64  `json:"modified,omitempty"`
}

// Call is what a renderer took in during one call, besides responses.
type Call struct {
	Kind    string    `json:"kind"`
	Tape    *Tape     `json:"tape,omitempty"`
	Lookups []*Lookup `json:"lookups,omitempty"`
}

// Tape is a wire.Tape as it is stored.
type Tape struct {
	Budget    time.Duration `json:"budget_ns"`
	Seed      []byte        `json:"seed"`
	Began     int64         `json:"began_us"`
	Clock     []int64       `json:"clock,omitempty"`
	PageClock []int64       `json:"page_clock,omitempty"`
	Arrivals  []int64       `json:"arrivals,omitempty"`
}

// Lookup is the cookies or the storage that script read.
type Lookup struct {
	Of      string   `json:"of"`
	Cookies []byte   `json:"cookies,omitempty"`
	Items   [][]byte `json:"items,omitempty"` // keys and values in turn
}

// Request is what an exchange is found by.
type Request struct {
	Method  string `json:"method"`
	URL     string `json:"url"`
	SentKey string `json:"sent_key,omitempty"` // the same for the same body, whatever its multipart boundary
	ID      uint64 `json:"id,omitempty"`       // the renderer's, which tells like requests apart that start together
}

// Exchange is one hop that the policy allows.
type Exchange struct {
	Request
	Cause    uint64 `json:"cause,omitempty"`
	SentType string `json:"sent_type,omitempty"`
	// SentWithheld is true of a body that was sent while a person had control.
	SentWithheld bool `json:"sent_withheld,omitempty"`

	Decided  Turn `json:"decided"`
	Answered Turn `json:"answered"`
	Ended    Turn `json:"ended"`

	Cached   bool     `json:"cached,omitempty"`
	HeldBack bool     `json:"held_back,omitempty"` // by a person, a lock or a budget, so that it was never sent
	Retried  bool     `json:"retried,omitempty"`
	Head     *Head    `json:"head,omitempty"`
	Whole    bool     `json:"whole,omitempty"` // the body was read to its end
	Failure  *Failure `json:"failure,omitempty"`
}

// Head is a response's, as the page was served it: after a 304, that is the cache's.
type Head struct {
	Status     int    `json:"status"`
	StatusText string `json:"status_text,omitempty"`
	// Lines has names and values in turn, as bytes, since a header need not be UTF-8.
	Lines  [][]byte `json:"lines,omitempty"`
	Length int64    `json:"length"` // of the decoded body as it was announced, or -1
}

// Header returns the head's lines.
func (h *Head) Header() http.Header {
	header := http.Header{}
	for i := 0; i+1 < len(h.Lines); i += 2 {
		header.Add(string(h.Lines[i]), string(h.Lines[i+1]))
	}
	return header
}

// Failure is why an exchange ended early.
type Failure struct {
	Kind      string    `json:"kind"`
	Code      verb.Code `json:"code,omitempty"` // of a refusal that is the session's, and not its policy's
	Message   string    `json:"message"`
	Flag      string    `json:"flag,omitempty"`
	Abandoned bool      `json:"abandoned,omitempty"` // it was no longer wanted
}

// Refusal returns the error with which the exchange was refused.
func (f *Failure) Refusal() error {
	if f.Code != "" {
		return verb.Errorf(f.Code, "%s", f.Message)
	}
	return &policy.Refusal{Reason: f.Message, Flag: f.Flag}
}

// Message is one of a WebSocket, or its end.
type Message struct {
	Turn   Turn   `json:"turn"`
	Sent   bool   `json:"sent,omitempty"`
	Binary bool   `json:"binary,omitempty"`
	Data   []byte `json:"data,omitempty"`

	CloseCode int    `json:"close_code,omitempty"` // if the server closed it, with Data as the reason
	Error     string `json:"error,omitempty"`      // if it broke
}
