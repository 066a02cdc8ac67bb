package box

import (
	"os"
	"path/filepath"
	"strings"

	"h5i.dev/h5i/box/internal/filecopy"
)

// Copied is what a copy into or out of a box came to.
type Copied struct {
	Path    string   `json:"path"` // of the copy
	Files   int      `json:"files"`
	Bytes   int64    `json:"bytes"`
	Skipped []string `json:"skipped,omitempty"` // each .git, pipe and socket, and on the way out each link
}

// locate returns which of the box's directories holds a path, as the host has it, and the rest of the path.
func (b *Box) locate(path string) (dir, rest string, err error) {
	full := path
	if rest, inHome := strings.CutPrefix(path+"/", "~/"); inHome {
		full = b.inside("home") + "/" + rest
	} else if !filepath.IsAbs(path) {
		full = b.inside("work") + "/" + path
	}
	full = filepath.Clean(full)
	for _, place := range [][2]string{{b.inside("work"), "work"}, {b.inside("home"), "home"}, {"/tmp", "tmp"}} {
		if rest, _ := filepath.Rel(place[0], full); within(full, place[0]) {
			return b.path("inside", place[1]), rest, nil
		}
	}
	return "", "", Errorf(Usage, "%s is not in the box's worktree, home or /tmp, which are all that it has of its own", path)
}

// CopyIn copies a file or directory of the host into the box. As with cp, it goes inside a directory that exists.
func (b *Box) CopyIn(source, target string) (Copied, error) {
	dir, rest, err := b.locate(target)
	if err != nil {
		return Copied{}, err
	}
	if info, err := os.Stat(filepath.Join(dir, rest)); err == nil && info.IsDir() || strings.HasSuffix(target, "/") {
		rest, target = filepath.Join(rest, baseName(source)), filepath.Join(target, baseName(source))
	}
	real, err := filepath.Abs(resolved(source))
	if err != nil {
		return Copied{}, err
	} else if overlaps(real, []string{string(b.store)}) {
		return Copied{}, Errorf(Refused, "%s would take in h5i's state, which does not enter a box", source)
	}
	copier := &filecopy.Copier{Links: true}
	return b.copied(copier, []string{real, b.Name + ":" + target}, target, func() error {
		return copier.Between(filepath.Dir(real), filepath.Base(real), dir, rest)
	})
}

// CopyOut copies a file or directory of the box to the host. No link comes out, and none is followed out of the box.
func (b *Box) CopyOut(source, target string) (Copied, error) {
	dir, rest, err := b.locate(source)
	if err != nil {
		return Copied{}, err
	}
	if info, err := os.Stat(target); err == nil && info.IsDir() || strings.HasSuffix(target, "/") {
		target = filepath.Join(target, baseName(source))
	}
	if target, err = filepath.Abs(target); err != nil {
		return Copied{}, err
	}
	real := resolved(target)
	if filepath.Base(real) == ".git" || within(real, resolved(string(b.store))) {
		return Copied{}, Errorf(Refused, "%s is a place that git or h5i trusts; copy to another", target)
	}
	copier := new(filecopy.Copier)
	return b.copied(copier, []string{b.Name + ":" + source, target}, target, func() error {
		if err := os.MkdirAll(filepath.Dir(real), 0o755); err != nil {
			return err
		}
		return copier.Between(dir, rest, filepath.Dir(real), filepath.Base(real))
	})
}

// baseName is "." for a path that has no name of its own, whose contents are then copied.
func baseName(path string) string {
	if name := filepath.Base(path); name != ".." && name != "~" && name != "/" {
		return name
	}
	return "."
}

func (b *Box) copied(copier *filecopy.Copier, words []string, target string, do func() error) (Copied, error) {
	err := b.recorded("cp", words, do)
	if err != nil {
		err = coded(err, Usage)
	}
	return Copied{Path: target, Files: copier.Files, Bytes: copier.Bytes, Skipped: copier.Skipped}, err
}
