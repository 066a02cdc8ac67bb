package box

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"h5i.dev/h5i/box/internal/homecopy"
	"h5i.dev/h5i/box/internal/modelproxy"
	"h5i.dev/h5i/sandbox/cell"
)

// environment is what a command starts with. Of the host's, a confined box gets only
// what describes the terminal and the locale, and an agent its opt-outs.
func (b *Box) environment() []string {
	env := map[string]string{}
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); b.inherits(name, value) {
			env[name] = value
		}
	}
	maps.Copy(env, map[string]string{
		"H5I_BOX": b.Name, "H5I_BOX_INBOX": b.inside("inbox"), "H5I_BOX_SPOOL": b.inside("spool"), "PWD": b.inside("work"),
	})
	if b.Policy.Tier != Workspace {
		b.addConfinedVariables(env)
	}
	maps.Copy(env, expanded(b.Policy.Env, env))
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(env)) {
		entries = append(entries, name+"="+env[name])
	}
	return entries
}

func (b *Box) inherits(name, value string) bool {
	return b.Policy.Tier == Workspace || b.Policy.Agent != "" && homecopy.IsOptOut(name, value) || slices.Contains([]string{
		"TERM", "COLORTERM", "NO_COLOR", "LANG", "LANGUAGE", "TZ", "USER", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "LC_COLLATE", "LC_TIME", "LC_NUMERIC",
	}, name)
}

func (b *Box) addConfinedVariables(env map[string]string) {
	p := b.Policy
	env["HOME"] = b.inside("home")
	if p.Image == "" {
		env["PATH"] = b.searchPath()
		env["ASAN_OPTIONS"] = "detect_leaks=0" // that check attaches to its own process, which the filter forbids
	}
	if p.Tier == Container || p.Tier == Process && p.privateNet() { // so that a refusal is recorded, and Allow reaches a running command
		proxy, direct := "http://"+loopback(proxyPort).String(), "localhost,127.0.0.1,::1"
		maps.Copy(env, map[string]string{
			"HTTP_PROXY": proxy, "HTTPS_PROXY": proxy, "http_proxy": proxy, "https_proxy": proxy, "NO_PROXY": direct, "no_proxy": direct,
		})
	}
	if p.Lane() == HostObserved { // these calls home could only be refused, and would fill the audit
		env["npm_config_update_notifier"] = "false"
		if p.Agent == Claude {
			env["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
			env["CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL"] = "1"
		}
	}
	for _, tool := range p.Tools {
		maps.Copy(env, tool.Env)
	}
	for name := range p.Services {
		env["H5I_SERVICE_"+strings.ToUpper(name)] = modelproxy.ServiceURL(loopback(modelPort).String(), name)
	}
}

func (b *Box) searchPath() string {
	path := []string{filepath.Dir(cell.Program)}
	add := func(dir string) {
		if dir != "" && !slices.Contains(path, dir) {
			path = append(path, dir)
		}
	}
	if slices.Contains(b.Policy.Include, ".venv") {
		add(b.inside("work") + "/.venv/bin")
	}
	for _, tool := range b.Policy.Tools {
		add(b.inside("tools"))
		add(tool.Bin)
	}
	for _, dir := range append(filepath.SplitList(os.Getenv("PATH")), "/usr/local/bin", "/usr/bin", "/bin") {
		if dir == "/bin" || slices.ContainsFunc(b.Policy.Grants, func(g Grant) bool { return within(dir, g.Path) }) {
			add(dir)
		}
	}
	return strings.Join(path, ":")
}

// expanded fills in each ${NAME} from the box's own environment. Any other stays as it is written.
func expanded(profile, env map[string]string) map[string]string {
	if len(profile) == 0 {
		return nil
	}
	reference, filled := regexp.MustCompile(`\$\{\w+\}`), map[string]string{}
	for name, value := range profile {
		filled[name] = reference.ReplaceAllStringFunc(value, func(written string) string {
			if known, found := env[written[2:len(written)-1]]; found {
				return known
			}
			return written
		})
	}
	return filled
}

// Shell returns the command of an interactive shell: the user's if the box has it, or else bash or sh.
func (b *Box) Shell() []string {
	return []string{"/bin/sh", "-c", `for s in "$0" bash; do command -v "$s" >/dev/null && exec "$s"; done; exec sh`, os.Getenv("SHELL")}
}
