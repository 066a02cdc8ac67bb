package plan

import (
	"cmp"
	"slices"
	"strings"

	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// shellHints are for a user at a shell, who can start another session with other flags.
type shellHints struct{ *Plan }

func (h shellHints) session() []string {
	if h.Name == store.DefaultName {
		return nil
	}
	return []string{"--session", h.Name}
}

func (h shellHints) Lacks(what string, flag verb.Arg, address string) *verb.Error {
	return verb.Hint(lacking(what, flag), "To start one", h.again(address, []string{flag.Label()}))
}

func (h shellHints) Admit(failure *verb.Error, refusal *policy.Refusal, address string, _ bool) *verb.Error {
	lead := "To admit it with " + refusal.Flag
	if h.Lasts() {
		lead += ", start a new session"
	}
	return verb.Hint(failure, safetext.Line(lead), safetext.Line(h.again(address, nil, refusal)))
}

func (h shellHints) AdmitAll(refusals []*policy.Refusal, address string) string {
	return ". If it does not work without them: " + h.again(address, nil, refusals...)
}

func (h shellHints) Supply(address string, flags []string, refusals ...*policy.Refusal) string {
	return ": " + h.again(address, flags, refusals...)
}

func (h shellHints) grant(failure *verb.Error, wanted secret.Grant, address string) *verb.Error {
	command := h.again(address, []string{verb.ArgSecret.Label(), wanted.String()})
	return verb.Hint(failure, "Only if the user meant "+wanted.Origin+" to have it", command)
}

func (h shellHints) Changed(args verb.Values, changed []verb.Arg) error {
	opened, err := policy.ParseInput(args.Text(verb.ArgURL))
	if err != nil {
		return verb.AsError(err, verb.Usage)
	}
	credentials, _ := credentialsIn(args) // which Admits has read
	words := slices.Concat([]string{"open", opened.Public(), "--new"}, args.Words(openFlags()), credentials.Words())
	changes := append(args.Words(changed), credentials.Without(h.Credentials).Words()...)
	switch {
	case args.Has(verb.ArgRestore) || args.Has(verb.ArgIdentity):
	case h.Identity != "":
		words = append(words, verb.ArgIdentity.Label(), h.Identity)
	case h.KeepsIdentity():
		words = append(words, "--restore", h.Dir.ID())
	}
	failure := verb.Errorf(verb.Refused, "session %s is live and its policy never changes, but %s would change it",
		h.Dir.ID(), phrase.Shell(changes...))
	return verb.Hint(failure, "To replace it with a new session", h.Command(words...))
}

// again returns the command that does what this session was started for on a URL,
// with its cookies, with more flags or more hosts, and with all else that it is known to need.
func (h shellHints) again(url string, more []string, refusals ...*policy.Refusal) string {
	open, _ := policy.Parse(url)
	var command string
	rules, known := h.Rules(), h.Known.needed()
	switch h.Purpose {
	case Verifying:
		return h.verifyAgain(more, refusals)
	case Reading:
		command = phrase.Shell("h5i", "browser", "read", url)
		kept := []verb.Arg{verb.ArgReadFormat, verb.ArgMain, verb.ArgSelector, verb.ArgPages, verb.ArgMaxBytes, verb.ArgRestore}
		more = append(h.Given.Words(kept), more...)
		if open != nil && len(h.Given.List(verb.ArgURLs)) != 1 {
			rules, known = rules.OpenedOnly(open), needs{} // or each URL's hint would name the hosts of all
		}
	default:
		command = h.Command("open", url, "--new")
		if h.KeepsIdentity() && h.Identity == "" {
			command += " --restore " + h.Dir.ID()
		}
	}
	more = append(more, known.flags(url, more)...)
	for _, refusal := range known.hosts {
		if h.Known.Question(refusal.Admission()) != Denied {
			refusals = append(slices.Clip(refusals), refusal)
		}
	}
	flags := h.HintFlags()
	parts := []string{command, strings.TrimSpace(rules.Flags(open, refusals...)), phrase.Shell(flags...), phrase.Shell(more...)}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

// flags returns those that the page at an address needs besides hosts, and that are not among the given ones.
func (n needs) flags(address string, given []string) (words []string) {
	if n.script && !slices.Contains(given, verb.ArgScript.Label()) && !slices.Contains(given, verb.ArgEval.Label()) {
		words = append(words, verb.ArgScript.Label())
	}
	for _, grant := range n.grants {
		// A secret that was tried on another site must not ride along unnoticed.
		if grant.Origin == policy.OriginOf(address) && !slices.Contains(given, grant.String()) {
			words = append(words, verb.ArgSecret.Label(), grant.String())
		}
	}
	return words
}

func (h shellHints) verifyAgain(more []string, refusals []*policy.Refusal) string {
	words := []string{"h5i", "verify", cmp.Or(h.Given.Text(verb.ArgSpecFile), "SPEC")}
	words = slices.Concat(words, h.Given.Words(append(verb.VerifyFlags(), verb.ArgSpecURL, verb.ArgFolder)))
	words = slices.Concat(words, h.Credentials.Words(), more)
	command := phrase.Shell(words...)
	for _, refusal := range refusals {
		command += " " + refusal.Flag
	}
	return command
}
