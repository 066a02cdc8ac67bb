// Package live is the broker's side of the live view: what watchers are shown, and whose
// input is taken. It is a client of a session, which it drives through the gate and hears on the feed.
package live

import (
	"bytes"
	"cmp"
	"slices"
	"sync"
	"time"

	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// maxFeed of the latest requests are shown.
const maxFeed = 100

// Request is a watcher's input, or without one a look.
type Request struct {
	Watcher  string
	Frame    uint64 // the last that it was given
	Input    *Input
	Held     bool // only the requests that wait are wanted
	Outcomes bool // and with them, what has become of those that did
}

// View is what those who watch one session share.
type View struct {
	session *session.Session

	mu       sync.Mutex
	cause    uint64 // the latest view verb, which hears of what a watched page does
	holder   string // the watcher whose input is taken; with none, the first to give any
	frame    uint64
	png      []byte
	choices  []string
	dialog   *SceneDialog
	notes    []string
	requests []SceneRequest
	refused  int
}

// Attach starts listening to a session, so that a person who comes later sees its latest requests.
func Attach(s *session.Session) *View {
	v := &View{session: s}
	s.Listen(v.hear)
	return v
}

func (v *View) hear(cause uint64, event feed.Event) {
	v.mu.Lock()
	defer v.mu.Unlock()
	switch event := event.(type) {
	case feed.Began:
		if event.Verb == "view" {
			v.cause = cause
		}
	case feed.HandedBack:
		v.holder = ""
	case feed.Decided:
		if !event.Overruled {
			kept := v.requests[max(0, len(v.requests)-maxFeed+1):]
			v.requests = append(kept, SceneRequest{
				Seq: event.Seq, Method: event.Method, URL: safetext.Clip(event.URL, 300),
				Time: time.Now().UTC().Truncate(time.Millisecond), Actor: event.Actor, Secrets: event.Secrets,
			})
		}
		if !event.Allowed {
			v.refused++
		}
		if shown := v.request(event.Seq); shown != nil && !event.Allowed {
			shown.Refused, shown.Reason = true, safetext.Clip(event.Reason, 300)
		}
	case feed.Ended:
		if shown := v.request(event.Seq); shown != nil {
			shown.Status, shown.Reason = event.Status, cmp.Or(shown.Reason, safetext.Clip(event.Error, 300))
			if event.Unsent {
				shown.Secrets = ""
			}
		}
	}
}

func (v *View) request(seq uint64) *SceneRequest {
	if i := slices.IndexFunc(v.requests, func(r SceneRequest) bool { return r.Seq == seq }); i >= 0 {
		return &v.requests[i]
	}
	return nil
}

// Answer serves a watcher's request.
func (v *View) Answer(request *Request) ([]byte, *verb.Error) {
	switch {
	case request.Outcomes:
		return phrase.JSON(v.session.Approvals()), nil
	case request.Held:
		return phrase.JSON(v.session.Held()), nil
	case request.Input == nil:
		return v.look(request)
	}
	return nil, v.takeInput(request.Watcher, *request.Input)
}

// attend has the session do something under the view verb, and keeps what that came to.
func (v *View) attend(work func(view uint64) (session.Glimpse, *verb.Error)) *verb.Error {
	v.mu.Lock()
	cause := v.cause
	v.mu.Unlock()
	if cause == 0 {
		return verb.Errorf(verb.Usage, "no view of this session has been opened")
	}
	glimpse, failure := work(cause)
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(glimpse.Notes) > 0 || glimpse.Loaded {
		v.notes = glimpse.Notes
	}
	if glimpse.Looked {
		v.dialog = (*SceneDialog)(glimpse.Asked)
	}
	if glimpse.PNG != nil {
		v.choices = glimpse.Choices
	}
	if glimpse.PNG != nil && !bytes.Equal(v.png, glimpse.PNG) {
		v.png = glimpse.PNG
		v.frame++
	}
	return failure
}

func (v *View) look(request *Request) ([]byte, *verb.Error) {
	s := v.session
	failure := v.attend(s.Look)
	if s.IsEnding() {
		return nil, s.EndedError()
	}
	record := s.StatusForViewer()
	size, approvals := s.Viewport(), s.Approvals()
	scene := Scene{
		Session: record.Session, URL: safetext.Clip(record.URL, 2048), Title: record.Title,
		Width: size[0], Height: size[1], Control: record.Control, Private: record.Private, Tabs: s.Tabs(),
		Held: approvals.Held, Outcomes: approvals.Outcomes,
	}
	if here := s.Location(); here != nil {
		scene.Origin = here.Origin()
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	scene.Holder = v.mayDrive(record, request.Watcher)
	scene.Choices, scene.Notes, scene.Requests, scene.Frame = v.choices, v.notes, v.requests, v.frame
	scene.Refused = v.refused
	if scene.Holder {
		scene.Dialog = v.dialog
	}
	// While a verb has the page the last picture stands, and the requests still flow.
	if failure != nil && failure.Code != verb.Timeout {
		scene.Notes = []string{failure.Message}
	}
	if request.Frame != v.frame {
		scene.PNG = v.png
	}
	return phrase.JSON(scene), nil
}
