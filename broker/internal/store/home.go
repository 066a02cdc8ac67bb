// Package store keeps sessions on disk:
//
//	sessions/ID/   one session: its record, receipt, socket, cookies and downloads
//	reads/ID/      the same for one read, which is not listed as a session
//	names/NAME     the id of the latest session of that name
//	names/.NAME    locked while a command opens a session of that name
//	default        the id of the session that verbs act on unless told otherwise
//	identities/    what is kept under each name of --identity
//	signing.key    signs seals
package store

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"h5i.dev/h5i/sandbox/host/disk"
)

// DefaultName is the name of a session that was given none.
const DefaultName = "default"

// ErrNoSession is the error for a name or id that leads to no session.
var ErrNoSession = errors.New("no such session")

// Home is the absolute path of the directory that holds all state.
type Home string

// Locate returns the home that the environment names. It need not exist yet.
func Locate() (Home, error) {
	path := os.Getenv("H5I_HOME")
	if state := os.Getenv("XDG_STATE_HOME"); path == "" && filepath.IsAbs(state) {
		path = filepath.Join(state, "h5i")
	}
	if path == "" {
		user, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("no directory for state: %w; set H5I_HOME", err)
		}
		path = filepath.Join(user, ".local", "state", "h5i")
	}
	path, err := filepath.Abs(path)
	return Home(path), err
}

func (h Home) path(parts ...string) string {
	return filepath.Join(string(h), filepath.Join(parts...))
}

// Parts returns the paths that hold h5i's state, which nothing may give to a
// page. Whatever is added to a home must be added here.
func (h Home) Parts() []string {
	return []string{
		h.path(Session.folder()), h.path(Read.folder()), h.path("names"), h.path("default"), h.path(keyFile), h.keyPath(),
		h.Identities(),
		h.path("boxes"), h.path("box-receipts"), h.path("forum"), h.path("shares"),
	}
}

// Identities returns the directory of the named identities.
func (h Home) Identities() string { return h.path("identities") }

// Kind tells sessions from reads. It is the prefix of their ids.
type Kind string

// The kinds.
const (
	Session Kind = "s_"
	Read    Kind = "r_"
)

func (k Kind) folder() string {
	if k == Read {
		return "reads"
	}
	return "sessions"
}

// idLength gives 60 random bits, so that an id does not come back even after gc.
const idLength = 12

func kindOf(id string) (Kind, bool) {
	if len(id) != len(Session)+idLength || !plainWord(id) {
		return "", false
	}
	kind := Kind(id[:len(Session)])
	return kind, kind == Session || kind == Read
}

func plainWord(s string) bool {
	return strings.Trim(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.") == ""
}

// IsID reports whether s has the form of an id, which no name may have.
func IsID(s string) bool {
	_, ok := kindOf(s)
	return ok
}

// ValidName reports whether s can be a session's name or id.
func ValidName(s string) bool {
	return s != "" && len(s) <= 64 && s[0] != '.' && s[0] != '-' && plainWord(s)
}

// Create makes the directory of a new session. The session counts as running
// for as long as any process holds the returned file open.
func (h Home) Create(kind Kind) (Dir, *os.File, error) {
	if err := os.MkdirAll(h.path(kind.folder()), 0o700); err != nil {
		return "", nil, err
	}
	dir := Dir(h.path(kind.folder(), string(kind)+strings.ToLower(rand.Text()[:idLength])))
	if err := os.Mkdir(string(dir), 0o700); err != nil {
		return "", nil, err
	}
	running, err := disk.Lock(dir.Path(runningFile), syscall.LOCK_EX)
	return dir, running, err
}

// Find returns the session with that name or id, or for "" the default one.
func (h Home) Find(nameOrID string) (Dir, error) {
	id := nameOrID
	if !IsID(id) {
		pointer := h.path("default")
		if nameOrID != "" {
			pointer = h.path("names", nameOrID)
		}
		text, err := os.ReadFile(pointer)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		id = strings.TrimSpace(string(text))
	}
	kind, ok := kindOf(id)
	if !ok {
		return "", ErrNoSession
	}
	dir := h.path(kind.folder(), id)
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return "", ErrNoSession
	}
	return Dir(dir), nil
}

// All returns every session of a kind.
func (h Home) All(kind Kind) ([]Dir, error) {
	entries, err := os.ReadDir(h.path(kind.folder()))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var dirs []Dir
	for _, entry := range slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !IsID(e.Name()) }) {
		dirs = append(dirs, Dir(h.path(kind.folder(), entry.Name())))
	}
	return dirs, err
}

// LockName waits until no other command is opening a session of that name.
// Closing the file releases it.
func (h Home) LockName(name string) (*os.File, error) {
	if err := os.MkdirAll(h.path("names"), 0o700); err != nil {
		return nil, err
	}
	return disk.Lock(h.path("names", "."+name), syscall.LOCK_EX)
}

// SetName points a name at a session. The caller holds the name's lock.
func (h Home) SetName(name string, dir Dir) error {
	return disk.Replace(h.path("names", name), []byte(dir.ID()+"\n"))
}

// SetDefault makes a session the one that verbs act on.
func (h Home) SetDefault(dir Dir) error {
	if current, _ := h.Find(""); current == dir {
		return nil
	}
	return disk.Replace(h.path("default"), []byte(dir.ID()+"\n"))
}
