package box

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"h5i.dev/h5i/box/internal/snapshot"
	"h5i.dev/h5i/sandbox/host/disk"
)

// Store is h5i's state directory, as an absolute path. Of it, boxes use:
//
//	boxes/NAME/box.json    the record, with the policy
//	boxes/NAME/git/        snapshots of the work
//	boxes/NAME/layers/     what it wrote over its caches
//	boxes/NAME/tools/      links to the programs that were found for it
//	boxes/NAME/inside/     all that the box can see: work, home, tmp, inbox, spool
//	box-receipts/ID/       its receipts, which outlast it
type Store string

// Box is one box. Its fields are as they were when it was opened.
type Box struct {
	Name     string    `json:"name"`
	ID       string    `json:"id"` // never reused, as a name may be
	Created  time.Time `json:"created"`
	Policy   Policy    `json:"policy"`
	Digest   string    `json:"policy_digest"`
	Origin   *Origin   `json:"origin,omitempty"`   // nil if it has no repository
	Proposal string    `json:"proposal,omitempty"` // the commit that was last proposed
	Notes    []string  `json:"notes,omitempty"`    // from its creation
	Allowed  []string  `json:"allowed,omitempty"`  // the hosts that were added to its policy's
	Updates  []string  `json:"updates,omitempty"`  // the commits of the origin that it was given to merge, oldest first

	store Store
}

// Origin is the repository and commit that a box began from.
type Origin = snapshot.Origin

type storedBox struct {
	Version int `json:"version"`
	*Box
}

const (
	formatVersion = 1
	recordFile    = "box.json"
)

func checkName(name string) error {
	if name == "" || len(name) > 48 || strings.ContainsAny(name[:1], "-_") ||
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") != "" {
		return Errorf(Usage, "%.60q cannot name a box; use up to 48 letters, digits, - and _, starting with a letter or digit", name)
	}
	return nil
}

// Open returns the box of that name.
func (s Store) Open(name string) (*Box, error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	b := &Box{Name: name, store: s}
	path := b.path(recordFile)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, Errorf(NoBox, "there is no box named %s; h5i box ls lists them, and this makes one: h5i box create %[1]s", name)
	} else if err != nil {
		return nil, err
	}
	stored := storedBox{Box: b}
	switch err := json.Unmarshal(content, &stored); {
	case err == nil && stored.Version != formatVersion:
		return nil, Errorf(Config, "%s has format version %d, and this h5i reads %d; use the h5i that wrote it", path, stored.Version, formatVersion)
	case err != nil || b.Name != name || b.Policy.Digest() != b.Digest:
		return nil, Errorf(Config, "%s is damaged, or its policy no longer matches its digest; the work is in %s, and this drops the box: h5i box rm --force %s",
			path, (&Box{Name: name, store: s}).Worktree(), name)
	}
	return b, nil
}

// List returns every box, oldest first, and what is wrong with any that cannot be opened.
func (s Store) List() (boxes []*Box, damaged []error, err error) {
	entries, err := os.ReadDir(filepath.Join(string(s), "boxes"))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	for _, entry := range entries {
		if b, err := s.Open(entry.Name()); err == nil {
			boxes = append(boxes, b)
		} else if coded(err, Config).Code == Config {
			damaged = append(damaged, err)
		}
	}
	slices.SortStableFunc(boxes, func(a, b *Box) int { return a.Created.Compare(b.Created) })
	return boxes, damaged, err
}

func (b *Box) path(parts ...string) string {
	return filepath.Join(string(b.store), "boxes", b.Name, filepath.Join(parts...))
}

// Worktree is the host's path of the box's files. Never run git there: its configuration is the box's.
func (b *Box) Worktree() string { return b.path("inside", "work") }

// Inbox is the host's path of a directory that the box can only read, and finds in $H5I_BOX_INBOX.
func (b *Box) Inbox() string { return b.path("inside", "inbox") }

// Spool is the host's path of a directory that the box can write, and finds in
// $H5I_BOX_SPOOL. It may hold links and pipes, so read it through an os.Root, without blocking.
func (b *Box) Spool() string { return b.path("inside", "spool") }

// Receipts is the directory of the box's receipts.
func (b *Box) Receipts() string { return filepath.Join(string(b.store), "box-receipts", b.ID) }

func (b *Box) tree() snapshot.Tree {
	return snapshot.Tree{
		Origin: *b.Origin, Work: b.Worktree(), Store: b.path("git"), Refs: "refs/h5i/" + b.Name + "-" + b.ID + "/",
		Bases: append([]string{b.Origin.Base}, b.Updates...),
	}
}

func (b *Box) save() error {
	content, _ := json.MarshalIndent(storedBox{formatVersion, b}, "", "  ") // it holds nothing that could fail
	return disk.ReplaceSynced(b.path(recordFile), append(content, '\n'))
}

// takeTurn waits until no other command is changing the box of this name. Closing the file ends the turn.
func (b *Box) takeTurn() (*os.File, error) {
	locks := filepath.Join(string(b.store), "boxes", ".locks")
	if err := os.MkdirAll(locks, 0o700); err != nil {
		return nil, Errorf(ReceiptUnwritable, "%v; set H5I_HOME to a directory that can be written", err)
	}
	return disk.Lock(filepath.Join(locks, b.Name), syscall.LOCK_EX)
}

// change runs with the box to itself, and with its fields as they are now.
func (b *Box) change(do func() error) error {
	turn, err := b.takeTurn()
	if err != nil {
		return err
	}
	defer turn.Close()
	latest, err := b.store.Open(b.Name)
	if err != nil {
		return err
	} else if latest.ID != b.ID {
		return Errorf(NoBox, "box %s was replaced meanwhile", b.Name)
	}
	*b = *latest
	return do()
}
