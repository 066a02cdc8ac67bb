package live

import (
	"cmp"
	"context"
	"path"

	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/engine/web"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/host/safetext"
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
		return v.session.Input(view, toWire(input), func() *verb.Error { return v.claim(watcher) })
	})
}

func toWire(in Input) wire.Input {
	input := wire.Input{Kind: in.Kind, X: in.X, Y: in.Y, DeltaX: in.DeltaX, DeltaY: in.DeltaY, Count: in.Count, Text: in.Text,
		Button: in.Button, Modifiers: in.Modifiers}
	if in.Files == nil || in.Kind != "attach" && in.Kind != "drop" {
		return input
	}
	input.Files = new([]wire.File)
	for _, file := range *in.Files {
		kind, _ := web.ParseMediaType(file.Type)
		*input.Files = append(*input.Files, wire.File{
			Name: safetext.Clip(path.Base(safetext.Line(file.Name)), 255), Type: cmp.Or(kind.Essence, "application/octet-stream"),
			Modified: file.Modified, Data: file.Data,
		})
	}
	return input
}

func (v *View) perform(name string) *verb.Error {
	_, failure := v.session.Perform(context.Background(), verb.Command{Verb: name, Caller: verb.Caller{Via: "view"}})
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
