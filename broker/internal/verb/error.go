package verb

import (
	"errors"
	"fmt"
	"strings"
)

// Code is the kind of a failure. The codes and their exit statuses are stable.
type Code string

// The codes.
const (
	NoMatch           Code = "no-match"
	Ambiguous         Code = "ambiguous"
	StaleRef          Code = "stale-ref"
	NotActionable     Code = "not-actionable"
	InvalidForm       Code = "invalid-form"
	Timeout           Code = "timeout"
	Limit             Code = "limit"
	ScriptError       Code = "script-error"
	Conflict          Code = "conflict"
	CheckFailed       Code = "check-failed"
	WorkflowFailed    Code = "workflow-failed"
	Usage             Code = "usage"
	ReceiptInvalid    Code = "receipt-invalid"
	Network           Code = "network"
	NoSession         Code = "no-session"
	SessionDied       Code = "session-died"
	NoBox             Code = "no-box"
	Unavailable       Code = "unavailable"
	Internal          Code = "internal"
	ReceiptUnwritable Code = "receipt-unwritable"
	HumanInControl    Code = "human-in-control"
	AwaitingApproval  Code = "awaiting-approval"
	Budget            Code = "budget"
	Refused           Code = "refused"
	Config            Code = "config"
)

// Codes returns every code, in order of exit status.
func Codes() []Code {
	return []Code{
		NoMatch, Ambiguous, StaleRef, NotActionable, InvalidForm, Timeout, Limit, ScriptError, Conflict,
		CheckFailed, WorkflowFailed, Usage, ReceiptInvalid, Network, NoSession, SessionDied, NoBox, Unavailable,
		Internal, ReceiptUnwritable, HumanInControl, AwaitingApproval, Budget, Refused, Config,
	}
}

// ExitStatus returns the status with which a command ends on this code.
func (c Code) ExitStatus() int {
	switch c {
	case Usage:
		return 64
	case ReceiptInvalid:
		return 65
	case Network:
		return 68
	case NoSession, SessionDied, NoBox, Unavailable:
		return 69
	case Internal:
		return 70
	case ReceiptUnwritable:
		return 74
	case HumanInControl, AwaitingApproval, Budget:
		return 75
	case Refused:
		return 77
	case Config:
		return 78
	default:
		return 1
	}
}

// Error is the failure of a command.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Retryable is true when the same command may succeed later.
	Retryable bool `json:"retryable"`
	// Hint is a shell command that gets past the failure. Message ends with it.
	Hint string `json:"hint,omitempty"`
	// Reported is true when the command's output already tells of the failure.
	Reported bool  `json:"-"`
	Scene    Scene `json:"-"`
}

// Scene is where a session stood when a verb failed.
type Scene struct {
	Session   string   `json:"session,omitempty"`
	URL       string   `json:"url,omitempty"`
	Notes     []string `json:"notes,omitempty"`
	PageNotes []string `json:"page_notes,omitempty"`
	Origin    string   `json:"origin,omitempty"`
	FromPage  bool     `json:"from_page,omitempty"` // the renderer wrote the message
}

func (e *Error) Error() string { return e.Message }

// Errorf returns a failure with that code.
func Errorf(code Code, format string, values ...any) *Error {
	retryable := code == Timeout || code == Network || code == HumanInControl || code == AwaitingApproval
	return &Error{Code: code, Message: fmt.Sprintf(format, values...), Retryable: retryable}
}

// Hint ends the message with a command to run, after the words that lead up to it.
func Hint(e *Error, lead, command string) *Error {
	e.Message += "\n" + lead + ": " + command
	e.Hint = command
	return e
}

// AsError gives an error the fallback code, unless it has one. It is nil for nil.
func AsError(err error, fallback Code) *Error {
	if err == nil {
		return nil
	}
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	return Errorf(fallback, "%v", err)
}

// IsFinal reports whether a failure leaves nothing to carry on with.
func IsFinal(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return !ok || failure.Code == ReceiptUnwritable || failure.Code == SessionDied
}

// Cancelled is the failure of a command whose caller has gone.
func Cancelled() *Error {
	return Errorf(Timeout, "the command was cancelled, which stops its verb; what that had done by then stays done")
}

// Brief returns an error's first line, which leaves out any hint.
func Brief(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
