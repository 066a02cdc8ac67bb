package snapshot

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

// LeftOut is work in a box that its frozen tree does not hold.
type LeftOut struct {
	Kind Kind
	Name string // a path, a ref or a reason; the box chose it
	Hash string // of a commit or a tag
}

// Kind is the place in which work was left.
type Kind int

// The kinds.
const (
	Repository Kind = iota // one of its own, in the directory Name
	Worktree               // a linked one, which git knows as Name
	Ref                    // a branch, tag or other ref
	Abandoned              // a commit that was made on a detached HEAD, which then moved away
	Stash
	Autostash  // what an unfinished rebase or merge has put aside
	Committed  // a change to the path Name in HEAD, which the worktree undoes
	Staged     // the same, in the index
	Unreadable // not known, for the reason Name
)

// Enough is as many of one kind as are worth naming. A search may stop once it has found more.
const Enough = 20

// leftOut finds what the box's repository holds and the frozen tree does not.
func (t Tree) leftOut(m *mirror, frozen string) ([]LeftOut, error) {
	head, err := m.run("rev-parse", "--verify", "--quiet", "HEAD^{commit}")
	if err != nil && statusOf(err) != 1 { // 1 is a branch with no commit yet
		return nil, err
	}
	refs, refsErr := t.refsLeftOut(m, head, frozen)
	abandoned, logErr := t.abandoned(m, head)
	paths, pathsErr := t.undone(m, head, frozen)
	return slices.Concat(refs, abandoned, paths, t.unfinished()), errors.Join(refsErr, logErr, pathsErr)
}

func (t Tree) refsLeftOut(m *mirror, head, frozen string) (found []LeftOut, err error) {
	all, err := m.run("for-each-ref", "--format=%(refname) %(objectname) %(objecttype) %(tree)")
	if err != nil {
		return nil, err
	}
	// The commits that lead to HEAD are squashed into the work.
	squashed := map[string]bool{}
	if head != "" {
		merged, err := m.run("for-each-ref", "--format=%(refname)", "--merged="+head)
		if err != nil {
			return nil, err
		}
		for name := range strings.SplitSeq(merged, "\n") {
			squashed[name] = true
		}
	}
	baseTree, err := t.TreeOf(t.Base)
	if err != nil {
		return nil, err
	}
	// A box has all of the origin's tags, which may be thousands.
	inOrigin := map[string]bool{}
	theirs, _ := git{dir: t.Repository}.run("for-each-ref", "--format=%(objectname)")
	for hash := range strings.FieldsSeq(theirs) {
		inOrigin[hash] = true
	}
	for row := range strings.Lines(all) {
		columns := strings.SplitN(strings.TrimSuffix(row, "\n"), " ", 4)
		if len(columns) < 4 || len(found) > Enough {
			break
		}
		name, hash, objectType, tree := columns[0], columns[1], columns[2], columns[3]
		switch {
		case name == "refs/stash": // its older entries are in no bundle, so it stands until it is dropped
			found = append(found, LeftOut{Kind: Stash, Name: name, Hash: hash})
		case squashed[name] && !strings.HasPrefix(name, "refs/tags/"): // a tag marks a state, which squashing loses
		case tree == frozen && tree != baseTree:
		case inOrigin[hash] || t.originKeeps(hash, objectType):
		default:
			found = append(found, LeftOut{Kind: Ref, Name: name, Hash: hash})
		}
	}
	return found, nil
}

// originKeeps reports whether a ref of the user's repository leads to an object.
func (t Tree) originKeeps(hash, objectType string) bool {
	// The store is asked first, since a partial clone would ask its remote for what it lacks.
	if _, err := t.objects().run("cat-file", "-e", hash); err != nil {
		return false
	}
	filter := "--points-at="
	if objectType == "commit" {
		filter = "--contains="
	}
	ref, err := git{dir: t.Repository}.run("for-each-ref", "--count=1", filter+hash)
	return err == nil && ref != ""
}

// abandoned finds the commits that a checkout left behind. What was reset, amended or
// rebased away, or was on a branch that is now deleted, was given up on purpose.
func (t Tree) abandoned(m *mirror, head string) (found []LeftOut, err error) {
	if head == "" {
		return nil, nil
	}
	log, err := m.run("log", "--walk-reflogs", "--format=%gs", "HEAD", "--")
	if err != nil {
		return nil, err
	}
	var tips []string
	for _, match := range regexp.MustCompile(`(?m)^checkout: moving from ([0-9a-f]{40,64}) to `).FindAllStringSubmatch(log, -1) {
		tips = append(tips, match[1])
	}
	if tips == nil {
		return nil, nil
	}
	unreached, err := m.with(strings.Join(tips, "\n")+"\n").run("rev-list", "--ignore-missing", "--stdin", "--not", "--all", t.Base)
	for hash := range strings.FieldsSeq(unreached) {
		if len(found) <= Enough && slices.Contains(tips, hash) && !t.originKeeps(hash, "commit") {
			found = append(found, LeftOut{Kind: Abandoned, Hash: hash})
		}
	}
	return found, err
}

// undone finds the paths that are changed in HEAD or the index, and not in the frozen tree.
// Where the tree has another change to the path, that is the later edit, and stands for both.
func (t Tree) undone(m *mirror, head, frozen string) (found []LeftOut, err error) {
	shown, err := t.objects().raw("diff-tree", "-r", "-z", "--name-only", "--ignore-submodules=none", t.Base, frozen)
	if err != nil {
		return nil, err
	}
	named := map[string]bool{}
	for _, name := range fields(shown) {
		named[name] = true
	}
	compare := func(kind Kind, args ...string) error {
		changed, err := m.raw(args...)
		for _, name := range fields(changed) {
			if !named[name] {
				named[name] = true
				found = append(found, LeftOut{Kind: kind, Name: name})
			}
		}
		return err
	}
	// A .gitmodules that the box wrote could otherwise have a submodule passed over.
	if head != "" {
		from := t.Base
		if fork, err := m.run("merge-base", t.Base, head); err == nil && m.isAncestor(t.Base, "MERGE_HEAD") { // HEAD has yet to get the update
			from = fork
		}
		err = compare(Committed, "diff-tree", "-r", "-z", "--name-only", "--ignore-submodules=none", from, head)
	}
	if err == nil && m.tracked != nil {
		err = compare(Staged, "diff-index", "--cached", "-z", "--name-only", "--ignore-submodules=none", t.Base)
	}
	return found, err
}

// unfinished finds the linked worktrees, and the edits that a command has yet to put back.
func (t Tree) unfinished() (found []LeftOut) {
	work, err := os.OpenRoot(t.Work)
	if err != nil {
		return []LeftOut{{Kind: Unreadable, Name: err.Error()}}
	}
	defer work.Close()
	for _, name := range []string{"rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"} {
		if _, err := work.Lstat(".git/" + name); err == nil {
			found = append(found, LeftOut{Kind: Autostash})
		}
	}
	linked, _ := fs.ReadDir(pipeProof{work}, ".git/worktrees") // most repositories have none
	for _, worktree := range linked {
		found = append(found, LeftOut{Kind: Worktree, Name: worktree.Name()})
	}
	return found
}

// RepositoriesIn finds the repositories under dir in which something was committed or
// stashed, by their logs. It passes over mere clones, such as a build makes of its
// dependencies, and over the git directory except. Their names begin with prefix.
func RepositoriesIn(dir, prefix, except string) (found []LeftOut) {
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return []LeftOut{{Kind: Unreadable, Name: err.Error()}}
	}
	defer root.Close()
	err = walk(root, ".", func(name string, file fs.DirEntry) error {
		gitDir := path.Dir(name)
		if except != "" && (name == except+"/objects" || name == except+"/worktrees") && file.IsDir() {
			return fs.SkipDir
		}
		if file.Name() == "HEAD" && gitDir != except && hasOwnCommits(root, gitDir) {
			top := strings.TrimSuffix(path.Join(prefix, gitDir), "/.git")
			found = append(found, LeftOut{Kind: Repository, Name: top + "/"})
		}
		return nil
	})
	if err != nil {
		found = append(found, LeftOut{Kind: Unreadable, Name: err.Error()})
	}
	return found
}

func hasOwnCommits(root *os.Root, gitDir string) bool {
	// A reftable's log is not text, so such a repository is taken to have some.
	for _, name := range []string{"logs/refs/stash", "reftable/tables.list"} {
		if _, err := root.Lstat(path.Join(gitDir, name)); err == nil {
			return true
		}
	}
	log, info, err := openRegular(root, path.Join(gitDir, "logs/HEAD"))
	if err != nil {
		return errors.Is(err, fs.ErrPermission)
	}
	defer log.Close()
	const longestLog = 16 << 20
	committing := regexp.MustCompile(`\t(commit|cherry-pick|revert|am|rebase)\b|: Merge made by`)
	return info.Size() > longestLog || committing.MatchReader(bufio.NewReader(io.LimitReader(log, longestLog)))
}
