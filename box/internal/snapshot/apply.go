package snapshot

import (
	"errors"
	"fmt"
	"strings"
)

// Conflict is a merge that was not made. It changed nothing.
type Conflict struct {
	Paths  []string // that both sides changed
	Detail string   // or else what stood in the way
}

func (c *Conflict) Error() string {
	if c.Paths == nil {
		return c.Detail
	}
	return fmt.Sprintf("both sides changed %q", c.Paths)
}

// ProposalRef names the latest proposal in the origin.
func (t Tree) ProposalRef() string { return t.Refs + "proposal" }

// Publish copies a commit to the origin as ProposalRef.
func (t Tree) Publish(commit string) error { return t.transfer(commit, t.ProposalRef()) }

func (t Tree) transfer(commit, ref string) error {
	if _, err := t.objects().run("update-ref", "refs/heads/outgoing", commit); err != nil {
		return err
	}
	host := git{dir: t.Repository, settings: []string{"fetch.fsckObjects=true", "protocol.file.allow=always"}}
	_, err := host.run("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", t.Store, "+refs/heads/outgoing:"+ref)
	return err
}

func (t Tree) target() string {
	if t.Branch == "" {
		return "HEAD"
	}
	return "refs/heads/" + t.Branch
}

// Contains reports whether the parent branch has a commit.
func (t Tree) Contains(commit string) bool {
	return git{dir: t.Repository}.isAncestor(commit, t.target())
}

// Head returns the parent branch's latest commit.
func (t Tree) Head() (string, error) {
	head, err := git{dir: t.Repository}.run("rev-parse", "--verify", "--quiet", t.target())
	if err != nil {
		return "", &Conflict{Detail: "the branch " + t.Branch + " no longer exists"}
	}
	return head, nil
}

// Apply merges a published commit onto the parent branch, and returns its new
// head. The merge is worked out in the store, where no merge driver is
// configured, so the user's tree sees a fast-forward or nothing.
func (t Tree) Apply(commit, message string) (string, error) {
	host := git{dir: t.Repository}
	head, err := t.Head()
	if err != nil {
		return "", err
	}
	defer host.run("update-ref", "-d", t.Refs+"merge") //nolint:errcheck // the next merge replaces it
	onto := t.withCarried(head, commit)
	if commit, err = t.merge(onto, commit, message); err != nil {
		return "", err
	}
	checkout := t.Repository
	if t.Branch != "" {
		if checkout, err = host.run("for-each-ref", "--format=%(worktreepath)", t.target()); err != nil {
			return "", err
		}
	}
	if checkout == "" {
		_, err := host.run("update-ref", "-m", message, t.target(), commit, head)
		return commit, err
	}
	if host, err = hostGit(checkout); err != nil {
		return "", err
	}
	undo := adopt(host, head, onto)
	if _, err := host.run("merge", "--quiet", "--ff-only", "--no-overwrite-ignore", "--no-autostash", "--no-squash", commit); err != nil {
		return "", errors.Join(&Conflict{Detail: strings.TrimSuffix(err.Error(), "\nAborting")}, undo())
	}
	return commit, nil
}

// merge returns a commit, which the origin then has, that follows both.
func (t Tree) merge(head, commit, message string) (string, error) {
	if t.IsAncestor(head, commit) {
		return commit, nil
	}
	out, err := t.objects().raw("merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", head, commit)
	switch parts := fields(out); {
	case statusOf(err) == 1 && len(parts) > 1:
		return "", &Conflict{Paths: parts[1:]}
	case statusOf(err) == 129:
		return "", &Conflict{Detail: "the branch has moved, and merging onto it needs git 2.38"}
	case err != nil:
		return "", &Conflict{Detail: err.Error()}
	default:
		merged, err := t.Commit(parts[0], message, head, commit)
		if err == nil {
			err = t.transfer(merged, t.Refs+"merge")
		}
		return merged, err
	}
}
