package story

import (
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"h5i.dev/h5i/receipt"
)

// Digest is as much of a receipt as a list of sessions shows or searches.
type Digest struct {
	Totals
	Standing Standing
	Problem  string // why it is invalid
	Words    string // in lower case: its hosts, and its pages' addresses and titles
}

func (s *Story) digest() Digest {
	d := Digest{Totals: s.Totals(), Standing: s.Standing()}
	if s.Invalid != nil {
		d.Problem = s.Invalid.Error()
	}
	words := map[string]bool{}
	for _, host := range d.Hosts {
		words[host.Host] = true
	}
	for _, r := range s.Events {
		if r.Result != nil {
			words[clip(r.Result.URL)], words[r.Result.Title] = true, true
		} else if r.Request != nil && r.Request.Destination == "document" {
			words[clip(r.Request.URL)] = true
		}
	}
	d.Words = strings.ToLower(strings.Join(slices.Sorted(maps.Keys(words)), "\n"))
	return d
}

// Digests reads a receipt again only when its file has changed. Its zero value is ready.
type Digests struct {
	mu    sync.Mutex
	known map[string]knownDigest // by path
}

type knownDigest struct {
	Digest
	file   os.FileInfo
	expect receipt.Expect
}

func (k knownDigest) isOf(file os.FileInfo, expect receipt.Expect) bool {
	return os.SameFile(k.file, file) && k.file.Size() == file.Size() && k.file.ModTime().Equal(file.ModTime()) && k.expect == expect
}

// Of returns the digest of the receipt at path. One that cannot be read is invalid.
func (d *Digests) Of(path string, expect receipt.Expect) Digest {
	d.mu.Lock()
	defer d.mu.Unlock()
	file, statErr := os.Stat(path) // first, so that a write during the reading counts as a change
	if known, found := d.known[path]; found && statErr == nil && known.isOf(file, expect) {
		return known.Digest
	}
	s, err := Load(path, expect)
	if err != nil {
		return Digest{Standing: Invalid, Problem: err.Error()}
	}
	digest := s.digest()
	if d.known == nil {
		d.known = map[string]knownDigest{}
	}
	if statErr == nil {
		d.known[path] = knownDigest{digest, file, expect}
	}
	return digest
}

// Prune forgets the receipts that have been deleted, if it knows of more than there are.
func (d *Digests) Prune(existing int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.known) <= existing {
		return
	}
	maps.DeleteFunc(d.known, func(path string, _ knownDigest) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}
