package policy

import (
	"fmt"
	"net/netip"
	"slices"

	"h5i.dev/h5i/renderer/wire"
)

// Refusal says why a request may not be made.
type Refusal struct {
	Reason string
	Host   string // with any port; empty unless the host is what was refused
	Flag   string // that would admit it, quoted for a shell; empty if none would

	wanted  pattern
	asset   bool
	private bool // only naming the host would do
}

func (r *Refusal) Error() string { return r.Reason }

// Refusef makes a refusal that no flag would lift.
func Refusef(format string, args ...any) *Refusal {
	return &Refusal{Reason: fmt.Sprintf(format, args...)}
}

// Grant is leave to make one request, if its address passes too.
type Grant struct {
	// AssetOnly means that the host may serve assets and no more, so no cookie
	// goes to it or comes from it.
	AssetOnly bool

	url     *URL
	asset   bool     // the request is one that --allow-assets could admit
	private bool     // the user named the host and port
	capped  *ceiling // the profile that did not, if any
}

// Decide judges a request by all that is known before its host is resolved.
func (p *Policy) Decide(method string, u *URL, destination wire.Destination) (Grant, *Refusal) {
	if refusal := p.decideForm(method, u, destination); refusal != nil {
		return Grant{}, refusal
	}
	grant := Grant{url: u, asset: method == "GET" && isAsset(destination)}
	needed := covered
	if needsNaming(u) {
		needed = named
	}
	if c := p.rules.Profile; c != nil && (c.Deny || len(c.Egress) > 0) {
		listed := c.Egress.match(u)
		if c.Deny || listed < needed {
			return Grant{}, c.refuse(u.Authority())
		}
		if listed < named {
			grant.capped = c
		}
	}
	full, assets := max(p.fullMatch(u), p.admittedMatch(u, false)), max(p.assetMatch(u), p.admittedMatch(u, true))
	best := full
	if grant.asset {
		best = max(full, assets)
	}
	switch {
	case best >= needed:
		grant.AssetOnly, grant.private = full < needed, best == named
		return grant, nil
	case assets >= needed:
		return Grant{}, grant.refuse("%s is allowed for styles, scripts, images and fonts only", u.Authority())
	case best == unlisted:
		return Grant{}, grant.refuse("%s is not in the allowlist", u.Authority())
	case knownPrivate(u):
		return Grant{}, grant.refuse("%s is a private address, and this host and port were neither opened nor named", u.Authority())
	default:
		return Grant{}, grant.refuse("%s is on a port that browsers block, and this host and port were neither opened nor named", u.Authority())
	}
}

func needsNaming(u *URL) bool { return knownPrivate(u) || badPort(u.Port()) }

// decideForm refuses what no host list could admit.
func (p *Policy) decideForm(method string, u *URL, destination wire.Destination) *Refusal {
	socket := destination == wire.ForWebSocket
	switch {
	case !u.HTTP() && (!socket || !u.Network()):
		return Refusef("only http and https URLs can be fetched, and this one is %.40s:", u.Scheme())
	case u.HasCredentials():
		return Refusef("a URL may not hold a user name or password; --http-auth gives them")
	case p.rules.ReadOnly && socket:
		return Refusef("the session is --read-only, and a WebSocket counts as a write")
	case p.rules.ReadOnly && method != "GET" && method != "HEAD":
		return Refusef("the session is --read-only, so it sends only GET and HEAD, and this is %s", method)
	}
	return nil
}

func (p *Policy) fullMatch(u *URL) match {
	opened := p.rules.Opened.match(u)
	if p.rules.PublicOnly {
		opened = min(opened, covered)
	}
	listed := max(opened, p.rules.Allow.match(u), min(p.twins.match(u), covered))
	if p.rules.Profile != nil && len(p.rules.Allow) == 0 {
		return max(listed, p.rules.Profile.Egress.match(u))
	}
	return listed
}

func (p *Policy) assetMatch(u *URL) match {
	listed := p.rules.AllowAssets.match(u)
	if listed == unlisted && slices.Contains(p.siteAssets, pattern{host: RegistrableDomain(u.Host())}) {
		return covered
	}
	return listed
}

// ForCertificate is the destination of the broker's own request for an intermediate certificate. No renderer can claim it.
const ForCertificate wire.Destination = "certificate"

func isAsset(destination wire.Destination) bool {
	return slices.Contains([]wire.Destination{wire.ForStyle, wire.ForScript, wire.ForImage, wire.ForFont, ForCertificate}, destination)
}

// Addresses returns those of a host's addresses that may be dialled. wasPublic
// is whether the first answer for the name, in this session, held a public one.
func (g Grant) Addresses(resolved []netip.Addr, wasPublic bool) ([]netip.Addr, *Refusal) {
	if g.private && g.capped == nil && !wasPublic {
		return resolved, nil
	}
	public := slices.DeleteFunc(slices.Clone(resolved), func(addr netip.Addr) bool { return !IsPublic(addr) })
	host := g.url.Authority()
	switch {
	case len(public) > 0 || len(resolved) == 0:
		return public, nil
	case wasPublic:
		refusal := Refusef("%s first resolved to a public address, and now to the private address %s", host, resolved[0])
		refusal.Host = host
		return nil, refusal
	case g.capped != nil:
		return nil, g.capped.refuse(fmt.Sprintf("%s at the private address %s", host, resolved[0]))
	default:
		refusal := g.refuse("%s resolves to the private address %s, and this host and port were neither opened nor named", host, resolved[0])
		refusal.private = true
		return nil, refusal
	}
}

// refuse makes a refusal that naming the host would lift.
func (g Grant) refuse(format string, args ...any) *Refusal {
	refusal := Refusef(format, args...)
	refusal.Host, refusal.wanted, refusal.asset = g.url.Authority(), patternFor(g.url), g.asset
	refusal.private = needsNaming(g.url)
	// A page chooses the host, and one such as "a.example,*" must not widen the hint.
	if again, err := parsePattern(refusal.Host); err != nil || again != refusal.wanted {
		return refusal
	}
	refusal.Flag = "--allow " + Quote(refusal.Host)
	if g.asset {
		refusal.Flag = "--allow-assets " + Quote(refusal.Host)
	}
	return refusal
}

func (c *ceiling) refuse(host string) *Refusal {
	if c.Deny {
		return &Refusal{Host: host, Reason: fmt.Sprintf("profile %s has net.mode = \"deny\", so %s is out of reach", clip(c.Name), host)}
	}
	return &Refusal{Host: host, Reason: fmt.Sprintf("%s is not in net.egress of profile %s, and flags can only narrow a profile", host, clip(c.Name))}
}
