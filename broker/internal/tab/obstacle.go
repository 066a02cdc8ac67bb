package tab

import (
	"net/http"
	"time"

	"h5i.dev/h5i/broker/internal/challenge"
	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/phrase"
)

// noteObstacle says so if a navigation was answered by something that stands in the page's way.
func (s *Set) noteObstacle(response *Response) {
	now, err := http.ParseTime(response.header("date")) // since Retry-After goes by the server's clock
	if err != nil {
		now = time.Now()
	}
	if wait, isAsked := phrase.Wait(response.Status, response.header("retry-after"), now); isAsked {
		s.note("%s", phrase.RetryAfter(response.Status, response.header("retry-after"), now))
		s.tell(feed.Throttled{Wait: wait})
	}
	if response.Status == http.StatusProxyAuthRequired && !s.Network.Pinned() {
		s.note("%s", fetch.ProxyLoginRemedy)
	}
	if maker := challenge.Recognise(response.Status, response.header, response.Body); maker != "" {
		s.note("the server sent a bot challenge (%s) in place of the page. h5i does nothing to pass one, or to hide what it is; "+
			"if the challenge is still shown, %s", maker, s.wayPastChallenge())
	}
}

func (s *Set) wayPastChallenge() string {
	if !s.Plan.Lasts() {
		return "a person can try it in a session: open the page with --script, and then run h5i browser login"
	}
	if !s.Plan.Script() {
		return "a person can try it in a session that has --script, with " + s.Plan.Command("login")
	}
	return "a person can try it with " + s.Plan.Command("login")
}
