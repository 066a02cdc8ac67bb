package box

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"h5i.dev/h5i/box/internal/snapshot"
)

// Remove stops a box and deletes it, all but its receipts. Without force, it
// refuses to drop work that was never applied, or that no proposal can hold.
func (s Store) Remove(name string, force bool) (*Box, error) {
	b, err := s.Open(name)
	if err != nil {
		if !force || coded(err, Config).Code != Config {
			return nil, err
		}
		b = &Box{Name: name, store: s}
	}
	turn, err := b.takeTurn()
	if err != nil {
		return nil, err
	}
	defer turn.Close()
	if !force {
		if b, err = s.Open(name); err != nil { // as the command that had the turn left it
			return nil, err
		}
		// Once so that a refusal stops nothing, and again when nothing can be writing.
		for _, step := range []func() error{b.checkNothingIsLost, b.Stop, b.checkNothingIsLost} {
			if err := step(); err != nil {
				return nil, err
			}
		}
	}
	if err := b.destroy(); err != nil || b.ID == "" {
		return b, err
	}
	_ = b.recordOnce("rm", fmt.Sprintf("--force=%t", force)) // a full disk must not keep a box from going
	return b, nil
}

func (b *Box) checkNothingIsLost() error {
	refuse := func(why string) error {
		return Errorf(Refused, "box %s %s\nTo drop it for good: h5i box rm --force %[1]s", b.Name, why)
	}
	tmp := "/tmp"
	if b.Policy.Tier == Workspace {
		tmp = b.inside("tmp")
	}
	// Only rm searches these, since they are no part of the work, and caches make them large.
	leftOut := slices.Concat(
		snapshot.RepositoriesIn(b.path("inside", "home"), b.inside("home"), ""),
		snapshot.RepositoriesIn(b.path("inside", "tmp"), tmp, ""),
	)
	if b.Origin == nil {
		if files, _ := os.ReadDir(b.Worktree()); len(files) > 0 {
			return refuse("has files, in " + b.Worktree())
		}
	} else {
		now, err := b.freeze(false)
		if err != nil {
			return refuse("may have unapplied work: " + err.Error())
		}
		leftOut = append(now.LeftOut, leftOut...)
		if !b.isProposed(now) || b.Proposal != "" && !b.Applied() {
			return refuse("has work that was never applied; h5i box diff shows it, and propose and apply keep it" + listed(b.leftOutNotes(leftOut)))
		}
	}
	if len(leftOut) > 0 {
		return refuse("holds work that no proposal includes" + listed(b.leftOutNotes(leftOut)))
	}
	return nil
}

func (b *Box) destroy() error {
	if err := b.Stop(); err != nil {
		return err
	}
	if b.Origin != nil {
		b.tree().Forget()
	}
	_ = os.Remove(b.path(recordFile)) // first, so that what an interruption leaves is no box
	return removeAll(b.path())
}

// removeAll also removes directories that were made read-only, as Go's module cache is.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
