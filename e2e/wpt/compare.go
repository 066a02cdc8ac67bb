package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// changes is how one test file differs from what is expected of it.
type changes struct {
	regressions, gains []string
}

func (c *changes) lose(format string, arguments ...any) {
	c.regressions = append(c.regressions, fmt.Sprintf(format, arguments...))
}

func (c *changes) gain(format string, arguments ...any) {
	c.gains = append(c.gains, fmt.Sprintf(format, arguments...))
}

func compare(want expectation, got result, names nameCache) (c changes) {
	switch finishes := got.Problem == ""; {
	case want.finishes && !finishes:
		c.lose("no longer finishes: %q", got.Problem)
	case !want.finishes && finishes:
		c.gain("now finishes")
	}
	var rest []subtest // those that are not expected to fail
	var restNames []string
	for _, s := range got.Subtests {
		if !want.fails(s.Name) {
			rest = append(rest, s)
			restNames = append(restNames, s.Name)
		} else if s.Failure == "" {
			c.gain("%q now passes", s.Name)
		}
	}
	passedBefore, known := restNames, digest(restNames...) == want.digest
	if known {
		names.keep(restNames)
	} else {
		passedBefore, known = names.recall(want)
	}
	if known {
		c.byName(passedBefore, rest)
	} else {
		c.byCount(want.passed, rest)
	}
	return c
}

func (c *changes) byName(passedBefore []string, now []subtest) {
	unseen := map[string]bool{}
	for _, name := range passedBefore {
		unseen[name] = true
	}
	for _, s := range now {
		switch {
		case unseen[s.Name] && s.Failure != "":
			c.lose("%q fails: %q", s.Name, s.Failure)
		case !unseen[s.Name] && s.Failure == "":
			c.gain("%q is new, and passes", s.Name)
		}
		delete(unseen, s.Name)
	}
	for _, name := range passedBefore {
		if unseen[name] {
			c.lose("%q has vanished", name)
		}
	}
}

// byCount compares a file whose subtests have changed, where the old names are not at hand. What it cannot tell counts as lost.
func (c *changes) byCount(passedBefore int, now []subtest) {
	const advice = "to have their names, run the file once with an h5i that passes it"
	for _, s := range now {
		if s.Failure != "" {
			c.lose("%q fails, and either passed or is new: %q", s.Name, s.Failure)
		}
	}
	switch added := len(now) - passedBefore; {
	case added < 0:
		c.lose("%d of the %d subtests that passed have vanished; %s", -added, passedBefore, advice)
	case added == 0:
		c.lose("some subtests that passed have given way to others; %s", advice)
	default:
		c.gain("%d subtests are new", added)
	}
}

// nameCache is a folder that holds the names behind the digests that this machine has seen. A subtest that has vanished
// can be named from nowhere else. The comparison is sound without it, so its errors are dropped.
type nameCache string

func userNameCache() nameCache {
	folder, err := os.UserCacheDir()
	if err != nil {
		folder = os.TempDir()
	}
	return nameCache(filepath.Join(folder, "h5i-wpt"))
}

func (folder nameCache) keep(names []string) {
	text, _ := json.Marshal(names)
	_ = os.MkdirAll(string(folder), 0o700)
	_ = os.WriteFile(filepath.Join(string(folder), digest(names...)), text, 0o600)
}

func (folder nameCache) recall(e expectation) (names []string, found bool) {
	text, _ := os.ReadFile(filepath.Join(string(folder), e.digest))
	_ = json.Unmarshal(text, &names)
	return names, digest(names...) == e.digest
}
