package page

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/weburl"
	"h5i.dev/h5i/engine/web"
)

// familyOrigin is an origin among the windows that can reach each other.
type familyOrigin struct {
	family int
	origin string
}

func (f *Frame) familyOrigin() familyOrigin {
	key := familyOrigin{origin: f.Doc.Origin}
	if w := f.Page.windows.byTab[f.Page.Tab]; w != nil {
		key.family = w.Family
	}
	return key
}

// joinAgentCluster is https://html.spec.whatwg.org/#obtain-similar-origin-window-agent: an origin's first document
// decides for all that follow whether it is kept apart from the rest of its site.
func (f *Frame) joinAgentCluster() {
	g, key := f.Page.Group, f.familyOrigin()
	if _, isDecided := g.originKeyed[key]; isDecided || g.Script == nil {
		return
	}
	if g.originKeyed == nil {
		g.originKeyed = map[familyOrigin]bool{}
	}
	isAsked := f.headerItem("origin-agent-cluster") == "?1" || f.asksForIsolation()
	g.originKeyed[key] = isAsked && f.IsSecure()
}

// asksForIsolation reports whether the top document has the headers of cross-origin isolation.
func (f *Frame) asksForIsolation() bool {
	if f.Parent != nil {
		return f.Parent.asksForIsolation()
	}
	embedder := f.headerItem("cross-origin-embedder-policy")
	return f.headerItem("cross-origin-opener-policy") == "same-origin" && (embedder == "require-corp" || embedder == "credentialless")
}

// headerItem returns a structured header without its parameters.
func (f *Frame) headerItem(name string) string {
	item, _, _ := strings.Cut(f.Headers.Get(name), ";")
	return infra.Trim(item)
}

// IsOriginKeyed is window.originAgentCluster.
func (f *Frame) IsOriginKeyed() bool {
	return f.Doc.Origin == "null" || f.Page.originKeyed[f.familyOrigin()]
}

// SharesAgentCluster reports whether two frames could come to reach each other's script.
func (f *Frame) SharesAgentCluster(other *Frame) bool {
	if f.IsOriginKeyed() || other.IsOriginKeyed() {
		return f.Doc.IsSameOrigin(other.Doc)
	}
	return siteOfOrigin(f.Doc.Origin) == siteOfOrigin(other.Doc.Origin)
}

func siteOfOrigin(origin string) string {
	scheme, _, _ := strings.Cut(origin, ":")
	return scheme + "://" + web.RegistrableDomain(hostOfOrigin(origin))
}

func hostOfOrigin(origin string) string {
	if url, ok := weburl.Parse("", origin, ""); ok {
		return url.Hostname()
	}
	return ""
}

// EffectiveDomain reads document.domain.
func EffectiveDomain(doc *dom.Document) string { return cmp.Or(doc.Domain(), hostOfOrigin(doc.Origin)) }

// SetDomain writes document.domain: https://html.spec.whatwg.org/#dom-document-domain.
func (f *Frame) SetDomain(given string) error {
	present, wanted := EffectiveDomain(f.Doc), parseHost(given)
	switch {
	case len(f.sandbox) > 0 || present == "":
		return errors.New("a document that is sandboxed, or has an opaque origin, cannot set its domain")
	case !isSuffixWithinSite(wanted, present):
		return fmt.Errorf("'%s' is neither %s nor a domain above it in the same site", given, present)
	case !f.IsOriginKeyed():
		f.Doc.SetDomain(wanted)
	}
	return nil
}

// parseHost returns "" for a text that is not a host alone.
func parseHost(text string) string {
	hasPort := strings.LastIndexByte(text, ':') > strings.LastIndexByte(text, ']')
	if hasPort || strings.ContainsAny(text, "/\\?#@ \t\n\r") {
		return ""
	}
	return hostOfOrigin("http://" + text)
}

// isSuffixWithinSite is https://html.spec.whatwg.org/#is-a-registrable-domain-suffix-of-or-is-equal-to.
func isSuffixWithinSite(suffix, host string) bool {
	isWithin := func(inner, outer string) bool { return inner == outer || strings.HasSuffix(inner, "."+outer) }
	// The list of public suffixes is written without the root's dot.
	site := web.RegistrableDomain(strings.TrimSuffix(host, "."))
	return isWithin(host, suffix) && isWithin(strings.TrimSuffix(suffix, "."), site)
}

// IsSecure is https://html.spec.whatwg.org/#secure-context. A frame with no address of its own is as secure as its parent.
func (f *Frame) IsSecure() bool {
	for doc := f.Doc; ; doc = doc.FrameElement.Doc {
		url, ok := weburl.Parse("", doc.URL, "")
		isTrusted := ok && url.Trustworthy()
		if doc.FrameElement == nil || !isTrusted && strings.HasPrefix(doc.URL, "http") {
			return isTrusted
		}
	}
}
