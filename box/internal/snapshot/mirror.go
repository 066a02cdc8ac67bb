package snapshot

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
)

// mirror is a passing repository of the host's that holds the data of the box's:
// objects, refs, their logs and the index. It has none of the box's configuration,
// hooks or alternates, and no link or pipe, so git can read it and run nothing.
// What it says is still the box's word. Only importHistory takes objects from it, and checks them.
type mirror struct {
	git
	tracked map[string]entry // the box's index, or nil if it has none
}

// entry is a path's row in an index.
type entry struct {
	mode, hash string
	sparse     bool // a sparse checkout keeps it out of the worktree
	unmerged   bool
}

const submoduleMode = "160000"

// The files of a git directory that are mirrored, and the directories that lead to them.
const (
	mirroredFiles = `^(HEAD|MERGE_HEAD|index|sharedindex\.[0-9a-f]+|packed-refs|shallow|logs/HEAD|refs/.+|reftable/[^/]+` +
		`|objects/[0-9a-f]{2}/[0-9a-f]+|objects/pack/[^/]+\.(pack|idx))$`
	mirroredDirs = `^(\.|logs|refs(/.+)?|reftable|objects(/[0-9a-f]{2}|/pack)?)$`
)

func (t Tree) mirrorDir() string { return filepath.Join(t.Store, "mirror") }

// openMirror returns nil if the box has deleted its repository. The caller removes mirrorDir.
func (t Tree) openMirror() (*mirror, error) {
	source := filepath.Join(t.Work, ".git")
	info, err := os.Lstat(source)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, errors.New(".git is not a directory")
	}
	dir := t.mirrorDir()
	if err := os.RemoveAll(dir); err != nil {
		return nil, err
	}
	if err := t.mirrorFiles(dir); err != nil {
		return nil, err
	}
	if err := t.configureMirror(dir); err != nil {
		return nil, err
	}
	m := &mirror{git: isolated(dir, "GIT_DIR="+dir, "GIT_NO_REPLACE_OBJECTS=1")}
	m.bounded = true
	if _, err := os.Stat(filepath.Join(dir, "index")); err == nil {
		m.tracked, err = m.index()
		return m, err
	}
	return m, nil
}

func (t Tree) mirrorFiles(dir string) error {
	work, err := os.OpenRoot(t.Work)
	if err != nil {
		return err
	}
	defer work.Close()
	source, err := work.OpenRoot(".git/.") // the dot keeps a pipe of that name from being opened
	if err != nil {
		return err
	}
	defer source.Close()
	files, dirs := regexp.MustCompile(mirroredFiles), regexp.MustCompile(mirroredDirs)
	return walk(source, ".", func(name string, found fs.DirEntry) (err error) {
		switch {
		case found.IsDir() && dirs.MatchString(name):
			err = os.Mkdir(filepath.Join(dir, name), 0o700)
		case found.IsDir():
			err = fs.SkipDir
		case dirs.MatchString(name) || files.MatchString(name):
			err = mirrorFile(source, name, filepath.Join(dir, name))
		}
		return err
	})
}

// mirrorFile makes a hard link where it can, since a pack may be as large as the whole history.
func mirrorFile(source *os.Root, name, target string) error {
	file, info, err := openRegular(source, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // git is at work in the box
	} else if err != nil {
		return err
	}
	defer file.Close()
	if os.Link(file.Name(), target) == nil {
		// The box may have changed the path since it was opened.
		if linked, err := os.Lstat(target); err == nil && os.SameFile(info, linked) {
			return nil
		}
		if err := os.Remove(target); err != nil {
			return err
		}
	}
	copied, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.CopyN(copied, file, info.Size())
	return errors.Join(err, copied.Close())
}

func (t Tree) configureMirror(dir string) error {
	config := "[core]\nrepositoryformatversion = 1\nbare = true\n[extensions]\n"
	if len(t.Base) == 64 {
		config += "objectformat = sha256\n"
	}
	if _, err := os.Stat(filepath.Join(dir, "reftable")); err == nil {
		config += "refstorage = reftable\n"
	}
	info := filepath.Join(dir, "objects", "info")
	return errors.Join(
		os.MkdirAll(info, 0o700),
		os.WriteFile(filepath.Join(info, "alternates"), []byte(filepath.Join(t.Store, "objects")+"\n"), 0o600),
		os.WriteFile(filepath.Join(dir, "config"), []byte(config), 0o600),
	)
}

// index lists what a repository tracks. A path that git would never write is an error.
func (g git) index() (map[string]entry, error) {
	out, err := g.raw("ls-files", "-z", "-t", "--stage")
	if err != nil {
		return nil, err
	}
	entries := map[string]entry{}
	for _, row := range fields(out) {
		details, name, _ := strings.Cut(row, "\t")
		columns := strings.Fields(details) // tag, mode, hash, stage
		if len(columns) != 4 || !isWorktreePath(name) {
			return nil, fmt.Errorf("the index has the path %.200q", name)
		}
		const theirs = "3" // of the sides of a conflict, ours stands
		if _, seen := entries[name]; !seen || columns[3] != theirs {
			entries[name] = entry{mode: columns[1], hash: columns[2], sparse: columns[0] == "S", unmerged: columns[3] != "0"}
		}
	}
	return entries, nil
}

func (m *mirror) unmerged() (paths []string) {
	for name, row := range m.tracked {
		if row.unmerged {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths
}

// isWorktreePath is not fs.ValidPath, since git takes names that are not UTF-8.
func isWorktreePath(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part == "." || part == ".." || strings.EqualFold(part, ".git") {
			return false
		}
	}
	return true
}

// openRegular opens a file of the box's, and never waits on a pipe.
func openRegular(root *os.Root, name string) (*os.File, fs.FileInfo, error) {
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%q is not a regular file", name)
	}
	if err != nil {
		_ = file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

// walk is fs.WalkDir for a directory that the box may be changing: it passes over
// what has gone, never waits on a pipe, and goes on past a directory that it cannot list.
func walk(root *os.Root, dir string, visit func(name string, found fs.DirEntry) error) error {
	var unlisted error
	err := fs.WalkDir(pipeProof{root}, dir, func(name string, found fs.DirEntry, err error) error {
		if err == nil {
			return visit(name, found)
		}
		if unlisted == nil && !errors.Is(err, fs.ErrNotExist) {
			unlisted = err
		}
		return nil
	})
	return errors.Join(err, unlisted)
}

type pipeProof struct{ root *os.Root }

func (p pipeProof) Open(name string) (fs.File, error) {
	return p.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}
