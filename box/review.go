package box

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"h5i.dev/h5i/box/internal/snapshot"
)

// Change is one file's part in a box's work.
type Change = snapshot.Change

// Work is how a box's files differ from the commit that it began with, or from the last update that it merged.
type Work struct {
	Commit  string   `json:"commit,omitempty"`  // if it is a proposal
	Base    string   `json:"base,omitempty"`    // what it is measured from
	Commits []string `json:"commits,omitempty"` // of a proposal that keeps them, oldest first
	Changes []Change `json:"changes"`
	Patch   string   `json:"patch,omitempty"`
	Notes   []string `json:"notes"` // what a reviewer should know
}

// frozen is a box's files at one moment, and its tree with the base that they have.
type frozen struct {
	tree snapshot.Tree
	snapshot.Frozen
}

// review runs with the box to itself, and with its files frozen.
func (b *Box) review(withHistory bool, do func(now frozen, work *Work) error) (Work, error) {
	work := Work{Notes: []string{}}
	if b.Origin == nil {
		return work, Errorf(Usage, "box %s has no repository, so there is nothing to compare its files with; they are in %s", b.Name, b.Worktree())
	}
	err := b.change(func() error {
		now, err := b.freeze(withHistory)
		if err != nil {
			return err
		}
		work.Notes = append(work.Notes, b.leftOutNotes(now.LeftOut)...)
		return do(now, &work)
	})
	return work, err
}

func (b *Box) freeze(withHistory bool) (now frozen, err error) {
	if _, err := os.Stat(b.Origin.GitDir); err != nil {
		return now, Errorf(Config, "the repository of box %s is no longer at %s; move it back, or take the files from %s", b.Name, b.Origin.Repository, b.Worktree())
	}
	now.tree = b.tree()
	now.Frozen, err = now.tree.Freeze(withHistory)
	now.tree.Base = now.Base
	return now, err
}

// describe fills in how a tree or commit differs from a base.
func (w *Work) describe(t snapshot.Tree, base, to string, paths ...string) (err error) {
	w.Base = base
	w.Changes, err = t.Changes(base, to, paths...)
	for _, change := range w.Changes {
		switch {
		case change.Mode == "160000":
			w.Notes = append(w.Notes, fmt.Sprintf("%q is a submodule's pointer; the commit that it names is not copied", change.Path))
		case change.Mode == "120000":
			w.Notes = append(w.Notes, fmt.Sprintf("%q is a symbolic link; see where it leads", change.Path))
		case steersTools(change.Path), steersTools(change.From):
			w.Notes = append(w.Notes, fmt.Sprintf("%q can change what your tools run or permit; read it before applying", change.Path))
		}
	}
	return err
}

func steersTools(file string) bool {
	first, _, _ := strings.Cut(file, "/")
	return slices.Contains([]string{".gitattributes", ".gitmodules", ".envrc"}, path.Base(file)) || slices.Contains([]string{
		".h5i", ".githooks", ".husky", ".github", ".gitlab-ci.yml", ".pre-commit-config.yaml", ".vscode", ".claude", ".codex", ".mcp.json",
		".devcontainer", ".devcontainer.json",
	}, first)
}

// Diff returns the box's work as it is now: all but untracked, ignored files, committed or not.
// Its Notes name the work that it cannot hold, such as other branches and stashes.
func (b *Box) Diff() (Work, error) { return b.DiffPaths() }

// DiffPaths is Diff for some paths or patterns, as git takes them, from the top of the worktree.
func (b *Box) DiffPaths(paths ...string) (Work, error) {
	for _, name := range paths {
		if !filepath.IsLocal(name) {
			return Work{}, Errorf(Usage, "%q is not a path in the worktree; write it from the top, as in src/main.js", name)
		}
	}
	return b.review(false, func(now frozen, work *Work) (err error) {
		if len(now.Unmerged) > 0 {
			work.Notes = append(work.Notes, fmt.Sprintf("the box has unresolved conflicts in %.400q", strings.Join(now.Unmerged, ", ")))
		}
		work.Patch, err = now.tree.Patch(now.Base, now.Tree, false, paths...)
		return cmp.Or(err, work.describe(now.tree, now.Base, now.Tree, paths...))
	})
}

// Applied reports whether the branch that the box began from has the latest proposal, however it got there.
func (b *Box) Applied() bool {
	return b.Origin != nil && b.Proposal != "" && b.tree().Contains(b.Proposal)
}

// Apply merges the proposal onto the branch that the box began from, and returns
// that branch's new head as the Commit. A Conflict changes nothing.
func (b *Box) Apply() (Work, error) {
	return b.review(false, func(now frozen, work *Work) (err error) {
		if b.Proposal == "" {
			return Errorf(Usage, "only work that was frozen for review is applied; first run: h5i box propose %s", b.Name)
		}
		t := now.tree
		b.noteIfStale(now, work)
		work.Base = t.Fork(b.Proposal)
		if work.Changes, err = t.Changes(work.Base, b.Proposal); err != nil || t.Contains(b.Proposal) {
			return err
		}
		if t.Carried != "" && !t.Contains(t.Carried) {
			work.Notes = append(work.Notes, fmt.Sprintf("the uncommitted changes that the box began with are now the commit %.12s", t.Carried))
		}
		return b.recorded("apply", []string{b.Proposal}, func() error {
			if err := t.Publish(b.Proposal); err != nil {
				return err
			}
			work.Commit, err = t.Apply(b.Proposal, "Merge the work of box "+b.Name)
			conflict, isConflict := errors.AsType[*snapshot.Conflict](err)
			if !isConflict {
				return err
			}
			advice := "Apply again once that is settled"
			if conflict.Paths != nil {
				advice = "Have the box settle it, with h5i box update " + b.Name
			}
			return Errorf(Conflict, "nothing was changed, since %v\nThe box and its proposal are kept. %s, or merge by hand: git merge %s",
				err, advice, t.ProposalRef())
		})
	})
}
