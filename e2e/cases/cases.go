// Package cases reads the named cases of engine/testdata/cases, which the engine's tests run in h5i and e2e runs in
// Chromium. The README there has the format. Only h5i's own tests may import it, and it is no part of h5i's API.
package cases

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

//go:embed prelude.js
var prelude string

// Run is the expression that runs a case in its page, once that has loaded. It gives a string: the case's value, or
// a request for Input, after which Run goes on.
const Run = "runCase()"

// Input is a key, or else a step of the mouse, that a case asks for.
type Input struct {
	Name               string // of the key, as h5i spells it
	Key, Text          string // these four are as the DevTools protocol has them
	Modifiers, KeyCode int
	Action, Button     string // move, down or up; left, middle or right
	Buttons            int    // that are down afterwards, as in MouseEvent
	X, Y               float64
	Count              int // of clicks so far
}

// AsInput returns the input that a result of Run asks for, if it is a request.
func AsInput(result string) (input Input, isRequest bool) {
	request, isRequest := strings.CutPrefix(result, "input ")
	return input, isRequest && json.Unmarshal([]byte(request), &input) == nil
}

// Case is one page, and the value that it must give.
type Case struct {
	Topic, Name string
	File        string
	Line        int    // of its heading
	Want        string // Chromium's value
	Differs     string // h5i's value, where that is known to differ
	Because     string // why it does

	markup, script []string
	files          map[string]string
}

// Read returns the cases of every topic in a folder.
func Read(folder string) ([]*Case, error) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.txtar"))
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s has no cases", folder)
	}
	var all []*Case
	for _, path := range paths {
		topic, err := readTopic(path)
		if err != nil {
			return nil, err
		}
		all = append(all, topic...)
	}
	return all, nil
}

func readTopic(path string) ([]*Case, error) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, file := range archive.Files {
		files["/"+file.Name] = string(file.Data)
	}
	topic := strings.TrimSuffix(filepath.Base(path), ".txtar")
	var all []*Case
	for i, line := range strings.Split(string(archive.Comment), "\n") {
		line = strings.TrimSuffix(line, "\r")
		name, isHeading := strings.CutPrefix(line, "== ")
		switch {
		case line == "" || strings.HasPrefix(line, "# "):
		case isHeading:
			all = append(all, &Case{Topic: topic, Name: name, File: path, Line: i + 1, files: files})
		case len(all) == 0 || !all[len(all)-1].add(line):
			return nil, fmt.Errorf("%s:%d: this line is in no case; a case starts with == and its name", path, i+1)
		}
	}
	for _, c := range all {
		if (c.Differs == "") != (c.Because == "") {
			return nil, fmt.Errorf("%s: a known difference needs both its ≠ line and its because line", c)
		}
	}
	return all, nil
}

// add takes the next line of a case, and reports whether it can stand there.
func (c *Case) add(line string) bool {
	word, rest, _ := strings.Cut(line, " ")
	switch {
	case word == "⟶" && c.Want == "":
		c.Want = rest
	case word == "≠":
		c.Differs = rest
	case word == "because":
		c.Because = rest
	case c.Want != "":
		return false
	case len(c.script) == 0 && strings.HasPrefix(strings.TrimSpace(line), "<"):
		c.markup = append(c.markup, strings.TrimSpace(line))
	default:
		c.script = append(c.script, line)
	}
	return true
}

// String says where the case is.
func (c *Case) String() string { return fmt.Sprintf("%s:%d: %s", c.File, c.Line, c.Name) }

// Site returns the files of the case's site, by path. Its page is "/".
func (c *Case) Site() map[string]string {
	script := c.script
	if len(script) == 0 {
		script = []string{"boxes()"}
	}
	last := len(script) - 1
	body := strings.Join(script[:last], "\n") + ";\nreturn (" + script[last] + "\n);"
	site := maps.Clone(c.files)
	site["/prelude.js"] = prelude
	site["/case.js"] = "async function theCase() {" + body + "}"
	site["/"] = "<!doctype html><meta charset=utf-8>" + strings.TrimSpace(c.files["/head.html"]) +
		"<script src=/prelude.js></script><script src=/case.js></script><body>" + strings.Join(c.markup, "")
	return site
}
