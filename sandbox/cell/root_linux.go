package cell

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// tree is a copy of a host path's mounts, attached nowhere yet.
type tree struct {
	fd     int
	target string
}

// buildRoot replaces the root with one that holds only the spec's mounts.
// Landlock alone would leave the rest open to stat, and its sockets to connect.
func buildRoot(spec Spec) error {
	var trees []tree
	for _, mount := range spec.Mounts {
		attributes := uint64(unix.MOUNT_ATTR_NOSUID | unix.MOUNT_ATTR_NODEV)
		if !mount.Writable {
			attributes |= unix.MOUNT_ATTR_RDONLY
		}
		copied, err := copyTree(mount, attributes)
		if err != nil {
			return err
		}
		trees = append(trees, copied)
	}
	for _, layer := range spec.Layers {
		layered, err := layerTree(layer)
		if err != nil {
			return fmt.Errorf("%s over %s: %w", NoLayer, layer.Source, err)
		}
		trees = append(trees, layered)
	}
	for _, name := range []string{"null", "zero", "full", "random", "urandom", "tty"} {
		// Read-only still lets a device be written, but not its mode be changed.
		if copied, err := copyTree(Mount{Source: "/dev/" + name, Target: "/dev/" + name}, unix.MOUNT_ATTR_RDONLY); err == nil {
			trees = append(trees, copied)
		}
	}
	links := map[string]string{
		"/dev/fd": "/proc/self/fd", "/dev/stdin": "fd/0", "/dev/stdout": "fd/1", "/dev/stderr": "fd/2", "/dev/ptmx": "pts/ptmx",
	}
	for _, path := range []string{"/bin", "/sbin", "/lib", "/lib32", "/lib64"} {
		if target, err := os.Readlink(path); err == nil {
			links[path] = target
		}
	}
	if err := enterEmptyRoot(spec); err != nil {
		return err
	}
	for path, target := range links {
		if err := os.Symlink(target, path); err != nil {
			return err
		}
	}
	slices.SortStableFunc(trees, func(a, b tree) int { return strings.Count(a.target, "/") - strings.Count(b.target, "/") })
	for _, t := range trees {
		if err := t.attach(); err != nil {
			return fmt.Errorf("mounting %s: %w", t.target, err)
		}
	}
	for _, path := range spec.Hidden {
		if err := hide(path); err != nil {
			return fmt.Errorf("hiding %s: %w", path, err)
		}
	}
	return unix.MountSetattr(unix.AT_FDCWD, "/", 0, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
}

func copyTree(mount Mount, attributes uint64) (tree, error) {
	// Sources were resolved beforehand, so a link in one has been put there since.
	source, err := unix.Openat2(unix.AT_FDCWD, mount.Source, &unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS})
	if err != nil {
		return tree{}, fmt.Errorf("%s is gone, or has become a link (%w); put it back, or create the box again", mount.Source, err)
	}
	defer unix.Close(source) //nolint:errcheck // only a path
	fd, err := unix.OpenTree(source, "", unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE|unix.AT_EMPTY_PATH)
	if err == nil {
		err = unix.MountSetattr(fd, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: attributes})
	}
	if err != nil {
		return tree{}, fmt.Errorf("mounting %s: %w", mount.Source, err)
	}
	return tree{fd, mount.Target}, nil
}

// layerTree names its directories by descriptor, since overlayfs would split a path at a colon or a comma.
func layerTree(layer Layer) (tree, error) {
	context, err := unix.Fsopen("overlay", unix.FSOPEN_CLOEXEC)
	if err != nil {
		return tree{}, err
	}
	defer unix.Close(context) //nolint:errcheck // the mount outlasts it
	for _, option := range [][2]string{{"lowerdir", layer.Source}, {"upperdir", layer.Upper}, {"workdir", layer.Work}} {
		how := &unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS}
		dir, err := unix.Openat2(unix.AT_FDCWD, option[1], how)
		if err != nil {
			return tree{}, err
		}
		defer unix.Close(dir) //nolint:errcheck // only a path
		if err := unix.FsconfigSetString(context, option[0], fmt.Sprint("/proc/self/fd/", dir)); err != nil {
			return tree{}, err
		}
	}
	if err := errors.Join(unix.FsconfigSetFlag(context, "userxattr"), unix.FsconfigCreate(context)); err != nil {
		return tree{}, err
	}
	fd, err := unix.Fsmount(context, unix.FSMOUNT_CLOEXEC, unix.MOUNT_ATTR_NOSUID|unix.MOUNT_ATTR_NODEV)
	return tree{fd, layer.Target}, err
}

func enterEmptyRoot(spec Spec) error {
	const stage, inert = "/dev", unix.MS_NOSUID | unix.MS_NODEV // any directory would do, and this one always exists
	for _, m := range []struct {
		kind, path string
		flags      uintptr
		options    string
	}{
		{"tmpfs", "", inert, "mode=755"},
		{"proc", "/proc", inert | unix.MS_NOEXEC, ""}, // which the kernel allows only while the old one is in view
		{"devpts", "/dev/pts", unix.MS_NOSUID | unix.MS_NOEXEC, "newinstance,ptmxmode=666,mode=620"},
		{"tmpfs", "/dev/shm", inert, fmt.Sprintf("mode=1777,size=%d", max(spec.Limits.Memory/4, 1<<20))},
	} {
		err := os.MkdirAll(stage+m.path, 0o755)
		if err == nil {
			err = unix.Mount(m.kind, stage+m.path, m.kind, m.flags, m.options)
		}
		if err != nil {
			return fmt.Errorf("mounting a %s: %w; a container around h5i may forbid it", m.kind, err)
		}
	}
	if err := errors.Join(os.Chdir(stage), unix.PivotRoot(".", "."), unix.Unmount(".", unix.MNT_DETACH), os.Chdir("/")); err != nil {
		return fmt.Errorf("changing the root: %w", err)
	}
	return nil
}

func (t tree) attach() error {
	var source unix.Stat_t
	if err := unix.Fstat(t.fd, &source); err != nil {
		return err
	}
	target := t.target
	for range 8 { // such as /etc/resolv.conf, which may lead to /run
		leads, err := os.Readlink(target)
		if err != nil {
			break
		}
		if !filepath.IsAbs(leads) {
			leads = filepath.Join(filepath.Dir(target), leads)
		}
		target = leads
	}
	_, err := os.Stat(target)
	if errors.Is(err, fs.ErrNotExist) {
		if source.Mode&unix.S_IFMT == unix.S_IFDIR {
			err = os.MkdirAll(target, 0o755)
		} else {
			err = errors.Join(os.MkdirAll(filepath.Dir(target), 0o755), os.WriteFile(target, nil, 0o644))
		}
	}
	if err != nil {
		return err
	}
	return unix.MoveMount(t.fd, "", unix.AT_FDCWD, target, unix.MOVE_MOUNT_F_EMPTY_PATH)
}

func hide(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil // then the box cannot reach it either
	case info.IsDir():
		return unix.Mount("tmpfs", path, "tmpfs", unix.MS_RDONLY, "mode=0")
	default:
		return unix.Mount("/dev/null", path, "", unix.MS_BIND, "")
	}
}
