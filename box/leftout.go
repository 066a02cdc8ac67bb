package box

import (
	"fmt"
	"strings"

	"h5i.dev/h5i/box/internal/snapshot"
)

// leftOutNotes names the work that no proposal holds, and the way to keep each part.
func (b *Box) leftOutNotes(leftOut []snapshot.LeftOut) (notes []string) {
	counts := map[snapshot.Kind]int{}
	for _, part := range leftOut {
		counts[part.Kind]++
		if count := counts[part.Kind]; count <= snapshot.Enough {
			notes = append(notes, b.leftOutNote(part))
		} else if count == snapshot.Enough+1 {
			notes = append(notes, "more of that kind is left out, and not named")
		}
	}
	if counts[snapshot.Ref] > 0 {
		notes = append(notes, fmt.Sprintf("to keep branches and tags as they are: h5i box run %s -- git bundle create - --all > %[1]s.bundle"+
			" && git fetch %[1]s.bundle 'refs/*:refs/%[1]s/*'", b.Name))
	}
	return notes
}

// leftOutNote puts no name that the box chose into a command, which a user may paste.
func (b *Box) leftOutNote(part snapshot.LeftOut) string {
	git := "h5i box run " + b.Name + " -- git"
	switch part.Kind {
	case snapshot.Repository:
		return fmt.Sprintf("%q is a repository of its own, and its files and commits are left out; to keep its commits: "+
			"%s -C DIR bundle create - --all > FILE", part.Name, git)
	case snapshot.Worktree:
		return fmt.Sprintf("the linked worktree %q is left out; merge its work and remove it. This finds it: %s worktree list", part.Name, git)
	case snapshot.Ref:
		return fmt.Sprintf("%q is left out; to include its commits: %s merge %.12s", part.Name, git, part.Hash)
	case snapshot.Abandoned:
		return fmt.Sprintf("commit %.12s, made on a detached HEAD, is left out; to include it: %s merge %.12[1]s", part.Hash, git)
	case snapshot.Stash:
		return fmt.Sprintf("the stash is left out; to include its latest entry: %s stash pop", git)
	case snapshot.Autostash:
		return fmt.Sprintf("edits that an unfinished rebase or merge stashed are left out; this says how to finish: %s status", git)
	case snapshot.Committed:
		return fmt.Sprintf("a committed change to %q is left out, since the worktree lacks it; to include it: %s restore --source=HEAD PATH",
			part.Name, git)
	case snapshot.Staged:
		return fmt.Sprintf("a staged change to %q is left out, since the worktree lacks it; to include it: %s restore PATH", part.Name, git)
	}
	return fmt.Sprintf("commits may be left out, since part of the box could not be read: %.300q", part.Name)
}

// listed puts notes on lines of their own, after a message.
func listed(notes []string) string {
	return strings.Join(append([]string{""}, notes...), "\nnote: ")
}
