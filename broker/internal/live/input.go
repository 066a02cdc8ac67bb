package live

import (
	"context"

	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

func (v *View) takeInput(watcher string, input Input) *verb.Error {
	switch input.Kind {
	case "take", "login":
		if failure := v.perform(input.Kind); failure != nil {
			return failure
		}
		v.mu.Lock()
		defer v.mu.Unlock()
		v.holder = watcher
		return nil
	case "leave":
		v.leave(watcher)
		return nil
	case "release":
		if failure := v.claim(watcher); failure != nil {
			return failure
		}
		return v.perform(input.Kind)
	}
	return v.attend(func(view uint64) (session.Glimpse, *verb.Error) {
		return v.session.Input(view, wire.Input(input), func() *verb.Error { return v.claim(watcher) })
	})
}

func (v *View) perform(name string) *verb.Error {
	_, failure := v.session.Perform(context.Background(), verb.Command{Verb: name})
	return failure
}

func (v *View) mayDrive(record store.Record, watcher string) bool {
	return record.Control == store.ByHuman && (v.holder == "" || v.holder == watcher)
}

// claim makes a watcher the one whose input is taken, if it may be.
func (v *View) claim(watcher string) *verb.Error {
	record := v.session.Status()
	v.mu.Lock()
	defer v.mu.Unlock()
	if !v.mayDrive(record, watcher) {
		return verb.Errorf(verb.Refused, "this view does not have control; take control first")
	}
	v.holder = watcher
	return nil
}

func (v *View) leave(watcher string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.holder == watcher {
		v.holder = ""
	}
}
