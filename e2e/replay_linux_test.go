package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"h5i.dev/h5i/broker"
	"h5i.dev/h5i/e2e/testenv"
)

func (u *operator) replays(idOrFile string) {
	u.t.Helper()
	for range rounds(2, 20) {
		u.must("replay", idOrFile)
	}
}

const racingPage = `<!doctype html><ol id=log></ol><button id=race>Race</button><button id=talk>Talk</button>
<button id=slow onclick="fetch('/slow').then(r => r.text()).then(say)">Slow</button>
<button id=bye onclick="socket.close(3000, 'bye'); events.close()">Bye</button>
<iframe srcdoc="<script>fetch('/jitter?frame').then(() => parent.say('frame ' + Math.random()))</script>"></iframe>
<script>
function say(text) { log.appendChild(document.createElement("li")).append(text + " at " + performance.now()) }
const socket = new WebSocket("/socket"), events = new EventSource("/events");
socket.onmessage = events.onmessage = e => say(e.data);
socket.onclose = e => say("closed " + e.code + e.reason);
new Worker(URL.createObjectURL(new Blob(["postMessage(Math.random() + ' ' + Date.now())"]))).onmessage = e => say(e.data);
talk.onclick = () => socket.send("hello " + Math.random());
race.onclick = async () => {
	for (let i = 0; i < 12; i++) {
		fetch("/jitter?" + i % 4, {method: i % 2 ? "POST" : "GET", body: i % 2 ? "n" + i : null}).then(r => r.text()).then(say);
		setTimeout(say, i * 3, "timer " + i);
	}
	fetch(OTHER + "/jitter", {method: "PUT", body: Date.now()}).then(r => r.text()).then(say);
	fetch("/reset").catch(() => say("reset"));
	fetch("/cached").then(r => r.text()).then(say);
	const stop = new AbortController;
	fetch("/never", {signal: stop.signal}).catch(() => say("aborted"));
	setTimeout(() => stop.abort(), 30);
	const reader = (await fetch("/pieces")).body.getReader();
	for (let piece; !(piece = await reader.read()).done;) say("piece of " + piece.value.length);
};
</script>`

// The server answers in an order of its own, and the page shows that order and every time.
func TestReplayKeepsTheOrderOfArrival(t *testing.T) {
	t.Parallel()
	slow, more := make(chan struct{}), make(chan string, 1)
	var other *witness
	handle := func(out http.ResponseWriter, r *http.Request) {
		out.Header().Set("Access-Control-Allow-Origin", "*")
		out.Header().Set("Access-Control-Allow-Methods", "PUT")
		switch r.URL.Path {
		case "/":
			fmt.Fprint(out, strings.Replace(racingPage, "OTHER", "'"+other.URL+"'", 1))
		case "/jitter":
			time.Sleep(rand.N(20 * time.Millisecond)) //nolint:gosec // any order must replay
			fmt.Fprint(out, r.Method, r.URL, time.Now().Nanosecond())
		case "/cached":
			out.Header().Set("Cache-Control", "max-age=600")
			fmt.Fprint(out, "cached")
		case "/pieces":
			for i := range 4 {
				fmt.Fprint(out, strings.Repeat("x", 10+i*3000))
				out.(http.Flusher).Flush()
				time.Sleep(5 * time.Millisecond)
			}
		case "/reset":
			panic(http.ErrAbortHandler)
		case "/never":
			<-r.Context().Done()
		case "/slow":
			<-slow
			fmt.Fprint(out, "the slow one")
		case "/events":
			streamEvents(out, r, more)
		case "/socket":
			echoMessages(out, r)
		}
	}
	other = newWitness(t, handle)
	site, u := newWitness(t, handle), newOperator(t)
	u.must("open", site.URL, "--script", "--record", "--allow", strings.TrimPrefix(other.URL, "http://"))
	for _, button := range []string{"#race", "#talk", "#race", "#slow"} {
		u.must("click", button)
		u.must("text")
	}
	close(slow)
	more <- "a later event"
	u.must("wait", "--text", "the slow one")
	u.must("wait", "--text", "a later event")
	u.must("click", "#bye")
	shown := u.must("text").output
	for _, wanted := range []string{"echo hello", "closed 3000bye", "PUT/jitter", "reset", "aborted", "piece of", "frame 0.", "first event"} {
		if !strings.Contains(shown, wanted) {
			t.Errorf("the page lacks %q: %s", wanted, shown)
		}
	}
	u.must("close")
	site.Close()
	other.Close()
	u.replays("default")
	if har := u.must("audit", "--format", "har").output; !strings.Contains(har, `"data":"echo hello`) {
		t.Errorf("the HAR lacks the socket's messages: %s", har)
	}
}

func streamEvents(out http.ResponseWriter, r *http.Request, more <-chan string) {
	out.Header().Set("Content-Type", "text/event-stream")
	for event := "first event"; ; {
		fmt.Fprintf(out, "data: %s\n\n", event)
		out.(http.Flusher).Flush()
		select {
		case event = <-more:
		case <-r.Context().Done():
			return
		}
	}
}

func echoMessages(out http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(out, r, nil)
	for message := []byte("welcome"); err == nil; {
		_ = conn.Write(r.Context(), websocket.MessageText, append([]byte("echo "), message...))
		_, message, err = conn.Read(r.Context())
	}
}

func TestReplayOfAWatchedSession(t *testing.T) {
	t.Parallel()
	site := newWitness(t, func(out http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(out, `<!doctype html><p id=count>0</p><script>setInterval(() => fetch("/poll").then(() => count.textContent++), 1100)</script>`)
	})
	u := newOperator(t)
	u.must("open", site.URL, "--script", "--record")
	viewer := openTab(t, (&watched{t, u.home, site.URL}).view())
	u.await("the page to poll while it is only watched", func() bool {
		site.mu.Lock()
		defer site.mu.Unlock()
		return site.seen[site.URL+"/poll"] > 1
	})
	if shown := u.must("text").output; strings.Contains(shown, `"text":"0`) {
		t.Fatal(shown)
	}
	u.replays("default")

	viewer.send(broker.Input{Kind: "take"})
	viewer.await(func(scene broker.Scene) bool { return scene.Holder })
	viewer.send(broker.Input{Kind: "click", X: 5, Y: 5}, broker.Input{Kind: "release"})
	viewer.await(func(scene broker.Scene) bool { return scene.Control == "agent" })
	if r := u.run("replay", "default"); r.OK || !strings.Contains(r.output, "what a person does is not recorded") {
		t.Error(r.output)
	}
}

func TestAServerRecordsForItsCallers(t *testing.T) {
	t.Parallel()
	site, host := newPlainSite(t)
	u := newOperator(t)
	server := u.serve("--record", "--allow", host)
	if r := server.call(controllerToken, "open", params{"url": site.URL, "ephemeral": true}); r.Error.Code != "refused" {
		t.Errorf("a caller got out of the recording: %s", r.output)
	}
	var opened struct{ Session string }
	_ = json.Unmarshal([]byte(server.call(controllerToken, "open", params{"url": site.URL}).output), &opened)
	server.call(controllerToken, "navigate", params{"url": "https://elsewhere.example/"})
	server.call(controllerToken, "screenshot", nil)
	server.call(controllerToken, "close", nil)
	if r := u.must("replay", opened.Session); !strings.Contains(r.output, `"verbs":3`) {
		t.Error(r.output)
	}
}

const readWARC = `
import {WARCParser} from "warcio";
import {createReadStream} from "node:fs";
import {createHash} from "node:crypto";
for await (const record of new WARCParser(createReadStream(process.argv[1]))) {
	const body = await record.readFully(true);
	const head = record.httpHeaders;
	console.log(record.warcType, record.warcTargetURI, head?.statusCode || head?.method, createHash("sha256").update(body).digest("hex"));
}`

func TestWARCOpensInWarcio(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("apps/node_modules/warcio"); err != nil {
		testenv.Missing(t, "warcio is not installed; run npm ci in e2e/apps")
	}
	const page, binary = `<form method=post action=/file><input name=q value=é><button>Go</button></form>`, "\x00\xff\r\n\r\nWARC/1.1\r\n"
	site := newWitness(t, func(out http.ResponseWriter, r *http.Request) {
		out.Header().Set("Content-Type", map[string]string{"/": "text/html; charset=utf-8", "/file": "application/octet-stream"}[r.URL.Path])
		out.(http.Flusher).Flush() // which makes it chunked
		fmt.Fprint(out, map[string]string{"/": page, "/file": binary}[r.URL.Path])
	})
	u := newOperator(t)
	u.must("open", site.URL, "--record")
	u.must("click", "button")
	archive, err := u.command("browser", "audit", "--format", "warc").Output()
	path := filepath.Join(t.TempDir(), "session.warc")
	if err := errors.Join(err, os.WriteFile(path, archive, 0o600)); err != nil {
		t.Fatal(err)
	}
	node := exec.Command(testenv.Program(t, "node"), "--input-type=module", "-e", readWARC, path)
	node.Dir = "apps"
	read, err := node.CombinedOutput()
	_, records, _ := strings.Cut(string(read), "\n") // past the warcinfo
	wanted := fmt.Sprintf("response %[1]s/ 200 %[2]x\nrequest %[1]s/ GET %[3]x\nresponse %[1]s/file 200 %[4]x\nrequest %[1]s/file POST %[5]x\n",
		site.URL, sha256.Sum256([]byte(page)), sha256.Sum256(nil), sha256.Sum256([]byte(binary)), sha256.Sum256([]byte("q=%C3%A9")))
	if err != nil || records != wanted {
		t.Errorf("%v: warcio read\n%s\nand not\n%s", err, read, wanted)
	}
}
