package receipt

import (
	"encoding/json"
	"strings"
)

// Actor is who made a request.
type Actor string

// The actors. What a page's script does in answer to an action, at once or later, is the doing of whoever acted.
const (
	Agent  Actor = "agent"
	Person Actor = "person" // in the live view
	Page   Actor = "page"   // by itself, as when it loads its styles or polls
)

// Names are the names of secrets, with a space between them. In JSON they are a list.
// They are no slice, so that records can be compared with ==.
type Names string

// NamesOf joins names, which hold no white space.
func NamesOf(names []string) Names { return Names(strings.Join(names, " ")) }

// List is never nil.
func (n Names) List() []string { return append([]string{}, strings.Fields(string(n))...) }

// MarshalJSON writes a list.
func (n Names) MarshalJSON() ([]byte, error) { return json.Marshal(n.List()) }

// UnmarshalJSON reads a list.
func (n *Names) UnmarshalJSON(data []byte) error {
	var names []string
	err := json.Unmarshal(data, &names)
	*n = NamesOf(names)
	return err
}

// Input is something that a person began to do in the live view. Like a verb, it can be a cause.
// It does not say which keys were pressed, or how many.
type Input struct {
	View uint64 `json:"view"` // the seq of the view verb
	Kind string `json:"kind"` // such as "click", "keys" or "reload"
}

// Secret is a secret that a verb is about to type into a page.
type Secret struct {
	Cause  uint64 `json:"cause"`
	Name   string `json:"name"`
	Code   bool   `json:"code,omitempty"` // only its one-time code is typed
	Origin string `json:"origin"`         // of the page
}

// QuestionState is where a question about a host stands.
type QuestionState string

// The states. Each Asked is followed by at most one of the others.
const (
	Asked    QuestionState = "asked"
	Admitted QuestionState = "admitted" // by a person, who need not have been asked
	Declined QuestionState = "declined"
	Dropped  QuestionState = "dropped" // a lock or another answer has made it pointless
)

// Question asks a person whether to admit a host to the policy, or ends that wait.
type Question struct {
	Cause   uint64        `json:"cause,omitempty"`
	State   QuestionState `json:"state"`
	Asked   uint64        `json:"asked,omitempty"` // the seq of the record that asked
	Host    string        `json:"host"`            // a pattern, as in the allowlist
	Assets  bool          `json:"assets,omitempty"`
	Private bool          `json:"private,omitempty"` // though it is a private address or a blocked port

	// These come with Admitted, and hold from this record on.
	Policy       json.RawMessage `json:"policy,omitempty"`
	PolicyDigest string          `json:"policy_digest,omitempty"`
}
