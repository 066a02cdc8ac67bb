package files

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"h5i.dev/h5i/engine/web"
	"h5i.dev/h5i/renderer/wire"
)

// Errors that Guard.Read wraps. Any other means that the file could not be read.
var (
	ErrRefused  = errors.New("may not be uploaded")
	ErrTooLarge = errors.New("is too large")
)

// Guard says which files a page may be given. A page can talk an agent into
// naming any path, so the guard does not rest on the agent's judgement.
type Guard struct {
	Dir   string   // the only directory that files may come from
	State []string // h5i's own directories and files
}

// Read returns the file at an absolute path, if it has at most limit bytes.
func (g Guard) Read(path string, limit int64) (wire.File, error) {
	root, below, err := g.resolve(path)
	if err != nil {
		return wire.File{}, err
	}
	file, err := openBelow(root, below)
	if err != nil {
		return wire.File{}, fmt.Errorf("%s cannot be opened: %w", path, err)
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return wire.File{}, err
	case !info.Mode().IsRegular():
		return wire.File{}, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > limit:
		return wire.File{}, fmt.Errorf("%s %w", path, ErrTooLarge)
	}
	content := make([]byte, info.Size())
	if _, err := io.ReadFull(file, content); err != nil {
		return wire.File{}, fmt.Errorf("%s cannot be read: %w", path, err)
	}
	kind, _ := web.ParseMediaType(mime.TypeByExtension(filepath.Ext(path)))
	return wire.File{
		Name: filepath.Base(path), Type: cmp.Or(kind.Essence, "application/octet-stream"), Modified: info.ModTime().UnixMilli(), Data: content,
	}, nil
}

// resolve returns the real directory, and the file's real path below it.
func (g Guard) resolve(path string) (root, below string, err error) {
	refuse := func(why string) (string, string, error) {
		return "", "", fmt.Errorf("%s %w: %s", path, ErrRefused, why)
	}
	if root, err = filepath.EvalSymlinks(g.Dir); err != nil || !filepath.IsAbs(root) {
		return refuse("the directory in which the session was opened is gone")
	}
	real, err := filepath.EvalSymlinks(path)
	named, namedInside := within(g.Dir, path)
	below, inside := within(root, real)
	switch {
	case hidden(named) || hidden(below) || hidden(filepath.Base(root)):
		return refuse("it is a dot-file or in a dot-directory, where credentials are often kept")
	case err != nil && namedInside:
		return "", "", fmt.Errorf("%s cannot be opened: %w", path, cmp.Or(errors.Unwrap(err), err))
	case !inside && namedInside:
		return refuse("a link leads out of " + g.Dir + ", in which the session was opened")
	case !inside: // whether it exists or not, which is no business of the page's
		return refuse("it is outside " + g.Dir + ", in which the session was opened; copy it there")
	}
	// By identity, since on some systems a path has several spellings.
	for ancestor := real; ancestor != "/"; ancestor = filepath.Dir(ancestor) {
		for _, state := range g.State {
			if sameFile(ancestor, state) {
				return refuse("it is part of h5i's state, which holds cookies, keys and receipts")
			}
		}
	}
	return root, below, nil
}

func within(dir, path string) (below string, inside bool) {
	below, err := filepath.Rel(dir, path)
	if err != nil || !filepath.IsLocal(below) || below == "." {
		return "", false
	}
	return below, true
}

func hidden(relative string) bool { return strings.Contains("/"+relative, "/.") }

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// openBelow follows no link, so one that is put in place after resolve leads
// nowhere. os.Root would follow it into a dot-directory.
func openBelow(root, below string) (*os.File, error) {
	const flags = unix.O_RDONLY | unix.O_CLOEXEC | unix.O_NOFOLLOW | unix.O_NONBLOCK // or a named pipe would block
	fd, err := unix.Open(root, flags, 0)
	if err != nil {
		return nil, err
	}
	for name := range strings.SplitSeq(below, "/") {
		next, err := unix.Openat(fd, name, flags, 0)
		_ = unix.Close(fd)
		if err != nil {
			return nil, err
		}
		fd = next
	}
	return os.NewFile(uintptr(fd), filepath.Join(root, below)), nil
}

// Folder returns the real path of a directory that files may be saved in: the guard's own, or one below it, which it makes.
func (g Guard) Folder(path string) (string, error) {
	if sameFile(path, g.Dir) {
		return filepath.EvalSymlinks(g.Dir)
	}
	if below, inside := within(g.Dir, path); inside && !hidden(below) {
		if root, err := os.OpenRoot(g.Dir); err == nil {
			_ = root.MkdirAll(below, 0o700) // resolve tells of a failure
			_ = root.Close()
		}
	}
	root, below, err := g.resolve(path)
	return filepath.Join(root, below), err
}
