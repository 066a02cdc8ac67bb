package snapshot

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Origin is the repository and commit that a box began from.
type Origin struct {
	Repository string `json:"repository"` // the top of its working tree
	GitDir     string `json:"git_dir"`    // what its working trees have in common
	Branch     string `json:"branch"`     // empty if HEAD was detached
	Base       string `json:"base"`       // what the work is measured from
	// Carried is a commit of the changes that the user had not committed. If there is one, it was the first Base.
	Carried string `json:"carried,omitempty"`
}

// Find returns the origin for a box made in dir, or nil outside a repository.
func Find(dir string) (*Origin, error) {
	for at := dir; ; at = filepath.Dir(at) {
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil {
			break
		} else if at == filepath.Dir(at) {
			return nil, nil
		}
	}
	host, o := git{dir: dir}, new(Origin)
	err := checkVersion()
	if err != nil {
		return nil, err
	}
	if o.Repository, err = host.run("rev-parse", "--show-toplevel"); err != nil {
		return nil, err
	}
	if o.GitDir, err = host.run("rev-parse", "--path-format=absolute", "--git-common-dir"); err != nil {
		return nil, err
	}
	if o.Base, err = host.run("rev-parse", "--verify", "HEAD^{commit}"); err != nil {
		return nil, fmt.Errorf("%s has no commit for a box to start from; make one, or use --no-repo", o.Repository)
	}
	branch, _ := host.run("symbolic-ref", "--quiet", "HEAD")
	o.Branch = strings.TrimPrefix(branch, "refs/heads/")
	return o, nil
}

// Dirty reports whether the repository has changes that a box will not get.
func (o *Origin) Dirty() bool { return o.DirtyExcept(nil) }

// DirtyExcept is Dirty for all but some paths.
func (o *Origin) DirtyExcept(paths []string) bool {
	host, err := hostGit(o.Repository)
	if err != nil {
		return false
	}
	args := []string{"--no-optional-locks", "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules", "--", ":/"}
	for _, path := range append([]string{".h5i"}, paths...) {
		args = append(args, ":(top,exclude,literal)"+path)
	}
	changes, _ := host.run(args...)
	return changes != ""
}

// hostGit is git in one of the user's working trees. Filters are off, since the
// user's configuration may name a script in the tree.
func hostGit(dir string) (git, error) {
	host := git{dir: dir}
	keys, err := host.run("config", "-z", "--name-only", "--get-regexp", `^filter\.`)
	if err != nil && statusOf(err) != 1 {
		return host, err
	}
	for _, key := range fields(keys) {
		driver := key[:strings.LastIndexByte(key, '.')]
		host.settings = append(host.settings, driver+".clean=", driver+".smudge=", driver+".process=", driver+".required=false")
	}
	return host, nil
}

// Tree is a box's worktree, as the host sees it.
type Tree struct {
	Origin
	Work  string // the files
	Store string // the host's private repository
	Refs  string // the prefix of the refs that it keeps in the origin
	// Bases are the commits that the work may be measured from, oldest first: the first Base, and each update.
	Bases []string
}

func (t Tree) store() git {
	return isolated(t.Work, "GIT_DIR="+t.Store, "GIT_WORK_TREE="+t.Work)
}

// identity is the user's, or else a neutral one.
func (t Tree) identity() (name, email string) {
	host := git{dir: t.Repository}
	name, _ = host.run("config", "user.name")
	email, _ = host.run("config", "user.email")
	return cmp.Or(name, "h5i box"), cmp.Or(email, "box@h5i.invalid")
}

// Forget removes the box's refs from the origin.
func (t Tree) Forget() {
	host := git{dir: t.Repository}
	orders, _ := host.raw("for-each-ref", "--format=delete %(refname)", t.Refs)
	_, _ = host.with(orders).run("update-ref", "--stdin")
}

// Ignored lists the files that the repository has and ignores. A directory ends in a slash, and stands for all in it.
func (o *Origin) Ignored() ([]string, error) {
	out, err := git{dir: o.Repository}.raw("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return fields(out), err
}

// Tracked lists the files in the repository's index.
func (o *Origin) Tracked() ([]string, error) {
	out, err := git{dir: o.Repository}.raw("ls-files", "-z")
	return fields(out), err
}
