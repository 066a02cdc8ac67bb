package tab

import (
	"cmp"
	"net/http"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

// CanTraverse reports whether the history has an entry delta steps away.
func (d *Driver) CanTraverse(delta int) bool {
	_, exists := d.Tab().history.Peek(delta)
	return exists || d.beyondHistory(delta) != nil
}

// Traverse moves delta steps through the history, or with 0 reloads. Only with resend does it send a form again.
func (d *Driver) Traverse(delta int, resend bool) error {
	if _, err := d.Require(); err != nil {
		return err
	}
	from, to := d.Tab(), d.beyondHistory(delta)
	if to == nil {
		return d.Follow(d.traverse(delta, resend))
	}
	if delta < 0 {
		to.leftFor = from.id
	}
	d.set.note("tab %s is current now, and %s stays open", to.ID(), from.ID())
	return d.show(to)
}

// beyondHistory returns the tab that a step off the end of the history leads to, or nil.
// A window that a page opened is a step on from it, as a link in the same tab would be.
func (d *Driver) beyondHistory(delta int) *Tab {
	t := d.Tab()
	switch _, exists := t.history.Peek(delta); {
	case exists:
	case delta < 0:
		return d.set.find(t.opener)
	case delta > 0:
		return d.set.find(t.leftFor)
	}
	return nil
}

func (d *Driver) traverse(delta int, resend bool) (*wire.Reply, error) {
	t, verbName := d.Tab(), [...]string{"back", "reload", "forward"}[1+cmp.Compare(delta, 0)]
	entry, exists := t.history.Peek(delta)
	if !exists {
		return nil, verb.Errorf(verb.NotActionable, "the history has no page to go %s to", verbName)
	}
	to, err := policy.Parse(entry.URL)
	if err != nil {
		return nil, err
	}
	if delta != 0 && entry.Document == t.entry {
		t.history.Move(delta)
		return d.moveWithinDocument(to)
	}
	document := entry.Document
	v := visit{request: document.Request, traversal: true, delta: delta}
	// An entry that the page gave another URL names a resource of its own.
	posted := document.Posted && to.WithoutFragment() == document.URL
	switch {
	case !posted:
		v.request = wire.Request{
			Method: http.MethodGet, URL: entry.URL,
			Origin: v.request.Origin, Referrer: v.request.Referrer, ReferrerPolicy: v.request.ReferrerPolicy,
		}
	case !resend && delta != 0 && document.Kept != nil:
		d.set.note("this page is the answer to a form; it is shown from memory, and the form was not sent again")
		return d.commit(v, to, document, *document.Kept)
	case document.Request.Method != http.MethodPost:
		return nil, verb.Errorf(verb.Refused,
			"that page is the answer to a form that was too large to keep; go back to the form and send it again")
	case !resend:
		failure := verb.Errorf(verb.Refused, "that page is the answer to a form, and fetching it would send the form again")
		return nil, verb.Hint(failure, "If that is what you want", d.set.Plan.Command(verbName, verb.ArgResend.Label()))
	}
	if delta == 0 {
		v.request.Cache = "no-cache"
	}
	return d.visit(v)
}

func (d *Driver) moveWithinDocument(to *policy.URL) (*wire.Reply, error) {
	t := d.Tab()
	t.setLocation(to)
	return d.Call(&wire.Call{Traverse: &wire.Traverse{URL: to.String(), History: t.history.Position()}})
}
