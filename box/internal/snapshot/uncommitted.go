package snapshot

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Carry makes the user's uncommitted changes a commit, which becomes the Base. Their index, files and branch stay as they are.
// Untracked files count, unless they are ignored, or are among or under those in except.
func (o *Origin) Carry(message string, except []string) error {
	host, err := hostGit(o.Repository)
	if err != nil {
		return err
	}
	if unmerged, _ := host.run("ls-files", "--unmerged"); unmerged != "" {
		return errors.New("the repository has unresolved conflicts, which cannot be brought into a box; settle them first")
	}
	scratch, discard, err := scratchIndex(host)
	if err != nil {
		return err
	}
	defer discard()
	untracked, err := scratch.raw("ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	files := slices.DeleteFunc(fields(untracked), func(name string) bool {
		isRepository := strings.HasSuffix(name, "/")
		return isRepository || slices.ContainsFunc(except, func(path string) bool { return strings.HasPrefix(name+"/", path+"/") })
	})
	if _, err := scratch.run("add", "--update"); err != nil {
		return err
	}
	if _, err := scratch.with(joinNul(files)).run("update-index", "--add", "--replace", "-z", "--stdin"); err != nil {
		return err
	}
	tree, err := scratch.run("write-tree")
	if committed, _ := host.run("rev-parse", o.Base+"^{tree}"); err != nil || committed == tree {
		return err
	}
	name, email := Tree{Origin: *o}.identity()
	host.settings = append(host.settings, "user.name="+name, "user.email="+email)
	if o.Carried, err = host.with(message).run("commit-tree", tree, "-p", o.Base); err == nil {
		o.Base = o.Carried
	}
	return err
}

func joinNul(names []string) string { return strings.Join(append(slices.Clone(names), ""), "\x00") }

func indexPath(host git) (string, error) {
	return host.run("rev-parse", "--path-format=absolute", "--git-path", "index")
}

// scratchIndex returns git with a copy of the user's index.
func scratchIndex(host git) (_ git, discard func(), err error) {
	index, err := indexPath(host)
	if err != nil {
		return host, nil, err
	}
	dir, err := os.MkdirTemp("", "h5i-index-")
	if err != nil {
		return host, nil, err
	}
	discard = func() { _ = os.RemoveAll(dir) }
	if err := copyIndex(index, filepath.Join(dir, "index")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		discard()
		return host, nil, err
	}
	host.env = append(slices.Clone(host.env), "GIT_INDEX_FILE="+filepath.Join(dir, "index"))
	return host, discard, nil
}

// withCarried returns head with the carried changes merged in, if a proposal brings them. Merging them
// first keeps them from conflicting with the box's later edits, when the user has committed them meanwhile.
func (t Tree) withCarried(head, proposal string) string {
	if t.Carried == "" || t.IsAncestor(t.Carried, head) || !t.IsAncestor(t.Carried, proposal) {
		return head
	}
	if t.IsAncestor(head, proposal) && !t.IsAncestor(head, t.Carried) { // the box has merged them itself
		return head
	}
	if merged, err := t.merge(head, t.Carried, "Merge the changes that a box began with"); err == nil {
		return merged
	}
	return head
}

// adopt moves a checkout from head to onto without touching a file, if its files are already as
// onto has them, wherever the two differ. So the changes that a box began with are not in the way of its work.
func adopt(host git, head, onto string) (undo func() error) {
	nothing := func() error { return nil }
	if onto == head {
		return nothing
	}
	changed, _ := host.raw("diff-tree", "-r", "-z", "--name-only", head, onto)
	scratch, discard, err := scratchIndex(host)
	if err != nil {
		return nothing
	}
	defer discard()
	stage := []string{"update-index", "--add", "--remove", "--replace", "-z", "--stdin"}
	if _, err := scratch.with(changed).run(stage...); err != nil {
		return nothing
	}
	differing, err := scratch.raw("diff-index", "--cached", "-z", "--name-only", onto)
	if err != nil || overlap(changed, differing) {
		return nothing
	}
	before, err := host.run("write-tree")
	if err != nil {
		return nothing
	}
	undo = func() error {
		_, moved := host.run("update-ref", "HEAD", head)
		if changed == "" {
			return moved
		}
		_, unstaged := host.with(changed).run("--literal-pathspecs", "reset", "--quiet", before, "--pathspec-from-file=-", "--pathspec-file-nul")
		return errors.Join(moved, unstaged)
	}
	if _, err := host.run("update-ref", "-m", "h5i box apply: commit what the box began with", "HEAD", onto, head); err != nil {
		return nothing
	}
	_, _ = host.with(changed).run(stage...) // if this fails, so does the merge, which then undoes it
	return undo
}

func overlap(some, others string) bool {
	set := map[string]bool{}
	for _, name := range fields(some) {
		set[name] = true
	}
	return slices.ContainsFunc(fields(others), func(name string) bool { return set[name] })
}
