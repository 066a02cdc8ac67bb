package fetch

import (
	"bytes"
	"io"
	"maps"
	"mime"
	"net/http"
	"slices"
	"strings"

	"h5i.dev/h5i/broker/internal/recording"
	"h5i.dev/h5i/broker/internal/verb"
)

// Recorder is a session's recording, as requests see it.
type Recorder struct {
	*recording.Writer
	// ByPerson reports whether a person has control. What they type is not known until they hand the page back.
	ByPerson func() bool
}

// capture collects what --record keeps of one exchange. A nil capture keeps nothing.
type capture struct {
	recording.Exchange
	client     *Client
	sent, body []byte
	isPrivate  bool
}

// asRecorded returns what a hop's exchange is found by.
func (c *Client) asRecorded(h *hop) recording.Request {
	decision := c.decisionFor(h)
	request := recording.Request{Method: decision.Method, URL: decision.URL, ID: h.ID}
	if len(h.body) == 0 {
		return request
	}
	body := c.config.Secrets.ScrubSent(string(h.body))
	if _, parameters, _ := mime.ParseMediaType(h.header.Get("Content-Type")); parameters["boundary"] != "" {
		body = strings.ReplaceAll(body, parameters["boundary"], "")
	}
	request.SentKey = recording.Digest([]byte(body))
	return request
}

// capture starts on a hop that has just been recorded as allowed.
func (c *Client) capture(h *hop, cached bool) *capture {
	recorder, vault := c.config.Recorder, c.config.Secrets
	if recorder == nil {
		return nil
	}
	k := &capture{client: c, isPrivate: vault.IsPrivate(), Exchange: recording.Exchange{
		Request: c.asRecorded(h), Cause: h.Cause, Cached: cached, Decided: recorder.Turn(),
	}}
	switch {
	case len(h.body) == 0:
	case recorder.ByPerson():
		k.SentWithheld, k.SentKey = true, "" // with which a password could be guessed
	default:
		k.sent, k.SentType = []byte(vault.ScrubSent(string(h.body))), vault.Scrub(h.header.Get("Content-Type"))
	}
	return k
}

// holdBack records the refusal of a hop that the policy allows. When that came depends on timing, so a recording keeps it.
func (c *Client) holdBack(h *hop, cause error) *Error {
	seq, failure := c.recordRefusalAt(h, 0, cause)
	if k := c.capture(h, false); k != nil && seq != 0 {
		k.HeldBack, k.sent = true, nil
		(&exchange{seq: seq, capture: k, unheard: h.unheard}).conclude(failure)
	}
	return failure
}

// unheard holds the ends of a page's exchanges that have failed, until the session has heard of that.
// A replay must give the failure in the same verb as the one whose answer told of it.
type unheard []func()

func (u *unheard) release() {
	for _, end := range *u {
		end()
	}
	*u = nil
}

// conclude ends an exchange for the recording that keeps it or plays it.
func (x *exchange) conclude(failure *Error) {
	if x.capture == nil && x.played == nil {
		return
	}
	end := func() {
		x.capture.keep(x, failure)
		x.played.End()
	}
	if failure != nil && !x.retried && x.unheard != nil {
		*x.unheard = append(*x.unheard, end)
		return
	}
	end()
}

// answer notes the head of the response.
func (k *capture) answer(status int, statusText string, header http.Header, length int64) {
	if k == nil {
		return
	}
	config := &k.client.config
	k.Answered, k.Whole = config.Recorder.Turn(), length == 0
	k.Head = &recording.Head{Status: status, StatusText: config.Secrets.Scrub(statusText), Length: length}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			// A cookie that no script can read makes no difference to a replay.
			if name == "Set-Cookie" && (!config.Script || strings.Contains(strings.ToLower(value), "httponly")) {
				value = recording.WithoutCookieValue(value)
			}
			k.Head.Lines = append(k.Head.Lines, []byte(config.Secrets.Scrub(name)), []byte(config.Secrets.Scrub(value)))
		}
	}
}

// tee returns a reader of a decoded body that keeps what is read.
func (k *capture) tee(decoded io.Reader) io.Reader {
	if k == nil {
		return decoded
	}
	return &capturingReader{k, decoded, false}
}

type capturingReader struct {
	capture *capture
	source  io.Reader
	isCut   bool // an endless stream has passed the size of the largest response
}

func (r *capturingReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	k := r.capture
	r.isCut = r.isCut || int64(len(k.body)) > k.client.config.MaxBody
	if !r.isCut {
		k.body = append(k.body, p[:n]...)
		k.Whole = err == io.EOF
	}
	return n, err
}

// cutAt drops what was read and then refused.
func (k *capture) cutAt(size int64) {
	if k != nil {
		k.body, k.Whole = k.body[:min(size, int64(len(k.body)))], false
	}
}

// keep ends the capture with its exchange.
func (k *capture) keep(x *exchange, failure *Error) {
	if k == nil {
		return
	}
	recorder, vault := k.client.config.Recorder, k.client.config.Secrets
	if k.isPrivate || vault.IsPrivate() {
		recorder.Omit(x.seq, recording.PrivateLogin)
		return
	}
	if k.Head == nil && x.response != nil { // a WebSocket's handshake, or a challenge
		k.answer(x.response.StatusCode, "", x.response.Header, -1)
	}
	k.Ended, k.Retried = recorder.Turn(), x.retried
	if failure != nil {
		k.Failure = &recording.Failure{Kind: string(failure.Kind), Message: vault.ScrubRecord(failure.Message), Abandoned: failure.abandoned}
		if failure.Refusal != nil {
			k.Failure.Flag, k.Failure.Code = vault.Scrub(failure.Refusal.Flag), verb.AsError(failure, "").Code
		}
	}
	items := []recording.Item{recording.JSON(recording.ExchangePart, k.Exchange)}
	if k.sent != nil {
		items = append(items, recording.Item{Name: recording.SentPart, Data: k.sent})
	}
	if k.Head != nil {
		items = append(items, recording.Item{Name: recording.BodyPart, Data: k.scrubbedBody()})
	}
	recorder.Keep(x.seq, items...)
}

func (k *capture) scrubbedBody() []byte {
	vault := k.client.config.Secrets
	if !vault.HasMasks() {
		return k.body
	}
	body := vault.ScrubBody(k.body, k.Head.Header().Get("Content-Type"))
	if !k.Whole { // scrubbing cannot know the first half of a secret, so it ends with the last whole line
		body = body[:bytes.LastIndexByte(body, '\n')+1]
	}
	return body
}
