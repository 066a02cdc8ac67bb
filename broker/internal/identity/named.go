package identity

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"h5i.dev/h5i/broker/internal/jar"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/disk"
)

const (
	formatVersion = 1
	fileSuffix    = ".json"
)

// Named is an identity that outlives its sessions. It is one file, which is only ever replaced whole.
type Named struct {
	Home store.Home
	Name string // which store.ValidName has passed
}

type storedState struct {
	Version int `json:"version"`
	State
}

// Path returns the identity's file.
func (n Named) Path() string { return filepath.Join(n.Home.Identities(), n.Name+fileSuffix) }

// lock takes one of the identity's two locks: "write" for a change, or "use" for as long as a session has it.
func (n Named) lock(purpose string, how int) (*os.File, error) {
	if err := os.MkdirAll(n.Home.Identities(), 0o700); err != nil {
		return nil, err
	}
	return disk.Lock(filepath.Join(n.Home.Identities(), "."+n.Name+"."+purpose), how)
}

// All returns the identities of a home, by name.
func All(home store.Home) (all []Named, _ error) {
	entries, err := os.ReadDir(home.Identities())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if name, isIdentity := strings.CutSuffix(entry.Name(), fileSuffix); isIdentity && store.ValidName(name) {
			all = append(all, Named{home, name})
		}
	}
	return all, err
}

// Load returns what is kept under the name, without the cookies that have expired.
func (n Named) Load() (_ State, exists bool, _ error) {
	content, err := os.ReadFile(n.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return State{}, false, nil
	}
	var stored storedState
	if err == nil {
		err = json.Unmarshal(content, &stored)
	}
	if stored.Version > formatVersion {
		return State{}, true, verb.Errorf(verb.Config, "identity %s has format version %d, and this h5i reads %d; use the h5i that wrote it",
			n.Name, stored.Version, formatVersion)
	}
	if err == nil && stored.Version != formatVersion {
		err = errors.New("it has no format version")
	}
	if err == nil {
		err = new(jar.Jar).Restore(stored.Cookies)
	}
	if err != nil {
		failure := verb.Errorf(verb.Config, "identity %s cannot be read from %s: %v", n.Name, n.Path(), err)
		return State{}, true, verb.Hint(failure, "To start it afresh", "h5i browser identity rm "+n.Name)
	}
	now := time.Now()
	stored.Cookies = slices.DeleteFunc(stored.Cookies, func(c jar.Saved) bool { return !c.Expires.IsZero() && !c.Expires.After(now) })
	return stored.State, true, nil
}

// update changes what is kept, while nobody else does.
func (n Named) update(change func(*State)) error {
	turn, err := n.lock("write", syscall.LOCK_EX)
	if err != nil {
		return err
	}
	defer turn.Close()
	state, _, err := n.Load()
	if err != nil {
		return err
	}
	change(&state)
	state.Updated = time.Now().UTC().Truncate(time.Second)
	content, err := json.Marshal(storedState{formatVersion, state})
	if err != nil {
		return err
	}
	return disk.ReplaceSynced(n.Path(), content)
}

// Remove deletes the identity, unless a session has it, which would bring a part of it back.
func (n Named) Remove() error {
	use, err := n.lock("use", syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		failure := verb.Errorf(verb.Conflict, "a session is using identity %s; close that first", n.Name)
		return verb.Hint(failure, "To see which", "h5i browser identity list")
	}
	if err != nil {
		return fmt.Errorf("identity %s cannot be removed: %w", n.Name, err)
	}
	defer use.Close()
	return os.Remove(n.Path())
}
