// Package homecopy gives a box its own copy of approved parts of the user's
// home, without the credentials in them.
package homecopy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
)

const (
	maxFile  = 8 << 20
	maxTotal = 256 << 20
)

// Credentials lists, relative to a home, where common tools keep theirs.
func Credentials() []string {
	return []string{
		".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".netrc", ".git-credentials", ".npmrc", ".pypirc", ".pgpass", ".password-store",
		".config/gh", ".config/gcloud", ".config/git/credentials", ".config/containers/auth.json", ".local/share/keyrings",
		".cargo/credentials", ".cargo/credentials.toml", ".claude/.credentials.json", ".codex/auth.json",
	}
}

// Locate returns where the user has a path of their home, since a variable can move an agent's settings.
func Locate(home, path string) string {
	first, rest, _ := strings.Cut(path, "/")
	variable := map[string]string{".claude": "CLAUDE_CONFIG_DIR", ".claude.json": "CLAUDE_CONFIG_DIR", ".codex": "CODEX_HOME"}[first]
	moved := os.Getenv(variable)
	if moved == "" {
		return filepath.Join(home, path)
	} else if first == ".claude.json" {
		rest = first
	}
	moved, _ = filepath.Abs(filepath.Join(moved, rest))
	return moved
}

// IsOptOut reports whether a variable only turns off telemetry, updates or the like.
func IsOptOut(name, value string) bool {
	if name == "CLAUDE_CODE_ENABLE_TELEMETRY" {
		return value == "0"
	}
	isSwitch := strings.HasPrefix(name, "DISABLE_") || strings.HasPrefix(name, "CLAUDE_CODE_DISABLE_") || name == "DO_NOT_TRACK"
	return isSwitch && slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(value))
}

var (
	secretText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(sk-[\w-]{20,}|gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[a-z]-[\w-]{10,}|(AKIA|ASIA)[A-Z0-9]{16}|` +
			`AIza[\w-]{35}|npm_\w{36}|eyJ[\w-]{10,}\.eyJ[\w-]{10,})|-----BEGIN [A-Z ]*PRIVATE KEY|://[^/\s:@]+:[^/\s@]+@`)
	})
	secretKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)api.?key|token$|secret|password|credential|oauth|authorization|headers$|^env$|^mcp.?servers$|^projects$`)
	})
	secretName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)credentials|^auth\.json$|^\.env($|\.)|^id_(rsa|ecdsa|ed25519)$|\.(pem|key|p12)$`)
	})
)

// Copy copies paths from one home to another, and returns what it left out and
// why. known are values that are certain to be secret.
func Copy(from, to string, paths, known []string) (leftOut []string, err error) {
	c := copier{from: from, to: to, known: known}
	for _, path := range paths {
		if err := c.copy(filepath.Clean(path), true); err != nil {
			return nil, err
		}
	}
	return c.leftOut, nil
}

type copier struct {
	from, to string
	known    []string
	leftOut  []string
	total    int64
}

func (c *copier) skip(path, why string) error {
	c.leftOut = append(c.leftOut, fmt.Sprintf("%q was not copied to the box's home: %s", "~/"+path, why))
	return nil
}

// copy follows a link only if it is the very path that was approved, as dotfile managers make them.
func (c *copier) copy(path string, approved bool) error {
	source, stat := Locate(c.from, path), os.Lstat
	if approved {
		stat = os.Stat
	}
	info, err := stat(source)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case secretName().MatchString(filepath.Base(path)) ||
		slices.ContainsFunc(Credentials(), func(place string) bool { return strings.HasPrefix(path+"/", place+"/") }):
		return c.skip(path, "it is where credentials are kept")
	case info.IsDir():
		entries, err := os.ReadDir(source)
		for _, entry := range entries {
			if err == nil && entry.Name() != ".git" {
				err = c.copy(filepath.Join(path, entry.Name()), false)
			}
		}
		return err
	case !info.Mode().IsRegular():
		return c.skip(path, "it is not an ordinary file")
	case info.Size() > maxFile:
		return c.skip(path, "it is over 8 MiB")
	}
	if c.total += info.Size(); c.total > maxTotal {
		return errors.New("fs.home lists more than 256 MiB; list less, or grant it with fs.read")
	}
	content, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	content, dropped, err := withoutSecretKeys(path, content)
	if err != nil {
		return c.skip(path, "it cannot be parsed, and so cannot be cleared of credentials")
	}
	if secretText().Match(content) || slices.ContainsFunc(c.known, func(value string) bool { return bytes.Contains(content, []byte(value)) }) {
		return c.skip(path, "it holds a credential")
	}
	if len(dropped) > 0 {
		c.leftOut = append(c.leftOut, fmt.Sprintf("the box's copy of %q lacks %.400q, which may hold credentials or tell of other projects; "+
			"a profile's env sets variables", "~/"+path, strings.Join(dropped, ", ")))
	}
	target := filepath.Join(c.to, path)
	return errors.Join(os.MkdirAll(filepath.Dir(target), 0o700), os.WriteFile(target, content, info.Mode().Perm()&0o700|0o600))
}

// withoutSecretKeys drops the settings that hold credentials, or that tell of other projects.
func withoutSecretKeys(path string, content []byte) (_ []byte, dropped []string, err error) {
	var document any // of any shape, since it is another program's
	encode := toml.Marshal
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json":
		decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(content, []byte("\ufeff"))))
		decoder.UseNumber()
		err, encode = decoder.Decode(&document), func(value any) ([]byte, error) { return json.MarshalIndent(value, "", "  ") }
	case ".toml":
		err = toml.Unmarshal(content, &document)
	}
	if dropped = prune(document, ""); err != nil || len(dropped) == 0 {
		return content, nil, err
	}
	content, err = encode(document)
	return content, dropped, err
}

// prune returns the names of what it deleted, each after prefix.
func prune(value any, prefix string) (dropped []string) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if env, isTable := value[key].(map[string]any); isTable && key == "env" {
				dropped = append(dropped, keepOptOuts(env, prefix+"env.")...)
			} else if secretKey().MatchString(key) {
				delete(value, key)
				dropped = append(dropped, prefix+key)
			} else {
				dropped = append(dropped, prune(value[key], prefix+key+".")...)
			}
		}
	case []map[string]any:
		for _, item := range value {
			dropped = append(dropped, prune(item, prefix)...)
		}
	case []any:
		for _, item := range value {
			dropped = append(dropped, prune(item, prefix)...)
		}
	}
	return dropped
}

func keepOptOuts(env map[string]any, prefix string) (dropped []string) {
	for _, name := range slices.Sorted(maps.Keys(env)) {
		if !IsOptOut(name, fmt.Sprint(env[name])) {
			delete(env, name)
			dropped = append(dropped, prefix+name)
		}
	}
	return dropped
}
