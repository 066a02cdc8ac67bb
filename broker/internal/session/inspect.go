package session

import (
	"context"

	"h5i.dev/h5i/broker/internal/jar"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/broker/internal/webstorage"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// This file is a session's door for a client of the DevTools protocol. Its commands overlap, and an
// evaluation may last for minutes, so each passes the gate in two steps, with the tabs free in between.

// Inspect hands the session's tabs to such a client. It must come before the first page.
func (s *Session) Inspect(inspector tab.Inspector) {
	s.desk.opened = true
	s.desk.tabs.Inspect(inspector)
}

// Act is a command of that client, under the name of the verb that is nearest to it.
type Act struct {
	Verb   string
	Effect verb.Effect
	Method string
	URL    string // to which it navigates, if it does
}

var argMethod = verb.Arg{Name: "method", Kind: verb.Text}

// Admit records an act and judges it. Unless it is refused, Conclude must follow.
func (s *Session) Admit(act Act) (seq uint64, _ *verb.Error) {
	if !s.enter() {
		return 0, verb.Errorf(verb.NoSession, "session %s has ended", s.plan.Dir.ID())
	}
	defer s.leave()
	t := &turn{session: s, desk: s.desk}
	t.Plan, t.Caller = s.plan, s.plan.Caller
	t.Verb = &verb.Verb{Name: act.Verb, Effect: act.Effect, Args: []verb.Arg{argMethod}}
	t.Args = verb.Values{argMethod.Name: {act.Method}}
	if act.URL != "" {
		t.Verb.Args = append(t.Verb.Args, verb.ArgURL)
		t.Args.Set(verb.ArgURL, act.URL)
	}
	seq, err := t.recordVerb()
	if err != nil {
		return 0, verb.AsError(err, verb.ReceiptUnwritable)
	}
	if failure := verb.AsError(t.admit(), verb.Refused); failure != nil {
		s.Conclude(seq, "", failure)
		return 0, failure
	}
	return seq, nil
}

// Conclude records how an act ended, and on which page.
func (s *Session) Conclude(seq uint64, url string, failure *verb.Error) {
	result := receipt.Result{Verb: seq, OK: failure == nil, URL: safetext.Clip(s.clean.Record(url), 2048)}
	if failure != nil {
		result.Code = string(failure.Code)
	}
	if failure != nil && !failure.Scene.FromPage {
		result.Error = safetext.Clip(s.clean.Record(verb.Brief(failure)), 1000)
	}
	_ = s.recordOnly(result) // a failure stays with the log, and stops the next request or act
}

// Drive lends the tabs for some work that goes back to an act. It does not keep the session from going idle.
func (s *Session) Drive(cause uint64, work func(*tab.Driver)) (isLive bool) {
	select {
	case s.desk.slot <- struct{}{}:
		defer s.desk.release()
	case <-s.alive.Done():
		return false
	}
	s.mu.Lock()
	if isLive = s.alive.Err() == nil; isLive {
		s.work.Add(1)
		defer s.work.Done()
	}
	s.mu.Unlock()
	if !isLive {
		return false
	}
	ctx, cancel := context.WithTimeout(s.alive, s.plan.Args.Duration(verb.ArgVerbTimeout))
	defer cancel()
	driver := s.desk.tabs.Drive(ctx, cause, true)
	driver.ForInspector()
	work(driver)
	return true
}

// Save stores what has changed of the session's record, cookies and storage.
func (s *Session) Save() error { return s.save() }

// Jar returns the session's cookies.
func (s *Session) Jar() *jar.Jar { return &s.identity.Jar }

// Storage returns its localStorage and IndexedDB.
func (s *Session) Storage() *webstorage.Storage { return &s.identity.Storage }

// ClearCache forgets the responses that it has stored.
func (s *Session) ClearCache() { s.network.ClearCache() }
