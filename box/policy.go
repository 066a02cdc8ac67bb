package box

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/box/internal/toolchain"
	"h5i.dev/h5i/sandbox/cell"
	"h5i.dev/h5i/sandbox/egress"
)

// Policy is a profile with nothing left to look up. A box's never changes: the hosts that Allow adds stand beside it.
type Policy struct {
	Profile   string   `json:"profile"`
	Tier      Tier     `json:"tier"`
	Agent     Agent    `json:"agent,omitempty"`
	Image     string   `json:"image,omitempty"`
	ImageID   string   `json:"image_id,omitempty"`
	Net       NetMode  `json:"net"`
	Egress    []string `json:"egress,omitempty"`
	Grants    []Grant  `json:"grants,omitempty"`
	Writable  []string `json:"writable"`         // paths in the worktree; "." is all of it
	Hidden    []string `json:"hidden,omitempty"` // credentials and state that a grant would take in
	Home      []string `json:"home,omitempty"`
	Secrets   []string `json:"secrets,omitempty"`
	Memory    int64    `json:"memory,omitempty"`
	Processes int64    `json:"processes,omitempty"`
	// Time bounds each command, with all that it leaves running.
	Time    time.Duration `json:"time_ns,omitempty"`
	Cgroups bool          `json:"cgroups,omitempty"` // they, and not rlimits, hold a container
	Browser BrowserLimits `json:"browser,omitzero"`

	// Left out when unset, so that the digest of a policy without them stays the same.
	Tools    []Tool             `json:"tools,omitempty"`
	Caches   []Cache            `json:"caches,omitempty"`
	Include  []string           `json:"include,omitempty"` // untracked paths that were copied from the repository
	Env      map[string]string  `json:"env,omitempty"`
	Setup    string             `json:"setup,omitempty"`
	Services map[string]Service `json:"services,omitempty"`
}

// Grant is a path of the host that a box may use.
type Grant struct {
	Path     string `json:"path"`
	Source   string `json:"source"` // Path with its links resolved
	Writable bool   `json:"writable,omitempty"`
}

// The limits of a profile that sets none.
const (
	defaultMemory    = 4 << 30
	defaultProcesses = 1024
	defaultTime      = 12 * time.Hour
)

// Digest identifies a policy.
func (p Policy) Digest() string { return fmt.Sprintf("sha256:%x", sha256.Sum256(p.encode())) }

func (p Policy) encode() json.RawMessage {
	encoded, _ := json.Marshal(p) // it holds nothing that could fail
	return encoded
}

// The lanes of a receipt.
const (
	HostObserved  = "host-observed"
	EngineClaimed = "engine-claimed"
)

// Lane says whether something outside a browser's engine decides what leaves the box.
func (p Policy) Lane() string {
	if p.Net == NetDeny || len(p.Egress) > 0 {
		return HostObserved
	}
	return EngineClaimed
}

// privateNet reports whether the box has a network of its own.
func (p Policy) privateNet() bool { return p.Net == NetDeny || p.Tier.Above(Process) }

// rules is what the boundary admits.
func (p Policy) rules() egress.List {
	if p.Net == NetHost && len(p.Egress) == 0 {
		return egress.List{{Wildcard: true}}
	}
	list, _ := egress.Parse(p.Egress) // checked when it was resolved
	return list
}

// LimitsBy names what enforces the limits on memory and processes.
func (p Policy) LimitsBy() string {
	switch {
	case p.Tier == Workspace:
		return "nothing"
	case p.Tier == MicroVM:
		return "the virtual machine's size, and rlimits"
	case p.Cgroups:
		return "cgroups"
	}
	return "rlimits, and a watchdog for memory in use"
}

// settle fills in a profile's defaults. It asks nothing of the host.
func settle(profile Profile) Policy {
	p := Policy{
		Profile: profile.Name, Tier: profile.Isolation, Agent: profile.Agent, Image: profile.Image, Net: profile.Net.Mode,
		Secrets: profile.Secrets, Browser: profile.Browser, Writable: []string{"."},
		Memory: cmp.Or(profile.Resources.Memory, defaultMemory), Processes: cmp.Or(profile.Resources.Processes, defaultProcesses),
		Time: cmp.Or(profile.Resources.Time, defaultTime), Env: profile.Env, Setup: profile.Setup, Services: profile.Services,
	}
	if list, _ := egress.Parse(profile.Net.Egress); p.Net == NetHost { // checked when it was parsed
		for _, rule := range list {
			p.Egress = append(p.Egress, rule.String())
		}
		slices.Sort(p.Egress)
		p.Egress = slices.Compact(p.Egress)
	}
	for _, path := range profile.FS.Home {
		p.Home = append(p.Home, strings.TrimPrefix(path, "~/"))
	}
	if profile.FS.Home == nil && (p.Agent == Claude || p.Agent == AnyAgent) {
		p.Home = append(p.Home, ".claude.json", ".claude/settings.json", ".claude/CLAUDE.md", ".claude/agents", ".claude/commands", ".claude/skills")
	}
	if profile.FS.Home == nil && (p.Agent == Codex || p.Agent == AnyAgent) {
		p.Home = append(p.Home, ".codex/config.toml", ".codex/AGENTS.md", ".codex/prompts", ".agents/skills")
	}
	return p
}

// resolve makes the policy of a new box, or says why no box could keep to it.
func resolve(profile Profile, options Options, protected protectedPaths) (Policy, error) {
	if tier := options.Isolation; tier != "" {
		switch {
		case !slices.Contains(tiers(), tier):
			return Policy{}, Errorf(Usage, "--isolation takes one of %s, not %q", tiers(), tier)
		case profile.Isolation.Above(tier) && !profile.builtIn:
			return Policy{}, Errorf(Refused, "profile %s asks for the %s tier, and --isolation can only raise it", profile.Name, profile.Isolation)
		case tier == Workspace && profile.builtIn:
			profile.Net.Mode = NetHost
		}
		profile.Isolation = tier
	}
	profile.Image = cmp.Or(options.Image, profile.Image)
	p := settle(profile)
	if err := p.checkTier(profile, options); err != nil {
		return p, err
	}
	if p.Tier == Workspace {
		p.Memory, p.Processes, p.Time = 0, 0, 0
		return p, nil
	}
	if err := p.resolveGrants(profile.FS, protected); err != nil {
		return p, err
	}
	if err := p.resolveCaches(profile.Cache, protected); err != nil {
		return p, err
	}
	return p, p.resolveImage()
}

func (p Policy) checkTier(profile Profile, options Options) error {
	cannot := func(what, remedy string) error {
		return Errorf(Unavailable, "at the %s tier, nothing would enforce %s of profile %s; %s", p.Tier, what, p.Profile, remedy)
	}
	wildcard := slices.ContainsFunc(p.rules(), func(r egress.Rule) bool { return r.Wildcard })
	loopback := slices.ContainsFunc(p.rules(), func(r egress.Rule) bool { _, is := egress.Loopback(r.Host); return is })
	switch {
	case p.Agent == AnyAgent:
		return Errorf(Usage, "profile %s is a ceiling for several agents, and a box has one; use --profile agent-claude or agent-codex", p.Profile)
	case p.Tier == Workspace && !options.AllowUnconfined:
		return Errorf(Refused, "the workspace tier confines nothing: commands have all of your files, credentials and network; --allow-unconfined accepts that")
	case len(p.Egress) > 0 && !p.Tier.Above(Process):
		return cannot("the net.egress", "use --isolation supervised")
	case p.Tier == Workspace && (p.Net == NetDeny || p.Agent != "" || profile.Resources != Resources{} || profile.FS.Read != nil || profile.FS.Write != nil):
		return cannot("the net.mode, agent, fs or resources", "use --isolation process")
	case p.Tier == Workspace && (p.Setup != "" || len(profile.Cache) > 0):
		return cannot("the confinement of the setup or cache", "use --isolation process")
	case len(p.Services) > 0 && (!p.privateNet() || p.Tier == MicroVM):
		return Errorf(Unavailable, "the services of profile %s are served on a loopback that only the box has; "+
			`use net.mode = "deny", or the supervised or container tier`, p.Profile)
	case p.Tier == Supervised && wildcard:
		return Errorf(Unavailable, "the supervised tier pins each host to its addresses, so profile %s must list them all in net.egress, without *; "+
			"the container tier takes wildcards, and the process tier an open network", p.Profile)
	case p.Tier == MicroVM && (p.Agent != "" || loopback):
		return Errorf(Unavailable, "a microVM has no way to the host's loopback or the credential proxy, which profile %s needs; use --isolation container", p.Profile)
	case p.Tier.Above(Supervised) && p.Image == "":
		return Errorf(Usage, "the %s tier needs --image, or image in the profile", p.Tier)
	case !p.Tier.Above(Supervised) && p.Image != "":
		return Errorf(Usage, "an image is for --isolation container or microvm, and this box is at the %s tier", p.Tier)
	}
	return nil
}

func (p *Policy) resolveImage() (err error) {
	if p.Image == "" {
		return nil
	}
	if p.Tier == MicroVM {
		if err := cell.CheckMicroVM(); err != nil {
			return Errorf(Unavailable, "this host cannot run the microvm tier: %v", err)
		}
	}
	podman, err := cell.InspectPodman()
	if err == nil {
		p.Cgroups = podman.Cgroups && p.Tier == Container
		p.ImageID, err = cell.ImageID(p.Image)
	}
	if err == nil && p.Tier == MicroVM {
		p.ImageID, err = cell.LoadMicroVMImage(p.ImageID)
	}
	if err != nil {
		return Errorf(Unavailable, "this host cannot run the %s tier: %v", p.Tier, err)
	}
	return nil
}

// Exceeds lists each way in which the policy allows more than a ceiling does.
func (p Policy) Exceeds(ceiling Profile) (excess []string, err error) {
	top := settle(ceiling)
	top.Tier = Process // so that it has the default grants, whatever an image would bring
	if err := top.resolveGrants(ceiling.FS, protectedPaths{}); err != nil {
		return nil, err
	}
	note := func(exceeded bool, format string, values ...any) {
		if exceeded {
			excess = append(excess, fmt.Sprintf(format, values...))
		}
	}
	note(ceiling.Isolation.Above(p.Tier), "its tier is %s, below %s", p.Tier, ceiling.Isolation)
	note(p.Agent != "" && p.Agent != top.Agent && top.Agent != AnyAgent, "it has the model API of %s", p.Agent)
	if top.Lane() == HostObserved {
		note(p.Lane() == EngineClaimed, "its network is open")
		for _, rule := range p.rules() {
			note(p.Lane() == HostObserved && !top.rules().Covers(rule), "it can reach %s", rule)
		}
	}
	granted := func(grant Grant) bool {
		return slices.ContainsFunc(top.Grants, func(g Grant) bool { return within(grant.Source, g.Source) && (g.Writable || !grant.Writable) })
	}
	for _, grant := range p.Grants {
		note(!granted(grant), "it is granted %s", grant.Path)
	}
	for _, tool := range p.Tools {
		for _, grant := range tool.Read {
			note(!ceiling.admitsTool(tool.Name) && !granted(grant), "it is granted %s, for %s", grant.Path, tool.Name)
		}
	}
	for _, cache := range p.Caches {
		listed := slices.ContainsFunc(ceiling.Cache, func(dir string) bool { return within("~/"+cache.Path, dir) })
		forTool := cache.Tool != "" && ceiling.admitsTool(cache.Tool)
		note(!listed && !forTool && !granted(Grant{Source: cache.Source}), "it has the cache ~/%s", cache.Path)
	}
	for _, path := range p.Include {
		listed := slices.ContainsFunc(ceiling.FS.Include, func(dir string) bool { return within(path, dir) })
		note(!listed && (ceiling.FS.Include != nil || !toolchain.IsInstalled(path)), "it has a copy of the untracked %s", path)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Services)) {
		note(!p.Services[name].within(top.Services[name]), "it can use the service %s", name)
	}
	for _, path := range p.Writable {
		note(!slices.ContainsFunc(top.Writable, func(dir string) bool { return within(path, dir) }), "it can write %s in the worktree", path)
	}
	for _, path := range p.Home {
		note(!slices.ContainsFunc(top.Home, func(dir string) bool { return within(path, dir) }), "it has a copy of ~/%s", path)
	}
	for _, name := range p.Secrets {
		note(!slices.Contains(top.Secrets, name), "it may be granted the secret %s", name)
	}
	note(p.Memory == 0 || p.Memory > top.Memory, "it has more than %d MiB of memory", top.Memory>>20)
	note(p.Processes == 0 || p.Processes > top.Processes, "it has more than %d processes", top.Processes)
	note(p.Time == 0 || p.Time > top.Time, "it has more than %v for a command", top.Time)
	mine, most := p.Browser.values(), top.Browser.values()
	for i, name := range []string{"response size", "redirects", "time for a verb", "time for a script", "idle time", "lifetime", "requests", "bytes", "verbs", "screenshots"} {
		note(most[i] != 0 && (mine[i] == 0 || mine[i] > most[i]), "its browser is not held to the limit on %s", name)
	}
	return excess, nil
}

func (l BrowserLimits) values() []int64 {
	return []int64{
		l.MaxResponse, l.MaxRedirects, int64(l.Timeout), int64(l.ScriptTimeout), int64(l.IdleTimeout), int64(l.Lifetime),
		l.BudgetRequests, l.BudgetBytes, l.BudgetVerbs, l.BudgetScreenshots,
	}
}

func (s Service) within(other Service) bool {
	more := slices.ContainsFunc(s.Methods, func(method string) bool { return !slices.Contains(other.Methods, method) })
	return s.URL == other.URL && s.Secret == other.Secret && !more
}
