package dom

import "strings"

// originState is shared by the documents that inherit an origin. Its address tells apart those that are all written "null".
type originState struct {
	domain string // that document.domain has set
}

// InheritOrigin gives d another document's origin, opaque or not.
func (d *Document) InheritOrigin(from *Document) {
	d.Origin, d.origin = from.Origin, from.origin
}

// MakeOriginOpaque gives d an origin that no other document has.
func (d *Document) MakeOriginOpaque() { d.Origin, d.origin = "null", new(originState) }

// IsSameOrigin is https://html.spec.whatwg.org/#same-origin.
func (d *Document) IsSameOrigin(other *Document) bool {
	return d.Origin == other.Origin && (d.Origin != "null" || d.origin == other.origin)
}

// IsSameOriginDomain is https://html.spec.whatwg.org/#same-origin-domain, which decides whether script may reach in.
func (d *Document) IsSameOriginDomain(other *Document) bool {
	if d.Domain() == "" && other.Domain() == "" {
		return d.IsSameOrigin(other)
	}
	scheme, _, _ := strings.Cut(d.Origin, ":")
	return d.Domain() == other.Domain() && strings.HasPrefix(other.Origin, scheme+":")
}

// Domain returns what SetDomain has set, or "".
func (d *Document) Domain() string { return d.origin.domain }

// SetDomain opens d's origin to the others that have set the same domain, and closes it to the rest.
// The caller has checked that the domain is within the origin's site.
func (d *Document) SetDomain(domain string) { d.origin.domain = domain }
