package script

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/mimetype"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/internal/script/lower"
	"h5i.dev/h5i/engine/internal/weburl"
)

// moduleMap is a realm's modules and its import map.
type moduleMap struct {
	byURL  map[string]*module
	scopes map[string]map[string]string // by URL prefix; "" holds the map's own imports
}

func resolveURLLike(specifier, base string) (url string, ok bool) {
	if !strings.HasPrefix(specifier, "/") && !strings.HasPrefix(specifier, "./") && !strings.HasPrefix(specifier, "../") {
		base = ""
	}
	return weburl.Resolve(base, specifier, "")
}

func (m *moduleMap) addImportMap(r *realm, source string) {
	parsed, base := dictionary{r.expectObject(r.parseJSON(source))}, r.doc.BaseURL()
	if m.scopes == nil {
		m.scopes = map[string]map[string]string{}
	}
	add := func(scope string, entries Value) {
		if m.scopes[scope] == nil {
			m.scopes[scope] = map[string]string{}
		}
		for _, pair := range r.pairsOf(r.expectObject(entries)) {
			key, _ := resolveURLLike(pair.Name, base)
			if _, taken := m.scopes[scope][cmp.Or(key, pair.Name)]; !taken {
				m.scopes[scope][cmp.Or(key, pair.Name)], _ = resolveURLLike(pair.Value, base)
			}
		}
	}
	if parsed.has("imports") {
		add("", parsed.get("imports"))
	}
	if scopes := optionsOf(parsed.get("scopes")); scopes.object != nil {
		for _, prefix := range scopes.object.Keys() {
			add(r.resolve(prefix, "TypeError"), scopes.get(prefix))
		}
	}
}

// matchingKeys returns the keys that are text or a folder of it, longest first.
func matchingKeys[V any](entries map[string]V, text string) []string {
	return slices.DeleteFunc(slices.SortedFunc(maps.Keys(entries), func(a, b string) int { return len(b) - len(a) }), func(key string) bool {
		return key != text && key != "" && (!strings.HasSuffix(key, "/") || !strings.HasPrefix(text, key))
	})
}

// resolve is https://html.spec.whatwg.org/#resolve-a-module-specifier.
func (m *moduleMap) resolve(specifier, base string) (url string, err error) {
	url, ok := resolveURLLike(specifier, base)
	normal := cmp.Or(url, specifier)
	for _, scope := range matchingKeys(m.scopes, base) {
		if keys := matchingKeys(m.scopes[scope], normal); len(keys) > 0 {
			url, ok = weburl.Resolve("", m.scopes[scope][keys[0]]+normal[len(keys[0]):], "")
			break
		}
	}
	if !ok {
		return "", fmt.Errorf("Failed to resolve module specifier %q", specifier) //nolint:staticcheck // pages match on this wording
	}
	return url, nil
}

// fetchModule returns the module at a URL, fetching it on first use. asker may be nil.
func (r *realm) fetchModule(url string, asker *dom.Node) *module {
	if r.modules.byURL == nil {
		r.modules.byURL = map[string]*module{}
	}
	if known := r.modules.byURL[url]; known != nil {
		return known
	}
	m, integrity := &module{r: r, url: url}, ""
	request := resource.Request{URL: url, Destination: resource.ForScript, Mode: "cors", Credentials: "same-origin"}
	if r.modules.byURL[url] = m; asker != nil {
		_, credentials := resource.CrossOrigin(asker)
		request.Credentials, integrity = cmp.Or(credentials, request.Credentials), asker.Attr("integrity")
	}
	r.frame.Fetch(request, func(response *resource.Response) {
		kind, _ := mimetype.Parse(response.Headers.Get("content-type"))
		source := decodeUTF8(response.Body)
		switch problem := whyUnusable(response, integrity); {
		case response.OK() && kind.IsJSON():
			source = "export default JSON.parse(" + string(must(json.Marshal(source))) + ")"
		case problem != "" || !kind.IsJavaScript():
			r.logFailure(url, cmp.Or(problem, "a module's type must be JavaScript, not "+kind.Essence))
			m.problem = "Failed to fetch module: " + url
		}
		m.url = cmp.Or(response.URL, url)
		m.arrive(source)
	}, nil)
	return m
}

func (m *module) arrive(source string) {
	if m.fetched = true; m.problem == "" {
		m.requests, m.code = lower.ReadModule(m.url, source)
		m.code = inBackground(m.code)
	}
	for _, waiter := range m.waiters {
		waiter()
	}
	m.waiters = nil
}

func (m *module) whenFetched(do func()) {
	if m.fetched {
		m.r.frame.Post(do)
	} else {
		m.waiters = append(m.waiters, do)
	}
}

// loadGraph fetches all that a module needs, and then calls done, as a task, with what went wrong or "".
func (r *realm) loadGraph(root *module, done func(problem string)) {
	seen, pending, problem := map[*module]bool{}, 0, ""
	var visit func(*module)
	visit = func(m *module) {
		if seen[m] {
			return
		}
		seen[m] = true
		pending++
		m.whenFetched(func() {
			m.resolveRequests()
			for _, specifier := range m.requests {
				if needed := m.dependencies[specifier]; needed != nil {
					visit(needed)
				}
			}
			if problem, pending = cmp.Or(problem, m.problem), pending-1; pending > 0 {
				return
			}
			for loaded := range seen {
				if loaded.code != nil {
					_, _ = loaded.code() // waiting for it is not the script's own time
				}
			}
			done(problem)
		})
	}
	visit(root)
}

func (m *module) resolveRequests() {
	if m.dependencies != nil {
		return
	}
	m.dependencies = map[string]*module{}
	for _, specifier := range m.requests {
		url, err := m.r.modules.resolve(specifier, m.url)
		if err != nil {
			m.problem = err.Error()
			m.r.engine.logUncaught("Uncaught TypeError: "+m.problem, place{url: m.url})
			return
		}
		m.dependencies[specifier] = m.r.fetchModule(url, nil)
	}
}

// moduleJob loads the module at url, or with none the source in the element.
func (r *realm) moduleJob(n *dom.Node, url, source string) *scriptJob {
	m := &module{r: r, url: r.doc.BaseURL()}
	if url != "" {
		m = r.fetchModule(url, n)
	} else {
		m.arrive(source)
	}
	var loaded, failed bool
	r.loadGraph(m, func(problem string) { loaded, failed = true, problem != "" })
	return &scriptJob{isReady: func() bool { return loaded }, run: func() {
		if !failed {
			m.runAndReport()
		}
		if failed || url != "" {
			r.page.Fire(n, page.Event{Type: either(failed, "error", "load")})
		}
	}}
}

func (m *module) runAndReport() {
	m.r.run(func() {
		m.run(func(failure *moduleFailure) {
			if failure != nil {
				m.r.reportError(failure.thrown, cmp.Or(failure.at, place{url: m.url}))
			}
		})
	})
}

// importDynamically is import(). The script that calls it is found on the stack.
func (r *realm) importDynamically(_ Value, a args) Value {
	base := placeOf(r.vm.CaptureCallStack(3, nil)).url
	if !strings.Contains(base, ":") || withoutFragment(base) == withoutFragment(r.doc.URL) {
		base = r.doc.BaseURL()
	}
	return r.promised(func() Value {
		specifier := a.str(0)
		r.checkImportOptions(a.at(1))
		url, err := r.modules.resolve(specifier, base)
		if err != nil {
			r.throwType("%v", err)
		}
		m, p := r.fetchModule(url, nil), r.newPromise()
		r.loadGraph(m, func(problem string) {
			r.run(func() {
				if problem != "" {
					p.reject(r.exception("TypeError", "Failed to fetch dynamically imported module: "+url))
					return
				}
				m.run(func(failure *moduleFailure) {
					if failure != nil {
						p.reject(failure.thrown)
					} else {
						p.resolve(m.namespaceObject())
					}
				})
			})
		})
		return p.value()
	})
}

// checkImportOptions checks only their form, since the type of the response decides what a module is.
func (r *realm) checkImportOptions(options Value) {
	if options == undefined {
		return
	}
	given := orUndefined(r.expectObject(options).Get("with"))
	if given == undefined {
		return
	}
	attributes := r.expectObject(given)
	for _, key := range attributes.Keys() {
		if !goja.IsString(attributes.Get(key)) {
			r.throwType("the import attribute '%s' must be a string", key)
		}
	}
}
