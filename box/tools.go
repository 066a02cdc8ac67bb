package box

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"h5i.dev/h5i/box/internal/toolchain"
)

// Tool is an agent or a tool chain that was found outside the system's paths, and that a box may read.
type Tool struct {
	Name    string            `json:"name"`
	Read    []Grant           `json:"read,omitempty"`
	Bin     string            `json:"bin,omitempty"`     // a directory for the PATH; or else
	Program string            `json:"program,omitempty"` // the file that its name runs
	Link    string            `json:"link,omitempty"`    // which led to Program
	Env     map[string]string `json:"env,omitempty"`
}

// findsTools reports whether the project's files choose the tools. A list of grants is taken to be complete.
func (p Profile) findsTools() bool { return p.Tools == nil && p.FS.Read == nil }

func (p Profile) admitsTool(name string) bool {
	isAgent := name == string(Claude) || name == string(Codex) // which the ceiling's own agent limits
	return p.findsTools() || slices.Contains(p.Tools, name) || isAgent && p.Tools != nil
}

func toolHost(home string, granted []Grant, protected protectedPaths) toolchain.Host {
	barred := slices.Concat(protected.private(home), protected.repository, []string{insideRoot, "/proc", "/dev"})
	return toolchain.Host{
		Home: home,
		System: func(path string) bool {
			return slices.ContainsFunc(granted, func(g Grant) bool { return within(resolved(path), g.Source) && g.Path == g.Source })
		},
		Barred: func(path string) bool {
			return within(resolved(home), resolved(path)) || overlaps(resolved(path), barred)
		},
	}
}

// resolveTools grants the agent, and the tools that the profile lists or that a project with these files needs.
func (p *Policy) resolveTools(profile Profile, files []string, protected protectedPaths) (notes []string) {
	home, _ := os.UserHomeDir()
	if home == "" || p.Tier != Process && p.Tier != Supervised || profile.Tools == nil && !profile.findsTools() {
		return nil
	}
	wanted := slices.Clone(profile.Tools)
	if profile.findsTools() {
		wanted = toolchain.Needs(files)
	}
	if p.Agent != "" {
		wanted = append([]string{string(p.Agent)}, wanted...)
	}
	host := toolHost(home, p.Grants, protected)
	found, missing := host.Find(wanted)
	for _, name := range missing {
		notes = append(notes, fmt.Sprintf("no %s that a box can use was found; put its own directory, not a shim, "+
			"on the PATH and create the box again, or grant it in fs.read", name))
	}
	for _, installed := range found {
		tool := Tool{Name: installed.Name, Bin: installed.Bin, Program: installed.Program, Link: installed.Link, Env: installed.Env}
		for _, path := range installed.Read {
			tool.Read = append(tool.Read, Grant{Path: path, Source: resolved(path)})
		}
		if tool.Bin != "" || tool.Program != "" {
			p.Tools, p.Hidden = append(p.Tools, tool), append(p.Hidden, installed.Hide...)
		}
	}
	for _, cache := range host.Caches(wanted) {
		if !slices.ContainsFunc(p.Caches, func(c Cache) bool { return within(cache.Path, c.Path) || within(c.Path, cache.Path) }) {
			p.Caches = append(p.Caches, Cache{Path: cache.Path, Source: resolved(cache.Source), Tool: cache.Tool})
		}
	}
	return notes
}

// toolGrants passes over what has been uninstalled, which must not keep a box from starting.
func (p Policy) toolGrants() (grants []Grant) {
	for _, tool := range p.Tools {
		for _, grant := range tool.Read {
			if _, err := os.Stat(grant.Source); err == nil && !slices.Contains(grants, grant) {
				grants = append(grants, grant)
			}
		}
	}
	return grants
}

// linkTools fills the directory that the box has as /box/tools.
func (b *Box) linkTools() error {
	dir := b.path("tools")
	err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o755))
	for _, tool := range b.Policy.Tools {
		if program := tool.Program; program != "" {
			if _, gone := os.Stat(program); gone != nil { // an update has replaced it
				program = resolved(tool.Link)
			}
			err = errors.Join(err, os.Symlink(program, filepath.Join(dir, tool.Name)))
		}
	}
	return err
}
