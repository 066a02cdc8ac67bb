package plan

import (
	"slices"

	"h5i.dev/h5i/broker/internal/recording"
	"h5i.dev/h5i/broker/internal/verb"
)

// Replay is the recording that stands in for a session's network.
type Replay struct {
	Path      string // of its receipt or its export
	Session   string // that it is of
	FinalHash string // of the receipt as it was verified
	Setup     *recording.Setup
	IsLive    bool // for open --replay, where the verbs are the user's
}

// Records reports whether the session keeps a recording.
func (p *Plan) Records() bool { return p.Args.On(verb.ArgRecord) && !p.Args.On(verb.ArgEphemeral) }

// IsRerun reports whether the session runs a recording's own verbs again.
func (p *Plan) IsRerun() bool { return p.Replay != nil && !p.Replay.IsLive }

// HintFlags returns those that a command for another such session needs, besides its hosts.
func (p *Plan) HintFlags() []string {
	if p.IsRerun() {
		return p.Replay.Setup.HintFlags
	}
	words := p.flagWords(slices.Concat(verb.PageFlags(), verb.SessionFlags()))
	if p.Replay != nil { // or the next session would reach the network
		words = append(words, p.Given.Words([]verb.Arg{verb.ArgReplay})...)
	}
	return words
}
