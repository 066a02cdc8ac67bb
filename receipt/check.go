package receipt

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"
)

// check holds the rules of a single record. The writer applies them too, so
// that it never writes what the reader would refuse.
func (r *Record) check() error { return cmp.Or(r.checkBody(), r.checkVersion()) }

func (r *Record) checkBody() error {
	bodies := [...]struct {
		name string
		set  bool
	}{
		{"start", r.Start != nil}, {"sandbox", r.Sandbox != nil}, {"verb", r.Verb != nil},
		{"result", r.Result != nil}, {"request", r.Request != nil}, {"address", r.Address != nil},
		{"response", r.Response != nil}, {"message", r.Message != nil}, {"transfer", r.Transfer != nil},
		{"handover", r.Handover != nil}, {"approval", r.Approval != nil}, {"lock", r.Lock != nil},
		{"note", r.Note != nil}, {"seal", r.Seal != nil},
		{"input", r.Input != nil}, {"secret", r.Secret != nil}, {"question", r.Question != nil}, {"kept", r.Kept != nil},
	}
	known := false
	for _, body := range bodies {
		if body.set != (body.name == r.Type) {
			return fmt.Errorf("its body does not match its type %.40q", r.Type)
		}
		known = known || body.set
	}
	switch {
	case !known:
		return fmt.Errorf("unknown type %.40q", r.Type)
	case (r.Seq == 1) != (r.Start != nil):
		return errors.New("the first record, and no other, must be the start")
	case r.Time.IsZero() || r.Time.Location() != time.UTC:
		return errors.New("its time is missing, or not in UTC")
	case r.leastAmount() < 0:
		return errors.New("it has a negative size, status or duration")
	case r.Start != nil:
		return checkDocument(r.Start.Policy)
	case r.Verb != nil:
		return checkDocument(r.Verb.Args)
	case r.Result != nil:
		return r.refersBack(r.Result.Verb)
	case r.Request != nil:
		return cmp.Or(either(r.Request.Decision, Allow, Deny), r.refersBack(max(r.Request.Cause, r.Request.Redirect)))
	case r.Address != nil:
		return r.refersBack(r.Address.Request)
	case r.Response != nil:
		return r.refersBack(r.Response.Request)
	case r.Message != nil:
		return cmp.Or(either(r.Message.Direction, Sent, Received), r.refersBack(max(r.Message.Request, r.Message.Cause)))
	case r.Transfer != nil:
		return cmp.Or(either(r.Transfer.Direction, Sent, Received), r.refersBack(r.Transfer.Cause))
	case r.Approval != nil:
		return cmp.Or(either(r.Approval.State, Held, Approved, Denied, Lapsed, Withdrawn), r.refersBack(max(r.Approval.Cause, r.Approval.Held)))
	case r.Lock != nil:
		return r.refersBack(r.Lock.Cause)
	case r.Note != nil:
		return r.refersBack(r.Note.Cause)
	case r.Seal != nil:
		return either(r.Seal.Reason, Closed, Died, Expired)
	}
	return nil
}

func (r *Record) leastAmount() int64 {
	switch {
	case r.Request != nil:
		return r.Request.BodySize
	case r.Response != nil:
		return min(r.Response.Size, r.Response.Millis, int64(r.Response.Status))
	case r.Message != nil:
		return r.Message.Size
	case r.Transfer != nil:
		return r.Transfer.Size
	}
	return 0
}

// checkDocument refuses what two readers could take differently. The encoder
// copies a document as it is, so comparing spellings shows nothing inside one.
func checkDocument(document json.RawMessage) error {
	if len(document) == 0 {
		return nil
	}
	if !utf8.Valid(document) {
		return errors.New("it is not UTF-8")
	}
	if !json.Valid(document) { // which also bounds its depth
		return errors.New("its arguments or policy are not JSON")
	}
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	return checkKeys(decoder)
}

// checkKeys reads one value.
func checkKeys(decoder *json.Decoder) error {
	opening, err := decoder.Token()
	if err != nil || opening != json.Delim('{') && opening != json.Delim('[') {
		return err
	}
	seen := map[json.Token]bool{}
	for decoder.More() {
		if opening == json.Delim('{') {
			key, err := decoder.Token()
			if err != nil {
				return err
			}
			if seen[key] {
				return fmt.Errorf("it repeats the key %.40q", key)
			}
			seen[key] = true
		}
		if err := checkKeys(decoder); err != nil {
			return err
		}
	}
	_, err = decoder.Token()
	return err
}

func (r *Record) refersBack(seq uint64) error {
	if seq >= r.Seq {
		return fmt.Errorf("it refers to record %d, which is not before it", seq)
	}
	return nil
}

func either[T ~string](value T, allowed ...T) error {
	if !slices.Contains(allowed, value) {
		return fmt.Errorf("%.40q is not one of %v", value, allowed)
	}
	return nil
}
