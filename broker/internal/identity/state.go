package identity

import (
	"encoding/json"
	"slices"
	"time"

	"h5i.dev/h5i/broker/internal/jar"
	"h5i.dev/h5i/broker/internal/ledger"
	"h5i.dev/h5i/renderer/wire"
)

// State is what is kept under a name. It has no session storage, which belongs to a tab.
type State struct {
	Updated time.Time   `json:"updated"`
	Lock    ledger.Lock `json:"lock,omitzero"`
	Cookies []jar.Saved `json:"cookies"`
	Items   []Item      `json:"local_storage"`
	Indexed []Databases `json:"indexed_db"`
}

// Item is one entry of an origin's local storage.
type Item struct {
	Origin string `json:"origin"`
	Key    string `json:"key"`
	Value  string `json:"value"`
}

// Databases is all of an origin's IndexedDB. Its entries refer to each other, so it is only ever replaced whole.
type Databases struct {
	Origin  string      `json:"origin"`
	Entries [][2]string `json:"entries"`
}

// Origins returns those that have storage, some perhaps more than once.
func (s *State) Origins() (origins []string) {
	for _, item := range s.Items {
		origins = append(origins, item.Origin)
	}
	for _, databases := range s.Indexed {
		origins = append(origins, databases.Origin)
	}
	return slices.Compact(origins)
}

// snapshot returns the identity as it is now, without what holds a secret.
func (i *Identity) snapshot(holdsSecret func(string) bool) (State, error) {
	state := State{Cookies: i.Jar.All(holdsSecret)}
	content, err := i.exportStorage(holdsSecret)
	var storage struct {
		Areas []struct {
			Origin           string
			Session, Indexed bool
			Items            [][2]string
		}
	}
	if err == nil {
		err = json.Unmarshal(content, &storage)
	}
	for _, area := range storage.Areas {
		switch {
		case area.Indexed:
			state.Indexed = append(state.Indexed, Databases{area.Origin, area.Items})
		case !area.Session:
			for _, pair := range area.Items {
				state.Items = append(state.Items, Item{area.Origin, pair[0], pair[1]})
			}
		}
	}
	return state, err
}

// take adds a state to the identity, and returns how many items of storage found no room.
func (i *Identity) take(state State) (leftOut int, _ error) {
	store := func(area wire.StorageArea, key, value string) {
		if !i.Storage.Apply(wire.Store{Area: area, Item: wire.StorageItem{Key: key, Value: value}}) {
			leftOut++
		}
	}
	for _, item := range state.Items {
		store(wire.StorageArea{Origin: item.Origin}, item.Key, item.Value)
	}
	for _, databases := range state.Indexed {
		for _, entry := range databases.Entries {
			store(wire.StorageArea{Origin: databases.Origin, Indexed: true}, entry[0], entry[1])
		}
	}
	return leftOut, i.Jar.Restore(state.Cookies)
}

type cookieKey struct {
	name, domain, path, partition string
	hostOnly                      bool
}

func keyOfCookie(c jar.Saved) cookieKey {
	return cookieKey{string(c.Name), c.Domain, string(c.Path), c.Partition, c.HostOnly}
}

// sameCookie takes no account of when it was last sent, or a session that only read it would undo another's change.
func sameCookie(a, b jar.Saved) bool {
	first, second := a.Foreign(), b.Foreign()
	first.Expires, second.Expires = time.Time{}, time.Time{}
	return first == second && a.Expires.Equal(b.Expires)
}

// apply makes in s the changes that led from before to after, and reports whether there were any.
func (s *State) apply(before, after State) bool {
	cookies := merge(&s.Cookies, before.Cookies, after.Cookies, keyOfCookie, sameCookie)
	items := merge(&s.Items, before.Items, after.Items,
		func(item Item) [2]string { return [2]string{item.Origin, item.Key} }, func(a, b Item) bool { return a == b })
	indexed := merge(&s.Indexed, before.Indexed, after.Indexed,
		func(d Databases) string { return d.Origin }, func(a, b Databases) bool { return slices.Equal(a.Entries, b.Entries) })
	return cookies || items || indexed
}

// merge makes in a stored list the changes that led from before to after, and leaves what others have
// changed meanwhile. Where both set an entry the later stands, and a removal is only of what its maker saw.
func merge[T any, K comparable](stored *[]T, before, after []T, keyOf func(T) K, same func(a, b T) bool) (changed bool) {
	gone := make(map[K]T, len(before))
	for _, entry := range before {
		gone[keyOf(entry)] = entry
	}
	position := make(map[K]int, len(*stored))
	for i, entry := range *stored {
		position[keyOf(entry)] = i
	}
	for _, entry := range after {
		key := keyOf(entry)
		old, existed := gone[key]
		delete(gone, key)
		if existed && same(old, entry) {
			continue
		}
		changed = true
		if i, isStored := position[key]; isStored {
			(*stored)[i] = entry
		} else {
			*stored = append(*stored, entry)
		}
	}
	*stored = slices.DeleteFunc(*stored, func(entry T) bool {
		old, isGone := gone[keyOf(entry)]
		return isGone && same(old, entry)
	})
	return changed || len(gone) > 0
}
