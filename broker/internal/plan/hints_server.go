package plan

import (
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// serverHints are for a caller of h5i mcp or h5i serve, who cannot change the operator's flags.
type serverHints struct{ *Plan }

func (h serverHints) session() []string { return []string{"--session", h.Dir.ID()} }

func (h serverHints) Lacks(what string, flag verb.Arg, _ string) *verb.Error {
	failure := lacking(what, flag)
	failure.Message += ". " + askOperator(flag.Label())
	return failure
}

func (h serverHints) Admit(failure *verb.Error, refusal *policy.Refusal, _ string, leaving bool) *verb.Error {
	if h.Policy.PublicOnly() && leaving {
		failure.Message += ". If it is public, open can start a session on it, with new or another session name"
	} else {
		failure.Message += ". " + askOperator(safetext.Line(refusal.Flag))
	}
	return failure
}

func (h serverHints) AdmitAll([]*policy.Refusal, string) string {
	return ", which only the operator can give"
}

func (h serverHints) Supply(_ string, flags []string, refusals ...*policy.Refusal) string {
	wanted := phrase.Shell(flags...)
	for _, refusal := range refusals {
		wanted += " " + refusal.Flag
	}
	return ". " + askOperator(wanted)
}

func (h serverHints) grant(failure *verb.Error, wanted secret.Grant, _ string) *verb.Error {
	failure.Message += ". " + askOperator(phrase.Shell(verb.ArgSecret.Label(), wanted.String()))
	return failure
}

func (h serverHints) Changed(_ verb.Values, changed []verb.Arg) error {
	return verb.Errorf(verb.Refused, "session %s is live, and %s cannot change in it; open with new starts another",
		h.Name, changed[0].Name)
}

// askOperator says how a server's session gets a flag that it lacks.
func askOperator(flags string) string {
	return "Only the operator can allow that, by adding " + flags + " to the command that starts h5i"
}
