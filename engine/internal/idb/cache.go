package idb

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"h5i.dev/h5i/engine/internal/resource"
)

// Caches are saved beside the databases, under one quota: an item for each cache, and one for each entry.
const cachePrefix = "cache "

// Cache is one cache of https://w3c.github.io/ServiceWorker/#cache-objects.
type Cache struct {
	Name    string
	Entries []*CacheEntry // oldest first

	origin  *Origin
	id      int
	last    int  // the serial of its latest entry
	deleted bool // it still works for those who hold it, and is no longer saved
}

// CacheEntry is a request and its response.
type CacheEntry struct {
	URL                     string
	RequestHeaders, Headers resource.Headers
	ResponseURL, Type       string
	Redirected              bool
	Status                  int
	StatusText              string
	Body                    []byte // nil if it has none

	serial int
}

// savedEntry has text as text, so that the host can find a secret in it.
type savedEntry struct {
	*CacheEntry
	Text string `json:",omitempty"`
}

func (o *Origin) loadCacheItem(name, value string) bool {
	if !strings.HasPrefix(name, cachePrefix) {
		return false
	}
	if o.unread == nil {
		o.unread = map[string]string{}
	}
	o.unread[name] = value
	return true
}

// Caches returns the origin's, oldest first.
func (o *Origin) Caches() []*Cache {
	if o.unread == nil {
		return o.caches
	}
	byID := map[int]*Cache{}
	for name, value := range o.unread {
		var id, serial int
		_, _ = fmt.Sscanf(name, cachePrefix+"%d %d", &id, &serial)
		c := cmp.Or(byID[id], &Cache{origin: o, id: id})
		byID[id], c.last, o.lastCache = c, max(c.last, serial), max(o.lastCache, id)
		saved := savedEntry{CacheEntry: &CacheEntry{serial: serial}}
		if serial == 0 && json.Unmarshal([]byte(value), &c.Name) == nil {
			o.caches = append(o.caches, c)
		} else if serial > 0 && json.Unmarshal([]byte(value), &saved) == nil {
			if saved.Text != "" {
				saved.Body = []byte(saved.Text)
			}
			c.Entries = append(c.Entries, saved.CacheEntry)
		}
	}
	o.unread = nil
	slices.SortFunc(o.caches, func(a, b *Cache) int { return a.id - b.id })
	for _, c := range o.caches {
		slices.SortFunc(c.Entries, func(a, b *CacheEntry) int { return a.serial - b.serial })
	}
	return o.caches
}

// Cache returns the cache of a name, or nil.
func (o *Origin) Cache(name string) *Cache {
	return find(o.Caches(), func(c *Cache) bool { return c.Name == name })
}

// OpenCache returns the cache of a name, which it makes if need be. It returns nil if there is no room for that.
func (o *Origin) OpenCache(name string) *Cache {
	if c := o.Cache(name); c != nil {
		return c
	}
	o.lastCache++
	c := &Cache{Name: name, origin: o, id: o.lastCache}
	quoted, _ := json.Marshal(name) // a string always can be
	if !o.hasRoomForCaches(len(c.itemName(0)) + len(quoted)) {
		return nil
	}
	o.caches = append(o.caches, c)
	c.save(0, string(quoted))
	return c
}

// hasRoomForCaches keeps a fifth of the quota for databases, which hold what cannot be fetched again.
func (o *Origin) hasRoomForCaches(growth int) bool { return o.size+growth <= o.quota/5*4 }

// Drop deletes the cache.
func (c *Cache) Drop() {
	for _, entry := range c.Entries {
		c.save(entry.serial, "")
	}
	c.save(0, "")
	c.deleted = true
	c.origin.caches = slices.DeleteFunc(c.origin.caches, func(other *Cache) bool { return other == c })
}

// Replace removes some entries and adds others. It does neither, and reports false, if there is no room.
func (c *Cache) Replace(removed, added []*CacheEntry) bool {
	growth, values := 0, make([]string, len(added))
	for _, entry := range removed {
		growth -= c.origin.sizes[c.itemName(entry.serial)]
	}
	for i, entry := range added {
		entry.serial, values[i] = c.last+1+i, entry.saved()
		growth += len(c.itemName(entry.serial)) + len(values[i])
	}
	if growth > 0 && !c.origin.hasRoomForCaches(growth) {
		return false
	}
	for _, entry := range removed {
		c.save(entry.serial, "")
	}
	for i, entry := range added {
		c.save(entry.serial, values[i])
	}
	c.Entries = append(slices.DeleteFunc(c.Entries, func(entry *CacheEntry) bool { return slices.Contains(removed, entry) }), added...)
	c.last += len(added)
	return true
}

func (e CacheEntry) saved() string {
	saved := savedEntry{CacheEntry: &e}
	if len(e.Body) > 0 && utf8.Valid(e.Body) {
		saved.Text, e.Body = string(e.Body), nil
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(saved) // these types always encode
	return out.String()
}

func (c *Cache) itemName(serial int) string { return fmt.Sprintf(cachePrefix+"%d %d", c.id, serial) }

func (c *Cache) save(serial int, value string) {
	if c.deleted {
		return
	}
	o, name := c.origin, c.itemName(serial)
	o.size -= o.sizes[name]
	if delete(o.sizes, name); value != "" {
		o.sizes[name] = len(name) + len(value)
		o.size += o.sizes[name]
	}
	o.save(name, value)
}
