package broker

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"h5i.dev/h5i/broker/internal/live"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer"
)

// busyPage keeps every channel between a broker and a renderer in use.
const busyPage = `<link rel=stylesheet href=/a.css><iframe src=/frame></iframe><img src=/a.png>
<input id=field><button id=save onclick="fetch('/save', {method: 'POST'})">Save</button><a id=file href=/file>File</a>
<form method=post action=/><button id=send>Send</button></form><a id=next href=/?next>Next</a>
<button id=popup onclick="window.open('/popup')">Popup</button><script>
	new Worker('/worker.js').onmessage = event => localStorage.last = event.data
	new EventSource('/events').onmessage = event => document.cookie = 'seen=' + event.data
	for (let i = 0; i < 10; i++) fetch('/data?' + i).then(r => r.text()).then(text => console.log(text))
</script>`

func serveBusySite(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/":
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, busyPage)
	case "/worker.js":
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, `fetch('/data').then(r => r.text()).then(postMessage)`)
	case "/events":
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, "data: 1\n\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	case "/popup":
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, `<script>fetch('/data').then(() => { opener.postMessage(localStorage.last); close() })</script>`)
	case "/file":
		w.Header().Set("Content-Disposition", "attachment")
	default:
		fmt.Fprint(w, "data")
	}
}

// This is for the race detector, which sees only one process: an agent, a second agent that
// keeps cancelling, a watcher and a person who approves all use one session with a real renderer.
func TestABrokerAndItsRendererTogether(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(serveBusySite))
	defer site.Close()
	open := verb.Command{Verb: "open", Args: verb.Args{"url": {site.URL}, "eval": {"true"}, "confirm": {"true"}, "timeout": {"2m"}}}
	s := beginUnsplit(t, renderer.Serve, open)
	view := live.Attach(s)
	perform := func(ctx context.Context, step string) (string, *verb.Error) {
		command, err := verb.ParseCommand("", []byte(step))
		if err != nil {
			t.Error(err)
		}
		output, failure := s.Perform(ctx, command)
		return string(output), failure
	}
	if _, failure := s.Perform(t.Context(), open); failure != nil {
		t.Fatal(failure)
	}
	if _, failure := perform(t.Context(), `{"verb": "view"}`); failure != nil {
		t.Fatal(failure)
	}

	var others sync.WaitGroup
	beside := func(work func()) { others.Go(work) }
	var frames uint64
	for range 3 {
		for _, step := range []string{
			`{"verb": "type", "target": "#field", "text": "words"}`, `{"verb": "click", "target": "#save"}`,
			`{"verb": "click", "target": "#file"}`, `{"verb": "snapshot", "boxes": true}`, `{"verb": "click", "target": "#send"}`,
			`{"verb": "screenshot"}`, `{"verb": "click", "target": "#next"}`, `{"verb": "back"}`, `{"verb": "console"}`,
			`{"verb": "click", "target": "#popup"}`, `{"verb": "tab", "new": true, "id": "/"}`, `{"verb": "tab", "close": true}`,
		} {
			beside(func() {
				var scene live.Scene
				encoded, _ := view.Answer(&live.Request{Watcher: "w"})
				if json.Unmarshal(encoded, &scene) == nil {
					frames = scene.Frame
				}
			})
			beside(func() {
				ctx, cancel := context.WithCancel(t.Context())
				go cancel()
				_, _ = perform(ctx, `{"verb": "eval", "script": "fetch('/data')"}`)
			})
			beside(func() { _, _ = perform(t.Context(), `{"verb": "approve"}`) })
			if _, failure := perform(t.Context(), step); failure != nil && failure.Code != verb.AwaitingApproval {
				t.Errorf("%s: %v", step, failure)
			}
			others.Wait()
		}
	}
	beside(func() { _, _ = perform(t.Context(), `{"verb": "reload"}`) })
	if output, failure := perform(t.Context(), `{"verb": "lock", "offline": true}`); failure != nil || !strings.Contains(output, "Locked") {
		t.Errorf("lock: %s %v", output, failure)
	}
	beside(func() { _, _ = view.Answer(&live.Request{Watcher: "w"}) })
	if err := s.End(store.Closed, "the test is done"); err != nil {
		t.Error(err)
	}
	others.Wait()
	if record := s.Status(); record.FinalHash == "" {
		t.Errorf("after %d frames the session is %s: %s", frames, record.State, record.Reason)
	}
}
