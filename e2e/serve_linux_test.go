package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"h5i.dev/h5i/broker"
	"h5i.dev/h5i/receipt"
)

const asController = "Authorization: Bearer " + controllerToken

func newPlainSite(t *testing.T) (site *witness, host string) {
	site = newWitness(t, func(out http.ResponseWriter, _ *http.Request) { fmt.Fprint(out, walkedPage) })
	return site, strings.TrimPrefix(site.URL, "http://")
}

func TestServeJudgesEachRequest(t *testing.T) {
	t.Parallel()
	site, host := newPlainSite(t)
	a := newOperator(t).serve("--allow", host, "--max-sessions", "1")
	page := `{"url": "` + site.URL + `"`
	for _, c := range []struct {
		request, body, headers string
		status                 int
		says                   string
	}{
		{"GET /health", "", "", 200, `"ok":true`},
		{"GET /health", "", "Host: rebound.example", 403, "the Host must be"},
		{"GET /openapi.json", "", "", 401, "Bearer"},
		{"POST /mcp", "{}", "", 401, "Bearer"},
		{"POST /v1/list", "", "Authorization: Bearer ", 401, "Bearer"},
		{"POST /v1/list", "", asController + "x", 401, "Bearer"},
		{"POST /v1/list", "", "Authorization: Basic " + controllerToken, 401, "Bearer"},
		{"POST /v1/list", "", "Authorization: bearer " + observerToken, 200, `"sessions":[]`},
		{"POST /v1/list", "", asController + "|Host: LOCALHOST:9000|Origin: http://localhost:9000", 200, "sessions"},
		{"POST /v1/list", "", asController + "|Host: 127.0.0.1.example", 403, "the Host must be"},
		{"POST /v1/list", "", asController + "|Origin: " + site.URL, 403, "another origin"},
		{"POST /mcp", "{}", asController + "|Origin: null", 403, "another origin"},
		{"POST /v1/list", "", asController + "|X-Forwarded-For: 127.0.0.1", 403, "remove X-Forwarded-For"},
		{"POST /v1/list", "", asController + "|Forwarded: for=127.0.0.1", 403, "remove Forwarded"},
		{"POST /v1/list", "", asController + "|H5i-Proxy-Token: ", 403, "proxy-token-file"},
		{"GET /v1/list", "", asController, 405, "takes POST"},
		{"POST /v1/lost", "", asController, 404, "openapi.json"},
		{"POST /v1/close?session=a", "", asController, 400, "not in the query"},
		{"POST /v1/open", "url=x", asController, 400, "one JSON object"},
		{"POST /v1/open", page + `, "colour": 1}`, asController, 400, "no argument"},
		{"POST /v1/open", strings.Repeat(" ", 4<<20+1), asController, 413, "4 MB"},
		{"POST /v1/text", "", asController, 404, "no-session"},
		{"POST /v1/open", page + `, "allow": "*"}`, asController, 403, "operator's"},
		{"POST /v1/open", page + `, "script": true}`, asController, 403, "goes beyond"},
		{"POST /v1/read", `{"url": ["` + site.URL + `", "` + site.URL + `/b"]}`, asController, 200, "}\n{"},
		{"POST /v1/read", `{"url": "-"}`, asController, 400, "no standard input"},
		{"POST /v1/open", "\ufeff" + page + "}\r\n", asController, 200, `"untrusted":true`},
		{"POST /v1/open", page + `, "session": "second"}`, asController, 422, "--max-sessions"},
		{"POST /v1/text", "", asController + "|Accept: text/plain", 200, "BEGIN UNTRUSTED"},
		{"POST /v1/text", `{"timeout": "1h"}`, asController, 403, "this server allows"},
		{"POST /v1/click", `{"target": "nav"}`, asController + "|Accept: text/plain", 422, "h5i: no-match"},
		{"POST /v1/screenshot", "", asController + "|Accept: image/png", 200, "\x89PNG"},
		{"POST /v1/screenshot", "", asController, 200, `"png":"iVBOR`},
		{"POST /v1/screenshot", `{"out": "x.png"}`, asController, 403, "files of the host"},
		{"POST /v1/audit", `{"file": "README.md"}`, asController, 403, "files of the host"},
		{"POST /v1/batch", `{"steps": [{"verb": "text"}, {"verb": "click", "target": "nav"}]}`, asController, 422, `"results":[{"ok":true`},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		status, r := a.send(method, path, c.body, strings.FieldsFunc(c.headers, func(r rune) bool { return r == '|' })...)
		if status != c.status || !strings.Contains(r.output, c.says) {
			t.Errorf("%s %.80s with %s: wanted %d and %q, got %d and %.300s", c.request, c.body, c.headers, c.status, c.says, status, r.output)
		}
	}

	var document struct {
		Paths map[string]struct{ Post struct{ OperationID string } }
	}
	_, described := a.send("GET", "/openapi.json", "", asController)
	if err := json.Unmarshal([]byte(described.output), &document); err != nil {
		t.Fatal(err)
	}
	for _, verb := range broker.Verbs() {
		if listed := document.Paths["/v1/"+verb.Name].Post.OperationID == verb.Name; listed == strings.Contains(personsVerbs, " "+verb.Name+" ") {
			t.Errorf("%s is in the OpenAPI document: %v", verb.Name, listed)
		}
	}
}

func TestServersKeepToTheirOwn(t *testing.T) {
	t.Parallel()
	site, host := newPlainSite(t)
	other, otherHost := newPlainSite(t)
	u := newOperator(t)

	// With no --allow, opening an address does not admit a private one.
	for _, verb := range []string{"open", "read"} {
		if r := u.serve().call(controllerToken, verb, params{"url": site.URL}); r.Error.Code != "refused" || len(site.seen) > 0 {
			t.Errorf("%s reached loopback: %s", verb, r.output)
		}
	}

	var operators struct{ Session string }
	_ = json.Unmarshal([]byte(u.must("open", site.URL).output), &operators)
	a := u.serve("--allow", host+","+otherHost, "--confirm")
	for _, step := range []struct {
		verb      string
		arguments params
		code      string
	}{
		{"text", params{"session": operators.Session}, "no-session"},
		{"open", params{"url": site.URL, "restore": operators.Session}, "no-session"},
		{"open", params{"url": site.URL}, ""},
		{"click", params{"target": "button"}, "awaiting-approval"},
		{"approve", nil, "refused"},
		{"lock", nil, ""},
		{"open", params{"url": other.URL, "session": "fresh"}, "refused"},
		{"read", params{"url": other.URL}, "refused"},
		{"close", params{"all": true}, ""},
		{"open", params{"url": other.URL}, "refused"},
	} {
		if r := a.call(controllerToken, step.verb, step.arguments); r.Error.Code != step.code {
			t.Errorf("%s %v: wanted %q, got %s", step.verb, step.arguments, step.code, r.output)
		}
	}
	if u.must("text"); len(other.seen) > 0 {
		t.Errorf("the lock let %v through", other.seen)
	}
}

func TestAServerKeepsTheProfileThatItStartedWith(t *testing.T) {
	site, host := newPlainSite(t)
	other, otherHost := newPlainSite(t)
	u := newOperator(t)
	t.Chdir(t.TempDir())
	allow := func(host string) {
		if err := errors.Join(os.MkdirAll(".h5i", 0o700), os.WriteFile(".h5i/env.toml", fmt.Appendf(nil, "profile.p.net.egress = [%q]", host), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	allow(host)
	a := u.serve("--profile", "p")
	allow(otherHost)
	for address, code := range map[string]string{site.URL: "", other.URL: "refused"} {
		if r := a.call(controllerToken, "open", params{"url": address, "new": true}); r.Error.Code != code {
			t.Errorf("%s: wanted %q, got %s", address, code, r.output)
		}
	}
}

func TestAPersonApprovesForAServersSession(t *testing.T) {
	t.Parallel()
	site, host := newPlainSite(t)
	u := newOperator(t)
	a := u.serve("--allow", host, "--confirm")
	a.call(controllerToken, "open", params{"url": site.URL + "/shop"})
	var held struct{ Session string }
	_ = json.Unmarshal([]byte(a.call(controllerToken, "click", params{"target": "button"}).output), &held)
	u.must("approve", "--session", held.Session)
	if r := a.call(observerToken, "requests", nil); strings.Count(r.output, `"method":"POST"`) != 1 || site.seen[site.URL+"/shop"] != 2 {
		t.Errorf("the site saw %v, and the receipt has %s", site.seen, r.output)
	}
}

func TestServersStopInTheMiddleOfVerbs(t *testing.T) {
	t.Parallel()
	var hanging atomic.Int32
	site := newWitness(t, func(_ http.ResponseWriter, r *http.Request) {
		hanging.Add(1)
		defer hanging.Add(-1)
		<-r.Context().Done()
	})
	u, flags := newOperator(t), []string{"--allow", strings.TrimPrefix(site.URL, "http://"), "--timeout", "1h"}
	a, child := u.serve(append(flags, "--drain", "100ms")...), u.command(append([]string{"mcp"}, flags...)...)
	input, _ := child.StdinPipe()
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	fmt.Fprintln(input, `{"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {"protocolVersion": "2025-06-18"}}`)
	var calls sync.WaitGroup
	for i, verb := range []string{"open", "read"} {
		call := fmt.Sprintf(`{"jsonrpc": "2.0", "id": %d, "method": "tools/call", "params": {"name": %q, "arguments": {"url": %q}}}`, i+1, verb, site.URL)
		fmt.Fprintln(input, call)
		calls.Go(func() { a.send("POST", "/mcp", call, asController, "Content-Type: application/json", "Accept: */*") })
	}
	calls.Go(func() { a.call(controllerToken, "open", params{"url": site.URL, "session": "second"}) })
	u.await("the requests", func() bool { return hanging.Load() == 5 })
	a.stop()
	if err := errors.Join(input.Close(), child.Wait()); err != nil {
		t.Error(err)
	}
	calls.Wait()
	seals := 0
	u.eachRecord(func(_ string, r receipt.Record) {
		if r.Seal != nil {
			seals++
		}
	})
	if seals != 5 {
		t.Errorf("%d of the 5 receipts are sealed", seals)
	}
}

func TestServeBehindATLSProxy(t *testing.T) {
	t.Parallel()
	const proxyToken = "proxy-0123456789abcdef0123456789abcdef"
	u, front := newOperator(t), httptest.NewUnstartedServer(nil)
	origin := "https://" + front.Listener.Addr().String()
	a := u.serve("--proxy-origin", origin, "--proxy-token-file", u.privateFile(proxyToken))
	back, _ := url.Parse(a.url)
	front.Config.Handler = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(back)
		r.Out.Host = r.In.Host
		r.Out.Header.Set("H5i-Proxy-Token", proxyToken)
	}}
	front.StartTLS()
	defer front.Close()
	outside := &api{operator: u, url: origin, client: front.Client()}
	for headers, wanted := range map[string]int{
		asController + "|Origin: " + origin: 200, "Origin: " + origin: 401, asController + "|Origin: " + a.url: 403, asController + "|Host: other.example": 403,
	} {
		if status, r := outside.send("POST", "/v1/list", "", strings.Split(headers, "|")...); status != wanted {
			t.Errorf("%s: wanted %d, got %d and %s", headers, wanted, status, r.output)
		}
	}
	if status, _ := a.send("POST", "/v1/list", "", asController, "H5i-Proxy-Token: "+controllerToken); status != 403 {
		t.Errorf("a wrong proxy token got %d", status)
	}
}

func TestServeBoundsItsConnections(t *testing.T) {
	t.Parallel()
	a := newOperator(t).serve()
	var held []net.Conn
	for range 256 {
		conn, err := net.Dial("tcp", strings.TrimPrefix(a.url, "http://"))
		if err != nil {
			t.Fatal(err)
		}
		held = append(held, conn)
	}
	if status, r := a.send("GET", "/health", ""); status != 503 || r.Error.Code != "limit" {
		t.Errorf("one more got %d and %s", status, r.output)
	}
	for _, conn := range held {
		_ = conn.Close()
	}
	a.await("room", func() bool { _, r := a.send("GET", "/health", ""); return r.OK })
}

func TestSessionsEndWithTheirServer(t *testing.T) {
	t.Parallel()
	site, host := newPlainSite(t)
	u, socket := newOperator(t, "CLIENT_HEADER="+asController, "KEPT=yes"), filepath.Join(t.TempDir(), "s")
	for _, killed := range []bool{true, false} { // the second finds the socket that the first left
		a := u.serve("--allow", host, "--listen", "unix:"+socket)
		if info, err := os.Stat(socket); err != nil || info.Mode().Perm() != 0o600 {
			t.Fatalf("the socket is %v, %v", info, err)
		}
		a.call(controllerToken, "open", params{"url": site.URL})
		status := a.call(observerToken, "status", nil)
		if env, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", status.BrokerPID)); err == nil && (strings.Contains(string(env), controllerToken) || !strings.Contains(string(env), "KEPT")) {
			t.Errorf("the broker's environment is %q", env)
		}
		if killed {
			_, _ = a.process.Process.Kill(), a.process.Wait()
		} else {
			a.stop()
		}
		u.await("the session's end", func() bool { return !isRunning(status.BrokerPID) && !isRunning(status.RendererPID) })
		var ended struct{ Session string }
		_ = json.Unmarshal([]byte(status.output), &ended)
		if audit := u.must("audit", "--verify", "--session", ended.Session); !strings.Contains(audit.output, `"sealed":true`) {
			t.Errorf("killed: %v: %s", killed, audit.output)
		}
	}
	if _, err := os.Stat(socket); err == nil {
		t.Error("the socket was left")
	}
}

// family returns the processes, zombies included, whose parent or session leader is one of these.
func family(pids []int) (found []string) {
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, _ := os.ReadFile(path)
		if fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])); len(fields) > 3 {
			parent, _ := strconv.Atoi(fields[1])
			leader, _ := strconv.Atoi(fields[3])
			if slices.Contains(pids, parent) || slices.Contains(pids, leader) {
				found = append(found, string(stat))
			}
		}
	}
	return found
}

func TestManySessionsThroughServe(t *testing.T) {
	sessions, each := rounds(8, 50), rounds(40, 200)
	stranger, _ := newPlainSite(t)
	site := newWitness(t, func(out http.ResponseWriter, r *http.Request) {
		switch user, _ := r.Cookie("user"); {
		case r.URL.Path == "/s.css":
			out.Header().Set("Content-Type", "text/css")
			out.Header().Set("Cache-Control", "max-age=3600")
		case r.URL.Query().Has("user"):
			http.SetCookie(out, &http.Cookie{Name: "user", Value: r.URL.Query().Get("user")})
			fallthrough
		case r.Method == http.MethodPost:
			http.Redirect(out, r, "/home", http.StatusSeeOther)
		default:
			fmt.Fprintf(out, `%s<link rel=stylesheet href=/s.css><link rel=stylesheet href=%s/s.css><p>(%s)</p><a href=/next>Next</a><script>fetch("/ping")</script>`, walkedPage, stranger.URL, user)
		}
	})
	u := newOperator(t)
	a := u.serve("--script", "--allow", strings.TrimPrefix(site.URL, "http://"), "--timeout", "2m")
	_, idleFiles := usage(t, a.process.Process.Pid)
	pids := make([]int, 2*sessions)
	var allOpen, done sync.WaitGroup
	allOpen.Add(sessions)
	began := time.Now()
	for i := range sessions {
		done.Go(func() {
			name, random := fmt.Sprint("u", i), rand.New(rand.NewPCG(3, uint64(i)))
			do := func(verb string, arguments params) reply {
				arguments["session"] = name
				r := a.call(controllerToken, verb, arguments)
				if !r.OK {
					t.Errorf("%s: %s: %s", name, verb, r.output)
				}
				return r
			}
			do("open", params{"url": site.URL + "/?user=" + name, "script": i%2 == 0})
			status := do("status", params{})
			pids[2*i], pids[2*i+1] = status.BrokerPID, status.RendererPID
			allOpen.Done()
			allOpen.Wait()
			for step := range each - 3 {
				switch random.IntN(7) {
				case 0:
					do("navigate", params{"url": fmt.Sprintf("/%s/%d", name, step)})
				case 1:
					do("click", params{"target": "a"})
				case 2:
					do("submit", params{"target": "form"})
				case 3:
					do("type", params{"target": "#q", "text": name})
				case 4:
					do("snapshot", params{})
				case 5:
					do("extract", params{"schema": params{"name": "h1"}})
				default:
					if text := do("markdown", params{}).output; !strings.Contains(text, "(user="+name+")") {
						t.Errorf("%s has another's page: %s", name, text)
					}
				}
			}
			do("close", params{})
		})
	}
	done.Wait()
	took := time.Since(began)
	if t.Failed() {
		return
	}
	a.client.CloseIdleConnections()
	u.await("every process to end, and the server to close its files", func() bool {
		_, files := usage(t, a.process.Process.Pid)
		return !slices.ContainsFunc(pids, isRunning) && len(family(append([]int{a.process.Process.Pid}, pids...))) == 0 && files <= idleFiles+2
	})
	kilobytes, _ := usage(t, a.process.Process.Pid)

	allowed, sent, cached, seals := map[string]int{}, 0, 0, 0
	u.eachRecord(func(_ string, r receipt.Record) {
		switch q := r.Request; {
		case r.Seal != nil:
			seals++
		case q != nil && q.Cached:
			cached++
		case q != nil && q.Decision == receipt.Allow:
			allowed[q.URL]++
			sent++
		}
	})
	if !maps.Equal(allowed, site.seen) || len(stranger.seen) > 0 || seals != sessions || cached == 0 {
		t.Errorf("%d seals and %d cached requests; the receipts allow %v\nthe site saw %v\nthe stranger saw %v", seals, cached, allowed, site.seen, stranger.seen)
	}
	t.Logf("%d verbs in %d sessions took %v: %d requests sent, %d cached; the server has %d kB", sessions*each, sessions, took.Round(time.Millisecond), sent, cached, kilobytes)
}

func TestAServersViewportStaysFixed(t *testing.T) {
	t.Parallel()
	site, host := newPlainSite(t)
	for code, flags := range map[string][]string{"": {"--allow", host}, "refused": {"--allow", host, "--viewport", "800x600"}} {
		a := newOperator(t).serve(flags...)
		a.call(controllerToken, "open", params{"url": site.URL})
		if r := a.call(controllerToken, "resize", params{"size": "400x300"}); r.Error.Code != code {
			t.Errorf("with %v, resize gave %s", flags, r.output)
		}
	}
}
