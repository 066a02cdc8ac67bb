// Package identity is what sites know a session by, and what --restore and --identity carry over.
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

	holdsEntered func(string) bool // or nil

	saving         sync.Mutex
	storageChanges uint64
	saved          revisions // as Save last wrote
}

// revisions rise with each change, so that what is unchanged need not be written.
type revisions struct{ cookies, storage uint64 }

func (i *Identity) revisions() revisions {
	i.saving.Lock()
	defer i.saving.Unlock()
	if i.Storage.TakeChanged() {
		i.storageChanges++
	}
	return revisions{i.Jar.Revision(), i.storageChanges}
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
	now := i.revisions()
	i.saving.Lock()
	defer i.saving.Unlock()
	if now.cookies != i.saved.cookies {
		content, err := i.Jar.Export(holdsSecret)
		if err == nil {
			err = to.Write(cookiesFile, content)
		}
		if err != nil {
			return err
		}
		i.saved.cookies = now.cookies
	}
	if now.storage != i.saved.storage {
		content, err := i.exportStorage(holdsSecret)
		if err == nil {
			err = to.Write(storageFile, content)
		}
		if err != nil {
			return err
		}
		i.saved.storage = now.storage
	}
	return nil
}

// Withhold keeps what a person typed out of files: the storage, and the cookies that scripts can read,
// for which holdsEntered is true. A server's own cookie often names its user, and is the login itself.
func (i *Identity) Withhold(holdsEntered func(string) bool) {
	i.holdsEntered, i.Jar.OmitReadable = holdsEntered, holdsEntered
}

func (i *Identity) exportStorage(holdsSecret func(string) bool) ([]byte, error) {
	return i.Storage.Export(func(text string) bool {
		return i.holdsEntered != nil && i.holdsEntered(text) || holdsSecret(text)
	})
}
