package idb

import (
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Origin is one origin's databases and caches. Databases are saved as items: one for each
// database, which describes its stores, and one for each record.
type Origin struct {
	databases map[string]*Database
	lastID    int
	caches    []*Cache // oldest first
	lastCache int
	unread    map[string]string // the caches' items, until script asks for one
	sizes     map[string]int    // of the saved items
	size      int
	quota     int
	save      func(name, value string)
}

const databasePrefix, recordPrefix = "database ", "record "

type savedRecord struct {
	Store   int
	Key     Key
	Value   json.RawMessage
	Indexed map[int][]Key `json:",omitempty"`
}

// Load reads what save was given before. To save, an empty value removes the item.
func Load(items iter.Seq2[string, string], quota int, save func(name, value string)) *Origin {
	o := &Origin{databases: map[string]*Database{}, sizes: map[string]int{}, quota: quota, save: save}
	stores := map[int]*Store{}
	var records []savedRecord
	for name, value := range items {
		o.sizes[name], o.size = len(name)+len(value), o.size+len(name)+len(value)
		if o.loadCacheItem(name, value) {
			continue
		}
		database, record := new(Database), savedRecord{}
		if strings.HasPrefix(name, recordPrefix) && json.Unmarshal([]byte(value), &record) == nil && record.Key != "" {
			records, o.lastID = append(records, record), max(o.lastID, record.Store)
		} else if json.Unmarshal([]byte(value), database) == nil {
			o.databases[database.Name] = database
			for _, s := range database.Stores {
				stores[s.ID], o.lastID = s, max(o.lastID, s.ID)
				for _, index := range s.Indexes {
					o.lastID = max(o.lastID, index.ID)
				}
			}
		}
	}
	for _, saved := range records {
		for id := range saved.Indexed {
			o.lastID = max(o.lastID, id) // a deleted index's id must not come back
		}
		if s := stores[saved.Store]; s != nil {
			record := &Record{Key: saved.Key, Value: saved.Value}
			for _, index := range s.Indexes {
				for _, key := range saved.Indexed[index.ID] {
					record.indexed = append(record.indexed, IndexKey{index, key})
				}
			}
			s.link(record)
		}
	}
	return o
}

// NewID returns an id for a store or an index.
func (o *Origin) NewID() int {
	o.lastID++
	return o.lastID
}

// Size returns the bytes that are saved.
func (o *Origin) Size() int { return o.size }

// Database returns the database of a name, which may not exist yet.
func (o *Origin) Database(name string) *Database {
	if o.databases[name] == nil {
		o.databases[name] = &Database{Name: name}
	}
	return o.databases[name]
}

// Databases returns those that exist.
func (o *Origin) Databases() (existing []*Database) {
	for _, name := range slices.Sorted(maps.Keys(o.databases)) {
		if _, saved := o.sizes[databasePrefix+name]; saved {
			existing = append(existing, o.databases[name])
		}
	}
	return existing
}

// Begin starts a change.
func (o *Origin) Begin(d *Database) *Change {
	return &Change{origin: o, database: d, touched: map[recordName]bool{}}
}

// Drop deletes a database.
func (o *Origin) Drop(d *Database) {
	c := o.Begin(d)
	for _, s := range d.Stores {
		c.Delete(s, Range{})
	}
	Set(c, &d.Version, 0)
	Set(c, &d.Stores, nil)
	c.Commit()
}

// Commit saves a change, and reports whether it fitted in the quota. If not, nothing is saved.
func (c *Change) Commit() bool {
	if len(c.undo) == 0 {
		return true
	}
	o, items := c.origin, map[string]string{databasePrefix + c.database.Name: ""}
	if c.database.Version > 0 {
		items[databasePrefix+c.database.Name] = encode(c.database)
	}
	for record := range c.touched {
		items[recordPrefix+strconv.Itoa(record.store.ID)+strconv.QuoteToASCII(string(record.key))] = record.saved()
	}
	size, growth := o.size, map[string]int{}
	for name, value := range items {
		if growth[name] = -o.sizes[name]; value != "" {
			growth[name] += len(name) + len(value)
		}
		size += growth[name]
	}
	if size > o.quota {
		return false
	}
	// What shrinks goes first, so that the host's count never passes the quota on the way.
	for _, name := range slices.SortedFunc(maps.Keys(items), func(a, b string) int { return growth[a] - growth[b] }) {
		if o.sizes[name] += growth[name]; items[name] == "" {
			delete(o.sizes, name)
		}
		o.save(name, items[name])
	}
	o.size, c.undo = size, nil
	return true
}

func (n recordName) saved() string {
	rows := n.store.Rows(Only(n.key))
	if len(rows) == 0 {
		return ""
	}
	saved := savedRecord{Store: n.store.ID, Key: n.key, Value: rows[0].Value, Indexed: map[int][]Key{}}
	for _, entry := range rows[0].indexed {
		saved.Indexed[entry.Index.ID] = append(saved.Indexed[entry.Index.ID], entry.Key)
	}
	return encode(saved)
}

func encode[T *Database | savedRecord](value T) string {
	encoded, _ := json.Marshal(value) // these types always encode
	return string(encoded)
}
