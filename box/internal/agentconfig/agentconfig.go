// Package agentconfig answers, in a new box's home, the questions that an agent would ask at its
// first start. The documents are another program's, and so of any shape.
package agentconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/BurntSushi/toml"
)

type document = map[string]any

// Claude readies Claude Code for work in a directory, with any key that has this ending.
func Claude(home, work, keyEnding string) (notes []string, err error) {
	err = edit(filepath.Join(home, ".claude.json"), func(state document) {
		state["hasCompletedOnboarding"] = true
		state["customApiKeyResponses"] = document{"approved": []string{keyEnding}, "rejected": []string{}}
		state["projects"] = document{work: document{"hasTrustDialogAccepted": true}}
		delete(state, "installMethod") // or it would look for the host's installation in the box's home
	})
	if err != nil {
		return nil, err
	}
	err = edit(filepath.Join(home, ".claude", "settings.json"), func(settings document) {
		if sandbox, _ := settings["sandbox"].(document); sandbox["enabled"] == true {
			delete(settings, "sandbox")
			notes = append(notes, "Claude Code's own sandbox is off in the box, where it cannot start")
		}
	})
	return notes, err
}

// Codex readies Codex for work in a directory. With a baseURL, that is its API, and keyVariable has the key.
func Codex(home, work, baseURL, keyVariable string) (notes []string, err error) {
	err = edit(filepath.Join(home, ".codex", "config.toml"), func(config document) {
		config["projects"] = document{work: document{"trust_level": "trusted"}}
		config["sandbox_mode"] = "danger-full-access"
		config["check_for_update_on_startup"] = false
		// Its background server fails to start from a read-only installation, with "Cross-device link".
		setDefault(config, "features", "daemon_auto_start", false)
		if baseURL != "" { // the box has a network of its own, where these calls home could only be refused
			setDefault(config, "analytics", "enabled", false)
			setDefault(config, "features", "plugins", false)
			config["model_provider"] = "h5i"
			config["model_providers"] = document{"h5i": document{"name": "h5i", "base_url": baseURL, "env_key": keyVariable, "wire_api": "responses"}}
		}
	})
	return []string{"Codex's own sandbox is off in the box, where it cannot start"}, err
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

func edit(path string, change func(document)) error {
	content, err := os.ReadFile(path)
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
	return errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600))
}
