package script

import (
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/charset"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/weburl"
)

// defineURLParts is what URL, Location and links share. parsed may return nil.
func defineURLParts[T any](c class[T], withCredentials bool, parsed func(T) *weburl.URL, store func(T, *weburl.URL)) {
	part := func(name string, get func(*weburl.URL) string, set func(*weburl.URL, string)) {
		var setter func(T, string)
		if set != nil {
			setter = func(self T, value string) {
				if url := parsed(self); url != nil {
					set(url, value)
					store(self, url)
				}
			}
		}
		c.text(name, func(self T) string {
			if url := parsed(self); url != nil {
				return get(url)
			}
			return either(name == "protocol", ":", "")
		}, setter)
	}
	part("origin", (*weburl.URL).Origin, nil)
	part("protocol", (*weburl.URL).Protocol, (*weburl.URL).SetProtocol)
	part("host", (*weburl.URL).Host, (*weburl.URL).SetHost)
	part("hostname", (*weburl.URL).Hostname, (*weburl.URL).SetHostname)
	part("port", (*weburl.URL).Port, (*weburl.URL).SetPort)
	part("pathname", (*weburl.URL).Pathname, (*weburl.URL).SetPathname)
	part("search", (*weburl.URL).Search, (*weburl.URL).SetSearch)
	part("hash", (*weburl.URL).Hash, (*weburl.URL).SetHash)
	if withCredentials {
		part("username", (*weburl.URL).Username, (*weburl.URL).SetUsername)
		part("password", (*weburl.URL).Password, (*weburl.URL).SetPassword)
	}
}

type urlObject struct {
	*weburl.URL
	params *searchParams
}

func (u *urlObject) refreshParams() {
	if u.params != nil {
		u.params.entries = parseQuery(u.Search())
	}
}

func parseURL(a args) *urlObject {
	ref, base, ok := a.str(0), "", true
	if a.has(1) {
		base, ok = weburl.Resolve("", a.str(1), "")
	}
	if url, parsed := weburl.Parse(base, ref, ""); ok && parsed {
		return &urlObject{URL: url}
	}
	return nil
}

// resolve makes a URL that script gave absolute, or throws.
func (r *realm) resolve(ref, errorName string) string {
	url, ok := r.doc.ResolveURL(ref)
	if !ok {
		r.throw(errorName, "'%s' is not a valid URL", ref)
	}
	return url
}

func (r *realm) defineURL(c class[*urlObject]) {
	c.constructor(1, func(a args) *urlObject {
		url := parseURL(a)
		if url == nil {
			r.throwType("Failed to construct 'URL': Invalid URL")
		}
		return url
	})
	c.static("canParse", 1, func(a args) Value { return boolean(parseURL(a) != nil) })
	c.static("parse", 1, func(a args) Value {
		if url := parseURL(a); url != nil {
			return r.wrap("URL", url)
		}
		return null
	})
	c.static("createObjectURL", 1, func(a args) Value {
		url := "blob:" + r.doc.Origin + "/" + r.randomUUID()
		if r.page.Blobs == nil {
			r.page.Blobs = map[string]page.Blob{}
		}
		r.page.Blobs[url] = page.Blob{File: expect[*blob](r, a.at(0), "Blob").File, Maker: r.page}
		return str(url)
	})
	c.static("revokeObjectURL", 1, func(a args) Value { delete(r.page.Blobs, a.str(0)); return nil })
	c.text("href", (*urlObject).Href, func(u *urlObject, href string) {
		if !u.SetHref(href) {
			r.throwType("Invalid URL")
		}
		u.refreshParams()
	})
	c.method("toString", 0, func(u *urlObject, _ args) Value { return str(u.Href()) })
	c.alias("toJSON", "toString")
	defineURLParts(c, true, func(u *urlObject) *weburl.URL { return u.URL }, func(u *urlObject, _ *weburl.URL) { u.refreshParams() })
	c.attribute("searchParams", func(u *urlObject) Value {
		if u.params == nil {
			u.params = new(searchParams)
			u.params.changed = func() { u.SetSearch(u.params.String()) }
			u.refreshParams()
			r.wrap("URLSearchParams", u.params)
		}
		return u.params.object
	}, nil)
}

type searchParams struct {
	platform
	formData
}

// parseQuery is https://url.spec.whatwg.org/#concept-urlencoded-parser.
func parseQuery(query string) (entries []dom.Entry) {
	decode := func(text string) string {
		return charset.DecodeAs([]byte(weburl.PercentDecode(strings.ReplaceAll(text, "+", " "))), charset.UTF8)
	}
	for pair := range strings.SplitSeq(strings.TrimPrefix(query, "?"), "&") {
		if name, value, _ := strings.Cut(pair, "="); pair != "" {
			entries = append(entries, dom.Entry{Name: decode(name), Value: decode(value)})
		}
	}
	return entries
}

func (p *searchParams) String() string {
	pairs := make([]string, len(p.entries))
	for i, entry := range p.entries {
		pairs[i] = forms.Escape(entry.Name) + "=" + forms.Escape(entry.Value)
	}
	return strings.Join(pairs, "&")
}

// pairsOf reads a sequence of pairs, or the properties of an object.
func (r *realm) pairsOf(object *goja.Object) (pairs []dom.Entry) {
	if iterator := object.GetSymbol(goja.SymIterator); iterator != nil && !isNullish(iterator) {
		return sequence(r, object, func(item Value) dom.Entry {
			pair := sequence(r, item, toString)
			if len(pair) != 2 {
				r.throwType("each pair must have a name and a value")
			}
			return dom.Entry{Name: pair[0], Value: pair[1]}
		})
	}
	for _, name := range object.Keys() {
		pairs = append(pairs, dom.Entry{Name: name, Value: toString(orUndefined(object.Get(name)))})
	}
	return pairs
}

func (r *realm) defineURLSearchParams(c class[*searchParams]) {
	c.constructor(0, func(a args) *searchParams {
		if object, ok := a.at(0).(*goja.Object); ok {
			return &searchParams{formData: formData{entries: r.pairsOf(object)}}
		}
		return &searchParams{formData: formData{entries: parseQuery(a.strOr(0, ""))}}
	})
	defineEntryList(c, func(a args) dom.Entry { return dom.Entry{Name: a.str(0), Value: a.str(1)} })
	c.integer("size", func(p *searchParams) int { return len(p.entries) }, nil)
	c.method("toString", 0, func(p *searchParams, _ args) Value { return str(p.String()) })
	c.action("sort", 0, func(p *searchParams, _ args) {
		slices.SortStableFunc(p.entries, func(a, b dom.Entry) int {
			return slices.Compare(utf16.Encode([]rune(a.Name)), utf16.Encode([]rune(b.Name)))
		})
		p.store(p.entries)
	})
}
