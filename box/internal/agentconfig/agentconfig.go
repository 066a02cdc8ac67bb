// Package agentconfig answers, in a new box's home, the questions that an agent would ask at its
// first start. The documents are another program's, and so of any shape.
package agentconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/BurntSushi/toml"
)

type document = map[string]any

// Claude readies Claude Code for work in a directory, with any key that has this ending.
func Claude(home, work, keyEnding string) (notes []string, err error) {
	err = edit(home, ".claude.json", func(state document) {
		state["hasCompletedOnboarding"] = true
		state["customApiKeyResponses"] = document{"approved": []string{keyEnding}, "rejected": []string{}}
		state["projects"] = document{work: document{"hasTrustDialogAccepted": true}}
		delete(state, "installMethod") // or it would look for the host's installation in the box's home
	})
	if err != nil {
		return nil, err
	}
	err = edit(home, ".claude/settings.json", func(settings document) {
		if sandbox, _ := settings["sandbox"].(document); sandbox["enabled"] == true {
			delete(settings, "sandbox")
			notes = append(notes, "Claude Code's own sandbox is off in the box, where it cannot start")
		}
	})
	return notes, err
}

const codexFile = ".codex/config.toml"

// Codex readies Codex for work in a directory. Behind a boundary, it makes no calls home, which could only be refused.
func Codex(home, work string, hasBoundary bool) (notes []string, err error) {
	err = edit(home, codexFile, func(config document) {
		config["projects"] = document{work: document{"trust_level": "trusted"}}
		config["sandbox_mode"] = "danger-full-access"
		config["check_for_update_on_startup"] = false
		// In a box its background server fails to start, with "Cross-device link".
		setDefault(config, "features", "daemon_auto_start", false)
		if hasBoundary {
			setDefault(config, "analytics", "enabled", false)
			setDefault(config, "features", "plugins", false)
		}
	})
	return []string{"Codex's own sandbox is off in the box, where it cannot start"}, err
}

// PointCodex has Codex use the API at baseURL, with the key in a variable. Nothing may be running in the box.
func PointCodex(home, baseURL, keyVariable string) error {
	return edit(home, codexFile, func(config document) {
		config["model_provider"] = "h5i"
		config["model_providers"] = document{"h5i": document{"name": "h5i", "base_url": baseURL, "env_key": keyVariable, "wire_api": "responses"}}
	})
}

func setDefault(config document, table, key string, value bool) {
	settings, _ := config[table].(document)
	if settings == nil {
		settings = document{}
	}
	if _, chosen := settings[key]; !chosen {
		settings[key] = value
	}
	config[table] = settings
}

const maxFile = 16 << 20

// edit stays in home and opens no pipe, since the box may have run.
func edit(home, path string, change func(document)) error {
	root, err := os.OpenRoot(home)
	if err != nil {
		return err
	}
	defer root.Close()
	if info, err := root.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxFile) {
		return fmt.Errorf("%s is not an ordinary file of settings", path)
	}
	content, err := root.ReadFile(path)
	content = bytes.TrimPrefix(content, []byte("\ufeff"))
	decode, encode := toml.Unmarshal, toml.Marshal
	if filepath.Ext(path) == ".json" {
		decode, encode = json.Unmarshal, func(value any) ([]byte, error) { return json.MarshalIndent(value, "", "  ") }
	}
	var settings document
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	} else if decode(content, &settings) != nil || settings == nil { // there is none that the agent could use
		settings = document{}
	}
	change(settings)
	content, err = encode(settings)
	return errors.Join(err, root.MkdirAll(filepath.Dir(path), 0o700), root.WriteFile(path, content, 0o600))
}
