package viewer

import (
	"time"

	"h5i.dev/h5i/broker"
)

const (
	admitKey, declineKey = "\x0f", "\x07"
	// admitDelay keeps a page from slipping another question under a key that is already on its way.
	admitDelay = time.Second
)

// shownQuestion is the question of --ask that the terminal shows. The screen's lock guards it.
type shownQuestion struct {
	id    uint64 // 0 for none
	since time.Time
}

// show notes what waitingText is about.
func (q *shownQuestion) show(held []broker.HeldRequest) {
	switch {
	case len(held) == 0 || held[0].Host == "":
		*q = shownQuestion{}
	case held[0].ID != q.id:
		*q = shownQuestion{held[0].ID, time.Now()}
	}
}

// waitingText tells of the first thing that waits. A request's fields do not fit in a line, so it is not answered here.
func waitingText(scene broker.Scene) string {
	first, purpose := scene.Held[0], ""
	if first.Host == "" {
		return "A request waits for you; see h5i browser approvals --session " + scene.Session
	}
	if first.Assets {
		purpose = " for assets"
	}
	return "Ctrl-O admit, Ctrl-G deny" + purpose + ": " + first.Reason // which starts with the host
}

// answerFor returns the answer that a key gives to the question that is shown, if it gives one.
func (s *screen) answerFor(key string) (_ broker.Input, isAnswer bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch q := s.question; {
	case q.id != 0 && key == declineKey:
		return broker.Input{Kind: "deny", Count: int(q.id)}, true
	case q.id != 0 && key == admitKey && time.Since(q.since) >= admitDelay:
		return broker.Input{Kind: "approve", Count: int(q.id)}, true
	}
	return broker.Input{}, false
}
