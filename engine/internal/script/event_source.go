package script

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"h5i.dev/h5i/engine/internal/charset"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/mimetype"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/internal/weburl"
)

const sourceConnecting, sourceOpen, sourceClosed = 0, 1, 2

// eventSource follows https://html.spec.whatwg.org/#server-sent-events.
type eventSource struct {
	eventTarget
	url, lastID     string
	withCredentials bool
	state           int
	retry           time.Duration
	transfer        *page.Transfer

	decoder          *textDecoder
	unfinished, kind string
	afterCR          bool
	data             []string
}

func (s *eventSource) connect(r *realm) {
	wanted := resource.Request{URL: s.url, Mode: "cors", Credentials: either(s.withCredentials, "include", "same-origin"),
		Label: resource.Label{Type: "EventSource"},
		Cache: "no-store", Stream: true, Headers: resource.Headers{{Name: "accept", Value: "text/event-stream"}}}
	if s.lastID != "" {
		wanted.Headers = append(wanted.Headers, resource.Header{Name: "last-event-id", Value: s.lastID})
	}
	s.decoder, s.unfinished, s.kind, s.data = newTextDecoder(charset.UTF8), "", "", nil
	s.transfer = r.frame.Fetch(wanted, func(head *resource.Response) {
		switch kind, _ := mimetype.Parse(head.Headers.Get("content-type")); {
		case head.Error != "" && !head.Refused:
			s.reconnect()
		case head.Status != 200 || kind.Essence != "text/event-stream":
			s.close()
			s.fire("error")
		default:
			s.state = sourceOpen
			s.fire("open")
			s.receive(&resource.Chunk{Data: head.Body, Last: !head.Streaming})
		}
	}, s.receive)
}

func (s *eventSource) close() {
	s.state = sourceClosed
	s.transfer.Abort()
}

func (s *eventSource) reconnect() {
	s.state = sourceConnecting
	s.fire("error")
	s.r.frame.After(s.retry, func() {
		if s.state == sourceConnecting {
			s.connect(s.r)
		}
	})
}

func (s *eventSource) receive(chunk *resource.Chunk) {
	text, _ := s.decoder.decode(chunk.Data, false)
	if s.afterCR {
		text = strings.TrimPrefix(text, "\n")
	}
	s.afterCR = strings.HasSuffix(text, "\r")
	lines := strings.Split(infra.NormalizeNewlines(text), "\n")
	lines[0] = s.unfinished + lines[0]
	s.unfinished = lines[len(lines)-1]
	for _, line := range lines[:len(lines)-1] {
		s.readLine(line)
	}
	if chunk.Last && s.state == sourceOpen {
		s.reconnect()
	}
}

func (s *eventSource) readLine(line string) {
	name, value, _ := strings.Cut(line, ":")
	switch value = strings.TrimPrefix(value, " "); {
	case line == "":
		if s.data != nil && s.state == sourceOpen {
			s.dispatch(s.r.newEvent("MessageEvent", cmp.Or(s.kind, "message"), 0, field{"data", str(strings.Join(s.data, "\n"))},
				field{"lastEventId", str(s.lastID)}, field{"origin", str(weburl.Origin(s.url))}))
		}
		s.data, s.kind = nil, ""
	case name == "data":
		s.data = append(s.data, value)
	case name == "event":
		s.kind = value
	case name == "id" && !strings.Contains(value, "\x00"):
		s.lastID = value
	case name == "retry":
		if delay, err := strconv.ParseUint(value, 10, 31); err == nil {
			s.retry = time.Duration(delay) * time.Millisecond
		}
	}
}

func (r *realm) defineEventSource(c class[*eventSource]) {
	c.constructor(1, func(a args) *eventSource {
		s := &eventSource{url: r.resolve(a.str(0), "SyntaxError"), withCredentials: a.options(1).bool("withCredentials"), retry: 3 * time.Second}
		s.connect(r)
		return s
	})
	c.constants(0, "CONNECTING OPEN CLOSED")
	c.handlers("open message error")
	c.text("url", func(s *eventSource) string { return s.url }, nil)
	c.flag("withCredentials", func(s *eventSource) bool { return s.withCredentials }, nil)
	c.integer("readyState", func(s *eventSource) int { return s.state }, nil)
	c.action("close", 0, func(s *eventSource, _ args) { s.close() })
}
