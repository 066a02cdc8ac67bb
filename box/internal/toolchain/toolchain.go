// Package toolchain finds where an agent, and the tools that a project needs, are
// installed. It runs none of them. A project chooses only among the tools that
// are named here, and has no say in the paths.
package toolchain

import (
	"cmp"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Tool is one installation. It has no Read if it is among the system's paths.
type Tool struct {
	Name    string
	Read    []string // what it needs of the host
	Hide    []string // under those, where it may keep a credential
	Bin     string   // a directory for the PATH; or else
	Program string   // the file to run by the tool's name
	Link    string   // which led to Program, and will lead to its next version
	Env     map[string]string
}

// Cache is a directory of downloads that a project's builds use.
type Cache struct {
	Tool   string
	Path   string // where the tool looks for it, from the home directory
	Source string // where the host has it
}

// Host is where to look.
type Host struct {
	Home   string
	System func(path string) bool // reports whether a box has the path anyway
	Barred func(path string) bool // reports whether the path must not be granted
}

// Known returns the programs that can be found, apart from the agents.
func Known() []string { return []string{"bun", "cargo", "go", "node", "pnpm", "python3", "uv", "yarn"} }

// IsInstalled reports whether a directory of a project is one that its package manager fills.
func IsInstalled(dir string) bool {
	return path.Base(dir) == "node_modules" || path.Base(dir) == ".venv"
}

// Needs returns the programs that a project with these files is built with.
func Needs(files []string) (programs []string) {
	signs := map[string][]string{
		"package.json": {"node"}, "pnpm-lock.yaml": {"pnpm"}, "yarn.lock": {"yarn"}, "bun.lock": {"bun"}, "bun.lockb": {"bun"},
		"pyproject.toml": {"python3"}, "requirements.txt": {"python3"}, "setup.py": {"python3"}, ".python-version": {"python3"},
		"uv.lock": {"uv"}, "Cargo.toml": {"cargo"}, "go.mod": {"go"},
	}
	for _, file := range files {
		programs = append(programs, signs[path.Base(file)]...)
	}
	slices.Sort(programs)
	return slices.Compact(programs)
}

// Find returns the installation of each program, and the programs of which there is none that a box can use.
func (h Host) Find(programs []string) (tools []Tool, missing []string) {
	programs = slices.Clone(programs)
	for i := 0; i < len(programs); i++ {
		tool, found := h.find(programs[i])
		if !found {
			missing = append(missing, programs[i])
			continue
		}
		tools = append(tools, tool)
		if needsNode(tool) && !slices.Contains(programs, "node") {
			programs = append(programs, "node")
		}
	}
	return tools, missing
}

// needsNode takes the file's ending, .js, .cjs or .mjs, as the sign.
func needsNode(tool Tool) bool {
	return strings.HasSuffix(tool.Program, "js") || strings.Contains(tool.Program, "/pnpm/")
}

func (h Host) find(name string) (Tool, bool) {
	for _, dir := range slices.Concat(filepath.SplitList(os.Getenv("PATH")), h.usualDirs(name)) {
		named, err := exec.LookPath(filepath.Join(dir, name))
		if err != nil || !filepath.IsAbs(dir) {
			continue
		}
		real, err := filepath.EvalSymlinks(named)
		if err != nil {
			continue
		}
		if tool, usable := h.describe(name, named, real); usable && !slices.ContainsFunc(tool.Read, h.Barred) {
			if tool.Program != "" {
				tool.Link = named
			}
			return tool, true
		}
	}
	return Tool{}, false
}

func (h Host) dir(variable, usual string) string {
	if value := os.Getenv(variable); filepath.IsAbs(value) {
		return filepath.Clean(value)
	}
	return filepath.Join(h.Home, usual)
}

// usualDirs are where installers put a program, which only an interactive shell may have on its PATH.
func (h Host) usualDirs(name string) []string {
	dirs := []string{filepath.Join(h.Home, ".local", "bin"), filepath.Join(h.dir("CARGO_HOME", ".cargo"), "bin")}
	switch name {
	case "go":
		return append(dirs, "/usr/local/go/bin")
	case "python3":
		return append(dirs, filepath.Join(h.dir("PYENV_ROOT", ".pyenv"), "shims"))
	case "claude":
		dirs = append(dirs, filepath.Join(h.Home, ".claude", "local", "node_modules", ".bin"))
	}
	return append(dirs, h.nvmDefault()...)
}

// nvmDefault returns the bin directories of the versions that nvm's default alias admits, the newest first.
func (h Host) nvmDefault() (dirs []string) {
	root := h.dir("NVM_DIR", ".nvm")
	alias, _ := os.ReadFile(filepath.Join(root, "alias", "default"))
	wanted := "v" + strings.TrimPrefix(strings.TrimSpace(string(alias)), "v")
	versions, _ := os.ReadDir(filepath.Join(root, "versions", "node"))
	slices.SortFunc(versions, func(a, b os.DirEntry) int {
		return slices.CompareFunc(strings.Split(b.Name(), "."), strings.Split(a.Name(), "."), byNumber)
	})
	isNumber := len(wanted) > 1 && strings.Trim(wanted[1:], "0123456789.") == ""
	for _, version := range versions {
		if !isNumber || strings.HasPrefix(version.Name()+".", wanted+".") {
			dirs = append(dirs, filepath.Join(root, "versions", "node", version.Name(), "bin"))
		}
	}
	return dirs
}

func byNumber(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }

const uvPythons = ".local/share/uv/python"

// describe works out what a program needs. named is where it was found, and real is that without links.
func (h Host) describe(name, named, real string) (_ Tool, usable bool) {
	dir, prefix := filepath.Dir(named), filepath.Dir(filepath.Dir(real))
	pyenv, rustup := h.dir("PYENV_ROOT", ".pyenv"), h.dir("RUSTUP_HOME", ".rustup")
	switch {
	case dir == filepath.Join(pyenv, "shims"):
		return Tool{Name: name, Read: []string{pyenv}, Bin: dir, Env: map[string]string{"PYENV_ROOT": pyenv}}, true
	case name == "cargo" && exists(dir, "rustup") && exists(rustup, "toolchains"):
		tool := Tool{Name: name, Read: []string{rustup}, Bin: dir, Env: map[string]string{"RUSTUP_HOME": rustup}}
		if !h.System(dir) {
			tool.Read = append(tool.Read, dir) // and not its parent, which has the registry's token
		}
		return tool, true
	case filepath.Base(dir) == "shims" || filepath.Base(real) == "volta-shim": // another version manager's, which need more than can be told from here
		return Tool{}, false
	case h.System(real) && h.System(dir) && slices.Contains(filepath.SplitList(os.Getenv("PATH")), dir):
		return Tool{Name: name}, true
	case h.System(real):
		return Tool{Name: name, Program: real}, true
	case dir == h.dir("PNPM_HOME", ".local/share/pnpm"): // its scripts lead to the store beside them
		return Tool{Name: name, Read: []string{dir}, Program: real}, true
	case name == "claude" && filepath.Base(filepath.Dir(real)) == "versions": // where its updater replaces it
		return Tool{Name: name, Read: []string{filepath.Dir(real)}, Program: real}, true
	case name == "uv" && exists(h.dir("UV_PYTHON_INSTALL_DIR", uvPythons), "."):
		pythons := h.dir("UV_PYTHON_INSTALL_DIR", uvPythons)
		return Tool{Name: name, Read: []string{real, pythons}, Program: real, Env: map[string]string{"UV_PYTHON_INSTALL_DIR": pythons}}, true
	case strings.Contains(real, "/node_modules/"): // with the packages beside it, which it may import
		modules, _, _ := strings.Cut(real, "/node_modules/")
		return Tool{Name: name, Read: []string{modules + "/node_modules"}, Program: real}, true
	}
	marks := map[string][]string{"node": {"lib/node_modules", "include/node"}, "go": {"pkg/tool"}, "cargo": {"lib/rustlib"}, "python3": {"lib"}}[name]
	marks = slices.DeleteFunc(marks, func(mark string) bool { return !exists(prefix, mark) })
	switch shared := prefix == filepath.Join(h.Home, ".local") || strings.HasPrefix(h.Home+"/", prefix+"/"); {
	case len(marks) == 0 || filepath.Base(filepath.Dir(real)) != "bin":
		return Tool{Name: name, Read: []string{real}, Program: real}, true
	case shared: // other programs keep their data there too
		tool := Tool{Name: name, Read: []string{filepath.Dir(real)}, Bin: filepath.Dir(real)}
		for _, mark := range marks {
			tool.Read = append(tool.Read, filepath.Join(prefix, mark))
		}
		return tool, true
	}
	return Tool{Name: name, Read: []string{prefix}, Hide: []string{filepath.Join(prefix, "etc", "npmrc")}, Bin: filepath.Dir(real)}, true
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

// Caches returns the downloads without which these programs could not build offline.
func (h Host) Caches(programs []string) (caches []Cache) {
	if slices.Contains(programs, "go") {
		modules := os.Getenv("GOMODCACHE")
		if !filepath.IsAbs(modules) {
			first, _, _ := strings.Cut(h.dir("GOPATH", "go"), ":")
			modules = filepath.Join(first, "pkg", "mod")
		}
		caches = append(caches, Cache{"go", "go/pkg/mod", modules})
	}
	if slices.Contains(programs, "cargo") {
		caches = append(caches, Cache{"cargo", ".cargo/registry", filepath.Join(h.dir("CARGO_HOME", ".cargo"), "registry")})
	}
	return slices.DeleteFunc(caches, func(c Cache) bool { return !exists(c.Source, ".") || h.Barred(c.Source) })
}
