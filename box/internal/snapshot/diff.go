package snapshot

import (
	"regexp"
	"strconv"
	"strings"
)

// Patch returns a difference in the form that git apply takes.
func (t Tree) Patch(from, to string, binary bool, paths ...string) (string, error) {
	args := []string{"diff-tree", "-r", "--ignore-submodules=none", "--patch", "--find-renames"}
	if binary {
		args = append(args, "--binary")
	}
	return t.objects().raw(append(append(args, from, to, "--"), paths...)...)
}

// Change is one file's part in a difference.
type Change struct {
	Path    string `json:"path"`
	Status  string `json:"status"` // added, modified, deleted or renamed
	Mode    string `json:"mode"`   // afterwards, as git writes it
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Binary  bool   `json:"binary,omitempty"`
	From    string `json:"from,omitempty"` // the path before it was renamed
}

// Changes lists the files that differ.
func (t Tree) Changes(from, to string, paths ...string) ([]Change, error) {
	args := []string{"diff-tree", "-r", "--ignore-submodules=none", "--find-renames", "-z", "--raw", "--numstat", from, to, "--"}
	out, err := t.objects().raw(append(args, paths...)...)
	if err != nil {
		return []Change{}, err
	}
	parts, changes := fields(out), []Change{}
	next := func() (part string) {
		part, parts = parts[0], parts[1:]
		return part
	}
	for len(parts) > 1 && parts[0][0] == ':' { // :MODE MODE HASH HASH STATUS, then one path or two
		details := strings.Fields(next())
		change := Change{Path: next(), Status: "modified", Mode: details[1]}
		switch details[4][0] {
		case 'A':
			change.Status = "added"
		case 'D':
			change.Status = "deleted"
		case 'R':
			change.Status, change.From = "renamed", change.Path
			change.Path = next()
		}
		changes = append(changes, change)
	}
	for i := range changes { // in the same order
		columns := strings.SplitN(next(), "\t", 3)
		changes[i].Added, _ = strconv.Atoi(columns[0])
		changes[i].Removed, _ = strconv.Atoi(columns[1])
		changes[i].Binary = columns[0] == "-"
		if changes[i].From != "" {
			parts = parts[2:]
		}
	}
	return changes, nil
}

// WriteMail writes the commits from one to another into dir, as patches for git am. Where
// that would not give the last one's files, it writes a single patch with this message, and says why.
func (t Tree) WriteMail(dir, from, to, message string) (squashed string, err error) {
	store := t.objects()
	merges, err := store.run("rev-list", "--merges", from+".."+to)
	if err != nil {
		return "", err
	}
	messages, err := store.raw("log", "--format=%B", from+".."+to)
	if err != nil {
		return "", err
	}
	if merges != "" {
		squashed = "its history has a merge"
	} else if regexp.MustCompile(`(?m)^(diff -|Index: |---|From \S+ .*\d\d:\d\d)`).MatchString(messages) {
		squashed = "git am would take part of a commit's message for a patch"
	}
	if squashed != "" {
		if to, err = t.Commit(to+"^{tree}", message, from); err != nil {
			return "", err
		}
	}
	// The path passes over empty commits, at which git am would stop.
	_, err = store.run("format-patch", "--quiet", "--binary", "--find-renames", "--ignore-submodules=none", "--no-signature",
		"--output-directory", dir, from+".."+to, "--", ".")
	return squashed, err
}
