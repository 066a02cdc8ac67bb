package console

import (
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"

	"h5i.dev/h5i/broker"
)

// addApprovals asks the brokers all at once, so that one which is stuck holds up no other.
func (c *console) addApprovals(ctx context.Context, sessions []session) {
	var asking sync.WaitGroup
	defer asking.Wait()
	for i := range sessions {
		// One that has no page yet takes no commands.
		if s := &sessions[i]; s.State == "live" && (s.URL != "" || s.Private) {
			asking.Go(func() { c.askForApprovals(ctx, s) })
		}
	}
}

func (c *console) askForApprovals(ctx context.Context, s *session) {
	patience := ctx
	silence, wasSilent := c.silent.Load(s.ID)
	if wasSilent { // or every poll would wait for it again
		var cancel context.CancelFunc
		patience, cancel = context.WithTimeout(ctx, 200*time.Millisecond)
		defer cancel()
	}
	watched, err := c.browser.Watchable(s.ID)
	if err == nil {
		s.Approvals, err = watched.Approvals(patience)
	}
	switch {
	case err == nil || watched.Ended():
		c.silent.Delete(s.ID)
	case wasSilent:
		s.Silence, _ = silence.(string)
	case ctx.Err() == nil:
		s.Silence = err.Error()
		c.silent.Store(s.ID, s.Silence)
	}
}

// answered is what the page says after an answer. If it is empty, the page has its own words.
type answered struct {
	Said string `json:"said,omitempty"`
}

func (c *console) answer(approve bool) func(*http.Request) (answered, error) {
	return func(r *http.Request) (answered, error) {
		id, err := strconv.ParseUint(r.PathValue("id"), 10, 64)
		if err != nil {
			return answered{}, err
		}
		watched, err := c.browser.Watchable(r.PathValue("session"))
		if err != nil {
			return answered{}, err
		}
		// Closing the console must not cut off a request that is on its way.
		err = watched.Answer(context.WithoutCancel(r.Context()), "console", id, approve)
		return outcomeOf(r.Context(), watched, id, err)
	}
}

// outcomeOf prefers what became of a request to how the verb ended, which also depends on the page that came of it.
func outcomeOf(ctx context.Context, watched broker.Watchable, id uint64, failure error) (answered, error) {
	now, _ := watched.Approvals(ctx) // the next poll shows a failure
	for _, outcome := range now.Outcomes {
		if outcome.ID == id {
			return answered{outcome.Text}, nil
		}
	}
	return answered{}, failure
}
