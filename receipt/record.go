// Package receipt writes, reads and verifies a session's log: one JSON object
// a line, each holding the SHA-256 of the line before. docs/receipts.md
// describes the format.
package receipt

import (
	"encoding/json"
	"time"
)

const (
	// Version is the first format, which is still read.
	Version = 1
	// LatestVersion is the format that this package writes, and the newest that it reads.
	LatestVersion = 2
)

// Record is one line. Exactly one of its pointers is set, the one that Type names.
type Record struct {
	Version int       `json:"v"`
	Seq     uint64    `json:"seq"` // the line number, from 1
	Time    time.Time `json:"time"`
	Type    string    `json:"type"`

	Start    *Start    `json:"start,omitempty"`
	Sandbox  *Sandbox  `json:"sandbox,omitempty"`
	Verb     *Verb     `json:"verb,omitempty"`
	Result   *Result   `json:"result,omitempty"`
	Request  *Request  `json:"request,omitempty"`
	Address  *Address  `json:"address,omitempty"`
	Response *Response `json:"response,omitempty"`
	Message  *Message  `json:"message,omitempty"`
	Transfer *Transfer `json:"transfer,omitempty"`
	Handover *Handover `json:"handover,omitempty"`
	Approval *Approval `json:"approval,omitempty"`
	Lock     *Lock     `json:"lock,omitempty"`
	Note     *Note     `json:"note,omitempty"`
	Seal     *Seal     `json:"seal,omitempty"`

	// Since version 2.
	Input    *Input    `json:"input,omitempty"`
	Secret   *Secret   `json:"secret,omitempty"`
	Question *Question `json:"question,omitempty"`
	Kept     *Kept     `json:"kept,omitempty"`

	Prev string `json:"prev"` // hex SHA-256 of the line before, without its newline; empty on line 1
}

// Event is what a Log appends: a value of one of the types that Record points to.
type Event interface {
	// into puts a scrubbed copy of the event in r.
	into(r *Record, scrub scrubber)
}

// Start is the first record, and appears once.
type Start struct {
	Session      string          `json:"session"`
	Name         string          `json:"name,omitempty"`
	Policy       json.RawMessage `json:"policy,omitempty"`
	PolicyDigest string          `json:"policy_digest,omitempty"`
	Lane         string          `json:"lane,omitempty"`
	RestoredFrom string          `json:"restored_from,omitempty"`
	H5I          string          `json:"h5i,omitempty"`   // the program's version
	Flags        []string        `json:"flags,omitempty"` // that it was opened with, such as budgets
}

// Sandbox is the confinement that a renderer got.
type Sandbox struct {
	Confined bool   `json:"confined"`
	Detail   string `json:"detail,omitempty"` // the mechanisms, or why there are none
}

// Verb is a command, recorded before it is admitted or run.
type Verb struct {
	Name  string          `json:"name"`
	Args  json.RawMessage `json:"args,omitempty"` // the caller redacts passwords
	Actor string          `json:"actor,omitempty"`
}

// Result is how a verb ended.
type Result struct {
	Verb  uint64 `json:"verb"`
	OK    bool   `json:"ok"`
	Code  string `json:"code,omitempty"`
	Error string `json:"error,omitempty"`
	URL   string `json:"url,omitempty"`   // of the page afterwards
	Title string `json:"title,omitempty"` // of a page that the verb loaded
}

// Decision is the policy's answer.
type Decision string

// The decisions.
const (
	Allow Decision = "allow"
	Deny  Decision = "deny"
)

// Request is the decision on one hop, recorded before its name is resolved.
type Request struct {
	Method      string   `json:"method"`
	URL         string   `json:"url"`
	Destination string   `json:"destination,omitempty"`
	Decision    Decision `json:"decision"`
	Reason      string   `json:"reason,omitempty"`
	Flag        string   `json:"flag,omitempty"` // that would have admitted it
	Cached      bool     `json:"cached,omitempty"`
	Cause       uint64   `json:"cause,omitempty"`    // the seq of the verb, or of a person's Input
	Redirect    uint64   `json:"redirect,omitempty"` // the seq of the hop that redirected here
	Lane        string   `json:"lane,omitempty"`
	BodySize    int64    `json:"body_size,omitempty"`

	// Since version 2.
	Actor   Actor `json:"actor,omitempty"`
	Secrets Names `json:"secrets,omitempty"` // that it carries
}

// Address overrules an allowed Request of which nothing was then sent: its name resolved
// to a refused address, or a lock or a spent budget came while it was connecting.
type Address struct {
	Request uint64 `json:"request"`
	Address string `json:"address,omitempty"`
	Reason  string `json:"reason"`
	Flag    string `json:"flag,omitempty"`
}

// Response is how an allowed Request ended.
type Response struct {
	Request   uint64 `json:"request"`
	Status    int    `json:"status,omitempty"` // 0 if nothing answered
	MediaType string `json:"media_type,omitempty"`
	Size      int64  `json:"size,omitempty"` // after decoding
	Millis    int64  `json:"ms,omitempty"`
	Error     string `json:"error,omitempty"`

	// Since version 2.
	Unsent bool `json:"unsent,omitempty"` // it failed before any of it had left
}

// Direction is the way that data went, seen from the session.
type Direction string

// The directions.
const (
	Sent     Direction = "sent"
	Received Direction = "received"
)

// Message is one WebSocket message.
type Message struct {
	Request   uint64    `json:"request"` // the handshake
	Cause     uint64    `json:"cause,omitempty"`
	Direction Direction `json:"direction"`
	Size      int64     `json:"size"`
	Binary    bool      `json:"binary,omitempty"`
	SHA256    string    `json:"sha256,omitempty"`
	Refusal   string    `json:"refusal,omitempty"` // why it was not sent

	// Since version 2.
	Actor   Actor `json:"actor,omitempty"`
	Secrets Names `json:"secrets,omitempty"`
}

// Transfer is a file given to a page (Sent) or downloaded (Received).
type Transfer struct {
	Cause     uint64    `json:"cause,omitempty"`
	Direction Direction `json:"direction"`
	Path      string    `json:"path"`
	URL       string    `json:"url,omitempty"`
	Size      int64     `json:"size"`
	SHA256    string    `json:"sha256,omitempty"`
}

// Handover passes control of the session.
type Handover struct {
	To     string `json:"to"` // such as "human" or "agent"
	Reason string `json:"reason,omitempty"`
}

// ApprovalState is where a request that needs a person stands.
type ApprovalState string

// The states. Each Held is followed by at most one of the others.
const (
	Held      ApprovalState = "held"
	Approved  ApprovalState = "approved"
	Denied    ApprovalState = "denied"
	Lapsed    ApprovalState = "lapsed"    // nobody answered
	Withdrawn ApprovalState = "withdrawn" // the page or the session moved on
)

// Approval is a request's wait for a person, or its end. The Request follows that.
type Approval struct {
	Cause  uint64        `json:"cause,omitempty"`
	State  ApprovalState `json:"state"`
	Held   uint64        `json:"held,omitempty"` // the seq of the record that began the wait
	Method string        `json:"method"`
	URL    string        `json:"url"`
}

// Lock narrows a session for good.
type Lock struct {
	Cause  uint64 `json:"cause,omitempty"`  // 0 if it was inherited
	Origin string `json:"origin,omitempty"` // the only one left; empty for no network
}

// Note is anything else that a reader should know.
type Note struct {
	Cause uint64 `json:"cause,omitempty"`
	Text  string `json:"text"`
}

// Ending is why a session ended.
type Ending string

// The endings.
const (
	Closed  Ending = "closed"
	Died    Ending = "died"
	Expired Ending = "expired"
)

// Seal is the last record.
type Seal struct {
	Reason    Ending `json:"reason"`
	Detail    string `json:"detail,omitempty"`
	Key       string `json:"key,omitempty"`       // the signer's public key, as KeyText writes it
	Signature string `json:"signature,omitempty"` // Ed25519, in hex
}
