package box

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"h5i.dev/h5i/box/internal/homecopy"
)

// protectedPaths are those that no grant may open up.
type protectedPaths struct {
	state      string
	repository []string // its working tree and git directory
}

// private lists the places that no box may read.
func (protected protectedPaths) private(home string) []string {
	paths := []string{
		protected.state,
		// A box that root made owns these.
		"/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/ssh", "/etc/ssl/private", "/etc/sudoers", "/etc/sudoers.d",
	}
	if home == "" {
		return paths
	}
	for _, place := range homecopy.Credentials() {
		paths = append(paths, filepath.Join(home, place), homecopy.Locate(home, place))
	}
	return slices.Compact(paths)
}

// overlaps reports whether a path without links holds one of some places, or is in one.
func overlaps(path string, places []string) bool {
	return slices.ContainsFunc(places, func(place string) bool {
		return place != "" && (within(path, resolved(place)) || within(resolved(place), path))
	})
}

func systemPaths() []string {
	return []string{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/nix/store", "/sys/devices/system/cpu"}
}

// within reports whether path is dir, or under it.
func within(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// resolved is path without links, as far as it exists.
func resolved(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	} else if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}

func (p *Policy) resolveGrants(granted FS, protected protectedPaths) error {
	home, _ := os.UserHomeDir()
	read := granted.Read
	if read == nil {
		read = systemPaths()
	}
	if granted.Write != nil {
		p.Writable = []string{}
	}
	for i, entry := range slices.Concat(read, granted.Write) {
		writable, path := i >= len(read), filepath.Clean(entry)
		if rest, found := strings.CutPrefix(path+"/", "~/"); found && home != "" {
			path = filepath.Join(home, rest)
		}
		if !filepath.IsAbs(path) { // the worktree is always readable
			if writable {
				p.Writable = append(p.Writable, path)
			}
			continue
		}
		isSystem := !writable && slices.Contains(systemPaths(), path)
		source, err := filepath.EvalSymlinks(path)
		switch {
		case isSystem && (err != nil || p.Tier.Above(Supervised)): // an image brings its own
		case isSystem && within(source, "/usr") && path != "/usr" && slices.Contains(read, "/usr"): // a link, which the box has too
		case slices.Contains([]string{"/proc", "/dev", "/tmp"}, path): // the box has its own
		case err != nil:
			return Errorf(Config, "profile %s grants %s, which cannot be used: %v", p.Profile, entry, err)
		case source == "/" || within(path, insideRoot) || within(source, "/proc") || within(source, "/dev"):
			return Errorf(Config, "profile %s grants %s, which would cover the box's own /proc, /dev or %s; list the directories that it needs", p.Profile, entry, insideRoot)
		default:
			p.Grants = append(p.Grants, Grant{path, source, writable})
		}
	}
	return p.protect(p.Grants, protected, home)
}

// protect hides the credentials and state that the grants take in, and refuses
// a grant that would let the box write what the host later runs or trusts.
func (p *Policy) protect(grants []Grant, protected protectedPaths, home string) error {
	if protected.state == "" {
		return nil
	}
	private := protected.private(home)
	self, _ := os.Executable()
	gitProgram, _ := exec.LookPath("git")
	trusted := slices.Concat(protected.repository, []string{protected.state, self, gitProgram, "/etc/gitconfig"})
	if home != "" {
		trusted = append(trusted, filepath.Join(home, ".gitconfig"), filepath.Join(home, ".config", "git"))
	}
	for _, grant := range grants {
		for _, path := range trusted {
			if real := resolved(path); grant.Writable && path != "" && (within(real, grant.Source) || within(grant.Source, real)) {
				return Errorf(Refused, "profile %s would let the box write to %s, which the host trusts; narrow %s in fs.write", p.Profile, path, grant.Path)
			}
		}
		for _, path := range private {
			if real := resolved(path); within(grant.Source, real) {
				return Errorf(Refused, "profile %s grants %s, but credentials and h5i's state do not enter a box", p.Profile, grant.Path)
			} else if relative, _ := filepath.Rel(grant.Source, real); within(real, grant.Source) {
				p.Hidden = append(p.Hidden, filepath.Join(grant.Path, relative))
			}
		}
	}
	return nil
}
