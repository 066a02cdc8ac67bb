package snapshot

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Frozen is a box's work at one moment.
type Frozen struct {
	Tree     string
	Base     string    // the latest of the Bases that the box has merged
	LeftOut  []LeftOut // the work that Tree does not hold
	Unmerged []string  // the paths that are in conflict

	Head      string // the box's last commit, if its history was asked for and is now in the store
	NoHistory error  // or else why it is not
}

// Freeze stores the worktree's files as a git tree: those that the box's index tracks,
// and those that no .gitignore excludes.
func (t Tree) Freeze(withHistory bool) (f Frozen, err error) {
	defer os.RemoveAll(t.mirrorDir())
	m, unreadable := t.openMirror()
	var tracked map[string]entry
	if m != nil {
		tracked, f.Unmerged = m.tracked, m.unmerged()
		t.Base = t.mergedBase(m)
	}
	f.Base = t.Base
	nested, err := t.stage(tracked)
	if err != nil {
		return f, err
	}
	if f.Tree, err = t.store().run("write-tree"); err != nil {
		return f, err
	}
	f.NoHistory = errors.New("the box's repository is gone, or cannot be read")
	if m != nil && unreadable == nil {
		f.LeftOut, unreadable = t.leftOut(m, f.Tree)
		if withHistory {
			f.Head, f.NoHistory = t.importHistory(m)
		}
	}
	if unreadable != nil {
		f.LeftOut = append(f.LeftOut, LeftOut{Kind: Unreadable, Name: unreadable.Error()})
	}
	nested = slices.DeleteFunc(nested, t.isUntouchedSubmodule)
	for _, dir := range nested {
		f.LeftOut = append(f.LeftOut, LeftOut{Kind: Repository, Name: dir})
	}
	for _, repository := range RepositoriesIn(t.Work, "", ".git") {
		if !slices.Contains(nested, repository.Name) {
			f.LeftOut = append(f.LeftOut, repository)
		}
	}
	return f, nil
}

// stage brings the store's index up to date, and returns the repositories in the
// worktree, whose files git does not take. If tracked is nil, the store's own list stands.
//
// It does the work of git add, which would run git inside each of those
// repositories, under configuration that the box wrote.
func (t Tree) stage(tracked map[string]entry) (nested []string, err error) {
	store := t.store()
	stored, err := store.index()
	if err != nil {
		return nil, err
	}
	if tracked == nil {
		tracked = stored
	}
	var present, gone, given strings.Builder // given are the rows that no file supplies
	sparse := map[string]bool{}
	realDirs := map[string]bool{".": true}
	for _, name := range slices.Sorted(maps.Keys(tracked)) {
		row := tracked[name]
		info, err := os.Lstat(filepath.Join(t.Work, name))
		found := err == nil && t.isRealDir(path.Dir(name), realDirs)
		switch {
		case found && info.IsDir() && row.mode == submoduleMode && strings.Trim(row.hash, "0") != "":
			fmt.Fprintf(&given, "%s %s\t%s\x00", row.mode, row.hash, name)
			if inside, _ := os.ReadDir(filepath.Join(t.Work, name)); len(inside) > 0 {
				nested = append(nested, name+"/")
			}
		case found && (info.Mode().IsRegular() || info.Mode()&os.ModeSymlink != 0):
			present.WriteString(name + "\x00")
		default:
			gone.WriteString(name + "\x00")
			if row.sparse {
				sparse[name] = true
			}
		}
	}
	for name, row := range stored {
		if now, ok := tracked[name]; !ok || row.mode == submoduleMode && now.mode != submoduleMode {
			gone.WriteString(name + "\x00")
		}
	}
	if err := t.writeBaseRows(&given, sparse); err != nil {
		return nil, err
	}
	if _, err := store.with(gone.String()).run("update-index", "--force-remove", "-z", "--stdin"); err != nil {
		return nil, err
	}
	if _, err := store.with(given.String()).run("update-index", "-z", "--index-info"); err != nil {
		return nil, err
	}
	// The tracked files go first, so that a directory of theirs is not taken for a nested repository.
	add := []string{"update-index", "--add", "--remove", "--replace", "-z", "--stdin"}
	if _, err := store.with(present.String()).run(add...); err != nil {
		return nil, err
	}
	untracked, err := store.raw("ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	present.Reset()
	for _, name := range fields(untracked) {
		if strings.HasSuffix(name, "/") {
			nested = append(nested, name)
		} else {
			present.WriteString(name + "\x00")
		}
	}
	_, err = store.with(present.String()).run(add...)
	return nested, err
}

// writeBaseRows keeps files as the base has them: what a sparse checkout leaves out was not deleted.
func (t Tree) writeBaseRows(rows *strings.Builder, names map[string]bool) error {
	if len(names) == 0 {
		return nil
	}
	base, err := t.objects().raw("ls-tree", "-r", "-z", t.Base)
	for _, row := range fields(base) {
		if _, name, _ := strings.Cut(row, "\t"); names[name] {
			rows.WriteString(row + "\x00")
		}
	}
	return err
}

// isRealDir reports whether no part of a path in the worktree is a link.
func (t Tree) isRealDir(dir string, known map[string]bool) bool {
	if _, seen := known[dir]; !seen {
		info, err := os.Lstat(filepath.Join(t.Work, dir))
		known[dir] = err == nil && info.IsDir() && t.isRealDir(path.Dir(dir), known)
	}
	return known[dir]
}

// objects is the store with no worktree or index, so that the box's attributes
// cannot pass a change off as binary and hide it from a reviewer.
func (t Tree) objects() git {
	return isolated(t.Store, "GIT_DIR="+t.Store, "GIT_INDEX_FILE="+filepath.Join(t.Store, "no-index"))
}

// TreeOf returns a commit's tree.
func (t Tree) TreeOf(commit string) (string, error) {
	return t.objects().run("rev-parse", commit+"^{tree}")
}

// Commit makes a commit, in the user's name.
func (t Tree) Commit(tree, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	name, email := t.identity()
	store := t.objects().with(message)
	store.settings = []string{"user.name=" + name, "user.email=" + email}
	return store.run(args...)
}
