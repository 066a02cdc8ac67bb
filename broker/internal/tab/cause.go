package tab

import (
	"cmp"

	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
)

// A verb that has the tabs hears of all that their pages do meanwhile, but need not be its cause: a timer
// may go back to an earlier click. Only the renderer can tell, so it is lent causes, and names one in each request.

// ActAs says whose doing the driver's actions are. Without it, they are the agent's.
func (d *Driver) ActAs(actor receipt.Actor) { d.by.Actor = string(actor) }

// as does some work that goes back to another cause than the driver's own.
func (d *Driver) as(cause wire.Cause, work func() (*wire.Reply, error)) (*wire.Reply, error) {
	own := d.by
	d.by = cause
	defer func() { d.by = own }()
	return work()
}

// causeOf returns that of a call. One that only reads, loads or waits lets the page go on by itself.
func (d *Driver) causeOf(call *wire.Call) wire.Cause {
	if call.Action != nil || call.Input != nil || call.Eval != nil || call.Traverse != nil {
		return d.by
	}
	return wire.Cause{Seq: d.by.Seq}
}

// lend notes the causes that a call tells the renderer of.
func (r *renderer) lend(call *wire.Call) {
	r.set.mu.Lock()
	defer r.set.mu.Unlock()
	if r.causes == nil {
		r.causes = map[uint64]string{}
	}
	r.causes[call.By.Seq] = cmp.Or(call.By.Actor, r.causes[call.By.Seq])
	if call.Inspect != nil {
		for _, command := range call.Inspect.Commands {
			r.causes[command.By.Seq] = cmp.Or(command.By.Actor, r.causes[command.By.Seq])
		}
	}
	for _, message := range call.News.Messages {
		r.causes[message.By.Seq] = cmp.Or(message.By.Actor, r.causes[message.By.Seq])
	}
}

// vouch returns a cause that the renderer names, if it was lent that. So it cannot blame a person who never touched its pages.
func (r *renderer) vouch(claimed wire.Cause) wire.Cause {
	r.set.mu.Lock()
	defer r.set.mu.Unlock()
	actor, isLent := r.causes[claimed.Seq]
	switch {
	case !isLent:
		return wire.Cause{Seq: r.set.cause.Load()}
	case claimed.Actor != actor:
		return wire.Cause{Seq: claimed.Seq}
	}
	return wire.Cause{Seq: claimed.Seq, Actor: actor} // and not the claim's text, which would keep its whole message in memory
}
