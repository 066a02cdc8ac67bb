package box

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"h5i.dev/h5i/box/internal/filecopy"
	"h5i.dev/h5i/sandbox/cell"
)

// Cache is a directory of the host's that a box has in its own home. What the box writes there reaches no one else.
type Cache struct {
	Path   string `json:"path"` // from the box's home
	Source string `json:"source"`
	Tool   string `json:"tool,omitempty"`   // for which it was found, if no profile listed it
	Copied bool   `json:"copied,omitempty"` // at creation; or else it lies under an overlay
}

func (p *Policy) resolveCaches(listed []string, protected protectedPaths) error {
	home, err := os.UserHomeDir()
	for _, entry := range slices.Compact(slices.Sorted(slices.Values(listed))) {
		if err != nil {
			return Errorf(Config, "profile %s has a cache, and %v", p.Profile, err)
		}
		path := filepath.Clean(strings.TrimPrefix(entry, "~/"))
		source := resolved(filepath.Join(home, path))
		if overlaps(source, protected.private(home)) {
			return Errorf(Refused, "the cache %s of profile %s would take in credentials or h5i's state; name a directory further down", entry, p.Profile)
		}
		info, err := os.Stat(source)
		switch {
		case errors.Is(err, os.ErrNotExist): // the box will fill its own
		case err != nil || !info.IsDir():
			return Errorf(Config, "the cache %s of profile %s is not a directory that can be read", entry, p.Profile)
		case !slices.ContainsFunc(p.Caches, func(c Cache) bool { return within(path, c.Path) }):
			p.Caches = append(p.Caches, Cache{Path: path, Source: source, Copied: p.Image != ""})
		}
	}
	return nil
}

// withoutOverlays copies the caches that the profile lists, and drops those that were found, which may be huge.
func (p *Policy) withoutOverlays() {
	p.Caches = slices.DeleteFunc(p.Caches, func(c Cache) bool { return c.Tool != "" })
	for i := range p.Caches {
		p.Caches[i].Copied = true
	}
}

func (b *Box) furnishCaches() error {
	for i, cache := range b.Policy.Caches {
		target, layer := b.path("inside", "home", cache.Path), b.path("layers", strconv.Itoa(i))
		err := os.MkdirAll(target, 0o700)
		if cache.Copied {
			err = errors.Join(err, (&filecopy.Copier{Links: true}).Between(cache.Source, ".", target, "."))
		} else {
			err = errors.Join(err, os.MkdirAll(layer+"/upper", 0o700), os.MkdirAll(layer+"/work", 0o700))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// layers passes over a cache that the host has deleted, and one whose place the box has moved:
// through a link there, the box could have files of its own mounted over h5i's.
func (b *Box) layers() (layers []cell.Layer) {
	own := resolved(b.path())
	isRealDir := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir() && resolved(path) == path
	}
	for i, cache := range b.Policy.Caches {
		if !cache.Copied && isRealDir(cache.Source) && isRealDir(filepath.Join(own, "inside", "home", cache.Path)) {
			layer := filepath.Join(own, "layers", strconv.Itoa(i))
			target := filepath.Join(b.inside("home"), cache.Path)
			layers = append(layers, cell.Layer{Source: cache.Source, Target: target, Upper: layer + "/upper", Work: layer + "/work"})
		}
	}
	return layers
}
