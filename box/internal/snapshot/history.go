package snapshot

import (
	"errors"
	"slices"
	"strings"
)

// IsAncestor reports whether one commit of the store is the other, or leads to it.
func (t Tree) IsAncestor(earlier, later string) bool { return t.objects().isAncestor(earlier, later) }

// Fork returns the commit from which a proposal is measured, which may be older than the Base.
func (t Tree) Fork(proposal string) string {
	if fork, err := t.objects().run("merge-base", t.Base, proposal); err == nil {
		return fork
	}
	return t.Base
}

// mergedBase asks the box's repository each time, since a merge can be aborted or reset
// away. Measured from an update that it lacks, the work would undo that update.
func (t Tree) mergedBase(m *mirror) string {
	if len(t.Bases) == 0 {
		return t.Base
	}
	for _, base := range slices.Backward(t.Bases) {
		if m.isAncestor(base, "HEAD") || m.isAncestor(base, "MERGE_HEAD") {
			return base
		}
	}
	return t.Bases[0]
}

// isAhead reports whether a commit has an update that the box has since dropped.
func (t Tree) isAhead(commit string) bool {
	return slices.ContainsFunc(t.Bases[slices.Index(t.Bases, t.Base)+1:], func(later string) bool {
		return t.IsAncestor(later, commit) && !t.IsAncestor(later, t.Base)
	})
}

// importHistory copies the commits that lead to the box's HEAD into the store.
func (t Tree) importHistory(m *mirror) (string, error) {
	head, err := m.run("rev-parse", "--verify", "--quiet", "HEAD^{commit}")
	if err != nil {
		return "", errors.New("the box's branch has no commit")
	}
	if !m.isAncestor(t.Base, head) && !m.isAncestor(t.Base, "MERGE_HEAD") {
		return "", errors.New("the box has rewritten or left the history that it began with")
	}
	pack, err := m.with(head+"\n^"+t.Base+"\n").raw("pack-objects", "--quiet", "--revs", "--stdout")
	if err != nil {
		return "", err
	}
	// This names each object by its content, and refuses malformed ones, such as a tree with a .git.
	store := t.objects().with(pack)
	store.bounded = true
	if _, err := store.run("index-pack", "--strict", "--stdin"); err != nil {
		return "", err
	}
	return head, nil
}

// Parents returns the commits that a new proposal follows, given the last one, if any, and the box's head, if that is kept.
func (t Tree) Parents(last, head string) ([]string, error) {
	candidates := []string{head, "", t.Carried, t.Base}
	// A proposal follows the last, so that what was applied is not merged twice.
	if last != "" && !t.isAhead(last) && (t.applied(last) || head == "" && t.IsAncestor(t.Base, last)) {
		candidates[1] = last
	}
	candidates = slices.DeleteFunc(candidates, func(commit string) bool { return commit == "" })
	out, err := t.objects().run(append([]string{"merge-base", "--independent"}, candidates...)...)
	independent := strings.Fields(out)
	slices.SortFunc(independent, func(a, b string) int { return slices.Index(candidates, a) - slices.Index(candidates, b) })
	return independent, err
}

// applied reports whether the parent branch has some of a proposal, beyond the Base.
func (t Tree) applied(proposal string) bool {
	shared, err := git{dir: t.Repository}.run("merge-base", proposal, t.target())
	return err == nil && !t.IsAncestor(shared, t.Base)
}

// Commits lists those after from, oldest first, each as a short hash, its author and its subject.
func (t Tree) Commits(from, to string) ([]string, error) {
	out, err := t.objects().raw("log", "-z", "--reverse", "--topo-order", "--abbrev=12", "--format=%h %an: %s", from+".."+to)
	return fields(out), err
}

// Touched lists the paths that any commit after from adds or changes.
func (t Tree) Touched(from, to string) ([]string, error) {
	out, err := t.objects().raw("log", "-z", "--format=", "--name-only", "--no-renames", "--diff-filter=AMT", "-c", from+".."+to)
	paths := fields(out)
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// Update is the parent branch, ready for a box to merge.
type Update struct {
	Head string
	// Own is the box's own proposal, if the branch has one. The box takes it as merged, or it would conflict with later edits.
	Own     string
	Partial bool // the pack lacks old files, as the origin does
}

// PrepareUpdate writes a pack of what the box lacks of head. last is its latest proposal, if any.
func (t Tree) PrepareUpdate(head, last, pack string) (Update, error) {
	host, update := git{dir: t.Repository}, Update{Head: head, Partial: t.isPartial()}
	if _, err := host.run("update-ref", t.Refs+"update-"+head, head); err != nil {
		return update, err
	}
	if last != "" {
		if own, err := host.run("merge-base", last, head); err == nil && !t.IsAncestor(own, t.Base) && !t.isAhead(own) {
			update.Own = own
		}
	}
	return update, t.writePack(pack, head, "^"+t.Base)
}
