// Package identity is what sites know a session by, and what --restore carries over.
package identity

import (
	"errors"
	"io/fs"
	"os"
	"sync"

	"h5i.dev/h5i/broker/internal/jar"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/broker/internal/webstorage"
)

const (
	cookiesFile = "cookies.json"
	storageFile = "storage.json"
)

// Identity is empty in its zero value.
type Identity struct {
	Jar     jar.Jar
	Storage webstorage.Storage

	saving        sync.Mutex
	savedRevision uint64
	storageDirty  bool
}

// Restore adds what an earlier session saved.
func (i *Identity) Restore(from store.Dir) error {
	load := func(name string, into func([]byte) error) error {
		content, err := os.ReadFile(from.Path(name))
		if err == nil {
			err = into(content)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return verb.Errorf(verb.Config, "%s cannot be restored: %v; delete that file, or leave out --restore", from.Path(name), err)
		}
		return nil
	}
	if err := load(cookiesFile, i.Jar.UnmarshalJSON); err != nil {
		return err
	}
	return load(storageFile, i.Storage.Import)
}

// Save writes what has changed. It runs before each verb is answered, so a
// session that is killed loses nothing that its user has seen happen. What holds
// a secret is left out, since no secret may reach a file.
func (i *Identity) Save(to store.Dir, holdsSecret func(string) bool) error {
	i.saving.Lock()
	defer i.saving.Unlock()
	if revision := i.Jar.Revision(); revision != i.savedRevision {
		content, err := i.Jar.Export(holdsSecret)
		if err == nil {
			err = to.Write(cookiesFile, content)
		}
		if err != nil {
			return err
		}
		i.savedRevision = revision
	}
	i.storageDirty = i.Storage.TakeChanged() || i.storageDirty
	if i.storageDirty {
		content, err := i.Storage.Export(holdsSecret)
		if err == nil {
			err = to.Write(storageFile, content)
		}
		if err != nil {
			return err
		}
		i.storageDirty = false
	}
	return nil
}
