package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"h5i.dev/h5i/broker/internal/fetch/pool"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/renderer/wire"
)

func TestEveryRequestThatArrivesWasAllowedAndRecordedFirst(t *testing.T) {
	w := newWorld(t)
	w.trust()
	w.addresses["inside.example.com"] = "127.0.0.1"
	var drops atomic.Int64
	w.mux.HandleFunc("/drop/", func(http.ResponseWriter, *http.Request) {
		if drops.Add(1)%2 == 0 {
			panic(http.ErrAbortHandler)
		}
	})
	c := w.client(policy.Options{Allow: []string{"a.test", "*.example.com"}, AllowAssets: []string{"cdn.test"}}, Config{})
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var running sync.WaitGroup
	for i := range 600 {
		target := ""
		for range 1 + random.IntN(3) {
			query := url.Values{"Access-Control-Allow-Origin": {"*"}, "Access-Control-Allow-Methods": {"*"}, "Cache-Control": {pick("max-age=9", "")}}
			if target != "" {
				query["to"], query["status"] = []string{target}, []string{pick("301", "303", "307")}
			}
			target = pick("http://a.test", "http://a.test", "https://b.example.com", "https://b.example.com", "http://cdn.test", "http://no.test", "http://inside.example.com", w.plain.URL) +
				pick("/", "/", "/drop/") + fmt.Sprint(i%40) + "?" + query.Encode()
		}
		request := from("http://a.test/", wire.Request{
			URL: target, Method: pick("GET", "GET", "GET", "POST", "PUT"), Mode: pick("", "", "cors"), Credentials: pick("", "omit"),
			Destination: wire.Destination(pick("", "", "document", "iframe", "script")),
		})
		if running.Go(func() { get(c, request) }); i%20 == 0 {
			running.Wait()
		}
	}
	running.Wait()

	used := map[int]bool{}
	for _, hit := range w.seen() {
		if hit.Host != "a.test" && hit.Host != "b.example.com" && (hit.Host != "cdn.test" || hit.Method != "GET") {
			t.Errorf("%s %s arrived", hit.Method, hit.url)
		}
		found := false
		for i, d := range w.decisions[:hit.recorded] {
			if found = !used[i] && d.Allowed && !d.Cached && d.Method == hit.Method && d.URL == hit.url; found {
				used[i] = true
				break
			}
		}
		if !found {
			t.Errorf("%s %s arrived with no record of its own", hit.Method, hit.url)
		}
	}
	same(t, "outcomes", len(w.outcomes), strings.Count(w.story(), "allow"))
	for _, part := range []string{"OPTIONS allow", "PUT allow", "GET deny", "cached"} {
		same(t, "the run includes "+part, strings.Contains(w.story(), part), true)
	}
}

func TestNothingLeavesWithoutAReceipt(t *testing.T) {
	w := newWorld(t)
	c := w.client(allowAll(), Config{})
	w.mux.HandleFunc("/fill", func(out http.ResponseWriter, r *http.Request) {
		w.fillDisk()
		http.Redirect(out, r, "/next", http.StatusFound)
	})
	for _, target := range []string{"http://a.test/fill", "http://a.test/", "http://b.test/", "file:///x"} {
		like(t, target, get(c, typed(target)), "receipt-unwritable: *no space left*")
	}
	same(t, "hits, look-ups and connections", fmt.Sprint(len(w.seen()), w.lookups, w.dials), "1 1 1")
}

func TestARefusalMeansNoLookUp(t *testing.T) {
	w := newWorld(t)
	c := w.client(policy.Options{Allow: []string{"a.test"}}, Config{})
	for _, to := range []string{"http://b.test/", "file:///etc/hostname", "http://u:hunter2@a.test/", w.plain.URL} {
		like(t, to, get(c, typed("http://a.test/?to="+url.QueryEscape(to))), "refused: *")
	}
	same(t, "look-ups", w.lookups, 1)
	same(t, "the refusal", w.decisions[1], Decision{
		Method: "GET", URL: "http://b.test/", Destination: "document", Reason: "b.test is not in the allowlist", Flag: "--allow b.test", Redirect: 1,
		Fetch: 1,
	})
	same(t, "a URL with credentials", w.decisions[5].URL, "http://a.test/")
}

func TestAddressesAreJudged(t *testing.T) {
	w := newWorld(t)
	_, port, _ := net.SplitHostPort(w.plain.Listener.Addr().String())
	w.addresses["inside.test"], w.addresses["named.test"] = "::ffff:127.0.0.1", "127.0.0.1"
	w.addresses["mixed.test"], w.addresses["second.test"] = "127.0.0.1 "+publicAddress, "93.184.216.35 "+publicAddress
	c := w.client(policy.Options{Allow: []string{"*", "named.test:" + port, "moved.test:" + port, "localhost:" + port}}, Config{})
	like(t, "by wildcard", get(c, typed("http://inside.test:"+port)), "refused: *resolves to the private address*")
	same(t, "records", w.story()+fmt.Sprint(w.decisions[1].Overrules, w.dials), "GET allow, GET deny1 0")
	like(t, "the private half of an answer", get(c, typed("http://mixed.test:"+port)), "network: *no server of the test is at "+publicAddress+"*")
	for _, host := range []string{"named.test:" + port, "localhost:" + port, "second.test", "moved.test"} {
		same(t, host, get(c, typed("http://"+host+"/?body=ok")), "ok")
	}
	w.addresses["moved.test"] = "127.0.0.1"
	known := c.names.answers["moved.test"]
	known.at = known.at.Add(-answerLifetime)
	c.names.answers["moved.test"] = known
	like(t, "rebound", get(c, typed("http://moved.test:"+port)), "refused: *first resolved to a public address*")
}

func TestAStaleConnectionIsRetriedThroughTheGate(t *testing.T) {
	for _, base := range []string{"http://a.test", "https://example.com"} {
		for method, want := range map[string]string{"GET": "GET allow, GET allow, GET allow", "POST": "GET allow, POST allow"} {
			w := newWorld(t)
			w.trust()
			var dropped atomic.Bool
			w.mux.HandleFunc("/drop", func(out http.ResponseWriter, _ *http.Request) {
				if !dropped.Swap(true) {
					panic(http.ErrAbortHandler)
				}
				_, _ = io.WriteString(out, "ok")
			})
			c := w.client(allowAll(), Config{})
			get(c, typed(base))
			like(t, base+method, get(c, from(base, wire.Request{Method: method, URL: base + "/drop"})), map[string]string{"GET": "ok", "POST": "network: *"}[method])
			same(t, base+method, w.story(), want)
			same(t, "hits", len(w.seen()), len(w.decisions))
		}
	}
}

func TestConnectionsAreSharedAndBounded(t *testing.T) {
	for base, want := range map[string]int{"http://a.test": pool.PerHost, "https://example.com": 1} {
		w := newWorld(t)
		w.trust()
		full, arrived := make(chan struct{}), atomic.Int64{}
		w.mux.HandleFunc("/", func(out http.ResponseWriter, r *http.Request) {
			if arrived.Add(1) == pool.PerHost {
				close(full)
			}
			<-full
			_, _ = io.WriteString(out, r.Proto)
		})
		c := w.client(allowAll(), Config{})
		var running sync.WaitGroup
		for range 300 {
			running.Go(func() {
				same(t, base, get(c, from(base, wire.Request{URL: base})), map[int]string{1: "HTTP/2.0", pool.PerHost: "HTTP/1.1"}[want])
			})
		}
		running.Wait()
		if w.dials < want || w.dials > max(want, 3) {
			t.Errorf("%s: %d connections", base, w.dials)
		}
	}
}

func TestFailuresAreNamed(t *testing.T) {
	w := newWorld(t)
	w.addresses["gone.test"] = ""
	w.mux.HandleFunc("/loop", func(out http.ResponseWriter, r *http.Request) { http.Redirect(out, r, "/loop", http.StatusFound) })
	w.mux.HandleFunc("/stall", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	w.mux.HandleFunc("/trickle", func(out http.ResponseWriter, r *http.Request) {
		for ; r.Context().Err() == nil; time.Sleep(5 * time.Millisecond) {
			_, _ = io.WriteString(out, ".")
			_ = http.NewResponseController(out).Flush()
		}
	})
	patient, hasty := w.client(allowAll(), Config{}), w.client(allowAll(), Config{Timeout: 50 * time.Millisecond})
	for target, want := range map[string]string{
		"http://gone.test/":                          "network: there is no host named gone.test",
		"https://example.com/":                       "network: the certificate of example.com is not trusted*SSL_CERT_FILE*",
		"https://a.test:8443/":                       "network: a.test:8443 does not speak TLS*",
		"http://a.test/loop":                         "network: a.test redirected more than 20 times*",
		"http://a.test/?to=http://[":                 "network: *not one valid URL",
		"http://a.test/?Content-Length=9&body=short": "network: a.test closed the connection before*",
		"http://a.test/?status=500&body=a+page":      "a page",
		"http://a.test/?status=302&body=no+location": "no location",
	} {
		like(t, target, get(patient, typed(target)), want)
	}
	like(t, "stall", get(hasty, typed("http://a.test/stall")), "timeout: *")
	like(t, "trickle", get(hasty, typed("http://a.test/trickle")), "timeout: *")
	w.env["SSL_CERT_FILE"] = t.TempDir() + "/none.pem"
	like(t, "bad roots", get(w.client(allowAll(), Config{}), typed("https://example.com/")), "network: SSL_CERT_FILE cannot be read*")
}

func TestProxies(t *testing.T) {
	w := newWorld(t)
	w.trust()
	var asked []string
	proxy := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		asked = append(asked, r.Method+" "+r.RequestURI+" "+r.Header.Get("Proxy-Authorization"))
		if r.Method != http.MethodConnect || r.Host != "example.com:443" {
			http.Error(out, "by proxy", http.StatusForbidden)
			return
		}
		server, _ := systemDial(context.Background(), w.tls.Listener.Addr().String())
		client, _, _ := http.NewResponseController(out).Hijack()
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(server, client); _ = server.Close() }()
		go func() { _, _ = io.Copy(client, server); _ = client.Close() }()
	}))
	defer proxy.Close()
	same(t, "pinned with no proxy", w.client(allowAll(), Config{}).Pinned(), true)
	address := proxy.Listener.Addr().String()
	w.env["http_proxy"], w.env["HTTPS_PROXY"], w.env["NO_PROXY"] = address, "http://u:p@"+address, "direct.test"
	c := w.client(policy.Options{Allow: []string{"*", w.plain.URL}}, Config{})
	c.config.Dial = func(ctx context.Context, to string) (net.Conn, error) {
		if to == address {
			return systemDial(ctx, to)
		}
		return w.dial(ctx, to)
	}
	same(t, "pinned", c.Pinned(), false)
	same(t, "http", get(c, typed("http://a.test/x|y?z")), "by proxy\n")
	same(t, "https", get(c, typed("https://example.com/?body=ok")), "ok")
	like(t, "turned away", get(c, typed("https://b.test/")), "network: the proxy would not connect to b.test: it answered 403*")
	like(t, "private", get(c, typed("http://10.0.0.1/")), "refused: *")
	same(t, "look-ups", w.lookups, 0)
	same(t, "NO_PROXY", get(c, typed("http://direct.test/?body=ok")), "ok")
	same(t, "loopback", get(c, typed(w.plain.URL+"/?body=ok")), "ok")
	same(t, "the proxy saw", strings.Join(asked, "\n"), "GET http://a.test/x|y?z \nCONNECT example.com:443 Basic dTpw\nCONNECT b.test:443 Basic dTpw")
}

func TestSecretsAtTheGate(t *testing.T) {
	w := newWorld(t)
	vault, _ := secret.NewVault([]secret.Grant{{Name: "P", Origin: "http://a.test"}}, func(string) string { return "hunter 2é" })
	token, _, _ := vault.Substitute("$H5I_SECRET_P", "http://a.test", false)
	vault.KeepOutOfRecords("literal-77")
	c := w.client(allowAll(), Config{Secrets: vault})
	post := func(target string) string {
		return get(c, from("http://a.test/", wire.Request{
			Method: "POST", URL: target, Destination: wire.ForDocument, Body: []byte("p=" + token), Charset: "windows-1252",
			Headers: headers("content-type", "application/x-www-form-urlencoded"),
		}))
	}
	post("http://a.test/?status=307&to=/in")
	same(t, "after a 307 at home", w.last().body, "p=hunter+2%E9")
	like(t, "a 308 away", post("http://a.test/?status=308&to=http://b.test/"), "refused: *would carry it to http://b.test")
	same(t, "a 303 away", post("http://a.test/?status=303&to=http://b.test/")+w.last().body+w.last().Method, "GET")
	like(t, "in a URL", get(c, typed("http://a.test/?p="+token)), "refused: *")
	like(t, "echoed to another origin", get(c, typed("http://b.test/?p=hunter+2%C3%A9")), "refused: *")
	get(c, typed("http://a.test/?p=literal-77&q=hunter%202é"))
	same(t, "the record", w.decisions[len(w.decisions)-1].URL, "http://a.test/?p=[password]&q=[secret:P]")
	if all := fmt.Sprint(w.decisions, w.outcomes); strings.Contains(all, "hunter") || strings.Contains(all, token) {
		t.Error(all)
	}
}

func TestAdmitCanRefuse(t *testing.T) {
	w := newWorld(t)
	spent := errors.New("the budget is spent")
	c := w.client(allowAll(), Config{Admit: func(_ context.Context, attempt Attempt) error {
		return map[string]error{"/second": spent}[attempt.URL.Path()]
	}})
	_, err := c.Do(context.Background(), typed("http://a.test/?to=/second"))
	same(t, "the cause", errors.Is(err, spent), true)
	same(t, "records", w.story()+w.decisions[1].Reason, "GET allow, GET deny"+spent.Error())
}

func TestMalformedRequestsAreRefusedAndRecorded(t *testing.T) {
	w := newWorld(t)
	w.trust()
	c := w.client(allowAll(), Config{})
	for i, request := range []wire.Request{
		{Method: "CONNECT", Mode: "cors"}, {Method: "track", Mode: "cors"}, {Method: "GET /x", Mode: "cors"}, {Method: "PUT"},
		{Method: "POST", Destination: "image"}, {Method: "DELETE", Destination: "iframe"}, {Destination: "worker"}, {Destination: "websocket"},
		{Mode: "navigate"}, {Mode: "cors", Destination: "iframe"}, {Credentials: "all"}, {Redirect: "x"}, {Cache: "only-if-cached"},
		{Body: []byte("x")}, {Origin: "nonsense"}, {Headers: headers("a b", "")}, {Headers: headers("a", "b\r\nc: d")},
		{Headers: headers("a", strings.Repeat("b", 70000))}, {URL: "/relative"}, {URL: "data:,x"},
		{URL: "https://example.com/" + strings.Repeat("x", 70000)},
		{URL: "https://b.example.com/", Mode: "same-origin"}, {URL: "https://b.example.com/", Redirect: "manual"},
		{URL: "http://example.com/", Destination: "script"}, {URL: "http://example.com/", Destination: "iframe"},
	} {
		if request.URL == "" {
			request.URL = "https://example.com/"
		}
		like(t, fmt.Sprintf("%.99v", request), get(c, from("https://example.com/", request)), "refused: *")
		same(t, "recorded", len(w.decisions) == i+1 && len(w.decisions[i].URL) < 3000, true)
	}
	c.config.Script = false
	like(t, "without script", get(c, from("http://a.test/", wire.Request{URL: "http://a.test/"})), "refused: *--script")
	same(t, "connections", w.dials, 0)
}
