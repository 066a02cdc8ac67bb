package broker

import (
	"bytes"
	"encoding/binary"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
)

const (
	fuzzSecret   = "hunter2-Zq9!x"
	hiddenCookie = "only-for-http"
)

// FuzzRenderer has a renderer send two messages and a reply for every call of a whole session.
// No verb may panic or print a secret or an escape, and the receipt must open.
func FuzzRenderer(f *testing.F) {
	const text = "a \x1b[2J\u202e " + fuzzSecret
	request := wire.Request{ID: 1, Method: "POST", URL: "in?" + fuzzSecret, Origin: "own", Mode: "cors", Body: []byte(text), Headers: []wire.Header{{Name: "x-a", Value: "b"}}}
	area := wire.StorageArea{Origin: "own"}
	page := wire.Reply{
		Title: text, Text: `{"a":"` + fuzzSecret + `"}`, NextRef: 9, Notes: []string{text}, Console: []wire.ConsoleEntry{{Level: "log", Text: text, Source: text}},
		Nodes:   []wire.Node{{Role: "link", Name: text, Ref: 1, Href: text, Level: 2, Box: &wire.Box{X: 1}}, {Depth: 1, Role: "textbox", Value: text, HasValue: true, Checked: wire.Mixed}},
		Picture: &wire.Picture{PNG: []byte("\x89PNG\r\n\x1a\n"), Width: 1, Height: 1, Texts: []string{"a"}},
	}
	for _, seed := range [][3]wire.Up{
		{{Request: &request}, {Abort: &wire.Abort{ID: 1}}, {Reply: &page}},
		{{Request: &wire.Request{ID: 1, URL: "!x", Destination: wire.ForFrame}}, {Request: &wire.Request{ID: 2, URL: "away", Stream: true}},
			{Reply: &wire.Reply{Failure: &wire.Failure{Code: "refused", Message: text, Request: 1}}}},
		{{Request: &wire.Request{ID: 1, URL: "ws", Destination: wire.ForWebSocket, Protocols: []string{"p"}}}, {Send: &wire.Chunk{ID: 1, Data: []byte(text), CloseCode: 1000}},
			{Reply: &wire.Reply{Saved: &wire.File{Name: "../" + text, Type: text, Data: []byte(text)}}}},
		{{SetCookie: &wire.SetCookie{URL: "a", Cookie: "hidden=1; Path=/"}}, {Question: &wire.Question{CookiesFor: "a"}},
			{Reply: &wire.Reply{History: []wire.HistoryChange{{URL: "b#" + text, State: []byte("1")}}, Navigation: &wire.Navigation{Delta: -1}}}},
		{{Store: &wire.Store{Area: area, Item: wire.StorageItem{Key: "k", Value: text}}}, {Question: &wire.Question{Storage: &area}},
			{Reply: &wire.Reply{Navigation: &wire.Navigation{Request: request, Download: true, Filename: text}}}},
		{{Question: &wire.Question{FontFile: new(-1)}}, {Request: &wire.Request{ID: 1, URL: "a", Destination: wire.ForImage, Referrer: text}},
			{Reply: &wire.Reply{Navigation: &wire.Navigation{Request: wire.Request{Method: "GET", URL: "away"}}}}},
	} {
		f.Add(encodeUp(seed[0]), encodeUp(seed[1]), encodeUp(seed[2]))
	}
	var strayed atomic.Bool
	unlisted := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strayed.Store(true) }))
	defer unlisted.Close()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("Set-Cookie", "hidden="+hiddenCookie+"; HttpOnly"); r.URL.Path == "/away" {
			http.Redirect(w, r, unlisted.URL, http.StatusFound)
		}
		_, _ = io.WriteString(w, "<p>page")
	}))
	defer site.Close()

	f.Fuzz(func(t *testing.T, first, second, last []byte) {
		messages := []*wire.Up{decodeUp(first), decodeUp(second), decodeUp(last)}
		for _, up := range messages {
			if up == nil {
				return // wire's FuzzDecode has these
			}
			aimAt(up, site.URL, unlisted.URL)
		}
		if messages[2].Reply == nil {
			return // a call would wait out its deadline
		}
		var sawCookie atomic.Bool
		output := driveSession(t, site.URL, func(r io.Reader, w io.Writer) error {
			return playBack(wire.RendererEnd(r, w), messages, func(down *wire.Down) {
				if bytes.Contains(phrase.JSON(down), []byte(hiddenCookie)) {
					sawCookie.Store(true)
				}
			})
		})
		for _, forbidden := range []string{"a fault in h5i itself", "serving it failed", fuzzSecret, "\x1b", "\u202e"} {
			if before, after, found := strings.Cut(output, forbidden); found {
				t.Errorf("%q is between %q and %.200q", forbidden, before[max(0, len(before)-200):], after)
			}
		}
		if strayed.Load() || sawCookie.Load() {
			t.Errorf("an unlisted host was reached: %v; an HttpOnly cookie was given out: %v", strayed.Load(), sawCookie.Load())
		}
	})
}

// encodeUp returns a message without its length, which mutation would nearly always make wrong.
func encodeUp(up wire.Up) []byte {
	var frame bytes.Buffer
	_ = wire.RendererEnd(nil, &frame).Send(&up)
	return frame.Bytes()[4:]
}

func decodeUp(message []byte) *wire.Up {
	frame := append(binary.BigEndian.AppendUint32(nil, uint32(len(message))), message...)
	up, _ := wire.BrokerEnd(bytes.NewReader(frame), nil).Receive()
	return up
}

// aimAt makes each URL a path on the site, or after "!" on the unlisted server, so that
// no input can name a host that is not the test's. The origin "own" becomes the site's.
func aimAt(up *wire.Up, site, unlisted string) {
	url := func(address *string) {
		if path, isUnlisted := strings.CutPrefix(*address, "!"); isUnlisted {
			*address = unlisted + "/" + path
		} else {
			*address = site + "/" + path
		}
	}
	origin := func(name *string) {
		if *name == "own" {
			*name = site
		}
	}
	switch {
	case up.Request != nil:
		url(&up.Request.URL)
		origin(&up.Request.Origin)
	case up.SetCookie != nil:
		url(&up.SetCookie.URL)
	case up.Store != nil:
		origin(&up.Store.Area.Origin)
	case up.Question != nil:
		if url(&up.Question.CookiesFor); up.Question.Storage != nil {
			origin(&up.Question.Storage.Origin)
		}
	case up.Reply != nil:
		for i := range up.Reply.History {
			url(&up.Reply.History[i].URL)
		}
		if navigation := up.Reply.Navigation; navigation != nil {
			url(&navigation.Request.URL)
			origin(&navigation.Request.Origin)
		}
	}
}

// playBack sends the messages for each call, and the last only once the requests among them are answered.
// It lets pages load in peace, since a session whose open fails is over.
func playBack(conn *rendererEnd, messages []*wire.Up, see func(*wire.Down)) error {
	owesReply, unanswered := false, 0
	for {
		down, err := conn.Receive()
		if err != nil {
			return err
		}
		switch see(down); {
		case down.Start != nil:
			_ = conn.Send(&wire.Up{Ready: &wire.Ready{}})
		case down.Call != nil && down.Call.Load != nil:
			_ = conn.Send(&wire.Up{Reply: &wire.Reply{}})
		case down.Call != nil:
			owesReply, unanswered = true, 0
			for _, up := range messages[:len(messages)-1] {
				if _ = conn.Send(up); up.Request != nil {
					unanswered++
				}
			}
		case down.Response != nil:
			unanswered--
		}
		if owesReply && unanswered <= 0 {
			owesReply = false
			_ = conn.Send(messages[len(messages)-1])
		}
	}
}

// driveSession takes a session through each kind of verb, and returns all that they printed, and its receipt.
func driveSession(t *testing.T, address string, renderer func(io.Reader, io.Writer) error) string {
	t.Setenv("H5I_SECRET_PASS", fuzzSecret)
	open := verb.Command{Verb: "open", Args: verb.Args{"url": {address}, "eval": {"true"}, "secret": {"PASS"}}}
	s := beginUnsplit(t, renderer, open)
	output, failure := s.Perform(t.Context(), open)
	if failure != nil {
		t.Fatal(failure)
	}
	for _, command := range []verb.Command{
		{Verb: "snapshot", Args: verb.Args{"urls": {"true"}, "boxes": {"true"}}},
		{Verb: "click", Args: verb.Args{"target": {"@e1"}}},
		{Verb: "type", Args: verb.Args{"target": {"@e1"}, "text": {"$H5I_SECRET_PASS"}}},
		{Verb: "snapshot", Args: verb.Args{"delta": {"true"}}, JSON: true},
		{Verb: "find", Args: verb.Args{"text": {"a"}}},
		{Verb: "markdown"},
		{Verb: "eval", Args: verb.Args{"script": {"a"}}, JSON: true},
		{Verb: "console"},
		{Verb: "screenshot"},
		{Verb: "back"},
	} {
		answer, failure := s.Perform(t.Context(), command)
		if output = append(output, answer...); failure != nil {
			output = append(output, failure.Plain()...)
		}
	}
	if err := s.End(store.Closed, "the test is done"); err != nil {
		t.Fatal(err)
	}
	log, _ := os.ReadFile(s.Plan().Dir.Receipt())
	if _, err := receipt.Read(bytes.NewReader(log), receipt.Expect{}, func(receipt.Record) {}); err != nil {
		t.Errorf("the receipt does not open: %v", err)
	}
	return string(output) + string(log)
}
