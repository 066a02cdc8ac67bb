package snapshot

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Create checks out the base on a new branch. The box gets that commit's history, the tags
// on it and its submodules, and nothing else: no other branch, stash, remote or hook.
func (t Tree) Create(branch string) (notes []string, err error) {
	// This ref keeps the base from the origin's garbage collector.
	if _, err := (git{dir: t.Repository}).run("update-ref", t.Refs+"base", t.Base); err != nil {
		return nil, err
	}
	return t.checkOut("-b", branch)
}

func (t Tree) checkOut(how ...string) (notes []string, err error) {
	format, err := git{dir: t.Repository}.run("rev-parse", "--show-object-format")
	if err != nil {
		return nil, err
	}
	work := isolated(t.Work)
	name, email := t.identity()
	err = work.each(
		[]string{"init", "--quiet", "--template=", "--object-format=" + format},
		[]string{"config", "user.name", name}, []string{"config", "user.email", email},
		[]string{"init", "--quiet", "--bare", "--template=", "--object-format=" + format, t.Store},
	)
	if err != nil {
		return nil, err
	}
	if err := t.copyHistory(); err != nil {
		return nil, err
	}
	if _, err := work.run(append(append([]string{"checkout", "--quiet"}, how...), t.Base)...); err != nil {
		return nil, err
	}
	// The box has yet to run, so its index is still ours, and spares hashing every file again.
	err = errors.Join(t.copyShallow(t.Store), copyIndex(filepath.Join(t.Work, ".git", "index"), filepath.Join(t.Store, "index")),
		os.WriteFile(filepath.Join(t.Store, "objects", "info", "alternates"), []byte(filepath.Join(t.GitDir, "objects")+"\n"), 0o600))
	if err != nil {
		return nil, err
	}
	return t.checkOutSubmodules()
}

func (t Tree) copyHistory() error {
	tags, err := git{dir: t.Repository}.raw("for-each-ref", "--merged="+t.Base, "--format=create %(refname) %(objectname)", "refs/tags")
	if err != nil {
		return err
	}
	wanted := []string{t.Base}
	for order := range strings.Lines(tags) {
		wanted = append(wanted, strings.Fields(order)[2])
	}
	if t.isPartial() {
		err = t.copyPartialHistory(wanted)
	} else {
		// Version 2 of the protocol lets any object be asked for.
		fetcher := git{dir: t.Work, settings: []string{"protocol.version=2", "protocol.file.allow=always"}}
		_, err = fetcher.with(strings.Join(wanted, "\n")+"\n").run(
			"fetch", "--quiet", "--no-tags", "--update-shallow", "--no-write-fetch-head", "--no-recurse-submodules", "--stdin", t.GitDir)
	}
	if err == nil && tags != "" {
		_, err = isolated(t.Work).with(tags).run("update-ref", "--stdin")
	}
	return err
}

func (t Tree) isPartial() bool {
	packs, _ := os.ReadDir(filepath.Join(t.GitDir, "objects", "pack"))
	for _, pack := range packs {
		if strings.HasSuffix(pack.Name(), ".promisor") {
			return true
		}
	}
	return false
}

// copyPartialHistory copies what a blobless or treeless clone has, and asks its remote for nothing.
func (t Tree) copyPartialHistory(wanted []string) error {
	objects, err := git{dir: t.Repository}.run("rev-list", "--objects", "--no-object-names", "--missing=print", t.Base+"^{tree}")
	if err != nil {
		return err
	} else if missing := strings.Count(objects, "?"); missing > 0 {
		return fmt.Errorf("the partial clone %s has not downloaded %d files of its last commit; this gets them: git sparse-checkout disable",
			t.Repository, missing)
	}
	path := filepath.Join(t.Store, "incoming.pack")
	defer os.Remove(path)
	if err := errors.Join(t.writePack(path, wanted...), t.copyShallow(filepath.Join(t.Work, ".git"))); err != nil {
		return err
	}
	pack, err := os.Open(path)
	if err != nil {
		return err
	}
	defer pack.Close()
	work := isolated(t.Work)
	work.from = pack
	// A promisor remote, though it leads nowhere, tells git that what is missing is no damage.
	return work.each([]string{"index-pack", "--promisor", "--stdin"}, []string{"config", "remote.partial-clone.promisor", "true"})
}

// writePack packs what the origin has of some revisions.
func (t Tree) writePack(path string, revisions ...string) error {
	host := git{dir: t.Repository}
	objects, err := host.with(strings.Join(revisions, "\n")+"\n").raw("rev-list", "--objects", "--missing=allow-any", "--stdin")
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	host.to = file
	_, err = host.with(objects).run("pack-objects", "--quiet", "--delta-base-offset", "--stdout")
	return errors.Join(err, file.Close())
}

func (t Tree) copyShallow(gitDir string) error {
	shallow, err := os.ReadFile(filepath.Join(t.GitDir, "shallow"))
	if err != nil {
		return nil //nolint:nilerr // most repositories are whole
	}
	return os.WriteFile(filepath.Join(gitDir, "shallow"), shallow, 0o600)
}

// copyIndex dates the copy as its original. Git distrusts the entries that are as new as their index.
func copyIndex(original, copied string) error {
	info, err := os.Stat(original)
	if err != nil {
		return err
	}
	index, err := os.ReadFile(original)
	return errors.Join(err, os.WriteFile(copied, index, info.Mode().Perm()), os.Chtimes(copied, info.ModTime(), info.ModTime()))
}

// Exclude keeps paths out of the work, as a .gitignore would. The box must not have run yet.
func (t Tree) Exclude(paths []string) (err error) {
	var patterns strings.Builder
	special := regexp.MustCompile(`[\\*?[ ]`)
	for _, path := range paths {
		patterns.WriteString("/" + special.ReplaceAllString(path, `\$0`) + "\n")
	}
	for _, gitDir := range []string{t.Store, filepath.Join(t.Work, ".git")} {
		info := filepath.Join(gitDir, "info")
		err = errors.Join(err, os.MkdirAll(info, 0o755), os.WriteFile(filepath.Join(info, "exclude"), []byte(patterns.String()), 0o644))
	}
	return err
}
