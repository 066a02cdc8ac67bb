package script

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/idb"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/resource"
)

// defineCaches gives a secure context its caches. Pages test for the name.
func (r *realm) defineCaches(c windows) {
	if !r.frame.IsSecure() {
		return
	}
	replaceable(c, "caches", func(w *realm) Value {
		if w.doc.Origin == "null" {
			w.throw("SecurityError", "a document with an opaque origin has no storage")
		}
		return w.service("CacheStorage")
	})
}

// cacheQuery is a request with its CacheQueryOptions. One with no URL matches every entry.
type cacheQuery struct {
	url                      string
	headers                  resource.Headers
	hopeless                 bool // its method is one that is never stored
	ignoreSearch, ignoreVary bool
}

func (r *realm) cacheRequest(given Value) *request {
	if q, isRequest := unwrap[*request](given); isRequest {
		return q
	}
	return r.newRequest(args{given})
}

func (r *realm) cacheQuery(a args) cacheQuery {
	q, options := r.cacheRequest(a.at(0)), a.options(1)
	return cacheQuery{
		url: q.URL, headers: q.headers.list, hopeless: q.Method != "GET" && !options.bool("ignoreMethod"),
		ignoreSearch: options.bool("ignoreSearch"), ignoreVary: options.bool("ignoreVary"),
	}
}

// optionalCacheQuery is for the methods that take no request to mean all.
func (r *realm) optionalCacheQuery(a args) cacheQuery {
	if !a.has(0) {
		return cacheQuery{}
	}
	return r.cacheQuery(a)
}

func varyOf(list resource.Headers) []string {
	return strings.Fields(strings.ReplaceAll(infra.Lower(list.Get("vary")), ",", " "))
}

// matches is https://w3c.github.io/ServiceWorker/#request-matches-cached-item-algorithm.
func (q cacheQuery) matches(entry *idb.CacheEntry) bool {
	compared := func(url string) string {
		if url = withoutFragment(url); q.ignoreSearch {
			url, _, _ = strings.Cut(url, "?")
		}
		return url
	}
	differs := func(name string) bool {
		return q.headers.Get(name) != entry.RequestHeaders.Get(name) || hasHeader(q.headers, name) != hasHeader(entry.RequestHeaders, name)
	}
	return q.url == "" ||
		!q.hopeless && compared(q.url) == compared(entry.URL) && (q.ignoreVary || !slices.ContainsFunc(varyOf(entry.Headers), differs))
}

func (q cacheQuery) in(entries []*idb.CacheEntry) (found []*idb.CacheEntry) {
	for _, entry := range entries {
		if q.matches(entry) {
			found = append(found, entry)
		}
	}
	return found
}

func (r *realm) cachedResponse(entry *idb.CacheEntry) Value {
	s := &response{message: message{headers: &headers{list: entry.Headers, guard: immutableGuard}}}
	s.URL, s.Type, s.Redirected, s.Status, s.StatusText = entry.ResponseURL, entry.Type, entry.Redirected, entry.Status, entry.StatusText
	if entry.Body != nil {
		s.body = &body{data: entry.Body}
	}
	return r.wrap("Response", s)
}

func (r *realm) cachedRequest(entry *idb.CacheEntry) Value {
	q := r.newRequest(args{str(entry.URL)})
	q.headers = &headers{list: entry.RequestHeaders, guard: immutableGuard}
	return r.wrap("Request", q)
}

func (r *realm) firstCached(query cacheQuery, caches ...*idb.Cache) Value {
	for _, cache := range caches {
		if i := slices.IndexFunc(cache.Entries, query.matches); i >= 0 {
			return r.cachedResponse(cache.Entries[i])
		}
	}
	return undefined
}

func (r *realm) defineCacheStorage(c services) {
	c.async("open", 1, func(_ *eventTarget, a args) Value {
		cache := r.databases().OpenCache(a.str(0))
		if cache == nil {
			r.throw("QuotaExceededError", "the origin's storage is full")
		}
		return r.wrap("Cache", cache)
	})
	c.async("has", 1, func(_ *eventTarget, a args) Value { return boolean(r.databases().Cache(a.str(0)) != nil) })
	c.async("delete", 1, func(_ *eventTarget, a args) Value {
		cache := r.databases().Cache(a.str(0))
		if cache != nil {
			cache.Drop()
		}
		return boolean(cache != nil)
	})
	c.async("keys", 0, func(*eventTarget, args) Value {
		return arrayOf(r, r.databases().Caches(), func(cache *idb.Cache) Value { return str(cache.Name) })
	})
	c.async("match", 1, func(_ *eventTarget, a args) Value {
		query, name := r.cacheQuery(a), optionalText(a.options(1), "cacheName")
		isOther := func(cache *idb.Cache) bool { return name != nil && cache.Name != *name }
		return r.firstCached(query, slices.DeleteFunc(slices.Clone(r.databases().Caches()), isOther)...)
	})
}

func (r *realm) defineCache(c class[*idb.Cache]) {
	c.async("match", 1, func(cache *idb.Cache, a args) Value { return r.firstCached(r.cacheQuery(a), cache) })
	c.async("matchAll", 0, func(cache *idb.Cache, a args) Value {
		return arrayOf(r, r.optionalCacheQuery(a).in(cache.Entries), r.cachedResponse)
	})
	c.async("keys", 0, func(cache *idb.Cache, a args) Value {
		return arrayOf(r, r.optionalCacheQuery(a).in(cache.Entries), r.cachedRequest)
	})
	c.async("delete", 1, func(cache *idb.Cache, a args) Value {
		found := r.cacheQuery(a).in(cache.Entries)
		return boolean(len(found) > 0 && cache.Replace(found, nil))
	})
	c.async("put", 2, func(cache *idb.Cache, a args) Value {
		stored := r.newPromise()
		r.readForCache(r.storableRequest(a.at(0)), expect[*response](r, a.at(1), "Response"), stored, func(entry *idb.CacheEntry) {
			r.storeInCache(cache, stored, entry)
		})
		return stored.value()
	})
	c.async("add", 1, func(cache *idb.Cache, a args) Value {
		return r.addToCache(cache, []*request{r.storableRequest(a.at(0))})
	})
	c.async("addAll", 1, func(cache *idb.Cache, a args) Value {
		return r.addToCache(cache, sequence(r, a.at(0), r.storableRequest))
	})
}

func (r *realm) storableRequest(given Value) *request {
	q := r.cacheRequest(given)
	if q.Method != "GET" || !strings.HasPrefix(q.URL, "http:") && !strings.HasPrefix(q.URL, "https:") {
		r.throwType("only a GET of an http or https URL can be cached")
	}
	return q
}

// readForCache consumes a response, or else rejects a promise.
func (r *realm) readForCache(q *request, s *response, p promise, done func(*idb.CacheEntry)) {
	if s.Status == 206 || slices.Contains(varyOf(s.headers.list), "*") {
		r.throwType("a partial response, or one with Vary: *, cannot be cached")
	}
	entry := &idb.CacheEntry{
		URL: q.URL, RequestHeaders: slices.Clone(q.headers.list), Headers: slices.Clone(s.headers.list),
		ResponseURL: s.URL, Type: s.Type, Redirected: s.Redirected, Status: s.Status, StatusText: s.StatusText,
	}
	r.readAll(s.body, func(data []byte) {
		if s.body != nil {
			entry.Body = append([]byte{}, data...)
		}
		done(entry)
	}, p.reject)
}

// storeInCache is https://w3c.github.io/ServiceWorker/#batch-cache-operations-algorithm, and settles a promise.
func (r *realm) storeInCache(cache *idb.Cache, p promise, entries ...*idb.CacheEntry) {
	p.settle(func() Value {
		var replaced []*idb.CacheEntry
		for _, entry := range entries {
			same := cacheQuery{url: entry.URL, headers: entry.RequestHeaders}
			if len(same.in(entries)) > 1 {
				r.throw("InvalidStateError", "two of the requests are the same")
			}
			for _, old := range same.in(cache.Entries) {
				if !slices.Contains(replaced, old) {
					replaced = append(replaced, old)
				}
			}
		}
		if !cache.Replace(replaced, entries) {
			r.throw("QuotaExceededError", "the origin's storage is full")
		}
		return undefined
	})
}

// addToCache fetches requests, and stores all their responses or none.
func (r *realm) addToCache(cache *idb.Cache, requests []*request) Value {
	stored, entries, waiting := r.newPromise(), make([]*idb.CacheEntry, len(requests)), len(requests)
	if waiting == 0 {
		return undefined
	}
	for i, q := range requests {
		keep := func(entry *idb.CacheEntry) {
			entries[i] = entry
			if waiting--; waiting == 0 {
				r.storeInCache(cache, stored, entries...)
			}
		}
		fetched, sent := r.newPromise(), *q
		r.startFetch(&sent, fetched)
		r.then(fetched.value(), func(value Value) {
			thrown := r.vm.Try(func() {
				s := expect[*response](r, value, "Response")
				if !s.OK() {
					r.throwType("the request for %s was answered with status %d", q.URL, s.Status)
				}
				r.readForCache(q, s, stored, keep)
			})
			if thrown != nil {
				stored.reject(thrown.Value())
			}
		}, stored.reject)
	}
	return stored.value()
}
