package answer

import (
	"time"

	"h5i.dev/h5i/receipt"
)

// Delivery is how far a request has got.
type Delivery string

// The deliveries.
const (
	Sending    Delivery = "sending"    // it was approved, and has not ended
	Delivered  Delivery = "delivered"  // the server answered, with any status
	Unanswered Delivery = "unanswered" // it may have arrived
	NotSent    Delivery = "not-sent"
)

// Outcome is what has become of a request that was held. Its Method and URL come from the page, and Text may quote a server.
type Outcome struct {
	ID      uint64                `json:"id"` // as it was held
	Method  string                `json:"method"`
	URL     string                `json:"url"`
	Answer  receipt.ApprovalState `json:"answer"`
	Time    time.Time             `json:"time"` // of that answer
	State   Delivery              `json:"state"`
	Request uint64                `json:"request,omitempty"` // its seq in requests, if it was approved
	Status  int                   `json:"status,omitempty"`
	Text    string                `json:"text"` // all of that, for a person
}

// Approvals is what waits for a person, and what has become of the latest requests that did, oldest first.
type Approvals struct {
	Held     []HeldRequest `json:"held"`
	Outcomes []Outcome     `json:"outcomes"`
}
