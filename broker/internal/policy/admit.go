package policy

import (
	"errors"
	"slices"

	"h5i.dev/h5i/renderer/wire"
)

// Bound is what a person's answer cannot pass, besides a profile.
type Bound struct {
	Name     string   // as in "outside the egress of box dev"
	Hosts    []string // that may be admitted
	Loopback bool     // and so may this, since it is a box's own
}

type bound struct {
	Name     string   `json:"name"`
	Hosts    patterns `json:"hosts,omitempty"`
	Loopback bool     `json:"loopback,omitempty"`
}

func (b *bound) match(u *URL) match {
	if b == nil || b.Loopback && u.Loopback() {
		return named
	}
	return b.Hosts.match(u)
}

// Admission is a host that a person has added to a policy.
type Admission struct {
	Host   pattern `json:"host"`
	Assets bool    `json:"assets,omitempty"` // for nothing else
	// Private is true if the person knew it for a private address. A page chooses the names
	// that are asked about, and one that looks public could lead to the local network.
	Private bool `json:"private,omitempty"`
}

func (a Admission) String() string {
	text := a.Host.String()
	if a.Private {
		text += ", a private address or blocked port"
	}
	if a.Assets {
		text += ", for styles, scripts, images and fonts only"
	}
	return text
}

func (p *Policy) admittedMatch(u *URL, assets bool) match {
	best := unlisted
	for _, a := range p.rules.Admitted {
		listed := patterns{a.Host}.match(u)
		if !a.Private {
			listed = min(listed, covered)
		}
		if a.Assets == assets {
			best = max(best, min(listed, p.rules.AskWithin.match(u)))
		}
	}
	return best
}

// ParseAdmission reads the host of the allow verb. It is for a private address if it
// plainly is one, or if one of the refusals that a person was asked about says so.
func ParseAdmission(host string, assets bool, asked ...*Refusal) (Admission, error) {
	wanted, err := parsePattern(host)
	if err != nil {
		return Admission{}, err
	}
	a := Admission{Host: wanted, Assets: assets}
	a.Private = slices.ContainsFunc(a.probes(), needsNaming) ||
		slices.ContainsFunc(asked, func(r *Refusal) bool { return r.private && r.wanted == wanted })
	return a, nil
}

// Admission returns the least that would lift a refusal which has a Flag.
func (r *Refusal) Admission() Admission {
	return Admission{Host: r.wanted, Assets: r.asset, Private: r.private}
}

// probes returns the origins of the host, or none for a wildcard.
func (a Admission) probes() (origins []*URL) {
	for _, scheme := range []string{"https://", "http://"} {
		if u, err := Parse(scheme + a.Host.String()); err == nil && !a.Host.wildcard {
			origins = append(origins, u)
		}
	}
	return origins
}

// Has reports whether the policy permits all that an admission of one host would.
func (p *Policy) Has(a Admission) bool {
	destination := wire.ForData
	if a.Assets {
		destination = wire.ForImage
	}
	return slices.ContainsFunc(a.probes(), func(u *URL) bool {
		grant, refusal := p.Decide("GET", u, destination)
		return refusal == nil && (!a.Private || grant.private && grant.capped == nil)
	})
}

// Admit returns the policy with a person's answer added. It refuses one that would have no effect under a ceiling.
func (p *Policy) Admit(a Admission) (*Policy, error) {
	r := p.rules
	if !r.Ask {
		return nil, errors.New("without --ask, a session's policy never changes")
	}
	if !slices.Contains(r.Admitted, a) {
		r.Admitted = append(slices.Clip(r.Admitted), a)
	}
	wider := fromRules(r)
	within := func(list patterns) bool { return slices.ContainsFunc(list, a.Host.overlaps) }
	inProfile := r.Profile == nil || !r.Profile.Deny && (len(r.Profile.Egress) == 0 || within(r.Profile.Egress))
	switch {
	case wider.Has(a), a.Host.wildcard && inProfile && (r.AskWithin == nil || within(r.AskWithin.Hosts)):
		return wider, nil
	case r.AskWithin != nil && inProfile:
		return nil, Refusef("%s is outside %s, which no answer can widen", a.Host, r.AskWithin.Name)
	case r.Profile != nil:
		return nil, r.Profile.refuse(a.Host.String())
	}
	return nil, Refusef("%s cannot be admitted", a.Host)
}
