package snapshot

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// originFile is in the store of a submodule, and tells what it began as.
const originFile = "origin.json"

// submodule is the tree of one, with a store of its own.
func (t Tree) submodule(path string, origin Origin) Tree {
	store := filepath.Join(t.Store, "submodules", fmt.Sprintf("%x", sha256.Sum256([]byte(path))))
	return Tree{Origin: origin, Work: filepath.Join(t.Work, path), Store: store}
}

// checkOutSubmodules fills each submodule from the user's checkout of it, and so downloads nothing.
func (t Tree) checkOutSubmodules() (notes []string, err error) {
	rows, err := t.objects().raw("ls-tree", "-r", "-d", "-z", t.Base)
	if err != nil {
		return nil, err
	}
	filled := []string{}
	for _, row := range fields(rows) {
		details, path, _ := strings.Cut(row, "\t")
		columns := strings.Fields(details) // mode, type, hash
		if columns[0] != submoduleMode {
			continue
		}
		theirs := filepath.Join(t.Repository, path)
		origin, err := Find(theirs)
		if err != nil || origin == nil || origin.Repository != theirs || !origin.has(columns[2]) || !t.isRealDir(path, map[string]bool{".": true}) {
			notes = append(notes, fmt.Sprintf("the submodule %q is empty, since your checkout lacks its commit; "+
				"this gets it for the next box: git submodule update --init --recursive", path))
			continue
		}
		origin.Base = columns[2]
		sub := t.submodule(path, *origin)
		if err := os.MkdirAll(sub.Store, 0o700); err != nil {
			return nil, err
		}
		inner, err := sub.checkOut("--detach")
		record, _ := json.Marshal(origin) // it has only strings
		if err = errors.Join(err, os.WriteFile(filepath.Join(sub.Store, originFile), record, 0o600)); err != nil {
			return nil, fmt.Errorf("the submodule %q: %w", path, err)
		}
		notes, filled = append(notes, inner...), append(filled, path)
	}
	for _, path := range filled {
		if _, err := isolated(t.Work).run("config", "--add", "submodule.active", ":(literal)"+path); err != nil {
			return nil, err
		}
	}
	return notes, nil
}

// has asks rev-list, since other commands would have a partial clone download what it lacks.
func (o *Origin) has(commit string) bool {
	out, err := git{dir: o.Repository}.run("rev-list", "--max-count=1", "--missing=allow-any", commit, "--")
	return err == nil && out != ""
}

// isUntouchedSubmodule reports whether a directory holds only what checkOutSubmodules put there.
func (t Tree) isUntouchedSubmodule(dir string) bool {
	path := strings.TrimSuffix(dir, "/")
	sub := t.submodule(path, Origin{})
	record, err := os.ReadFile(filepath.Join(sub.Store, originFile))
	if err != nil || json.Unmarshal(record, &sub.Origin) != nil || !t.isRealDir(path, map[string]bool{".": true}) {
		return false
	}
	began, err := sub.TreeOf(sub.Base)
	if err != nil {
		return false
	}
	now, err := sub.Freeze(false)
	return err == nil && now.Tree == began && len(now.LeftOut) == 0
}
