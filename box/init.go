package box

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"h5i.dev/h5i/box/internal/devcontainer"
	"h5i.dev/h5i/box/internal/snapshot"
	"h5i.dev/h5i/box/internal/toolchain"
	"h5i.dev/h5i/sandbox/host/input"
)

// Draft is a profile that was written from what a project and this host have.
type Draft struct {
	Path    string `json:"path"` // of the project's file of profiles
	Profile string `json:"profile"`
	Text    string `json:"text"`
}

// DraftProfile drafts a profile for the project that dir is in. With no agent, it takes the first that is installed.
func (s Store) DraftProfile(dir, name string, agent Agent) (Draft, error) {
	name = cmp.Or(name, defaultProfile)
	if checkName(name) != nil {
		return Draft{}, Errorf(Usage, "%.60q cannot name a profile; use up to 48 letters, digits, - and _", name)
	} else if !slices.Contains([]Agent{"", "none", Claude, Codex}, agent) {
		return Draft{}, Errorf(Usage, "--agent takes claude, codex or none, not %.60q", agent)
	}
	origin, err := snapshot.Find(dir)
	if err != nil {
		return Draft{}, err
	} else if origin == nil {
		return Draft{}, Errorf(Usage, "%s is in no git repository, so a box of it would be empty; first run git init, and commit", dir)
	}
	files, err := origin.Tracked()
	if err != nil {
		return Draft{}, err
	}
	container, err := devcontainer.Read(origin.Repository, insideRoot+"/work")
	if err != nil {
		return Draft{}, coded(err, Config)
	}
	home, _ := os.UserHomeDir()
	host := toolHost(home, nil, protectedPaths{state: string(s), repository: []string{origin.Repository}})
	host.System = func(path string) bool {
		return slices.ContainsFunc(systemPaths(), func(dir string) bool { return within(path, dir) })
	}
	if agents, _ := host.Find([]string{string(Claude), string(Codex)}); agent == "" && len(agents) > 0 {
		agent = Agent(agents[0].Name)
	}
	w := draftWriter{needs: toolchain.Needs(files), container: cmp.Or(container, new(devcontainer.Config))}
	w.comment("What h5i box init found. Read it before use: it decides what a box can reach.")
	w.line("[profile.%s]", name)
	w.writeTools(host, agent)
	w.writeSetup()
	w.writeRest()
	path := findProfileFile(dir)
	if _, err := os.Lstat(path); err != nil {
		path = filepath.Join(origin.Repository, profileFile)
	}
	return Draft{Path: path, Profile: name, Text: w.String()}, nil
}

// Save adds the profile to the project's file. It replaces none.
func (d Draft) Save() error {
	before, err := input.File(d.Path, maxProfileFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	profiles, err := parseProfiles(before)
	if err != nil {
		return Errorf(Config, "%s:%v", d.Path, err)
	} else if _, taken := profiles[d.Profile]; taken {
		return Errorf(Usage, "%s already has a profile %s; choose another name with --profile, or see the draft with --print", d.Path, d.Profile)
	}
	text := d.Text
	if strings.Contains(before, "\r\n") {
		text = before + strings.ReplaceAll("\n"+text, "\n", "\r\n")
	} else if before != "" {
		text = before + "\n" + text
	}
	if _, err := parseProfiles(text); err != nil {
		return Errorf(Config, "the profile cannot be added to %s:%v; see it with --print", d.Path, err)
	}
	project, err := os.OpenRoot(filepath.Dir(filepath.Dir(d.Path))) // whose links must not choose another file
	if err != nil {
		return err
	}
	defer project.Close()
	if err := project.MkdirAll(filepath.Dir(profileFile), 0o755); err != nil {
		return err
	}
	return project.WriteFile(profileFile, []byte(text), 0o644)
}

type draftWriter struct {
	strings.Builder
	needs     []string
	container *devcontainer.Config
}

func (w *draftWriter) line(format string, values ...any) { fmt.Fprintf(w, format+"\n", values...) }

// comment stays on one line, whatever a project's files say.
func (w *draftWriter) comment(format string, values ...any) {
	w.line("# %s", printable(fmt.Sprintf(format, values...)))
}

// setting writes a key, or if it is not active only suggests it.
func setting[T string | []string](w *draftWriter, active bool, key string, value T) {
	encoded, _ := toml.Marshal(map[string]T{"key": value}) // strings always encode
	line := key + strings.TrimSpace(string(encoded))[len("key"):]
	if !active {
		line = "# " + line
	}
	w.line("%s", line)
}

func (w *draftWriter) writeTools(host toolchain.Host, agent Agent) {
	wanted := w.needs
	if agent == Claude || agent == Codex {
		setting(w, true, "extends", "agent-"+string(agent))
		wanted = append([]string{string(agent)}, wanted...)
	} else {
		setting(w, false, "extends", "agent-claude")
	}
	w.line("")
	w.comment("Each is looked for when a box is created, and granted read-only.")
	found, missing := host.Find(wanted)
	for _, tool := range found {
		w.comment("  %s: %s", tool.Name, cmp.Or(strings.Join(tool.Read, ", "), "among the system's programs"))
	}
	for _, name := range missing {
		w.comment("  %s: not found", name)
	}
	setting(w, true, "tools", append([]string{}, w.needs...))
}

// writeSetup opens the network only for a setup that the project has asked for.
func (w *draftWriter) writeSetup() {
	var hosts, caches []string
	for _, known := range []struct{ tool, cache, hosts string }{
		{"node", "~/.npm", "registry.npmjs.org"},
		{"python3", "~/.cache/pip", "pypi.org files.pythonhosted.org"},
		{"cargo", "~/.cargo/registry", "index.crates.io static.crates.io"},
		{"go", "~/go/pkg/mod", "proxy.golang.org sum.golang.org"},
	} {
		if slices.Contains(w.needs, known.tool) {
			hosts, caches = append(hosts, strings.Fields(known.hosts)...), append(caches, known.cache)
		}
	}
	hasSetup := w.container.Setup != ""
	w.line("")
	if hasSetup {
		w.comment("From %s. It runs once, in the box, when that is created.", w.container.File)
	} else {
		w.comment("A command that runs once, in the box, when that is created. node_modules and .venv are copied in without one.")
	}
	setting(w, hasSetup, "setup", cmp.Or(w.container.Setup, "make deps"))
	if hosts == nil {
		return
	}
	w.line("")
	w.comment("The only hosts that the box can reach. With any, it is above the code-review ceiling.")
	setting(w, hasSetup, "isolation", string(Supervised))
	setting(w, hasSetup, "net.egress", hosts)
	w.comment("The box starts with your copy of these, and what it writes there stays its own.")
	setting(w, hasSetup, "cache", caches)
}

func (w *draftWriter) writeRest() {
	c := w.container
	if c.File == "" {
		return
	}
	w.line("")
	w.comment("From %s.", c.File)
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		if err := (variables{&map[string]string{}}).set(name, c.Env[name]); err != nil {
			w.comment("Not taken: %s: %v", name, err)
		} else {
			setting(w, true, "env."+name, c.Env[name])
		}
	}
	if memory := input.Size(c.Memory); memory > defaultMemory {
		setting(w, true, "resources.mem", fmt.Sprintf("%dM", memory>>20))
	}
	if c.Image != "" {
		w.comment("For the container tier, once Podman has the image. It must hold the agent and the tools.")
		setting(w, false, "image", c.Image)
	}
	for _, port := range c.Ports {
		w.comment("To see its port: h5i box forward NAME %d", port)
	}
	for _, skipped := range c.Skipped {
		w.comment("Not taken: %s", skipped)
	}
}
