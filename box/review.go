package box

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"h5i.dev/h5i/box/internal/snapshot"
)

// Change is one file's part in a box's work.
type Change = snapshot.Change

// Work is how a box's files differ from the commit that it began with.
type Work struct {
	Commit  string   `json:"commit,omitempty"` // if it is a proposal
	Changes []Change `json:"changes"`
	Patch   string   `json:"patch,omitempty"`
	Notes   []string `json:"notes"` // what a reviewer should know
}

// review runs with the box to itself, and with its files frozen as a tree.
func (b *Box) review(do func(t snapshot.Tree, current string, work *Work) error) (Work, error) {
	work := Work{Notes: []string{}}
	if b.Origin == nil {
		return work, Errorf(Usage, "box %s has no repository, so there is nothing to compare its files with; they are in %s", b.Name, b.Worktree())
	}
	turn, err := b.takeTurn()
	if err != nil {
		return work, err
	}
	defer turn.Close()
	latest, err := b.store.Open(b.Name)
	if err != nil {
		return work, err
	}
	*b = *latest
	current, leftOut, err := b.freeze()
	if err != nil {
		return work, err
	}
	work.Notes = append(work.Notes, b.leftOutNotes(leftOut)...)
	err = do(b.tree(), current, &work)
	return work, err
}

func (b *Box) freeze() (tree string, leftOut []snapshot.LeftOut, err error) {
	if b.Origin == nil {
		return "", nil, Errorf(NoBox, "box %s was replaced meanwhile", b.Name)
	}
	if _, err := os.Stat(b.Origin.GitDir); err != nil {
		return "", nil, Errorf(Config, "the repository of box %s is no longer at %s; move it back, or take the files from %s", b.Name, b.Origin.Repository, b.Worktree())
	}
	return b.tree().Freeze()
}

// describe fills in how a tree or commit differs from the base.
func (w *Work) describe(t snapshot.Tree, to string) (err error) {
	w.Changes, err = t.Changes(t.Base, to)
	for _, change := range w.Changes {
		first, _, _ := strings.Cut(change.Path, "/")
		switch {
		case change.Mode == "160000":
			w.Notes = append(w.Notes, fmt.Sprintf("%q is a submodule's pointer; the commit that it names is not copied", change.Path))
		case change.Mode == "120000":
			w.Notes = append(w.Notes, fmt.Sprintf("%q is a symbolic link; see where it leads", change.Path))
		case slices.Contains([]string{".h5i", ".githooks", ".husky", ".github", ".gitlab-ci.yml", ".pre-commit-config.yaml", ".vscode", ".claude", ".codex", ".mcp.json"}, first),
			slices.Contains([]string{".gitattributes", ".gitmodules", ".envrc"}, path.Base(change.Path)):
			w.Notes = append(w.Notes, fmt.Sprintf("%q can change what your tools run or permit; read it before applying", change.Path))
		}
	}
	return err
}

// Diff returns the box's work as it is now: all but untracked, ignored files, committed or not.
// Its Notes name the work that it cannot hold, such as other branches and stashes.
func (b *Box) Diff() (Work, error) {
	return b.review(func(t snapshot.Tree, current string, work *Work) (err error) {
		work.Patch, err = t.Patch(t.Base, current, false)
		return cmp.Or(err, work.describe(t, current))
	})
}

// Propose freezes the work as a commit, which the repository can show under ProposalRef.
func (b *Box) Propose(message string) (Work, error) {
	return b.review(func(t snapshot.Tree, current string, work *Work) error {
		earlier := b.Proposal
		if err := b.propose(t, current, message); err != nil {
			return err
		} else if b.Proposal == "" {
			return Errorf(Usage, "box %s has no changes to propose%s", b.Name, listed(work.Notes))
		} else if b.Proposal == earlier {
			work.Notes = append(work.Notes, "nothing has changed since the last proposal, which stands, with its message")
		}
		work.Commit = b.Proposal
		return work.describe(t, b.Proposal)
	})
}

// Applied reports whether the branch that the box began from has the latest proposal, however it got there.
func (b *Box) Applied() bool {
	return b.Origin != nil && b.Proposal != "" && b.tree().Contains(b.Proposal)
}

// ProposalRef names the latest proposal in the box's repository.
func (b *Box) ProposalRef() string { return b.tree().ProposalRef() }

func (b *Box) propose(t snapshot.Tree, current, message string) error {
	// Each proposal follows the last, so that what was applied is not merged twice.
	parent := cmp.Or(b.Proposal, t.Base)
	if previous, err := t.TreeOf(parent); err != nil || previous == current {
		return err
	}
	commit, err := t.Commit(current, fmt.Sprintf("%s\n\nBox: %s (%s, %s tier)\nBox-Policy: %s\n",
		cmp.Or(strings.TrimSpace(message), "Add the work of box "+b.Name), b.Name, b.ID, b.Policy.Tier, b.Digest), parent)
	if err != nil {
		return err
	}
	return b.recorded("propose", []string{commit}, func() error {
		if err := t.Publish(commit); err != nil {
			return err
		}
		b.Proposal = commit
		return b.save()
	})
}

// noteIfStale says when the files have moved on from the proposal.
func (b *Box) noteIfStale(t snapshot.Tree, current string, work *Work) {
	if proposed, _ := t.TreeOf(b.Proposal); proposed != current {
		work.Notes = append(work.Notes, "the box has changed since it was proposed, and that is left out; to include it: h5i box propose "+b.Name)
	}
}

// Apply merges the proposal onto the branch that the box began from, and returns
// that branch's new head as the Commit. A Conflict changes nothing.
func (b *Box) Apply() (Work, error) {
	return b.review(func(t snapshot.Tree, current string, work *Work) (err error) {
		if b.Proposal == "" {
			return Errorf(Usage, "only work that was frozen for review is applied; first run: h5i box propose %s", b.Name)
		}
		b.noteIfStale(t, current, work)
		if work.Changes, err = t.Changes(t.Base, b.Proposal); err != nil || t.Contains(b.Proposal) {
			return err
		}
		return b.recorded("apply", []string{b.Proposal}, func() error {
			if err := t.Publish(b.Proposal); err != nil {
				return err
			}
			work.Commit, err = t.Apply(b.Proposal, "Merge the work of box "+b.Name)
			if conflict, ok := errors.AsType[*snapshot.Conflict](err); ok {
				return Errorf(Conflict, "nothing was changed, since %v\nThe box and its proposal are kept. Apply again once that is settled, or merge by hand: git merge %s",
					conflict, t.ProposalRef())
			}
			return err
		})
	})
}
