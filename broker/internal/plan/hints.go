package plan

import (
	"errors"
	"slices"

	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/broker/internal/verb"
)

// Hints tells the way past a refusal. That depends on who can change a session's
// flags: whoever is at the shell, or only the operator of a server.
type Hints interface {
	// Lacks refuses something, on the page at address, that a flag of open would have permitted.
	Lacks(what string, flag verb.Arg, address string) *verb.Error
	// Admit adds to a request's failure how its host could be admitted. leaving is true
	// for a navigation away from a page. address is where a new session should start.
	Admit(failure *verb.Error, refusal *policy.Refusal, address string, leaving bool) *verb.Error
	// AdmitAll ends a sentence about the hosts that the page at address was refused.
	AdmitAll(refusals []*policy.Refusal, address string) string
	// Supply ends a sentence about the flags and hosts that the page at address needs.
	Supply(address string, flags []string, refusals ...*policy.Refusal) string
	// Changed refuses an open in a live session, whose args differ from it in some flags.
	Changed(args verb.Values, changed []verb.Arg) error
	// grant adds to a failure how a secret could be granted to the page at address.
	grant(failure *verb.Error, wanted secret.Grant, address string) *verb.Error
	// session returns the words that pick this session.
	session() []string
}

// Hints returns those that suit the session's user.
func (p *Plan) Hints() Hints {
	var hints Hints = shellHints{p}
	if p.Server != "" || p.IsRerun() && p.Replay.Setup.ByServer {
		hints = serverHints{p}
	}
	if p.Args.On(verb.ArgAsk) {
		return askingHints{hints, p}
	}
	return hints
}

// Untypable is the failure to type a secret, on the page at address, with how it could be granted there.
func (p *Plan) Untypable(err error, address string) *verb.Error {
	ungranted, ok := errors.AsType[*secret.Ungranted](err)
	if !ok {
		return verb.AsError(err, verb.Config)
	}
	failure := verb.AsError(err, verb.Refused)
	if policy.OriginOf(ungranted.Wanted.Origin) == "" {
		return failure
	}
	p.Known.needGrant(ungranted.Wanted)
	return p.Hints().grant(failure, ungranted.Wanted, address)
}

// Command returns the command line for a verb on this session.
func (p *Plan) Command(words ...string) string {
	return "h5i browser " + phrase.Shell(slices.Concat(words, p.Hints().session())...)
}

func lacking(what string, flag verb.Arg) *verb.Error {
	return verb.Errorf(verb.Refused, "%s needs a session that was opened with %s", what, flag.Label())
}
