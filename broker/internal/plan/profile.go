package plan

import (
	"slices"
	"strconv"
	"time"

	"h5i.dev/h5i/broker/internal/verb"
)

// Profile is the part of a profile that a broker can enforce by itself. It is a
// ceiling, which flags can only narrow.
type Profile struct {
	Tier        string // if it asks for more isolation than a confined process
	DenyNetwork bool
	Egress      []string // if any, nothing else is reachable
	Secrets     []string // the only ones that may be granted

	// These replace the defaults of the flags of the same names. Zero is not set.
	MaxMemory, MaxResponse, MaxRedirects                        int64
	Timeout, ScriptTimeout, IdleTimeout, Lifetime               time.Duration
	BudgetRequests, BudgetBytes, BudgetVerbs, BudgetScreenshots int64
}

// ceiling names what the plan is held under.
func (p *Plan) ceiling() string {
	if p.Args.Has(verb.ArgIn) {
		return "box " + p.Args.Text(verb.ArgIn)
	}
	return "profile " + p.Args.Text(verb.ArgProfile)
}

// HoldUnder applies all of a profile but its network.
func (p *Plan) HoldUnder(profile Profile) error {
	name := p.ceiling()
	if p.WhyUnconfined() != "" {
		return verb.Errorf(verb.Refused, "a session under %s must be confined, but %s", name, p.WhyUnconfined())
	}
	wanted := p.Credentials.SecretNames()
	for _, grant := range p.Grants {
		wanted = append(wanted, grant.Name)
	}
	for _, secret := range wanted {
		if !slices.Contains(profile.Secrets, secret) {
			return verb.Errorf(verb.Refused, "%s is not among the secrets of %s, and flags can only narrow a profile", secret, name)
		}
	}
	for _, limit := range []struct {
		arg     verb.Arg
		ceiling int64
	}{
		{verb.ArgMaxMemory, profile.MaxMemory}, {verb.ArgMaxResponse, profile.MaxResponse}, {verb.ArgMaxRedirects, profile.MaxRedirects},
		{verb.ArgVerbTimeout, int64(profile.Timeout)}, {verb.ArgScriptTimeout, int64(profile.ScriptTimeout)},
		{verb.ArgIdleTimeout, int64(profile.IdleTimeout)}, {verb.ArgLifetime, int64(profile.Lifetime)},
		{verb.ArgBudgetRequests, profile.BudgetRequests}, {verb.ArgBudgetBytes, profile.BudgetBytes},
		{verb.ArgBudgetVerbs, profile.BudgetVerbs}, {verb.ArgBudgetScreenshots, profile.BudgetScreenshots},
	} {
		if err := p.limit(limit.arg, limit.ceiling); err != nil {
			return err
		}
	}
	// Each tab can have a renderer, so more of them would multiply the profile's memory.
	if usual := (verb.Values{}); p.Args.Count(verb.ArgMaxTabs) > usual.Count(verb.ArgMaxTabs) {
		return p.AboveCeiling(verb.ArgMaxTabs, verb.ArgMaxTabs.Default)
	}
	if err := p.CheckPageFlags(); err != nil {
		return verb.Errorf(verb.Config, "under %s, %v", name, err)
	}
	p.MaxTimeout = profile.Timeout
	return nil
}

// limit makes a profile's limit the default of a flag, and refuses a flag above it.
func (p *Plan) limit(arg verb.Arg, ceiling int64) error {
	given, text := int64(p.Args.Count(arg)), strconv.FormatInt(ceiling, 10)
	switch arg.Kind {
	case verb.Size:
		given, text = p.Args.Size(arg), sizeText(ceiling)
	case verb.Duration:
		given, text = int64(p.Args.Duration(arg)), time.Duration(ceiling).String()
	}
	switch {
	case ceiling == 0:
	case !p.Args.Has(arg):
		p.Args[arg.Name] = []string{text}
	case given > ceiling:
		return p.AboveCeiling(arg, text)
	}
	return nil
}

// AboveCeiling refuses a flag that asks for more than a profile or a server allows.
func (p *Plan) AboveCeiling(arg verb.Arg, ceiling string) *verb.Error {
	if !p.Args.Has(verb.ArgIn) && !p.Args.Has(verb.ArgProfile) {
		return verb.Errorf(verb.Refused, "%s is above the %s that this server allows", arg.Label(), ceiling)
	}
	return verb.Errorf(verb.Refused, "%s is above the %s of %s, and flags can only narrow a profile", arg.Label(), ceiling, p.ceiling())
}

func sizeText(bytes int64) string {
	if bytes%(1<<20) == 0 {
		return strconv.FormatInt(bytes>>20, 10) + "M"
	}
	return strconv.FormatInt(bytes, 10)
}
