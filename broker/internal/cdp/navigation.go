package cdp

import (
	"cmp"
	"encoding/json"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

const netAborted = "net::ERR_ABORTED"

func (c *command) navigate(params struct{ URL, Referrer, FrameID string }) (fields, error) {
	t := c.target
	to, err := policy.Parse(params.URL)
	if err != nil {
		return nil, refuse("Cannot navigate to invalid URL")
	}
	if err := c.admit(t.context, session.Act{Verb: "navigate", URL: params.URL}); err != nil {
		return nil, err
	}
	if params.FrameID != "" && params.FrameID != t.id {
		return c.forward()
	}
	isLeaving := false
	t.drive(c, func(d *tab.Driver) error {
		d.Stop()
		c.locked(func() { t.asked = c })
		err := d.Visit(to, params.Referrer)
		isLeaving = d.IsLeaving()
		return err
	}, func(err error) {
		if isLeaving && err == nil && !t.isGone {
			return // Committing or Stayed answers it
		}
		if t.asked == c {
			t.asked = nil
		}
		c.finish(fields{"frameId": t.id}, err)
	})
	return nil, nil
}

// Committing is part of tab.Inspector.
func (x *browserContext) Committing(number int, url *policy.URL) (first []wire.InspectorCommand) {
	x.mu.Lock()
	defer x.mu.Unlock()
	t, loader := x.targetOf(number), newID()
	if e := t.leaving; e != nil {
		loader, t.leaving = e.loader, nil
		e.finish()
	}
	t.location, t.dialog = url, nil
	x.bodies.drop(func(e *exchange) bool { return e.target == t && e.loader != loader })
	if t.asked != nil {
		t.asked.finish(fields{"frameId": t.id, "loaderId": loader}, nil)
		t.asked = nil
	}
	t.failPending()
	t.emit("Runtime.executionContextsCleared", fields{})

	by := wire.Cause{Seq: x.cause}
	for _, kept := range t.setup {
		first = append(first, wire.InspectorCommand{Tab: number, By: by, Method: kept.method, Params: kept.params})
	}
	params, _ := json.Marshal(fields{"loaderId": loader}) // which cannot fail
	return append(first, wire.InspectorCommand{Tab: number, By: by, Method: "h5i.commit", Params: params})
}

// Stayed is part of tab.Inspector.
func (x *browserContext) Stayed(number int, why error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	t := x.targetOf(number)
	e := t.leaving
	if e == nil {
		return
	}
	t.leaving = nil
	if c := t.asked; c != nil {
		t.asked = nil
		text := cmp.Or(e.errorText, netAborted)
		if failure := verb.AsError(why, verb.Network); failure != nil && e.isRefused {
			text += " (h5i: " + verb.Brief(failure) + ")"
		}
		c.conclude(verb.AsError(why, verb.Network))
		c.finish(fields{"frameId": t.id, "loaderId": e.loader, "errorText": text, "isDownload": e.isDownload}, nil)
	}
	e.fail(netAborted)
	t.emit("Page.frameStoppedLoading", fields{"frameId": t.id})
}

// reload sends a form again, since a script that asks for that is not asked whether it means it.
func (c *command) reload() (fields, error) {
	return c.target.driveAndAnswer(c, nil, func(d *tab.Driver) error {
		d.Stop()
		return d.Traverse(0, true)
	})
}

func (c *command) stopLoading() (fields, error) {
	return c.target.driveAndAnswer(c, nil, func(d *tab.Driver) error {
		d.Stop()
		return nil
	})
}

// history numbers the entries from 1.
func (c *command) history() (fields, error) {
	result := fields{}
	return c.target.driveAndAnswer(c, result, func(d *tab.Driver) error {
		urls, current := d.History()
		entries := make([]fields, len(urls))
		for i, url := range urls {
			entries[i] = fields{"id": i + 1, "url": url, "userTypedURL": url, "title": "", "transitionType": "link"}
		}
		entries[current]["title"] = d.Tab().Page().Title
		result["entries"], result["currentIndex"] = entries, current
		return nil
	})
}

func (c *command) traverse(params struct{ EntryID int }) (fields, error) {
	return c.target.driveAndAnswer(c, nil, func(d *tab.Driver) error {
		urls, current := d.History()
		if params.EntryID < 1 || params.EntryID > len(urls) {
			return refuse("No entry with passed id")
		}
		d.Stop()
		return d.Traverse(params.EntryID-1-current, false)
	})
}
