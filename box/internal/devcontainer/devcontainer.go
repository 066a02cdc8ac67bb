// Package devcontainer reads what a box can use of a project's devcontainer.json.
package devcontainer

import (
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

	"github.com/tailscale/hujson"

	"h5i.dev/h5i/sandbox/host/input"
)

// Config is a devcontainer.json in a box's terms.
type Config struct {
	File    string // from the top of the project
	Image   string
	Env     map[string]string
	Setup   string // a command for sh
	Ports   []int
	Memory  string
	Skipped []string // the settings that a box does not take, each with the reason
}

const maxFile = 1 << 20

// Read returns nil if the project has none. work is the project's path in a box.
func Read(dir, work string) (*Config, error) {
	nested, _ := fs.Glob(os.DirFS(dir), ".devcontainer/*/devcontainer.json")
	for _, name := range append([]string{".devcontainer/devcontainer.json", ".devcontainer.json"}, nested...) { // the specification's order
		text, err := input.File(filepath.Join(dir, name), maxFile)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		config := &Config{File: name, Env: map[string]string{}}
		if err == nil {
			err = config.parse(text, work)
		}
		if err != nil {
			return nil, fmt.Errorf("%s cannot be read: %w", name, err)
		}
		return config, nil
	}
	return nil, nil
}

func (c *Config) parse(text, work string) error {
	standard, err := hujson.Standardize([]byte(text + "\n"))
	if err != nil {
		return err
	}
	var file struct {
		Image                                                    string
		ContainerEnv, RemoteEnv                                  map[string]*string // null unsets one
		OnCreateCommand, UpdateContentCommand, PostCreateCommand json.RawMessage
		ForwardPorts                                             []json.RawMessage
		HostRequirements                                         struct{ Memory string }
	}
	var all map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(standard, &file), json.Unmarshal(standard, &all)); err != nil {
		return err
	}
	c.Image, c.Memory = file.Image, file.HostRequirements.Memory
	known := strings.NewReplacer("${containerWorkspaceFolder}", work, "${containerEnv:PATH}", "${PATH}", "${containerEnv:HOME}", "${HOME}")
	unknown := regexp.MustCompile(`\$\{(local|container|devcontainerId|env:)`)
	for _, env := range []map[string]*string{file.ContainerEnv, file.RemoteEnv} {
		for _, name := range slices.Sorted(maps.Keys(env)) {
			if env[name] == nil {
				delete(c.Env, name)
			} else if value := known.Replace(*env[name]); unknown.MatchString(value) {
				c.Skipped = append(c.Skipped, name+": its value would come from outside the box")
			} else {
				c.Env[name] = value
			}
		}
	}
	var steps []string
	for _, raw := range []json.RawMessage{file.OnCreateCommand, file.UpdateContentCommand, file.PostCreateCommand} {
		for _, step := range commands(raw) {
			steps = append(steps, known.Replace(step))
		}
	}
	if c.Setup = strings.Join(steps, ""); len(steps) > 1 { // each in a shell of its own, which a comment at its end cannot swallow
		c.Setup = "(" + strings.Join(steps, "\n) && (") + "\n)"
	}
	for _, raw := range file.ForwardPorts {
		var port int
		if json.Unmarshal(raw, &port) == nil { // else it is another container's
			c.Ports = append(c.Ports, port)
		}
	}
	for _, skipped := range [][2]string{
		{"build", "build the image with podman build, and name it in image"}, {"dockerComposeFile", "a box is one container"},
		{"features", "h5i installs nothing"}, {"initializeCommand", "it would run on the host"},
		{"mounts", "grant paths in fs.read or fs.write"}, {"runArgs", "they could weaken the box"},
		{"postStartCommand", "start it with h5i box run"}, {"postAttachCommand", "start it with h5i box run"},
	} {
		if all[skipped[0]] != nil {
			c.Skipped = append(c.Skipped, skipped[0]+": "+skipped[1])
		}
	}
	return nil
}

// commands takes a line for a shell, a program's arguments, or an object of either.
func commands(raw json.RawMessage) (lines []string) {
	var line string
	var words []string
	var named map[string]json.RawMessage
	switch {
	case json.Unmarshal(raw, &line) == nil:
	case json.Unmarshal(raw, &words) == nil:
		for _, word := range words {
			line += " '" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	case json.Unmarshal(raw, &named) == nil:
		for _, name := range slices.Sorted(maps.Keys(named)) {
			lines = append(lines, commands(named[name])...)
		}
	}
	if line = strings.TrimSpace(line); line != "" {
		lines = append(lines, line)
	}
	return lines
}
