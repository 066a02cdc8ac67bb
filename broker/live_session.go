package broker

import (
	"bytes"
	"context"
	"slices"
	"sync"
	"time"

	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/host/safetext"
)

const (
	maxFeed    = 100
	maxChoices = 1000
	maxTyped   = 100
)

// controlRequest is what comes down the control socket: a verb, or a watcher's request.
// Only Watcher sends the second kind, so no front end that runs verbs can pass for a person.
type controlRequest struct {
	Command
	Live *liveRequest `json:"live,omitempty"`
}

// liveRequest is an input, or without one a look.
type liveRequest struct {
	Watcher string
	Frame   uint64 // the last that it was given
	Input   *Input
	Held    bool // only the requests that wait are wanted
}

// liveView is what a session keeps for those who watch it.
type liveView struct {
	mu      sync.Mutex
	cause   uint64 // the latest view verb, which answers for what a watched page requests
	holder  string // the watcher whose input is taken; with none, the first to give any
	frame   uint64
	png     []byte
	choices []string
	notes   []string
	feed    []SceneRequest
	typed   []wire.Typed // in a private turn, and not yet concealed
}

func (l *liveView) change(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
}

// noteRequest adds a request to the feed, or amends it.
func (l *liveView) noteRequest(seq uint64, isNew bool, fill func(*SceneRequest)) {
	l.change(func() {
		if isNew {
			l.feed = append(l.feed[max(0, len(l.feed)-maxFeed+1):], SceneRequest{Seq: seq})
		}
		if i := slices.IndexFunc(l.feed, func(r SceneRequest) bool { return r.Seq == seq }); i >= 0 {
			fill(&l.feed[i])
		}
	})
}

func beginWatching(t *turn) error {
	t.session.live.change(func() { t.session.live.cause = t.seq })
	return nil
}

func (s *session) answer(caller context.Context, request controlRequest) ([]byte, *Error) {
	switch live := request.Live; {
	case live == nil:
		return s.performFor(caller, s.page, request.Command)
	case live.Held:
		return encodeJSON(s.heldRequests()), nil
	case live.Input == nil:
		return s.look(live)
	default:
		return nil, s.takeInput(live.Watcher, *live.Input)
	}
}

// whileWatched runs a part of the view verb, if the page is free within some time.
func (s *session) whileWatched(patience time.Duration, work func(*turn) error) *Error {
	verb, _ := findVerb("view")
	t := &turn{session: s, page: s.page, verb: verb, timeout: patience}
	if s.live.change(func() { t.seq = s.live.cause }); t.seq == 0 {
		return Errorf(Usage, "no view of this session has been opened")
	}
	if err := s.page.acquire(context.Background(), t); err != nil {
		return err
	}
	defer s.page.release()
	if !s.enter() {
		return s.endedError()
	}
	defer s.leave()
	var cancel context.CancelFunc
	t.ctx, cancel = context.WithTimeout(s.ctx, s.plan.Args.duration(argVerbTimeout))
	defer cancel()
	s.page.begin(t)
	failure := asError(work(t), Internal)
	_ = s.save() // the next verb saves again, and tells of a failure
	t.mu.Lock()
	defer t.mu.Unlock()
	if notes := slices.Concat(t.notes, t.pageNotes); len(notes) > 0 || t.loaded {
		s.live.change(func() { s.live.notes = notes })
	}
	if failure != nil && failure.Code != AwaitingApproval { // which the scene shows
		return Errorf(failure.Code, "%s", s.cleanLine(failure.Message))
	}
	return nil
}

func (s *session) look(request *liveRequest) ([]byte, *Error) {
	// While a verb has the page the last picture stands, and the requests still flow.
	const patience = 50 * time.Millisecond
	failure := s.whileWatched(patience, drawFrame)
	if s.ctx.Err() != nil {
		return nil, s.endedError()
	}
	record := s.status()
	s.page.describe(&record)
	l, held := &s.live, s.heldRequests()
	l.mu.Lock()
	defer l.mu.Unlock()
	scene := Scene{
		Session: record.Session, URL: safetext.Clip(record.URL, 2048), Title: record.Title, Width: s.plan.Width, Height: s.plan.Height,
		Control: record.Control, Private: record.Private, Holder: l.mayDrive(record, request.Watcher),
		Choices: l.choices, Notes: l.notes, Requests: l.feed, Frame: l.frame, Held: held,
	}
	if here := s.page.location(); here != nil {
		scene.Origin = here.Origin()
	}
	if failure != nil && failure.Code != Timeout {
		scene.Notes = []string{failure.Message}
	}
	if request.Frame != l.frame {
		scene.PNG = l.png
	}
	return encodeJSON(scene), nil
}

func (l *liveView) mayDrive(record store.Record, watcher string) bool {
	return record.Control == byHuman && (l.holder == "" || l.holder == watcher)
}

func drawFrame(t *turn) error {
	l := &t.session.live
	var choices []string
	picture, err := t.drawWithoutSecrets(func(hide []string) (*wire.Reply, error) {
		reply, err := t.ask(&wire.Call{Watch: &wire.Watch{Hide: hide, Again: hide != nil}})
		if err == nil {
			choices = reply.Choices[:min(len(reply.Choices), maxChoices)]
		}
		return reply, err
	})
	if picture == nil {
		return err
	}
	for i, choice := range choices {
		choices[i] = safetext.Clip(t.session.cleanLine(choice), 200)
	}
	l.change(func() {
		if l.choices = choices; !bytes.Equal(l.png, picture.PNG) {
			l.png, l.frame = picture.PNG, l.frame+1
		}
	})
	return nil
}

func (s *session) takeInput(watcher string, input Input) *Error {
	l := &s.live
	switch input.Kind {
	case "take", "login":
		_, failure := s.perform(s.page, Command{Verb: input.Kind})
		if failure == nil {
			l.change(func() { l.holder = watcher })
		}
		return failure
	case "leave":
		l.change(func() {
			if l.holder == watcher {
				l.holder = ""
			}
		})
		return nil
	case "release":
		if failure := s.claim(watcher); failure != nil {
			return failure
		}
		_, failure := s.perform(s.page, Command{Verb: input.Kind})
		return failure
	}
	return s.whileWatched(s.plan.Args.duration(argVerbTimeout), func(t *turn) error {
		// Control changes hands only while the page is held, as it is here.
		if failure := s.claim(watcher); failure != nil {
			return failure
		}
		return t.drive(input)
	})
}

func (s *session) claim(watcher string) (failure *Error) {
	record := s.status()
	s.live.change(func() {
		if s.live.mayDrive(record, watcher) {
			s.live.holder = watcher
		} else {
			failure = Errorf(Refused, "this view does not have control; take control first")
		}
	})
	return failure
}

func (t *turn) drive(input Input) error {
	if delta, moves := map[string]int{"back": -1, "reload": 0, "forward": 1}[input.Kind]; moves {
		if _, exists := t.page.history.Peek(delta); !exists {
			return nil
		}
		return t.follow(t.traverse(delta, false))
	}
	reply, err := t.call(&wire.Call{Input: new(wire.Input(input))})
	if err == nil {
		// Only the last state of a field is kept: a mask for each of its beginnings would spell it out.
		typed := reply.Typed[:min(len(reply.Typed), maxTyped)]
		t.session.live.change(func() { t.session.live.typed = typed })
	}
	return t.follow(reply, err)
}

// concealTyped keeps what a person has typed from later output. It is called when the page is left or handed back.
func (s *session) concealTyped() {
	var typed []wire.Typed
	s.live.change(func() { typed, s.live.typed = s.live.typed, nil })
	for _, field := range typed {
		if field.Masked {
			s.vault.Conceal(field.Value)
		} else if s.status().Private {
			s.vault.KeepOutOfRecords(field.Value)
		}
	}
}
