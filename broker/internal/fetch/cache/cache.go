// Package cache is a session's private HTTP cache (RFC 9111), kept in memory.
//
// It never guesses a lifetime from Last-Modified: a response that states none
// is revalidated each time, so an agent that edits a site sees its edits. Only a
// permanent redirect lasts without saying so.
package cache

import (
	"container/list"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The limits, in bytes.
const (
	MaxEntry = 8 << 20
	MaxTotal = 32 << 20
)

const maxVariants = 8

// Slot is the place of a request's response. The zero Slot keeps nothing.
type Slot struct {
	URL       string
	Partition string      // responses are shared only within one
	Header    http.Header // of the request, for Vary
}

// Entry is a stored response. It is never changed.
type Entry struct {
	Status     int
	StatusText string
	Header     http.Header
	Body       []byte // free of any content coding

	slot    Slot
	expires time.Time
	size    int
}

// Cache is safe for concurrent use. The zero Cache is empty.
type Cache struct {
	mu      sync.Mutex
	byURL   map[string][]*list.Element
	recency list.List // of *Entry, the most recently used first
	size    int
}

// Find returns the response that is stored for a slot, fresh or not, or nil.
func (c *Cache) Find(slot Slot) *Entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, element := range c.byURL[slot.URL] {
		if entry := entryOf(element); entry.answers(slot) {
			c.recency.MoveToFront(element)
			return entry
		}
	}
	return nil
}

// Put stores a response, if it may be stored, to a request that was made at a
// given time. Either way it drops what the slot held.
func (c *Cache) Put(slot Slot, entry Entry, requested time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, element := range slices.Clone(c.byURL[slot.URL]) {
		if entryOf(element).answers(slot) {
			c.remove(element)
		}
	}
	if slot.URL == "" || len(entry.Body) > MaxEntry || !Storable(entry.Status, entry.Header) {
		return
	}
	entry.slot, entry.expires = slot, expiry(entry.Status, entry.Header, requested)
	entry.Header = entry.Header.Clone()
	entry.Header.Del("Set-Cookie")
	entry.size = cap(entry.Body) + len(slot.URL) + sizeOf(entry.Header) + sizeOf(slot.Header)
	if variants := c.byURL[slot.URL]; len(variants) >= maxVariants {
		c.remove(variants[0])
	}
	if c.byURL == nil {
		c.byURL = map[string][]*list.Element{}
	}
	c.byURL[slot.URL] = append(c.byURL[slot.URL], c.recency.PushFront(&entry))
	for c.size += entry.size; c.size > MaxTotal; {
		c.remove(c.recency.Back())
	}
}

// Invalidate drops all that is stored for a URL.
func (c *Cache) Invalidate(url string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, element := range slices.Clone(c.byURL[url]) {
		c.remove(element)
	}
}

func (c *Cache) remove(element *list.Element) {
	entry := entryOf(element)
	c.recency.Remove(element)
	c.size -= entry.size
	url := entry.slot.URL
	if c.byURL[url] = slices.DeleteFunc(c.byURL[url], func(e *list.Element) bool { return e == element }); len(c.byURL[url]) == 0 {
		delete(c.byURL, url)
	}
}

func entryOf(element *list.Element) *Entry { return element.Value.(*Entry) }

func sizeOf(header http.Header) (size int) {
	const overhead = 64
	for name, values := range header {
		for _, value := range values {
			size += overhead + len(name) + len(value)
		}
	}
	return size
}

func (e *Entry) answers(slot Slot) bool {
	for name := range directives(e.Header, "Vary") {
		if !slices.Equal(e.slot.Header.Values(name), slot.Header.Values(name)) {
			return false
		}
	}
	return e.slot.Partition == slot.Partition
}

// Fresh reports whether the entry may answer a request without the server's word.
func (e *Entry) Fresh(request http.Header, now time.Time) bool {
	control := directives(request, "Cache-Control")
	_, noCache := control["no-cache"]
	return now.Before(e.expires) && !noCache && control["max-age"] != "0" && request.Get("Pragma") != "no-cache"
}

// AddValidators makes a request conditional on the entry having changed.
func (e *Entry) AddValidators(request http.Header) {
	if tag := e.Header.Get("Etag"); tag != "" {
		request.Set("If-None-Match", tag)
	}
	if modified := e.Header.Get("Last-Modified"); modified != "" {
		request.Set("If-Modified-Since", modified)
	}
}

// Freshened returns the entry with the headers of a 304 response.
func (e *Entry) Freshened(notModified http.Header) Entry {
	entry, update := *e, notModified.Clone()
	update.Del("Content-Length")
	update.Del("Content-Encoding")
	entry.Header = e.Header.Clone()
	entry.Header.Del("Age")
	entry.Header.Del("Date")
	maps.Copy(entry.Header, update)
	return entry
}

// Storable reports whether a response to a GET may be kept, and could be of use.
func Storable(status int, header http.Header) bool {
	_, noStore := directives(header, "Cache-Control")["no-store"]
	_, variesFreely := directives(header, "Vary")["*"]
	now := time.Now()
	isFresh := expiry(status, header, now).After(now)
	useful := header.Get("Etag") != "" || header.Get("Last-Modified") != "" || isFresh
	switch status {
	case 200, 203, 204, 301, 308, 404, 410:
		return useful && !noStore && !variesFreely
	case 302, 307:
		return isFresh && !noStore && !variesFreely
	}
	return false
}

// expiry is the time at which a response goes stale (RFC 9111, section 4.2).
func expiry(status int, header http.Header, requested time.Time) time.Time {
	control := directives(header, "Cache-Control")
	if _, noCache := control["no-cache"]; noCache || header.Get("Pragma") == "no-cache" {
		return time.Time{}
	}
	date, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		date = requested
	}
	var lifetime time.Duration
	if maxAge, ok := control["max-age"]; ok {
		lifetime = seconds(maxAge)
	} else if expires, err := http.ParseTime(header.Get("Expires")); err == nil && expires.After(date) {
		lifetime = expires.Sub(date)
	} else if isPermanent(status, header, control) {
		lifetime = permanentLifetime
	}
	return requested.Add(lifetime - max(seconds(header.Get("Age")), requested.Sub(date)))
}

const permanentLifetime = 365 * 24 * time.Hour

// isPermanent reports whether a redirect holds for good. One that sets a cookie is a step of some exchange, whatever its status says.
func isPermanent(status int, header http.Header, control map[string]string) bool {
	_, revalidates := control["must-revalidate"]
	return (status == http.StatusMovedPermanently || status == http.StatusPermanentRedirect) &&
		header.Get("Location") != "" && header["Expires"] == nil && header["Set-Cookie"] == nil && !revalidates
}

func seconds(text string) time.Duration {
	number, err := strconv.ParseUint(text, 10, 31)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return 0
	}
	return time.Duration(number) * time.Second
}

// directives reads a header that lists names, each perhaps with a value.
func directives(header http.Header, name string) map[string]string {
	found := map[string]string{}
	for _, line := range header.Values(name) {
		for item := range strings.SplitSeq(line, ",") {
			key, value, _ := strings.Cut(strings.ToLower(strings.TrimSpace(item)), "=")
			if _, seen := found[key]; !seen && key != "" {
				found[key] = strings.Trim(value, `"`)
			}
		}
	}
	return found
}

// Clear forgets every response.
func (c *Cache) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byURL, c.size = nil, 0
	c.recency.Init()
}
