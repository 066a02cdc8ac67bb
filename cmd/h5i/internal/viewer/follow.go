// Package viewer shows a session to a person, in their browser or their terminal, and passes on what they do.
package viewer

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"h5i.dev/h5i/broker"
)

const (
	// interval is how often a watched page runs, if no input comes sooner.
	interval = 80 * time.Millisecond
	// busyInterval is how often approvals are asked for while the page is busy.
	busyInterval = 250 * time.Millisecond
	// maxQueued is how many inputs may wait for a busy page before their source is held up.
	maxQueued = 256
)

// follower keeps a person's view of a session up to date.
type follower struct {
	session broker.Watchable
	watcher *broker.Watcher
	show    func(broker.Scene) error
	shown   broker.Scene
	failure string // of the last deliberate input
	about   uint64 // the held request that this input answered, or 0
	answers int
}

// follow shows each change of a session, and passes on inputs, until those or the session end.
func follow(ctx context.Context, session broker.Watchable, inputs <-chan broker.Input, show func(broker.Scene) error) (err error) {
	f := &follower{session: session, show: show}
	if f.watcher, err = session.Watch(ctx); err != nil {
		return err
	}
	defer f.watcher.Close()
	for {
		if err := f.look(ctx); err != nil {
			return err
		}
		var input broker.Input
		open := true
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(interval):
			continue
		case input, open = <-inputs:
		}
		// All that has queued up goes in before the next picture is drawn.
		for queued := len(inputs); open; queued-- {
			f.send(ctx, input)
			if queued == 0 {
				break
			}
			input = <-inputs
		}
		if !open {
			return nil
		}
	}
}

func (f *follower) look(ctx context.Context) error {
	scene, err := await(ctx, f, func() (broker.Scene, error) { return f.watcher.Look(ctx) })
	if err != nil || ctx.Err() != nil {
		return err
	}
	// A request's outcome is the whole truth, and the verb's failure only a part of it.
	if f.failure != "" && !slices.ContainsFunc(scene.Outcomes, func(o broker.Outcome) bool { return o.ID == f.about }) {
		scene.Notes = append(scene.Notes, f.failure)
	}
	scene.Answers = f.answers
	return f.update(scene)
}

func (f *follower) update(scene broker.Scene) error {
	if reflect.DeepEqual(scene, f.shown) {
		return nil
	}
	f.shown, f.shown.PNG = scene, nil
	return f.show(scene)
}

func (f *follower) send(ctx context.Context, input broker.Input) {
	sending, about := ctx, 0
	if input.Kind == "approve" || input.Kind == "deny" {
		sending, about = context.WithoutCancel(ctx), input.Count // closing the view must not cut off a request that is on its way
		defer func() { f.answers++ }()
	}
	_, err := await(ctx, f, func() (struct{}, error) { return struct{}{}, f.watcher.Send(sending, input) })
	if input.Kind == "move" {
		return
	}
	f.failure, f.about = "", uint64(about)
	if refusal, failed := errors.AsType[*broker.Error](err); failed {
		f.failure = refusal.Message
	}
}

// await does some work that needs the page, which may take as long as a server does. The approvals stay true meanwhile.
func await[T any](ctx context.Context, f *follower, work func() (T, error)) (none T, _ error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = work()
		done <- err
	}()
	for {
		select {
		case err := <-done:
			return value, err
		case <-ctx.Done():
			return none, nil
		case <-time.After(busyInterval):
			f.refreshApprovals(ctx)
		}
	}
}

func (f *follower) refreshApprovals(ctx context.Context) {
	scene := f.shown
	if scene.Session == "" { // nothing has been shown yet
		return
	}
	if now, err := f.session.Approvals(ctx); err == nil {
		scene.Held, scene.Outcomes, scene.Problem = now.Held, now.Outcomes, ""
	} else {
		scene.Problem = "This view may be out of date: " + err.Error()
	}
	_ = f.update(scene) // the next look meets the same failure
}
