package broker

import (
	"errors"

	"h5i.dev/h5i/broker/internal/verb"
)

// Code is the kind of a failure. The codes and their exit statuses are stable.
type Code string

// The codes.
const (
	NoMatch           = Code(verb.NoMatch)
	Ambiguous         = Code(verb.Ambiguous)
	StaleRef          = Code(verb.StaleRef)
	NotActionable     = Code(verb.NotActionable)
	InvalidForm       = Code(verb.InvalidForm)
	Timeout           = Code(verb.Timeout)
	Limit             = Code(verb.Limit)
	ScriptError       = Code(verb.ScriptError)
	Conflict          = Code(verb.Conflict)
	CheckFailed       = Code(verb.CheckFailed)
	WorkflowFailed    = Code(verb.WorkflowFailed)
	Usage             = Code(verb.Usage)
	ReceiptInvalid    = Code(verb.ReceiptInvalid)
	Network           = Code(verb.Network)
	NoSession         = Code(verb.NoSession)
	SessionDied       = Code(verb.SessionDied)
	NoBox             = Code(verb.NoBox)
	Unavailable       = Code(verb.Unavailable)
	Internal          = Code(verb.Internal)
	ReceiptUnwritable = Code(verb.ReceiptUnwritable)
	HumanInControl    = Code(verb.HumanInControl)
	AwaitingApproval  = Code(verb.AwaitingApproval)
	Budget            = Code(verb.Budget)
	Refused           = Code(verb.Refused)
	Config            = Code(verb.Config)
)

// Error is the failure of a command.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Retryable is true when the same command may succeed later.
	Retryable bool `json:"retryable"`
	// Hint is a shell command that gets past the failure. Message ends with it.
	Hint string `json:"hint,omitempty"`
	// Reported is true when the command's output already tells of the failure.
	Reported bool `json:"-"`

	scene verb.Scene
}

// Codes returns every code, in order of exit status.
func Codes() []Code { return each(verb.Codes(), func(c verb.Code) Code { return Code(c) }) }

// ExitStatus returns the status with which a command ends on this code.
func (c Code) ExitStatus() int { return verb.Code(c).ExitStatus() }

// Errorf returns a failure with that code.
func Errorf(code Code, format string, values ...any) *Error {
	return fromInternal(verb.Errorf(verb.Code(code), format, values...))
}

func (e *Error) Error() string { return e.Message }

// JSON returns the failure as the one line that --json prints.
func (e *Error) JSON() []byte { return e.internal().JSON() }

// Plain returns the failure as lines for a person or a model.
func (e *Error) Plain() string { return e.internal().Plain() }

func (e *Error) internal() *verb.Error {
	return &verb.Error{Code: verb.Code(e.Code), Message: e.Message, Retryable: e.Retryable, Hint: e.Hint, Reported: e.Reported, Scene: e.scene}
}

func fromInternal(e *verb.Error) *Error {
	return &Error{Code: Code(e.Code), Message: e.Message, Retryable: e.Retryable, Hint: e.Hint, Reported: e.Reported, scene: e.Scene}
}

// publicError converts an error on its way out of this package.
func publicError(err error) error {
	if failure, coded := errors.AsType[*verb.Error](err); coded {
		return fromInternal(failure)
	}
	return err
}

// internalError converts one that a program's own function has returned.
func internalError(err error) error {
	if failure, coded := errors.AsType[*Error](err); coded {
		return failure.internal()
	}
	return err
}
