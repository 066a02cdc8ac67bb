package receipt

import (
	"errors"
	"slices"
	"strings"
)

// Kept binds what a recording holds for an earlier record into the chain, or says why it holds nothing.
type Kept struct {
	Of      uint64 `json:"of"` // the seq of the start, a verb, or a request
	Parts   []Part `json:"parts,omitempty"`
	Omitted string `json:"omitted,omitempty"`
}

// Part is some content, which is stored outside the receipt.
type Part struct {
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
	Size   int64  `json:"size"`
}

func (e Kept) into(r *Record, s scrubber) {
	s.each(&e.Omitted)
	r.Type, r.Kept = "kept", &e
}

func (k *Kept) check() error {
	switch {
	case (len(k.Parts) == 0) == (k.Omitted == ""):
		return errors.New("it must have either parts or the reason for having none")
	case slices.ContainsFunc(k.Parts, Part.isMalformed):
		return errors.New("a part must have a name in small letters, a SHA-256 in hex, and a size that is not negative")
	}
	return nil
}

// isMalformed guards readers too, who make a file's name of the hash and a message of the name.
func (p Part) isMalformed() bool {
	isWord := p.Name != "" && strings.Trim(p.Name, "abcdefghijklmnopqrstuvwxyz") == ""
	return !isWord || len(p.SHA256) != 64 || strings.Trim(p.SHA256, "0123456789abcdef") != "" || p.Size < 0
}

func (past roles) checkKept(k *Kept) error {
	if k.Of == 1 || past.allowed(k.Of) == nil || k.Of != 0 && past[k.Of-1] == deniedRequest {
		return nil
	}
	return past.is(k.Of, "the start, a verb or a request", runningVerb, endedVerb)
}
