package script

import (
	"cmp"
	"math"
	"slices"

	"h5i.dev/h5i/engine/internal/idb"
	"h5i.dev/h5i/engine/internal/page"
)

// indexedQuota is the bytes that the host keeps for one origin's databases.
const indexedQuota = 50 << 20

// databaseState is what the page's realms share of IndexedDB.
type databaseState struct {
	origins     map[string]*idb.Origin
	connections []*connection
	unfinished  []*transaction // oldest first
	fresh       []*transaction // active until the script that made them returns
	openings    []*opening
}

// opening is a request to open or delete a database. Those of one database take turns.
type opening struct {
	*databaseRequest
	database *idb.Database
	version  uint64 // 0 for whichever it has
	deletes  bool
	begun    bool
	blocked  func() // what is to follow when the other connections have closed
}

func (r *realm) databases() *idb.Origin {
	e, area := r.engine, page.StorageArea{Origin: r.doc.Origin, Indexed: true}
	if area.Origin == "null" {
		r.throw("SecurityError", "a document with an opaque origin has no storage")
	}
	if e.idb.origins[area.Origin] == nil {
		e.idb.origins[area.Origin] = idb.Load(func(yield func(name, value string) bool) {
			for _, item := range e.group.Current.Host.Storage(area) {
				if !yield(item.Key, item.Value) {
					return
				}
			}
		}, indexedQuota, func(name, value string) {
			e.group.Current.Host.Store(page.StorageChange{Area: area, Item: page.StorageItem{Key: name, Value: value}, Remove: value == ""})
		})
	}
	return e.idb.origins[area.Origin]
}

// enforceRange reads an integer that Web IDL does not let wrap around.
func (r *realm) enforceRange(value Value, least, most float64) uint64 {
	whole := math.Trunc(value.ToFloat())
	if !(least <= whole && whole <= most) {
		r.throwType("the number is not between %.0f and %.0f", least, most)
	}
	return uint64(whole)
}

func versionValue(version uint64) Value { return number(float64(version)) }

func (r *realm) defineDatabaseFactory(c services) {
	enqueue := func(name string, o *opening) Value {
		o.database, o.databaseRequest = r.databases().Database(name), &databaseRequest{source: null}
		r.engine.idb.openings = append(r.engine.idb.openings, o)
		r.wrap("IDBOpenDBRequest", o.databaseRequest)
		r.engine.advanceDatabases()
		return o.object
	}
	c.method("open", 1, func(_ *eventTarget, a args) Value {
		if !a.has(1) {
			return enqueue(a.str(0), new(opening))
		}
		return enqueue(a.str(0), &opening{version: r.enforceRange(a.at(1), 1, 1<<53-1)})
	})
	c.method("deleteDatabase", 1, func(_ *eventTarget, a args) Value { return enqueue(a.str(0), &opening{deletes: true}) })
	c.method("cmp", 2, func(_ *eventTarget, a args) Value {
		return integer(cmp.Compare(r.expectKey(a.at(0)), r.expectKey(a.at(1))))
	})
	c.async("databases", 0, func(*eventTarget, args) Value {
		return arrayOf(r, r.databases().Databases(), func(d *idb.Database) Value {
			return r.record(field{"name", str(d.Name)}, field{"version", versionValue(d.Version)})
		})
	})
}

// advanceDatabases starts whatever was waiting for its turn.
func (e *Engine) advanceDatabases() {
	busy := map[*idb.Database]bool{}
	for _, o := range e.idb.openings {
		switch {
		case busy[o.database]:
		case !o.begun:
			o.begun = true
			o.r.frame.Post(o.begin)
		case o.blocked != nil && len(e.connectionsTo(o.database)) == 0:
			o.r.frame.Post(o.blocked)
			o.blocked = nil
		}
		busy[o.database] = true
	}
	for i, t := range e.idb.unfinished {
		if !t.started && !slices.ContainsFunc(e.idb.unfinished[:i], t.conflictsWith) {
			t.started = true
			t.schedule()
		}
	}
}

// connectionsTo returns those that are open, or are closing and still have work.
func (e *Engine) connectionsTo(d *idb.Database) []*connection {
	e.idb.connections = slices.DeleteFunc(e.idb.connections, func(c *connection) bool {
		return c.closing && !slices.ContainsFunc(e.idb.unfinished, func(t *transaction) bool { return t.connection == c })
	})
	return slices.DeleteFunc(slices.Clone(e.idb.connections), func(c *connection) bool { return c.database != d })
}

// abandonDatabases frees what a realm that has gone was holding.
func (e *Engine) abandonDatabases(r *realm) {
	for _, t := range e.idb.unfinished {
		if t.r == r {
			t.change.Undo()
		}
	}
	e.idb.unfinished = slices.DeleteFunc(e.idb.unfinished, func(t *transaction) bool { return t.r == r })
	e.idb.connections = slices.DeleteFunc(e.idb.connections, func(c *connection) bool { return c.r == r })
	e.idb.openings = slices.DeleteFunc(e.idb.openings, func(o *opening) bool { return o.r == r })
	e.advanceDatabases()
}

func (r *realm) versionEvent(kind string, old, next uint64) *event {
	return r.newEvent("IDBVersionChangeEvent", kind, 0, field{"oldVersion", versionValue(old)}, field{"newVersion", either(next == 0, null, versionValue(next))})
}

// begin is https://w3c.github.io/IndexedDB/#open-a-database-connection, or #delete-a-database.
func (o *opening) begin() {
	r, old := o.r, o.database.Version
	if !o.deletes {
		o.version = cmp.Or(o.version, old, 1)
	}
	switch {
	case o.deletes:
		o.whenAlone(func() {
			r.databases().Drop(o.database)
			o.result, o.done = undefined, true
			o.end(r.versionEvent("success", old, 0))
		})
	case o.version < old:
		o.fail("VersionError", "the database has a later version")
	case o.version == old:
		o.result, o.done = r.connect(o.database).object, true
		o.end(r.newEvent("Event", "success", 0))
	default:
		o.whenAlone(o.upgrade)
	}
}

func (o *opening) whenAlone(next func()) {
	e := o.r.engine
	for _, c := range e.connectionsTo(o.database) {
		if !c.closing {
			c.dispatch(c.r.versionEvent("versionchange", o.database.Version, o.version))
		}
	}
	if slices.ContainsFunc(e.connectionsTo(o.database), func(c *connection) bool { return !c.closing }) {
		o.dispatch(o.r.versionEvent("blocked", o.database.Version, o.version))
	}
	o.blocked = next
	e.advanceDatabases()
}

// upgrade is https://w3c.github.io/IndexedDB/#upgrade-a-database.
func (o *opening) upgrade() {
	r, old := o.r, o.database.Version
	c := r.connect(o.database)
	t := c.begin("versionchange", nil)
	idb.Set(t.change, &o.database.Version, o.version)
	idb.Set(t.change, &c.version, o.version)
	c.upgrade, o.transaction, o.result, o.done = t, t, c.object, true
	t.afterwards = func(committed bool) {
		r.frame.Post(func() {
			if o.transaction = nil; committed && !c.closing {
				o.end(r.newEvent("Event", "success", 0))
				return
			}
			c.closing = true
			o.fail("AbortError", "the upgrade was aborted, or its connection closed")
		})
	}
	t.deliver(o.databaseRequest, r.versionEvent("upgradeneeded", old, o.version))
}

func (o *opening) fail(name, message string) {
	o.result, o.failure, o.done = undefined, o.r.exception(name, message), true
	o.end(o.r.newEvent("Event", "error", bubbles|cancelable))
}

func (o *opening) end(ev *event) {
	e := o.r.engine
	o.dispatch(ev)
	e.idb.openings = slices.DeleteFunc(e.idb.openings, func(other *opening) bool { return other == o })
	e.advanceDatabases()
}
