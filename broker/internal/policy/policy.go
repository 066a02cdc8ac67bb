// Package policy decides which requests a session may make. It touches no
// network: package fetch asks it before each request, and again about the
// addresses that a name resolves to.
package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Options are the flags that make a Policy.
type Options struct {
	Opened      []*URL   // what the user asked to open or read
	Allow       []string // values of --allow
	AllowAssets []string // values of --allow-assets
	ReadOnly    bool
	PublicOnly  bool // the operator did not choose what was opened, so that admits no private address
	Profile     *Profile
	Ask         bool // a person may admit more hosts
	AskWithin   *Bound
}

// Profile is the network part of a profile: a ceiling that flags can only narrow.
type Profile struct {
	Name   string
	Deny   bool     // net.mode is "deny"
	Egress []string // if not empty, nothing else is reachable
}

// Policy is immutable, and safe for concurrent use.
type Policy struct {
	rules rules

	// These follow from rules.Opened.
	twins      patterns
	siteAssets patterns
}

const formatVersion = 1

type rules struct {
	Version     int      `json:"version"`
	Opened      patterns `json:"opened,omitempty"`
	Allow       patterns `json:"allow,omitempty"`
	AllowAssets patterns `json:"allow_assets,omitempty"`
	ReadOnly    bool     `json:"read_only,omitempty"`
	PublicOnly  bool     `json:"public_only,omitempty"`
	Profile     *ceiling `json:"profile,omitempty"`

	Ask       bool        `json:"ask,omitempty"`
	AskWithin *bound      `json:"ask_within,omitempty"`
	Admitted  []Admission `json:"admitted,omitempty"`
}

type ceiling struct {
	Name   string   `json:"name"`
	Deny   bool     `json:"deny,omitempty"`
	Egress patterns `json:"egress,omitempty"`
}

// ProfileError is a mistake in a profile, and so a matter of configuration.
type ProfileError struct{ error }

// New makes a policy. The error is a *Refusal for a flag that asks for more
// than the profile permits, a ProfileError, or else a mistake of usage.
func New(options Options) (*Policy, error) {
	r := rules{Version: formatVersion, ReadOnly: options.ReadOnly, PublicOnly: options.PublicOnly, Ask: options.Ask}
	var err error
	if r.Allow, err = parsePatterns("--allow", options.Allow); err != nil {
		return nil, err
	}
	if r.AllowAssets, err = parsePatterns("--allow-assets", options.AllowAssets); err != nil {
		return nil, err
	}
	for _, u := range options.Opened {
		// Decide refuses the others, and so they are recorded.
		if _, isAddr := u.Addr(); u.HTTP() && u.Port() != 0 && (isAddr || nameable(u.Host()) && u.Host()[0] != '.') {
			r.Opened = append(r.Opened, patternFor(u))
		}
	}
	r.Opened = r.Opened.sorted()
	if within := options.AskWithin; within != nil && options.Ask {
		r.AskWithin = &bound{Name: within.Name, Loopback: within.Loopback}
		if r.AskWithin.Hosts, err = parsePatterns(within.Name, within.Hosts); err != nil {
			return nil, err
		}
	}
	if profile := options.Profile; profile != nil {
		r.Profile = &ceiling{Name: profile.Name, Deny: profile.Deny}
		if r.Profile.Egress, err = parsePatterns("net.egress of profile "+clip(profile.Name), profile.Egress); err != nil {
			return nil, ProfileError{err}
		}
		for _, p := range slices.Concat(r.Allow, r.AllowAssets) {
			if profile.Deny || len(r.Profile.Egress) > 0 && !slices.ContainsFunc(r.Profile.Egress, p.overlaps) {
				return nil, r.Profile.refuse(p.String())
			}
		}
	}
	return fromRules(r), nil
}

func fromRules(r rules) *Policy {
	p := &Policy{rules: r}
	for _, opened := range r.Opened {
		if _, isAddr := addrOf(opened.host); isAddr {
			continue
		}
		twin, hadPrefix := strings.CutPrefix(opened.host, "www.")
		if !hadPrefix {
			twin = "www." + twin
		}
		// www.github.io and github.io have different owners.
		domain := RegistrableDomain(opened.host)
		if RegistrableDomain(twin) == domain {
			p.twins = append(p.twins, pattern{host: twin, port: opened.port})
		}
		if len(r.Allow) == 0 && r.Profile == nil && !IsPublicSuffix(domain) {
			p.siteAssets = append(p.siteAssets, pattern{host: domain})
		}
	}
	return p
}

// MarshalJSON writes the policy in a form that is the same for equal policies.
func (p *Policy) MarshalJSON() ([]byte, error) { return json.Marshal(p.rules) }

// UnmarshalJSON reads what MarshalJSON wrote.
func (p *Policy) UnmarshalJSON(data []byte) error {
	var r rules
	if err := json.Unmarshal(data, &r); err != nil {
		return err
	}
	if r.Version != formatVersion {
		return fmt.Errorf("the policy has format version %d, and this h5i reads version %d", r.Version, formatVersion)
	}
	*p = *fromRules(r)
	return nil
}

// Digest returns the SHA-256 of the policy's JSON, in hexadecimal.
func (p *Policy) Digest() string {
	data, _ := p.MarshalJSON() // rules hold nothing that can fail to encode
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// PublicOnly reports whether opening a host is enough to admit it, unless it is private.
func (p *Policy) PublicOnly() bool { return p.rules.PublicOnly }

// ReadOnly reports whether only GET and HEAD are sent.
func (p *Policy) ReadOnly() bool { return p.rules.ReadOnly }

// OpenedOnly returns the policy as it would be had only that URL been opened.
func (p *Policy) OpenedOnly(open *URL) *Policy {
	r := p.rules
	r.Opened = patterns{patternFor(open)}
	return fromRules(r)
}

// Flags returns shell-safe flags for a session that opens a URL and admits all
// that this policy does, and all that the refusals asked for.
func (p *Policy) Flags(open *URL, refusals ...*Refusal) string {
	allow, assets := slices.Clone(p.rules.Allow), slices.Clone(p.rules.AllowAssets)
	allow = append(allow, p.rules.Opened...)
	if open == nil || !slices.Contains(p.rules.Opened, patternFor(open)) {
		allow = append(allow, p.twins...)
	}
	more := slices.Clone(p.rules.Admitted)
	for _, refusal := range refusals {
		if refusal.Flag != "" {
			more = append(more, refusal.Admission())
		}
	}
	for _, admitted := range more {
		if admitted.Assets {
			assets = append(assets, admitted.Host)
		} else {
			allow = append(allow, admitted.Host)
		}
	}
	if c := p.rules.Profile; c != nil && len(c.Egress) > 0 {
		if len(p.rules.Allow) == 0 {
			allow = nil // the profile's whole list is admitted already
		}
		allow = slices.DeleteFunc(allow, func(a pattern) bool { return !slices.ContainsFunc(c.Egress, a.overlaps) })
	}
	if open != nil {
		allow = slices.DeleteFunc(allow, func(a pattern) bool { return a == patternFor(open) })
	}
	if len(allow) > 0 {
		// --allow ends the default for the site's assets, so they need naming.
		for _, site := range p.siteAssets {
			assets = append(assets, site, pattern{host: site.host, wildcard: true})
		}
	}
	var words []string
	if p.rules.Profile != nil {
		words = append(words, "--profile", Quote(p.rules.Profile.Name))
	}
	if len(allow) > 0 {
		words = append(words, "--allow", Quote(strings.Join(allow.sorted().strings(), ",")))
	}
	if len(assets) > 0 {
		words = append(words, "--allow-assets", Quote(strings.Join(assets.sorted().strings(), ",")))
	}
	if p.rules.ReadOnly {
		words = append(words, "--read-only")
	}
	return strings.Join(words, " ")
}
