package session

import (
	"context"
	"time"

	"h5i.dev/h5i/broker/internal/answer"
	"h5i.dev/h5i/broker/internal/pageverb"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/broker/internal/verb"
)

// desk is a set of tabs, which one verb has at a time.
type desk struct {
	tabs   *tab.Set
	memory pageverb.Memory
	slot   chan struct{} // holds a token while a verb has the tabs
	opened bool          // its first page has been asked for
	stdin  []byte        // the document of read -
	found  Found

	gesture gesture // a person's latest, since control last changed hands
	pressed bool    // they hold a mouse button down
}

func (s *Session) newDesk() *desk {
	return &desk{tabs: tab.NewSet(&s.services), slot: make(chan struct{}, 1)}
}

// acquire waits for the verbs that came before.
func (d *desk) acquire(caller context.Context, patience time.Duration, verbName string) *verb.Error {
	timer := time.NewTimer(patience)
	defer timer.Stop()
	select {
	case d.slot <- struct{}{}:
		return nil
	case <-caller.Done():
		return verb.Cancelled()
	case <-timer.C:
		return verb.Errorf(verb.Timeout, "the session was busy with other verbs for %v, so %s was not started", patience, verbName)
	}
}

func (d *desk) release() { <-d.slot }

// page returns where the desk stands, for an answer.
func (d *desk) page() answer.Page {
	current := d.tabs.Current()
	page := current.Page()
	return answer.Page{URL: page.URL, Title: page.Title, Status: page.Status, Address: current.Address()}
}
