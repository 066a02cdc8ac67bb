package tab

import (
	"cmp"
	"strconv"
	"strings"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// Summary is a tab as a user is shown it.
type Summary struct {
	ID      string `json:"id"`
	URL     string `json:"url"`
	Title   string `json:"title"`
	Current bool   `json:"current"`
	Opener  string `json:"opener,omitempty"` // the tab whose page opened it, while that is open
}

// List returns the tabs, oldest first.
func (s *Set) List() (tabs []Summary) {
	for _, t := range s.all() {
		page := t.Page()
		summary := Summary{ID: t.ID(), URL: safetext.Clip(page.URL, 2048), Title: page.Title, Current: t == s.Current()}
		if opener := s.find(t.opener); opener != nil {
			summary.Opener = opener.ID()
		}
		tabs = append(tabs, summary)
	}
	return tabs
}

// Tabs is List, for a user who thereby also learns of any that was lost.
func (d *Driver) Tabs() []Summary {
	d.noteLoss()
	return d.set.List()
}

func (d *Driver) noteLoss() {
	if loss := d.catchUp(); loss != nil {
		d.set.note("%s", verb.Brief(loss))
	}
}

func (s *Set) makeCurrent(t *Tab) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byID(t.id) != nil {
		s.current = t
	}
}

// chosen returns the tab that a user names.
func (s *Set) chosen(id string) (*Tab, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	number, _ := strconv.Atoi(strings.TrimPrefix(strings.ToLower(strings.TrimPrefix(id, "@")), "t"))
	t := s.byID(number)
	if t == nil {
		return nil, verb.Hint(verb.Errorf(verb.NoMatch, "there is no tab %.20q", id), "See which there are", s.Plan.Command("tabs"))
	}
	s.managed = true
	return t, nil
}

// show makes a tab current, and lets its page catch up on what has happened to it.
func (d *Driver) show(t *Tab) error {
	d.set.makeCurrent(t)
	d.loaded = true
	return d.Follow(nil, d.run(t, &wire.Call{}))
}

// Select makes the tab with an ID the current one.
func (d *Driver) Select(id string) error {
	d.noteLoss()
	t, err := d.set.chosen(id)
	if err != nil {
		return err
	}
	return d.show(t)
}

// OpenTab makes a new tab current, on a URL or with nil on about:blank. If that gives no page, the tab goes again.
func (d *Driver) OpenTab(to *policy.URL) error {
	d.noteLoss()
	s := d.set
	s.mu.Lock()
	if len(s.tabs) >= s.maxTabs() {
		s.mu.Unlock()
		return verb.Hint(verb.Errorf(verb.Limit, "a session has at most %d tabs", s.maxTabs()), "Close one", s.Plan.Command("tab", "--close"))
	}
	before, t := s.current, s.addTab()
	s.current, s.managed = t, true
	s.mu.Unlock()
	var err error
	if to == nil {
		err = d.ShowHTML(nil)
	} else {
		err = d.GoTo(to)
	}
	if t.Location() == nil {
		s.makeCurrent(before)
		closeErr := d.closeTab(t)
		return cmp.Or(err, closeErr)
	}
	return err
}

// CloseTab closes the tab with an ID, or with "" the current one, and returns its ID.
func (d *Driver) CloseTab(id string) (string, error) {
	s := d.set
	if id == "" {
		if failure := d.catchUp(); failure != nil {
			return "", failure
		}
		id = s.Current().ID()
	}
	t, err := s.chosen(id)
	if err != nil {
		return "", err
	}
	if len(s.all()) == 1 {
		return "", verb.Hint(verb.Errorf(verb.NotActionable, "%s is the session's only tab", t.ID()), "To end the session", s.Plan.Command("close"))
	}
	return t.ID(), d.Follow(nil, d.closeTab(t))
}
