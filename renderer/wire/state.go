package wire

// Question asks for state that the broker keeps. Script is blocked until the
// Answer comes, so there is one at a time. Exactly one field is set.
type Question struct {
	CookiesFor string // a document's URL
	Storage    *StorageArea
	FontNames  bool // those of the files of the installed fonts
	FontFile   *int // an index in them
	OpenWindow *OpenWindow

	MoreDocument bool // of a Load that IsArriving
}

// Answer answers the open Question. It is empty for one that the broker refuses.
type Answer struct {
	Cookies string // as document.cookie reads, so without HttpOnly cookies
	Items   []StorageItem

	FontNames []string
	FontFile  []byte

	Window *Window // nil if the page may open no more

	Document []byte // empty at its end
}

// SetCookie is an assignment to document.cookie.
type SetCookie struct {
	URL    string // the document's
	Cookie string
}

// StorageArea names an origin's localStorage, sessionStorage or IndexedDB.
type StorageArea struct {
	Origin  string
	Session bool
	Indexed bool
}

// StorageItem is one entry of a StorageArea.
type StorageItem struct {
	Key, Value string
}

// StorageQuota bounds the bytes of the keys and values in one StorageArea, and
// IndexedQuota those in one that is Indexed.
const (
	StorageQuota = 5 << 20
	IndexedQuota = 50 << 20
)

// Store changes a StorageArea: it sets Item, unless Remove or Clear is true.
type Store struct {
	Area   StorageArea
	Item   StorageItem
	Remove bool
	Clear  bool
}
