// Package filecopy copies files into and out of a box, which may be changing
// them meanwhile: it never leaves the directories that it is given, or waits on a pipe.
package filecopy

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"syscall"
)

// Copier keeps a tally. It passes over any .git inside a directory, since git runs what one names.
type Copier struct {
	Links bool // copy symbolic links as they are, which else are passed over

	Files   int
	Bytes   int64
	Skipped []string // paths, from the source's root
}

// Between copies a file or a directory under one directory to a path under another, over
// what has its name. It follows source itself if that is a link.
func (c *Copier) Between(fromDir, source, toDir, target string) error {
	from, err := os.OpenRoot(fromDir)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenRoot(toDir)
	if err != nil {
		return err
	}
	defer to.Close()
	info, err := from.Stat(source)
	if err != nil {
		return err
	} else if !info.IsDir() && !info.Mode().IsRegular() {
		return fmt.Errorf("%q is neither a file nor a directory", source)
	}
	if err := to.MkdirAll(path.Dir(target), 0o755); err != nil {
		return err
	}
	return c.entry(from, source, to, target, info.Mode().Type(), source)
}

func (c *Copier) entry(from *os.Root, source string, to *os.Root, target string, kind fs.FileMode, shown string) error {
	switch {
	case kind.IsDir():
		return c.directory(from, source, to, target, shown)
	case kind.IsRegular():
		return c.file(from, source, to, target)
	case kind == fs.ModeSymlink && c.Links:
		leads, err := from.Readlink(source)
		if err != nil {
			return err
		}
		_ = to.Remove(target) // the next call reports what stays in the way
		return to.Symlink(leads, target)
	}
	c.Skipped = append(c.Skipped, shown)
	return nil
}

func (c *Copier) directory(from *os.Root, source string, to *os.Root, target, shown string) error {
	if err := to.MkdirAll(target, 0o755); err != nil {
		return err
	}
	inner, err := from.OpenRoot(source + "/.") // the dot keeps a pipe of that name from being opened
	if err != nil {
		return err
	}
	defer inner.Close()
	copied, err := to.OpenRoot(target + "/.")
	if err != nil {
		return err
	}
	defer copied.Close()
	listing, err := inner.Open(".")
	if err != nil {
		return err
	}
	entries, err := listing.ReadDir(-1)
	if err = errors.Join(err, listing.Close()); err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		if name == ".git" {
			c.Skipped = append(c.Skipped, path.Join(shown, name))
		} else if err := c.entry(inner, name, copied, name, entry.Type(), path.Join(shown, name)); err != nil {
			return err
		}
	}
	return nil
}

func (c *Copier) file(from *os.Root, source string, to *os.Root, target string) (err error) {
	original, err := from.OpenFile(source, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer original.Close()
	info, err := original.Stat()
	if err != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return fmt.Errorf("%q changed while it was being copied", source)
	}
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	written := target
	copied, err := to.OpenFile(written, flags, info.Mode().Perm())
	if errors.Is(err, fs.ErrExist) { // what is there stays until the copy is whole
		written = path.Join(path.Dir(target), ".h5i-"+rand.Text())
		copied, err = to.OpenFile(written, flags, info.Mode().Perm())
	}
	if err != nil {
		return err
	}
	_, err = io.CopyN(copied, original, info.Size())
	err = errors.Join(err, copied.Close(), to.Chtimes(written, info.ModTime(), info.ModTime()))
	if err == nil && written != target {
		err = to.Rename(written, target)
	}
	if err != nil {
		_ = to.Remove(written)
		return err
	}
	c.Files++
	c.Bytes += info.Size()
	return nil
}
