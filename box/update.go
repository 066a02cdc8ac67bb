package box

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"h5i.dev/h5i/box/internal/snapshot"
)

// mergeScript runs inside, since the box's repository is the box's to spoil. Its arguments are the
// pack, a flag for index-pack, the box's own proposal if the branch has one, the branch's head and its name.
// Files are staged one by one, since git add would also move submodules back and take in nested repositories.
const mergeScript = `
git() { command git -c core.hooksPath=/dev/null -c commit.gpgSign=false "$@"; }
if [ -d .git/rebase-merge ] || [ -d .git/rebase-apply ]; then echo "a rebase is unfinished" >&2; exit 1; fi
git index-pack $2 --stdin <"$1" >/dev/null
git diff-files -z --name-only --ignore-submodules=all | git update-index -z --add --remove --stdin
git ls-files -z --others --exclude-standard | git update-index -z --add --replace --stdin
if [ -f .git/MERGE_HEAD ] || ! git diff-index --cached --quiet HEAD --; then git commit -qm "Keep the work so far, before merging $5"; fi
if [ -n "$3" ]; then git merge -q --no-ff -s ours -m "Take the applied proposal as merged" "$3"; fi
git merge -q --ff --no-overwrite-ignore -m "Merge $5" "$4"
`

// Update merges the branch that the box began from into the box, after committing the box's uncommitted work there.
// The Work is what the branch brought, with its head as the Commit, which is empty if the box already had that.
// A Conflict is left in the box's files, to be settled there.
func (b *Box) Update() (Work, error) {
	return b.review(false, func(now frozen, work *Work) error {
		t := now.tree
		if len(now.Unmerged) > 0 {
			return b.unresolved(now.Unmerged)
		}
		head, err := t.Head()
		if err != nil {
			return Errorf(Conflict, "box %s cannot be updated, since %v", b.Name, err)
		}
		work.Base, work.Changes = t.Base, []Change{}
		if t.IsAncestor(head, t.Base) {
			return nil
		}
		if !t.IsAncestor(t.Base, head) && t.Base != t.Carried {
			work.Notes = append(work.Notes, "the branch has been rewritten, so what was dropped from it now counts as the box's work")
		}
		if err := b.recorded("update", []string{head}, func() error { return b.merge(t, head) }); err != nil {
			return err
		}
		work.Commit = head
		work.Changes, err = t.Changes(t.Base, head)
		if slices.ContainsFunc(work.Changes, func(c Change) bool { return c.Mode == "160000" }) {
			work.Notes = append(work.Notes, "a submodule's pointer has moved, and its files in the box have not")
		}
		return err
	})
}

func (b *Box) merge(t snapshot.Tree, head string) error {
	const packName = "update.pack"
	pack := filepath.Join(b.Inbox(), packName)
	defer os.Remove(pack)
	update, err := t.PrepareUpdate(head, b.Proposal, pack)
	if err != nil {
		return err
	}
	b.Updates = append(slices.DeleteFunc(b.Updates, func(commit string) bool { return commit == head }), head)
	if err := b.save(); err != nil {
		return err
	}
	flag := ""
	if update.Partial {
		flag = "--promisor"
	}
	var complaint firstKilobytes
	exit, err := b.Run(Command{
		Args:   []string{"sh", "-ec", mergeScript, "update", b.inside("inbox") + "/" + packName, flag, update.Own, head, cmp.Or(t.Branch, "HEAD")},
		Stderr: &complaint, purpose: "merge", shown: []string{head},
	})
	if err != nil {
		return err
	}
	after, err := b.freeze(false)
	switch {
	case err != nil:
		return err
	case len(after.Unmerged) > 0:
		return b.unresolved(after.Unmerged)
	case exit.Status != 0 || after.Base != head:
		return Errorf(Conflict, "git could not merge in box %s, which needs git and a writable worktree: %s",
			b.Name, cmp.Or(exit.Reason, string(bytes.TrimSpace(complaint))))
	}
	return nil
}

func (b *Box) unresolved(paths []string) error {
	return Errorf(Conflict, "box %s has conflicts in %s\nHave them resolved there and staged with git add, and then propose. "+
		"To give the merge up: h5i box run %[1]s -- git merge --abort", b.Name, fmt.Sprintf("%.400q", strings.Join(paths, ", ")))
}

// firstKilobytes keeps the start of what is written to it.
type firstKilobytes []byte

func (f *firstKilobytes) Write(data []byte) (int, error) {
	*f = append(*f, data[:min(len(data), 2048-len(*f))]...)
	return len(data), nil
}
