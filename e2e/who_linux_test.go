package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"h5i.dev/h5i/broker"
	"h5i.dev/h5i/receipt"
)

// requestRow is one of the requests verb's.
type requestRow struct {
	Seq, Cause         uint64
	Method, URL, Actor string
	Decision           receipt.Decision
	Status             int
	Time               time.Time
	Secrets            []string
}

func (u *operator) requests(flags ...string) []requestRow {
	var answer struct{ Requests []requestRow }
	_ = json.Unmarshal([]byte(u.must(append([]string{"requests"}, flags...)...).output), &answer)
	return answer.Requests
}

func (w *witness) count(path string) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.seen[w.URL+path] + w.seen[strings.Replace(w.URL, "127.0.0.1", "localhost", 1)+path]
}

func (w *witness) host() string { return strings.TrimPrefix(w.URL, "http://") }

func TestEachRequestHasItsOwnActorCauseAndTime(t *testing.T) {
	t.Parallel()
	const page = `<!doctype html><link rel=stylesheet href=/sheet><style>button { position: absolute; width: 200px; height: 100px }</style>
		<button id=later onclick="setTimeout(() => post('/delayed').then(() => post('/chained')), 3500); other = window.open(other + '/other')">Later</button>
		<button style="top: 200px" onclick="post('/by-hand'); setTimeout(() => frames[0].location = '/frame', 100)">Now</button>
		<form method=post action=/form><button style="top: 400px">Send</button></form><iframe></iframe>
		<script>
			const post = path => fetch(path, {method: "POST"});
			var other = location.origin.replace("127.0.0.1", "localhost");
			setTimeout(() => post("/unasked"), 4500);
		</script>`
	site := newWitness(t, func(out http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			fmt.Fprint(out, page)
		case "/other":
			fmt.Fprint(out, `<!doctype html><script>onmessage = () => fetch("/told")</script>`)
		case "/frame", "/form":
			fmt.Fprintf(out, `<!doctype html><link rel=stylesheet href=%s.css>`, r.URL.Path)
		}
	})
	u := newOperator(t)
	w := &watched{t, u.home, site.URL}
	u.must("open", site.URL, "--eval", "--allow", strings.Replace(site.host(), "127.0.0.1", "localhost", 1))
	u.must("click", "#later")
	u.must("tab", "t1")
	u.must("eval", `void setTimeout(() => other.postMessage(1, "*"), 1200)`)
	u.must("take")
	if site.count("/delayed")+site.count("/unasked")+site.count("/told") > 0 {
		t.Fatal("a timer has fired before the view was opened")
	}
	viewer := openTab(t, w.view())
	go func() { // a view that is not read stands still
		for err := error(nil); err == nil; {
			_, _, err = viewer.conn.Read(viewer.ctx)
		}
	}()
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(w.run("audit"))
		}
	})
	reached := func(path string) {
		t.Helper()
		u.await(path, func() bool { return site.count(path) > 0 })
	}
	reached("/told")
	viewer.send(broker.Input{Kind: "down", X: 100, Y: 250}, broker.Input{Kind: "move", X: 101, Y: 250}, broker.Input{Kind: "up", X: 101, Y: 250})
	reached("/frame.css")
	u.await("the timers", func() bool { return site.count("/unasked")+site.count("/chained") == 2 })
	viewer.send(broker.Input{Kind: "click", X: 100, Y: 450})
	reached("/form.css")

	causes := map[uint64]receipt.Record{}
	u.eachRecord(func(_ string, r receipt.Record) { causes[r.Seq] = r })
	got := map[string]string{}
	for _, row := range u.requests() {
		address, _ := url.Parse(row.URL)
		cause := causes[row.Cause]
		if got[address.Path] = row.Actor + " " + cause.Type; cause.Verb != nil {
			got[address.Path] = row.Actor + " " + cause.Verb.Name
		}
		if !row.Time.Equal(causes[row.Seq].Time) || !row.Time.After(cause.Time) || row.Secrets == nil {
			t.Errorf("%+v has not its own time, or no list of secrets", row)
		}
	}
	want := map[string]string{
		"/": "agent open", "/sheet": "page open", "/unasked": "page open",
		"/other": "agent click", "/delayed": "agent click", "/chained": "agent click", "/told": "agent eval",
		"/by-hand": "person input", "/frame": "person input", "/frame.css": "page input", "/form": "person input", "/form.css": "page input",
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
	for format, parts := range map[string][]string{
		"text": {"/told (by the agent at ", "), caused by #", "a person's click in the live view\n    ", "/by-hand (by a person at ", "made 3 requests"},
		"html": {"Later, caused by #", "a person&#39;s click in the live view", "by a person"},
		"har":  {`"_actor":"person"`},
	} {
		for _, part := range parts {
			w.expect(part, "audit", "--format", format)
		}
	}
}

func TestTheReceiptNamesEachSecretThatWasCarried(t *testing.T) {
	t.Parallel()
	const page = `<!doctype html><form method=post action=/in><input id=p name=p><input id=c name=c><button id=in>In</button></form>
		<button id=json onclick="fetch('/json', {method: 'POST', body: JSON.stringify({p: btoa(p.value)})}); fetch('/plain')">JSON</button>
		<button id=cookie onclick="document.cookie = 'p=' + p.value + '; path=/cookie'; fetch('/cookie')">Cookie</button>
		<button id=socket onclick="(s => s.onopen = () => { s.send('hello'); s.send(p.value) })(new WebSocket('/socket'))">Socket</button>`
	messages := make(chan string, 2)
	site := newWitness(t, func(out http.ResponseWriter, r *http.Request) {
		switch _, _, hasLogin := r.BasicAuth(); {
		case r.URL.Path == "/socket":
			conn, _ := websocket.Accept(out, r, nil)
			for range 2 {
				_, message, _ := conn.Read(r.Context())
				messages <- string(message)
			}
			_ = conn.CloseNow()
		case r.URL.Path == "/in":
			http.Redirect(out, r, "/again", http.StatusTemporaryRedirect)
		case r.URL.Path == "/again":
			http.Redirect(out, r, "/done", http.StatusSeeOther)
		case r.URL.Path == "/basic" && !hasLogin:
			out.Header().Set("WWW-Authenticate", `Basic realm="staff"`)
			out.WriteHeader(http.StatusUnauthorized)
		default:
			_, _ = io.WriteString(out, page)
		}
	})
	other, otherHost := newPlainSite(t)
	u := newOperator(t, "H5I_SECRET_PASS=hunter2-Zq9", "H5I_SECRET_OTP=JBSWY3DPEHPK3PXP", "H5I_SECRET_KEY=key-0123456789", "H5I_SECRET_WEB=web-0123456789")
	w := &watched{t, u.home, site.URL}
	expect := func(want string) {
		t.Helper()
		var got []string
		for _, row := range u.requests() {
			got = append(got, row.URL[strings.LastIndex(row.URL, "/"):]+fmt.Sprint(row.Secrets))
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("got  %s\nwant %s", strings.Join(got, " "), want)
		}
	}

	u.must("open", site.URL, "--secret", "PASS", "--secret", "OTP")
	u.must("type", "#p", "$H5I_SECRET_PASS")
	u.must("type", "#c", "$H5I_TOTP_OTP")
	u.must("click", "#in")
	expect("/[] /again[OTP PASS] /done[] /in[OTP PASS]")
	w.expect("SECRET used: the one-time code of OTP for typing into "+site.URL, "audit")
	w.expect("Secret PASS: given to type 1 time; carried by 2 requests, to "+site.host(), "audit")
	w.expect("carried secret OTP, PASS; by the agent", "requests")

	u.must("open", site.URL, "--new", "--script", "--secret", "PASS")
	u.must("type", "#p", "$H5I_SECRET_PASS")
	for _, button := range []string{"#json", "#cookie", "#socket"} {
		u.must("click", button)
	}
	<-messages
	<-messages
	expect("/[] /cookie[PASS] /json[PASS] /plain[] /socket[]")
	w.expect("a message of 5 bytes (by the agent)\n", "audit")
	w.expect("a message of 11 bytes (carried secret PASS; by the agent)", "audit")

	u.must("open", site.URL+"/basic", "--new", "--allow", otherHost, "--http-auth", "ann:WEB", "--header", "X-Key: $H5I_SECRET_KEY")
	u.must("navigate", other.URL+"/away")
	site.Close()
	u.run("navigate", site.URL+"/down")
	rows := u.requests()
	if got := fmt.Sprint(rows[0].Secrets, rows[1].Secrets, rows[2].Secrets, rows[len(rows)-1].Secrets); got != "[KEY] [KEY WEB] [] []" {
		t.Errorf("the challenged request, its retry, one to another host and one that was not sent carried %s", got)
	}
}
