package client

import (
	"fmt"
	"os"
	"time"

	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
)

func gcCommand(c *Call) error {
	removed := []string{}
	for _, kind := range []store.Kind{store.Session, store.Read} {
		dirs, err := c.Home.All(kind)
		if err != nil {
			return verb.AsError(err, verb.Config)
		}
		for _, dir := range dirs {
			if !collectable(dir, c.Args.Duration(verb.ArgOlderThan)) {
				continue
			}
			if !c.Args.On(verb.ArgDryRun) {
				if err := os.RemoveAll(string(dir)); err != nil {
					return verb.AsError(err, verb.Config)
				}
			}
			removed = append(removed, dir.ID())
		}
	}
	done := "Deleted"
	if c.Args.On(verb.ArgDryRun) {
		done = "Would delete"
	}
	plain := fmt.Sprintf("%s %s.\n", done, phrase.Counted(len(removed), "ended session or read", "ended sessions and reads"))
	return c.Answer(struct {
		verb.Success
		Removed []string `json:"removed"`
		DryRun  bool     `json:"dry_run,omitempty"`
	}{verb.Success{OK: true}, removed, c.Args.On(verb.ArgDryRun)}, plain)
}

func collectable(dir store.Dir, age time.Duration) bool {
	info, err := os.Stat(dir.Receipt())
	if err != nil {
		// It may be so new that its creator has yet to lock it.
		info, err = os.Stat(string(dir))
		age = max(age, time.Minute)
	}
	return err == nil && !dir.Running() && (age == 0 || time.Since(info.ModTime()) >= age)
}
