package box

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"h5i.dev/h5i/box/internal/modelproxy"
)

// Propose freezes the work as a commit, which the repository can show under ProposalRef.
func (b *Box) Propose(message string) (Work, error) { return b.proposeWork(message, false) }

// ProposeCommits is Propose with the box's own commits kept. What it has not committed follows them, with the message.
func (b *Box) ProposeCommits(message string) (Work, error) { return b.proposeWork(message, true) }

// ProposalRef names the latest proposal in the box's repository.
func (b *Box) ProposalRef() string { return b.tree().ProposalRef() }

func (b *Box) proposeWork(message string, keepCommits bool) (Work, error) {
	return b.review(keepCommits, func(now frozen, work *Work) error {
		if keepCommits && now.NoHistory != nil {
			return Errorf(Refused, "the commits of box %s cannot be kept: %v; without --keep-commits, its files are proposed as one commit", b.Name, now.NoHistory)
		}
		earlier := b.Proposal
		if err := b.propose(now, message); err != nil {
			return err
		} else if b.Proposal == "" {
			return Errorf(Usage, "box %s has no changes to propose%s", b.Name, listed(work.Notes))
		} else if b.Proposal == earlier {
			work.Notes = append(work.Notes, "nothing has changed since the last proposal, which stands, with its message")
		}
		work.Commit = b.Proposal
		b.noteServiceAddresses(now, work)
		if err := work.describe(now.tree, now.tree.Fork(b.Proposal), b.Proposal); err != nil || !keepCommits {
			return err
		}
		return work.describeHistory(now)
	})
}

// noteServiceAddresses warns of a lock file that would work only in the box.
func (b *Box) noteServiceAddresses(now frozen, work *Work) {
	if len(b.Policy.Services) == 0 {
		return
	}
	patch, _ := now.tree.Patch(now.Base, now.Tree, false) // describe reports what is wrong with it
	for _, name := range slices.Sorted(maps.Keys(b.Policy.Services)) {
		if inside := modelproxy.ServiceURL(loopback(modelPort).String(), name); strings.Contains(patch, inside+"/") {
			work.Notes = append(work.Notes, fmt.Sprintf("the work names %s, which only the box has; outside it is %s", inside, b.Policy.Services[name].URL))
		}
	}
}

// describeHistory points out what the commits hold and the difference does not show, such as a key that was added and removed.
func (w *Work) describeHistory(now frozen) (err error) {
	if w.Commits, err = now.tree.Commits(w.Base, w.Commit); err != nil {
		return err
	}
	touched, err := now.tree.Touched(w.Base, w.Commit)
	shown := map[string]bool{}
	for _, change := range w.Changes {
		shown[change.Path] = change.Status != "deleted"
	}
	if passing := slices.DeleteFunc(touched, func(path string) bool { return shown[path] }); len(passing) > 0 {
		w.Notes = append(w.Notes, fmt.Sprintf("the commits also hold versions of %.400q, which the difference does not show", strings.Join(passing, ", ")))
	}
	return err
}

func (b *Box) propose(now frozen, message string) error {
	t := now.tree
	if len(now.Unmerged) > 0 && len(b.Updates) > 0 {
		return b.unresolved(now.Unmerged)
	}
	hasNewCommits := now.Head != "" && !t.IsAncestor(now.Head, t.Base) && !t.IsAncestor(now.Head, cmp.Or(b.Proposal, t.Base))
	if b.isProposed(now) && !hasNewCommits {
		return nil
	}
	parents, err := t.Parents(b.Proposal, now.Head)
	if err != nil {
		return err
	}
	commit := parents[0]
	if tree, _ := t.TreeOf(commit); len(parents) > 1 || tree != now.Tree {
		message = cmp.Or(strings.TrimSpace(message), b.defaultMessage())
		trailers := fmt.Sprintf("Box: %s (%s, %s tier)\nBox-Policy: %s\n", b.Name, b.ID, b.Policy.Tier, b.Digest)
		if commit, err = t.Commit(now.Tree, message+"\n\n"+trailers, parents...); err != nil {
			return err
		}
	}
	return b.recorded("propose", []string{commit}, func() error {
		if err := t.Publish(commit); err != nil {
			return err
		}
		b.Proposal = commit
		return b.save()
	})
}

func (b *Box) defaultMessage() string { return "Add the work of box " + b.Name }

// isProposed reports whether the files add nothing to the proposal, or to a base that already has it.
func (b *Box) isProposed(now frozen) bool {
	t, latest := now.tree, b.Proposal
	if latest == "" || t.IsAncestor(latest, t.Base) {
		latest = t.Base
	}
	tree, _ := t.TreeOf(latest)
	// A conflict that was settled in the box's favour leaves the same files, and a merge that the proposal lacks.
	return tree == now.Tree && t.IsAncestor(t.Base, latest)
}

// noteIfStale says when the files have moved on from the proposal.
func (b *Box) noteIfStale(now frozen, work *Work) {
	if !b.isProposed(now) {
		work.Notes = append(work.Notes, "the box has changed since it was proposed, and that is left out; to include it: h5i box propose "+b.Name)
	}
}
