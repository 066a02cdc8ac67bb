package answer

import (
	"encoding/json"
	"time"

	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/fields"
	"h5i.dev/h5i/broker/internal/ledger"
	"h5i.dev/h5i/broker/internal/present"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/broker/internal/verb"
)

// Result is a page verb's answer in JSON.
type Result struct {
	verb.Success
	Session string   `json:"session"`
	URL     string   `json:"url"`
	Title   string   `json:"title"`
	Status  int      `json:"status"`
	Notes   []string `json:"notes"`
	Receipt string   `json:"receipt,omitempty"`
	Control string   `json:"control,omitempty"`

	Tabs []tab.Summary `json:"tabs,omitzero"`

	Lock      *ledger.Lock  `json:"lock,omitempty"`
	Approvals []HeldRequest `json:"approvals,omitzero"`
	Answered  *HeldRequest  `json:"answered,omitempty"`
	Outcome   *Outcome      `json:"outcome,omitempty"`  // of the request that was answered
	Outcomes  []Outcome     `json:"outcomes,omitempty"` // of the latest that were

	PolicyDigest string `json:"policy_digest,omitempty"` // once a person has admitted a host

	Requests  []Request    `json:"requests,omitzero"`
	Download  *feed.Saved  `json:"download,omitempty"`
	Downloads []feed.Saved `json:"downloads,omitempty"` // if there were several

	Nodes    []present.Node      `json:"nodes,omitzero"`
	Target   *present.Node       `json:"target,omitempty"` // of an action, as it is afterwards
	Markdown *string             `json:"markdown,omitempty"`
	Text     *string             `json:"text,omitempty"`
	HTML     *string             `json:"html,omitempty"`
	Data     json.RawMessage     `json:"data,omitempty"`
	Value    json.RawMessage     `json:"value,omitempty"`
	Console  []feed.ConsoleEntry `json:"console,omitzero"`

	Changes        []present.Node `json:"changes,omitzero"` // of an action that stayed on its page
	ChangesOmitted int            `json:"changes_omitted,omitempty"`

	Actions  json.RawMessage `json:"actions,omitempty"`
	Manifest json.RawMessage `json:"manifest,omitempty"`
	Workflow *Workflow       `json:"workflow,omitempty"`

	Response   *Response `json:"response,omitempty"` // whose body is Text
	Screenshot *Picture  `json:"screenshot,omitempty"`

	Truncated  bool `json:"truncated,omitempty"`
	NextOffset int  `json:"next_offset,omitempty"`
}

// Request is a request as a verb's answer shows it.
type Request struct {
	Seq      uint64 `json:"seq"`
	Method   string `json:"method"`
	URL      string `json:"url"`
	Decision string `json:"decision"`
	Reason   string `json:"reason,omitempty"`
	Status   int    `json:"status,omitempty"`
	Cached   bool   `json:"cached"`
	Error    string `json:"error,omitempty"`
	Cause    uint64 `json:"cause"`
	Lane     string `json:"lane"`
}

// Response is the head of one that the page has read.
type Response struct {
	Seq    uint64 `json:"seq"`
	Method string `json:"method"`
	URL    string `json:"url"`
	Status int    `json:"status"`
	Type   string `json:"type"`
}

// Picture is a screenshot in a verb's answer.
type Picture struct {
	Path   string `json:"path"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Size   int    `json:"size"`
	SHA256 string `json:"sha256"`
	PNG    []byte `json:"png,omitempty"` // for a caller that cannot read the file
}

// Workflow is a site's answer to a batch.
type Workflow struct {
	Protocol    string          `json:"protocol"`
	Endpoint    string          `json:"endpoint"`
	Status      int             `json:"status"`
	PageUpdated bool            `json:"page_updated"`
	Result      json.RawMessage `json:"result"`
}

// HeldRequest is one that waits for a person. Its Method, URL and Fields come from the page.
type HeldRequest struct {
	ID      uint64         `json:"id"` // its seq in the receipt
	Method  string         `json:"method"`
	URL     string         `json:"url"`
	Socket  bool           `json:"socket,omitempty"` // a WebSocket, whose messages are then not held
	Size    int            `json:"size"`             // of the body
	Fields  []fields.Field `json:"fields"`           // the body, without secrets or what looks like a credential
	Expires time.Time      `json:"expires,omitzero"`

	// These make it a question of --ask: the request was refused, and a person may admit its host. It never expires.
	Host   string `json:"host,omitempty"`
	Assets bool   `json:"assets,omitempty"` // for styles, scripts, images and fonts only
	Reason string `json:"reason,omitempty"` // for the refusal
}
