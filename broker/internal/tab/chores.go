package tab

import (
	"cmp"
	"slices"

	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
)

const (
	// maxChores wait at a time. Later messages are dropped.
	maxChores    = 2000
	roundsPerTab = 10
)

// maxRounds is how many chores are done in one verb, since two windows can answer each other for ever.
func (s *Set) maxRounds() int { return roundsPerTab * s.maxTabs() }

// chore is something that a page has asked of a window. Exactly one of the rest is set.
type chore struct {
	tab        *Tab
	opened     bool
	event      *wire.WindowEvent
	navigation *wire.Navigation
}

// doChores carries out what pages have asked of windows, and what that leads to.
func (d *Driver) doChores() error {
	s := d.set
	if len(s.chores) == 0 || d.aside != nil {
		return nil
	}
	began := s.Current()
	var born []*Tab
	var first error
	for len(s.chores) > 0 && d.ctx.Err() == nil {
		d.rounds++
		if d.rounds > s.maxRounds() {
			s.note("the windows keep each other busy; the next verb lets them go on")
			break
		}
		next := s.chores[0]
		s.chores = s.chores[1:]
		if s.find(next.tab.id) == nil {
			continue
		}
		if next.opened {
			born = append(born, next.tab)
		}
		err := d.doChore(next)
		if err != nil && (verb.IsFinal(err) || s.Loss() != "") {
			return err
		}
		first = cmp.Or(first, err)
	}
	if d.ctx.Err() != nil {
		first = cmp.Or(first, d.dropNavigations())
	}
	d.tellOfSwitch(began, born)
	return cmp.Or(first, d.makeRoom())
}

// dropNavigations forgets those that a verb which is over has not begun. Or the next, which may only read, would send its form.
func (d *Driver) dropNavigations() error {
	s := d.set
	isNavigation := func(c chore) bool { return c.navigation != nil }
	pending := slices.Clone(s.chores)
	s.chores = slices.DeleteFunc(s.chores, isNavigation)
	for _, c := range pending {
		if !isNavigation(c) {
			continue
		}
		s.note("the verb was over before tab %s could be sent where the page asked", c.tab.ID())
		if err := d.dropIfUnused(c.tab); err != nil {
			return err
		}
	}
	return nil
}

// doChore returns an error only if the user's own action has come to nothing.
func (d *Driver) doChore(c chore) error {
	s := d.set
	switch {
	case c.opened:
		s.makeCurrent(c.tab)
	case c.navigation != nil:
		err := d.in(c.tab, func() error { return d.followNavigations(&wire.Reply{Navigation: c.navigation}, nil) })
		return cmp.Or(err, d.dropIfUnused(c.tab))
	case c.event.Kind == wire.PostMessage:
		return d.deliver(c.tab, *c.event)
	case c.event.Kind == wire.CloseWindow && c.tab.opener != 0 && len(s.all()) > 1:
		return d.closeTab(c.tab)
	case c.event.Kind == wire.FocusWindow && d.byUser:
		s.makeCurrent(c.tab)
	}
	return nil
}

// deliver gives a tab a message, and those for it that follow straight on.
func (d *Driver) deliver(t *Tab, first wire.WindowEvent) error {
	s, messages := d.set, []wire.WindowEvent{first}
	for len(s.chores) > 0 && s.chores[0].tab == t && s.chores[0].event != nil && s.chores[0].event.Kind == wire.PostMessage {
		messages = append(messages, *s.chores[0].event)
		s.chores = s.chores[1:]
	}
	// A message for one origin must not even enter the renderer of another.
	messages = slices.DeleteFunc(messages, func(m wire.WindowEvent) bool { return !t.mayReceive(m) })
	if len(messages) == 0 {
		return nil
	}
	return d.run(t, &wire.Call{News: &wire.News{Messages: messages}})
}

func (t *Tab) mayReceive(message wire.WindowEvent) bool {
	_, shown := t.shown()
	switch {
	case message.TargetOrigin == "":
		return true
	case message.To.Frame == 0 && !t.isBlank():
		return message.TargetOrigin == t.Location().Origin()
	}
	return shown.requests.Delivered(message.TargetOrigin)
}

// run lets a tab's page run, for no wish of the user's. So only a failure of the session is an error.
func (d *Driver) run(t *Tab, call *wire.Call) error {
	if t.Location() == nil {
		return nil
	}
	err := d.in(t, func() error { return d.followNavigations(d.Call(call)) })
	if err != nil && !verb.IsFinal(err) && d.set.Loss() == "" {
		d.set.note("tab %s could not be run: %s", t.ID(), verb.Brief(err))
		return nil
	}
	return err
}

// dropIfUnused closes a new window whose first navigation came to no page, as with a download or a refusal.
func (d *Driver) dropIfUnused(t *Tab) error {
	if !t.isBlank() || t.flight != nil || d.set.find(t.id) == nil || len(d.set.all()) == 1 {
		return nil
	}
	return d.closeTab(t)
}

// closeTab closes one of several tabs, and lets its opener notice.
func (d *Driver) closeTab(t *Tab) error {
	s := d.set
	err := d.in(t, func() error {
		d.abandonFlight()
		t.concealTyped()
		return d.unload()
	})
	if err != nil && (verb.IsFinal(err) || s.Loss() != "") {
		return err
	}
	s.mu.Lock()
	if len(s.tabs) > 1 { // unless the others have been lost meanwhile
		s.unlist(t)
	}
	shown, opener := t.document, s.byID(t.openedBy.Tab)
	s.mu.Unlock()
	s.letGo(shown)
	t.expireStandIns()
	if err := s.Record(receipt.Note{Cause: s.cause.Load(), Text: "tab " + t.ID() + " was closed"}); err != nil {
		return err
	}
	if opener == nil || d.ctx.Err() != nil {
		return nil
	}
	return d.run(opener, &wire.Call{})
}

// tellOfSwitch says that another tab is current than when the verb began, if one is.
func (d *Driver) tellOfSwitch(began *Tab, born []*Tab) {
	s := d.set
	now := s.Current()
	switch {
	case now == began:
		return
	case s.find(began.id) == nil:
		s.note("tab %s has closed, and %s is current now", began.ID(), now.ID())
	case slices.Contains(born, now) && d.beyondHistory(-1) != began:
		s.note("the page opened a new window, tab %s, which is current now; `tab %s` returns", now.ID(), began.ID())
	case slices.Contains(born, now):
		s.note("the page opened a new window, tab %s, which is current now; `back` or `tab %s` returns", now.ID(), began.ID())
	default:
		s.note("the page brought tab %s to the front; `tab %s` returns", now.ID(), began.ID())
	}
	d.loaded = true
	if d.viewer {
		s.left = cmp.Or(s.left, began)
	}
}

// makeRoom closes the oldest tabs of a set that is over its limit, which only following links can make it.
func (d *Driver) makeRoom() error {
	s := d.set
	for tabs := s.all(); len(tabs) > s.maxTabs(); tabs = s.all() {
		now := s.Current()
		oldest := tabs[slices.IndexFunc(tabs, func(t *Tab) bool { return t != now && t.id != now.opener })]
		s.note("a session has at most %d tabs, so the oldest, %s, was closed", s.maxTabs(), oldest.ID())
		if err := d.closeTab(oldest); err != nil {
			return err
		}
	}
	return nil
}
