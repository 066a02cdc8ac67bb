// Package plan is all that is settled before a session starts, and the hints that
// follow from it: what to run, or whom to ask, to get a session that can do more.
package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/net/http/httpguts"

	"h5i.dev/h5i/broker/internal/agent"
	"h5i.dev/h5i/broker/internal/credential"
	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
)

// Purpose is the command that a session was started for.
type Purpose string

// The purposes. Only a session to browse in has a process of its own, and outlives its command.
const (
	Browsing  Purpose = "open"
	Reading   Purpose = "read"
	Verifying Purpose = "verify"
)

// Plan never changes, but for Known. The command works it out, so that a mistake is refused before anything exists.
type Plan struct {
	Purpose Purpose
	Caller  verb.Caller
	Given   verb.Values // the arguments of the command that asked for the session
	Args    verb.Values // its flags, as the profile or the server leaves them
	Name    string
	Dir     store.Dir
	Home    store.Home
	WorkDir string
	BoxID   string    // with --in
	Server  store.Dir // of the server that opened it, whose ledger it shares and with which it ends
	Ledger  string    // a file in which the sessions of one long read share their budgets

	Policy        *policy.Policy
	Grants        []secret.Grant
	Secrets       map[string][]byte // by environment variable
	Credentials   credential.List
	Restore       store.Dir
	Identity      string        // the name of one to start from
	Width, Height int           // of the viewport at the start
	FixedViewport bool          // a server's operator has set it
	MaxTimeout    time.Duration // if the profile bounds a verb's --timeout
	IsInspected   bool          // a client of the DevTools protocol drives it
	Unsplit       bool          // the renderer runs inside the broker
	Caveats       []string      // what holds for the whole session because of where its command runs
	Replay        *Replay       // if its network is a recording

	Known Known `json:"-"`
}

// Lasts reports whether the session outlives its command. Others then read its state
// from disk, and it is over once it has no page.
func (p *Plan) Lasts() bool { return p.Purpose == Browsing }

// KeepsIdentity reports whether cookies and storage are written to disk.
func (p *Plan) KeepsIdentity() bool { return p.Lasts() && !p.Args.On(verb.ArgEphemeral) }

// UpdatesIdentity reports whether changes go back to the named identity. Each pass of verify must start alike.
func (p *Plan) UpdatesIdentity() bool {
	return p.Identity != "" && p.Purpose != Verifying && !p.Args.On(verb.ArgEphemeral)
}

// HearsConsole reports whether all that pages log goes to the feed.
func (p *Plan) HearsConsole() bool { return p.Purpose == Verifying && p.Script() }

// Script reports whether pages' script runs.
func (p *Plan) Script() bool { return p.Args.On(verb.ArgScript) }

// UserAgent returns the User-Agent header.
func (p *Plan) UserAgent() string {
	return cmp.Or(p.Args.Text(verb.ArgUserAgent), fetch.DefaultUserAgent)
}

// WhyUnconfined returns why the renderer is not to be confined, or "".
func (p *Plan) WhyUnconfined() string {
	switch {
	case p.Unsplit:
		return "H5I_BROWSER_NO_SPLIT=1 runs it inside the broker, with no limit on its memory"
	case p.Args.On(verb.ArgNoSandbox):
		return "--no-sandbox was given"
	}
	return ""
}

// CheckPageFlags judges the flags that shape a page, and sets the viewport from them.
func (p *Plan) CheckPageFlags() error {
	size, err := verb.ParseViewport(p.Args.Text(verb.ArgViewport))
	if err != nil {
		return fmt.Errorf("--viewport %w", err)
	}
	p.Width, p.Height = size[0], size[1]
	for _, arg := range []verb.Arg{verb.ArgUserAgent, verb.ArgLanguage} {
		if !httpguts.ValidHeaderFieldValue(p.Args.Text(arg)) {
			return fmt.Errorf("%s has a character that a header cannot hold", arg.Label())
		}
	}
	if why := p.WhyUnconfined(); why != "" && p.Args.On(verb.ArgRequireSandbox) {
		return errors.New("--require-sandbox cannot be met, since " + why)
	}
	if p.Args.Size(verb.ArgMaxMemory) < 128<<20 {
		return errors.New("--max-memory must be at least 128M, or the renderer cannot start")
	}
	if tabs := p.Args.Count(verb.ArgMaxTabs); tabs < 4 || tabs > 1000 {
		return errors.New("--max-tabs must be from 4 to 1000")
	}
	if p.Args.Size(verb.ArgMaxResponse) > 500<<20 {
		return errors.New("--max-response can be at most 500M")
	}
	return nil
}

// GivenFlags returns the flags that the session was opened with.
func (p *Plan) GivenFlags() []string {
	return p.flagWords(slices.Concat(verb.NetworkFlags(), verb.PageFlags(), verb.SessionFlags()))
}

// flagWords writes those of the flags that the session has, and its secrets, identity and credentials, as on a command line.
func (p *Plan) flagWords(flags []verb.Arg) []string {
	words := p.Args.Words(flags)
	for _, grant := range p.Grants {
		words = append(words, verb.ArgSecret.Label(), grant.String())
	}
	if p.Identity != "" {
		words = append(words, verb.ArgIdentity.Label(), p.Identity)
	}
	return append(words, p.Credentials.Words()...)
}

// Guarded returns the paths that nothing may give to a page.
func (p *Plan) Guarded() []string { return append(p.Home.Parts(), p.Credentials.Files()...) }

// Unwritable is the failure to keep a receipt under a home.
func Unwritable(home store.Home, err error) *verb.Error {
	advice := "Make room in " + string(home) + ", or set H5I_HOME to a directory that can be written."
	switch sandbox := agent.Sandbox(); {
	case agent.IsDenial(err) && sandbox != "":
		advice = sandbox.ForFolder(string(home)) + " A session needs more than that. " + sandbox.ForSessions()
	case agent.IsDenial(err):
		advice = "Get permission to write to " + string(home) + ", or set H5I_HOME to a directory that can be written."
	}
	return verb.Errorf(verb.ReceiptUnwritable, "no receipt can be kept, so nothing was sent: %v\n%s", err, advice)
}
