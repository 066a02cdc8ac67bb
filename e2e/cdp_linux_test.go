package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"

	"h5i.dev/h5i/receipt"
)

// debugger is a bare client of h5i cdp, attached to one page.
type debugger struct {
	t       *testing.T
	conn    *websocket.Conn
	session string
	lastID  int
	unread  []cdpMessage
}

type cdpMessage struct {
	ID             int
	Method         string
	Params, Result json.RawMessage
	Error          struct{ Message string }
	whole          string
}

func attach(t *testing.T, endpoint string) *debugger {
	conn, _, err := websocket.Dial(t.Context(), endpoint, nil) //nolint:bodyclose // the library owns the body
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.CloseNow() })
	conn.SetReadLimit(-1)
	d := &debugger{t: t, conn: conn}
	d.openPage()
	return d
}

func (d *debugger) openPage() {
	d.session = ""
	target := field(d.call("Target.createTarget", params{"url": "about:blank"}).Result, "targetId")
	d.session = field(d.call("Target.attachToTarget", params{"targetId": target, "flatten": true}).Result, "sessionId")
	d.call("Page.enable", nil)
}

func field(object json.RawMessage, name string) string {
	var members map[string]any
	_ = json.Unmarshal(object, &members)
	return fmt.Sprint(members[name])
}

func (d *debugger) write(message []byte) {
	if err := d.conn.Write(d.t.Context(), websocket.MessageText, message); err != nil {
		d.t.Fatal(err)
	}
}

func (d *debugger) send(method string, arguments params) (id int) {
	d.lastID++
	message, _ := json.Marshal(params{"id": d.lastID, "method": method, "params": arguments, "sessionId": d.session})
	d.write(message)
	return d.lastID
}

func (d *debugger) next(isWanted func(cdpMessage) bool) cdpMessage {
	d.t.Helper()
	ctx, cancel := context.WithTimeout(d.t.Context(), 2*time.Minute)
	defer cancel()
	for {
		if i := slices.IndexFunc(d.unread, isWanted); i >= 0 {
			found := d.unread[i]
			d.unread = slices.Delete(d.unread, i, i+1)
			return found
		}
		_, data, err := d.conn.Read(ctx)
		message := cdpMessage{whole: string(data)}
		if err != nil || json.Unmarshal(data, &message) != nil {
			d.t.Fatalf("%v %s; unread: %v", err, data, d.unread)
		}
		d.unread = append(d.unread, message)
	}
}

func (d *debugger) answer(id int) cdpMessage {
	return d.next(func(m cdpMessage) bool { return m.ID == id && m.Method == "" })
}

func (d *debugger) event(method string) cdpMessage {
	return d.next(func(m cdpMessage) bool { return m.Method == method })
}

func (d *debugger) call(method string, arguments params) cdpMessage {
	return d.answer(d.send(method, arguments))
}

func (d *debugger) evaluate(source string) (id int) {
	return d.send("Runtime.evaluate", params{"expression": source, "awaitPromise": true})
}

func (d *debugger) visit(url string) {
	d.unread = nil
	d.call("Page.navigate", params{"url": url})
	d.event("Page.loadEventFired")
}

func (d *debugger) has(message cdpMessage, want string) {
	d.t.Helper()
	if !strings.Contains(message.whole, want) {
		d.t.Errorf("got %.500s, want %s in it", message.whole, want)
	}
}

func newEchoSite(t *testing.T) *witness {
	return newWitness(t, func(out http.ResponseWriter, r *http.Request) {
		out.Header().Set("Content-Type", "text/html")
		if r.URL.Path == "/file" {
			out.Header().Set("Content-Disposition", "attachment; filename=../../file.txt")
		}
		fmt.Fprintf(out, "<title>%s %s</title><input type=file>", r.Method, r.Host)
	})
}

func TestCDPKeepsAClientUnderTheCeiling(t *testing.T) {
	t.Parallel()
	u, site, other := newOperator(t), newEchoSite(t), newEchoSite(t)
	endpoint, stop := u.cdp("--allow", site.host(), "--read-only")
	d := attach(t, endpoint)
	private := u.privateFile("not for pages")
	for _, url := range []string{other.URL, "file://" + private, "view-source:" + other.URL} {
		d.has(d.call("Page.navigate", params{"url": url}), "net::ERR_BLOCKED_BY_CLIENT (h5i: ")
	}
	d.has(d.call("Target.createBrowserContext", params{"proxyServer": other.URL}), "cannot choose its proxy")

	d.visit(site.URL)
	d.call("Fetch.enable", nil)
	for _, test := range []struct {
		method  string
		changes params
		want    string
	}{
		{"Fetch.continueRequest", params{"url": other.URL + "/rewritten"}, "blocked"},
		{"Fetch.continueRequest", params{"url": "file://" + private}, "blocked"},
		{"Fetch.continueRequest", params{"method": "POST"}, "blocked"},
		{"Fetch.continueRequest", params{"method": "CONNECT"}, "blocked"},
		{"Fetch.continueRequest", params{"url": site.URL + "/rewritten"}, "GET " + site.host()},
		{"Fetch.continueRequest", params{"headers": []params{{"name": "Host", "value": other.host()}}}, "GET " + site.host()},
		{"Fetch.fulfillRequest", params{"responseCode": 200, "body": []byte("made up")}, "made up"},
	} {
		fetching := d.evaluate(`fetch('/asked').then(r => r.text(), () => 'blocked')`)
		test.changes["requestId"] = field(d.event("Fetch.requestPaused").Params, "requestId")
		d.call(test.method, test.changes)
		d.has(d.answer(fetching), test.want)
	}
	stop()

	u.checkAccounted(site, other)
	u.checkSealed()
	if len(other.seen) > 0 || site.count("/asked") != 1 {
		t.Errorf("the other site saw %v, and the allowed one %v", other.seen, site.seen)
	}
	var recorded strings.Builder
	u.eachRecord(func(_ string, record receipt.Record) {
		if q := record.Request; q != nil {
			fmt.Fprintln(&recorded, q.Decision, q.Actor, q.Method, q.URL, q.Reason)
		}
	})
	for _, want := range []string{
		"deny agent GET " + other.URL + "/rewritten", "deny agent POST " + site.URL + "/asked", "deny agent GET file://" + private,
		"/rewritten rewritten by the client from GET " + site.URL + "/asked", "/asked the client answered it, so nothing was sent",
	} {
		if !strings.Contains(recorded.String(), want) {
			t.Errorf("the receipts lack %q:\n%s", want, &recorded)
		}
	}
}

func TestCDPTouchesOnlyTheFoldersThatWereNamed(t *testing.T) {
	t.Parallel()
	u, site, named, elsewhere := newOperator(t), newEchoSite(t), t.TempDir(), t.TempDir()
	private := u.privateFile("not for pages")
	for link, to := range map[string]string{"link": private, "out": elsewhere} {
		if err := os.Symlink(to, filepath.Join(named, link)); err != nil {
			t.Fatal(err)
		}
	}
	endpoint, stop := u.cdp("--allow", site.host(), "--uploads", named, "--downloads", named)
	defer stop()
	d := attach(t, endpoint)
	d.visit(site.URL)
	for folder, state := range map[string]string{
		elsewhere: "canceled", named + "/out": "canceled", named + "/out/below": "canceled", named + "/..": "canceled", named + "/new": "completed",
	} {
		d.call("Browser.setDownloadBehavior", params{"behavior": "allow", "downloadPath": folder, "eventsEnabled": true})
		d.has(d.call("Page.navigate", params{"url": site.URL + "/file"}), `"isDownload":true`)
		d.has(d.event("Browser.downloadProgress"), state)
	}
	if written, _ := os.ReadDir(elsewhere); len(written) > 0 {
		t.Errorf("%v was written outside", written)
	}
	input := field(json.RawMessage(strings.TrimSuffix(strings.TrimPrefix(
		string(d.answer(d.evaluate("document.querySelector('input')")).Result), `{"result":`), "}")), "objectId")
	for path, want := range map[string]string{private: "--uploads", named + "/link": "--uploads", named + "/new/file.txt": `"result":{}`} {
		d.has(d.call("DOM.setFileInputFiles", params{"objectId": input, "files": []string{path}}), want)
	}
	d.has(d.answer(d.evaluate("document.querySelector('input').files[0].name")), "file.txt")
}

func TestCDPOutlivesBadMessagesAndChecksItsCallers(t *testing.T) {
	t.Parallel()
	u, site := newOperator(t), newEchoSite(t)
	endpoint, stop := u.cdp("--allow", site.host())
	defer stop()
	d := attach(t, endpoint)
	for message, want := range map[string]string{
		"{": "-32700", "[]": "-32700", `{"id":"x"}`: "-32700", `{"method":"Browser.getVersion"}`: "-32600", "\xff": "-32700",
		`{"id":0,"method":"No.such"}`: "-32601", `{"id":0,"method":"h5i.commit","sessionId":"` + d.session + `"}`: "-32601",
		`{"id":0,"method":"Page.enable","sessionId":"none"}`: "-32001", `{"id":0,"method":"Target.createTarget","params":{"url":1}}`: "-32602",
		`{"id":0,"method":"` + strings.Repeat("x", 101<<20) + `"}`: `{"id":0,"error":{"code":-32600,"message":"the message is over`,
	} {
		d.write([]byte(message))
		d.has(d.answer(0), want)
	}
	d.visit(site.URL)

	address := "http" + strings.TrimPrefix(endpoint, "ws")
	root, token, _ := strings.Cut(address, "/devtools/browser/")
	for _, test := range []struct{ url, header, value, want string }{
		{address + "/json/version/", "", "", endpoint},
		{root + "/json/list", "Authorization", "Bearer " + token, `"title":"GET `},
		{root + "/json/version", "", "", "401"},
		{root + "/devtools/browser/wrong", "", "", "401"},
		{address, "Origin", site.URL, "403"},
		{address + "/json/list", "Host", "rebound.example", "403"},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, test.url, nil)
		if test.header == "Host" {
			request.Host = test.value
		} else if test.header != "" {
			request.Header.Set(test.header, test.value)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		d.has(cdpMessage{whole: response.Status + string(body)}, test.want)
	}
	for flags, want := range map[string]string{"": "needs --allow", "--allow a.example --secret A@a.example": "unknown flag"} {
		output, _ := u.command(append([]string{"cdp"}, strings.Fields(flags)...)...).CombinedOutput()
		d.has(cdpMessage{whole: string(output)}, want)
	}
}

func TestAPersonSteersASessionOfCDP(t *testing.T) {
	t.Parallel()
	u, site := newOperator(t), newEchoSite(t)
	endpoint, stop := u.cdp("--allow", site.host(), "--confirm", "--budget-screenshots", "1", "--record")
	defer stop()
	d := attach(t, endpoint)
	d.visit(site.URL)
	sessions, _ := filepath.Glob(filepath.Join(u.home, "sessions", "*", "receipt.jsonl"))
	id := filepath.Base(filepath.Dir(sessions[0]))
	says := func(want string, arguments ...string) reply {
		t.Helper()
		r := u.run(append(arguments, "--session", id)...)
		d.has(cdpMessage{whole: r.output}, want)
		return r
	}
	for _, source := range []string{
		`fetch('/paid', {method: 'POST'}).then(r => r.text())`,
		`document.body.innerHTML = '<form method=post action=/ordered></form>'; document.forms[0].submit(); new Promise(() => {})`,
	} {
		before := len(site.seen)
		sending := d.evaluate(source)
		u.await("the hold", func() bool { return strings.Contains(u.run("approvals", "--session", id).output, `"expires"`) })
		if len(site.seen) != before {
			t.Errorf("a request that is held has arrived: %v", site.seen)
		}
		says(`"ok":true`, "approve")
		d.answer(sending)
	}
	d.has(d.answer(d.evaluate("document.title")), "POST ")
	says("button", "snapshot")
	says("no login is private", "login")
	says(`"ok":true`, "take")
	d.has(d.answer(d.evaluate("1")), "a person has control")
	says(`"ok":true`, "release")
	d.has(d.call("Page.captureScreenshot", nil), `"data"`)
	d.has(d.call("Page.captureScreenshot", nil), "the budget is spent")

	// A context outlives the loss of its only page.
	_ = syscall.Kill(says("live", "status").RendererPID, syscall.SIGKILL)
	d.event("Inspector.targetCrashed")
	d.openPage()
	d.visit(site.URL)
	says(`"ok":true`, "lock", "--offline")
	d.has(d.call("Page.navigate", params{"url": site.URL}), "locked")

	_ = d.conn.CloseNow()
	u.await("the seal", func() bool { return strings.Contains(u.run("status", "--session", id).output, "its client has gone") })
	says(`"ok":true`, "audit", "--verify")
	d.has(cdpMessage{whole: u.run("replay", id).output}, "its commands are not recorded")
	u.checkAccounted(site)
}
