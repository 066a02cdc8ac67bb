// Package box confines work. A box is a disposable worktree with a policy that
// is fixed when it is created, from a profile. While it is in use, a keeper
// process outside it holds its cell, its boundary and its receipt.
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
	"time"

	"h5i.dev/h5i/sandbox/host/input"
)

// profileFile is where a project keeps its profiles.
const profileFile = ".h5i/env.toml"

// Tier is a degree of isolation.
type Tier string

// The tiers, weakest first.
const (
	Workspace  Tier = "workspace"
	Process    Tier = "process"
	Supervised Tier = "supervised"
	Container  Tier = "container"
	MicroVM    Tier = "microvm"
)

func tiers() []Tier { return []Tier{Workspace, Process, Supervised, Container, MicroVM} }

// Above reports whether t isolates more than other does.
func (t Tier) Above(other Tier) bool { return slices.Index(tiers(), t) > slices.Index(tiers(), other) }

// NetMode says whether there is a network at all.
type NetMode string

// The modes.
const (
	NetHost NetMode = "host"
	NetDeny NetMode = "deny"
)

// Agent is a runtime whose model API a box may use.
type Agent string

// The agents. AnyAgent is for ceilings, since a box has at most one.
const (
	Claude   Agent = "claude"
	Codex    Agent = "codex"
	AnyAgent Agent = "any"
)

// Profile is one [profile.NAME] table, with its defaults filled in.
type Profile struct {
	Name      string
	Isolation Tier
	Agent     Agent
	Image     string
	Net       Net
	FS        FS
	Resources Resources
	Browser   BrowserLimits
	Secrets   []string // the only ones that may be granted

	Env      map[string]string  `json:",omitempty"`
	Setup    string             `json:",omitempty"` // a command for sh, which runs once, at creation
	Cache    []string           `json:",omitempty"` // directories in the user's home
	Tools    []string           `json:",omitzero"`  // nil leaves it to the project's files, unless FS.Read is set
	Services map[string]Service `json:",omitempty"`

	builtIn bool
}

// Net is what may be reached.
type Net struct {
	Mode   NetMode
	Egress []string // if any, nothing else is reachable
}

// FS is the paths that a box may use. A list that is nil leaves the default
// grants, and any other, even an empty one, replaces them.
type FS struct {
	Read, Write []string
	Home        []string // what is copied from the user's home
	Include     []string `json:",omitzero"` // untracked files that are copied from the repository
}

// Service is a web service whose credential the host holds for a box.
type Service struct {
	URL     string   `json:"url"`
	Secret  string   `json:"secret"`           // NAME, for the host's $H5I_SECRET_NAME
	Header  string   `json:"header,omitempty"` // which takes the bare secret; without it or User, that is a bearer token
	User    string   `json:"user,omitempty"`   // for Basic authentication
	Methods []string `json:"methods"`
}

// Resources are limits. Zero is not set.
type Resources struct {
	Memory    int64 // bytes
	Processes int64
	Time      time.Duration // for each command
}

// BrowserLimits take the place of a session's default limits. Zero is not set.
type BrowserLimits struct {
	MaxResponse, MaxRedirects                     int64
	Timeout, ScriptTimeout, IdleTimeout, Lifetime time.Duration

	// Left out when unset, so that the digest of a policy without them stays the same.
	BudgetRequests, BudgetBytes, BudgetVerbs, BudgetScreenshots int64 `json:",omitempty"`
}

// defaultProfile is the profile of a box that names none.
const defaultProfile = "default"

func builtIn() map[string]Profile {
	profiles := map[string]Profile{}
	for name, agent := range map[string]Agent{defaultProfile: "", "agent-claude": Claude, "agent-codex": Codex, "code-review": AnyAgent} {
		profiles[name] = Profile{Name: name, Isolation: Process, Agent: agent, Net: Net{Mode: NetDeny}, builtIn: true}
	}
	return profiles
}

const maxProfileFile = 1 << 20

// LoadProfile returns the named profile of the project that dir is in, or else the built-in one. A
// mistake anywhere in the file is an error, which names its line and key.
func LoadProfile(dir, name string) (Profile, error) {
	path := findProfileFile(dir)
	content, err := input.File(path, maxProfileFile+1)
	if _, isBuiltIn := builtIn()[name]; errors.Is(err, fs.ErrNotExist) && !isBuiltIn {
		return Profile{}, fmt.Errorf("there is no profile %q, since %s does not exist; create it with a [profile.%s] table, or use one of %s",
			name, path, name, names(builtIn()))
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Profile{}, err
	} else if len(content) > maxProfileFile {
		return Profile{}, fmt.Errorf("%s is over %d MB, which is too large for a file of profiles", path, maxProfileFile>>20)
	}
	profiles, err := parseProfiles(content)
	if err != nil {
		return Profile{}, fmt.Errorf("%s:%w", path, err)
	}
	profile, found := profiles[name]
	if !found {
		profile, found = builtIn()[name]
	}
	if !found {
		return Profile{}, fmt.Errorf("%s has no profile %q; it has %s, and %s are built in", path, name, cmp.Or(names(profiles), "none"), names(builtIn()))
	}
	return profile, nil
}

func names(profiles map[string]Profile) string {
	return strings.Join(slices.Sorted(maps.Keys(profiles)), ", ")
}

// findProfileFile looks upward as far as the root of dir's git repository.
// Outside one it looks only in dir, since a file above could be anyone's.
func findProfileFile(dir string) string {
	nearest := ""
	for at := dir; ; at = filepath.Dir(at) {
		if _, err := os.Lstat(filepath.Join(at, profileFile)); err == nil && nearest == "" {
			nearest = at
		}
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil && nearest != "" {
			return filepath.Join(nearest, profileFile)
		} else if err == nil || at == filepath.Dir(at) {
			return filepath.Join(dir, profileFile)
		}
	}
}
