package script

import (
	"slices"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/page"
)

// storageQuota is the bytes of keys and values that the host keeps for one area.
const storageQuota = 5 << 20

// store is the page's copy of a storage area. Changes are written through to the host.
type store struct {
	area   page.StorageArea
	keys   []string
	values map[string]string
	size   int
}

// storeKey names a store. Only session storage belongs to a page.
type storeKey struct {
	area page.StorageArea
	page *page.Page
}

type storage struct {
	r *realm
	*store
}

func (r *realm) defineStorageAreas(c windows) {
	for name, session := range map[string]bool{"localStorage": false, "sessionStorage": true} {
		c.attribute(name, func(w *realm) Value {
			if w.doc.Origin == "null" {
				w.throw("SecurityError", "a document with an opaque origin has no storage")
			}
			return w.singleton(name, func() *goja.Object {
				return w.wrap("Storage", &storage{w, w.storeOf(page.StorageArea{Origin: w.doc.Origin, Session: session})})
			})
		}, nil)
	}
}

func (r *realm) storeOf(area page.StorageArea) *store {
	key := storeKey{area: area}
	if area.Session {
		key.page = r.page
	}
	if r.engine.stores[key] == nil {
		r.engine.stores[key] = loadStore(r.page.Host, area)
	}
	return r.engine.stores[key]
}

func loadStore(host page.Host, area page.StorageArea) *store {
	s := &store{area: area, values: map[string]string{}}
	for _, item := range host.Storage(area) {
		s.keys = append(s.keys, item.Key)
		s.values[item.Key] = item.Value
		s.size += len(item.Key) + len(item.Value)
	}
	return s
}

// forgetUnusedStorage drops the copies of an origin's storage once it has no realm, since the host then tells of no changes.
func (e *Engine) forgetUnusedStorage(origin string) {
	for _, r := range e.realms {
		if r.doc.Origin == origin {
			return
		}
	}
	delete(e.stores, storeKey{area: page.StorageArea{Origin: origin}})
	delete(e.idb.origins, origin)
}

// ReloadStorage takes in what a page of another renderer has done to an origin's localStorage.
func (e *Engine) ReloadStorage(origin string) {
	area := page.StorageArea{Origin: origin}
	held := e.stores[storeKey{area: area}]
	if held == nil {
		return
	}
	before := *held
	*held = *loadStore(e.group.Current.Host, area)
	for _, key := range held.keys {
		if old, had := before.values[key]; !had || old != held.values[key] {
			e.announce(page.StorageChange{Area: area, Item: page.StorageItem{Key: key, Value: held.values[key]}}, optional(old, had), nil)
		}
	}
	for _, key := range before.keys {
		if _, has := held.values[key]; !has {
			e.announce(page.StorageChange{Area: area, Item: page.StorageItem{Key: key}, Remove: true}, str(before.values[key]), nil)
		}
	}
}

func (s *storage) names() []string { return s.keys }

func (s *storage) namedItem(key string) Value {
	if value, present := s.values[key]; present {
		return str(value)
	}
	return nil
}

func (s *storage) setNamed(key string, given Value) bool {
	value := toString(given)
	old, had := s.values[key]
	size := s.size + len(value) - len(old) + len(either(had, "", key))
	if size > storageQuota {
		s.r.throw("QuotaExceededError", "storage holds at most %d MB", storageQuota>>20)
	}
	if !had {
		s.keys = append(s.keys, key)
	}
	if s.values[key], s.size = value, size; !had || old != value {
		s.changed(page.StorageChange{Item: page.StorageItem{Key: key, Value: value}}, optional(old, had))
	}
	return true
}

func (s *storage) deleteNamed(key string) {
	if old, had := s.values[key]; had {
		delete(s.values, key)
		s.keys, s.size = slices.DeleteFunc(s.keys, func(other string) bool { return other == key }), s.size-len(key)-len(old)
		s.changed(page.StorageChange{Item: page.StorageItem{Key: key}, Remove: true}, str(old))
	}
}

func (s *storage) changed(change page.StorageChange, old Value) {
	change.Area = s.area
	s.r.page.Host.Store(change)
	s.r.engine.announce(change, old, s.r)
}

// announce fires storage at the other windows that share an area. from is nil if the change was made elsewhere.
func (e *Engine) announce(change page.StorageChange, old Value, from *realm) {
	area, url := change.Area, change.Area.Origin+"/"
	if from != nil {
		url = from.doc.URL
	}
	for _, r := range e.realms {
		if r == from || r.worker != nil || r.doc.Origin != area.Origin || area.Session && r.page != from.page {
			continue
		}
		r.post(func() {
			r.dispatch(r.newEvent("StorageEvent", "storage", 0,
				field{"key", optional(change.Item.Key, !change.Clear)},
				field{"oldValue", old}, field{"newValue", optional(change.Item.Value, !change.Clear && !change.Remove)},
				field{"url", str(url)}, field{"storageArea", r.object.Get(either(area.Session, "sessionStorage", "localStorage"))}))
		})
	}
}

func (r *realm) defineStorage(c class[*storage]) {
	c.integer("length", func(s *storage) int { return len(s.keys) }, nil)
	c.method("key", 1, func(s *storage, a args) Value {
		if i := a.uint(0); i < len(s.keys) {
			return str(s.keys[i])
		}
		return null
	})
	c.method("getItem", 1, func(s *storage, a args) Value { return orNull(s.namedItem(a.str(0))) })
	c.action("setItem", 2, func(s *storage, a args) { s.setNamed(a.str(0), a.at(1)) })
	c.action("removeItem", 1, func(s *storage, a args) { s.deleteNamed(a.str(0)) })
	c.action("clear", 0, func(s *storage, _ args) {
		*s.store = store{area: s.area, values: map[string]string{}}
		s.changed(page.StorageChange{Clear: true}, null)
	})
}
