package tab

import (
	"errors"
	"fmt"
	"slices"

	"h5i.dev/h5i/broker/internal/child"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
)

// forget takes in the loss of a renderer, whose tabs go with it. The last tab stays, to say where the session was.
func (s *Set) forget(r *renderer) {
	s.unlistRenderer(r)
	s.mu.Lock()
	defer s.mu.Unlock()
	lost := slices.DeleteFunc(slices.Clone(s.tabs), func(t *Tab) bool { return t.renderer != r })
	if len(lost) == len(s.tabs) && s.inspector != nil {
		s.addTab() // a context outlives its pages
	}
	if len(lost) == len(s.tabs) {
		s.lost = r.reason
		return
	}
	was := s.current
	for _, t := range lost {
		s.unlist(t)
		loss := "tab " + t.ID() + " was lost: " + r.reason
		_ = s.Record(receipt.Note{Text: loss}) // a failure stays with the log
		if t != was {
			s.untold = append(s.untold, loss)
		}
	}
	s.remains = append(s.remains, lost...)
	if s.current != was {
		s.unreported = fmt.Sprintf("tab %s was lost: %s. Tab %s is current now", was.ID(), r.reason, s.current.ID())
	}
}

// clearLost does for lost tabs what closing them would have.
func (d *Driver) clearLost() {
	s := d.set
	s.mu.Lock()
	remains := s.remains
	s.remains = nil
	s.mu.Unlock()
	for _, t := range remains {
		t.concealTyped()
		t.expireStandIns()
	}
}

// catchUp tells the agent, once, what has become of the tabs behind its back.
// It returns the failure of a verb whose tab has been lost while others live on, or nil.
func (d *Driver) catchUp() *verb.Error {
	d.clearLost()
	if d.viewer {
		return nil
	}
	s := d.set
	s.mu.Lock()
	loss, untold := s.unreported, s.untold
	s.unreported, s.untold = "", nil
	s.mu.Unlock()
	for _, text := range untold {
		s.note("%s", text)
	}
	if left := s.left; left != nil && left != s.Current() && loss == "" {
		s.note("while a person watched, tab %s became current in place of %s", s.Current().ID(), left.ID())
	}
	s.left = nil
	if loss == "" {
		return nil
	}
	return verb.Hint(verb.Errorf(verb.NotActionable, "%s", loss), "See which are left", s.Plan.Command("tabs"))
}

// explainFailedCall returns a verb's failure, and ends a renderer that is of no more use.
func (d *Driver) explainFailedCall(r *renderer, err error) *verb.Error {
	if failure, coded := errors.AsType[*verb.Error](err); coded {
		return failure
	}
	switch {
	case errors.Is(err, child.ErrBusy):
		return verb.Errorf(verb.Timeout, "the page is still at work that cannot be interrupted, such as a large layout. "+
			"It is kept, and the next verb waits for it; navigate leaves it at once")
	case errors.Is(err, wire.ErrTooLarge):
		return verb.Errorf(verb.Limit, "it is too large for the renderer: the %v", err)
	}
	reason := r.lose(err)
	switch tabIsLost := d.catchUp(); {
	case tabIsLost != nil:
		return tabIsLost
	case errors.Is(err, child.ErrHung):
		return verb.Errorf(verb.Timeout, "%s", reason)
	case r.set.Loss() == "" && !errors.Is(err, errRetired):
		return verb.Errorf(verb.NotActionable, "a tab was lost: %s", reason)
	}
	return verb.Errorf(verb.SessionDied, "%s", reason)
}
