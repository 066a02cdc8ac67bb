package box

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"h5i.dev/h5i/box/internal/filecopy"
	"h5i.dev/h5i/box/internal/toolchain"
)

// resolveIncluded chooses the untracked paths to copy: those of the profile, or else the
// installed packages, and those that were named, which are relative to dir.
func (b *Box) resolveIncluded(profile Profile, dir string, named, tracked []string) error {
	top, paths := b.Origin.Repository, slices.Clone(profile.FS.Include)
	if paths == nil {
		ignored, err := b.Origin.Ignored()
		if err != nil {
			return err
		}
		paths = slices.DeleteFunc(ignored, func(path string) bool { return !strings.HasSuffix(path, "/") || !toolchain.IsInstalled(path) })
	}
	for _, name := range named {
		path := name
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, name)
		}
		path, _ = filepath.Rel(top, filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path)))
		if _, err := os.Lstat(filepath.Join(top, path)); err != nil || checkIncluded(path) != nil {
			return Errorf(Usage, "--include takes a file or directory in %s, and %s is not one", top, name)
		}
		paths = append(paths, path)
	}
	for _, path := range paths {
		path = filepath.Clean(path)
		_, err := os.Lstat(filepath.Join(top, path))
		switch {
		case err != nil:
			b.Notes = append(b.Notes, fmt.Sprintf("fs.include names %q, which the repository does not have", path))
		case slices.ContainsFunc(tracked, func(file string) bool { return strings.HasPrefix(file+"/", path+"/") }):
			return Errorf(Usage, "git tracks %s or files in it, so it cannot be included as untracked; --uncommitted brings their changes", path)
		case !slices.Contains(b.Policy.Include, path):
			b.Policy.Include = append(b.Policy.Include, path)
		}
	}
	return nil
}

// furnishIncluded copies untracked files, and keeps them out of the work.
func (b *Box) furnishIncluded() error {
	for _, path := range b.Policy.Include {
		if err := (&filecopy.Copier{Links: true}).Between(b.Origin.Repository, path, b.Worktree(), path); err != nil {
			return Errorf(Config, "%s cannot be copied into the box: %v; fs.include in a profile chooses what is", path, err)
		}
		if filepath.Base(path) == ".venv" {
			if err := b.relocate(path); err != nil {
				return err
			}
		}
	}
	return b.tree().Exclude(b.Policy.Include)
}

// relocate mends the scripts and path files of a Python environment, which name the repository in full.
func (b *Box) relocate(venv string) error {
	work, err := os.OpenRoot(b.Worktree())
	if err != nil {
		return err
	}
	defer work.Close()
	dir, err := fs.Sub(work.FS(), venv)
	if err != nil {
		return err
	}
	for _, pattern := range []string{"bin/*", "lib/*/site-packages/*.pth", "lib/*/site-packages/__editable__*.py"} {
		names, _ := fs.Glob(dir, pattern) // the patterns are well formed
		for _, name := range names {
			name = filepath.Join(venv, name)
			if info, err := work.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
				continue
			}
			text, failure := work.ReadFile(name)
			if old := []byte(b.Origin.Repository); bytes.Contains(text, old) && !bytes.Contains(text, []byte{0}) {
				failure = work.WriteFile(name, bytes.ReplaceAll(text, old, []byte(b.inside("work"))), 0)
			}
			err = errors.Join(err, failure)
		}
	}
	return err
}
