package tab

import (
	"h5i.dev/h5i/engine/note"
	"h5i.dev/h5i/renderer/wire"
)

// Eval runs script in the current tab. While its promise waits on another window, that window is seen to.
func (d *Driver) Eval(source string) (*wire.Reply, error) {
	t := d.Tab()
	reply, err := d.Call(&wire.Call{Eval: &wire.Eval{Source: source}})
	for err == nil && d.canResume(reply) {
		if err = d.doChores(); err != nil {
			break
		}
		if d.set.find(t.id) == nil {
			t.passOn(note.Note{Kind: note.ValueLost})
			return new(wire.Reply), nil
		}
		err = d.in(t, func() (err error) {
			reply, err = d.Call(&wire.Call{Eval: &wire.Eval{Resume: true}})
			return err
		})
	}
	if err == nil {
		err = d.in(t, func() error { return d.followNavigations(reply, nil) })
	}
	return reply, d.Follow(nil, err)
}

func (d *Driver) canResume(reply *wire.Reply) bool {
	awaits := reply.Failure != nil && reply.Failure.Cause == note.AwaitsWindows
	return awaits && len(d.set.chores) > 0 && d.ctx.Err() == nil && d.rounds <= d.set.maxRounds()
}
