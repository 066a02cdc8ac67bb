package box

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"h5i.dev/h5i/box/internal/agentconfig"
	"h5i.dev/h5i/box/internal/homecopy"
	"h5i.dev/h5i/box/internal/modelproxy"
	"h5i.dev/h5i/box/internal/scrub"
	"h5i.dev/h5i/sandbox/cell"
	"h5i.dev/h5i/sandbox/egress"
)

// insideRoot is where a confined box finds its own directories.
const insideRoot = "/box"

// inside returns the path by which the box knows one of its directories.
func (b *Box) inside(name string) string {
	if b.Policy.Tier == Workspace {
		return b.path("inside", name)
	}
	return insideRoot + "/" + name
}

// furnish makes a new box's directories. Nothing has run in it yet, so they hold no links of its own.
func (b *Box) furnish() error {
	for _, name := range []string{"work", "home", "tmp", "inbox", "spool"} {
		if err := os.MkdirAll(b.path("inside", name), 0o700); err != nil {
			return err
		}
	}
	if b.Origin != nil {
		notes, err := b.tree().Create("box/" + b.Name)
		if err != nil {
			return err
		}
		b.Notes = append(b.Notes, notes...)
		if err := b.furnishIncluded(); err != nil {
			return err
		}
	}
	work, err := os.OpenRoot(b.Worktree()) // but the repository may have some
	if err != nil {
		return err
	}
	defer work.Close()
	for _, path := range b.Policy.Writable {
		if _, err := work.Lstat(path); err != nil {
			if err := work.MkdirAll(path, 0o755); err != nil {
				return Errorf(Config, "fs.write names %s, which cannot be made in the worktree: %v", path, err)
			}
		}
	}
	if err := b.furnishHome(); err != nil {
		return err
	}
	return b.furnishCaches() // last, since a copy of one may hold links
}

func (b *Box) furnishHome() error {
	if home, err := os.UserHomeDir(); err == nil {
		leftOut, err := homecopy.Copy(home, b.path("inside", "home"), b.Policy.Home, scrub.Secrets(os.Environ()))
		if err != nil {
			return err
		}
		b.Notes = append(b.Notes, leftOut...)
	}
	home := b.path("inside", "home")
	var notes []string
	var err error
	switch b.Policy.Agent {
	case Claude:
		notes, err = agentconfig.Claude(home, b.inside("work"), modelproxy.StandInEnding)
	case Codex:
		notes, err = agentconfig.Codex(home, b.inside("work"), b.Policy.Lane() == HostObserved)
		err = errors.Join(err, b.pointCodex(loopback(modelPort).String()))
	}
	b.Notes = append(b.Notes, notes...)
	return errors.Join(err, keepPathAtLogin(home))
}

// pointCodex gives Codex the proxy's address, which it takes only from its configuration.
func (b *Box) pointCodex(address string) error {
	api, _ := modelproxy.For(string(Codex))
	return agentconfig.PointCodex(b.path("inside", "home"), api.BaseURL(address), api.Variables()[0])
}

// keepPathAtLogin undoes an /etc/profile that resets the PATH, as Debian's does.
func keepPathAtLogin(home string) (err error) {
	const line = `[ -z "${` + cell.PathVariable + `-}" ] || export PATH="$` + cell.PathVariable + `:$PATH"` + "\n"
	for _, name := range []string{".profile", ".zprofile", ".bash_profile", ".bash_login"} {
		path := filepath.Join(home, name)
		copied, missing := os.ReadFile(path)
		if missing == nil || !strings.HasPrefix(name, ".bash") { // bash reads only the first that it finds
			err = errors.Join(err, os.WriteFile(path, append([]byte(line), copied...), 0o600))
		}
	}
	return err
}

// spec describes the box's cell. pinned are lines for its hosts file.
func (b *Box) spec(pinned string) (cell.Spec, error) {
	p := b.Effective()
	spec := cell.Spec{
		Kind: cell.Namespaces, Name: "h5i-" + b.ID, Dir: b.inside("work"), Hidden: p.Hidden, Image: p.ImageID, Cgroups: p.Cgroups,
		Limits: cell.Limits{Memory: p.Memory, Processes: p.Processes, Time: p.Time}, PrivateNet: p.privateNet(), Supervised: p.Tier == Supervised,
	}
	switch p.Tier {
	case Workspace:
		spec.Kind = cell.Unconfined
		return spec, nil
	case Container:
		spec.Kind = cell.Podman
	case MicroVM:
		spec.Kind, spec.NetRules = cell.MicroVM, microVMRules(p.rules())
	}
	self, err := os.Executable()
	if err != nil {
		return spec, err
	}
	own := resolved(b.path())
	mount := func(source, target string, writable bool) {
		spec.Mounts = append(spec.Mounts, cell.Mount{Source: source, Target: target, Writable: writable})
	}
	for _, grant := range append(p.toolGrants(), p.Grants...) {
		mount(grant.Source, grant.Path, grant.Writable)
	}
	if len(p.Tools) > 0 {
		if err := b.linkTools(); err != nil {
			return spec, err
		}
		mount(own+"/tools", b.inside("tools"), false)
	}
	spec.Layers = b.layers()
	mount(resolved(self), cell.Program, false)
	mount(own+"/inside/tmp", "/tmp", true)
	mount(own+"/inside/home", b.inside("home"), true)
	mount(own+"/inside/spool", b.inside("spool"), true)
	mount(own+"/inside/inbox", b.inside("inbox"), false)
	mount(own+"/inside/work", spec.Dir, slices.Contains(p.Writable, "."))
	for _, path := range p.Writable {
		if !slices.ContainsFunc(p.Writable, func(dir string) bool { return dir != path && within(path, dir) }) && path != "." {
			mount(filepath.Join(own, "inside", "work", path), filepath.Join(spec.Dir, path), true)
		}
	}
	if spec.Kind == cell.Namespaces {
		for name, content := range b.networkFiles(pinned) {
			if err := os.WriteFile(b.path(name), []byte(content), 0o644); err != nil {
				return spec, err
			}
			if _, err := os.Lstat("/etc/" + name); err == nil { // else there is nothing to mount it on
				mount(own+"/"+name, "/etc/"+name, false)
			}
		}
	}
	for _, m := range spec.Mounts {
		if resolved(m.Source) != m.Source {
			return spec, Errorf(Refused, "%s has become a link since the box was created; put it back, or create the box again", m.Source)
		} else if p.Image != "" && strings.Contains(m.Source+m.Target, ":") {
			return spec, Errorf(Config, "the %s tier cannot mount %s, since it has a colon; move it, or H5I_HOME", p.Tier, m.Source)
		}
	}
	return spec, nil
}

// networkFiles returns the box's own files in /etc.
func (b *Box) networkFiles(pinned string) map[string]string {
	own := "127.0.0.1 localhost " + cell.Hostname + "\n::1 localhost\n"
	if b.Policy.privateNet() {
		return map[string]string{"hosts": own + pinned, "resolv.conf": "nameserver 127.0.0.1\n"}
	}
	// The host's may be links to places that are not granted.
	hosts, _ := os.ReadFile("/etc/hosts")
	resolver, _ := os.ReadFile("/etc/resolv.conf")
	return map[string]string{"hosts": own + string(hosts), "resolv.conf": string(resolver)}
}

// microVMRules grants no look-ups of their own, since a name is a message to the outside. msb lets a rule's domain be looked up.
func microVMRules(list egress.List) (rules []string) {
	for _, rule := range list {
		target := egress.Rule{Host: rule.Host, Wildcard: rule.Wildcard}.String()
		switch {
		case target == "*":
			target = "public"
			rules = append(rules, "allow@dns") // any name may be reached, and a group matches no look-up
		case strings.Contains(target, ":"):
			target = "[" + target + "]"
		case !strings.Contains(target, "."): // else it could be one of msb's groups, such as private
			target = "domain=" + target
		}
		for _, port := range rule.Ports() {
			rules = append(rules, fmt.Sprintf("allow@%s:tcp:%d", target, port))
		}
	}
	return rules
}
