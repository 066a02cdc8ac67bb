package fetch

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/recording"
)

// play stands in for the gate's steps from the queue on, in a session whose network is a recording.
func (c *Client) play(ctx context.Context, h *hop, x *exchange) (_ *exchange, retry retryReason, _ *Error) {
	player := c.config.Player
	played, err := c.admitPlayed(ctx, h)
	x.played = played
	if err != nil {
		failure := c.recordRefusal(h, 0, err)
		x.conclude(failure)
		return nil, "", failure
	}
	decision := c.decisionFor(h)
	decision.Allowed, decision.Played = true, true
	decision.Cached = player.IsLive || played != nil && played.Cached
	seq, err := c.config.Log.Decided(decision)
	if err != nil {
		return nil, "", unwritable(h.url, err)
	}
	x.seq = seq
	if played == nil {
		return nil, "", c.fail(x, notRecorded(h))
	}
	played.Decide(seq)
	if played.Retried {
		retry = "it was tried again in the recording"
	}
	if played.Head == nil || played.Retried {
		return nil, retry, c.playFailure(ctx, h, x)
	}
	if !player.AwaitTurn(ctx, played.Answered) {
		return nil, "", c.fail(x, explain(ctx, h.url, ctx.Err()))
	}
	if x.response, err = c.playedResponse(ctx, h.url, played); err != nil {
		return nil, "", c.fail(x, errorf(Network, h.url, "the recording is damaged: %v", err))
	}
	x.fresh = !player.IsLive // which is not judged as it is read
	return x, "", nil
}

// admitPlayed finds a hop's exchange, if it has one, and waits until that was decided.
func (c *Client) admitPlayed(ctx context.Context, h *hop) (*recording.Played, error) {
	player := c.config.Player
	// When a lock or a budget stopped a request is in the recording, so only a live session judges that again.
	refusal := c.config.Confirm(ctx, h.attempt(true))
	played := player.Claim(c.asRecorded(h))
	switch {
	case refusal != nil:
		return played, refusal
	case played == nil || player.IsLive:
		return played, c.config.Admit(ctx, h.attempt(false))
	}
	player.AwaitTurn(ctx, played.Decided)
	if played.HeldBack && played.Failure != nil {
		return played, played.Failure.Refusal()
	}
	return played, nil
}

func notRecorded(h *hop) *Error {
	what := h.method + " for this URL"
	if len(h.body) > 0 {
		what += " with this body"
	}
	return errorf(Network, h.url, "this session's network is a recording, which has no %s", what)
}

// playFailure ends an exchange that gave the page no response.
func (c *Client) playFailure(ctx context.Context, h *hop, x *exchange) *Error {
	x.retried = x.played.Retried
	failure := c.playedEnd(ctx, h.url, x.played)
	if failure.Kind == Refused {
		return c.overrule(h, x, x.played.Failure.Refusal())
	}
	return c.fail(x, failure)
}

// playedEnd waits until an exchange failed in the recording, and returns how.
func (c *Client) playedEnd(ctx context.Context, u *policy.URL, played *recording.Played) *Error {
	player, failure := c.config.Player, played.Failure
	wasLeft := !played.Retried && (failure == nil || failure.Abandoned)
	isEndless := played.Head != nil && essence(played.Head.Header()) == "text/event-stream"
	if wasLeft && (isEndless || !player.IsLive) {
		<-ctx.Done() // as the page lets it go again
	}
	switch {
	case !player.AwaitTurn(ctx, played.Ended) || ctx.Err() != nil:
		return explain(ctx, u, ctx.Err())
	case failure == nil || wasLeft:
		return errorf(Network, u, "the recording has only the start of this response, since the page read no more")
	case Kind(failure.Kind) == Refused:
		return refused(u, failure.Refusal())
	case Kind(failure.Kind) == Timeout, Kind(failure.Kind) == Limit:
		return errorf(Kind(failure.Kind), u, "%s", failure.Message)
	}
	return errorf(Network, u, "%s", failure.Message)
}

func (c *Client) playedResponse(ctx context.Context, u *policy.URL, played *recording.Played) (*http.Response, error) {
	player, head := c.config.Player, played.Head
	content, err := player.Content(played.Seq, recording.BodyPart)
	if err != nil {
		return nil, err
	}
	text := player.Unmask(string(content))
	response := &http.Response{
		StatusCode: head.Status, Status: fmt.Sprint(head.Status, " ", head.StatusText), ProtoMajor: 1,
		Header: head.Header(), ContentLength: head.Length,
	}
	for _, values := range response.Header {
		for i := range values {
			values[i] = player.Unmask(values[i])
		}
	}
	if played.Whole && head.Length >= 0 {
		response.ContentLength = int64(len(text)) // which scrubbing may have changed
	}
	ctx, closeBody := context.WithCancel(ctx)
	response.Body = &playedBody{start: strings.NewReader(text), close: closeBody, end: func() error {
		if !played.Whole {
			return c.playedEnd(ctx, u, played)
		}
		player.AwaitTurn(ctx, played.Ended)
		return cmp.Or(ctx.Err(), io.EOF)
	}}
	return response, nil
}

// playedBody is a recorded body, which ends when and as the real one did.
type playedBody struct {
	start *strings.Reader
	end   func() error
	close func()
}

func (b *playedBody) Read(p []byte) (int, error) {
	if b.start.Len() > 0 {
		return b.start.Read(p)
	}
	return 0, b.end()
}

func (b *playedBody) Close() error {
	b.close()
	return nil
}
