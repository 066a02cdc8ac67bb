package page

import (
	"fmt"

	"h5i.dev/h5i/engine/note"
)

// Code classifies a Failure, with the names of the command line.
type Code string

// The codes.
const (
	Usage         Code = "usage"
	NoMatch       Code = "no-match"
	Ambiguous     Code = "ambiguous"
	StaleRef      Code = "stale-ref"
	NotActionable Code = "not-actionable"
	InvalidForm   Code = "invalid-form"
	Timeout       Code = "timeout"
	Limit         Code = "limit"
	ScriptError   Code = "script-error"
	Refused       Code = "refused"
	NetworkError  Code = "network"
)

// Failure says why a verb could not be done, and what to do next.
type Failure struct {
	Code    Code
	Message string
	Request uint64    // the request whose failure this is, or 0
	Cause   note.Kind // if there is one that the host can tell its user a way past
}

func (f *Failure) Error() string { return f.Message }

// Fail returns a *Failure.
func Fail(code Code, format string, args ...any) error {
	return &Failure{Code: code, Message: fmt.Sprintf(format, args...)}
}

// FailBecause is Fail with a cause, such as note.ScriptOff.
func FailBecause(cause note.Kind, code Code, format string, args ...any) error {
	return &Failure{Code: code, Message: fmt.Sprintf(format, args...), Cause: cause}
}

// asNote tells of a failure that is no verb's.
func (f *Failure) asNote() note.Note { return note.Note{Kind: f.Cause, Detail: f.Message} }
