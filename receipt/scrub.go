package receipt

import (
	"bytes"
	"encoding/json"
	"slices"
)

// scrubber removes secrets from text. It is applied to every field that a page
// or a user can fill, and not to ids, digests or our own fixed words, which a
// short secret would otherwise corrupt.
type scrubber func(string) string

func (s scrubber) each(fields ...*string) {
	for _, field := range fields {
		if s != nil && *field != "" {
			*field = s(*field)
		}
	}
}

// document scrubs the decoded strings of a JSON value, since escaping would hide a secret.
func (s scrubber) document(raw json.RawMessage) json.RawMessage {
	if s == nil || !json.Valid(raw) {
		return raw // what is not JSON fails to encode, and is never written
	}
	var out []byte
	for {
		start := bytes.IndexByte(raw, '"')
		if start < 0 {
			return append(out, raw...)
		}
		end := start + 1
		for ; raw[end] != '"'; end++ {
			if raw[end] == '\\' {
				end++
			}
		}
		literal := []byte(raw[start : end+1])
		var text string
		_ = json.Unmarshal(literal, &text) // valid, as is the whole
		if clean := s(text); clean != text {
			literal, _ = json.Marshal(clean)
		}
		out, raw = append(append(out, raw[:start]...), literal...), raw[end+1:]
	}
}

func (e Start) into(r *Record, s scrubber) {
	s.each(&e.Name)
	e.Flags = slices.Clone(e.Flags)
	for i := range e.Flags {
		s.each(&e.Flags[i])
	}
	e.Policy = s.document(e.Policy)
	r.Type, r.Start = "start", &e
}

func (e Sandbox) into(r *Record, s scrubber) {
	s.each(&e.Detail)
	r.Type, r.Sandbox = "sandbox", &e
}

func (e Verb) into(r *Record, s scrubber) {
	s.each(&e.Name, &e.Actor)
	e.Args = s.document(e.Args)
	r.Type, r.Verb = "verb", &e
}

func (e Result) into(r *Record, s scrubber) {
	s.each(&e.Error, &e.URL, &e.Title)
	r.Type, r.Result = "result", &e
}

func (e Request) into(r *Record, s scrubber) {
	s.each(&e.Method, &e.URL, &e.Destination, &e.Reason, &e.Flag)
	r.Type, r.Request = "request", &e
}

func (e Address) into(r *Record, s scrubber) {
	s.each(&e.Address, &e.Reason, &e.Flag)
	r.Type, r.Address = "address", &e
}

func (e Response) into(r *Record, s scrubber) {
	s.each(&e.MediaType, &e.Error)
	r.Type, r.Response = "response", &e
}

func (e Message) into(r *Record, s scrubber) {
	s.each(&e.Refusal)
	r.Type, r.Message = "message", &e
}

func (e Transfer) into(r *Record, s scrubber) {
	s.each(&e.Path, &e.URL)
	r.Type, r.Transfer = "transfer", &e
}

func (e Handover) into(r *Record, s scrubber) {
	s.each(&e.Reason)
	r.Type, r.Handover = "handover", &e
}

func (e Approval) into(r *Record, s scrubber) {
	s.each(&e.Method, &e.URL)
	r.Type, r.Approval = "approval", &e
}

func (e Lock) into(r *Record, s scrubber) {
	s.each(&e.Origin)
	r.Type, r.Lock = "lock", &e
}

func (e Note) into(r *Record, s scrubber) {
	s.each(&e.Text)
	r.Type, r.Note = "note", &e
}

func (e Seal) into(r *Record, s scrubber) {
	s.each(&e.Detail)
	r.Type, r.Seal = "seal", &e
}

func (e Input) into(r *Record, _ scrubber) { r.Type, r.Input = "input", &e }

func (e Secret) into(r *Record, s scrubber) {
	s.each(&e.Origin)
	r.Type, r.Secret = "secret", &e
}

func (e Question) into(r *Record, s scrubber) {
	s.each(&e.Host)
	e.Policy = s.document(e.Policy)
	r.Type, r.Question = "question", &e
}
